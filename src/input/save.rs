//! Writes files so that a failure leaves the old ones whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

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
        let target = link_target(path);
        let draft = write_beside(&target, bytes).with_context(|| failed(path))?;
        drafts.push((draft.into_temp_path(), target, path));
    }
    drafts.into_iter().try_for_each(|(draft, target, path)| {
        draft.persist(target).map_err(io::Error::from).with_context(|| failed(path))
    })
}

fn link_target(path: &Path) -> PathBuf {
    path.canonicalize()
        .or_else(|_| fs::read_link(path).map(|dangling| path.with_file_name(dangling)))
        .unwrap_or_else(|_| path.to_owned())
}

fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Renaming would replace even a file that its owner has made read-only.
    let old = match fs::OpenOptions::new().write(true).open(target) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?.metadata()?),
    };
    let mut draft = tempfile::Builder::new()
        .prefix(".gates-")
        .make_in(target.parent().unwrap_or(target), |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; anybody else's draft stays their own.
            let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
