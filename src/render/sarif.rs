//! Findings as SARIF 2.1.0, for code scanning.

use serde_json::{Value, json};

use super::diagnostic::summary;
use crate::check::{Finding, RULES, Report, Rule};
use crate::model::Skipped;

pub fn log(report: &Report) -> Value {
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
                "toolExecutionNotifications": notifications(report),
            }],
            "results": report.findings.iter().filter_map(result).collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({"id": rule, "shortDescription": {"text": rule.summary()}})
}

fn result(finding: &Finding) -> Option<Value> {
    let place = &finding.place;
    let region = json!({
        "startLine": place.line?,
        "startColumn": place.column?,
        "endColumn": place.column? + place.width(),
    });
    Some(json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(&finding.full_text()),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(place.path.as_ref()?)},
            "region": region,
        }}],
        "properties": {
            "name": finding.name,
            "component": finding.component,
            "version": finding.version,
            "basis": finding.basis,
            "new": finding.new,
        },
    }))
}

/// Code scanning rejects a result that has no location, so such findings go here too.
fn notifications(report: &Report) -> Value {
    let note = |text: String| json!({"level": "note", "message": message(&text)});
    let placeless = report.findings.iter().filter(|finding| finding.place.path.is_none());
    let unread = |skipped: &Skipped| {
        json!({
            "level": "warning",
            "message": message(&format!("not read: {}", skipped.reason)),
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(&skipped.path)}}}],
        })
    };
    let notes = placeless.map(Finding::full_text).chain([summary(report)]).map(note);
    report.skipped.iter().map(unread).chain(notes).collect()
}

/// In a message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let escapes = [("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")];
    let text = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    json!({"text": text})
}

fn uri(path: &str) -> String {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let encoded =
        path.replace(std::path::MAIN_SEPARATOR, "/").into_bytes().into_iter().map(|byte| {
            if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        });
    scheme.to_owned() + &encoded.collect::<String>()
}
