use anyhow::Result;

use crate::check::emulation::EMULATED_VERSION;
use crate::check::facts::Facts;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::ComponentLine;
use crate::check::surroundings::Surroundings;
use crate::model::Minor;
use crate::scan::invocation::FlagUse;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "future-flag",
    severity: Severity::Error,
    help: "The flag arrives after the target, which refuses it.",
    example: Example(include_str!("examples/future-flag.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for line in ComponentLine::all(usages, facts)? {
        let flags = line.flags()?;
        let flags = flags.iter().filter(|(flag, _)| !emulates(flag));
        problems.extend(flags.filter_map(|(_, named)| named.too_early_problem(&RULE)));
    }
    Ok(problems)
}

/// A version that cannot be emulated has a rule of its own.
fn emulates(flag: &FlagUse) -> bool {
    let version = flag.value.as_deref().and_then(|value| value.rsplit('=').next());
    flag.name == EMULATED_VERSION && version.is_some_and(|it| it.parse::<Minor>().is_ok())
}
