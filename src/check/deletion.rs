//! What deleting a gate's setting does, and from when it does no harm.

use super::emulation;
use super::fix::{Fix, Remedy, When};
use super::gate::Gate;
use super::problem::Problem;
use super::rule::Rule;
use super::surroundings::Surroundings;
use crate::model::{Kind, Stage, Standing, State, Version};

/// The setting that turns every gate of a stage on or off.
pub fn switch_of(state: &State) -> Option<&'static str> {
    match state.stage()? {
        Stage::Alpha => Some("AllAlpha"),
        Stage::Beta => Some("AllBeta"),
        Stage::Ga | Stage::Deprecated => None,
    }
}

impl Gate<'_> {
    /// Whether the gate may be set to either value. kubeadm declares locks, and enforces none.
    pub fn is_open_in(&self, state: &State) -> bool {
        state.is_locked() != Some(true) || self.subject.kind == Kind::KubeadmGate
    }

    /// The gate's value without the setting: an earlier setting's, a switch's, or the default.
    fn value_without(&self, state: &State) -> Option<bool> {
        let switch = switch_of(state).and_then(|name| self.list_values.get(name).copied());
        // An earlier setting of the same value has the same finding, and goes too.
        let earlier = self.overrides.filter(|it| it.value != self.setting.value);
        match earlier.or(switch) {
            Some(setting) if self.is_open_in(state) => setting.value.as_bool(),
            _ => state.default_value(),
        }
    }

    /// Whether `binary` behaves the same without the setting, or refuses it anyway.
    fn is_idle_on(&self, binary: Version) -> bool {
        if self.overridden_by.is_some() {
            return true;
        }
        match (self.standing(binary), self.standing(emulation::behaves_as(self.list, binary))) {
            (Standing::Present(_), Standing::Present(state)) => {
                !self.is_open_in(state)
                    || self.value().is_some() && self.value_without(state) == self.value()
            }
            (Standing::Unknown, _) => self.timeline.is_none(),
            _ => true,
        }
    }

    /// The first version on the way to the target that still needs the setting.
    fn needed_by(&self) -> Option<Version> {
        let (facts, running) = (self.facts, self.facts.exact.running);
        let known = facts.catalog.coverage.versions().iter();
        let between = known
            .filter(|it| running.minor() < **it && **it < facts.to)
            .map(|it| Version::from(*it));
        [running].into_iter().chain(between).find(|version| !self.is_idle_on(*version))
    }

    /// Deleting the setting, now if that changes nothing, else `otherwise`.
    pub fn bare_deletion(&self, otherwise: When) -> Fix {
        Fix::new(Remedy::Delete, if self.needed_by().is_none() { When::Before } else { otherwise })
    }

    /// Deleting the setting, after which the gate is as `state` says.
    pub fn deletion(&self, state: Option<&State>, otherwise: When) -> Fix {
        let fix = self.bare_deletion(otherwise);
        if self.overridden_by.is_some() {
            return fix.because("a later setting of the gate wins");
        }
        let without = state.and_then(|state| self.value_without(state));
        match (self.value(), without, self.needed_by()) {
            (Some(value), Some(without), _) if value != without => {
                fix.changing(format!("the gate goes from {value} to {without}"))
            }
            (Some(value), Some(_), Some(version)) => fix.because(format!(
                "{value} becomes the default, but {version} still needs the setting"
            )),
            (Some(value), Some(_), None) if state.and_then(State::default_value) == without => {
                fix.because(format!("{value} is the default"))
            }
            (Some(value), Some(_), None) => {
                fix.because(format!("another setting makes it {value}"))
            }
            (None, Some(without), _) => {
                fix.changing(format!("the gate becomes {without}, unless it is so already"))
            }
            (_, None, _) => fix.changing("it is not known what the feature does without it"),
        }
    }

    /// The problem of being set while at a stage that leads to removal.
    pub fn retiring(&self, rule: &'static Rule, stage: Stage) -> Option<Problem> {
        let (timeline, state) = self.state()?;
        let basis = state.stage.filter(|fact| fact.value == stage)?.basis;
        let since =
            timeline.last(stage.into(), self.effective).map_or(self.effective, |step| step.version);
        let outlook = self.facts.outlook(timeline);
        let message = format!("`{}` is {} since {since}{outlook}", self.name(), stage.word());
        let problem = self
            .problem(rule, since, basis)
            .saying(message, self.deletion(Some(state), When::After));
        Some(problem.citing(self.facts.evidence(timeline, basis, stage.into())))
    }

    /// A deletion that is harmless by itself may not be so beside other files and other clusters.
    pub fn with_side_effects(&self, mut problem: Problem, surroundings: &Surroundings) -> Problem {
        let fix = &mut problem.fix;
        if fix.remedy != Remedy::Delete || fix.changes_behaviour || self.overridden_by.is_some() {
            return problem;
        }
        let running = self.timeline.as_ref().and_then(|it| it.state(self.facts.exact.running));
        let can_differ = running.is_some_and(|state| self.is_open_in(state));
        // Within its own list, `value_without` has taken the switch into account.
        let switch = running.and_then(switch_of).filter(|it| !self.list_values.contains_key(it));
        let is_held_back = |value: &bool| {
            let mut names = [self.name()].into_iter().chain(switch);
            self.list.open || names.any(|name| surroundings.may_also_set(self.list, name, !value))
        };
        let readers =
            surroundings.readers.iter().filter(|it| it.project == self.facts.catalog.project.name);
        let mut others = readers.filter(|it| {
            it.runs(self.list.owner.program) && it.running.minor() != self.facts.running
        });
        if can_differ && let Some(value) = self.value().filter(is_held_back) {
            *fix = Fix::new(Remedy::Delete, fix.when.max(When::With))
                .changing(format!("another list may set the gate to {}", !value));
        } else if let Some(other) = others.find(|it| !self.is_idle_on(it.running)) {
            *fix = fix.clone().changing(format!(
                "{} reads this file too, and on {} it needs the setting; move the setting to the clusters that do",
                other.cluster, other.running
            ));
        }
        problem
    }
}
