//! Which real gates and metrics a hit is about.

use std::collections::BTreeSet;

use super::grammar::{Class, Clause, Head, Role, Shape, Token, Topic};
use super::matching::{Directness, Hit, ParsedNote};
use super::names::{NoteContext, is_led_by_kubeadm};
use crate::model::{Event, Kind, Subject};

/// A longer list of gates is not that of one feature.
const MOST_IMPLIED: usize = 4;

#[derive(Clone, Debug)]
pub struct Referent {
    pub subject: Subject,
    pub written: String,
    pub head: Head,
    pub is_guess: bool,
    pub is_new: bool,
    /// Another project has a gate of this name, and the note likely means that one.
    pub is_foreign: bool,
}

impl Referent {
    pub fn is_first_sight(&self) -> bool {
        self.is_new && !self.is_guess && !self.is_foreign
    }
}

pub struct Referents<'a> {
    parsed: &'a ParsedNote<'a>,
    by_group: Vec<Vec<Referent>>,
    /// The one gate that the note calls a gate, if there is just one.
    sole_gate: Option<usize>,
    /// The one gate that the note names, even if it does not call it a gate.
    sole_name: Option<usize>,
}

impl<'a> Referents<'a> {
    pub fn new(parsed: &'a ParsedNote<'a>) -> Self {
        let written = parsed.groups.iter().flat_map(|group| &group.names).copied().collect();
        let context = NoteContext::new(parsed.release.minor, parsed.note, written);
        let of_kubeadm = kubeadm_groups(parsed);
        let by_group = parsed.groups.iter().enumerate().map(|(index, group)| {
            let resolve = |written: &&str| {
                let real = parsed.names.resolve(group.shape, written, &context)?;
                let referent =
                    referent(parsed, group.shape, real.name, of_kubeadm.contains(&index));
                let (written, is_guess) = (written.to_string(), real.is_guess);
                Some(Referent { written, head: group.head, is_guess, ..referent })
            };
            group.names.iter().filter_map(resolve).collect()
        });
        let mut referents =
            Self { parsed, by_group: by_group.collect(), sole_gate: None, sole_name: None };
        referents.sole_gate = referents.only_gate(&parsed.clauses, Head::Explicit);
        referents.sole_name = referents.only_gate(&parsed.clauses, Head::Bare);
        referents
    }

    pub fn of_group(&self, group: usize) -> &[Referent] {
        &self.by_group[group]
    }

    pub fn of(&self, hit: &Hit) -> Vec<Referent> {
        match hit.topic {
            Topic::Names(group) => self.by_group[group].clone(),
            Topic::Prose => self.implied(hit),
        }
    }

    /// The gates of a feature that is only described, as in "list paging is now beta".
    fn implied(&self, hit: &Hit) -> Vec<Referent> {
        let mut referents = match hit.event {
            Some(Event::Alpha | Event::Beta | Event::Ga) => self.of_stage(hit),
            Some(Event::DefaultOn | Event::DefaultOff | Event::Locked) => self.of_switch(hit),
            _ => Vec::new(),
        };
        referents.iter_mut().for_each(|referent| referent.is_guess = true);
        referents
    }

    fn of_stage(&self, hit: &Hit) -> Vec<Referent> {
        let is_stated = hit.directness == Directness::Stated;
        if !is_stated && self.has_noun(hit, "metric") {
            return Vec::new();
        }
        match self.gate_near(hit).or_else(|| self.gate_that_follows(hit)) {
            Some(group) => self.by_group[group].clone(),
            None if is_stated => self.described(hit.clause).into_iter().collect(),
            None => Vec::new(),
        }
    }

    fn of_switch(&self, hit: &Hit) -> Vec<Referent> {
        // A bare "enabled" is as often a field's value, unless it stands beside the gate.
        if hit.directness != Directness::Stated
            && !self.has_noun(hit, "default|lock|no|cannot|always|unconditionally|permanently")
        {
            return Vec::new();
        }
        if self.has_noun(hit, "api|flag|option|plugin|field") {
            return Vec::new();
        }
        let gate = self.gate_near(hit).or(self.sole_name);
        let referents = gate.into_iter().flat_map(|group| &self.by_group[group]);
        // A gate named `DisableX` is on when the feature that the prose speaks of is off.
        referents
            .filter(|referent| !referent.subject.name.starts_with("Disable"))
            .cloned()
            .collect()
    }

    fn has_noun(&self, hit: &Hit, nouns: &str) -> bool {
        self.parsed.clauses[hit.clause].tokens.iter().any(|token| token.inflects(nouns))
    }

    fn gate_near(&self, hit: &Hit) -> Option<usize> {
        self.only_gate(self.parsed.sentence_of(hit.clause), Head::Explicit).or(self.sole_gate)
    }

    /// "Paging is now beta. `X` is on by default": the gate whose default or lock comes next.
    fn gate_that_follows(&self, hit: &Hit) -> Option<usize> {
        let sentence = self.parsed.clauses[hit.clause].sentence + 1;
        let next = self.parsed.clauses.iter().find(|clause| clause.sentence == sentence)?;
        let is_switched = next.tokens.iter().any(|it| it.inflects("default|lock|enable|disable"));
        if is_switched { self.only_gate(std::slice::from_ref(next), Head::Bare) } else { None }
    }

    /// The gates that the clauses name, if they name no others.
    fn only_gate(&self, clauses: &[Clause], weakest: Head) -> Option<usize> {
        let is_gate = |&group: &usize| {
            let group = &self.parsed.groups[group];
            group.shape == Shape::Gate && group.head >= weakest
        };
        let tokens = clauses.iter().flat_map(|clause| &clause.tokens);
        let mut gates = tokens.filter_map(Token::group).filter(is_gate);
        let first = gates.next().filter(|&first| self.by_group[first].len() <= MOST_IMPLIED)?;
        let name = |group: usize| self.by_group[group].first().map(|referent| &referent.subject);
        gates.all(|other| name(other) == name(first)).then_some(first)
    }

    fn described(&self, clause: usize) -> Option<Referent> {
        let clause = &self.parsed.clauses[clause];
        let phrase = clause.tokens.iter().take_while(|it| !it.is_stage());
        let nouns = phrase.filter(|it| matches!(it.class, Class::Other | Class::Names(_)));
        let words: Vec<&str> = nouns.map(|token| token.written).collect();
        let name = self.parsed.names.gates.described_by(&words, self.parsed.release.minor)?;
        let referent = referent(self.parsed, Shape::Gate, name.to_owned(), false);
        (clause.role == Role::Main).then(|| Referent { written: words.join(" "), ..referent })
    }
}

fn referent(parsed: &ParsedNote, shape: Shape, name: String, in_kubeadm_note: bool) -> Referent {
    let kind = match shape {
        Shape::Gate => parsed.names.gates.kind(&name, in_kubeadm_note),
        Shape::Metric => Kind::Metric,
    };
    let is_new = parsed.names.is_new(shape, &name, parsed.release.minor);
    Referent {
        is_foreign: parsed.names.is_foreign(&name),
        written: String::new(),
        subject: Subject::new(kind, name),
        head: Head::Bare,
        is_guess: true,
        is_new,
    }
}

/// In a note on kubeadm, the gates are its own unless a component's name stands beside them.
fn kubeadm_groups(parsed: &ParsedNote) -> BTreeSet<usize> {
    if !is_led_by_kubeadm(parsed.note) {
        return BTreeSet::new();
    }
    let is_explicit = |&group: &usize| parsed.groups[group].head == Head::Explicit;
    let mut groups: BTreeSet<usize> = (0..parsed.groups.len()).filter(is_explicit).collect();
    for Clause { tokens, .. } in &parsed.clauses {
        for (at, group) in tokens.iter().enumerate().filter_map(|(at, it)| Some((at, it.group()?)))
        {
            let near = &tokens[at.saturating_sub(2)..tokens.len().min(at + 4)];
            if near.iter().any(|it| it.is("kubelet|kubelet's|apiserver|proxy|scheduler|core")) {
                groups.remove(&group);
            }
        }
    }
    groups
}
