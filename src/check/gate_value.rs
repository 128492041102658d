//! Whether a gate is on for a component, by all the files of its cluster.

use anyhow::Result;

use super::deletion::switch_of;
use super::facts::Facts;
use super::surroundings::Surroundings;
use crate::model::{Kind, Minor, Standing, Version};
use crate::scan::owner::Program;

/// How many minors back a component can emulate.
const FARTHEST_EMULATION: usize = 3;

pub struct GateValue {
    /// `None` where the files disagree, a variable gives it, or the data does not say.
    pub is_on: Option<bool>,
    /// The files say so, and not the default.
    pub is_set: bool,
    /// A setting could change it.
    pub is_open: bool,
}

impl GateValue {
    pub fn of(
        gate: &str,
        program: Program,
        version: Version,
        facts: &Facts,
        surroundings: &Surroundings,
    ) -> Result<Self> {
        let fixed = |is_on| Ok(Self { is_on, is_set: false, is_open: false });
        let Some(timeline) = facts.timeline(Kind::Gate, gate)? else { return fixed(None) };
        let version = behaves_as(program, version, surroundings);
        let state = match timeline.standing(version) {
            Standing::Present(state) if state.is_locked() == Some(true) => {
                return fixed(state.default_value());
            }
            Standing::Present(state) => state,
            Standing::Unknown => return fixed(None),
            _ => return fixed(Some(timeline.feature_stays(version))),
        };
        let settings =
            |name: &str| [true, false].map(|value| surroundings.may_set(program, name, value));
        let mut names = [gate].into_iter().chain(switch_of(state)).map(settings);
        if let Some([on, off]) = names.find(|may_be| may_be.contains(&true)) {
            return Ok(Self { is_on: (on != off).then_some(on), is_set: true, is_open: true });
        }
        // A scrape shows every gate, so only a value other than the default was set.
        let unusual =
            timeline.state(facts.exact.running).and_then(|it| it.default_value()).map(|on| !on);
        if let Some(value) = unusual.filter(|&value| surroundings.reports(program, gate, value)) {
            return Ok(Self { is_on: Some(value), is_set: true, is_open: true });
        }
        let is_on = state.default_value().filter(|&on| on || !surroundings.is_on_elsewhere(gate));
        Ok(Self { is_on, is_set: false, is_open: true })
    }
}

/// The release whose gates a component has: the one that it emulates, else its own.
fn behaves_as(program: Program, version: Version, surroundings: &Surroundings) -> Version {
    let mut earlier = std::iter::successors(version.minor().previous(), |it: &Minor| it.previous())
        .take(FARTHEST_EMULATION);
    earlier.find(|&minor| surroundings.emulates(program, minor)).map_or(version, Version::from)
}
