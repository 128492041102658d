//! Gates as bags of words, to recognise one that a note describes or shortens.

use std::collections::{BTreeSet, HashMap};

use crate::mine::grammar::stem;

/// A word in more names than this says nothing about which is meant.
const COMMONEST: usize = 200;

/// Words that say where a feature lives, not which it is.
const GENERIC: &str = "kubernetes kubelet admission plugin gRPC service";

pub struct WordIndex {
    gates: Vec<(String, BTreeSet<String>)>,
    by_word: HashMap<String, Vec<usize>>,
}

impl WordIndex {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let gates: Vec<_> = names.map(|name| (name.to_owned(), words(name))).collect();
        let mut by_word: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, (_, words)) in gates.iter().enumerate() {
            words.iter().for_each(|word| by_word.entry(word.clone()).or_default().push(index));
        }
        by_word.retain(|_, gates| gates.len() <= COMMONEST);
        Self { gates, by_word }
    }

    /// The gates that have every word of this name, and at most two more.
    pub fn containing(&self, name: &str) -> impl Iterator<Item = &str> {
        let words = words(name);
        let gates = self.sharing(&words).into_iter().filter(move |(full, longer)| {
            let is_telling =
                words.len() >= 3 || (words.len() == 2 && longer.len() == 3 && full.ends_with(name));
            is_telling && words.is_subset(longer) && longer.len() <= words.len() + 2
        });
        gates.map(|(longer, _)| longer.as_str()).filter(move |longer| *longer != name)
    }

    /// Whether two names differ only in the order or the endings of their words.
    pub fn are_alike(one: &str, other: &str) -> bool {
        words(one) == words(other)
    }

    /// The one longest gate whose words are all in the phrase, and make up most of it.
    pub fn within(&self, phrase: &[&str], exists: impl Fn(&str) -> bool) -> Option<&str> {
        let phrase: BTreeSet<String> = phrase.iter().flat_map(|word| words(word)).collect();
        let telling = phrase.difference(&words(GENERIC)).count();
        let mut gates = self.sharing(&phrase);
        gates.retain(|(name, words)| {
            let is_most = words.len() >= phrase.len().min(2) && words.len() * 2 > telling;
            let is_denied = phrase.contains("non") && !words.contains("non");
            is_most && !is_denied && words.is_subset(&phrase) && exists(name)
        });
        gates.sort_by_key(|(_, words)| std::cmp::Reverse(words.len()));
        match gates[..] {
            [best, next, ..] if best.1.len() == next.1.len() => None,
            _ => gates.first().map(|(name, _)| name.as_str()),
        }
    }

    fn sharing(&self, words: &BTreeSet<String>) -> Vec<&(String, BTreeSet<String>)> {
        let indices = words.iter().filter_map(|word| self.by_word.get(word)).flatten();
        indices.collect::<BTreeSet<_>>().into_iter().map(|&index| &self.gates[index]).collect()
    }
}

/// What `migration`, `migrator` and `migrating` share.
fn root(word: &str) -> String {
    let word = stem(word);
    let root = word.strip_suffix("ion").or(word.strip_suffix("or"));
    root.filter(|root| root.len() > 4).unwrap_or(word).to_owned()
}

/// The stems of `APIListChunking`: `api`, `list` and `chunk`.
fn words(name: &str) -> BTreeSet<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let after_small = at > 0 && letters[at - 1].is_lowercase();
        let before_word =
            letters[at + 1..].iter().take(2).filter(|it| it.is_lowercase()).count() == 2;
        if letter.is_uppercase() && (after_small || before_word) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let parts = spaced.split(|c: char| !c.is_alphanumeric());
    let is_content = |part: &&str| {
        !matches!(*part, "" | "and" | "in" | "for" | "of" | "to" | "with" | "support" | "feature")
    };
    parts.filter(is_content).map(root).collect()
}
