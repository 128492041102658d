//! A cluster as its source describes it, before the command line has its say.

use anyhow::{Context, Result};

use super::goal::{Asked, Goal};
use super::reader::Id;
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
        let from = asked.from.or(own).or(oldest.filter(|_| !self.is_one_cluster));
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
