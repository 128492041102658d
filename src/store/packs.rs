//! The packed timelines in a database. They hold only for the binary that wrote them.

use std::sync::Arc;

use anyhow::Result;
use rusqlite::params;

use super::builtin::DIGEST;
use super::database::Database;
use super::pack::{self, Pack};
use crate::model::{Kind, Timeline};

impl Database {
    pub fn replace_packs(&self, project: &str, timelines: &[Arc<Timeline>]) -> Result<()> {
        self.connection.execute("DELETE FROM pack WHERE project = ?1", [project])?;
        for (kind, bytes) in pack::by_kind(timelines)? {
            let row = params![project, kind.to_string(), DIGEST, bytes];
            self.connection.execute("INSERT INTO pack VALUES (?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    /// `None` when another version of `gates` made the last write.
    pub fn pack(&self, project: &str, kind: Kind) -> Result<Option<Arc<Pack>>> {
        let sql = "SELECT timelines FROM pack WHERE project = ? AND kind = ? AND digest = ?";
        let packs = self.rows(sql, params![project, kind.to_string(), DIGEST], |row| {
            Ok(Pack::open(row.get::<_, Vec<u8>>(0)?.into())?)
        });
        Ok(packs?.pop())
    }
}
