use std::collections::HashMap;

use anyhow::Result;

use crate::check::emulation;
use crate::check::fix::{Fix, Remedy, When};
use crate::check::gate::Gate;
use crate::check::problem::{CONDITIONAL, Problem};
use crate::check::rule::{Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Kind, Stage, Subject, Timeline};

pub static RULE: Rule = Rule {
    name: "missing-dependency",
    severity: Severity::Error,
    help: "A gate is on while one that it requires is off. From v1.35 a component refuses to \
        start like that, whether a flag or a default makes them so.",
};

/// The settings that count on one command line, by name.
struct Line<'g, 'a> {
    given: HashMap<&'g str, &'g Gate<'a>>,
    first: &'g Gate<'a>,
}

/// A gate's value, and the setting that gives it, unless the default does.
struct Position<'g, 'a> {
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
    let line = Line { given: gates.iter().map(|gate| (gate.name(), gate)).collect(), first };
    for edge in facts.dependencies(listed)? {
        let (Some(dependant), Some(required)) = (line.position(&edge.0), line.position(&edge.1))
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
            let advice = "turn on each gate that is required, or turn off each that requires one";
            first.fix = Fix::advice(advice, When::With);
        }
        is_same
    });
    problems
}

impl<'g, 'a> Line<'g, 'a> {
    fn position(&self, timeline: &'g Timeline) -> Option<Position<'g, 'a>> {
        let (name, state) = (timeline.subject.name.as_str(), timeline.state(self.first.effective)?);
        let switch = match state.stage() {
            Some(Stage::Alpha) => "AllAlpha",
            Some(Stage::Beta) => "AllBeta",
            _ => name,
        };
        // Going against a lock is a problem of its own.
        let given = self
            .given
            .get(name)
            .or(self.given.get(switch))
            .filter(|_| state.is_locked() != Some(true));
        Some(match given {
            Some(gate) => {
                Position { name, on: gate.value()?, basis: state.exists, cause: Some(gate) }
            }
            None => Position {
                name,
                on: state.default?.value,
                basis: state.default?.basis,
                cause: None,
            },
        })
    }
}

fn problem(
    on: &Position,
    off: &Position,
    listing: Basis,
    surroundings: &Surroundings,
) -> Option<Problem> {
    let by_name = |gate: &&Gate| !Subject::is_switch(gate.name());
    let gate = on.cause.filter(by_name).or(off.cause).or(on.cause)?;
    let how = |position: &Position| match position.cause {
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
    let fix = Fix::new(
        Remedy::Add(vec![format!("{}=true", off.name), format!("{}=false", on.name)]),
        When::With,
    );
    let may_be_set = |position: &Position| {
        let program = gate.list.owner.program;
        position.cause.is_none()
            && (gate.list.open || surroundings.may_also_set(program, position.name, !position.on))
    };
    let conditional =
        [on, off].iter().any(|it| it.cause.is_some_and(|cause| cause.setting.site.conditional));
    let problem = gate
        .problem(&RULE, gate.facts.to, listing.min(on.basis).min(off.basis))
        .saying(message, fix)
        .doubted_if(may_be_set(on) || may_be_set(off), "the other gate may be set elsewhere")
        .doubted_if(conditional, CONDITIONAL)
        .doubted_if(!by_name(&gate), "what a switch does to dependencies has not been measured");
    gate.with_doubts(emulation::qualify(problem, gate.list))
}
