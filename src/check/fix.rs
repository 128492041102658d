//! What to do about a finding, and when. The English is rendered from it.

use std::fmt;

use serde::{Serialize, Serializer};
use strum::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum When {
    /// The change is right on the running version too.
    Before,
    /// It must ship in the same step as the upgrade.
    With,
    /// It waits until every component runs the target.
    After,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Remedy {
    /// Delete the usage's entry.
    Delete,
    /// Write this in place of the entry's value.
    SetValue(bool),
    /// Write this in place of the entry's name.
    Respell(String),
    /// Drop this prefix, and its colon, from the entry.
    DropPrefix(String),
    /// Add all these `name=value` entries to the usage's own list.
    Add(Vec<String>),
    /// Query this metric. A series keeps its `_bucket`, `_sum` or `_count`.
    Rename(String),
    /// The same, where each version serves one of the names, so that only an `or` suits both.
    Either(String),
    /// Add this metric to the list of names to keep.
    Keep(String),
    /// Add this group and version to the component's `--runtime-config`.
    EnableApi(String),
    /// Only a person can make the change.
    Advice(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub remedy: Remedy,
    pub when: When,
    /// Even when it is made on time, the cluster then does something else than the file asked.
    pub changes_behaviour: bool,
    /// How it changes behaviour, or why it does not.
    pub reason: Option<String>,
    pub proof: Proof,
    pub is_rollback: bool,
}

/// Whether the edit was shown to change nothing else, for any cluster. `fix` finds this out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Proof {
    Untried,
    Safe,
    /// With the reason.
    Failed(String),
}

impl Remedy {
    /// What it did, for a list of fixes.
    pub fn action(&self) -> String {
        match self {
            Self::Delete => "deleted".to_owned(),
            Self::Respell(name) | Self::Rename(name) => format!("renamed to `{name}`"),
            Self::SetValue(value) => format!("value written as {value}"),
            Self::DropPrefix(prefix) => format!("dropped the `{prefix}:`"),
            Self::Add(entries) => format!("added {}", entries.join(", added ")),
            Self::EnableApi(api) => format!("added {api}=true to the runtime config"),
            Self::Either(new) => format!("queried as an `or` with `{new}`"),
            Self::Keep(new) => format!("`{new}` kept too"),
            Self::Advice(text) => text.clone(),
        }
    }

    /// The names that it brings into a file.
    pub fn written_names(&self) -> Vec<&str> {
        match self {
            Self::Respell(name)
            | Self::Rename(name)
            | Self::Either(name)
            | Self::Keep(name)
            | Self::EnableApi(name) => vec![name],
            Self::Add(entries) => entries.iter().filter_map(|it| it.split('=').next()).collect(),
            Self::Delete | Self::SetValue(_) | Self::DropPrefix(_) | Self::Advice(_) => Vec::new(),
        }
    }
}

impl When {
    /// For a change that the target cannot do without.
    pub fn at_the_latest_with(is_right_now: bool) -> Self {
        if is_right_now { Self::Before } else { Self::With }
    }
}

impl Fix {
    pub fn new(remedy: Remedy, when: When) -> Self {
        Self {
            remedy,
            when,
            changes_behaviour: false,
            reason: None,
            proof: Proof::Untried,
            is_rollback: false,
        }
    }

    pub fn advice(text: impl Into<String>, when: When) -> Self {
        Self::new(Remedy::Advice(text.into()), when)
    }

    /// What the move is called.
    pub fn step(&self) -> &'static str {
        if self.is_rollback { "rollback" } else { "upgrade" }
    }

    /// As the end of a sentence.
    pub fn timing(&self) -> String {
        match self.when {
            When::Before => {
                format!("before the {}; it is right on the running version too", self.step())
            }
            When::With => format!("in the same step as the {}", self.step()),
            When::After => "after every component runs the target".to_owned(),
        }
    }

    pub fn needed_api(&self) -> Option<&str> {
        if let Remedy::EnableApi(api) = &self.remedy { Some(api) } else { None }
    }

    /// Nothing that the rules know of speaks against deleting it now.
    pub fn is_idle_deletion(&self) -> bool {
        self.remedy == Remedy::Delete && self.when == When::Before && !self.changes_behaviour
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    pub fn changing(self, how: impl Into<String>) -> Self {
        Self { changes_behaviour: true, ..self.because(how) }
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = self.step();
        match &self.remedy {
            Remedy::Delete => match (self.when, self.changes_behaviour) {
                (When::Before, true) => out.write_str("deleting it changes behaviour"),
                (When::Before, false) => out.write_str(match self.proof {
                    Proof::Safe => "safe to delete",
                    Proof::Untried => "delete it",
                    Proof::Failed(_) => "delete it with care",
                }),
                (when, true) => write!(out, "delete it {when} the {step}, which changes behaviour"),
                (when, false) => write!(out, "delete it {when} the {step}, and not before"),
            },
            Remedy::SetValue(value) => write!(out, "write {value}, without quotes"),
            Remedy::Respell(name) => write!(out, "did you mean `{name}`?"),
            Remedy::DropPrefix(prefix) => write!(out, "drop the `{prefix}:`"),
            Remedy::Add(entries) => write!(out, "set {}", entries.join(" and ")),
            Remedy::Rename(name) => write!(out, "use `{name}` instead"),
            Remedy::Either(name) => {
                write!(out, "use `{name}` instead with the {step}, or both names in an `or` before")
            }
            Remedy::Keep(name) => write!(out, "keep `{name}` too"),
            Remedy::EnableApi(api) => write!(out, "add `{api}=true` to --runtime-config"),
            Remedy::Advice(text) => write!(out, "{text}"),
        }?;
        let separator = match self.remedy {
            Remedy::Delete => ":",
            Remedy::Respell(_) => "",
            _ => ";",
        };
        self.reason.iter().try_for_each(|reason| write!(out, "{separator} {reason}"))?;
        match &self.proof {
            Proof::Failed(reason) => write!(out, "; {reason}"),
            Proof::Safe | Proof::Untried => Ok(()),
        }
    }
}

impl Serialize for Fix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
