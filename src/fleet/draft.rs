//! A cluster as its source describes it, before the command line has its say.

use anyhow::{Context, Result};

use super::goal::{Asked, Goal};
use super::inventory::Id;
use crate::check::{Target, Versions};
use crate::model::{Coverage, Version};

#[derive(Clone, Default)]
pub struct Draft {
    pub name: String,
    pub project: String,
    /// False for one that `--only` leaves out.
    pub is_picked: bool,
    /// What it runs, and the `path:line` that says so.
    pub version: Option<(Version, String)>,
    pub goal: Option<Goal>,
    /// False for the files that no cluster claims, which may be those of several.
    pub is_one_cluster: bool,
    pub is_declared_beside_others: bool,
    pub ignore: Vec<String>,
    pub items: Vec<Id>,
}

impl Draft {
    /// `oldest` is the oldest version that any cluster of the project runs.
    pub fn target(
        &self,
        asked: Asked,
        oldest: Option<Version>,
        coverage: &Coverage,
    ) -> Result<Target> {
        let own = self.version.as_ref().map(|(version, _)| *version);
        let from = asked.from.or(own).or(if self.is_one_cluster { None } else { oldest });
        let goal = asked.to.or(self.goal).unwrap_or(Goal::Next);
        let to = match goal {
            Goal::Exactly(version) => version,
            Goal::Latest => {
                coverage.newest_release().context("the database holds no release")?.into()
            }
            Goal::Next => {
                let from = from.context(
                    "no file declares the version that runs now; give --to VERSION, or --from VERSION",
                )?;
                let next = coverage.versions().iter().find(|minor| **minor > from.minor());
                next.map_or(from, |&minor| minor.into())
            }
        };
        // One version for a whole fleet leaves alone those that are past it, unless all go back.
        let goes_back = matches!(goal, Goal::Exactly(_))
            && (asked.to.is_none()
                || asked.from.or(oldest).is_some_and(|it| it.minor() > to.minor()));
        let (from, to) = match own {
            Some(own) if own.minor() > to.minor() && !goes_back => (Some(own), own),
            // One `--from` cannot be true of them all. The last hop stays, since the version
            // may have been raised in the very change that is being checked.
            Some(own) if self.is_declared_beside_others && !goes_back => {
                let last_start = to.minor().previous().map_or(own, |minor| own.min(minor.into()));
                (
                    from.map(
                        |from| if from.minor() < last_start.minor() { last_start } else { from },
                    ),
                    to,
                )
            }
            _ => (from, to),
        };
        let behind =
            own.filter(|own| from.is_some_and(|from| own.minor() < from.minor() && from <= to));
        let before = to.minor().previous().map_or(to, Version::from);
        Ok(Target {
            name: self.name.clone(),
            versions: Versions { from, running: behind.or(from).unwrap_or(before), to },
            ignore: self.ignore.clone(),
            is_one_cluster: self.is_one_cluster,
        })
    }
}
