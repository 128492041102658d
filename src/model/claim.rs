//! What one source says about one subject.

use borsh::{BorshDeserialize, BorshSerialize};
use strum::{Display, EnumString, IntoStaticStr};

use super::{Minor, Need, Release, Stage, Subject};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Claim {
    pub subject: Subject,
    /// The name as the source spells it.
    pub written: String,
    /// When the statement holds, or starts to. Details may hold at no particular release.
    pub release: Option<Release>,
    /// Counted from 1. A mined claim has the line of its note.
    pub line: u32,
    pub says: Statement,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Statement {
    Event(EventClaim),
    Observation(Observation),
    Details(Details),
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
    IntoStaticStr,
    BorshSerialize,
    BorshDeserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    /// Introduced, at a stage that is not stated.
    Added,
    Alpha,
    Beta,
    Ga,
    Deprecated,
    DefaultOn,
    DefaultOff,
    Locked,
    Unlocked,
    LabelsChanged,
    Hidden,
    /// Belongs to the old name, whose `replacement` is the new one.
    Renamed,
    Removed,
}

/// A doubtful claim never removes or locks anything.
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
    IntoStaticStr,
    BorshSerialize,
    BorshDeserialize,
)]
#[strum(serialize_all = "lowercase")]
pub enum Confidence {
    Doubtful,
    Confident,
}

/// "It went beta": mined from a note.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct EventClaim {
    pub event: Event,
    pub pr: Option<u32>,
    pub sigs: Vec<String>,
    /// The name of the mining rule.
    pub rule: String,
    pub confidence: Confidence,
    /// The new name after a rename, or what to use in place of a deprecated or removed subject.
    pub replacement: Option<String>,
}

/// "It exists, and is beta, on and unlocked." A field left `None` is not stated.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize,
)]
pub struct Observation {
    pub reach: Reach,
    /// The source says that the subject was introduced at this release.
    pub introduces: bool,
    /// The source says that the subject is gone after this range.
    pub then_removed: bool,
    pub stage: Option<Stage>,
    pub default: Option<bool>,
    pub locked: Option<bool>,
    pub deprecated_in: Option<Minor>,
    /// False for a metric that is declared but hidden.
    pub served: Option<bool>,
    /// `counter`, `gauge`, `histogram` and so on.
    pub metric_type: Option<String>,
    /// Sorted.
    pub labels: Option<Vec<String>>,
    /// The components that hold a metric's declaration.
    pub components: Vec<String>,
}

/// How far past its claim's release an observation holds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize,
)]
pub enum Reach {
    /// A snapshot of one release.
    #[default]
    Release,
    Through(Minor),
    /// Up to the newest version that any page names.
    Open,
}

/// Facts about a subject other than its stage and default, such as its KEP and SIG.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize,
)]
pub struct Details {
    pub kep: Option<u32>,
    /// The KEP was withdrawn, rejected or replaced.
    pub abandoned: bool,
    /// The KEP's title opens with the gate's name or initials, so it is likely the gate's own.
    pub namesake: bool,
    pub sig: Option<String>,
    pub components: Vec<String>,
    pub former_names: Vec<String>,
    /// What to use once this name is gone.
    pub replacement: Option<String>,
    /// Gates that must be on for this one to be on, at the claim's release.
    pub requires: Vec<String>,
    /// The APIs and fields that a gate goes with, at the claim's release.
    pub needs: Vec<Need>,
    pub announces: Option<Announcement>,
    /// A metric's help text. The built-in facts hold none.
    pub help: Option<String>,
}

/// Cites a note for an event that other evidence already shows: "#123 announced the beta".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Announcement {
    pub event: Event,
    pub pr: u32,
}

impl Claim {
    /// A claim that spells its subject correctly.
    pub fn new(subject: Subject, release: Option<Release>, line: u32, says: Statement) -> Self {
        Self { written: subject.name.clone(), subject, release, line, says }
    }

    pub fn is_help(&self) -> bool {
        self.details().is_some_and(|details| details.help.is_some())
    }

    pub fn minor(&self) -> Option<Minor> {
        self.release.map(|release| release.minor)
    }

    pub fn event(&self) -> Option<&EventClaim> {
        match &self.says {
            Statement::Event(event) => Some(event),
            _ => None,
        }
    }

    pub fn observation(&self) -> Option<&Observation> {
        match &self.says {
            Statement::Observation(observation) => Some(observation),
            _ => None,
        }
    }

    pub fn details(&self) -> Option<&Details> {
        match &self.says {
            Statement::Details(details) => Some(details),
            _ => None,
        }
    }
}

impl Statement {
    /// A metric's help text, on one line, unless it is blank.
    pub fn help(text: &str) -> Option<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty())
            .then(|| Self::Details(Details { help: Some(text), ..Details::default() }))
    }
}

impl Observation {
    pub fn add_label(&mut self, label: String) {
        let labels = self.labels.get_or_insert_default();
        if let Err(position) = labels.binary_search(&label) {
            labels.insert(position, label);
        }
    }
}

impl Event {
    /// The stage that this event enters.
    pub fn stage(self) -> Option<Stage> {
        match self {
            Self::Alpha => Some(Stage::Alpha),
            Self::Beta => Some(Stage::Beta),
            Self::Ga => Some(Stage::Ga),
            Self::Deprecated => Some(Stage::Deprecated),
            _ => None,
        }
    }

    pub fn ends_name(self) -> bool {
        matches!(self, Self::Removed | Self::Renamed)
    }
}

impl From<Stage> for Event {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Alpha => Self::Alpha,
            Stage::Beta => Self::Beta,
            Stage::Ga => Self::Ga,
            Stage::Deprecated => Self::Deprecated,
        }
    }
}
