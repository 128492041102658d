//! Picks, for one field, the vote that wins at each minor.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use super::vote::{Strength, Vote};
use crate::model::{Conflict, Fact, Field, Minor};

pub struct Election<'a, T> {
    votes: Vec<Vote<'a, T>>,
    /// The values that confident notes give, each with its minor.
    noted: BTreeSet<(T, Minor)>,
    /// Indexes into `votes`.
    winners: BTreeMap<Minor, usize>,
    /// The greatest strength behind each value at a minor, which a later patch's winner may lack.
    backing: BTreeMap<(Minor, T), Strength>,
    /// Each vote that is set aside at a minor, with the vote that refutes it.
    refuted: BTreeMap<(Minor, usize), usize>,
}

impl<'a, T: Clone + Ord> Election<'a, T> {
    /// `goes_back(from, to)` tells a change that is too rare to believe without a note that says so.
    pub fn hold(case: &Case<'_>, votes: Vec<Vote<'a, T>>, goes_back: fn(&T, &T) -> bool) -> Self {
        let notes = votes.iter().filter(|vote| vote.strength == Strength::Mined);
        let noted = notes.map(|vote| (vote.value.clone(), vote.from)).collect();
        let mut election = Self {
            votes,
            noted,
            winners: BTreeMap::new(),
            backing: BTreeMap::new(),
            refuted: BTreeMap::new(),
        };
        for strength in Strength::STRONGEST_FIRST {
            if election.votes.iter().all(|vote| vote.strength != strength) {
                continue;
            }
            let stronger = election.winners.clone();
            for index in 0..election.votes.len() {
                let vote = &election.votes[index];
                if vote.strength != strength {
                    continue;
                }
                let (from, through, versions) = (vote.from, vote.through, case.versions());
                let start = versions.partition_point(|&version| version < from);
                for &version in versions[start..].iter().take_while(|&&version| version <= through)
                {
                    match election.refuter(&stronger, index, version, goes_back) {
                        Some(refuter) => drop(election.refuted.insert((version, index), refuter)),
                        None => election.contend(index, version),
                    }
                }
            }
        }
        election
    }

    fn contend(&mut self, index: usize, version: Minor) {
        let vote = &self.votes[index];
        self.backing.entry((version, vote.value.clone())).or_insert(vote.strength);
        let key = |index: usize| (self.votes[index].rank(version), &self.votes[index].value);
        if self.winners.get(&version).is_none_or(|&leader| key(index) > key(leader)) {
            self.winners.insert(version, index);
        }
    }

    /// Where no stronger source speaks for a release, its neighbours can still show a vote to be
    /// wrong: a page that went stale, or a note that was misread.
    fn refuter(
        &self,
        stronger: &BTreeMap<Minor, usize>,
        index: usize,
        version: Minor,
        goes_back: fn(&T, &T) -> bool,
    ) -> Option<usize> {
        if stronger.contains_key(&version) {
            return None;
        }
        let vote = &self.votes[index];
        let neighbour = |(&at, &winner): (&Minor, &usize)| (at, winner, &self.votes[winner].value);
        let before = stronger.range(..version).next_back().map(neighbour);
        let after = stronger.range(version..).next().map(neighbour);
        let between_equals = before.zip(after).is_some_and(|(before, after)| before.2 == after.2);
        let noted = |value: &T, since: Minor, until: Minor| {
            since < until
                && self
                    .noted
                    .range((value.clone(), since.next())..=(value.clone(), until))
                    .next()
                    .is_some()
        };
        let last_agreed = before.map_or(vote.from, |before| before.0.max(vote.from));
        if vote.is_event() {
            let (at, winner, value) = after.filter(|after| *after.2 != vote.value)?;
            let unlikely = between_equals || goes_back(&vote.value, value);
            return (unlikely && !noted(value, version, at)).then_some(winner);
        }
        let in_range = |neighbour: &(Minor, usize, &T)| vote.covers(neighbour.0);
        match (before.filter(in_range), after.filter(in_range)) {
            (_, Some(after)) if *after.2 == vote.value => None,
            (Some(before), _) if *before.2 != vote.value => Some(before.1),
            (_, Some(after)) if between_equals => Some(after.1),
            // The page missed a change that a note dates by now, so the next source wins.
            (_, Some(after)) if noted(after.2, last_agreed, version) => Some(after.1),
            _ => None,
        }
    }

    pub fn votes(&self) -> &[Vote<'a, T>] {
        &self.votes
    }

    pub fn winner(&self, version: Minor) -> Option<&Vote<'a, T>> {
        self.winners.get(&version).map(|&index| &self.votes[index])
    }

    pub fn fact(&self, version: Minor) -> Option<Fact<T>> {
        let value = &self.winner(version)?.value;
        Some(Fact::new(value.clone(), self.backing.get(&(version, value.clone()))?.basis()))
    }

    /// The first winner after `version` that is an observation, with its minor.
    pub fn next_observed(&self, version: Minor) -> Option<(Minor, &Vote<'a, T>)> {
        let later =
            self.winners.range(version.next()..).map(|(&at, &index)| (at, &self.votes[index]));
        later.into_iter().find(|(_, vote)| !vote.is_event())
    }
}

impl<T: Clone + Ord + ToString> Election<'_, T> {
    /// Adds every disagreement at the given minors, once for each source or PR that lost.
    pub fn report(
        &self,
        field: Field,
        versions: impl Iterator<Item = Minor>,
        conflicts: &mut Vec<Conflict>,
    ) {
        for version in versions {
            let start = conflicts.len();
            for (index, vote) in
                self.votes.iter().enumerate().filter(|(_, vote)| vote.covers(version))
            {
                let Some(&winner) =
                    self.refuted.get(&(version, index)).or(self.winners.get(&version))
                else {
                    continue;
                };
                let winner = &self.votes[winner];
                if winner.value == vote.value || !disagrees(winner, vote, version) {
                    continue;
                }
                let loser = vote.position();
                let repeats = |known: &Conflict| {
                    known.loser.value == loser.value
                        && (known.loser.source == loser.source
                            || loser.pr.is_some() && known.loser.pr == loser.pr)
                };
                if !conflicts[start..].iter().any(repeats) {
                    conflicts.push(Conflict { version, field, winner: winner.position(), loser });
                }
            }
        }
    }
}

/// A change in a later patch is no disagreement, and neither is a source overruling itself.
fn disagrees<T>(winner: &Vote<'_, T>, loser: &Vote<'_, T>, version: Minor) -> bool {
    let changed_later = winner.patch(version) > loser.patch(version)
        && loser.strength.basis() >= winner.strength.basis();
    let same_place = winner.source == loser.source
        && (!loser.is_event()
            || winner.claim.map(|claim| claim.line) == loser.claim.map(|claim| claim.line));
    let only_a_mention = loser.strength <= Strength::Implied && winner.is_event();
    !(changed_later || same_place || only_a_mention)
}
