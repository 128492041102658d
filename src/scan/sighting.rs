//! A known name in a place that no finder took for a usage.

use strum::Display;

use super::owner::Owner;
use super::site::Site;
use crate::model::{Project, Subject};

#[derive(Clone, Debug)]
pub struct Sighting {
    pub site: Site,
    /// As written, with any `_bucket`, `_sum` or `_count`.
    pub subject: Subject,
    pub owner: Owner,
    /// `None` when nothing explains the name away.
    pub aside: Option<Aside>,
}

impl Sighting {
    pub fn aside_for(&self, project: &Project) -> Option<Aside> {
        self.aside.or(self.owner.program.is_foreign_to(project).then_some(Aside::OtherProgram))
    }
}

/// Why a name sets nothing and queries nothing. Each ends the sentence "It is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Aside {
    #[strum(to_string = "in a comment")]
    Comment,
    #[strum(to_string = "in prose, documentation or a log")]
    Prose,
    #[strum(to_string = "in a schema")]
    Schema,
    #[strum(to_string = "in an annotation or a status")]
    Annotation,
    #[strum(to_string = "a label's value")]
    LabelValue,
    #[strum(to_string = "in a list of what to drop or exclude")]
    Dropped,
    #[strum(to_string = "searched for or taken away")]
    Removal,
    #[strum(to_string = "a series that the files record themselves")]
    Recorded,
    #[strum(to_string = "in sample data")]
    Sample,
    #[strum(to_string = "another program's")]
    OtherProgram,
    #[strum(to_string = "a word with another meaning here")]
    OtherMeaning,
    #[strum(to_string = "in a library's source code")]
    Vendored,
}
