//! Which note of a release announces a change that a gate is known to have made in it.

use std::collections::BTreeSet;

use super::cues::{Cue, Cues};
use super::notes::{Candidate, ReleaseNotes};
use crate::model::{Event, Kind, Subject};
use crate::stems::Stems;

// What ties a note to the gate. The last two count by the share of the words that the note has.
const NAME: f64 = 0.6;
const NAME_AFTER_ANOTHER: f64 = 0.4;
const KEP: f64 = 0.5;
const WORDS_OF_NAME: f64 = 0.7;
const WORDS_OF_DESCRIPTION: f64 = 0.7;
// Its wording.
const ARRIVAL_CUE: f64 = 0.1;
const PROMOTION_CUE: f64 = 0.2;
const MOST_FOR_WORDING: f64 = PROMOTION_CUE.max(2.0 * ARRIVAL_CUE);
// Signs that it is about something else.
const ANOTHER_GATE_OR_KEP: f64 = -0.3;
const NOT_A_FEATURE: f64 = -0.2;
const ABOUT_METRICS: f64 = -0.2;

/// With neither name nor KEP, a note needs this share of the name's words to be looked at.
const FEWEST_WORDS: f64 = 0.2;
const ENOUGH: f64 = 0.65;
/// Under this score, a note must also be ahead of the next by `CLEAR_LEAD`.
const CERTAIN: f64 = 0.9;
const CLEAR_LEAD: f64 = 0.05;

/// A change of a gate, and what is known of the gate.
pub struct KnownChange<'a> {
    pub subject: &'a Subject,
    pub former_names: &'a [String],
    pub keps: &'a BTreeSet<u32>,
    pub description: &'a str,
    pub event: Event,
    /// The gate begins with this change, so a note need not name a stage.
    pub is_arrival: bool,
}

impl KnownChange<'_> {
    fn is_called(&self, name: &str) -> bool {
        name == self.subject.name || self.former_names.iter().any(|former| former == name)
    }

    pub fn is_named_in(&self, candidate: &Candidate<'_>) -> bool {
        candidate.gates.iter().any(|gate| self.is_called(gate))
    }

    pub fn best<'n, 'a>(
        &self,
        notes: &'n ReleaseNotes<'a>,
        cues: &Cues,
    ) -> Option<&'n Candidate<'a>> {
        let name = Stems::of(&self.subject.name);
        let description = notes.weigh(&Stems::of(self.description).without(&name));
        let name = notes.weigh(&name);
        let score = |candidate: &'n Candidate<'a>| {
            let of_name = name.share_in(&candidate.words);
            if of_name < FEWEST_WORDS && !self.is_named_in(candidate) && !candidate.links(self.keps)
            {
                return None;
            }
            let words = WORDS_OF_NAME * of_name
                + WORDS_OF_DESCRIPTION * description.share_in(&candidate.words);
            let tied = words + self.ties(candidate);
            // Reading the wording is slow, so it is done only for notes that could still win.
            if tied + MOST_FOR_WORDING < ENOUGH - 2.0 * CLEAR_LEAD {
                return None;
            }
            Some((tied + self.wording(candidate, cues)?, candidate))
        };
        let mut scored: Vec<_> = notes.candidates.iter().filter_map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let &(best, candidate) = scored.first()?;
        let lead = best - scored.get(1).map_or(0.0, |next| next.0);
        (best >= CERTAIN || best >= ENOUGH && lead >= CLEAR_LEAD).then_some(candidate)
    }

    fn ties(&self, candidate: &Candidate<'_>) -> f64 {
        // A note on `FooBar` may name its parent `Foo` too, which does not count against it.
        let mut gates = (candidate.gates.iter())
            .filter(|gate| self.is_called(gate) || !self.subject.name.contains(**gate));
        let by_name = match gates.next() {
            None => 0.0,
            Some(first) if self.is_called(first) => NAME,
            Some(_) if self.is_named_in(candidate) => NAME_AFTER_ANOTHER,
            Some(_) => ANOTHER_GATE_OR_KEP,
        };
        let by_kep = if candidate.links(self.keps) {
            // One KEP often has several gates, and this note is about another of them.
            if by_name < 0.0 { 0.0 } else { KEP }
        } else if self.keps.is_empty() || candidate.keps.is_empty() {
            0.0
        } else {
            ANOTHER_GATE_OR_KEP
        };
        by_name + by_kep
    }

    /// `None` when the wording rules the note out.
    fn wording(&self, candidate: &Candidate<'_>, cues: &Cues) -> Option<f64> {
        let says = cues.of(&candidate.note.text);
        let is_named = self.is_named_in(candidate);
        let (tells_event, retires) = match self.event {
            Event::Alpha => (says(Cue::Alpha), false),
            Event::Beta => (says(Cue::Beta), false),
            Event::Ga => (says(Cue::Ga), false),
            Event::Deprecated => (says(Cue::Deprecates), !self.is_arrival),
            Event::Removed => (says(Cue::Removes), true),
            _ => (false, false),
        };
        let is_promotion = !self.is_arrival && !retires;
        let is_chore = is_chore(&candidate.note.section);
        let faults = [
            says(Cue::Renames),
            // A bug fix may introduce the gate that turns it off.
            says(Cue::OpensWithFix) && !(is_named && self.is_arrival),
            !self.is_arrival && !tells_event,
            !is_named && self.is_arrival && is_chore,
            !is_named && says(Cue::OpensWithKubeadm) != (self.subject.kind == Kind::KubeadmGate),
            !is_named && !retires && says(Cue::OpensWithRemoval),
            !is_named && is_promotion && !says(Cue::Promotes) && !candidate.links(self.keps),
            // A feature is often deprecated releases before its gate is.
            !is_named && retires && self.event == Event::Deprecated,
        ];
        if faults.contains(&true) {
            return None;
        }
        let has_metrics = [self.subject.name.as_str(), self.description]
            .concat()
            .to_lowercase()
            .contains("metric");
        let signs = [
            (self.is_arrival && says(Cue::Introduces), ARRIVAL_CUE),
            (self.is_arrival && tells_event, ARRIVAL_CUE),
            (is_promotion && says(Cue::Promotes), PROMOTION_CUE),
            (is_chore && !retires, NOT_A_FEATURE),
            (says(Cue::Metrics) && !has_metrics, ABOUT_METRICS),
        ];
        Some(signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum())
    }
}

/// By the note's heading, or by the kinds of its pull request.
fn is_chore(section: &str) -> bool {
    let section = section.to_lowercase();
    let is_any = |kinds: &[&str]| kinds.iter().any(|kind| section.contains(kind));
    is_any(&["bug", "cleanup", "deprecation", "documentation", "flake", "test"])
        && !is_any(&["api", "feature"])
}
