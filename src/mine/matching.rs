//! Runs the rules over a note's clauses.

use std::collections::BTreeSet;

use super::grammar::{Clause, Group, Match, Mood, Shape, Token, Topic, mood};
use super::names::Names;
use super::rules::{Force, MiningRule, Rulebook, Says};
use crate::model::{Event, Note, Release};

/// A note, parsed.
pub struct ParsedNote<'a> {
    pub note: &'a Note,
    pub release: Release,
    pub clauses: Vec<Clause<'a>>,
    pub groups: Vec<Group<'a>>,
    pub names: &'a Names,
}

/// One match of one rule.
#[derive(Clone, Debug)]
pub struct Hit {
    pub rule: &'static MiningRule,
    /// `None` when it only names a successor.
    pub event: Option<Event>,
    pub topic: Topic,
    pub successor: Option<usize>,
    pub directness: Directness,
    pub clause: usize,
}

/// How much a hit says, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Directness {
    Stated,
    /// It tells how things stand, which is an event only for a name that is new or has moved.
    Described,
    /// The same, but told in a condition or of the future.
    Assumed,
}

impl ParsedNote<'_> {
    pub fn hits(&self, rules: &Rulebook) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (index, clause) in self.clauses.iter().enumerate() {
            // With no name in the note, only a feature that changes stage can lead to one.
            if self.groups.is_empty() && !clause.tokens.iter().any(Token::is_stage) {
                continue;
            }
            for (rule, pattern) in rules.candidates(&clause.tokens) {
                for found in pattern.matches(&clause.tokens, &self.groups) {
                    self.record(rule, index, &found, &mut hits);
                }
            }
        }
        // Drops repeated hits, each of which would cost a pass over all the names of its group.
        let mut seen = BTreeSet::new();
        hits.retain(|it| match it.topic {
            Topic::Names(group) => {
                seen.insert((group, it.rule.name, it.event, it.successor.is_some(), it.directness))
            }
            Topic::Prose => true,
        });
        hits
    }

    fn record(&self, rule: &'static MiningRule, clause: usize, found: &Match, hits: &mut Vec<Hit>) {
        let event = match rule.says {
            Says::Stage => found.stage.map(Event::from),
            Says::Event(event) => Some(event),
            Says::Default { .. } => {
                found.value().map(|on| if on { Event::DefaultOn } else { Event::DefaultOff })
            }
            Says::Successor | Says::Supersedes => None,
        };
        let mood = mood(&self.clauses, clause, &found.span, self.release.minor);
        let Some(directness) = directness(rule, event, mood) else { return };
        let hit =
            |topic| Hit { rule, event, topic, successor: found.successor, directness, clause };
        if event == Some(Event::LabelsChanged) {
            return hits.extend(self.metrics_around(clause).map(Topic::Names).map(hit));
        }
        let topic = found
            .subject
            .map_or_else(|| self.clauses[clause].subject(found.span.start), Topic::Names);
        hits.push(hit(topic));
    }

    pub fn has_word(&self, words: &str) -> bool {
        self.clauses.iter().flat_map(|clause| &clause.tokens).any(|token| token.inflects(words))
    }

    /// The clauses of the sentence that this one is in.
    pub fn sentence_of(&self, clause: usize) -> &[Clause<'_>] {
        let sentence = self.clauses[clause].sentence;
        let start = self.clauses.partition_point(|it| it.sentence < sentence);
        &self.clauses[start..self.clauses.partition_point(|it| it.sentence <= sentence)]
    }

    /// The metrics of a clause, or else of its sentence.
    fn metrics_around(&self, clause: usize) -> impl Iterator<Item = usize> {
        let metrics = |clauses: &[Clause]| -> Vec<usize> {
            let groups = clauses.iter().flat_map(|it| &it.tokens).filter_map(|token| token.group());
            groups.filter(|&group| self.groups[group].shape == Shape::Metric).collect()
        };
        let own = metrics(&self.clauses[clause..=clause]);
        if own.is_empty() { metrics(self.sentence_of(clause)) } else { own }.into_iter()
    }
}

/// `None` when the mood rules the event out.
fn directness(rule: &MiningRule, event: Option<Event>, mood: Mood) -> Option<Directness> {
    use Event::{Added, Alpha, Beta, DefaultOff, DefaultOn, Ga, LabelsChanged, Locked};
    // A successor is usually named in advice ("use `b` instead"), so any mood will do.
    let Some(event) = event else {
        let is_denied = rule.says == Says::Supersedes && mood == Mood::Excluded;
        return (!is_denied).then_some(Directness::Stated);
    };
    match (mood, event) {
        _ if rule.force == Force::Suggests => Some(Directness::Described),
        (Mood::Excluded, _) => None,
        (Mood::Expected | Mood::Supposed, _) if rule.force == Force::Describes => {
            Some(Directness::Assumed)
        }
        _ if rule.force == Force::Describes => Some(Directness::Described),
        (Mood::Asserted, _)
        | (Mood::Qualified, Added | Alpha | Beta | Ga)
        | (Mood::Qualified | Mood::Described | Mood::Expected, LabelsChanged) => {
            Some(Directness::Stated)
        }
        _ if rule.force == Force::Hints => None,
        (Mood::Qualified | Mood::Described, _) => Some(Directness::Described),
        (Mood::Supposed, Added)
        | (Mood::Expected, Added | Alpha | DefaultOn | DefaultOff | Locked) => {
            Some(Directness::Assumed)
        }
        _ => None,
    }
}
