use crate::check::facts::Facts;
use crate::check::finding::Diagnosis;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::target::Target;
use crate::model::{Basis, Kind, Subject};

pub static RULE: Rule = Rule {
    name: "stale-version",
    severity: Severity::Warning,
    help: "The cluster's files declare a newer minor than `gates.toml`, so the next upgrade is \
        missed.",
    example: Example(include_str!("examples/stale-version.diff")),
};

pub fn check(target: &Target, _: &Facts) -> Vec<Diagnosis> {
    let oldest = target.topology.control_planes.iter().min_by_key(|stated| stated.version);
    let Some((configured, declared)) = target.topology.configured.as_ref().zip(oldest) else {
        return Vec::new();
    };
    let (old, new) = (configured.version, declared.version);
    if new.minor() <= old.minor() {
        return Vec::new();
    }
    let source = declared.place.location().unwrap_or_default();
    let message = format!("{} is said to run {old}, but {source} declares {new}", target.name);
    let fix =
        Fix::advice("raise `version` once the cluster runs that, or leave it out", When::After);
    let subject = Subject::new(Kind::Api, &target.name);
    let problem = Problem::new(&RULE, subject, Default::default(), new.minor(), Basis::Verified);
    vec![Diagnosis::at(&configured.place, problem.saying(message, fix), true)]
}
