//! Folders of files that are read one at a time, from the disk or from a repository's objects.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::text;

#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// Two items with one id have the same content: a git object's id, or a path.
    pub id: OsString,
    pub is_folder: bool,
}

pub trait Tree {
    /// Sorted by name, without links.
    fn list(&mut self, folder: &Item) -> Result<Vec<Item>>;

    /// `None` for a file whose content a repository lacks.
    fn read(&mut self, file: &Item) -> Result<Option<Vec<u8>>>;
}

pub struct Disk;

impl Disk {
    pub fn top(folder: &Path) -> Item {
        Item { name: String::new(), id: folder.into(), is_folder: true }
    }
}

impl Tree for Disk {
    fn list(&mut self, folder: &Item) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for entry in fs::read_dir(&folder.id).with_context(|| text::label(folder.id.as_ref()))? {
            let entry = entry?;
            let (name, kind) = (entry.file_name().display().to_string(), entry.file_type()?);
            if kind.is_dir() || kind.is_file() {
                items.push(Item { name, id: entry.path().into(), is_folder: kind.is_dir() });
            }
        }
        items.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(items)
    }

    fn read(&mut self, file: &Item) -> Result<Option<Vec<u8>>> {
        let path = Path::new(&file.id);
        text::bytes(path).map(Some).with_context(|| text::label(path))
    }
}
