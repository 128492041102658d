//! What the release notes warn of, each in a line of our own, with the names that it concerns.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use strum::EnumString;

use super::Catalog;
use crate::model::{Release, Version};

static HAZARDS: LazyLock<Vec<Hazard>> = LazyLock::new(|| {
    let rows = include_str!("../../data/hazards.tsv").lines().skip(1);
    rows.map(|row| Hazard::parse(row).expect("data/hazards.tsv is well formed")).collect()
});

#[derive(Debug, Serialize)]
pub struct Hazard {
    pub release: Release,
    pub pr: u32,
    pub kind: HazardKind,
    #[serde(skip)]
    pub concerns: Vec<Concern>,
    pub line: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum HazardKind {
    /// It requires action of the operator.
    Action,
    /// The same, but only of those who write plugins or drivers.
    Code,
    /// A setting or a value is deprecated.
    Notice,
    /// The minor's patches before `release` have a fault that `release` mends.
    Regression,
}

/// Written `gate:Name=true`, `metric:prefix_*`, `kubelet:--flag` or `kube-proxy:field=value`.
#[derive(Debug)]
pub struct Concern {
    /// `gate`, `metric`, a component, or `*` for any component.
    pub scope: &'static str,
    /// It may start or end with a `*`.
    pub name: &'static str,
    pub value: Option<&'static str>,
}

impl Hazard {
    fn parse(row: &'static str) -> Result<Self> {
        let [release, pr, kind, names, line] = row.split('\t').collect::<Vec<_>>()[..] else {
            bail!("not five columns: {row}");
        };
        let concerns = names.split_whitespace().map(Concern::parse).collect::<Result<_>>()?;
        Ok(Self { release: release.parse()?, pr: pr.parse()?, kind: kind.parse()?, concerns, line })
    }

    /// Whether a cluster that makes this move meets it.
    pub fn is_met(&self, from: Version, to: Version) -> bool {
        match self.kind {
            HazardKind::Regression => {
                to.minor() == self.release.minor && !to.includes(self.release)
            }
            _ => !from.includes(self.release) && to.includes(self.release),
        }
    }

    /// A move to `1.34` may end on any of its patches, so it may meet a regression too.
    pub fn may_be_met(&self, from: Version, to: Version) -> bool {
        let enters_its_minor = from.minor() < to.minor() && to.minor() == self.release.minor;
        self.is_met(from, to) || enters_its_minor && to.tag().is_none()
    }

    pub fn names_gate(&self, name: &str) -> bool {
        self.concerns.iter().any(|it| it.scope == Concern::GATE && it.name == name)
    }
}

impl Concern {
    pub const GATE: &str = "gate";
    pub const METRIC: &str = "metric";

    fn parse(text: &'static str) -> Result<Self> {
        let (scope, setting) = text.split_once(':').with_context(|| format!("no scope: {text}"))?;
        Ok(match setting.split_once('=') {
            Some((name, value)) => Self { scope, name, value: Some(value) },
            None => Self { scope, name: setting, value: None },
        })
    }

    pub fn covers(&self, scope: &str, name: &str, value: Option<&str>) -> bool {
        let is_component = ![Self::GATE, Self::METRIC].contains(&scope);
        let has_name = match (self.name.strip_prefix('*'), self.name.strip_suffix('*')) {
            (Some(ending), _) => name.ends_with(ending),
            (_, Some(start)) => name.starts_with(start),
            _ => name == self.name,
        };
        (self.scope == scope || self.scope == "*" && is_component)
            && has_name
            && self.value.is_none_or(|wanted| Some(wanted) == value)
    }
}

impl Catalog {
    /// Oldest first.
    pub fn hazards(&self) -> &'static [Hazard] {
        if self.with_builtin { &HAZARDS } else { &[] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{KUBERNETES, Kind, Minor, Subject};

    #[test]
    fn every_note_that_requires_action_has_a_line() {
        let catalog = Catalog::new(None, KUBERNETES).unwrap();
        for minor in (29..=37).map(|minor| Minor::new(1, minor)) {
            for (_, note) in catalog.actions(minor).unwrap() {
                let is_its = |it: &Hazard| Some(it.pr) == note.pr && it.release.minor == minor;
                assert!(catalog.hazards().iter().any(is_its), "{minor}: {note:?}");
            }
        }
    }

    #[test]
    fn the_gates_flags_and_metrics_that_the_lines_concern_exist() {
        let catalog = Catalog::new(None, KUBERNETES).unwrap();
        for Concern { scope, name, .. } in catalog.hazards().iter().flat_map(|it| &it.concerns) {
            let subject = match *scope {
                _ if scope.contains('*') || name.contains('*') || Subject::is_switch(name) => {
                    continue;
                }
                Concern::GATE => Subject::new(Kind::Gate, *name),
                Concern::METRIC => Subject::new(Kind::Metric, *name),
                component if name.starts_with("--") => Subject::flag(component, name),
                _ => continue,
            };
            assert!(catalog.timeline(&subject).unwrap().is_some(), "{subject:?}");
        }
    }
}
