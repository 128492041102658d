//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::diagnostic::summary;
use super::rules;
use super::text::or_blank;
use crate::check::{Diagnosis, Finding, PlacedEdit, RULES, Report, Rule};
use crate::fleet::{CheckedIn, Checkout};
use crate::model::Skipped;

const SILENCING: &str = "To keep a usage as it is, put a `# gates: ignore` comment on its line or \
    above it, or pass `--ignore NAME`.";

const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn log(report: &Report, checkout: &Checkout) -> Value {
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": RULES.iter().map(|(rule, _)| descriptor(rule)).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications(report, checkout),
            }],
            "results": results(report, checkout),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.help},
        "help": {
            "text": format!("{}\n\n{}\n{SILENCING}", rule.help, rule.example.0),
            "markdown": format!("{}\n{SILENCING}", rules::explained(rule)),
        },
        "defaultConfiguration": {"level": rule.severity},
    })
}

/// A fingerprint has no line and no version in it, so an alert outlives edits and a new target.
fn results(report: &Report, checkout: &Checkout) -> Value {
    let mut occurrences = HashMap::new();
    let numbered = |finding: &Finding| {
        let Diagnosis { rule, kind, name, place, component, .. } = &*finding.diagnosis;
        let component = component.as_deref().unwrap_or_default();
        let file = checkout.locate(place.path.as_ref()?);
        let identity = format!("{rule}:{kind}:{name}:{component}:{file}");
        let occurrence = occurrences.entry(identity.clone()).or_insert(0);
        *occurrence += 1;
        result(finding, &file, fingerprints(&identity, *occurrence))
    };
    report.findings.iter().filter_map(numbered).collect()
}

/// GitHub reads `primaryLocationLineHash` alone.
fn fingerprints(identity: &str, occurrence: usize) -> Value {
    let mut hash = flate2::Crc::new();
    hash.update(identity.as_bytes());
    json!({
        "usage/v1": format!("{identity}:{occurrence}"),
        "primaryLocationLineHash": format!("{:08x}:{occurrence}", hash.sum()),
    })
}

fn result(finding: &Finding, file: &CheckedIn, fingerprints: Value) -> Option<Value> {
    let (place, mut text) = (&finding.place, finding.full_text());
    let mut region = json!({
        "startLine": place.line?,
        "startColumn": place.column?,
        "endColumn": place.column? + place.width(),
    });
    if let Some(member) = &file.member {
        text = format!("{member}:{}: {text}", place.line?);
        region = json!({"startLine": 1});
    }
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(&text),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(file)},
            "region": region,
        }}],
        "partialFingerprints": fingerprints,
        "properties": {
            "name": finding.name,
            "component": finding.component,
            "version": finding.version,
            "basis": finding.basis,
            "new": finding.new,
            "cluster": &*finding.cluster,
            "when": finding.when,
        },
    });
    if let Some(fix) = fix(finding, file) {
        result["fixes"] = json!([fix]);
    }
    Some(result)
}

fn fix(finding: &Finding, file: &CheckedIn) -> Option<Value> {
    let replacement = |edit: &PlacedEdit| {
        json!({
            "deletedRegion": {
                "startLine": edit.line,
                "startColumn": edit.column,
                "endLine": edit.end_line,
                "endColumn": edit.end_column,
            },
            "insertedContent": {"text": edit.text},
        })
    };
    Some(json!({
        "description": message(&finding.fix.to_string()),
        "artifactChanges": [{
            "artifactLocation": {"uri": uri(file)},
            "replacements": finding.repair.edits.iter().map(replacement).collect::<Value>(),
        }],
        "properties": {"applicability": finding.repair.applicability?},
    }))
}

/// Code scanning rejects a result that has no location, so such findings go here too.
fn notifications(report: &Report, checkout: &Checkout) -> Value {
    let note = |text: String| json!({"level": "note", "message": message(&text)});
    let placeless = report.findings.iter().filter(|finding| finding.place.path.is_none());
    let unread = |skipped: &Skipped| {
        let file = checkout.locate(&skipped.path);
        let member = or_blank(file.member.as_ref().map(|member| format!("{member}: ")));
        json!({
            "level": "warning",
            "message": message(&format!("not read: {member}{}", skipped.reason)),
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(&file)}}}],
        })
    };
    let notes = placeless.map(|it| it.full_text()).chain([summary(report)]).map(note);
    report.skipped.iter().map(unread).chain(notes).collect()
}

/// In a message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let escapes = [("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")];
    let text = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    json!({"text": text})
}

fn uri(CheckedIn { path, .. }: &CheckedIn) -> String {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(path, ESCAPED_IN_PATH))
}
