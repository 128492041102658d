use crate::check::emulation::{self, VERSIONED_FLAGS};
use crate::check::fix::When;
use crate::check::gate::Gate;
use crate::check::problem::{Problem, UNCLEAR_NOTE};
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Basis, Event, Kind};

pub static RULE: Rule = Rule {
    name: "locked-gate",
    severity: Severity::Error,
    help: "The gate is locked to the other value. The last value wins, but before v1.31 the \
        control plane checks each repeated flag. kubeadm enforces no lock.",
    example: Example(include_str!("examples/locked-gate.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    let ((timeline, state), name) = (gate.state()?, gate.name());
    let default = state.default.filter(|default| gate.value() == Some(!default.value))?;
    // kubeadm declares locks, and enforces none.
    if !is_applied(gate) || gate.subject.kind == Kind::KubeadmGate {
        return None;
    }
    let fix = gate.deletion(Some(state), When::With);
    let Some(lock) = state.locked.filter(|lock| lock.value) else {
        if state.locked.is_some_and(|lock| lock.basis > Basis::Inferred) {
            return None;
        }
        let (version, note) = gate.facts.unclear_note(timeline, |event| event == Event::Locked)?;
        let message = format!("`{name}` may be locked to {} since {version}", default.value);
        let problem = gate.problem(&RULE, version, Basis::Mined);
        return Some(problem.saying(message, fix).citing(Some(note)).unconfirmed(UNCLEAR_NOTE));
    };
    let since =
        timeline.last(Event::Locked, gate.effective).map_or(gate.effective, |step| step.version);
    let basis = lock.basis.min(default.basis);
    let message = format!("`{name}` is locked to {} since {since}", default.value);
    let problem = gate.problem(&RULE, since, basis).saying(message, fix);
    let problem = problem.citing(gate.facts.evidence(timeline, basis, Event::Locked));
    Some(emulation::qualify(problem, gate.list))
}

/// The last value wins, but an older control plane checks each flag as it reads it.
fn is_applied(gate: &Gate) -> bool {
    let flag_by_flag =
        gate.facts.to < VERSIONED_FLAGS && gate.list.owner.program.has_versioned_flags();
    gate.overridden_by.is_none_or(|later| flag_by_flag && later.flag != gate.setting.flag)
}
