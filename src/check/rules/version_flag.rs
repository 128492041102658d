use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::scan::usage::Usages;
use std::sync::LazyLock;

use regex::Regex;

use crate::check::emulation::{self, EMULATED_VERSION};
use crate::check::fix::{Fix, When};
use crate::check::start_up::ComponentLine;
use crate::model::{Basis, Kind, Minor};
use crate::regexes::pattern;

pub static RULE: Rule = Rule {
    name: "version-flag",
    severity: Severity::Error,
    help: "`--emulated-version` or `--min-compatibility-version` is refused. Each takes one minor, \
        once, on the control plane. The latter lies between four minors back and the emulated \
        version.",
    example: Example(include_str!("examples/version-flag.diff")),
};

const MIN_COMPATIBILITY: &str = "--min-compatibility-version";

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for line in ComponentLine::all(usages, facts)? {
        let program = line.written.owner.program;
        // `None` once a variable gives it.
        let mut emulated = Some(facts.to);
        for name in [EMULATED_VERSION, MIN_COMPATIBILITY] {
            let mut given = 0;
            for flag in line.written.flags_named(name) {
                let named = line.named(Kind::Flag, name, &flag.site)?;
                let refusal = |message: String, fix: &str| {
                    named.problem(&RULE, Basis::Verified, message, Fix::advice(fix, When::Before))
                };
                if name == EMULATED_VERSION {
                    emulated = None;
                    if !program.has_versioned_flags() {
                        problems
                            .push(refusal(format!("{program} has no `{name}`"), "delete the flag"));
                    }
                }
                let values = match flag.value.as_deref() {
                    Some(text) if !text.is_empty() && named.is_in_target() => {
                        text.split(',').collect()
                    }
                    _ => Vec::new(),
                };
                for value in values {
                    given += usize::from(!flag.site.conditional);
                    let Some(version) = minor(value) else {
                        let message = format!("`{name}` takes a minor version, not `{value}`");
                        problems.push(refusal(
                            message,
                            &format!("write it like {}", facts.to.digits()),
                        ));
                        continue;
                    };
                    if given > 1 {
                        problems.push(refusal(format!("`{name}` is given twice"), "keep one"));
                    } else if name == EMULATED_VERSION {
                        emulated =
                            Some(version).filter(|it| emulation::range(facts.to).contains(it));
                    } else {
                        let oldest = Minor::new(facts.to.major, facts.to.minor.saturating_sub(4));
                        let newest = emulated.unwrap_or(facts.to);
                        if !(oldest..=newest).contains(&version) {
                            let message = format!(
                                "`{name}` must be from {oldest} to {newest}, not {version}"
                            );
                            problems.push(refusal(
                                message,
                                "give a version in that range, or delete the flag",
                            ));
                        }
                    }
                }
            }
        }
    }
    Ok(problems)
}

/// As the components read it: a patch of 0 passes, and so does a `v` or a suffix.
fn minor(value: &str) -> Option<Minor> {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:kube *=)? *v?([0-9]+\.[0-9]+)(?:\.0)?(?:$|[^.0-9])"));
    VERSION.captures(value.trim())?[1].parse().ok()
}
