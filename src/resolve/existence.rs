//! In which minors a name exists.

use std::fmt;

use super::case::Case;
use super::election::Election;
use super::omission;
use super::vote::{self, Strength, Vote};
use crate::model::{
    Basis, Claim, Confidence, Conflict, Convention, Event, EventClaim, Fact, Field, Kind, Minor,
    Quality,
};

/// Ordered so that, of two equal claims, the removal wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Present,
    Absent,
}
use Presence::{Absent, Present};

impl Presence {
    pub fn of(exists: bool) -> Self {
        if exists { Present } else { Absent }
    }
}

impl fmt::Display for Presence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self == Present).fmt(out)
    }
}

/// One entry for each version of the case; `None` is unknown.
pub fn resolve(case: &Case<'_>, conflicts: &mut Vec<Conflict>) -> Vec<Option<Fact<bool>>> {
    let election = Election::hold(case, votes(case), |from, to| (*from, *to) == (Absent, Present));
    election.report(Field::Exists, case.versions().iter().copied(), conflicts);
    let present: Vec<_> = election.votes().iter().filter(|vote| vote.value == Present).collect();
    let unlisted = omission::unlisted_since(case, &present);
    let declared = super::metric::declared_deprecation(case).map(|fact| fact.value);
    let mut facts: Vec<Option<Fact<bool>>> = Vec::new();
    let mut has_existed = false;
    for &version in case.versions() {
        let previous = facts.last().copied().flatten();
        let was_present = previous.is_some_and(|fact| fact.value);
        let counts = |vote: &&Vote<'_, Presence>| match (vote.strength, previous) {
            // Only an introduction brings a removed name back.
            (Strength::Implied, Some(fact)) => fact.value || !has_existed,
            (Strength::Unchecked, Some(fact)) if vote.source.is_stale(case.project) => fact.value,
            (Strength::Doubtful, Some(fact)) => fact.value,
            (Strength::Doubtful, None) => {
                case.coverage.quality(case.subject.kind, version) < Quality::Documented
                    || case.project.conventions.has(Convention::StartsAsAlpha)
            }
            _ => true,
        };
        let fact = if election.winner(version).filter(counts).is_some() {
            election.fact(version).map(|fact| Fact::new(fact.value == Present, fact.basis))
        } else if was_present && unlisted == Some(version) {
            Some(Fact::new(
                false,
                if announced_before(&election, version) { Basis::Mined } else { Basis::Inferred },
            ))
        } else if was_present && overruled_by_page_only(&election, version) {
            Some(Fact::new(false, Basis::Inferred))
        } else if !has_existed && ends_documented_life(&election, version) {
            Some(Fact::new(true, Basis::Inferred))
        } else {
            match previous {
                // A removal keeps its evidence until a source adds the name again.
                Some(fact) if !fact.value && (has_existed || fact.basis == Basis::Mined) => {
                    Some(fact)
                }
                Some(fact) => Some(Fact::new(fact.value, Basis::Inferred)),
                None => (declared == Some(version) && election.next_observed(version).is_some())
                    .then_some(Fact::new(true, Basis::Inferred)),
            }
        };
        has_existed |= fact.is_some_and(|fact| fact.value);
        facts.push(fact);
    }
    weaken_unobserved(case, &election, &mut facts);
    facts
}

pub fn votes<'a>(case: &Case<'a>) -> Vec<Vote<'a, Presence>> {
    let told = |event: &EventClaim| match (event.event.ends_name(), event.confidence) {
        (false, _) => Some(Present),
        (true, Confidence::Confident) => Some(Absent),
        (true, Confidence::Doubtful) => None,
    };
    let mut votes = vote::collect(case, |_| Some(Present), told);
    // A stale list still holds what the notes have removed since it was generated.
    let removal = votes.iter().filter(|vote| vote.value == Absent).map(|vote| vote.from).min();
    votes.retain(|it| !it.source.is_stale(case.project) || removal.is_none_or(|at| it.from < at));
    let mut absences: Vec<_> = votes.iter().flat_map(|vote| bounds(case, vote)).flatten().collect();
    absences.extend(omission::listings_without(case, &votes).into_iter().filter_map(|source| {
        let (from, strength) = (source.minor()?, Strength::of_source(source, case.project));
        Some(Vote { value: Absent, from, through: from, strength, source, claim: None })
    }));
    for vote in
        votes.iter_mut().filter(|vote| vote.strength == Strength::Mined && vote.value == Present)
    {
        let event = vote.claim.and_then(|claim| claim.event()).map(|told| told.event);
        if !matches!(event, Some(Event::Added | Event::Alpha | Event::Beta)) {
            vote.strength = Strength::Implied;
        }
    }
    votes.extend(absences);
    votes
}

/// The absences that a range states: before an introduction, and after a removal.
fn bounds<'a>(case: &Case<'a>, vote: &Vote<'a, Presence>) -> [Option<Vote<'a, Presence>>; 2] {
    let Some(observation) = vote.claim.and_then(|claim| claim.observation()) else {
        return [None, None];
    };
    let absent =
        |from: Minor, through: Minor| Vote { value: Absent, from, through, ..vote.clone() };
    let last_without = case.versions().iter().copied().rfind(|&version| version < vote.from);
    let introduces = observation.introduces && vote.claim.and_then(Claim::minor) == Some(vote.from);
    let gone = vote.through.next();
    [
        if introduces { last_without.map(|last| absent(Minor::new(0, 0), last)) } else { None },
        observation
            .then_removed
            .then(|| absent(gone, case.coverage.page_horizon().unwrap_or(gone).max(gone))),
    ]
}

/// Only notes ever wrote this metric, so a table that lacks it does not show that it was removed.
fn weaken_unobserved(
    case: &Case<'_>,
    election: &Election<'_, Presence>,
    facts: &mut [Option<Fact<bool>>],
) {
    if case.subject.kind != Kind::Metric
        || case.evidence.iter().any(|it| it.claim.observation().is_some())
    {
        return;
    }
    let removal = removal_notes(election).min();
    for (&version, fact) in case.versions().iter().zip(facts) {
        if let Some(fact) = fact.as_mut().filter(|fact| !fact.value) {
            let is_told = removal.is_some_and(|removal| removal <= version);
            fact.basis = fact.basis.min(if is_told { Basis::Mined } else { Basis::Inferred });
        }
    }
}

/// A page that dates a gate's start too early still shows that it was there just before its removal.
fn ends_documented_life(election: &Election<'_, Presence>, version: Minor) -> bool {
    let is_last = |vote: &Vote<'_, Presence>| {
        vote.claim.and_then(|claim| claim.observation()).is_some_and(|seen| seen.then_removed)
    };
    election
        .votes()
        .iter()
        .any(|vote| vote.value == Present && vote.through == version && is_last(vote))
}

fn removal_notes<'a>(election: &'a Election<'_, Presence>) -> impl Iterator<Item = Minor> + 'a {
    election
        .votes()
        .iter()
        .filter(|vote| vote.value == Absent && vote.is_event())
        .map(|vote| vote.from)
}

/// Pages can be generated before a release's last changes, so they may trail its notes by one.
fn announced_before(election: &Election<'_, Presence>, version: Minor) -> bool {
    removal_notes(election).any(|noted| noted.next() == version)
}

/// A note removed the name one release ago, only a page said otherwise, and nothing has since.
fn overruled_by_page_only(election: &Election<'_, Presence>, version: Minor) -> bool {
    let overruled = version
        .previous()
        .and_then(|previous| election.winner(previous))
        .is_some_and(|vote| vote.strength == Strength::Page);
    let seen_later = election.next_observed(version).is_some_and(|(_, vote)| vote.value == Present);
    overruled && !seen_later && announced_before(election, version)
}
