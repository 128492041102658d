//! Everything that is known about one subject, once its claims are resolved.

use std::collections::{BTreeMap, BTreeSet};

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use strum::{Display, EnumString};

use super::state::runs;
use super::{
    Basis, Confidence, Details, Event, Evidence, Minor, Need, Release, Stage, State, Subject,
    Version,
};

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Timeline {
    pub subject: Subject,
    /// One for each minor in which the subject exists, as of its newest patch, oldest first.
    #[borsh(serialize_with = "runs::write", deserialize_with = "runs::read")]
    pub states: Vec<State>,
    /// Where earlier patches of a minor differ from its newest, oldest first.
    pub early: Vec<EarlyState>,
    /// The minors in which it is known not to exist.
    pub absences: BTreeMap<Minor, Basis>,
    pub transitions: Vec<Transition>,
    pub conflicts: Vec<Conflict>,
    /// `requires` is as of the newest release that states it; see [`Timeline::requires_at`].
    pub details: Details,
    /// Each gate that it requires, with the minor of the list that says so. Sorted.
    pub requirements: Vec<(Minor, String)>,
    /// How well `details.replacement` is known.
    pub replacement_basis: Option<Basis>,
    pub metric_type: Option<String>,
    /// Every KEP that lists it; `details.kep` is the main one.
    pub keps: BTreeSet<u32>,
    /// Of its own KEP, if that lists it.
    pub kep_title: Option<String>,
    /// The APIs and fields that a gate goes with, by the newest table of each minor.
    pub needs: Vec<(Minor, Need)>,
    /// All that notes say happened to it, whether or not the states agree. Oldest first.
    pub noted: Vec<NotedEvent>,
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct NotedEvent {
    pub version: Minor,
    pub event: Event,
    pub confidence: Confidence,
    pub pr: Option<u32>,
    pub replacement: Option<String>,
}

/// What held in the patches of a minor that came before `until`.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct EarlyState {
    pub until: Release,
    /// `None` when the subject was not there.
    pub state: Option<State>,
    pub exists: Basis,
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Transition {
    pub version: Minor,
    /// The tag, when it came after x.y.0.
    pub patch: Option<Release>,
    pub event: Event,
    /// How well it is known that this happened at this version.
    pub basis: Basis,
    /// The release note that announces it.
    pub citation: Option<Citation>,
}

#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Citation {
    pub pr: Option<u32>,
    pub release: Release,
    /// The file that holds its text; `None` for a built-in note, which has none.
    pub imported_from: Option<String>,
    pub line: u32,
}

/// Two sources that disagree about one field at one minor.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Conflict {
    pub version: Minor,
    pub field: Field,
    pub winner: ConflictSide,
    pub loser: ConflictSide,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    BorshSerialize,
    BorshDeserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Exists,
    Stage,
    Default,
    Locked,
    DeprecatedIn,
}

/// One side of a conflict.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, BorshSerialize, BorshDeserialize,
)]
pub struct ConflictSide {
    pub value: String,
    pub basis: Basis,
    /// The source's identity, such as `gate-table:v1.33.4`.
    pub source: String,
    pub path: String,
    /// `None` when the evidence is that a complete list lacks the name.
    pub line: Option<u32>,
    pub pr: Option<u32>,
}

/// The answer to "is it there at this version?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing<'a> {
    Present(&'a State),
    /// Absent, and there in an earlier minor. `since` is the first minor without it.
    Removed {
        since: Minor,
        basis: Basis,
    },
    /// Absent, and there in a later minor only.
    NotYet {
        first: Minor,
        basis: Basis,
    },
    /// Absent, and in no minor that is known.
    Never {
        basis: Basis,
    },
    Unknown,
}

impl Citation {
    pub fn new(
        Evidence { claim, source }: Evidence<'_>,
        release: Release,
        pr: Option<u32>,
    ) -> Self {
        let imported_from = (!source.builtin).then(|| source.path.clone());
        Self { pr, release, imported_from, line: claim.line }
    }
}

impl Transition {
    /// When it came, as a sentence gives it: the tag of a patch, else the minor.
    pub fn at(&self) -> Version {
        self.patch.map_or(self.version.into(), Version::from)
    }

    /// The first release that has it.
    pub fn release(&self) -> Release {
        self.patch.unwrap_or(Release::first(self.version))
    }

    /// An upgrade from `from` to `to` meets it.
    pub fn is_between(&self, from: impl Into<Version>, to: impl Into<Version>) -> bool {
        !from.into().includes(self.release()) && to.into().includes(self.release())
    }

    pub fn pr(&self) -> Option<u32> {
        self.citation.as_ref()?.pr
    }
}

impl Timeline {
    pub fn blank(subject: Subject) -> Self {
        Self {
            subject,
            states: Vec::new(),
            early: Vec::new(),
            absences: BTreeMap::new(),
            transitions: Vec::new(),
            conflicts: Vec::new(),
            details: Details::default(),
            requirements: Vec::new(),
            replacement_basis: None,
            metric_type: None,
            keps: BTreeSet::new(),
            kep_title: None,
            needs: Vec::new(),
            noted: Vec::new(),
        }
    }

    /// The gate is gone at `version` because its feature is on for good: it was GA, or locked on.
    pub fn feature_stays(&self, version: impl Into<Version>) -> bool {
        let Standing::Removed { since, .. } = self.standing(version) else { return false };
        let Some(last) = self.states.iter().rfind(|state| state.version < since) else {
            return false;
        };
        let is_settled = self.last(Event::Ga, since).is_some()
            || last.stage() == Some(Stage::Ga)
            || last.is_locked() == Some(true);
        self.subject.kind.is_gate() && is_settled && last.default_value() != Some(false)
    }

    /// False for a name that a note mentions but no release ever had, such as a typo.
    pub fn is_real(&self) -> bool {
        !self.states.is_empty() || !self.transitions.is_empty()
    }

    fn early_state(&self, version: Version) -> Option<&EarlyState> {
        let ends_later = |early: &&EarlyState| {
            early.until.minor == version.minor() && !version.includes(early.until)
        };
        self.early.iter().find(ends_later)
    }

    pub fn state(&self, version: impl Into<Version>) -> Option<&State> {
        let version = version.into();
        if let Some(early) = self.early_state(version) {
            return early.state.as_ref();
        }
        let index = self.states.binary_search_by_key(&version.minor(), |state| state.version);
        index.ok().map(|index| &self.states[index])
    }

    /// How well it is known that the subject is not there, if it is not.
    pub fn absence(&self, version: impl Into<Version>) -> Option<Basis> {
        let version = version.into();
        match self.early_state(version) {
            Some(early) => early.state.is_none().then_some(early.exists),
            None => self.absences.get(&version.minor()).copied(),
        }
    }

    pub fn standing(&self, version: impl Into<Version>) -> Standing<'_> {
        let version = version.into();
        if let Some(state) = self.state(version) {
            return Standing::Present(state);
        }
        let Some(basis) = self.absence(version) else {
            return Standing::Unknown;
        };
        match (self.last(Event::Removed, version), self.first_after(version)) {
            (Some(removal), _) => Standing::Removed { since: removal.version, basis },
            (None, Some(first)) => Standing::NotYet { first: first.minor(), basis },
            (None, None) => Standing::Never { basis },
        }
    }

    /// The first release that has a subject which `version` lacks: a patch's tag, else a minor.
    pub fn first_after(&self, version: impl Into<Version>) -> Option<Version> {
        let from = version.into().minor();
        let minor = self.states.iter().find(|state| state.version >= from)?.version;
        let without = self.early.iter().rfind(|it| it.until.minor == minor && it.state.is_none());
        Some(without.map_or(minor.into(), |early| early.until.into()))
    }

    /// It exists at `version`, and is not hidden there.
    pub fn is_served(&self, version: impl Into<Version>) -> bool {
        self.state(version).is_some_and(|state| state.is_served() != Some(false))
    }

    /// The newest labels that are known, up to `version`.
    pub fn labels_at(&self, version: impl Into<Version>) -> Option<&[String]> {
        let minor = version.into().minor();
        let mut states = self.states.iter().rev().filter(|state| state.version <= minor);
        states.find_map(|state| Some(&*state.labels.as_ref()?.value))
    }

    /// It may be a histogram or summary, whose series end in `_bucket`, `_sum` and `_count`.
    pub fn has_series(&self) -> bool {
        !matches!(self.metric_type.as_deref(), Some("counter" | "gauge"))
    }

    /// The newest transition of this kind at or before `version`.
    pub fn last(&self, event: Event, version: impl Into<Version>) -> Option<&Transition> {
        let version = version.into();
        self.transitions.iter().rfind(|it| it.event == event && version.includes(it.release()))
    }

    /// Its first minor, unless it is only first seen there and may be older.
    pub fn introduction(&self) -> Option<Minor> {
        let first = self.states.first()?.version;
        let was_absent = first.previous().is_some_and(|before| self.absences.contains_key(&before));
        let arrives = |step: &Transition| {
            step.version == first && matches!(step.event, Event::Added | Event::Alpha)
        };
        (was_absent || self.transitions.iter().any(arrives)).then_some(first)
    }

    pub fn first(&self, event: Event) -> Option<&Transition> {
        self.transitions.iter().find(|step| step.event == event)
    }

    /// The gates that this one needs, as the dependency list of `listed` states them.
    /// [`super::Coverage::dependency_list`] finds the list that applies to a version.
    pub fn requires_at(&self, listed: Minor) -> Vec<&str> {
        let here = self.requirements.iter().filter(|(minor, _)| *minor == listed);
        here.map(|(_, name)| name.as_str()).collect()
    }
}
