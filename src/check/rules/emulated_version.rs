//! `--emulated-version` makes a component behave as an earlier minor, at most three back.

use std::ops::RangeInclusive;

use super::gate::{CONDITIONAL, VERSIONED_FLAGS};
use super::{Facts, Problem};
use crate::check::finding::Rule;
use crate::model::{Basis, Kind, Minor, Subject};
use crate::scan::owner::Program;
use crate::scan::usage::GateList;

const FLAG: &str = "--emulated-version";

pub fn check(list: &GateList, facts: &Facts) -> Option<Problem> {
    let (emulation, program, to) = (list.emulation.as_ref()?, list.owner.program, facts.to);
    let version = emulation.version.filter(|version| !range(to).contains(version))?;
    if !program.has_versioned_flags() && program != Program::Kubernetes {
        return None;
    }
    let fix = match range(to) {
        range if range.is_empty() => format!("delete the flag, which arrives in {VERSIONED_FLAGS}"),
        range => format!("emulate a version from {} to {to}, or delete the flag", range.start()),
    };
    let subject = Subject::new(Kind::Gate, FLAG);
    let mut problem =
        Problem::new(Rule::EmulatedVersion, subject, emulation.span.clone(), to, Basis::Verified);
    problem.component = facts.component(program);
    Some(
        problem
            .saying(format!("{to} cannot emulate {version}"), fix)
            .doubted_if(emulation.conditional, CONDITIONAL),
    )
}

/// The version whose defaults and locks apply to a command line that `binary` runs.
pub fn effective(list: &GateList, binary: Minor) -> Minor {
    let asked = list.emulation.as_ref().and_then(|emulation| emulation.version);
    asked.filter(|version| range(binary).contains(version)).unwrap_or(binary)
}

/// Weakens a problem that an emulated version which cannot be read might undo.
pub fn qualify(problem: Problem, list: &GateList) -> Problem {
    let unread = list.emulation.as_ref().is_some_and(|emulation| emulation.version.is_none());
    problem.doubted_if(unread, "the emulated version comes from a variable or a template")
}

fn range(binary: Minor) -> RangeInclusive<Minor> {
    Minor::new(binary.major, binary.minor.saturating_sub(3)).max(VERSIONED_FLAGS)..=binary
}
