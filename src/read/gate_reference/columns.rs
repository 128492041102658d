//! What each column of a gate table holds, by its header.

use super::row::StepKind;
use crate::model::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableColumn {
    /// "Feature gate", "Flag".
    Gate,
    /// "Feature" or "Name", which is prose where a `Gate` column stands beside it.
    Feature,
    Default,
    Stage,
    /// When the row's stage began.
    Since,
    Until,
    /// When the gate was added, whatever its stage is now.
    Introduced,
    /// "Beta release", "Removed in".
    Dates(StepKind),
    Other,
}

impl TableColumn {
    pub fn of(header: &str) -> Self {
        let header = header.to_lowercase();
        let words = header.split(|c: char| !c.is_alphanumeric());
        let is_filler = |word: &&str| {
            matches!(*word, "" | "in" | "version" | "release" | "value" | "current" | "by" | "the")
        };
        let words: Vec<&str> = words.filter(|word| !is_filler(word)).collect();
        match words[..] {
            [.., "gate" | "gates" | "featuregate" | "flag"]
            | [.., "gate" | "featuregate" | "flag", "name" | "id"] => Self::Gate,
            ["feature" | "features" | "name" | "id"] | ["feature", "name" | "id"] => Self::Feature,
            ["default", ..] | ["enabled", "default"] => Self::Default,
            [.., "stage" | "status" | "maturity" | "stability" | "phase" | "state" | "level"]
                if words.len() == 1 || change(words[0]).is_none() =>
            {
                Self::Stage
            }
            ["since"] => Self::Since,
            ["until" | "to" | "till"] => Self::Until,
            ["from" | "introduced" | "added" | "available", ..] => Self::Introduced,
            [word] | [word, "since" | "from" | "stage"] | ["since" | "graduated", word] => {
                change(word).map_or(Self::Other, Self::Dates)
            }
            _ => Self::Other,
        }
    }
}

/// A stage, or removal, by its word in lower case.
pub fn change(word: &str) -> Option<StepKind> {
    Some(match word {
        "removed" | "removal" | "dropped" => StepKind::Removed,
        "experimental" => StepKind::Entered(Stage::Alpha),
        "graduated" => StepKind::Entered(Stage::Ga),
        _ => StepKind::Entered(word.parse().ok()?),
    })
}
