//! What each claim says about one field, and how much that weighs.

use std::cmp::Reverse;

use super::case::Case;
use crate::model::{
    Basis, Claim, Confidence, ConflictSide, EventClaim, Evidence, Format, Minor, Observation,
    Project, Reach, Release, Source,
};

/// Weakest first. Finer than [`Basis`], which is what users see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Doubtful,
    /// A confident note about something else, such as a lock, which implies that the name exists.
    Implied,
    Mined,
    /// What upstream's lists say of a release that they were not checked against.
    Unchecked,
    Page,
    Scrape,
    List,
    Table,
}

#[derive(Clone, Debug)]
pub struct Vote<'a, T> {
    pub value: T,
    pub from: Minor,
    pub through: Minor,
    pub strength: Strength,
    pub source: &'a Source,
    /// `None` when the source speaks by leaving the name out.
    pub claim: Option<&'a Claim>,
}

impl Strength {
    pub const STRONGEST_FIRST: [Self; 8] = [
        Self::Table,
        Self::List,
        Self::Scrape,
        Self::Page,
        Self::Unchecked,
        Self::Mined,
        Self::Implied,
        Self::Doubtful,
    ];

    pub fn of_source(source: &Source, project: &Project) -> Self {
        let format = source.id.format;
        match format {
            _ if format.is_table() => Self::Table,
            Format::Declarations => Self::Table,
            _ if source.is_stale(project) => Self::Unchecked,
            Format::FeatureList | Format::MetricList => Self::List,
            Format::Scrape => Self::Scrape,
            _ if format.holds_notes() => Self::Mined,
            _ => Self::Page,
        }
    }

    pub fn basis(self) -> Basis {
        match self {
            Self::Doubtful => Basis::Inferred,
            Self::Implied | Self::Mined => Basis::Mined,
            Self::Unchecked | Self::Page => Basis::Documented,
            Self::Scrape | Self::List | Self::Table => Basis::Verified,
        }
    }
}

impl<'a, T> Vote<'a, T> {
    /// A claim's vote, over the releases that the claim speaks of.
    pub fn new(case: &Case<'_>, evidence: Evidence<'a>, value: T) -> Option<Self> {
        let from = evidence.claim.minor()?;
        let through = match evidence.claim.observation().map(|observation| observation.reach) {
            Some(Reach::Through(last)) => last,
            Some(Reach::Open) => case.coverage.page_horizon().unwrap_or(from).max(from),
            Some(Reach::Release) | None => from,
        };
        let doubtful =
            evidence.claim.event().is_some_and(|event| event.confidence == Confidence::Doubtful);
        let strength = if doubtful {
            Strength::Doubtful
        } else {
            Strength::of_source(evidence.source, case.project)
        };
        Some(Self {
            value,
            from,
            through,
            strength,
            source: evidence.source,
            claim: Some(evidence.claim),
        })
    }

    /// A feature list's range is split where its backdated rows end, since those weigh less.
    fn split(self, project: &Project) -> impl Iterator<Item = Self> + use<'a, T>
    where
        T: Clone,
    {
        if self.source.id.format == Format::FeatureList
            && let Some(exact) = project.profile.feature_list_exact_from
            && let Some(last) = exact.previous()
            && self.from < exact
        {
            let emulated = Self {
                through: self.through.min(last),
                strength: Strength::Unchecked,
                ..self.clone()
            };
            let rest = (self.through >= exact).then_some(Self { from: exact, ..self });
            return std::iter::once(emulated).chain(rest);
        }
        std::iter::once(self).chain(None)
    }

    pub fn is_event(&self) -> bool {
        self.strength <= Strength::Mined
    }

    pub fn covers(&self, version: Minor) -> bool {
        (self.from..=self.through).contains(&version)
    }

    fn pr(&self) -> Option<u32> {
        self.claim?.event()?.pr
    }

    /// The patch of `version` that this vote speaks for, when that is later than x.y.0.
    pub fn patch(&self, version: Minor) -> Option<Release> {
        if self.strength < Strength::Mined || self.strength == Strength::Unchecked {
            return None;
        }
        let releases = [self.source.id.release, self.claim.and_then(|claim| claim.release)];
        let patch = releases
            .into_iter()
            .flatten()
            .find(|release| release.minor == version && release.is_patch());
        patch.map(Release::finished)
    }

    /// The greatest wins. A minor means its newest patch; then come strength, an import over a
    /// built-in fact, the later PR, the list nearest in time, and the range that starts later.
    pub fn rank(&self, version: Minor) -> impl Ord + use<T> {
        let imported = !self.source.builtin && !self.is_event();
        let start = if self.is_event() { None } else { self.claim.and_then(|claim| claim.release) };
        (
            self.patch(version),
            self.strength,
            imported,
            self.pr(),
            Reverse(self.source.minor()),
            self.from,
            start,
        )
    }
}

impl<T: ToString> Vote<'_, T> {
    pub fn position(&self) -> ConflictSide {
        ConflictSide {
            value: self.value.to_string(),
            basis: self.strength.max(Strength::Mined).basis(),
            source: self.source.id.to_string(),
            path: self.source.path.clone(),
            line: self.claim.map(|claim| claim.line),
            pr: self.pr(),
        }
    }
}

/// The votes on one field: what `observed` finds in observations and `told` in events.
pub fn collect<'a, T: Clone>(
    case: &Case<'a>,
    observed: impl Fn(&'a Observation) -> Option<T>,
    told: impl Fn(&'a EventClaim) -> Option<T>,
) -> Vec<Vote<'a, T>> {
    let observations = case
        .evidence
        .iter()
        .filter_map(|&evidence| Vote::new(case, evidence, observed(evidence.claim.observation()?)?))
        .flat_map(|vote| vote.split(case.project));
    let events =
        case.notes.all().filter_map(|note| Vote::new(case, note.evidence, told(note.told)?));
    observations.chain(events).collect()
}
