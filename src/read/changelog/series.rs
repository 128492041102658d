//! Which version a heading such as `v1.65.0/v0.159.0` means.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::model::Release;

/// What tells the major version by which a project's gates are dated.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// The user's choice.
    pub chosen: Option<u16>,
    /// The majors that its gate references and earlier imports name.
    pub in_references: BTreeSet<u16>,
    /// For each changelog, that of its topmost heading with one version.
    pub in_headings: BTreeSet<u16>,
}

impl Series {
    /// Picks from a heading such as `v1.65.0/v0.159.0`, and warns of what it leaves out.
    pub fn pick(&self, releases: &[Release]) -> Result<(Vec<Release>, Option<&'static str>)> {
        let majors: BTreeSet<u16> = releases.iter().map(|it| it.minor.major).collect();
        if majors.len() < 2 {
            return Ok((releases.to_vec(), None));
        }
        let only = |named: &BTreeSet<u16>| crate::iter::only(named.intersection(&majors)).copied();
        let picked = match self.chosen {
            Some(major) => majors.contains(&major).then_some((major, "as --series says")),
            None => only(&self.in_references)
                .map(|major| (major, "as the project's other sources have it"))
                .or(only(&self.in_headings).map(|major| (major, "as its other headings have it"))),
        };
        let Some((major, reason)) = picked else {
            let versions: Vec<String> = releases.iter().map(Release::to_string).collect();
            let options: Vec<String> = majors.iter().map(|it| format!("--series {it}")).collect();
            bail!("the heading names {}; pass {}", versions.join(" and "), options.join(" or "));
        };
        let meant = releases.iter().copied().filter(|it| it.minor.major == major);
        Ok((meant.collect(), Some(reason)))
    }
}
