//! One subject's evidence, and the releases that it is resolved over.

use super::notes::Notes;
use crate::model::{Coverage, Evidence, Minor, Project, Subject};

pub struct Case<'a> {
    pub subject: &'a Subject,
    pub evidence: &'a [Evidence<'a>],
    pub notes: Notes<'a>,
    pub coverage: &'a Coverage,
    pub project: &'a Project,
}

impl Case<'_> {
    pub fn versions(&self) -> &[Minor] {
        self.coverage.versions()
    }
}
