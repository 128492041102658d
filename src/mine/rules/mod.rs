//! The phrasings that tell of an event. docs/mining.md says how to add one.

mod arrival;
mod defaults;
mod labels;
mod locks;
mod retirement;
mod rule;
mod stages;
mod succession;

use std::collections::HashMap;

use super::grammar::{Pattern, Token};
pub use rule::{Force, MiningRule, Says};

pub fn all() -> impl Iterator<Item = &'static MiningRule> {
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
    patterns: Vec<(&'static MiningRule, Pattern)>,
    by_stem: HashMap<&'static str, Vec<usize>>,
    wordless: Vec<usize>,
}

impl Rulebook {
    pub fn new(with_suggestions: bool) -> Self {
        Self::of(|rule, _| with_suggestions || rule.force != Force::Suggests)
    }

    pub fn of(wanted: impl Fn(&MiningRule, &str) -> bool) -> Self {
        let texts = all().flat_map(|rule| rule.patterns.iter().map(move |&text| (rule, text)));
        let texts = texts.filter(|(rule, text)| wanted(rule, text));
        let patterns: Vec<_> = texts.map(|(rule, text)| (rule, Pattern::new(text))).collect();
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

    pub fn candidates(
        &self,
        tokens: &[Token],
    ) -> impl Iterator<Item = &(&'static MiningRule, Pattern)> {
        let keyed = tokens.iter().filter_map(|token| self.by_stem.get(token.stem())).flatten();
        let mut indices: Vec<usize> = keyed.chain(&self.wordless).copied().collect();
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| &self.patterns[index])
    }
}
