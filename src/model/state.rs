//! Where a subject stands at one minor version, and on what evidence.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::Minor;

/// A gate's stage or a metric's stability.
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
    VariantArray,
    BorshSerialize,
    BorshDeserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Stage {
    Alpha,
    Beta,
    #[strum(to_string = "ga", serialize = "stable")]
    Ga,
    Deprecated,
}

/// Weakest first, so that the stronger basis is the greater.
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
pub enum Basis {
    /// No source says so: it is carried over from other releases, or follows from policy.
    Inferred,
    /// A changelog.
    Mined,
    /// The website's pages.
    Documented,
    /// A gate table, upstream's generated lists or a scrape.
    Verified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, BorshSerialize, BorshDeserialize)]
pub struct Fact<T> {
    pub value: T,
    pub basis: Basis,
}

/// A subject at a minor in which it exists. `None` is unknown, or does not apply to the kind.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct State {
    pub version: Minor,
    pub exists: Basis,
    pub stage: Option<Fact<Stage>>,
    pub default: Option<Fact<bool>>,
    pub locked: Option<Fact<bool>>,
    pub deprecated_in: Option<Fact<Minor>>,
    /// False for a metric that is listed but hidden.
    pub served: Option<Fact<bool>>,
    pub labels: Option<Fact<Arc<[String]>>>,
}

impl Stage {
    /// The stage as a sentence names it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Ga => "GA",
            other => other.into(),
        }
    }
}

impl<T> Fact<T> {
    pub fn new(value: T, basis: Basis) -> Self {
        Self { value, basis }
    }
}

impl State {
    pub fn new(version: Minor, exists: Basis) -> Self {
        Self {
            version,
            exists,
            stage: None,
            default: None,
            locked: None,
            deprecated_in: None,
            served: None,
            labels: None,
        }
    }

    pub fn stage(&self) -> Option<Stage> {
        self.stage.map(|fact| fact.value)
    }

    pub fn default_value(&self) -> Option<bool> {
        self.default.map(|fact| fact.value)
    }

    pub fn is_locked(&self) -> Option<bool> {
        self.locked.map(|fact| fact.value)
    }

    pub fn is_served(&self) -> Option<bool> {
        self.served.map(|fact| fact.value)
    }

    /// Whether `next` is this same state, one minor later.
    pub fn goes_on_as(&self, next: &Self) -> bool {
        *next == Self { version: self.version.next(), ..self.clone() }
    }

    /// The weakest basis among the known fields.
    pub fn basis(&self) -> Basis {
        let flags =
            [self.default, self.locked, self.served].map(|fact| fact.map(|fact| fact.basis));
        let others = [self.stage.map(|fact| fact.basis), self.deprecated_in.map(|fact| fact.basis)];
        flags.into_iter().chain(others).flatten().fold(self.exists, Basis::min)
    }
}

/// Packs a subject's states. Most repeat the one before, so each run of them is written once.
pub(super) mod runs {
    use std::io::{Read, Result, Write};

    use super::{BorshDeserialize, BorshSerialize, State};

    pub fn write(states: &[State], out: &mut impl Write) -> Result<()> {
        let runs = states.chunk_by(State::goes_on_as).map(|run| (&run[0], run.len() as u16));
        Vec::from_iter(runs).serialize(out)
    }

    pub fn read(input: &mut impl Read) -> Result<Vec<State>> {
        let runs = Vec::<(State, u16)>::deserialize_reader(input)?;
        let mut states = Vec::with_capacity(runs.iter().map(|run| usize::from(run.1)).sum());
        for (first, length) in runs {
            let later = |step| State { version: first.version.plus(step), ..first.clone() };
            states.extend((0..length).map(later));
        }
        Ok(states)
    }
}
