//! Writes files so that a failure leaves the old ones whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// Creates or replaces one file. A link stays a link, and permissions stay as they were.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    save_all([(path, bytes)])
}

/// Replaces none of the files until all of the new ones are on the disk.
pub fn save_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        // A device or a pipe has no content to lose, and must not be renamed over.
        if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
            fs::write(path, bytes).with_context(|| failed(path))?;
            continue;
        }
        let draft = write_beside(&link_target(path), bytes).with_context(|| failed(path))?;
        drafts.push((draft, path));
    }
    drafts.into_iter().try_for_each(|(draft, path)| draft.commit().with_context(|| failed(path)))
}

fn link_target(path: &Path) -> PathBuf {
    path.canonicalize()
        .or_else(|_| fs::read_link(path).map(|dangling| path.with_file_name(dangling)))
        .unwrap_or_else(|_| path.to_owned())
}

/// On Linux the draft has no name until it is whole, so a killed run leaves nothing behind.
fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<AtomicWriteFile> {
    // Renaming would replace even a file that its owner has made read-only.
    if target.exists() {
        fs::OpenOptions::new().write(true).open(target)?;
    }
    let mut draft = AtomicWriteFile::open(target)?;
    draft.write_all(bytes)?;
    draft.sync_all()?;
    Ok(draft)
}
