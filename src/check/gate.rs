//! One setting of a gate, with all that the rules need to know about it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::emulation;
use super::facts::Facts;
use super::fix::{Fix, Remedy, When};
use super::problem::{CONDITIONAL, Problem};
use super::rule::Rule;
use crate::model::{
    Basis, Format, Kind, Minor, Quality, Stage, Standing, State, Subject, Timeline,
};
use crate::scan::owner::Program;
use crate::scan::usage::{Form, GateList, Handling, Setting};

pub struct Gate<'a> {
    pub facts: &'a Facts<'a>,
    pub list: &'a GateList,
    pub setting: &'a Setting,
    pub subject: Subject,
    pub timeline: Option<Arc<Timeline>>,
    /// The gate of the same name in the other namespace.
    pub namesake: Option<Arc<Timeline>>,
    pub respelling: Option<String>,
    /// The version whose stages, defaults and locks apply: the emulated one, or the target.
    pub effective: Minor,
    /// The later setting of the same gate that wins over this one.
    pub overridden_by: Option<&'a Setting>,
    pub list_has_bare_names: bool,
}

impl<'a> Gate<'a> {
    pub fn look_up_all(list: &'a GateList, facts: &'a Facts<'a>) -> Result<Vec<Self>> {
        let list_has_bare_names =
            list.settings.iter().any(|it| it.prefix.is_none() && !it.site.conditional);
        let mut later: HashMap<&str, &Setting> = HashMap::new();
        let mut gates = Vec::new();
        for setting in list.settings.iter().rev() {
            let (subject, timeline, namesake) = identify(&setting.name, list.owner.program, facts)?;
            let is_stranger = timeline.is_none()
                && list.owner.is_known()
                && !matches!(list.form, Form::Scrape(_));
            let respelling = if is_stranger { facts.respelling(&subject)? } else { None };
            gates.push(Self {
                facts,
                list,
                setting,
                subject,
                timeline,
                namesake,
                respelling,
                effective: emulation::effective(list, facts.to),
                overridden_by: later.get(setting.name.as_str()).copied(),
                list_has_bare_names,
            });
            if !setting.site.conditional {
                later.insert(&setting.name, setting);
            }
        }
        gates.retain(Self::is_set);
        gates.reverse();
        Ok(gates)
    }

    /// A scrape reports every gate; someone has set only those that differ from their default.
    fn is_set(&self) -> bool {
        let Form::Scrape(version) = self.list.form else { return true };
        let (Some(timeline), Some(value)) = (&self.timeline, self.value()) else { return false };
        let version = version.or(self.facts.from);
        let applies = |other: Option<Minor>| version.is_none() || other == version;
        let states = timeline.states.iter().filter(|state| applies(Some(state.version)));
        let defaults: Vec<bool> = states.filter_map(State::default_value).collect();
        // Patch releases of one minor can differ in a default.
        let claims = timeline
            .evidence
            .iter()
            .filter(|it| it.source.id.format == Format::GateTable && applies(it.claim.minor()));
        let mut in_patches = claims.filter_map(|it| it.claim.observation()?.default);
        !defaults.is_empty()
            && !defaults.contains(&value)
            && !in_patches.any(|default| default == value)
    }

    pub fn name(&self) -> &str {
        &self.subject.name
    }

    pub fn value(&self) -> Option<bool> {
        self.setting.value.as_bool()
    }

    pub fn standing(&self, version: Minor) -> Standing<'_> {
        self.timeline.as_ref().map_or(Standing::Unknown, |timeline| timeline.standing(version))
    }

    /// The state that applies, if the gate exists both in the target and in what that emulates.
    pub fn state(&self) -> Option<(&Timeline, &State)> {
        let timeline = self.timeline.as_deref()?;
        timeline
            .state(self.facts.to)
            .and(timeline.state(self.effective))
            .map(|state| (timeline, state))
    }

    pub fn problem(&self, rule: &'static Rule, version: Minor, basis: Basis) -> Problem {
        Problem::new(rule, self.subject.clone(), self.setting.site.clone(), version, basis)
    }

    /// The problem of being set while at a stage that leads to removal.
    pub fn retiring(&self, rule: &'static Rule, stage: Stage) -> Option<Problem> {
        let (timeline, state) = self.state()?;
        let basis = state.stage.filter(|fact| fact.value == stage)?.basis;
        let since =
            timeline.last(stage.into(), self.effective).map_or(self.effective, |step| step.version);
        let message = format!(
            "`{}` is {} since {since}{}",
            self.name(),
            stage.word(),
            self.facts.outlook(timeline)
        );
        let fix = self.deletion(state.default_value(), When::After);
        let problem = self.problem(rule, since, basis).saying(message, fix);
        Some(problem.citing(self.facts.evidence(timeline, basis, stage.into())))
    }

    /// How well it is known that the target lacks a name that no source gives it.
    pub fn basis_of_absence(&self) -> Basis {
        match self.facts.catalog.coverage.quality(self.subject.kind, self.facts.to) {
            Quality::Complete => Basis::Verified,
            _ => Basis::Inferred,
        }
    }

    /// Whether the running version behaves the same without the setting, or already refuses it.
    pub fn can_go_now(&self) -> bool {
        let running = emulation::effective(self.list, self.facts.running);
        match self.standing(running) {
            Standing::Present(state) => {
                let is_default = self.value().is_some() && state.default_value() == self.value();
                is_default || state.is_locked() == Some(true)
            }
            Standing::Unknown => self.timeline.is_none(),
            _ => true,
        }
    }

    /// Deleting the setting, so that `default` takes over: now if that can be, else `otherwise`.
    pub fn deletion(&self, default: Option<bool>, otherwise: When) -> Fix {
        let when = if self.can_go_now() { When::Before } else { otherwise };
        let fix = Fix::new(Remedy::Delete, when);
        match (self.value(), default) {
            (Some(value), Some(default)) if value == default => {
                fix.because(format!("{value} is the default"))
            }
            (Some(value), Some(default)) => {
                fix.changing(format!("the gate goes from {value} to {default}"))
            }
            (None, Some(default)) => Fix::advice(
                format!("delete it; that changes behaviour unless it is {default}"),
                when,
            ),
            (_, None) => Fix::advice("delete it, and check what the feature does without it", when),
        }
    }

    /// Weakens a problem, or drops it, by how sure it is that the setting reaches the project.
    pub fn with_doubts(&self, mut problem: Problem) -> Option<Problem> {
        let owner = self.list.owner;
        if !owner.is_known()
            && (self.timeline.is_none() || !problem.breaks() || problem.unconfirmed)
        {
            return None;
        }
        problem.component = self.facts.component(owner.program);
        let is_stranger =
            self.timeline.is_none() && self.namesake.is_none() && self.respelling.is_none();
        let problem = problem
            .doubted_if(!owner.is_known(), "cannot tell which program reads this; another one may have a gate of the same name")
            .doubted_if(!owner.sure && is_stranger, "this may be the gate of another program")
            .doubted_if(self.list.handling == Handling::Ignored, "kube-proxy ignores this flag when it has --config, so it has no effect")
.doubted_if(self.list.handling == Handling::LogsUnknown && self.state().is_none(), "this looks like OpenShift, whose components only log a gate that they do not know")
.doubted_if(self.setting.site.conditional, CONDITIONAL)
            .doubted_if(self.list.form == Form::Scrape(None) && self.facts.from.is_none(), "the scrape does not say which version it is from; give --from");
        Some(problem)
    }
}

type Identity = (Subject, Option<Arc<Timeline>>, Option<Arc<Timeline>>);

/// The subject that a name means to a program, its timeline, and its namesake's.
fn identify(name: &str, program: Program, facts: &Facts) -> Result<Identity> {
    let component = facts.timeline(Kind::Gate, name)?;
    let kubeadm = facts.timeline(Kind::KubeadmGate, name)?;
    let takes_either = matches!(program, Program::Minikube | Program::Unknown);
    Ok(
        if program == Program::Kubeadm || (takes_either && component.is_none() && kubeadm.is_some())
        {
            (Subject::new(Kind::KubeadmGate, name), kubeadm, component)
        } else {
            (Subject::new(Kind::Gate, name), component, kubeadm)
        },
    )
}
