//! Weighs what one note says about one subject.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::grammar::Head;
use super::matching::Directness;
use super::referents::Referent;
use crate::model::Event::{self, *};
use crate::model::{Confidence, Kind};

#[derive(Default)]
pub struct Tally {
    pub candidates: Vec<PossibleEvent>,
    pub replacement: Option<Referent>,
    /// The note says outright that the replacement takes this name's place.
    pub is_superseded: bool,
}

pub struct PossibleEvent {
    pub event: Event,
    pub rule: &'static str,
    pub confidence: Confidence,
    pub directness: Directness,
    pub referent: Referent,
}

/// What the note as a whole is about.
pub struct NoteTone {
    pub fixes: bool,
    pub introduces: bool,
    pub deprecates: bool,
}

pub fn retires(event: Event) -> bool {
    event.ends_name() || event == Deprecated
}

pub fn is_move(event: Event) -> bool {
    matches!(event, Alpha | Beta | Ga)
}

impl Tally {
    pub fn states(&self, test: impl Fn(Event) -> bool) -> bool {
        self.candidates.iter().any(|it| it.directness == Directness::Stated && test(it.event))
    }

    fn has(&self, test: impl Fn(Event) -> bool) -> bool {
        self.candidates.iter().any(|it| test(it.event))
    }

    fn drop(&mut self, event: Event) {
        self.candidates.retain(|it| it.event != event);
    }

    /// Leaves the candidates that become claims, in the order of their events.
    pub fn settle(&mut self, kind: Kind, tone: &NoteTone) {
        self.keep_descriptions_that_are_news(kind, tone);
        self.settle_endings(kind, tone);
        if self.has(|it| it == Added || it.ends_name()) {
            self.drop(LabelsChanged);
        }
        if self.has(|it| it == Added) {
            // In "paging is GA; added the `OldPaging` gate", the new gate is not what went GA.
            self.candidates.retain(|it| {
                it.event != Ga || it.confidence == Confidence::Confident || kind == Kind::Metric
            });
        }
        if self.has(is_move) {
            self.drop(Added);
        }
        self.candidates.sort_by_key(|it| (it.directness, Reverse(it.confidence)));
        let mut taken = BTreeSet::new();
        self.candidates.retain(|it| taken.insert(slot(it.event)));
        self.candidates.sort_by_key(|it| it.event);
    }

    fn keep_descriptions_that_are_news(&mut self, kind: Kind, tone: &NoteTone) {
        let (moves, retired) = (self.states(is_move), self.states(retires));
        let introduced = self.states(|it| it == Added);
        // "The alpha metric `x`" is said of old metrics too, so alone it shows no arrival.
        let may_arrive = !retired && (kind.is_gate() || self.has(|it| it == Added));
        self.candidates.retain(|it| {
            let is_new = introduced || (may_arrive && it.suggests_arrival(tone));
            it.directness == Directness::Stated
                || match it.event {
                    Added | Alpha | Beta => is_new && !moves,
                    DefaultOn | DefaultOff => is_new || moves || retired,
                    Locked => moves || retired,
                    _ => false,
                }
        });
    }

    fn settle_endings(&mut self, kind: Kind, tone: &NoteTone) {
        if self.has(|it| it == Removed) {
            // In "removed `X`, GA since v1.20", only the removal is news.
            self.candidates.retain(|it| it.event == Removed);
        }
        if self.replacement.is_none() {
            self.drop(Renamed);
        }
        // A name that is "renamed" in a note on deprecation is still served.
        for renamed in
            self.candidates.iter_mut().filter(|it| it.event == Renamed && tone.deprecates)
        {
            (renamed.event, renamed.confidence) = (Deprecated, Confidence::Doubtful);
        }
        if kind == Kind::Metric && self.has(retires) {
            self.drop(Added);
        }
    }
}

impl PossibleEvent {
    /// Whether a description of a name that no earlier release shows tells of its arrival.
    fn suggests_arrival(&self, tone: &NoteTone) -> bool {
        let is_plain = self.referent.head == Head::Explicit;
        let is_plain_gate = is_plain && self.referent.subject.kind.is_gate();
        self.referent.is_new
            && match tone.fixes {
                true => is_plain_gate && self.directness == Directness::Described,
                false => is_plain || tone.introduces || self.event == Added,
            }
    }
}

/// Events that exclude each other share a slot, which the best candidate takes.
fn slot(event: Event) -> Event {
    match event {
        Beta | Ga => Alpha,
        DefaultOff => DefaultOn,
        Unlocked => Locked,
        other => other,
    }
}
