//! The changes between a subject's states, each with its basis and the note that tells of it.

use std::collections::BTreeMap;

use super::case::Case;
use super::notes::Noted;
use super::patches::Patches;
use crate::model::{
    Basis, Event, Evidence, Fact, Kind, Minor, Observation, Reach, State, Transition,
};

/// One minor, seen from the one before it.
struct MinorStep<'a> {
    case: &'a Case<'a>,
    version: Minor,
    before: Option<&'a State>,
    absent_before: Option<Basis>,
    found: &'a mut Vec<Transition>,
}

pub fn derive(
    case: &Case<'_>,
    states: &[State],
    absences: &BTreeMap<Minor, Basis>,
    patches: &Patches,
) -> Vec<Transition> {
    let state_at = |version: Minor| states.iter().find(|state| state.version == version);
    let mut found = Vec::new();
    let mut previous: Option<Minor> = None;
    for &version in case.versions() {
        let (first, in_patch) = (found.len(), patches.existence.get(&version));
        let mut step = MinorStep {
            case,
            version,
            before: previous.and_then(state_at),
            absent_before: previous.and_then(|previous| absences.get(&previous).copied()),
            found: &mut found,
        };
        match (state_at(version), absences.get(&version), in_patch) {
            (Some(state), _, Some(patch)) => {
                (step.before, step.absent_before) = (None, Some(patch.basis));
                step.enter(state);
            }
            (Some(state), _, None) => {
                let earliest = patches.early.iter().find(|early| early.until.minor == version);
                step.enter(earliest.and_then(|early| early.state.as_ref()).unwrap_or(state));
            }
            (None, Some(&basis), _) => step.leave(basis),
            (None, None, _) => {}
        }
        if let Some(patch) = in_patch {
            for step in &mut found[first..] {
                (step.patch, step.basis) = (Some(patch.value), step.basis.min(patch.basis));
            }
        }
        previous = Some(version);
    }
    found.extend(patches.transitions.iter().cloned());
    found.sort_by_key(|transition| (transition.version, transition.patch, transition.event));
    found
}

impl<'a> MinorStep<'a> {
    fn enter(&mut self, state: &State) {
        let before = self.before;
        if self.case.subject.kind.is_start_up() {
            self.enter_start_up(state);
        } else if let Some(stage) = state.stage {
            let earlier = before.and_then(|before| before.stage);
            self.change(stage.value.into(), stage, earlier, |seen| seen.stage);
        }
        if before.is_none() && (!self.entered_stage() || self.case.subject.kind.is_start_up()) {
            let absent = self.absent_before.map(|basis| Fact::new(false, basis));
            let present = Fact::new(true, state.exists);
            self.change(Event::Added, present, absent, |seen| seen.introduces.then_some(true));
        }
        self.switch(
            [Event::DefaultOff, Event::DefaultOn],
            |state| state.default,
            |seen| seen.default,
            state,
        );
        self.switch(
            [Event::Unlocked, Event::Locked],
            |state| state.locked,
            |seen| seen.locked,
            state,
        );
        if self.case.subject.kind == Kind::Metric {
            self.enter_metric(state);
        }
    }

    /// A gate's default or lock. Starting off, or unlocked, is no event.
    fn switch(
        &mut self,
        [off, on]: [Event; 2],
        field: fn(&State) -> Option<Fact<bool>>,
        observed: fn(&Observation) -> Option<bool>,
        state: &State,
    ) {
        let earlier = self.before.and_then(field);
        let could_turn_off = earlier.is_some() || self.before.is_some() && self.note(off).is_some();
        if let Some(now) = field(state).filter(|now| now.value || could_turn_off) {
            self.change(if now.value { on } else { off }, now, earlier, observed);
        }
    }

    /// A flag, plugin or API version has no stage but deprecation, which a note may tell first.
    fn enter_start_up(&mut self, state: &State) {
        let Some(now) = state.stage else { return };
        let noted = self.note(Event::Deprecated).map(Noted::basis);
        let compared = match self.before {
            Some(before) if before.stage.is_some() => return,
            Some(before) => Some(before.exists),
            None => self.absent_before,
        };
        if let Some(dated) = compared.max(noted) {
            let note = self.case.notes.best(Event::Deprecated, |noted| noted <= self.version);
            self.record(Event::Deprecated, now.basis.min(dated), note);
        }
    }

    fn enter_metric(&mut self, state: &State) {
        let deprecated = state.deprecated_in.filter(|fact| fact.value == self.version);
        if let Some(deprecated) = deprecated {
            // A note often says "deprecated" a release or two before the metric's declaration does.
            let note = self.case.notes.best(Event::Deprecated, |noted| noted <= self.version);
            self.record(Event::Deprecated, deprecated.basis, note);
        }
        let hides_now = match self.before {
            Some(before) => before.is_served() == Some(true),
            None => deprecated.is_some() || self.note(Event::Hidden).is_some(),
        };
        if let Some(served) = state.served.filter(|served| !served.value && hides_now) {
            self.push(Event::Hidden, served.basis);
        }
        let labels =
            self.before.and_then(|before| before.labels.as_ref()).zip(state.labels.as_ref());
        let changed = labels.filter(|(before, after)| before.value != after.value);
        let observed = changed.map(|(before, after)| before.basis.min(after.basis));
        if let Some(basis) = observed.max(self.note(Event::LabelsChanged).map(Noted::basis)) {
            self.push(Event::LabelsChanged, basis);
        }
    }

    fn leave(&mut self, basis: Basis) {
        if self.absent_before.is_some() {
            return;
        }
        let notes =
            [Event::Removed, Event::Renamed].map(|event| self.note(event).map(Noted::basis));
        let noted = notes.into_iter().flatten().find(|&basis| basis > Basis::Inferred);
        let last = self.version.previous().map(Reach::Through);
        let paged = self.observed(|_, seen| seen.then_removed && Some(seen.reach) == last);
        let compared = self.before.map(|before| before.exists);
        let Some(dated) = compared.max(noted).max(paged) else {
            return;
        };
        // Pages can trail the notes by a release.
        let recent = |noted: Minor| noted == self.version || noted.next() == self.version;
        let [removed, renamed] =
            [Event::Removed, Event::Renamed].map(|event| self.case.notes.best(event, recent));
        let basis = basis.min(dated);
        if let Some(note) = renamed {
            self.record(Event::Renamed, basis.min(note.basis()), renamed);
        }
        self.record(Event::Removed, basis, removed.or(renamed));
    }

    /// Records a field's new value if it differs from the last, or if a source dates it here.
    /// A value that is merely first seen in a table is not recorded: it may be older.
    fn change<T: Copy + PartialEq>(
        &mut self,
        event: Event,
        now: Fact<T>,
        before: Option<Fact<T>>,
        field: fn(&Observation) -> Option<T>,
    ) {
        if before.is_some_and(|before| before.value == now.value) {
            return;
        }
        let ranged = self.observed(|start, seen| {
            start == Some(self.version)
                && seen.reach != Reach::Release
                && field(seen) == Some(now.value)
        });
        let compared = before.map(|before| before.basis).or(self.absent_before);
        // A default or lock that follows from a new stage is dated by that stage.
        let by_policy =
            Some(now.basis).filter(|&basis| basis == Basis::Inferred && self.entered_stage());
        let noted = self.note(event).map(Noted::basis);
        if let Some(dated) = compared.max(ranged).max(noted).max(by_policy) {
            self.push(event, now.basis.min(dated));
        }
    }

    fn entered_stage(&self) -> bool {
        let mut here = self.found.iter().rev().take_while(|step| step.version == self.version);
        here.any(|step| step.event.stage().is_some())
    }

    /// The best basis among the observations that pass a test, which also gets their first minor.
    fn observed(&self, test: impl Fn(Option<Minor>, &Observation) -> bool) -> Option<Basis> {
        let passes = |item: &&Evidence| {
            item.claim.observation().is_some_and(|seen| test(item.claim.minor(), seen))
        };
        self.case.evidence.iter().filter(passes).map(|item| item.source.id.format.basis()).max()
    }

    fn note(&self, event: Event) -> Option<Noted<'a>> {
        self.case.notes.best(event, |noted| noted == self.version)
    }

    fn push(&mut self, event: Event, basis: Basis) {
        // A note that introduces a name also vouches for the stage at which it starts.
        let starts = self.before.is_none() && event.stage().is_some();
        let introduction = || if starts { self.note(Event::Added) } else { None };
        self.record(event, basis, self.note(event).or_else(introduction));
    }

    fn record(&mut self, event: Event, basis: Basis, note: Option<Noted<'_>>) {
        self.found.push(Transition {
            version: self.version,
            patch: None,
            event,
            basis,
            citation: note.map(Noted::citation),
        });
    }
}
