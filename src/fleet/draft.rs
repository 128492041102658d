//! A cluster as its source describes it, before the command line has its say.

use anyhow::Result;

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

/// A declared version that is further behind the target is more likely a leftover than a cluster
/// which reads the files around it.
const MOST_MINORS_BEHIND: u16 = 3;

impl Draft {
    /// `peers` are the versions that the clusters of its project run.
    pub fn target(&self, asked: Asked, peers: &[Version], coverage: &Coverage) -> Result<Target> {
        Ok(Target {
            name: self.name.clone(),
            versions: self.versions(asked, peers, coverage)?,
            ignore: self.ignore.clone(),
            is_one_cluster: self.is_one_cluster,
        })
    }

    fn versions(&self, asked: Asked, peers: &[Version], coverage: &Coverage) -> Result<Versions> {
        let own = self.version.as_ref().map(|(version, _)| *version);
        // What no cluster claims may be shared by all: it goes from the oldest to the newest.
        let sharers = if self.is_one_cluster { &[] } else { peers };
        let goal = asked.to.or(self.goal).unwrap_or(Goal::Next);
        let to = goal.resolve(asked.from.or(own).or(sharers.iter().copied().max()), coverage)?;
        let before = to.minor().previous().map_or(to, Version::from);
        let is_near = |it: &Version| it.minor().plus(MOST_MINORS_BEHIND) >= to.minor();
        let shared =
            sharers.iter().copied().filter(is_near).min().or(sharers.first().and(Some(before)));
        let Some(from) = asked.from.or(own).or(shared) else {
            return Ok(Versions { from: None, running: before, to });
        };
        // One version for a whole fleet leaves alone those that are past it, unless all go back.
        let start = asked.from.or(peers.iter().copied().min()).unwrap_or(from);
        let goes_back =
            matches!(goal, Goal::Exactly(_)) && (asked.to.is_none() || start.minor() > to.minor());
        Ok(match own {
            _ if goes_back => Versions::between(from, to),
            None if from.minor() > to.minor() => Versions::between(before, to),
            Some(own) if own.minor() > to.minor() => Versions::between(own, own),
            Some(own) if own.minor() < from.minor() => {
                Versions { from: Some(from), running: own, to }
            }
            // One `--from` cannot be true of them all. The last hop stays, since the version
            // may have been raised in the very change that is being checked.
            Some(own)
                if self.is_declared_beside_others && from.minor() < own.min(before).minor() =>
            {
                Versions::between(own.min(before), to)
            }
            _ => Versions::between(from, to),
        })
    }
}
