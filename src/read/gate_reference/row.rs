//! What one row of a reference says of a gate.

use crate::model::{Minor, Stage};

#[derive(Clone, Debug, Default)]
pub struct ReferenceRow {
    pub name: String,
    pub line: u32,
    /// The steps that the row dates.
    pub steps: Vec<GateStep>,
    /// How the gate stands as of the reference, where the row does not say since when.
    pub present: Option<Present>,
}

#[derive(Clone, Copy, Debug)]
pub struct GateStep {
    pub from: Minor,
    pub until: Option<Minor>,
    pub change: StepKind,
    pub default: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepKind {
    /// At a stage that is not stated.
    Introduced,
    Entered(Stage),
    Removed,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Present {
    pub stage: Option<Stage>,
    pub default: Option<bool>,
}

impl ReferenceRow {
    /// A row that gives a gate's first version, and its stage today. Only an alpha gate is sure to
    /// have had that stage all along.
    pub fn of_lifetime(name: String, line: u32, from: Option<Minor>, present: Present) -> Self {
        let (change, default) = match present.stage {
            Some(Stage::Alpha) => (StepKind::Entered(Stage::Alpha), present.default),
            _ => (StepKind::Introduced, None),
        };
        let steps = from.map(|from| GateStep { from, until: None, change, default });
        Self { name, line, steps: steps.into_iter().collect(), present: Some(present) }
    }

    pub fn versions(&self) -> impl Iterator<Item = Minor> {
        self.steps.iter().map(|step| step.from)
    }
}
