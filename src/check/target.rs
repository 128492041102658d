//! One cluster's move from one version to another.

use super::topology::Topology;
use crate::model::{Subject, Version};

#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub versions: Versions,
    /// Names to say nothing about. A flag needs no dashes.
    pub ignore: Vec<String>,
    /// False for files that no cluster claims, which may be those of several.
    pub is_one_cluster: bool,
    pub topology: Topology,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Versions {
    /// What is known to run now.
    pub from: Option<Version>,
    /// What a change made now must be right on. With nothing known, the minor before `to`.
    pub running: Version,
    pub to: Version,
}

impl Target {
    pub fn ignores(&self, name: &str) -> bool {
        self.ignore.iter().any(|given| {
            given == name
                || name.strip_prefix("--") == Some(given)
                || Subject::series_base(given) == Some(name)
        })
    }
}

impl Versions {
    pub fn between(from: Version, to: Version) -> Self {
        Self { from: Some(from), running: from, to }
    }

    /// A bare minor is its newest patch, and yet `1.35` to `1.35.4` is no way back.
    pub fn is_rollback(self) -> bool {
        let is_past = |from: Version| {
            from.minor() > self.to.minor() || from.tag().is_some() && from > self.to
        };
        self.from.is_some_and(is_past)
    }
}
