//! The JSON that Kubernetes' release-notes tool writes: an object of notes, keyed by pull request.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::changelog;
use crate::model::{Document, Format, Note, Release, linked_keps, sig_slug};

#[derive(Deserialize)]
struct JsonNote {
    text: String,
    pr_number: Option<u32>,
    sigs: Option<Vec<String>>,
    kinds: Option<Vec<String>>,
    documentation: Option<Vec<Link>>,
    #[serde(default)]
    action_required: bool,
    #[serde(default)]
    do_not_publish: bool,
}

#[derive(Deserialize)]
struct Link {
    description: Option<String>,
    url: Option<String>,
}

/// Looks only at the start, so that a truncated file gets [`read`]'s precise error.
pub fn recognises(text: &str) -> bool {
    let opening = &text[..text.floor_char_boundary(1024)];
    let opening: String = opening.split_whitespace().collect();
    let Some(key) = opening.strip_prefix("{\"") else { return false };
    let rest = key.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < key.len()
        && rest.starts_with("\":{")
        && ["\"commit\":", "\"pr_number\":", "\"markdown\":"].iter().any(|key| rest.contains(key))
}

pub fn read(text: &str, path: &str, fallback: Option<Release>) -> Result<Vec<Document>> {
    let entries: BTreeMap<String, &RawValue> =
        serde_json::from_str(text).map_err(|error| anyhow!("damaged release notes: {error}"))?;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let mut notes = Vec::new();
    for (key, raw) in entries {
        let offset = raw.get().as_ptr().addr() - text.as_ptr().addr();
        let line = line_ends.partition_point(|&end| end < offset) as u32 + 1;
        let entry: JsonNote = serde_json::from_str::<serde_json::Value>(raw.get())
            .and_then(serde_json::from_value)
            .with_context(|| format!("line {line}: damaged release note {key:?}"))?;
        if !entry.do_not_publish && !entry.text.trim().is_empty() {
            notes.push(note(entry, &key, line));
        }
    }
    notes.sort_by_key(|note| note.line);
    notes.iter().try_for_each(changelog::check_size)?;
    let release = changelog::dated(fallback)?;
    Ok(vec![changelog::document(Format::ReleaseNotesJson, Some(release), path, notes)])
}

fn note(entry: JsonNote, key: &str, line: u32) -> Note {
    let links = entry.documentation.into_iter().flatten();
    let links: Vec<String> =
        links.flat_map(|link| [link.description, link.url]).flatten().collect();
    Note {
        line,
        keps: linked_keps(&links.join("\n")),
        section: entry.kinds.unwrap_or_default().join(", "),
        pr: entry.pr_number.or_else(|| key.parse().ok()),
        sigs: entry.sigs.iter().flatten().map(|name| sig_slug(name)).collect(),
        action_required: entry.action_required || changelog::demands_action(&entry.text),
        text: entry.text.trim().replace('\r', ""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTES: &str = r#"{
  "9": {"commit": "a1", "text": "NONE", "do_not_publish": true},
  "12": {
    "text": "Oiled the mill.", "pr_number": 12, "sigs": ["node"], "kinds": ["bug"],
    "action_required": true
  }
}"#;

    fn error(text: &str, fallback: Option<Release>) -> String {
        format!("{:#}", read(text, "notes.json", fallback).unwrap_err())
    }

    #[test]
    fn reads_published_notes_with_their_lines() {
        let documents = read(NOTES, "notes.json", "1.30".parse().ok()).unwrap();
        assert_eq!(documents[0].source.id.to_string(), "release-notes-json:v1.30.0");
        let [note] = documents[0].notes.as_slice() else { panic!("{documents:?}") };
        assert_eq!((note.line, note.pr, note.action_required), (3, Some(12), true));
        assert_eq!((note.text.as_str(), note.section.as_str()), ("Oiled the mill.", "bug"));
        assert_eq!(note.sigs, ["node"]);
    }

    #[test]
    fn says_where_and_why_it_cannot_read() {
        let release = "1.30".parse().ok();
        assert!(recognises(&NOTES[..90]));
        assert!(error(&NOTES[..90], release).contains("at line 4"));
        let mistyped = error(&NOTES.replace("[\"node\"]", "7"), release);
        assert!(mistyped.starts_with("line 3: damaged release note \"12\": invalid type"));
        assert!(error(NOTES, None).contains("--release"));
    }

    #[test]
    fn leaves_other_json_alone() {
        for text in ["", "[]", r#"{"commit": "a1"}"#, r#"{"1": {"title": "CPU"}}"#] {
            assert!(!recognises(text), "{text}");
        }
    }
}
