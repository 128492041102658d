use std::collections::BTreeMap;

use anyhow::Result;

use crate::check::effective::{Effective, is_in_view};
use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::gate_value::GateValue;
use crate::check::problem::CONDITIONAL;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{self, ComponentLine};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Format, Kind, Stage, State, Subject, Trigger};
use crate::scan::document::members;
use crate::scan::invocation::{FlagUse, Item, ItemValue, Unit};
use crate::scan::owner::Owner;
use crate::scan::usage::Usages;
use crate::scan::usage::{Form, GateList};

pub static RULE: Rule = Rule {
    name: "field-needs-gate",
    severity: Severity::Error,
    help: "A component refuses a field whose gate is off.",
    example: Example(include_str!("examples/field-needs-gate.diff")),
};

/// Fields whose default is not the zero of their type.
const DEFAULTS: [(&str, &str); 1] = [("cpuCFSQuotaPeriod", "100ms")];

/// Fields that count as set even when they are empty.
const POINTERS: [&str; 1] = ["tracing"];

/// A configuration file, or a command line that sets some of its fields.
struct ConfiguredFields<'u> {
    owner: Owner,
    form: Form,
    unit: Unit,
    fields: &'u [Item],
    open: bool,
    /// The gates are all in other files.
    is_side_file: bool,
}

pub fn check(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for config in start_up::configs(usages, facts).filter(|config| !config.fields.is_empty()) {
        let (owner, unit, fields) = (config.owner, config.unit, &config.fields[..]);
        let settings = ConfiguredFields {
            owner,
            form: Form::Map,
            unit,
            fields,
            open: config.open,
            is_side_file: config.is_side_file,
        };
        problems.extend(settings.check(usages, facts, surroundings)?);
    }
    for line in ComponentLine::all(usages, facts)?.iter().map(|line| line.written) {
        let field = |flag: &FlagUse| {
            let is_bare = flag.site.value.is_none();
            let value = flag.value.clone().or(is_bare.then(|| "true".to_owned()))?;
            Some(Item {
                site: flag.site.clone(),
                name: start_up::field_of_flag(&flag.name).to_owned(),
                value: ItemValue::Plain(value),
            })
        };
        let needy = line.flags.iter().filter(|flag| start_up::may_need_gate(&flag.name));
        let last = BTreeMap::from_iter(needy.map(|flag| (&flag.name, flag)));
        let fields: Vec<Item> = last.into_values().filter_map(field).collect();
        let open = !is_in_view(line) || line.flags_named("--config").next().is_some();
        let settings = ConfiguredFields {
            owner: line.owner,
            form: Form::Flag,
            unit: line.unit,
            fields: &fields,
            open,
            is_side_file: false,
        };
        if !fields.is_empty() {
            problems.extend(settings.check(usages, facts, surroundings)?);
        }
    }
    Ok(problems)
}

impl ConfiguredFields<'_> {
    fn check(
        &self,
        usages: &Usages,
        facts: &Facts,
        surroundings: &Surroundings,
    ) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        let Some(listed) = facts.catalog.coverage.newest_up_to(Format::GateFields, facts.to) else {
            return Ok(problems);
        };
        let program = self.owner.program;
        let own = Effective::of(usages, self.unit, program);
        for (name, need) in facts.catalog.field_needs(listed)? {
            if need.component != program.to_string() {
                continue;
            }
            let named = self.fields.iter().enumerate().filter(|(_, it)| it.name == need.path);
            let mut uses = named.filter_map(|(index, _)| members(&self.fields[index..]).next());
            let Some((field, _)) = uses.find(|(it, inner)| triggers(it, inner, &need.when)) else {
                continue;
            };
            let Some(timeline) = facts.timeline(Kind::Gate, &name)? else { continue };
            let Some(state) = timeline.state(facts.exact.to) else { continue };
            let how = match self.is_side_file {
                true => {
                    let value = GateValue::of(&name, program, facts.exact.to, facts, surroundings)?;
                    (value.is_on == Some(false)).then_some(if value.is_set {
                        ""
                    } else {
                        " by default"
                    })
                }
                false => self.how_off(&name, state, &own, surroundings),
            };
            let Some(how) = how else { continue };
            let is_out_of_view = self.open
                || surroundings.hides_gates_of(program)
                || self.is_side_file && !surroundings.leaves_off(program, &name, "");

            let is_known_now = timeline.state(facts.exact.running).is_some();
            let otherwise = match &need.when {
                Trigger::Unless { key, value } => format!("move to `{key}: {value}`"),
                _ => "delete the field".to_owned(),
            };
            let fix = Fix::advice(
                format!("set {name}=true for {program}, or {otherwise}"),
                When::at_the_latest_with(is_known_now),
            );
            let message = format!(
                "`{}` needs the gate `{name}`, which is off{how} in {}",
                if matches!(need.when, Trigger::Unless { .. }) {
                    need.title()
                } else {
                    need.path.clone()
                },
                facts.to
            );
            let basis = if listed == facts.to { state.basis() } else { Basis::Inferred };
            let mut problem = Problem::new(
                &RULE,
                Subject::new(Kind::Gate, name),
                field.site.clone(),
                facts.to,
                basis,
            );
            problem.component = facts.component(program);
            problems.push(
                problem
                    .saying(message, fix)
                    .citing(facts.source_of(Format::GateFields, listed))
                    .doubted_if(field.site.conditional, CONDITIONAL)
                    .doubted_if(is_out_of_view, "the gate may be set out of view"),
            );
        }
        Ok(problems)
    }

    /// `None` unless the gate is off.
    fn how_off(
        &self,
        name: &str,
        state: &State,
        own: &Effective,
        surroundings: &Surroundings,
    ) -> Option<&'static str> {
        let switch = match state.stage() {
            Some(Stage::Alpha) => "AllAlpha",
            Some(Stage::Beta) => "AllBeta",
            _ => name,
        };
        let list = GateList::new(self.owner, self.form);
        let elsewhere = |name: &str| surroundings.may_also_set(&list, name, true);
        // Going against a lock is a problem of its own.
        let given = if state.is_locked() == Some(true) {
            None
        } else {
            own.gate(name).or(own.gate(switch))
        };
        match given {
            Some(given) if given.value.as_bool() != Some(false) || given.site.conditional => None,
            Some(_) => (!elsewhere(name)).then_some(""),
            None => (!state.default_value()? && !elsewhere(name) && !elsewhere(switch))
                .then_some(" by default"),
        }
    }
}

fn triggers(field: &Item, inner: &[Item], trigger: &Trigger) -> bool {
    let is_zero = |text: &str| {
        let is_no_time = text.starts_with('0') && text.chars().all(|c| "0.hmsun".contains(c));
        text.is_empty() || is_no_time || DEFAULTS.contains(&(&field.name, text))
    };
    match (trigger, &field.value) {
        (_, ItemValue::Missing | ItemValue::Unknown) => false,
        (Trigger::Unless { key, value }, _) => {
            let given = inner.iter().rfind(|it| it.name == format!("{}.{key}", field.name));
            given.is_none_or(|it| it.value != ItemValue::Unknown && it.value.text() != Some(value))
        }
        (Trigger::Set, ItemValue::Collection { is_empty, .. }) => {
            !is_empty || POINTERS.contains(&&*field.name)
        }
        (Trigger::Set, value) => !value.text().is_some_and(is_zero),
        (Trigger::True, value) => value.text().is_some_and(start_up::is_true),
        (Trigger::Equals(wanted), value) => value.text() == Some(wanted),
    }
}
