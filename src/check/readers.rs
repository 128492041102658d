//! Who else reads a file. An edit to it reaches them all.

use std::collections::HashMap;

use crate::model::Version;

#[derive(Clone, Debug)]
pub struct Reader {
    pub cluster: String,
    pub project: String,
    pub running: Version,
    /// False for one that `--only` leaves out.
    pub is_picked: bool,
}

/// By the file's path, one reader for each version of each project.
pub type Readers = HashMap<String, Vec<Reader>>;
