//! What ties a gate to the other start-up settings.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use borsh::{BorshDeserialize, BorshSerialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Need {
    Api(ApiNeed),
    Field(FieldNeed),
}

/// While the gate is on, kube-apiserver must serve one of these APIs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct ApiNeed {
    /// The one to recommend is first.
    pub any_of: Vec<String>,
    /// Without one the server exits or never gets ready. Otherwise the gate just does nothing.
    pub fails: bool,
}

/// While the gate is off, a component refuses this field of its configuration file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct FieldNeed {
    pub component: String,
    /// Keys joined by dots.
    pub path: String,
    pub when: Trigger,
}

/// Which values of a field need the gate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Trigger {
    /// Any but the zero value of its type.
    Set,
    True,
    Equals(String),
    /// A map in which this key is left out, or has another value than this.
    Unless {
        key: String,
        value: String,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub struct NeedError(String);

impl FieldNeed {
    /// The gates and fields of `data/field-gates.csv`, which hold wherever the gate exists.
    pub fn in_every_release() -> &'static [(&'static str, Self)] {
        static ROWS: LazyLock<Vec<(&str, FieldNeed)>> = LazyLock::new(|| {
            let row = |line: &'static str| {
                let [gate, component, path, when] = Vec::from_iter(line.split(','))[..] else {
                    return None;
                };
                Some((
                    gate,
                    FieldNeed {
                        component: component.into(),
                        path: path.into(),
                        when: when.parse().ok()?,
                    },
                ))
            };
            let lines = include_str!("../../data/field-gates.csv").lines().skip(1);
            lines.map(|line| row(line).expect("every build reads data/field-gates.csv")).collect()
        });
        &ROWS
    }

    /// The path, with its value where only one needs the gate.
    pub fn title(&self) -> String {
        let path = &self.path;
        match &self.when {
            Trigger::Set => path.clone(),
            Trigger::True => format!("{path}=true"),
            Trigger::Equals(value) => format!("{path}={value}"),
            Trigger::Unless { key, value } => format!("{path} without {key}={value}"),
        }
    }
}

impl FromStr for Trigger {
    type Err = NeedError;

    fn from_str(text: &str) -> Result<Self, NeedError> {
        if let Some((key, value)) = text.strip_prefix("unless:").and_then(|it| it.split_once('=')) {
            return Ok(Self::Unless { key: key.to_owned(), value: value.to_owned() });
        }
        let is_word = |value: &&str| !value.is_empty() && value.chars().all(char::is_alphanumeric);
        match text.strip_prefix('=').filter(is_word) {
            Some(value) => Ok(Self::Equals(value.to_owned())),
            None if text.eq_ignore_ascii_case("set") => Ok(Self::Set),
            None if text.eq_ignore_ascii_case("true") => Ok(Self::True),
            None => Err(NeedError(format!(
                "{text:?} is none of set, true, =VALUE and unless:KEY=VALUE"
            ))),
        }
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set => out.write_str("set"),
            Self::True => out.write_str("true"),
            Self::Equals(value) => write!(out, "={value}"),
            Self::Unless { key, value } => write!(out, "unless:{key}={value}"),
        }
    }
}

/// As it is stored: `fails A B`, `inert A`, or `field COMPONENT PATH WHEN`.
impl fmt::Display for Need {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Api(ApiNeed { any_of, fails }) => {
                write!(out, "{} {}", if *fails { "fails" } else { "inert" }, any_of.join(" "))
            }
            Self::Field(FieldNeed { component, path, when }) => {
                write!(out, "field {component} {path} {when}")
            }
        }
    }
}

impl FromStr for Need {
    type Err = NeedError;

    fn from_str(text: &str) -> Result<Self, NeedError> {
        match &text.split(' ').collect::<Vec<_>>()[..] {
            ["field", component, path, when] => Ok(Self::Field(FieldNeed {
                component: (*component).to_owned(),
                path: (*path).to_owned(),
                when: when.parse()?,
            })),
            [effect @ ("fails" | "inert"), apis @ ..] if !apis.is_empty() => {
                Ok(Self::Api(ApiNeed {
                    any_of: apis.iter().map(|&api| api.to_owned()).collect(),
                    fails: *effect == "fails",
                }))
            }
            _ => Err(NeedError(format!("{text:?} is not a need of a gate"))),
        }
    }
}

impl fmt::Display for NeedError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for NeedError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_need_survives_being_stored() {
        for text in ["fails a/v1 a/v2", "inert a/v1", "field kubelet a.b =json", "field x y set"] {
            assert_eq!(text.parse::<Need>().unwrap().to_string(), text);
        }
        for text in ["", "fails", "field kubelet a.b", "field kubelet a.b maybe"] {
            assert!(text.parse::<Need>().is_err(), "{text}");
        }
    }
}
