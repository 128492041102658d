//! Writes sources, with their notes and claims.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::{CachedStatement, ToSql, params};

use super::Database;
use super::claim_record::CLAIM_COLUMNS;
use super::load::{SourceKey, quoted};
use super::record::{Record, SOURCE_COLUMNS, row_parts};
use crate::model::{Claim, Conventions, Document};

/// The first parameter says what the record belongs to. A column that it lacks is NULL, and
/// its fields that have no column go into the last one, `more`.
fn insert(
    statement: &mut CachedStatement<'_>,
    parent: impl ToSql,
    columns: &[&str],
    record: &Record<'_>,
) -> Result<()> {
    statement.clear_bindings();
    statement.raw_bind_parameter(1, parent)?;
    let mut more = BTreeMap::new();
    for (column, value) in &record.0 {
        match columns.iter().position(|known| known == column) {
            Some(position) => statement.raw_bind_parameter(position + 2, value)?,
            None => drop(more.insert(column, value)),
        }
    }
    if !more.is_empty() {
        statement.raw_bind_parameter(columns.len() + 2, serde_json::to_string(&more)?)?;
    }
    statement.raw_execute()?;
    Ok(())
}

impl Database {
    fn inserter(&self, table: &str, parent: &str, columns: &[&str]) -> Result<CachedStatement<'_>> {
        let (names, marks) = (quoted(columns), ", ?".repeat(columns.len()));
        let sql = format!("INSERT INTO {table} ({parent}, {names}, more) VALUES (?{marks}, ?)");
        Ok(self.connection.prepare_cached(&sql)?)
    }

    /// If imports name two repositories, the first in the alphabet stays, whatever their order.
    pub fn save_project(&self, name: &str, repository: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO project (name, repository) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET repository = ?2 WHERE ?2 IS NOT NULL AND (repository IS NULL OR ?2 < repository)";
        self.connection.execute(sql, params![name, repository])?;
        Ok(())
    }

    pub fn save_conventions(&self, project: &str, conventions: &Conventions) -> Result<()> {
        let sql = "UPDATE project SET conventions = ?2 WHERE name = ?1";
        self.connection.execute(sql, params![project, conventions.to_string()])?;
        Ok(())
    }

    pub fn delete_project(&self, name: &str) -> Result<()> {
        self.connection.execute("DELETE FROM project WHERE name = ?1", [name])?;
        Ok(())
    }

    pub fn save_document(&self, project: &str, document: &Document) -> Result<SourceKey> {
        let mut source = self.inserter("source", "project", &SOURCE_COLUMNS)?;
        insert(&mut source, project, &SOURCE_COLUMNS, &Record::of_source(&document.source))?;
        let key = self.connection.last_insert_rowid();

        let mut notes = self
            .connection
            .prepare_cached("INSERT INTO note VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        let mut index = self
            .connection
            .prepare_cached("INSERT INTO note_search (rowid, text) VALUES (?, ?)")?;
        for note in &document.notes {
            let id = notes.insert(params![
                key,
                note.line,
                note.section,
                note.text,
                note.pr,
                note.sigs.join(","),
                note.action_required,
                note.keps.iter().map(u32::to_string).reduce(|all, kep| all + "," + &kep)
            ])?;
            index.execute(params![id, note.text])?;
        }
        let mut dates =
            self.connection.prepare_cached("INSERT INTO release_date VALUES (?, ?, ?, ?)")?;
        for record in document.dates.iter().map(Record::of_dates) {
            dates.execute(params![
                key,
                record.text("version"),
                record.text("released"),
                record.text("end_of_life")
            ])?;
        }
        let mut rows =
            self.connection.prepare_cached("INSERT INTO table_row VALUES (?, ?, ?, ?)")?;
        for (first, last, cells) in document.rows.iter().map(row_parts) {
            rows.execute(params![key, first, last, cells])?;
        }
        self.add_claims(key, &document.claims)?;
        Ok(key)
    }

    pub fn replace_claims(&self, source: SourceKey, claims: &[Claim]) -> Result<()> {
        self.connection.prepare_cached("DELETE FROM claim WHERE source = ?1")?.execute([source])?;
        self.add_claims(source, claims)
    }

    fn add_claims(&self, source: SourceKey, claims: &[Claim]) -> Result<()> {
        if claims.is_empty() {
            return Ok(());
        }
        let mut statement = self.inserter("claim", "source", &CLAIM_COLUMNS)?;

        claims.iter().try_for_each(|claim| {
            insert(&mut statement, source, &CLAIM_COLUMNS, &Record::of_claim(claim))
        })
    }

    pub fn delete_source(&self, source: SourceKey) -> Result<()> {
        let unindex = "INSERT INTO note_search (note_search, rowid, text) SELECT 'delete', id, text FROM note WHERE source = ?1";
        self.connection.prepare_cached(unindex)?.execute([source])?;
        self.connection.prepare_cached("DELETE FROM source WHERE id = ?1")?.execute([source])?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::load::whole_record;
    use super::*;

    #[test]
    fn a_kind_and_a_field_that_the_schema_does_not_name_are_stored() {
        let folder = tempfile::tempdir().unwrap();
        let line = "name=a\tkind=gear\tsays=hint\tline=1\tteeth=\"many\"";
        let read = Database::write(&folder.path().join("gates.db"), false, |database| {
            database.save_project("demo", None)?;
            let source = "INSERT INTO source (id, project, format) VALUES (1, 'demo', 'gears')";
            database.connection.execute(source, [])?;
            let mut claims = database.inserter("claim", "source", &CLAIM_COLUMNS)?;
            insert(&mut claims, 1, &CLAIM_COLUMNS, &Record::parse(line, &[]))?;
            database.rows("SELECT source, kind, more FROM claim", [], |row| {
                let record = whole_record(row, &["kind"])?;
                Ok([record.required::<String>("kind")?, record.required("teeth")?])
            })
        });
        assert_eq!(read.unwrap(), [["gear", "\"many\""]]);
    }
}
