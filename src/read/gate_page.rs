//! The website's page for one gate: its stages are in the front matter.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::value;
use crate::model::{
    Claim, Details, Document, Format, Kind, Observation, Reach, SourceId, Statement, Subject,
};

#[derive(Deserialize)]
struct FrontMatter {
    title: Spanned<String>,
    stages: Vec<Range>,
    #[serde(default)]
    removed: bool,
    #[serde(default)]
    former_titles: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    stage: Spanned<String>,
    default_value: Option<bool>,
    locked: Option<bool>,
    from_version: Spanned<String>,
    to_version: Option<Spanned<String>>,
}

/// The front matter, with whatever precedes it so that line numbers hold, and whether it is closed.
fn front_matter(text: &str) -> Option<(&str, bool)> {
    let opening = text.len() - text.trim_start().strip_prefix("---")?.len();
    Some(
        text[opening..]
            .find("\n---")
            .map_or((text, false), |length| (&text[..opening + length], true)),
    )
}

pub fn recognises(text: &str) -> bool {
    let says_so = |line: &str| {
        line.strip_prefix("content_type:").is_some_and(|kind| kind.contains("feature_gate"))
    };
    front_matter(text).is_some_and(|(yaml, _)| yaml.lines().any(says_so))
}

pub fn read(text: &str, path: &str) -> Result<Vec<Document>> {
    let (yaml, _) = front_matter(text)
        .filter(|&(_, closed)| closed)
        .context("line 1: the front matter has no closing `---`; is the file cut short?")?;
    let page: FrontMatter = value::yaml(yaml)?;
    let subject = Subject::new(Kind::Gate, value::located(&page.title, value::name)?);
    let mut document = Document::new(SourceId::new(Format::GatePage, None, &subject.name), path);
    let mut ranges = page
        .stages
        .iter()
        .map(|range| Ok((value::located(&range.from_version, value::release)?, range)))
        .collect::<Result<Vec<_>>>()?;
    ranges.sort_by_key(|&(from, _)| from);
    for (index, &(from, range)) in ranges.iter().enumerate() {
        let line = value::line(&range.stage);
        let to = range.to_version.as_ref().filter(|to| !to.value.trim().is_empty());
        let through =
            to.map(|to| value::located(to, value::release)).transpose()?.map(|to| to.minor);
        if through.is_some_and(|through| through < from.minor) {
            bail!("line {line}: the stage ends before it starts");
        }
        // A range that was left open ends where the next one starts.
        let next = ranges
            .get(index + 1)
            .map(|(next, _)| next.minor.previous().unwrap_or(from.minor).max(from.minor));
        let seen = Observation {
            reach: through.or(next).map_or(Reach::Open, Reach::Through),
            introduces: index == 0,
            then_removed: page.removed && next.is_none() && through.is_some(),
            stage: Some(value::located(&range.stage, value::stage)?),
            default: range.default_value,
            locked: range.locked,
            ..Observation::default()
        };
        let (first, last) = document.source.span.unwrap_or((from.minor, from.minor));
        document.source.span = Some((first, last.max(through.unwrap_or(from.minor))));
        document.claims.push(Claim::new(
            subject.clone(),
            Some(from),
            line,
            Statement::Observation(seen),
        ));
    }
    for title in &page.former_titles {
        let (former, line) = (value::located(title, value::name)?, value::line(title));
        let replaced = Details { replacement: Some(subject.name.clone()), ..Details::default() };
        document.claims.push(Claim::new(
            Subject::new(Kind::Gate, &former),
            None,
            line,
            Statement::Details(replaced),
        ));
        let renamed = Details { former_names: vec![former], ..Details::default() };
        document.claims.push(Claim::new(subject.clone(), None, line, Statement::Details(renamed)));
    }
    Ok(vec![document])
}
