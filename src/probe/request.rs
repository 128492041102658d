//! Which binaries to ask, and how.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;

use crate::model::{Release, Subject};

pub struct ProbeRequest<'a> {
    pub paths: &'a [PathBuf],
    pub out: &'a Path,
    /// The release of a binary that does not say its own.
    pub release: Option<Release>,
    /// For each run of a binary.
    pub timeout: Duration,
    /// The names to ask for, since `--help` leaves some out.
    pub known: &'a [Subject],
    pub progress: &'a ProgressBar,
}
