//! A metric's stability, labels and deprecation, and whether it is served.

use super::case::Case;
use super::election::Election;
use super::gate::told_stage;
use super::vote::{self, Strength, Vote};
use crate::model::{Basis, Confidence, Conflict, Event, Fact, Field, Kind, Minor, Stage, State};

/// The first release that hides deprecated metrics.
const HIDING_BEGINS: Minor = Minor::new(1, 17);
/// From this release on, the time to hiding depends on a metric's stability.
const HIDING_BY_STABILITY: Minor = Minor::new(1, 35);

pub fn fill(case: &Case<'_>, states: &mut [State], conflicts: &mut Vec<Conflict>) {
    let stages = Election::hold(
        case,
        vote::collect(case, |seen| seen.stage, |told| told_stage(case, told)),
        |from, to| from > to,
    );
    stages.report(Field::Stage, states.iter().map(|state| state.version), conflicts);
    let labels =
        Election::hold(case, vote::collect(case, |seen| seen.labels.as_ref(), |_| None), |_, _| {
            false
        });
    let deprecation = Deprecation::of(case);
    deprecation.report(conflicts);
    let relabelled = noted(case, Event::LabelsChanged);
    for index in 0..states.len() {
        let version = states[index].version;
        let previous = states[..index].last().filter(|previous| previous.version.next() == version);
        let stage = stages
            .fact(version)
            .or(previous.and_then(State::stage).map(|stage| Fact::new(stage, Basis::Inferred)));
        let carried = match previous {
            Some(previous) if !relabelled.contains(&version) => previous.labels.as_ref(),
            _ => None,
        };
        let observed = labels.fact(version).map(|fact| {
            let same = carried.map(|it| &it.value).filter(|known| ***known == **fact.value);
            Fact::new(same.cloned().unwrap_or_else(|| fact.value.as_slice().into()), fact.basis)
        });
        let labels =
            observed.or_else(|| carried.map(|fact| Fact::new(fact.value.clone(), Basis::Inferred)));
        let state = &mut states[index];
        (state.stage, state.labels) = (stage, labels);
        state.deprecated_in = deprecation.known_at(version);
    }
    let hiding = deprecation.hiding(case, states);
    for state in states {
        state.served = Some(deprecation.served(hiding, state));
    }
}

/// The deprecation version that the metric's own declaration gives, if any source shows it.
pub fn declared_deprecation(case: &Case<'_>) -> Option<Fact<Minor>> {
    (case.subject.kind == Kind::Metric).then(|| Deprecation::of(case).declared())?
}

/// The minors whose notes confidently tell of an event, oldest first.
fn noted(case: &Case<'_>, event: Event) -> Vec<Minor> {
    let votes = vote::collect(
        case,
        |_| None,
        |told| (told.event == event && told.confidence == Confidence::Confident).then_some(()),
    );
    let mut versions: Vec<Minor> = votes.iter().map(|vote| vote.from).collect();
    versions.sort_unstable();
    versions
}

struct Deprecation<'a> {
    /// Every observation, with the deprecation version that it gives, oldest first.
    sightings: Vec<Vote<'a, Option<Minor>>>,
    /// Whether it is served, where a table says so.
    tabled: Vec<Vote<'a, bool>>,
    announced: Option<Minor>,
    said_hidden: Option<Minor>,
}

impl<'a> Deprecation<'a> {
    fn of(case: &Case<'a>) -> Self {
        let mut sightings = vote::collect(case, |seen| Some(seen.deprecated_in), |_| None);
        sightings.sort_by_key(|vote| (vote.from, vote.rank(vote.from), vote.value));
        let first = |event| noted(case, event).first().copied();
        let tabled = vote::collect(case, |seen| seen.served, |_| None);
        Self {
            sightings,
            tabled,
            announced: first(Event::Deprecated),
            said_hidden: first(Event::Hidden),
        }
    }

    /// The newest table, current list or scrape, if it gives a version. Else the newest source
    /// that would show one, which may have withdrawn it.
    fn declaration(&self) -> Option<&Vote<'a, Option<Minor>>> {
        let newest =
            |test: fn(&Vote<'a, Option<Minor>>) -> bool| self.sightings.iter().rfind(|it| test(it));
        newest(|it| {
            it.strength >= Strength::List || it.strength == Strength::Scrape && it.value.is_some()
        })
        .filter(|vote| vote.value.is_some())
        .or_else(|| newest(|it| it.strength >= Strength::Page && it.strength != Strength::Scrape))
        .or_else(|| newest(|it| it.strength == Strength::Unchecked))
    }

    fn declared(&self) -> Option<Fact<Minor>> {
        let vote = self.declaration()?;
        Some(Fact::new(vote.value?, vote.strength.basis()))
    }

    /// The deprecation version, or `None` if no source up to `version` tells of a deprecation.
    fn known_at(&self, version: Minor) -> Option<Fact<Minor>> {
        let fact =
            self.declared().or(self.announced.map(|version| Fact::new(version, Basis::Mined)))?;
        // An earlier deprecation that a table shows to be withdrawn does not count.
        let is_withdrawal =
            |it: &Vote<'_, Option<Minor>>| it.strength == Strength::Table && it.value.is_none();
        let withdrawn = self.sightings.iter().rfind(|it| is_withdrawal(it)).map(|it| it.from);
        let shown = self.sightings.iter().filter(|vote| vote.value.is_some()).map(|vote| vote.from);
        let first_shown = shown.filter(|&from| Some(from) > withdrawn).min();
        [Some(fact.value), first_shown, self.announced]
            .into_iter()
            .flatten()
            .any(|since| since <= version)
            .then_some(fact)
    }

    /// The version that hiding counts from. A note's "deprecated" is often a release or two ahead
    /// of the declaration, or has none behind it, so what follows from it is only inferred.
    fn hiding(&self, case: &Case<'_>, states: &[State]) -> Option<Fact<Minor>> {
        let undeclared_since =
            |version: Minor| self.sightings.iter().any(|vote| vote.from >= version);
        let announced = self.announced.filter(|&version| !undeclared_since(version));
        let since =
            self.declared().or(announced.map(|version| Fact::new(version, Basis::Inferred)))?;
        let served_undeclared = |state: &State| {
            self.scrapes().any(|vote| vote.from == state.version && vote.value.is_none())
        };
        let disproved =
            states.iter().any(|state| is_hidden(since.value, state) && served_undeclared(state));
        (case.project.profile.hides_deprecated_metrics && !disproved).then_some(since)
    }

    fn scrapes(&self) -> impl Iterator<Item = &Vote<'a, Option<Minor>>> {
        self.sightings.iter().filter(|vote| vote.strength == Strength::Scrape)
    }

    fn served(&self, hiding: Option<Fact<Minor>>, state: &State) -> Fact<bool> {
        if self.scrapes().any(|vote| vote.from == state.version) {
            return Fact::new(true, Basis::Verified);
        }
        let here = self.tabled.iter().filter(|vote| vote.from == state.version);
        if let Some(vote) = here.max_by_key(|vote| (vote.rank(state.version), vote.value)) {
            return Fact::new(vote.value, vote.strength.basis());
        }
        let computed =
            hiding.filter(|since| is_hidden(since.value, state)).map(|since| since.basis);
        let stands = |&said: &Minor| {
            said <= state.version
                && self.declared().is_none()
                && self.scrapes().all(|vote| vote.from < said)
                && self.tabled.iter().all(|vote| vote.from < said || !vote.value)
        };
        match computed.max(self.said_hidden.filter(stands).map(|_| Basis::Mined)) {
            Some(basis) => Fact::new(false, basis),
            None => Fact::new(true, state.exists),
        }
    }

    fn report(&self, conflicts: &mut Vec<Conflict>) {
        let position = |vote: &Vote<'a, Option<Minor>>| {
            let Vote { from, through, strength, source, claim, .. } = *vote;
            Some(Vote { value: vote.value?, from, through, strength, source, claim }.position())
        };
        let Some(winner) = self.declaration().and_then(position) else {
            return;
        };
        for vote in &self.sightings {
            if let Some(loser) = position(vote).filter(|loser| loser.value != winner.value) {
                conflicts.push(Conflict {
                    version: vote.from,
                    field: Field::DeprecatedIn,
                    winner: winner.clone(),
                    loser,
                });
            }
        }
    }
}

/// Follows `shouldHide` in Kubernetes' component-base.
fn is_hidden(deprecated_in: Minor, state: &State) -> bool {
    let grace = match state.stage() {
        _ if state.version < HIDING_BY_STABILITY => 1,
        Some(Stage::Ga) => 3,
        Some(Stage::Beta) => 1,
        // A metric that declares no stability is alpha.
        _ => 0,
    };
    state.version >= HIDING_BEGINS && state.version >= deprecated_in.plus(grace)
}
