use std::collections::HashMap;

use anyhow::Result;

use crate::check::deletion::switch_of;
use crate::check::emulation;
use crate::check::fix::{Fix, Remedy, When};
use crate::check::gate::Gate;
use crate::check::problem::{CONDITIONAL, Problem};
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Kind, Stage, Standing, State, Subject, Timeline};

pub static RULE: Rule = Rule {
    name: "missing-dependency",
    severity: Severity::Error,
    help: "A gate is on while one that it requires is off. From v1.35 that is refused, even if a \
        default makes it so.",
    example: Example(include_str!("examples/missing-dependency.diff")),
};

/// The settings that count on one command line, by name.
struct EffectiveGates<'g, 'a> {
    given: HashMap<&'g str, &'g Gate<'a>>,
    first: &'g Gate<'a>,
}

/// A gate's value, and the setting that gives it, unless the default does.
struct EffectiveValue<'g, 'a> {
    timeline: &'g Timeline,
    name: &'g str,
    on: bool,
    basis: Basis,
    cause: Option<&'g Gate<'a>>,
}

pub fn check(gates: &[Gate], surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    let Some(first) = gates.first().filter(|gate| gate.subject.kind == Kind::Gate) else {
        return Ok(problems);
    };
    let facts = first.facts;
    let Some(listed) = facts.catalog.coverage.dependency_list(facts.to) else {
        return Ok(problems);
    };
    let line =
        EffectiveGates { given: gates.iter().map(|gate| (gate.name(), gate)).collect(), first };
    for edge in facts.dependencies(listed)? {
        let (Some(dependant), Some(required)) =
            (line.position(&edge.0), line.position(&edge.1).or_else(|| line.unborn(&edge.1)))
        else {
            continue;
        };
        if dependant.on && !required.on {
            let listing = if listed == facts.to { Basis::Verified } else { Basis::Inferred };
            problems.extend(problem(&dependant, &required, listing, surroundings));
        }
    }
    Ok(one_for_each_setting(problems))
}

/// A gate that is turned off may strand several others, which must all be named at once.
fn one_for_each_setting(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| (problem.site.name.start, !problem.is_certain()));
    problems.dedup_by(|next, first| {
        let is_same = next.site.name == first.site.name;
        if is_same {
            first.message += &format!("\n{}", next.message);
            if let (Remedy::Add(all), Remedy::Add(more)) =
                (&mut first.fix.remedy, &mut next.fix.remedy)
            {
                all.append(more);
                first.fix.when = first.fix.when.max(next.fix.when);
            } else {
                let advice =
                    "turn on each gate that is required, or turn off each that requires one";
                first.fix = Fix::advice(advice, When::With);
            }
        }
        is_same
    });
    problems
}

impl<'g, 'a> EffectiveGates<'g, 'a> {
    /// A gate that is newer than the emulated version is off, and cannot be set.
    fn unborn(&self, timeline: &'g Timeline) -> Option<EffectiveValue<'g, 'a>> {
        let Standing::NotYet { first, basis } = timeline.standing(self.first.effective) else {
            return None;
        };
        timeline.state(self.first.facts.exact.to)?;
        // One that does not start as alpha is sometimes declared for earlier versions too.
        let is_alpha = timeline.state(first)?.stage() == Some(Stage::Alpha);
        let basis = if is_alpha { basis } else { Basis::Inferred };
        Some(EffectiveValue {
            timeline,
            name: &timeline.subject.name,
            on: false,
            basis,
            cause: None,
        })
    }

    fn position(&self, timeline: &'g Timeline) -> Option<EffectiveValue<'g, 'a>> {
        let (name, state) = (
            timeline.subject.name.as_str(),
            timeline.state(emulation::behaves_as(self.first.list, self.first.facts.exact.to))?,
        );
        let switch = switch_of(state).unwrap_or(name);
        // Going against a lock is a problem of its own.
        let is_locked = state.is_locked() == Some(true);
        let given = if is_locked { None } else { self.given.get(name).or(self.given.get(switch)) };
        Some(match given {
            Some(gate) => EffectiveValue {
                timeline,
                name,
                on: gate.value()?,
                basis: state.exists,
                cause: Some(gate),
            },
            None => EffectiveValue {
                timeline,
                name,
                on: state.default?.value,
                basis: state.default?.basis,
                cause: None,
            },
        })
    }
}

fn problem(
    on: &EffectiveValue,
    off: &EffectiveValue,
    listing: Basis,
    surroundings: &Surroundings,
) -> Option<Problem> {
    let by_name = |gate: &&Gate| !Subject::is_switch(gate.name());
    let gate = on.cause.filter(by_name).or(off.cause).or(on.cause)?;
    let how = |position: &EffectiveValue| match position.cause {
        None if position.timeline.state(gate.effective).is_none() => {
            format!(" while {} is emulated", gate.effective)
        }
        None => " by default".to_owned(),
        Some(cause) if by_name(&cause) => String::new(),
        Some(switch) => format!(" through {}", switch.name()),
    };
    let message = format!(
        "`{}` is on{} and requires `{}`, which is off{}",
        on.name,
        how(on),
        off.name,
        how(off)
    );
    let may_be_set = |position: &EffectiveValue| {
        position.cause.is_none()
            && position.timeline.state(gate.effective).is_some()
            && (gate.list.open || surroundings.may_also_set(gate.list, position.name, !position.on))
    };
    let conditional =
        [on, off].iter().any(|it| it.cause.is_some_and(|cause| cause.setting.site.conditional));
    let problem = gate
        .problem(&RULE, gate.facts.to, listing.min(on.basis).min(off.basis))
        .saying(message, fix(on, off, gate))
        .doubted_if(may_be_set(on) || may_be_set(off), "the other gate may be set elsewhere")
        .doubted_if(conditional, CONDITIONAL)
        .doubted_if(!by_name(&gate), "what a switch does to dependencies has not been measured");
    gate.with_doubts(emulation::qualify(problem, gate.list))
}

/// Keeps what the file asks for, by setting the gate that it does not name.
fn fix(on: &EffectiveValue, off: &EffectiveValue, gate: &Gate) -> Fix {
    let is_locked = |it: &EffectiveValue| {
        it.timeline.state(gate.effective).is_some_and(|it| !gate.is_open_in(it))
    };
    let is_named = |it: &EffectiveValue| it.cause.is_some_and(|cause| cause.name() == it.name);
    if off.timeline.state(gate.effective).is_none() {
        return Fix::advice(
            format!("set {}=false, or emulate a later version", on.name),
            When::With,
        );
    }
    let (asked, other) = if is_named(on) { (on, off) } else { (off, on) };
    if is_named(other) || is_locked(other) {
        return Fix::advice(format!("set {}=true, or {}=false", off.name, on.name), When::With);
    }
    let running = other.timeline.state(gate.facts.exact.running);
    let when = When::at_the_latest_with(running.and_then(State::default_value) == Some(!other.on));
    let effect = if other.on { "off" } else { "on" };
    Fix::new(Remedy::Add(vec![format!("{}={}", other.name, !other.on)]), when).changing(format!(
        "that turns more {effect}, so you may prefer {}={}",
        asked.name, !asked.on
    ))
}
