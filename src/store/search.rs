//! Full-text search of the imported notes.

use std::sync::Arc;

use anyhow::Result;
use rusqlite::Row;

use super::Database;
use super::load::{NOTE_COLUMNS, note};
use crate::model::{Note, Source};

/// Private-use characters that enclose each match in a snippet.
pub const MATCH_START: char = '\u{e000}';
pub const MATCH_END: char = '\u{e001}';

pub struct SearchHit {
    pub note: Note,
    pub snippet: String,
}

/// Every word, or "quoted phrase", must match. Quoted, none can be read as FTS5 syntax.
fn literal_query(text: &str) -> String {
    let terms = text.split('"').enumerate().flat_map(|(index, part)| {
        if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
    });
    let searchable = terms.filter(|term| term.contains(char::is_alphanumeric));
    searchable
        .map(|term| format!("\"{}\"", term.replace(char::is_control, " ")))
        .collect::<Vec<_>>()
        .join(" ")
}

impl Database {
    /// The notes that match, best first.
    pub fn search(&self, project: &str, text: &str) -> Result<Vec<(Arc<Source>, SearchHit)>> {
        let query = literal_query(text);
        if query.is_empty() {
            return Ok(Vec::new());
        }
        let sql = format!(
            "SELECT source, {NOTE_COLUMNS}, snippet(note_search, 0, '{MATCH_START}', '{MATCH_END}', '…', 32)
             FROM note_search CROSS JOIN note ON note.id = note_search.rowid
             CROSS JOIN source ON source.id = note.source
             WHERE note_search MATCH ?1 AND project = ?2 ORDER BY rank, release, format, line"
        );
        let hit =
            |row: &Row<'_>| Ok((row.get(0)?, SearchHit { note: note(row)?, snippet: row.get(8)? }));
        self.with_sources(project, self.rows(&sql, [&query, project], hit)?)
    }
}
