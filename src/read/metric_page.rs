//! The website's metrics reference. Its table layout and its list layout use the same class names.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;
use tl::{HTMLTag, Node, Parser, ParserOptions};

use super::value::{self, NO_RELEASE};
use crate::model::{
    Claim, Document, Format, Kind, Observation, Release, SourceId, Statement, Subject,
};
use crate::regexes::pattern;

/// The HTML classes that hold a value, without their prefix `metric_`.
const FIELDS: [&str; 7] =
    ["name", "help", "description", "stability_level", "type", "label", "deprecated_version"];

pub fn recognises(text: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?-u)class\s*=\s*(?:["'][\w -]*)?\bmetric_name\b"#));
    text.contains("metric_name") && NAME.is_match(text)
}

/// An element's text, without the caption that may lead it.
fn value_of(element: &HTMLTag<'_>, parser: &Parser<'_>) -> String {
    let children = element.children();
    let parts = children.top().iter().filter_map(|child| child.get(parser));
    let parts = parts.filter(|node| node.as_tag().is_none_or(|tag| tag.name() != "label"));
    parts.map(|node| node.inner_text(parser)).collect()
}

fn release_in_heading(text: &str) -> Option<Release> {
    text.split_once("# Metrics (")?.1.split_once(')')?.0.parse().ok()
}

pub fn read(text: &str, path: &str, fallback: Option<Release>) -> Result<Vec<Document>> {
    let release = release_in_heading(text).or(fallback).context(NO_RELEASE)?;
    let mut metrics: Vec<(String, u32, Observation)> = Vec::new();
    let mut helps = Vec::new();
    let page = tl::parse(text, ParserOptions::default())?;
    let (mut line, mut counted) = (1, 0);
    for element in page.nodes().iter().filter_map(Node::as_tag).filter(|it| it.name() != "th") {
        let classes = element.attributes().class_iter().into_iter().flatten();
        let mut fields = classes.filter_map(|class| class.strip_prefix("metric_"));
        let Some(field) = fields.find(|field| FIELDS.contains(field)) else { continue };
        let start = element.boundaries(page.parser()).0.max(counted);
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u32;
        counted = start;
        let done = match (field, value_of(element, page.parser()).trim(), metrics.last_mut()) {
            ("name", name, _) => value::name(name).map(|name| {
                let seen = Observation { labels: Some(Vec::new()), ..Observation::default() };
                metrics.push((name, line, seen));
            }),
            (_, "" | "None", _) | (_, _, None) => Ok(()),
            ("help" | "description", text, Some((name, ..))) => {
                helps.extend(Statement::help(text).map(|help| (name.clone(), line, help)));
                Ok(())
            }
            (field, text, Some((_, _, seen))) => set(seen, field, text),
        };
        done.with_context(|| format!("line {line}"))?;
    }
    // A metric that a page lacks counts as removed, so a truncated page must be refused.
    let unclosed = ["table", "div"].iter().any(|tag| {
        text.matches(&format!("<{tag}")).count() > text.matches(&format!("</{tag}>")).count()
    });
    if metrics.is_empty() || unclosed {
        bail!(
            "line {}: the page ends inside its list of metrics; is the file cut short?",
            text.lines().count()
        );
    }
    let mut document = Document::new(SourceId::new(Format::MetricPage, Some(release), ""), path);
    document.source.covers = vec![Kind::Metric];
    let seen =
        metrics.into_iter().map(|(name, line, seen)| (name, line, Statement::Observation(seen)));
    let claim = |(name, line, says)| {
        Claim::new(Subject::new(Kind::Metric, name), Some(release), line, says)
    };
    document.claims = seen.chain(helps).map(claim).collect();
    Ok(vec![document])
}

fn set(seen: &mut Observation, field: &str, text: &str) -> Result<()> {
    match field {
        "stability_level" => seen.stage = value::stability(text)?,
        "type" => seen.metric_type = Some(value::metric_type(text)),
        "deprecated_version" => seen.deprecated_in = Some(value::release(text)?.minor),
        // A constant label is written with its value.
        _ => seen.add_label(value::name(text.split(':').next().unwrap_or_default())?),
    }
    Ok(())
}
