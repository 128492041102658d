//! Finds the note that announces a change which the resolver already knows of. Pure.
//!
//! The results are claims of details, which no state is ever drawn from.

mod cues;
mod notes;
mod ranking;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use crate::model::{
    Announcement, Claim, Details, Document, Event, Evidence, Minor, Source, Statement, Subject,
    Timeline, Transition,
};
use cues::{Cue, Cues};
use notes::{Candidate, KnownGates, ReleaseNotes};
use ranking::KnownChange;

pub struct Inputs<'a> {
    /// Resolved without any claim that [`is_cited`].
    pub gates: &'a [Timeline],
    pub documents: &'a [Document],
    /// Citations that are built in, from notes that are not imported. They are kept, since those
    /// notes may have had links to KEPs that the imported ones lack.
    pub settled: &'a [Evidence<'a>],
    pub keps: &'a HashMap<u32, &'a Source>,
    pub summary: &'a (dyn Fn(&Subject) -> Option<&'static str> + Sync),
}

struct Search<'a> {
    inputs: &'a Inputs<'a>,
    releases: HashMap<Minor, ReleaseNotes<'a>>,
    cues: Cues,
}

/// A change, and the note that announces it.
type Announced<'t, 's, 'a> = (&'t Transition, &'s Candidate<'a>);

/// Whether [`claims`] made this claim.
pub fn is_cited(Evidence { claim, source }: &Evidence<'_>) -> bool {
    source.id.format.holds_notes()
        && claim.details().is_some_and(|it| it.announces.is_some() || it.kep.is_some())
}

/// The new claims, each with the index of its document.
pub fn claims(inputs: &Inputs<'_>) -> Vec<(usize, Claim)> {
    let gates = inputs.gates;
    let names =
        gates.iter().flat_map(|it| it.details.former_names.iter().chain([&it.subject.name]));
    let names = KnownGates::new(names.map(String::as_str).collect());
    let mut by_minor: BTreeMap<Minor, Vec<(usize, &Document)>> = BTreeMap::new();
    for (index, document) in inputs.documents.iter().enumerate() {
        if let Some(release) = document.source.id.release
            && !release.is_patch()
            && !document.notes.is_empty()
        {
            by_minor.entry(release.minor).or_default().push((index, document));
        }
    }
    if by_minor.is_empty() {
        return Vec::new();
    }
    let read = |(minor, documents)| (minor, ReleaseNotes::new(documents, &names));
    let (releases, cues) = rayon::join(|| by_minor.into_par_iter().map(read).collect(), Cues::new);
    let search = Search { inputs, releases, cues };
    gates.par_iter().flat_map_iter(|gate| search.claims_about(gate)).collect()
}

impl<'a> Search<'a> {
    fn claims_about(&self, gate: &Timeline) -> Vec<(usize, Claim)> {
        let mut announced = self.announcements(gate, &gate.keps);
        let mut details = Vec::new();
        if gate.details.kep.is_none()
            && let Some((kep, note)) = linked_kep(&announced)
        {
            let sig = self.inputs.keps.get(&kep).and_then(|source| source.kep_sig());
            details.push((note, Details { kep: Some(kep), sig, ..Details::default() }));
            announced = self.announcements(gate, &BTreeSet::from([kep]));
        }
        for (step, note) in announced.into_iter().filter(|(step, note)| step.pr() != Some(note.pr))
        {
            let announces = Some(Announcement { event: step.event, pr: note.pr });
            details.push((note, Details { announces, ..Details::default() }));
        }
        let claim = |(candidate, details): (&Candidate<'_>, Details)| {
            let release = self.inputs.documents[candidate.document].source.id.release;
            let says = Statement::Details(details);
            (
                candidate.document,
                Claim::new(gate.subject.clone(), release, candidate.note.line, says),
            )
        };
        details.into_iter().map(claim).collect()
    }

    fn announcements<'t>(
        &self,
        gate: &'t Timeline,
        keps: &BTreeSet<u32>,
    ) -> Vec<Announced<'t, '_, 'a>> {
        let title = gate.details.kep.and_then(|kep| self.inputs.keps.get(&kep)?.title.as_deref());
        let description =
            [(self.inputs.summary)(&gate.subject), title].map(Option::unwrap_or_default).join(" ");
        let announced = |step: &'t Transition| {
            let notes = self.releases.get(&step.version)?;
            let wanted = KnownChange {
                subject: &gate.subject,
                former_names: &gate.details.former_names,
                keps,
                description: &description,
                event: step.event,
                is_arrival: step.event != Event::Removed
                    && gate.states.first().is_some_and(|first| first.version == step.version),
            };
            Some((step, self.announcement(&wanted, step, notes)?))
        };
        let is_milestone = |step: &&Transition| {
            step.patch.is_none()
                && (step.event.stage().is_some()
                    || matches!(step.event, Event::Added | Event::Removed))
        };
        gate.transitions.iter().filter(is_milestone).filter_map(announced).collect()
    }

    fn announcement<'n>(
        &self,
        wanted: &KnownChange<'_>,
        step: &Transition,
        notes: &'n ReleaseNotes<'a>,
    ) -> Option<&'n Candidate<'a>> {
        let settled = self.inputs.settled.iter().find_map(|Evidence { claim, .. }| {
            let told = claim.details()?.announces.filter(|told| told.event == step.event)?;
            (claim.minor() == Some(step.version) && claim.subject == *wanted.subject)
                .then_some(told)
        });
        if let Some(told) = settled {
            return notes.get(told.pr);
        }
        let Some(citation) = &step.citation else { return wanted.best(notes, &self.cues) };
        let mined = notes.get(citation.pr?)?;
        // A gate that was renamed before its first release came in under the old name.
        let is_rename = wanted.is_arrival && self.cues.of(&mined.note.text)(Cue::Renames);
        let original = is_rename.then(|| wanted.best(notes, &self.cues)).flatten();
        Some(original.filter(|note| wanted.is_named_in(note)).unwrap_or(mined))
    }
}

/// The KEP that the notes of a gate's arrival and promotions agree on, and the first of them.
fn linked_kep<'s, 'a>(announced: &[Announced<'_, 's, 'a>]) -> Option<(u32, &'s Candidate<'a>)> {
    let mut linked = announced
        .iter()
        .filter(|(step, note)| {
            note.keps.len() == 1 && !matches!(step.event, Event::Removed | Event::Deprecated)
        })
        .filter_map(|&(_, note)| Some((*note.keps.first()?, note)));
    let (kep, note) = linked.next()?;
    linked.all(|(other, _)| other == kep).then_some((kep, note))
}
