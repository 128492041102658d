//! One input of an import: what it is, and then its documents.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::batch::Batch;
use super::find::Input;
use super::naming::{is_named_as_changelog, release_in_path};
use crate::input::text;
use crate::model::{Document, Format, Project, Release};
use crate::read::changelog::{self, Changelog, Series};
use crate::read::{self, gate_reference::GateReference};

const UNRECOGNISED: &str = "not a format that gates reads (a changelog, release notes, a gate table or page, a metrics page or scrape, a KEP, a generated list or a schedule); for plain notes, name the file and pass --release";
const PROJECT_HINT: &str = "to track another project, pass --project NAME";

pub struct OpenedInput<'a> {
    pub input: &'a Input,
    project: &'a Project,
    /// From `--release`.
    asked: Option<Release>,
    content: Recognised,
}

enum Recognised {
    Text(Format, String),
    Reference(GateReference),
}

impl<'a> OpenedInput<'a> {
    /// `None` for a checkout's page that has no gate table.
    pub fn open(
        input: &'a Input,
        project: &'a Project,
        asked: Option<Release>,
    ) -> Result<Option<Self>> {
        let file = |content| Ok(Some(Self { input, project, asked, content }));
        let text = match &input.committed {
            Some(bytes) => text::decode(bytes.clone())?,
            None => text::load(&input.path)?,
        };
        let text = text::unfenced(&text);
        let is_changelog = !project.is_kubernetes() && is_named_as_changelog(&input.path);
        let format = if input.is_candidate { None } else { read::recognise(text) };
        if format.is_none()
            && !is_changelog
            && let Some(reference) = GateReference::parse(text)?
        {
            if project.is_kubernetes() {
                bail!("it is a project's own gate reference; {PROJECT_HINT}");
            }
            return file(Recognised::Reference(reference));
        }
        let is_plain_notes = input.named && asked.is_some() && read::is_prose(text);
        match format.or(is_changelog.then_some(Format::Changelog)) {
            _ if input.is_candidate => Ok(None),
            _ if text.trim().is_empty() => bail!("the file is empty"),
            Some(format) => file(Recognised::Text(format, text.to_owned())),
            None if is_plain_notes => file(Recognised::Text(Format::ReleaseNotes, text.to_owned())),
            None if input.named => bail!(UNRECOGNISED),
            None => bail!("not a format that gates reads"),
        }
    }

    /// Notes the major versions that this file uses, which settle a heading such as
    /// `v1.65.0/v0.159.0` in another.
    pub fn add_majors(&self, series: &mut Series) {
        match &self.content {
            Recognised::Reference(reference) => {
                series.in_references.extend(reference.versions().iter().map(|it| it.major));
            }
            Recognised::Text(Format::Changelog, text) => {
                series.in_headings.extend(changelog::major(text))
            }
            Recognised::Text(..) => {}
        }
    }

    /// Whether it says how things stand "today", so that the changelogs must be read first to learn
    /// which release that is.
    pub fn waits_for_release(&self) -> bool {
        match self.content {
            Recognised::Reference(_) => true,
            Recognised::Text(format, _) => {
                matches!(format, Format::MetricList | Format::GateDependencies)
                    && self.input.checkout.is_some()
            }
        }
    }

    /// `newest` is the newest release that the files beside it name.
    pub fn read(&self, series: &Series, newest: Option<Release>) -> Result<Batch> {
        let label = text::label(&self.input.path);
        let in_path = release_in_path(&self.input.path, self.project);
        let release = in_path.or(self.asked).or(newest);
        let mut repository = None;
        let (documents, mut warnings) = match &self.content {
            Recognised::Reference(reference) => {
                let documents = reference.documents(&label, release.map(|it| it.minor))?;
                (documents, reference.warnings.clone())
            }
            Recognised::Text(format, text) => {
                // For Kubernetes, the links serve only to spot another project's changelog in a
                // folder.
                if format.holds_notes() && !(self.input.named && self.project.is_kubernetes()) {
                    repository = changelog::repository(text);
                }
                read_text(*format, text, &label, release, series)?
            }
        };
        if self.project.is_kubernetes() {
            check_is_kubernetes(&documents, repository.as_deref())?;
        }
        let read: BTreeSet<_> = documents.iter().filter_map(|it| it.source.minor()).collect();
        if let (Some(asked), Some(used)) = (self.asked, in_path)
            && asked.minor != used.minor
            && read.contains(&used.minor)
        {
            let (used, asked) = (used.minor, asked.minor);
            warnings.push(format!(
                "read as {used}, which the file or its path names, not as --release {asked}"
            ));
        }
        let warnings = warnings.iter().map(|warning| format!("{label}: {warning}")).collect();
        let repositories = repository.into_iter().map(|it| (it, 1)).collect();
        Ok(Batch { files: 1, documents, repositories, warnings, ..Batch::default() })
    }
}

fn read_text(
    format: Format,
    text: &str,
    label: &str,
    release: Option<Release>,
    series: &Series,
) -> Result<(Vec<Document>, Vec<String>)> {
    if format == Format::Changelog {
        let Changelog { documents, warnings } = changelog::read(text, label, release, series)?;
        let documents = Some(documents).filter(|it| !it.is_empty());
        return Ok((documents.context("all its notes are unreleased")?, warnings));
    }
    let is_guess = format == Format::ReleaseNotes;
    let warning = is_guess.then(|| "not recognised as a changelog; read as plain notes".to_owned());
    Ok((read::read(format, text, label, release)?, warning.into_iter().collect()))
}

/// Another project's versions and gates would pass for Kubernetes' own.
fn check_is_kubernetes(documents: &[Document], repository: Option<&str>) -> Result<()> {
    let mut versions = documents.iter().filter_map(|document| document.source.minor());
    if let Some(version) = versions.find(|version| version.major != 1) {
        bail!("{version} is not a Kubernetes release; {PROJECT_HINT}");
    }
    if let Some(repository) = repository.filter(|repository| !repository.ends_with("/kubernetes")) {
        bail!("its pull requests belong to {repository}; {PROJECT_HINT}");
    }
    Ok(())
}
