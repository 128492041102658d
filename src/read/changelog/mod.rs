//! Markdown changelogs and release notes, in the layouts that projects commonly use.

mod action;
mod grouping;
mod heading;
mod outline;
mod release_heading;
mod series;
#[cfg(test)]
mod tests;
mod trailer;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use crate::model::{Document, Format, Note, Release, ReleaseDates, SourceId};
pub(super) use action::demands_action;
use heading::Heading;
pub use series::Series;

/// Some ten times the longest real note.
const MAX_NOTE_BYTES: usize = 64 << 10;
/// GitHub's longest owner and name, with room for the kind of page.
const LONGEST_LINK: usize = 170;

pub struct Changelog {
    pub documents: Vec<Document>,
    /// What was left out or had to be chosen.
    pub warnings: Vec<String>,
}

/// Whether the text is a changelog or a draft of release notes.
pub fn recognises(text: &str) -> bool {
    let (mut lines, mut credited, mut versions) = (0, 0, 0);
    let (mut titled, mut listed) = (false, false);
    for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        lines += 1;
        if let Some(heading) = Heading::parse(line) {
            versions += usize::from(heading.is_plain_release());
            titled |= heading.announces_changes();
        } else {
            titled |= versions > 0 && outline::is_changes_since(line);
            let content = line.trim_start();
            listed |= outline::after_bullet(content).or(outline::after_number(content)).is_some();
            credited += usize::from(trailer::split(line).pr.is_some());
        }
        let signs = versions + usize::from(titled) + usize::from(credited > 0);
        if (versions > 0 && titled) || (listed && signs > 1) {
            return true;
        }
    }
    listed && credited * 2 >= lines
}

/// The major of the topmost heading that names one version, which is as a rule the newest.
pub fn major(text: &str) -> Option<u16> {
    let headings = text.lines().filter_map(Heading::parse).filter(Heading::is_plain_release);
    let alone = headings.filter_map(|it| it.release).find(|it| it.releases.len() == 1)?;
    Some(alone.releases[0].minor.major)
}

/// One document for each release tag. Notes under no version heading belong to `fallback`.
pub fn read(
    text: &str,
    path: &str,
    fallback: Option<Release>,
    series: &Series,
) -> Result<Changelog> {
    let fallback = fallback.or_else(|| outline::release_in_title(text));
    let mut by_release: BTreeMap<Release, Document> = BTreeMap::new();
    let (mut undated, mut unreleased) = (Vec::new(), Vec::new());
    let mut choices = BTreeMap::new();
    for section in outline::sections(text, fallback) {
        let notes = grouping::notes(&section);
        notes.iter().try_for_each(check_size)?;
        let Some((line, heading)) = &section.release else {
            undated.extend(notes);
            continue;
        };
        if heading.releases.is_empty() {
            unreleased.extend(notes);
            continue;
        }
        let (releases, reason) =
            series.pick(&heading.releases).with_context(|| format!("line {line}"))?;
        choices.extend(reason.map(|reason| (*line, (releases[0], reason))));
        for release in releases {
            let blank = || document(Format::Changelog, Some(release), path, Vec::new());
            let document = by_release.entry(release).or_insert_with(blank);
            document.notes.extend(notes.iter().cloned());
            if heading.date.is_some() && release == Release::first(release.minor) {
                let (version, released) = (release.minor, heading.date);
                document.dates = vec![ReleaseDates { version, released, end_of_life: None }];
            }
        }
    }
    // Above the first version heading stands a preamble, unless it credits a pull request or, in
    // one release's own file, has sections of its own.
    let has_themes = fallback.is_some() && undated.iter().any(|note| is_theme(&note.section));
    let has_versions = !by_release.is_empty() || !unreleased.is_empty();
    let is_preamble = has_versions && !has_themes && undated.iter().all(|note| note.pr.is_none());
    let mut documents = Vec::new();
    if !is_preamble {
        documents.push(document(Format::ReleaseNotes, Some(dated(fallback)?), path, undated));
    }
    documents.extend(by_release.into_values());
    let mut warnings = Vec::new();
    if let Some((line, (release, reason))) = choices.first_key_value() {
        warnings.push(format!(
            "line {line}: a heading with two versions is ambiguous ({} in all); took {release} and its series, {reason}",
            choices.len()
        ));
    }
    if let Some(first) = unreleased.first() {
        let (line, count) = (first.line, unreleased.len());
        warnings.push(format!("line {line}: left out the notes that are unreleased ({count})"));
    }
    Ok(Changelog { documents, warnings })
}

fn is_theme(section: &str) -> bool {
    !section.is_empty() && !section.to_lowercase().contains("changelog")
}

/// The GitHub `owner/name` that most of the text's links point to.
pub fn repository(text: &str) -> Option<String> {
    let mut links: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "github.com/") {
        let link = &text[at..text.floor_char_boundary(at + LONGEST_LINK)];
        let mut parts = link.split(')').next().unwrap_or(link).split('/').skip(1);
        if let (Some(owner), Some(name), Some(page)) = (parts.next(), parts.next(), parts.next())
            && is_slug(owner)
            && is_slug(name)
        {
            match page {
                "pull" => links.entry((owner, name)).or_default().0 += 1,
                "releases" | "issues" => links.entry((owner, name)).or_default().1 += 1,
                _ => {}
            }
        }
    }
    let ((owner, name), _) = links.into_iter().max_by_key(|&(_, counts)| counts)?;
    Some(format!("{owner}/{name}"))
}

fn is_slug(part: &str) -> bool {
    !part.is_empty()
        && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

pub(super) fn dated(fallback: Option<Release>) -> Result<Release> {
    match fallback {
        Some(release) => Ok(release),
        None => bail!("neither a heading nor the path gives these notes a version; pass --release"),
    }
}

pub(super) fn document(
    format: Format,
    release: Option<Release>,
    path: &str,
    notes: Vec<Note>,
) -> Document {
    Document { notes, ..Document::new(SourceId::new(format, release, ""), path) }
}

pub(super) fn check_size(note: &Note) -> Result<()> {
    if note.text.len() > MAX_NOTE_BYTES {
        let limit = MAX_NOTE_BYTES >> 10;
        bail!("line {}: a note is longer than the limit of {limit} KiB", note.line);
    }
    Ok(())
}
