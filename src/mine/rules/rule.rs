//! What a mining rule is.

use crate::model::Event;

#[derive(Debug)]
pub struct MiningRule {
    pub name: &'static str,
    pub says: Says,
    pub force: Force,
    pub patterns: &'static [&'static str],
    /// A note of v1.30, ` => `, and every claim that it gives. `?` marks a doubtful one.
    /// Each pattern needs an example that no other pattern reads.
    #[cfg_attr(not(test), allow(dead_code, reason = "examples are run by a test"))]
    pub examples: &'static [&'static str],
    /// Notes from which this rule must draw nothing.
    #[cfg_attr(not(test), allow(dead_code, reason = "examples are run by a test"))]
    pub counter_examples: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Says {
    /// The subject enters the stage that `STAGE` matched.
    Stage,
    Event(Event),
    /// The default becomes what `VALUE` matched. Claims of "off" cite the rule as `when_off`.
    Default {
        when_off: &'static str,
    },
    /// `NEW` takes the place of a name that the note retires.
    Successor,
    /// `NEW` takes the place of the subject, whether or not the note retires that.
    Supersedes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    States,
    /// Its claims are doubtful.
    Hints,
    /// It tells how things stand, which is news only of a name that is new or changes stage.
    Describes,
    /// It only shows a gate in use, which dates a gate that nothing showed before.
    Suggests,
}

impl MiningRule {
    /// The name that a claim of this event cites.
    pub fn name_for(&self, event: Event) -> &'static str {
        match self.says {
            Says::Default { when_off } if event == Event::DefaultOff => when_off,
            _ => self.name,
        }
    }
}
