//! The notes that count for a subject, and which of them to cite.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::model::{Basis, Citation, Confidence, Event, EventClaim, Evidence, Minor, Release};

pub struct Notes<'a>(Vec<Noted<'a>>);

/// A mined claim.
#[derive(Clone, Copy)]
pub struct Noted<'a> {
    pub evidence: Evidence<'a>,
    pub told: &'a EventClaim,
    release: Release,
}

impl<'a> Notes<'a> {
    /// Leaves out the notes that repeat another minor's news: a graduation that a patch's
    /// cherry-picked title announces early, or a PR that a later changelog lists again.
    pub fn of(evidence: &[Evidence<'a>]) -> Self {
        let noted = |&evidence: &Evidence<'a>| {
            Some(Noted {
                evidence,
                told: evidence.claim.event()?,
                release: evidence.claim.release?,
            })
        };
        let mut notes: Vec<Noted<'a>> = evidence.iter().filter_map(noted).collect();
        notes.sort_by_key(|note| note.release);
        let last_told: HashMap<Event, Minor> =
            notes.iter().map(|note| (note.told.event, note.release.minor)).collect();
        let originals = notes.iter().rev().filter(|note| note.told.pr.is_some() && note.is_final());
        let first_listed: HashMap<_, Minor> =
            originals.map(|note| ((note.told.event, note.told.pr), note.release.minor)).collect();
        notes.retain(|Noted { told, release, .. }| {
            let is_backport = release.is_patch()
                && told.event.stage().is_some()
                && last_told[&told.event] > release.minor;
            let is_repeat = first_listed
                .get(&(told.event, told.pr))
                .is_some_and(|&first| first < release.minor);
            !is_backport && !is_repeat
        });
        Self(notes)
    }

    pub fn all(&self) -> impl Iterator<Item = Noted<'a>> {
        self.0.iter().copied()
    }

    /// The note of one patch that tells of an event.
    pub fn of_patch(&self, event: Event, tag: Release) -> Option<Noted<'a>> {
        let notes = self.all().filter(|it| it.told.event == event && it.release.finished() == tag);
        notes.min_by_key(|note| (Reverse(note.basis()), note.evidence.source.builtin))
    }

    /// The surest and nearest note; then one with a PR, the final release's, and the earliest PR.
    pub fn best(&self, event: Event, when: impl Fn(Minor) -> bool) -> Option<Noted<'a>> {
        self.all().filter(|note| note.told.event == event && when(note.release.minor)).min_by_key(
            |note| {
                let (pr, source) = (note.told.pr, &note.evidence.source);
                (
                    Reverse((note.basis(), note.release.minor)),
                    pr.is_none(),
                    !note.is_final(),
                    pr,
                    source.builtin,
                    source.id.format,
                )
            },
        )
    }
}

impl Noted<'_> {
    /// It is in the notes of an x.y.0.
    fn is_final(self) -> bool {
        !self.release.is_patch() && !self.release.is_prerelease()
    }

    pub fn basis(self) -> Basis {
        match self.told.confidence {
            Confidence::Confident => Basis::Mined,
            Confidence::Doubtful => Basis::Inferred,
        }
    }

    pub fn citation(self) -> Citation {
        Citation::new(self.evidence, self.release, self.told.pr)
    }
}
