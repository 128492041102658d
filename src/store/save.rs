//! Writes sources, with their notes and claims.

use anyhow::Result;
use rusqlite::{CachedStatement, params};

use super::claim_record::CLAIM_COLUMNS;
use super::load::{SourceKey, quoted};
use super::record::{Record, SOURCE_COLUMNS};
use super::{Database, builtin};
use crate::model::{Claim, Conventions, Document, KUBERNETES};

/// Binds a record to the parameters that follow the first `offset`.
fn insert(
    statement: &mut CachedStatement<'_>,
    offset: usize,
    columns: &[&str],
    record: &Record<'_>,
) -> Result<()> {
    for (index, column) in columns.iter().enumerate() {
        statement.raw_bind_parameter(offset + index + 1, record.text(column))?;
    }
    statement.raw_execute()?;
    Ok(())
}

impl Database {
    fn inserter(
        &self,
        table: &str,
        leading: &[&str],
        columns: &[&str],
    ) -> Result<CachedStatement<'_>> {
        let marks = vec!["?"; leading.len() + columns.len()].join(", ");
        Ok(self.connection.prepare_cached(&format!(
            "INSERT INTO {table} ({}, {}) VALUES ({marks})",
            quoted(leading),
            quoted(columns)
        ))?)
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
        let mut source = self.inserter("source", &["project", "builtin"], &SOURCE_COLUMNS)?;
        source.raw_bind_parameter(1, project)?;
        source.raw_bind_parameter(2, document.source.builtin)?;
        insert(&mut source, 2, &SOURCE_COLUMNS, &Record::of_source(&document.source))?;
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

    pub fn mark_essential(
        &self,
        project: &str,
        sources: impl Iterator<Item = SourceKey>,
    ) -> Result<()> {
        self.connection.execute(
            "UPDATE source SET essential = 0 WHERE project = ?1 AND essential = 1",
            [project],
        )?;
        let mut mark = self.connection.prepare("UPDATE source SET essential = 1 WHERE id = ?1")?;
        for source in sources {
            mark.execute([source])?;
        }
        Ok(())
    }

    pub fn replace_claims(&self, source: SourceKey, claims: &[Claim]) -> Result<()> {
        self.connection.prepare_cached("DELETE FROM claim WHERE source = ?1")?.execute([source])?;
        self.add_claims(source, claims)
    }

    fn add_claims(&self, source: SourceKey, claims: &[Claim]) -> Result<()> {
        if claims.is_empty() {
            return Ok(());
        }
        let mut statement = self.inserter("claim", &["source"], &CLAIM_COLUMNS)?;
        statement.raw_bind_parameter(1, source)?;
        claims.iter().try_for_each(|claim| {
            insert(&mut statement, 1, &CLAIM_COLUMNS, &Record::of_claim(claim))
        })
    }

    pub fn delete_source(&self, source: SourceKey) -> Result<()> {
        let unindex = "INSERT INTO note_search (note_search, rowid, text) SELECT 'delete', id, text FROM note WHERE source = ?1";
        self.connection.prepare_cached(unindex)?.execute([source])?;
        self.connection.prepare_cached("DELETE FROM source WHERE id = ?1")?.execute([source])?;
        Ok(())
    }

    /// True when the views do not show this binary's built-in facts, and should.
    pub fn builtin_is_stale(&self) -> Result<bool> {
        let sql = "SELECT uses_builtin AND builtin_digest IS NOT ?1 FROM setting";
        Ok(self.connection.query_row(sql, [builtin::DIGEST], |row| row.get(0))?)
    }

    pub fn replace_builtin(&self, documents: &[Document]) -> Result<()> {
        for source in self.rows("SELECT id FROM source WHERE builtin", [], |row| Ok(row.get(0)?))? {
            self.delete_source(source)?;
        }
        // The copy serves the views, which hold gates and metrics.
        for document in documents.iter().filter(|document| !document.source.lists_start_up()) {
            self.save_document(KUBERNETES, document)?;
        }
        self.connection.execute("UPDATE setting SET builtin_digest = ?1", [builtin::DIGEST])?;
        Ok(())
    }
}
