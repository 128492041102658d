//! What an API server does with a guarded field of a manifest, given the cluster's gates.

use anyhow::Result;

use super::facts::Facts;
use super::gate_value::GateValue;
use super::problem::{CONDITIONAL, Problem};
use super::rule::Rule;
use super::surroundings::Surroundings;
use crate::model::{Basis, Effect, Format, Guard, Kind, Minor, Subject, Version};
use crate::scan::document::GuardedField;
use crate::scan::invocation::ItemValue;
use crate::scan::owner::Program;

/// Why a field does not work in a release.
pub struct Obstacle<'a> {
    pub guard: &'a Guard,
    pub effect: Effect,
    pub gate: &'a str,
    pub value: GateValue,
    /// Whose gate it is.
    pub program: Program,
    pub basis: Basis,
    table: Option<Minor>,
}

/// The one that the server meets first, of those that are certain if any is.
pub fn obstacle<'a>(
    field: &'a GuardedField,
    version: Version,
    facts: &'a Facts,
    surroundings: &Surroundings,
) -> Result<Option<Obstacle<'a>>> {
    let (objects, minor) = (facts.catalog.object_fields()?, version.minor());
    let (guards, table) = (Vec::from_iter(&field.guards), objects.table_for(minor));
    let basis = if table == Some(minor) { Basis::Verified } else { Basis::Inferred };
    let mut holding = Vec::from_iter(
        objects.holding(&guards, minor).into_iter().map(|it| (it, it.effect, basis)),
    );
    // A field whose rows end while its gate is still off was taken out again.
    if let Some(last) = objects.ended(&guards, minor).filter(|_| holding.is_empty())
        && let Some(gate) = facts.timeline(Kind::Gate, objects.feature(last))?
        && gate.state(version).is_some_and(|it| it.default_value() == Some(false))
    {
        holding.push((last, Effect::Absent, Basis::Inferred));
    }
    let mut obstacles = Vec::new();
    for (guard, effect, basis) in holding {
        for gate in &guard.gates {
            let program = reader_of(gate, effect, facts)?;
            let value = GateValue::of(gate, program, version, facts, surroundings)?;
            if effect == Effect::Absent || value.is_on != Some(true) {
                obstacles.push(Obstacle { guard, effect, gate, value, program, basis, table });
            }
        }
    }
    let order = |it: &Obstacle| (!it.is_certain(), it.effect, it.gate != objects.feature(it.guard));
    Ok(obstacles.into_iter().min_by_key(order))
}

/// A field that the API server keeps may be the kubelet's to ignore.
fn reader_of(gate: &str, effect: Effect, facts: &Facts) -> Result<Program> {
    let components = facts
        .timeline(Kind::Gate, gate)?
        .map(|it| it.details.components.clone())
        .unwrap_or_default();
    let has = |program: Program| components.contains(&program.to_string());
    let is_kubelets =
        effect == Effect::Kept && has(Program::Kubelet) && !has(Program::KubeApiserver);
    Ok(if is_kubelets { Program::Kubelet } else { Program::KubeApiserver })
}

/// The problems of the outermost fields that have one. What is inside those does not matter.
pub fn outermost(
    fields: &[GuardedField],
    problem: &impl Fn(&GuardedField) -> Result<Option<Problem>>,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for field in fields {
        match problem(field)? {
            Some(found) => problems.push(found),
            None => problems.extend(outermost(&field.inner, problem)?),
        }
    }
    Ok(problems)
}

impl Obstacle<'_> {
    pub fn is_certain(&self) -> bool {
        self.effect == Effect::Absent || self.value.is_on.is_some()
    }

    /// `` `spec.hostUsers` ``, with the value where only that is guarded.
    pub fn title(&self, field: &GuardedField) -> String {
        let value = self.guard.value.as_ref().map(|value| format!(": {value}"));
        format!("`{}{}`", field.item.name, value.unwrap_or_default())
    }

    pub fn problem(&self, rule: &'static Rule, field: &GuardedField, since: Minor) -> Problem {
        let Self { gate, program, .. } = *self;
        let problem = Problem::new(
            rule,
            Subject::new(Kind::Gate, gate),
            field.item.site.clone(),
            since,
            self.basis,
        );
        Problem { component: Some(program.to_string()), ..problem }
            .citing(self.table.map(|table| format!("{}:{table}", Format::ObjectGates)))
            .doubted_if(field.item.site.conditional, CONDITIONAL)
            .doubted_if(
                field.item.value == ItemValue::Unknown,
                "a template gives its value, which may be empty",
            )
            .doubted_if(
                !self.is_certain(),
                &format!("the files do not settle whether `{gate}` is on"),
            )
    }
}
