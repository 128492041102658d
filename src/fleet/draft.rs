//! A cluster as its source describes it, before the command line has its say.

use std::path::PathBuf;

use anyhow::Result;

use super::goal::{Asked, Goal};
use super::inventory::Id;
use crate::check::{Reader, Stated, Target, Topology, Versions};
use crate::model::{Coverage, Version};

#[derive(Clone, Default)]
pub struct Draft {
    pub name: String,
    pub project: String,
    /// False for one that `--only` leaves out.
    pub is_picked: bool,
    /// What its control plane runs.
    pub version: Option<Stated>,
    pub topology: Topology,
    /// What folders such as `old/` declare. They are not checked as clusters, but one may still run.
    pub set_aside: Vec<Stated>,
    pub goal: Option<Goal>,
    /// False for the files that no cluster claims, which may be those of several.
    pub is_one_cluster: bool,
    pub is_declared_beside_others: bool,
    pub ignore: Vec<String>,
    pub items: Vec<Id>,
    /// The folders and files that `gates.toml` names for it.
    pub roots: Vec<PathBuf>,
}

/// A cluster that is further behind the target is taken for a leftover, which reads no shared file.
const MOST_MINORS_BEHIND: u16 = 3;

impl Draft {
    pub fn running(&self) -> Option<Version> {
        self.version.as_ref().map(|stated| stated.version)
    }

    /// The control plane and each pool, as readers of the cluster's files.
    pub fn readers(&self) -> impl Iterator<Item = Reader> {
        let reader = |cluster: String, running, only| Reader {
            cluster,
            project: self.project.clone(),
            running,
            is_picked: self.is_picked,
            only,
        };
        let own = self.running().map(|running| reader(self.name.clone(), running, None));
        let pools = self.topology.pools.iter();
        let pools =
            pools.filter(|it| Some(it.version.minor()) != self.running().map(Version::minor));
        let pools = pools.map(move |it| reader(it.title(), it.version, Some(it.program)));
        let set_aside = self.set_aside.iter().map(move |it| {
            let place = it.place.location().unwrap_or_default();
            reader(format!("the cluster of {place}"), it.version, None)
        });
        own.into_iter().chain(pools).chain(set_aside)
    }

    /// `peers` are the versions that the clusters of its project run.
    pub fn target(&self, asked: Asked, peers: &[Version], coverage: &Coverage) -> Result<Target> {
        Ok(Target {
            name: self.name.clone(),
            versions: self.versions(asked, peers, coverage)?,
            ignore: self.ignore.clone(),
            is_one_cluster: self.is_one_cluster,
            topology: self.topology.clone(),
        })
    }

    fn versions(&self, asked: Asked, peers: &[Version], coverage: &Coverage) -> Result<Versions> {
        let own = self.running();
        // Any cluster may read the files that none claims, so those go from the oldest cluster's
        // version to the newest one's next.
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
        // `--to 1.33` leaves a cluster at 1.35 where it is. It is a rollback only if every cluster
        // is past it, or if the cluster's own `to` asks for one.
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
            // With `--from 1.32 --to 1.35`, a cluster that declares 1.33 starts there. One that
            // declares 1.35 starts at 1.34: the change under review may be what raised it.
            Some(own)
                if self.is_declared_beside_others && from.minor() < own.min(before).minor() =>
            {
                Versions::between(own.min(before), to)
            }
            _ => Versions::between(from, to),
        })
    }
}
