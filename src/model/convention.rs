//! How a project treats its gates, where its sources do not say so gate by gate.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString, VariantNames};

/// Rows of `project,repository,conventions`. The last is for every other project.
const BUILT_IN: &str = include_str!("../../data/conventions.csv");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Convention {
    /// From the first note that names it a gate is alpha and off, or beta if it is on.
    StartsAsAlpha,
    BetaIsOn,
    GaIsLocked,
    /// The release in which a gate goes GA no longer accepts its name.
    GaIsRefused,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conventions(BTreeSet<Convention>);

impl Conventions {
    /// A project's conventions in `data/conventions.csv`, used until a user sets others.
    pub fn built_in(name: &str, repository: Option<&str>) -> Self {
        let mut rows = BUILT_IN.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
        let row = rows.find(|row| row[0] == name || Some(row[1]) == repository || row[0] == "*");
        row.and_then(|row| row[2].parse().ok()).expect("a test reads every row")
    }

    pub fn has(&self, convention: Convention) -> bool {
        self.0.contains(&convention)
    }
}

impl FromStr for Conventions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = text.split([',', ' ']).filter(|name| !matches!(*name, "" | "none"));
        let convention = |name: &str| {
            name.parse().map_err(|_| {
                let known = Convention::VARIANTS.join(", ");
                format!("{name:?} is not a convention; there are {known}, and none")
            })
        };
        names.map(convention).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Conventions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.0.iter().map(Convention::to_string).collect();
        if names.is_empty() { out.write_str("none") } else { out.write_str(&names.join(",")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name_and_by_its_repository() {
        for row in BUILT_IN.lines().skip(1) {
            let [name, repository, listed] = row.split(',').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            for found in
                [Conventions::built_in(name, None), Conventions::built_in("own", Some(repository))]
            {
                assert_eq!(found.to_string(), listed.replace(' ', ","));
            }
        }
    }
}
