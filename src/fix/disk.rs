//! Replaces a file, unless that would lose something.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::input::save::save;

/// Fails unless the file may be written, and still holds the text that was read.
pub fn require_replaceable(path: &str, read: &str) -> Result<()> {
    let file = fs::metadata(path)?;
    ensure!(file.is_file(), "it is not a regular file");
    ensure!(!file.permissions().readonly(), "the file is read-only");
    #[cfg(unix)]
    ensure!(
        std::os::unix::fs::MetadataExt::nlink(&file) == 1,
        "the file has another hard link, which would keep the old text"
    );
    ensure!(fs::read(path)? == read.as_bytes(), "the file has changed since it was read");
    Ok(())
}

pub fn replace(path: &str, read: &str, edited: &str) -> Result<()> {
    require_replaceable(path, read)?;
    save(Path::new(path), edited.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), "theirs").unwrap();
        let error = replace(file.path().to_str().unwrap(), "as read", "ours").unwrap_err();
        assert!(error.to_string().contains("changed since"));
        assert_eq!(fs::read_to_string(file.path()).unwrap(), "theirs");
    }
}
