use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::object_field::{Obstacle, obstacle, outermost};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::{Effect, Support};
use crate::scan::document::GuardedField;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "gated-field",
    severity: Severity::Error,
    help: "A manifest's field does not work at the target, with the cluster's gates. It is a \
        warning where the field is only dropped.",
    example: Example(include_str!("examples/gated-field.diff")),
};

/// For an object that is accepted all the same.
static TOLERATED: Rule = Rule { severity: Severity::Warning, ..RULE };

pub fn check(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    outermost(usages.guarded_of(&facts.catalog.project), &|field| {
        let found = obstacle(field, facts.exact.to, facts, surroundings)?;
        found.map(|it| problem(field, &it, facts, surroundings)).transpose()
    })
}

fn problem(
    field: &GuardedField,
    found: &Obstacle,
    facts: &Facts,
    surroundings: &Surroundings,
) -> Result<Problem> {
    let (title, gate, to) = (found.title(field), found.gate, facts.to);
    let why = match (found.value.is_set, found.value.is_open) {
        (true, _) => format!("while the gate `{gate}` is turned off"),
        (false, true) => format!("while the gate `{gate}` is off, as it is by default"),
        (false, false) => format!("which cannot turn on the gate `{gate}`"),
    };
    let (rule, message) = match found.effect {
        Effect::Absent => (
            &RULE,
            format!(
                "{title} does not exist in {to}, so strict validation, as by kubectl, refuses it"
            ),
        ),
        Effect::Refused => (&RULE, format!("{title} is refused in {to}, {why}")),
        Effect::Dropped => {
            (&TOLERATED, format!("{title} is dropped without a word in {to}, {why}"))
        }
        Effect::Kept => (&TOLERATED, format!("{title} is stored but does not work in {to}, {why}")),
    };
    let is_open = found.value.is_open && found.effect != Effect::Absent;
    let mut ways = Vec::from_iter(
        (is_open && !facts.is_managed)
            .then(|| format!("set {gate}=true on every component that has it")),
    );
    let guards = Vec::from_iter(&field.guards);
    for &later in
        facts.catalog.coverage.versions().iter().filter(|&&it| it > to && !found.value.is_set)
    {
        if facts.catalog.field_support(&guards, later)? >= Some(Support::Default) {
            ways.push(format!("wait for {later}, where it works by default"));
            break;
        }
    }
    ways.push("do without it".to_owned());
    let since = field.guards.iter().map(|it| it.releases.first).fold(to, Ord::min);
    let problem = found.problem(rule, field, if rule == &RULE { to } else { since });
    let is_hidden = is_open
        && !found.value.is_set
        && (facts.is_managed || surroundings.hides_gates_of(found.program));
    Ok(problem
        .saying(message, Fix::advice(ways.join(", or "), When::With))
        .doubted_if(is_hidden, "the gate may be set out of view"))
}
