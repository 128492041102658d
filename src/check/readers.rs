//! Who else reads a file. An edit to it reaches them all.

use std::collections::HashMap;

use crate::model::Version;
use crate::scan::owner::Program;

#[derive(Clone, Debug)]
pub struct Reader {
    pub cluster: String,
    pub project: String,
    pub running: Version,
    /// False for one that `--only` leaves out.
    pub is_picked: bool,
    /// For a pool of nodes, the one component that runs this version.
    pub only: Option<Program>,
}

impl Reader {
    /// Whether a setting of this program may reach it.
    pub fn runs(&self, program: Program) -> bool {
        self.only.is_none_or(|only| only == program || !program.is_component())
    }
}

/// By the file's path, one reader for each version of each project.
pub type Readers = HashMap<String, Vec<Reader>>;
