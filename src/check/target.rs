//! One cluster's move from one version to another.

use crate::model::{Minor, Subject};

#[derive(Clone, Debug)]
pub struct Target {
    pub from: Option<Minor>,
    pub to: Minor,
    /// Names of gates and metrics to say nothing about.
    pub ignore: Vec<String>,
}

impl Target {
    pub fn ignores(&self, name: &str) -> bool {
        self.ignore.iter().any(|given| given == name || Subject::series_base(given) == Some(name))
    }
}
