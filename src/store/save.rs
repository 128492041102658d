//! Writes sources, with their notes and claims.

use anyhow::{Context, Result};
use rusqlite::{CachedStatement, ToSql, params};

use super::Database;
use super::claim_record::CLAIM_COLUMNS;
use super::load::{SourceKey, quoted};
use super::record::{Record, SOURCE_COLUMNS};
use crate::model::{Claim, Conventions, Document};

/// The first parameter says what the record belongs to. A column that it lacks is NULL.
fn insert(
    statement: &mut CachedStatement<'_>,
    parent: impl ToSql,
    columns: &[&str],
    record: &Record<'_>,
) -> Result<()> {
    statement.clear_bindings();
    statement.raw_bind_parameter(1, parent)?;
    for (column, value) in &record.0 {
        let position =
            columns.iter().position(|known| known == column).context("no such column")?;
        statement.raw_bind_parameter(position + 2, value)?;
    }
    statement.raw_execute()?;
    Ok(())
}

impl Database {
    fn inserter(&self, table: &str, parent: &str, columns: &[&str]) -> Result<CachedStatement<'_>> {
        let (names, marks) = (quoted(columns), ", ?".repeat(columns.len()));
        let sql = format!("INSERT INTO {table} ({parent}, {names}) VALUES (?{marks})");
        Ok(self.connection.prepare_cached(&sql)?)
    }

    /// Of two repositories the lesser name stays, so that the order of imports does not matter.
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
