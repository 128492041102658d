//! The options that `check` and `plan` share: which clusters, and from which version to which.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::output::warn;
use super::{Settings, versions};
use crate::check::Versions;
use crate::fleet::{self, Asked, Config, FILE_NAME, Fleet, Goal, Request};
use crate::model::{Kind, Minor, Version};
use crate::query::Catalog;
use crate::scan::{Live, Scan};

#[derive(Clone, Default, clap::Args)]
pub struct Clusters {
    /// Files and folders; - is standard input [default: the clusters of the nearest gates.toml]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// The version that runs now [default: what gates.toml or the files declare]
    #[arg(long, value_name = "VERSION")]
    pub from: Option<Version>,

    /// The version to move to, or next, or latest [default: what gates.toml says, else next]
    #[arg(long, value_name = "VERSION")]
    pub to: Option<Goal>,

    /// Read the clusters from this file
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Only this cluster; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,

    /// Leave out the files and folders that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,

    /// Say nothing of this gate or metric; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub ignore: Vec<String>,

    /// The paths, where `--changed` makes them only what is reported on.
    #[arg(skip)]
    pub changed: Vec<PathBuf>,
}

impl Clusters {
    /// `--cluster` ignores gates.toml, unless `--only` names the entry that the live cluster is.
    pub fn config(&self, is_live: bool) -> Result<Option<PathBuf>> {
        let wants_nearest = self.paths.is_empty() && !(is_live && self.only.is_empty());
        if self.config.is_none() && wants_nearest {
            Config::nearest()
        } else {
            Ok(self.config.clone())
        }
    }

    pub fn read(self, live: Option<Live>, settings: &Settings) -> Result<(Fleet, Scan)> {
        crate::scan::prepare();
        let catalog = settings.catalog()?;
        let mut asked = Asked { from: self.from, to: self.to };
        for version in [asked.exact_to(), asked.from].into_iter().flatten() {
            versions::require(&catalog, version.minor())?;
        }
        if let Some(live) = &live
            && asked.from.is_none()
            && catalog.project.profile.clusters_tell_version
        {
            asked.from = Some(live.version()?.binary);
        }
        let config = self.config(live.is_some())?.as_deref().map(Config::read).transpose()?;
        let is_configured = config.is_some();
        if !is_configured && !self.paths.is_empty() && Path::new(FILE_NAME).is_file() {
            warn(&format!(
                "{FILE_NAME} is not read when paths are given; drop them, or add --changed"
            ));
        }
        let Self { paths, changed, only, exclude, ignore, .. } = self;
        let request = Request { config, paths, changed, live, asked, only, exclude, ignore };
        let open = |project: &str| Catalog::new(settings.database()?, project);
        let (mut fleet, scan) = fleet::read(&request, catalog, open)?;
        hold_against_data(&mut fleet, asked, is_configured)?;
        Ok((fleet, scan))
    }
}

/// Warns of each cluster that is not judged at the version asked for. A version past the data
/// is an error in `gates.toml`, and is lowered to the newest known one if a file declares it.
fn hold_against_data(fleet: &mut Fleet, asked: Asked, is_configured: bool) -> Result<()> {
    let (mut past_target, mut at_the_end) = (Vec::new(), Vec::new());
    for index in 0..fleet.clusters.len() {
        let cluster = &fleet.clusters[index];
        let (catalog, name) = (fleet.catalog(cluster), cluster.target.name.clone());
        let (mut route, source) = (cluster.target.versions, cluster.source.as_deref());
        let newest = Version::from(catalog.coverage.newest().unwrap_or(route.to.minor()));
        let is_asked = |to: Version| {
            catalog.project == fleet.catalogs[0].project && to.minor() < route.to.minor()
        };
        let named = source.map_or(name.clone(), |source| format!("{name} ({source})"));
        if !is_configured && route.running.minor() > newest.minor() {
            warn(&format!(
                "{named} runs {}, past the data, and is judged as {newest}",
                route.running
            ));
            route = Versions::between(newest, route.to.min(newest));
        } else if asked.exact_to().is_some_and(is_asked) {
            past_target.push(named);
        } else if route.from == Some(route.to)
            && route.to.minor() == newest.minor()
            && asked.exact_to().is_none()
        {
            at_the_end.push(name.clone());
        }
        for version in route.from.into_iter().chain([route.to]) {
            let known = versions::require(catalog, version.minor());
            match source {
                Some(source) => known.with_context(|| format!("{source}: cluster {name}"))?,
                None => known?,
            }
        }
        fleet.clusters[index].target.versions = route;
    }
    for (names, why) in [(past_target, "past --to"), (at_the_end, "at the end of the data")] {
        if !names.is_empty() {
            warn(&format!(
                "already {why}, so judged at the version that runs: {}",
                names.join(", ")
            ));
        }
    }
    Ok(())
}

/// Says once for each project what its data lacks. `reached` gives the minors that are judged.
pub fn warn_of_data(
    fleet: &Fleet,
    reached: impl Fn(&Catalog) -> BTreeSet<Minor>,
    kinds: impl Fn(&Catalog) -> Vec<Kind>,
) {
    for catalog in &fleet.catalogs {
        let moves = fleet.targets_of(catalog).map(|target| target.versions);
        let given: Vec<Version> = moves.flat_map(|it| it.from.into_iter().chain([it.to])).collect();
        if !given.is_empty() {
            versions::warn_of_spelling(catalog, &given);
            versions::warn_of_gaps(catalog, &Vec::from_iter(reached(catalog)), &kinds(catalog));
            versions::warn_if_stale(catalog);
        }
    }
}

pub fn no_input<T>(what: &str) -> Result<T> {
    bail!("there is no {FILE_NAME} here or above; give {what}, or write one with `gates init`")
}
