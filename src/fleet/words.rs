//! The `[fleet]` tables of `data/words.toml`, which says what each list is for.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::scan::vocabulary::WordList;

pub static WORDS: LazyLock<FleetWords> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Tables {
        fleet: FleetWords,
    }
    let tables = toml::from_str::<Tables>(include_str!("../../data/words.toml"));
    tables.expect("a test reads data/words.toml").fleet
});

#[derive(Deserialize)]
pub struct FleetWords {
    pub versions: VersionWords,
    pub images: ImageNames,
    pub programs: ProgramNames,
    pub files: FileWords,
    pub folders: FolderWords,
    pub providers: ProviderMarks,
}

#[derive(Deserialize)]
pub struct VersionWords {
    pub endings: WordList,
    pub filler: WordList,
    pub platforms: WordList,
    pub clusters: WordList,
    pub nodes: WordList,
    pub others: WordList,
    pub asides: WordList,
    pub defaults: WordList,
    pub packages: WordList,
    pub places: WordList,
    pub suffixes: WordList,
}

#[derive(Deserialize)]
pub struct ImageNames {
    pub control_plane: WordList,
    pub second_control_plane: WordList,
    pub test_nodes: WordList,
    nodes: WordList,
    pub name_keys: WordList,
    pub tag_keys: WordList,
}

#[derive(Deserialize)]
pub struct ProgramNames {
    pub installers: WordList,
    pub checkers: WordList,
}

#[derive(Deserialize)]
pub struct FileWords {
    pub endings: WordList,
    pub tooling: WordList,
}

#[derive(Deserialize)]
pub struct FolderWords {
    pub tooling: WordList,
    pub stages: WordList,
    pub fleets: WordList,
    pub examples: WordList,
    pub reusable: WordList,
    pub parts: WordList,
}

#[derive(Deserialize)]
pub struct ProviderMarks {
    pub names: WordList,
    pub in_files: WordList,
    pub live: WordList,
    pub pool_labels: WordList,
}

impl ImageNames {
    pub fn all(&self) -> impl Iterator<Item = &str> {
        let lists =
            [&self.control_plane, &self.second_control_plane, &self.test_nodes, &self.nodes];
        lists.into_iter().flat_map(WordList::iter)
    }
}
