//! SQLite's errors, in words that tell a user what happened to the file.

use std::path::{Path, PathBuf};

use anyhow::{Error, anyhow};
use rusqlite::{ErrorCode, ffi};

pub const CORRUPT: &str =
    "the database is corrupt and was left untouched; move it away and import again";

fn journal(database: &Path) -> PathBuf {
    let mut name = database.canonicalize().unwrap_or_else(|_| database.into()).into_os_string();
    name.push("-journal");
    name.into()
}

/// Errors that are not SQLite's already name their own file.
pub fn explain(path: &Path, error: Error) -> Error {
    let Some(cause) = error.downcast_ref::<rusqlite::Error>() else {
        return error;
    };
    let needs_undoing = cause.sqlite_error().is_some_and(|it| {
        matches!(it.extended_code.get(), ffi::SQLITE_READONLY_ROLLBACK | ffi::SQLITE_IOERR_DELETE)
            || it.code == ErrorCode::CannotOpen && journal(path).exists()
    });
    let meaning = match cause.sqlite_error_code() {
        _ if needs_undoing => {
            "an import was interrupted, and undoing it needs write access to the database and its folder. Nothing is lost: have its owner run any query, such as `gates sources`, and do not delete the journal beside it"
        }
        Some(ErrorCode::NotADatabase) => {
            "not a gates database, or a corrupt one; it was left untouched"
        }
        Some(ErrorCode::DatabaseCorrupt) => CORRUPT,
        Some(ErrorCode::DiskFull) => "the disk is full; the database is as it was",
        Some(ErrorCode::SystemIoFailure) => {
            "the disk refused a read or write (is it full?); the database is as it was"
        }
        Some(ErrorCode::DatabaseBusy) => "another program keeps the database locked",
        Some(ErrorCode::ReadOnly) => "the database is read-only",
        _ => "cannot use the database",
    };
    anyhow!("{}: {meaning} ({cause})", path.display())
}
