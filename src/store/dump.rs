//! Writes documents in the form of `data/facts`: their facts, and none of their sentences.

use std::collections::BTreeMap;

use super::record::{Record, UNNAMED_COLUMNS, row_parts};
use crate::model::{Claim, Document, Format};

const HEADER: &str =
    "# Written by `gates dump-facts`. data/README.md has the format and the credits.\n";

/// The text of each format's file.
pub fn files(documents: &[Document]) -> BTreeMap<Format, String> {
    let mut sorted: Vec<&Document> = documents.iter().collect();
    sorted.sort_by_key(|document| &document.source);
    let mut files = BTreeMap::new();
    for document in sorted {
        let out = files.entry(document.source.id.format).or_insert_with(|| HEADER.to_owned());
        write_line(out, Some("@source"), &Record::of_source(&document.source));
        write_facts(out, document);
    }
    files
}

fn write_facts(out: &mut String, document: &Document) {
    for dates in &document.dates {
        write_line(out, Some("@dates"), &Record::of_dates(dates));
    }
    for (first, last, cells) in document.rows.iter().map(row_parts) {
        let (first, last) = (first.unwrap_or_default(), last.unwrap_or_default());
        out.push_str(&format!("@row\t{first}\t{last}\t{cells}\n"));
    }
    for note in document.notes.iter().filter(|note| note.action_required) {
        let mut record = Record::default();
        record.put("line", Some(note.line));
        record.put("pr", note.pr);
        record.put_sigs(&note.sigs);
        write_line(out, Some("@action"), &record);
    }
    let mut claims: Vec<&Claim> = document.claims.iter().filter(|it| !it.is_help()).collect();
    claims.sort();
    for claim in claims {
        let mut record = Record::of_claim(claim);
        record.0.retain(|(column, _)| {
            *column != "release" || claim.release != document.source.id.release
        });
        write_line(out, None, &record);
    }
}

fn write_line(out: &mut String, tag: Option<&str>, record: &Record<'_>) {
    let fields = record.0.iter().map(|(column, value)| {
        let value = value.replace(char::is_control, " ");
        if UNNAMED_COLUMNS.contains(column) { value } else { format!("{column}={value}") }
    });
    out.push_str(&tag.map(str::to_owned).into_iter().chain(fields).collect::<Vec<_>>().join("\t"));
    out.push('\n');
}
