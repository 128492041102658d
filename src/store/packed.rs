//! The packs in a database. Each holds only for the build of `gates` that wrote it.

use std::ops::Range;

use anyhow::{Result, ensure};
use borsh::BorshDeserialize;
use rusqlite::params;

use super::builtin::DIGEST;
use super::database::Database;
use super::pack;
use crate::model::{Coverage, Timeline};

impl Database {
    pub fn replace_pack(
        &self,
        project: &str,
        coverage: Coverage,
        timelines: &[Timeline],
    ) -> Result<()> {
        self.connection.execute("DELETE FROM pack WHERE project = ?1", [project])?;
        let mut insert = self.connection.prepare("INSERT INTO pack VALUES (?, ?, ?)")?;
        for (part, bytes) in (0_u32..).zip(pack::parts(coverage, timelines)?) {
            insert.execute(params![project, part, bytes])?;
        }
        let sql = "UPDATE project SET pack_digest = ?2 WHERE name = ?1";
        self.connection.execute(sql, [project, DIGEST])?;
        Ok(())
    }

    pub fn has_current_pack(&self, project: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM project WHERE name = ?1 AND pack_digest = ?2";
        Ok(!self.rows(sql, [project, DIGEST], |_| Ok(()))?.is_empty())
    }

    pub fn unpack<T: BorshDeserialize>(
        &self,
        project: &str,
        parts: Range<usize>,
    ) -> Result<Vec<T>> {
        let sql =
            "SELECT bytes FROM pack WHERE project = ? AND part >= ? AND part < ? ORDER BY part";
        let range = params![project, u32::try_from(parts.start)?, u32::try_from(parts.end)?];
        let values =
            self.rows(sql, range, |row| Ok(borsh::from_slice(row.get_ref(0)?.as_blob()?)?))?;
        self.read(|_| {
            ensure!(values.len() == parts.len(), "a packed timeline is missing");
            Ok(values)
        })
    }
}
