//! Whether a release can be relied on to have a feature.

use anyhow::Result;

use super::Catalog;
use crate::model::upstream::API_SERVER;
use crate::model::{
    Effect, Guard, Kind, Minor, Need, Stage, Standing, State, Subject, Support, Timeline,
};

impl Catalog {
    /// `None` where the data does not say.
    pub fn support(&self, timeline: &Timeline, version: Minor) -> Result<Option<Support>> {
        let standing = timeline.standing(version);
        if let Standing::Present(state) = standing {
            let most =
                if self.lacks_api(timeline, version)? { Support::OptIn } else { Support::Always };
            return Ok(of_state(timeline.subject.kind, state).map(|support| support.min(most)));
        }
        for other in self.other_names(timeline)? {
            let went_on =
                matches!(standing, Standing::Removed { .. }) && other.feature_stays(version);
            if went_on || other.state(version).is_some() {
                return self.support(&other, version);
            }
        }
        // A gate that is born deprecated, such as KMSv1, switches off what was always there.
        let is_born_deprecated = timeline.subject.kind.is_gate()
            && timeline.states.first().is_some_and(|it| it.stage() == Some(Stage::Deprecated));
        Ok(match standing {
            Standing::Removed { .. } if timeline.feature_stays(version) => Some(Support::Always),
            Standing::NotYet { .. } if is_born_deprecated => Some(Support::Always),
            Standing::Unknown if timeline.subject.kind.is_start_up() => None,
            Standing::Unknown if timeline.introduction().is_none_or(|first| first <= version) => {
                None
            }
            _ => Some(Support::No),
        })
    }

    /// The least support among the guards of one use of a field.
    pub fn field_support(&self, guards: &[&Guard], version: Minor) -> Result<Option<Support>> {
        let holding = self.object_fields()?.holding(guards, version);
        let mut supports = vec![Some(Support::Always)];
        for guard in &holding {
            supports.extend((guard.effect == Effect::Absent).then_some(Some(Support::No)));
            for gate in &guard.gates {
                supports.push(self.gate_support(gate, version)?);
            }
        }
        if holding.is_empty()
            && let Some(last) = self.object_fields()?.ended(guards, version)
        {
            // The rows end when the gate is locked on, or when the field is taken out again.
            supports.push(
                match self.gate_support(self.object_fields()?.feature(last), version)? {
                    Some(Support::OptIn) => Some(Support::No),
                    other => other,
                },
            );
        }
        Ok(least(supports))
    }

    fn gate_support(&self, gate: &str, version: Minor) -> Result<Option<Support>> {
        match self.timeline(&Subject::new(Kind::Gate, gate))? {
            Some(timeline) => self.support(&timeline, version),
            None => Ok(None),
        }
    }

    /// A gate that is on does nothing while the API that it needs is off.
    fn lacks_api(&self, gate: &Timeline, version: Minor) -> Result<bool> {
        for (_, need) in gate.needs.iter().filter(|(minor, _)| *minor == version) {
            let Need::Api(need) = need else { continue };
            let mut defaults = Vec::new();
            for api in &need.any_of {
                let api = self.timeline(&Subject::of_component(Kind::Api, API_SERVER, api))?;
                defaults.push(api.and_then(|it| it.state(version)?.default_value()));
            }
            if defaults.iter().all(|&default| default == Some(false)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The gates that this one was renamed from, or to.
    fn other_names(&self, gate: &Timeline) -> Result<Vec<std::sync::Arc<Timeline>>> {
        let Subject { kind, name, .. } = &gate.subject;
        let later =
            self.renamed.iter().filter(|(former, _)| former == name).map(|(_, it)| it.clone());
        let earlier = gate.details.former_names.iter().map(|former| Subject::new(*kind, former));
        later.chain(earlier).filter_map(|subject| self.timeline(&subject).transpose()).collect()
    }
}

/// `No` holds whatever else is unknown.
pub fn least(supports: impl IntoIterator<Item = Option<Support>>) -> Option<Support> {
    supports.into_iter().min_by_key(|&it| (it != Some(Support::No), it)).flatten()
}

fn of_state(kind: Kind, state: &State) -> Option<Support> {
    let is_locked = state.is_locked() == Some(true);
    match state.default_value() {
        Some(true) if is_locked => Some(Support::Always),
        Some(true) => Some(Support::Default),
        Some(false) if is_locked => Some(Support::No),
        Some(false) => Some(Support::OptIn),
        None if kind.is_gate() => None,
        None if state.is_served() == Some(false) => Some(Support::OptIn),
        None => Some(Support::Always),
    }
}
