//! One setting of a gate, with all that the rules need to know about it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::emulation;
use super::facts::Facts;
use super::problem::{CONDITIONAL, Problem};
use super::rule::Rule;
use crate::model::{Basis, Kind, Minor, Quality, Standing, State, Subject, Timeline, Version};
use crate::scan::owner::Program;
use crate::scan::usage::{Form, GateList, Handling, Setting, Value};

const UNCLEAR_OWNER: &str =
    "`gates` cannot tell which program reads this; another one may have a gate of the same name";
const IGNORED_FLAG: &str = "kube-proxy ignores this flag when it has --config, so it has no effect";
const ONLY_LOGGED: &str =
    "this looks like OpenShift, whose components only log a gate that they do not know";
const OVERRIDDEN_FLAG: &str = "kubeadm reads only its last --feature-gates, so this has no effect";
const UNDATED_SCRAPE: &str = "the scrape does not say which version it is from; give --from";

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
    /// The earlier one that this one wins over.
    pub overrides: Option<&'a Setting>,
    /// The setting that wins, for each name of the list.
    pub list_values: Rc<HashMap<&'a str, &'a Setting>>,
    pub list_has_bare_names: bool,
}

impl<'a> Gate<'a> {
    pub fn look_up_all(list: &'a GateList, facts: &'a Facts<'a>) -> Result<Vec<Self>> {
        let settings = || list.settings.iter().filter(|it| !it.site.absent_in.has(facts.to));
        let list_has_bare_names = settings().any(|it| it.prefix.is_none() && !it.site.conditional);
        let mut later: HashMap<&str, &Setting> = HashMap::new();
        let list_values: Rc<HashMap<&str, &Setting>> =
            Rc::new(settings().map(|it| (it.name.as_str(), it)).collect());
        let mut gates = Vec::new();
        for setting in settings().rev() {
            let (subject, timeline, namesake) = identify(&setting.name, list.owner.program, facts)?;
            let is_unknown = timeline.is_none()
                && list.owner.is_known()
                && !matches!(list.form, Form::Scrape(_));
            let respelling = if is_unknown { facts.respelling(&subject)? } else { None };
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
                overrides: None,
                list_values: list_values.clone(),
                list_has_bare_names,
            });
            if !setting.site.conditional {
                later.insert(&setting.name, setting);
            }
        }
        gates.retain(Self::is_set);
        gates.reverse();
        let mut earlier = HashMap::new();
        for gate in &mut gates {
            gate.overrides = earlier.insert(&gate.setting.name, gate.setting);
        }
        Ok(gates)
    }

    /// A scrape reports every gate; someone has set only those that differ from their default.
    fn is_set(&self) -> bool {
        let Form::Scrape(version) = self.list.form else { return true };
        let (Some(timeline), Some(value)) = (&self.timeline, self.value()) else { return false };
        let version = version.or(self.facts.from);
        let applies = |other: Option<Minor>| version.is_none() || other == version;
        // Patch releases of one minor can differ in a default.
        let early = timeline.early.iter().filter_map(|early| early.state.as_ref());
        let states = timeline.states.iter().chain(early).filter(|it| applies(Some(it.version)));
        let defaults: Vec<bool> = states.filter_map(State::default_value).collect();
        !defaults.is_empty() && !defaults.contains(&value)
    }

    pub fn name(&self) -> &str {
        &self.subject.name
    }

    pub fn value(&self) -> Option<bool> {
        self.setting.value.as_bool()
    }

    pub fn standing(&self, version: Version) -> Standing<'_> {
        self.timeline.as_ref().map_or(Standing::Unknown, |timeline| timeline.standing(version))
    }

    /// The state that applies, if the gate exists both in the target and in what that emulates.
    pub fn state(&self) -> Option<(&Timeline, &State)> {
        let timeline = self.timeline.as_deref()?;
        timeline
            .state(self.facts.exact.to)
            .and(timeline.state(emulation::behaves_as(self.list, self.facts.exact.to)))
            .map(|state| (timeline, state))
    }

    pub fn problem(&self, rule: &'static Rule, version: Minor, basis: Basis) -> Problem {
        Problem::new(rule, self.subject.clone(), self.setting.site.clone(), version, basis)
    }

    /// How well it is known that the target lacks a name that no source gives it.
    pub fn basis_of_absence(&self) -> Basis {
        match self.facts.catalog.coverage.quality(self.subject.kind, self.facts.to) {
            Quality::Complete => Basis::Verified,
            _ => Basis::Inferred,
        }
    }

    /// Weakens a problem, or drops it, by how sure it is that the setting reaches the project.
    pub fn with_doubts(&self, mut problem: Problem) -> Option<Problem> {
        let owner = self.list.owner;
        if !owner.is_known() && self.timeline.is_none() {
            return None;
        }
        problem.component = self.facts.component(owner.program);
        let is_unknown =
            self.timeline.is_none() && self.namesake.is_none() && self.respelling.is_none();
        let (list, is_unknown_there) = (self.list, self.state().is_none());
        let last_flag = list.settings.last().map_or(0, |last| last.flag);
        let doubts = [
            (!owner.is_known(), UNCLEAR_OWNER),
            (!owner.sure && is_unknown, "this may be the gate of another program"),
            // A flag that is left unread is still parsed.
            (
                list.handling == Handling::Ignored
                    && !matches!(self.setting.value, Value::Invalid(_) | Value::Missing),
                IGNORED_FLAG,
            ),
            (list.handling == Handling::LogsUnknown && is_unknown_there, ONLY_LOGGED),
            (owner.program == Program::Kubeadm && self.setting.flag < last_flag, OVERRIDDEN_FLAG),
            (self.setting.site.conditional, CONDITIONAL),
            (list.form == Form::Scrape(None) && self.facts.from.is_none(), UNDATED_SCRAPE),
        ];
        Some(doubts.into_iter().fold(problem, |it, (applies, why)| it.doubted_if(applies, why)))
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
