//! A component's `/metrics` page. What it shows is served; what it lacks proves nothing.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::value::{self, NO_RELEASE};
use crate::input::samples::{self, Sample};
use crate::model::{
    Claim, Document, Format, Kind, Observation, Release, SourceId, Stage, Statement, Subject,
};

#[derive(Default)]
struct Scrape {
    release: Option<Release>,
    seen: BTreeMap<Subject, (u32, Observation)>,
    help: Vec<(Subject, u32, Statement)>,
}

pub fn recognises(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(20);
    let is_type =
        |line: &str| matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["#", "TYPE", _, _]);
    lines.clone().next().is_some_and(|line| line.starts_with('#')) && lines.any(is_type)
}

pub fn read(text: &str, path: &str, fallback: Option<Release>) -> Result<Vec<Document>> {
    let mut scrape = Scrape::default();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        match content.strip_prefix('#') {
            Some(comment) => scrape.comment(comment, line),
            None if content.is_empty() => Ok(()),
            None => scrape.sample(content, line),
        }
        .with_context(|| format!("line {line}"))?;
    }
    let release = scrape.release.or(fallback).context(NO_RELEASE)?;
    let names = scrape.seen.keys().map(|subject| subject.name.as_str());
    let component = samples::component(names).unwrap_or_default();
    let mut document = Document::new(SourceId::new(Format::Scrape, Some(release), component), path);
    let claim = |(subject, (line, seen))| {
        Claim::new(subject, Some(release), line, Statement::Observation(seen))
    };
    document.claims = scrape.seen.into_iter().map(claim).collect();
    for (subject, line, says) in scrape.help {
        document.claims.push(Claim::new(subject, Some(release), line, says));
    }
    Ok(vec![document])
}

impl Scrape {
    fn observation(&mut self, kind: Kind, name: &str, line: u32) -> Result<&mut Observation> {
        Ok(&mut self
            .seen
            .entry(Subject::new(kind, value::name(name)?))
            .or_insert((line, Observation::default()))
            .1)
    }

    fn comment(&mut self, comment: &str, line: u32) -> Result<()> {
        let mut words = comment.split_whitespace();
        match (words.next(), words.next()) {
            (Some("TYPE"), Some(name)) => {
                self.observation(Kind::Metric, name, line)?.metric_type =
                    words.next().map(value::metric_type)
            }
            (Some("HELP"), Some(name)) => {
                let seen = self.observation(Kind::Metric, name, line)?;
                seen.stage = words
                    .next()
                    .and_then(|level| level.strip_prefix('[')?.strip_suffix(']')?.parse().ok());
                let since = comment
                    .split_once("(Deprecated since ")
                    .and_then(|(_, rest)| rest.split_once(')'));
                seen.deprecated_in = since.and_then(|(version, _)| version.parse().ok());
                let help = comment.split_once(name).map_or("", |(_, help)| without_marks(help));
                let subject = Subject::new(Kind::Metric, value::name(name)?);
                self.help.extend(Statement::help(help).map(|says| (subject, line, says)));
            }
            _ => {}
        }
        Ok(())
    }

    fn sample(&mut self, sample: &str, line: u32) -> Result<()> {
        let sample = Sample::parse(sample)?;
        let series = sample.series;
        let label = |name: &str| Some(sample.label(name)?.value);
        match (series, label("git_version"), label("name")) {
            ("kubernetes_build_info", Some(version), _) => {
                self.release =
                    version.parse().ok().filter(|release: &Release| release.minor.major > 0)
            }
            // The sample's value is the cluster's setting, not the default. GA has an empty stage.
            ("kubernetes_feature_enabled", _, Some(gate)) if !Subject::is_switch(gate) => {
                let stage = label("stage").and_then(|stage| {
                    if stage.is_empty() { Some(Stage::Ga) } else { stage.parse().ok() }
                });
                self.observation(Kind::Gate, gate, line)?.stage = stage;
            }
            _ => {}
        }
        let declared = |name: &&str| self.seen.contains_key(&Subject::new(Kind::Metric, *name));
        let name = Subject::series_base(series)
            .filter(|base| !declared(&series) && declared(base))
            .unwrap_or(series);
        let seen = self.observation(Kind::Metric, name, line)?;
        let buckets = matches!(seen.metric_type.as_deref(), Some("histogram" | "summary"));
        seen.labels.get_or_insert_default();
        let labels = sample.labels.iter().map(|label| label.name);
        for label in labels.filter(|label| !(buckets && matches!(*label, "le" | "quantile"))) {
            seen.add_label(value::name(label)?);
        }
        Ok(())
    }
}

/// A help text opens with the metric's stability, and then any deprecation.
fn without_marks(help: &str) -> &str {
    [("[", ']'), ("(Deprecated since ", ')')].iter().fold(help.trim(), |text, &(open, close)| {
        let mark = text.strip_prefix(open).and_then(|rest| rest.split_once(close));
        mark.map_or(text, |(_, rest)| rest.trim())
    })
}
