//! The database's copy of the built-in claims, which only the `claims` view reads.

use anyhow::Result;
use rusqlite::params;

use super::Database;
use super::builtin::DIGEST;
use super::resolved::word;
use crate::model::{Claim, Document};

impl Database {
    /// True when the views do not show this binary's built-in facts, and should.
    pub fn builtin_is_stale(&self) -> Result<bool> {
        let sql = "SELECT uses_builtin AND builtin_digest IS NOT ?1 FROM setting";
        Ok(self.connection.query_row(sql, [DIGEST], |row| row.get(0))?)
    }

    pub fn replace_builtin(&self, documents: &[Document]) -> Result<()> {
        self.connection.execute("DELETE FROM builtin_claim", [])?;
        let mut insert = self.connection.prepare(
            "INSERT INTO builtin_claim VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        let is_shown = |it: &&Claim| it.details().is_none() && !it.subject.kind.is_start_up();
        for Document { source, claims, .. } in documents {
            for claim in claims.iter().filter(is_shown) {
                let (told, seen) = (claim.event(), claim.observation());
                insert.execute(params![
                    word(claim.subject.kind),
                    claim.subject.name,
                    (claim.written != claim.subject.name).then_some(&claim.written),
                    claim.release.map(|release| release.to_string()),
                    told.map(|told| word(told.event)),
                    seen.and_then(|seen| seen.stage).map(word),
                    seen.and_then(|seen| seen.default),
                    seen.and_then(|seen| seen.locked),
                    word(source.id.format),
                    source.path,
                    claim.line,
                    told.and_then(|told| told.pr),
                    told.map(|told| &told.rule),
                    told.map(|told| word(told.confidence)),
                ])?;
            }
        }
        self.connection.execute("UPDATE setting SET builtin_digest = ?1", [DIGEST])?;
        Ok(())
    }
}
