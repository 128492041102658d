use std::collections::BTreeMap;

use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::gate_value::GateValue;
use crate::check::problem::{CONDITIONAL, Problem};
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{self, ComponentLine, UNSURE_OWNER};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Format, Kind, Subject, Trigger};
use crate::query::fields::{Presence, ValueNote};
use crate::scan::invocation::ItemValue;
use crate::scan::owner::Program;
use crate::scan::usage::{Site, Usages};

pub static RULE: Rule = Rule {
    name: "refused-value",
    severity: Severity::Error,
    help: "The target refuses a value that another release accepts.",
    example: Example(include_str!("examples/refused-value.diff")),
};

/// The only flag here whose repeats add up, and whose items may have a `-` in front.
const CONTROLLERS: &str = "--controllers";

/// One value of a flag or a field.
struct Given<'u> {
    program: Program,
    setting: &'u str,
    value: &'u str,
    site: &'u Site,
    is_sure: bool,
}

pub fn check(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let all = given(usages, facts)?;
    let mut problems = Vec::new();
    for given in &all {
        let values = facts.catalog.values()?.of(&given.program.to_string(), given.setting);
        let Some(presence) = values.and_then(|it| it.get(given.value)) else { continue };
        let Some(problem) = given.problem(presence, facts) else { continue };
        if given.needs_gate(facts)? {
            continue;
        }
        let note = ValueNote::about(given.setting, given.value);
        let is_unread = note.is_some_and(|note| given.is_unread(note, &all, surroundings));
        let problem = problem.doubted_if(is_unread, "another setting keeps it from being read");
        problems.push(match note.and_then(|it| it.refused_by_gate) {
            Some(gate) => given.unless_gate_is_off(problem, gate, facts, surroundings)?,
            None => problem,
        });
    }
    Ok(problems)
}

fn given<'u>(usages: &'u Usages, facts: &'u Facts) -> Result<Vec<Given<'u>>> {
    let mut all = Vec::new();
    for line in ComponentLine::all(usages, facts)? {
        let (flags, program) = (&line.written.flags, line.written.owner.program);
        let last =
            BTreeMap::from_iter(flags.iter().enumerate().map(|(index, it)| (&it.name, index)));
        for (index, flag) in flags.iter().enumerate() {
            let is_bare = flag.site.value.is_none();
            let Some(value) = flag.value.as_deref().or(is_bare.then_some("true")) else { continue };
            let (setting, site, is_sure) = (&*flag.name, &flag.site, line.is_sure);
            let given = |value| Given { program, setting, value, site, is_sure };
            if setting == CONTROLLERS {
                all.extend(value.split(',').map(|it| given(it.trim_start_matches('-'))));
            } else if last[&flag.name] == index {
                all.push(given(value));
            }
        }
    }
    for document in start_up::configs(usages, facts) {
        for field in &document.fields {
            let value = match &field.value {
                ItemValue::Plain(text) if start_up::is_true(text) => Some("true"),
                other => other.text(),
            };
            all.extend(value.map(|value| Given {
                program: document.owner.program,
                setting: field.name.trim_end_matches("[]"),
                value,
                site: &field.site,
                is_sure: document.owner.sure,
            }));
        }
    }
    Ok(all)
}

impl Given<'_> {
    fn problem(&self, presence: &Presence, facts: &Facts) -> Option<Problem> {
        let Self { program, setting, value, .. } = *self;
        let (to, known) = (facts.to, presence.at(facts.to));
        let advice =
            ValueNote::about(setting, value).map_or("delete it, or choose another", |it| it.advice);
        let (since, fact, advice) =
            match (known.map(|it| it.value), presence.removal(to), presence.arrival(to)) {
                (Some(false), Some(gone), _) => {
                    let unmeasured =
                        if gone.basis == Basis::Inferred { ", or earlier" } else { "" };
                    (gone.value, format!("from {}{unmeasured}", gone.value), advice.to_owned())
                }
                (Some(false), None, Some(first)) => (
                    to,
                    format!("in {to}; it takes that from {first}"),
                    format!("leave it out until the component runs {first}"),
                ),
                // Between a release that takes it and one that does not.
                (None, Some(gone), _) => {
                    (to, format!("from {}, or earlier", gone.value), advice.to_owned())
                }
                _ => return None,
            };
        let component = program.to_string();
        let subject = Subject::of_component(Kind::Value, &component, format!("{setting}={value}"));
        let basis = known.map_or(Basis::Inferred, |it| it.basis);
        let is_taken_now = presence.at(facts.running).is_none_or(|it| it.value);
        let problem = Problem::new(&RULE, subject, self.site.clone(), since, basis)
            .saying(
                format!("{component} refuses `{value}` in `{setting}` {fact}"),
                Fix::advice(advice, When::at_the_latest_with(!is_taken_now)),
            )
            .citing(Some(Format::SettingValues.to_string()))
            .doubted_if(!self.is_sure, UNSURE_OWNER)
            .doubted_if(self.site.conditional, CONDITIONAL);
        Some(Problem { component: Some(component), ..problem })
    }

    /// A configuration file's flags are in another file, and win over its fields.
    fn is_unread(&self, note: ValueNote, same_file: &[Given], surroundings: &Surroundings) -> bool {
        let is_field = !self.setting.starts_with("--");
        note.unread_with().any(|(setting, value)| {
            let is_it = |it: &Given| {
                (it.program, it.setting) == (self.program, setting)
                    && value.is_none_or(|value| value == it.value)
            };
            same_file.iter().any(is_it)
                || is_field && surroundings.gives_flag(self.program, setting, value)
        })
    }

    /// The values were measured with the default gates. One that a gate lets in, such as
    /// `mode: nftables`, is left to `field-needs-gate`.
    fn needs_gate(&self, facts: &Facts) -> Result<bool> {
        let (path, value) =
            (start_up::field_of_flag(self.setting), Trigger::Equals(self.value.to_owned()));
        let needs = facts.catalog.field_needs(facts.to)?;
        Ok(needs.iter().any(|(_, need)| need.path == path && need.when == value))
    }

    fn unless_gate_is_off(
        &self,
        problem: Problem,
        gate: &str,
        facts: &Facts,
        surroundings: &Surroundings,
    ) -> Result<Problem> {
        let is_on = GateValue::of(gate, self.program, facts.exact.to, facts, surroundings)?.is_on;
        Ok(problem.doubted_if(
            is_on != Some(true),
            &format!("with `{gate}` off, some such values are still taken"),
        ))
    }
}
