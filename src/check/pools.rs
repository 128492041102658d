//! A node's settings, judged at the version that each pool runs.

use std::rc::Rc;

use anyhow::Result;

use super::finding::{Diagnosis, Finding};
use super::fix::{Fix, When};
use super::judge::Checker;
use super::rule::Severity;
use super::target::{Target, Versions};
use super::topology::{Pool, Region, Topology};
use crate::query::Catalog;
use crate::scan::ScannedFile;
use crate::scan::owner::Program;

/// Whether a pool gets a setting.
#[derive(PartialEq, Eq)]
enum Reach {
    Surely,
    Maybe,
    Never,
}

impl<'c> Checker<'c> {
    /// Adds what a pool's own version refuses, where the target does not refuse it already.
    /// A pool at the control plane's minor is taken to move along with it.
    pub(super) fn judge_pools(
        &mut self,
        files: &[&'c ScannedFile],
        target: &Target,
        catalog: &'c Catalog,
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        let topology = &target.topology;
        let mut refused = Vec::new();
        for pool in &topology.pools {
            let minor = pool.version.minor();
            let is_in_step = topology.control_planes.iter().any(|it| it.version.minor() == minor);
            let is_judged = is_in_step || minor == target.versions.to.minor();
            if is_judged || !catalog.coverage.versions().contains(&minor) {
                continue;
            }
            let versions = Versions::between(pool.version, pool.version);
            let alone = Target { versions, topology: Topology::default(), ..target.clone() };
            let errors = self.check(files, &alone, catalog)?.into_iter().filter(is_error);
            refused.extend(errors.filter_map(|finding| on_pool(finding, pool, topology)));
        }
        refused.sort_by_key(|finding| !is_error(finding));
        for finding in refused {
            let says_it = |known: &Finding| {
                (&known.place, &known.name) == (&finding.place, &finding.name)
                    && known.rule.severity == Severity::Error
            };
            if !findings.iter().any(says_it) {
                findings.push(finding);
            }
        }
        Ok(())
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

fn on_pool(finding: Finding, pool: &Pool, topology: &Topology) -> Option<Finding> {
    let (title, reach) = (pool.title(), reach(&finding, pool, topology));
    if reach == Reach::Never {
        return None;
    }
    let doubt = (reach == Reach::Maybe).then(|| format!("{title} may not get this setting"));
    let advice = format!("keep the setting from {title} while that runs {}", pool.version.minor());
    let diagnosis = Diagnosis {
        severity: if doubt.is_some() { Severity::Warning } else { Severity::Error },
        message: format!("{title} runs {}: {}", pool.version, finding.message),
        fix: Fix::advice(advice, When::Before),
        doubt,
        ..Rc::unwrap_or_clone(finding.diagnosis)
    };
    Some(Finding::new(diagnosis.into(), &finding.cluster))
}

fn reach(finding: &Finding, pool: &Pool, topology: &Topology) -> Reach {
    let holds = |region: &Region| {
        finding.place.path.as_ref() == Some(&region.path)
            && region.span.contains(&finding.site.name.start)
    };
    let owner = finding.component.as_deref().and_then(|name| name.parse().ok());
    let of_pools = topology.pools.iter().flat_map(|pool| &pool.settings);
    let mut claimed = of_pools.chain(&topology.control_plane_settings);
    if owner != Some(pool.program) && owner != Some(Program::Kubernetes) {
        Reach::Never
    } else if pool.settings.iter().any(holds) {
        Reach::Surely
    } else if claimed.any(holds) {
        Reach::Never
    } else {
        Reach::Maybe
    }
}
