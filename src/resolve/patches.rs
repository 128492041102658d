//! Changes within a minor. A minor's state is that of its newest patch; this works back from
//! there to what the earlier patches had.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use super::existence::{self, Presence};
use super::gate;
use super::vote::{self, Strength, Vote};
use crate::model::{Basis, EarlyState, Event, Fact, Minor, Release, Stage, State, Transition};

#[derive(Default)]
pub struct Patches {
    /// Oldest first.
    pub early: Vec<EarlyState>,
    /// The changes of stage, default and lock.
    pub transitions: Vec<Transition>,
    /// For each minor in which the name came or went in a patch: which, and how well it is dated.
    pub existence: BTreeMap<Minor, Fact<Release>>,
}

/// One field takes a new value at `tag`.
struct PatchChange<T> {
    tag: Release,
    dated: Basis,
    before: Fact<T>,
    after: T,
    /// When no note dates the change: the patch from which `before` is only assumed to hold.
    unsure_from: Option<Release>,
}

/// Sets one field to what it was before a patch.
type Undo<'a> = (Release, Box<dyn Fn(&mut State) + 'a>);

pub fn find(case: &Case<'_>, states: &[State]) -> Patches {
    let mut patches = Patches::default();
    let minors = minors_with_patches(case);
    if minors.is_empty() {
        return patches;
    }
    let presences = existence::votes(case);
    let stages = vote::collect(case, |seen| seen.stage, |told| gate::told_stage(case, told));
    let defaults = vote::collect(case, |seen| seen.default, gate::told_default);
    let locks = vote::collect(case, |seen| seen.locked, gate::told_lock);
    let state_at = |minor: Minor| states.iter().find(|state| state.version == minor);
    for minor in minors {
        let (state, previous) = (state_at(minor), minor.previous().and_then(state_at));
        // A name that was backported to the minor before may still be missing from x.y.0.
        let inherited = previous.is_some_and(|it| !patches.existence.contains_key(&it.version));
        let [now, before] = [state.is_some(), inherited].map(Presence::of);
        if let Some(change) = changes(&presences, minor, Some(now), Some(before)).pop() {
            patches.note_existence(minor, &change, previous);
            continue;
        }
        let Some(state) = state else { continue };
        let mut field = Fields { case, minor, undos: Vec::new(), found: &mut patches.transitions };
        let stage = changes(&stages, minor, state.stage(), previous.and_then(State::stage));
        field.add(stage, Stage::into, |state| &mut state.stage);
        let on = state.default_value();
        field.add(
            changes(&defaults, minor, on, on.map(|on| !on)),
            |on| if on { Event::DefaultOn } else { Event::DefaultOff },
            |state| &mut state.default,
        );
        let locked = state.is_locked();
        field.add(
            changes(&locks, minor, locked, locked.map(|locked| !locked)),
            |locked| if locked { Event::Locked } else { Event::Unlocked },
            |state| &mut state.locked,
        );
        patches.early.extend(early_states(state, field.undos));
    }
    patches
}

impl Patches {
    fn note_existence(
        &mut self,
        minor: Minor,
        change: &PatchChange<Presence>,
        last: Option<&State>,
    ) {
        self.existence.insert(minor, Fact::new(change.tag, change.dated));
        for (until, Fact { value, basis }) in change.spans() {
            let carried = || last.cloned().unwrap_or(State::new(minor, basis));
            let state = (value == Presence::Present).then(|| State {
                version: minor,
                exists: basis,
                ..carried()
            });
            self.early.push(EarlyState { until, state, exists: basis });
        }
    }
}

impl<T: Copy> PatchChange<T> {
    /// The old value, and the patch that ends it. With no note to date the change, there are two
    /// pairs: one for the patches known to have the value, and one for those assumed to.
    fn spans(&self) -> Vec<(Release, Fact<T>)> {
        match self.unsure_from {
            Some(unsure) => vec![
                (unsure, self.before),
                (self.tag, Fact::new(self.before.value, Basis::Inferred)),
            ],
            None => vec![(self.tag, self.before)],
        }
    }
}

struct Fields<'a> {
    case: &'a Case<'a>,
    minor: Minor,
    undos: Vec<Undo<'static>>,
    found: &'a mut Vec<Transition>,
}

impl Fields<'_> {
    fn add<T: Copy + 'static>(
        &mut self,
        changes: Vec<PatchChange<T>>,
        event: fn(T) -> Event,
        field: fn(&mut State) -> &mut Option<Fact<T>>,
    ) {
        for change in changes {
            let event = event(change.after);
            self.found.push(Transition {
                version: self.minor,
                patch: Some(change.tag),
                event,
                basis: change.dated,
                citation: self.case.notes.of_patch(event, change.tag).map(|note| note.citation()),
            });
            for (until, fact) in change.spans() {
                self.undos.push((until, Box::new(move |state| *field(state) = Some(fact))));
            }
        }
    }
}

fn early_states(newest: &State, mut undos: Vec<Undo<'_>>) -> Vec<EarlyState> {
    undos.sort_by_key(|(until, _)| *until);
    let mut state = newest.clone();
    let mut early = Vec::new();
    for together in undos.chunk_by(|a, b| a.0 == b.0).rev() {
        together.iter().for_each(|(_, undo)| undo(&mut state));
        let (until, exists) = (together[0].0, state.exists);
        early.insert(0, EarlyState { until, state: Some(state.clone()), exists });
    }
    early
}

/// The minors whose patches may differ: a claim is dated to one, or two of them have listings.
fn minors_with_patches(case: &Case<'_>) -> BTreeSet<Minor> {
    let dated = case.evidence.iter().filter(|item| item.source.covers.is_empty());
    let patched = dated.filter(|item| item.claim.event().is_some() || item.source.span.is_some());
    let tags = patched.filter_map(|item| item.claim.release).filter(|tag| tag.is_patch());
    let mut minors: BTreeSet<Minor> = tags.map(|tag| tag.minor).collect();
    let mut listed = BTreeSet::new();
    for source in case.coverage.listings_for(case.subject) {
        if Strength::of_source(source, case.project) >= Strength::List {
            minors.extend(source.minor().filter(|&minor| !listed.insert(minor)));
        }
    }
    minors
}

/// The votes that place a value at a patch of `minor`, one for each patch and oldest first.
fn sightings<'v, T>(votes: &'v [Vote<'v, T>], minor: Minor) -> Vec<(Release, &'v Vote<'v, T>)>
where
    T: PartialEq,
{
    let here = || votes.iter().filter(move |vote| vote.covers(minor));
    let is_range = |vote: &Vote<'_, T>| vote.source.id.release.is_none();
    // A page that is silent about patches may describe any of them.
    let pages_count = here().any(|vote| is_range(vote) && vote.patch(minor).is_some());
    let tag = |vote: &Vote<'_, T>| vote.patch(minor).unwrap_or(Release::first(minor));
    let counts = |vote: &&Vote<'_, T>| match vote.strength {
        Strength::Table | Strength::List => vote.source.minor() == Some(minor),
        Strength::Page => pages_count && is_range(vote),
        Strength::Mined => true,
        Strength::Implied => vote.claim.and_then(|it| it.release).is_some_and(|it| !it.is_patch()),
        Strength::Scrape | Strength::Unchecked | Strength::Doubtful => false,
    };
    let mut found: Vec<_> = here().filter(counts).map(|vote| (tag(vote), vote)).collect();
    found.sort_by_key(|(_, vote)| std::cmp::Reverse(vote.rank(minor)));
    // A listing that agrees with a note of its own patch leaves the dating to that note.
    found.dedup_by(|weaker, stronger| {
        let same_patch = weaker.0 == stronger.0;
        let dates = weaker.0.is_patch() && !is_listing(weaker.1) && is_listing(stronger.1);
        if same_patch && dates && weaker.1.value == stronger.1.value {
            stronger.1 = weaker.1;
        }
        same_patch
    });
    // A claim that the next listing contradicts is taken as misread or stale, not as a change.
    found.dedup_by(|earlier, later| {
        is_listing(later.1) && !is_listing(earlier.1) && earlier.1.value != later.1.value
    });
    found.reverse();
    found
}

fn is_listing<T>(vote: &Vote<'_, T>) -> bool {
    vote.strength >= Strength::List
}

/// The changes that lead to `newest`. `otherwise` is the value before a patch's note, when no
/// earlier source of the minor gives one.
fn changes<T: Copy + PartialEq>(
    votes: &[Vote<'_, T>],
    minor: Minor,
    newest: Option<T>,
    otherwise: Option<T>,
) -> Vec<PatchChange<T>> {
    let seen = sightings(votes, minor);
    if seen.last().map(|(_, vote)| vote.value) != newest {
        return Vec::new();
    }
    let mut changes = Vec::new();
    for (index, &(tag, vote)) in seen.iter().enumerate().filter(|(_, (tag, _))| tag.is_patch()) {
        let basis = vote.strength.basis();
        let earlier = index.checked_sub(1).map(|index| seen[index]);
        let before = match earlier {
            Some((_, earlier)) => Some(Fact::new(earlier.value, earlier.strength.basis())),
            None if is_listing(vote) => None,
            None => otherwise.map(|value| Fact::new(value, basis)),
        };
        let Some(before) = before.filter(|before| before.value != vote.value) else { continue };
        let next = earlier.map(|(earlier, _)| earlier.next_patch());
        let unsure_from = next.filter(|&next| is_listing(vote) && next < tag);
        let dated = if unsure_from.is_some() { Basis::Inferred } else { basis };
        changes.push(PatchChange { tag, dated, before, after: vote.value, unsure_from });
    }
    changes
}
