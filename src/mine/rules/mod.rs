//! The phrasings that tell of an event. docs/mining.md says how to add one.

mod arrival;
mod defaults;
mod labels;
mod locks;
mod retirement;
mod stages;
mod succession;

use std::collections::HashMap;

use super::grammar::{Pattern, Token};
use crate::model::Event;

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub says: Says,
    pub force: Force,
    pub patterns: &'static [&'static str],
    /// A note of v1.30, and every claim that it gives. `?` marks a doubtful one.
    #[cfg_attr(not(test), allow(dead_code, reason = "examples are run by a test"))]
    pub examples: &'static [(&'static str, &'static str)],
    /// Notes from which this rule must draw nothing.
    #[cfg_attr(not(test), allow(dead_code, reason = "examples are run by a test"))]
    pub counter_examples: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Says {
    /// The subject enters the stage that `STAGE` matched.
    Stage,
    Event(Event),
    /// The default is the value that the pattern's words give. Off, the rule has this name.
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
}

impl Rule {
    /// The name that a claim of this event cites.
    pub fn name_for(&self, event: Event) -> &'static str {
        match self.says {
            Says::Default { when_off } if event == Event::DefaultOff => when_off,
            _ => self.name,
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    [
        stages::RULES,
        arrival::RULES,
        retirement::RULES,
        defaults::RULES,
        locks::RULES,
        labels::RULES,
        succession::RULES,
    ]
    .into_iter()
    .flatten()
}

/// Every pattern, indexed so that a clause is tried only against those that share a word with it.
pub struct Rulebook {
    patterns: Vec<(&'static Rule, Pattern)>,
    by_stem: HashMap<&'static str, Vec<usize>>,
    wordless: Vec<usize>,
}

impl Rulebook {
    pub fn new() -> Self {
        let compile =
            |rule: &'static Rule| rule.patterns.iter().map(move |text| (rule, Pattern::new(text)));
        let patterns: Vec<_> = all().flat_map(compile).collect();
        let (mut by_stem, mut wordless) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, (_, pattern)) in patterns.iter().enumerate() {
            match pattern.keys() {
                Some(stems) => {
                    stems.iter().for_each(|&stem| by_stem.entry(stem).or_default().push(index))
                }
                None => wordless.push(index),
            }
        }
        Self { patterns, by_stem, wordless }
    }

    pub fn candidates(&self, tokens: &[Token]) -> impl Iterator<Item = &(&'static Rule, Pattern)> {
        let keyed = tokens.iter().filter_map(|token| self.by_stem.get(token.stem())).flatten();
        let mut indices: Vec<usize> = keyed.chain(&self.wordless).copied().collect();
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| &self.patterns[index])
    }
}
