//! Whether the files that declare a cluster make it on EKS, GKE or AKS.

use std::path::{Path, PathBuf};

use super::globs::tidy;
use super::inventory::Inventory;
use super::standing::Statement;
use super::words::WORDS;
use crate::input::text;
use crate::scan::owner::words::{squash, words};

pub struct Providers {
    /// Each Terraform file that makes such a cluster: its folder, and its text without punctuation.
    modules: Vec<(PathBuf, String)>,
}

impl Providers {
    pub fn new(inventory: &Inventory) -> Self {
        let paths = inventory.items.iter().map(|item| tidy(&item.path));
        let module =
            |path: PathBuf| Some((path.parent()?.to_owned(), squash(&marked_text(&path)?)));
        Self { modules: paths.filter(|path| has_ending(path, "tf")).filter_map(module).collect() }
    }

    /// Whether a provider runs the control plane whose version this is.
    pub fn run(&self, statement: &Statement) -> bool {
        let (path, key, names) = (&statement.path, &statement.declared.key, &WORDS.providers.names);
        if WORDS.images.all().any(|image| squash(image) == *key) {
            return false;
        }
        let is_named = names.iter().any(|name| key.starts_with(name))
            || statement.parts.iter().flat_map(|part| words(part)).any(|word| names.has(&word));
        // A module gets its version from beside or below it, or from a .tfvars file anywhere.
        let sets_module = |(folder, text): &(PathBuf, String)| match has_ending(path, "tfvars") {
            true => path.starts_with(folder) || text.contains(&format!("var{key}")),
            false => has_ending(path, "tf") && path.starts_with(folder),
        };
        is_named || marked_text(path).is_some() || self.modules.iter().any(sets_module)
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|it| it == ending)
}

fn marked_text(path: &Path) -> Option<String> {
    let is_marked = |text: &String| WORDS.providers.in_files.iter().any(|mark| text.contains(mark));
    text::load(path).ok().filter(is_marked)
}
