//! Reads what was imported.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use rusqlite::types::ValueRef;
use rusqlite::{Params, Row, params};

use super::Database;
use super::claim_record::CLAIM_COLUMNS;
use super::record::{Record, SOURCE_COLUMNS, to_row};
use crate::model::{
    Citation, Claim, Document, Format, Minor, Note, Project, ReleaseDates, Source, StoredClaim,
    Subject, TableRow,
};

/// The row of a source in the database.
pub type SourceKey = i64;

const IMPORTED: &str = "source IN (SELECT id FROM source WHERE project = ?1)";
pub(super) const NOTE_COLUMNS: &str = "line, section, note.text, pr, sigs, action_required, keps";

pub(super) fn quoted(columns: &[&str]) -> String {
    columns.iter().map(|column| format!("\"{column}\"")).collect::<Vec<_>>().join(", ")
}

/// A row as a record. Its first column, the source's key, is left out.
fn record<'a>(row: &'a Row<'_>, columns: &[&'a str]) -> Result<Record<'a>> {
    let mut record = Record::default();
    for (index, &column) in columns.iter().enumerate() {
        match row.get_ref(index + 1)? {
            ValueRef::Null => {}
            ValueRef::Integer(number) => record.put(column, Some(number)),
            other => record.0.push((column, Cow::Borrowed(other.as_str()?))),
        }
    }
    Ok(record)
}

/// The same, with the fields of the column `more`, which follows the others.
pub(super) fn whole_record<'a>(row: &'a Row<'_>, columns: &[&'a str]) -> Result<Record<'a>> {
    let mut record = record(row, columns)?;
    if let Some(more) = row.get_ref(columns.len() + 1)?.as_str_or_null()? {
        let fields: BTreeMap<&str, String> = serde_json::from_str(more)?;
        record.0.extend(fields.into_iter().map(|(name, value)| (name, value.into())));
    }
    Ok(record)
}

pub(super) fn note(row: &Row<'_>) -> Result<Note> {
    let sigs = row
        .get_ref(5)?
        .as_str()?
        .split(',')
        .filter(|sig| !sig.is_empty())
        .map(str::to_owned)
        .collect();
    let keps = row.get_ref(7)?.as_str_or_null()?.unwrap_or_default().split(',');
    Ok(Note {
        line: row.get(1)?,
        section: row.get(2)?,
        text: row.get(3)?,
        pr: row.get(4)?,
        sigs,
        action_required: row.get(6)?,
        keps: keps.filter_map(|kep| kep.parse().ok()).collect(),
    })
}

impl Database {
    pub(super) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.read(|connection| {
            connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
        })
    }

    pub fn uses_builtin(&self) -> Result<bool> {
        self.read(|connection| {
            Ok(connection.query_row("SELECT uses_builtin FROM setting", [], |row| row.get(0))?)
        })
    }

    /// Each project, with its repository.
    pub fn projects(&self) -> Result<BTreeMap<String, Project>> {
        let project = |(name, repository, set): (String, _, Option<String>)| {
            let mut project = Project::new(&name, repository);
            if let Some(conventions) = set {
                project.conventions = conventions.parse().map_err(anyhow::Error::msg)?;
            }
            Ok((name, project))
        };
        let sql = "SELECT name, repository, conventions FROM project";
        let rows = self.rows(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
        rows.into_iter().map(project).collect()
    }

    fn sources_where(
        &self,
        condition: &str,
        params: impl Params,
    ) -> Result<Vec<(SourceKey, Arc<Source>)>> {
        let sql = format!(
            "SELECT id, {}, more FROM source WHERE project = ?1 {condition}",
            quoted(&SOURCE_COLUMNS)
        );
        self.rows(&sql, params, |row| {
            Ok((row.get(0)?, Arc::new(whole_record(row, &SOURCE_COLUMNS)?.to_source(false)?)))
        })
    }

    pub fn sources(&self, project: &str) -> Result<Vec<Arc<Source>>> {
        Ok(self.sources_where("", [project])?.into_iter().map(|(_, source)| source).collect())
    }

    /// Pairs rows with their sources, and drops those that the project did not import.
    pub(super) fn with_sources<T>(
        &self,
        project: &str,
        rows: Vec<(SourceKey, T)>,
    ) -> Result<Vec<(Arc<Source>, T)>> {
        let mut sources = BTreeMap::new();
        for key in rows.iter().map(|(key, _)| *key).collect::<BTreeSet<_>>() {
            sources.extend(self.sources_where("AND id = ?2", params![project, key])?);
        }
        Ok(rows
            .into_iter()
            .filter_map(|(key, row)| Some((sources.get(&key)?.clone(), row)))
            .collect())
    }

    fn claims_where(
        &self,
        condition: &str,
        params: impl Params,
    ) -> Result<Vec<(SourceKey, Claim)>> {
        let sql =
            format!("SELECT source, {}, more FROM claim WHERE {condition}", quoted(&CLAIM_COLUMNS));
        self.rows(&sql, params, |row| {
            Ok((row.get(0)?, whole_record(row, &CLAIM_COLUMNS)?.to_claim()?))
        })
    }

    pub fn claims_about(&self, project: &str, subject: &Subject) -> Result<Vec<StoredClaim>> {
        let mut claims = self.claims_where("name = ?1 COLLATE NOCASE", [&subject.name])?;
        claims.retain(|(_, claim)| claim.subject == *subject);
        let claims = self.with_sources(project, claims)?;
        Ok(claims.into_iter().map(|(source, claim)| StoredClaim { claim, source }).collect())
    }

    pub fn dates(&self, project: &str) -> Result<Vec<(SourceKey, ReleaseDates)>> {
        let sql = "SELECT source, version, released, end_of_life
                   FROM release_date CROSS JOIN source ON source.id = source
                   WHERE project = ?1 ORDER BY component, path, release_date.rowid";
        self.rows(sql, [project], |row| {
            Ok((row.get(0)?, record(row, &["version", "released", "end_of_life"])?.to_dates()?))
        })
    }

    fn table_rows(&self, source: SourceKey) -> Result<Vec<TableRow>> {
        let sql = "SELECT first, last, cells FROM table_row WHERE source = ?1 ORDER BY rowid";
        self.rows(sql, [source], |row| {
            let text =
                |index| anyhow::Ok(row.get_ref(index)?.as_str_or_null()?.unwrap_or_default());
            to_row(text(0)?, text(1)?, text(2)?)
        })
    }

    /// The rows of each imported source of a format, in the order of the sources' identities.
    pub fn tables(&self, project: &str, format: Format) -> Result<Vec<Vec<TableRow>>> {
        // Few sources have rows, so the `+` keeps SQLite from going through all the project's.
        let sql = "SELECT id FROM source WHERE id IN (SELECT DISTINCT source FROM table_row)
                   AND +project = ? AND format = ? ORDER BY component, path";
        let keys = self.rows(sql, [project, format.into()], |row| Ok(row.get(0)?))?;
        keys.into_iter().map(|key| self.table_rows(key)).collect()
    }

    fn notes_where(&self, condition: &str, params: impl Params) -> Result<Vec<(SourceKey, Note)>> {
        let sql = format!("SELECT source, {NOTE_COLUMNS} FROM note WHERE {condition} ORDER BY id");
        self.rows(&sql, params, |row| Ok((row.get(0)?, note(row)?)))
    }

    pub fn note_text(&self, project: &str, citation: &Citation) -> Result<Option<String>> {
        let sql = "SELECT text FROM source CROSS JOIN note ON note.source = source.id
                   WHERE project = ? AND release = ? AND path = ? AND line = ? AND pr IS ?";
        let Citation { release, imported_from: Some(path), line, pr } = citation else {
            return Ok(None);
        };
        let place = params![project, release.to_string(), path, line, pr];
        Ok(self.rows(sql, place, |row| Ok(row.get(0)?))?.pop())
    }

    /// The notes of a minor's releases that require action.
    pub fn actions(&self, project: &str, version: Minor) -> Result<Vec<(Arc<Source>, Note)>> {
        let condition = "action_required AND source IN (
            SELECT id FROM source WHERE project = ?1 AND release GLOB ?2)";
        self.with_sources(project, self.notes_where(condition, [project, &format!("{version}.*")])?)
    }

    pub fn note_count(&self, project: &str) -> Result<usize> {
        let counts =
            self.rows(&format!("SELECT count(*) FROM note WHERE {IMPORTED}"), [project], |row| {
                Ok(row.get::<_, u32>(0)?)
            })?;
        Ok(counts.iter().sum::<u32>() as usize)
    }

    pub fn documents(&self, project: &str) -> Result<BTreeMap<SourceKey, Document>> {
        let mut documents = self.documents_without_notes(project)?;
        attach(&mut documents, self.notes_where(IMPORTED, [project])?, |it| &mut it.notes);
        Ok(documents)
    }

    pub fn documents_without_notes(&self, project: &str) -> Result<BTreeMap<SourceKey, Document>> {
        let sources = self.sources_where("", [project])?.into_iter();
        let mut documents: BTreeMap<_, _> = sources
            .map(|(key, source)| (key, Document::of(Arc::unwrap_or_clone(source))))
            .collect();

        attach(
            &mut documents,
            self.claims_where(&format!("{IMPORTED} ORDER BY source, rowid"), [project])?,
            |document| &mut document.claims,
        );
        attach(&mut documents, self.dates(project)?, |document| &mut document.dates);
        for (&key, document) in &mut documents {
            document.rows = self.table_rows(key)?;
        }
        Ok(documents)
    }
}

fn attach<T>(
    documents: &mut BTreeMap<SourceKey, Document>,
    rows: Vec<(SourceKey, T)>,
    list: fn(&mut Document) -> &mut Vec<T>,
) {
    for (key, row) in rows {
        if let Some(document) = documents.get_mut(&key) {
            list(document).push(row);
        }
    }
}
