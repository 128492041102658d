//! The versions that a user asks for.

use std::str::FromStr;

use anyhow::{Context, Result};

use crate::model::{Coverage, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The minor after the one that runs.
    Next,
    /// The newest release that is out.
    Latest,
    Exactly(Version),
}

/// What the command line says.
#[derive(Clone, Copy, Default)]
pub struct Asked {
    pub from: Option<Version>,
    pub to: Option<Goal>,
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "next" => Ok(Self::Next),
            "latest" => Ok(Self::Latest),
            _ => text
                .parse()
                .map(Self::Exactly)
                .map_err(|error| format!("{error}, or next or latest")),
        }
    }
}

impl Goal {
    /// At the end of the data there is no next, and what runs stays.
    pub(super) fn resolve(self, running: Option<Version>, coverage: &Coverage) -> Result<Version> {
        Ok(match self {
            Self::Exactly(version) => version,
            Self::Latest => {
                coverage.newest_release().context("the database holds no release")?.into()
            }
            Self::Next => {
                let running = running.context(
                    "no file declares the version that runs now; give --to VERSION, or --from VERSION",
                )?;
                let next = coverage.versions().iter().find(|minor| **minor > running.minor());
                next.map_or(running, |&minor| minor.into())
            }
        })
    }
}

impl Asked {
    pub fn exact_to(self) -> Option<Version> {
        match self.to {
            Some(Goal::Exactly(version)) => Some(version),
            _ => None,
        }
    }

    /// One project's versions mean nothing to another.
    pub(super) fn without_versions(self) -> Self {
        Self { from: None, to: if self.exact_to().is_some() { None } else { self.to } }
    }
}
