//! The answers that an unfinished sync got, kept beside the database for the next one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::files::WantedFile;
use crate::input::save::save;

/// After this long, upstream may have changed too much for a kept file to be imported.
const LIFETIME: TimeDelta = TimeDelta::days(7);

/// What the server said of one wanted file.
#[derive(Clone, Serialize, Deserialize)]
pub enum Answer {
    Arrived(FetchedFile),
    /// As the database has it.
    Unchanged,
    Missing,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FetchedFile {
    /// Under the base URL.
    pub path: String,
    pub text: String,
    pub etag: Option<String>,
    pub is_whole: bool,
}

#[derive(Serialize, Deserialize)]
struct KeptAnswer<A> {
    base_url: String,
    time: DateTime<Utc>,
    answer: A,
}

pub struct Kept {
    pub folder: PathBuf,
    base_url: String,
}

impl Kept {
    pub fn beside(database: &Path, base_url: String) -> Self {
        Self { folder: database.with_added_extension("sync"), base_url }
    }

    fn path(&self, file: &WantedFile) -> PathBuf {
        self.folder.join(utf8_percent_encode(&file.paths[0], NON_ALPHANUMERIC).to_string())
    }

    /// A record that cannot be read only costs a download.
    pub fn get(&self, file: &WantedFile) -> Option<Answer> {
        let record: KeptAnswer<Answer> =
            serde_json::from_slice(&fs::read(self.path(file)).ok()?).ok()?;
        (record.base_url == self.base_url && Utc::now() - record.time < LIFETIME)
            .then_some(record.answer)
    }

    pub fn put(&self, file: &WantedFile, answer: &Answer) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let record = KeptAnswer { base_url: self.base_url.clone(), time: Utc::now(), answer };
        save(&self.path(file), &serde_json::to_vec(&record)?)
    }

    /// Drops these files' answers, and the folder with the last of them. A leftover is harmless.
    pub fn forget(&self, files: &[WantedFile]) {
        for file in files {
            let _ = fs::remove_file(self.path(file));
        }
        let _ = fs::remove_dir(&self.folder);
    }
}
