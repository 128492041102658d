//! One thing that `check` has to say.

use serde::Serialize;

use super::fix::Fix;
use super::problem::Problem;
use super::rule::{Rule, Severity};
use crate::model::{Basis, Kind, Minor};
use crate::query::Row;
use crate::scan::usage::Site;
use crate::scan::{Place, ScannedFile};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub rule: &'static Rule,
    pub kind: Kind,
    /// Empty for the summary of defaults, which is about many gates.
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    #[serde(skip)]
    #[expect(dead_code)]
    pub site: Site,
    pub component: Option<String>,
    /// The version from which the finding holds.
    pub version: Minor,
    pub basis: Basis,
    /// False when the same was already true at `--from`.
    pub new: bool,
    pub message: String,
    pub fix: Fix,
    pub evidence: Option<String>,
    /// Why something that would break is only a warning.
    pub doubt: Option<String>,
}

impl Row for Finding {
    const COLUMNS: &[&str] = &[
        "severity",
        "rule",
        "kind",
        "name",
        "path",
        "line",
        "column",
        "component",
        "version",
        "basis",
        "new",
        "message",
        "fix",
        "evidence",
        "doubt",
    ];
}

impl Finding {
    pub(super) fn new(problem: Problem, file: Option<&ScannedFile>, new: bool) -> Self {
        let (severity, breaks) = (problem.severity(), problem.breaks());
        let is_inferred = problem.basis == Basis::Inferred;
        let problem = problem.doubted_if(is_inferred, "no source states this; it is inferred");
        Self {
            severity,
            rule: problem.rule,
            kind: problem.subject.kind,
            name: problem.subject.name,
            place: file.map_or_else(Place::default, |file| file.place(&problem.site.name)),
            site: problem.site,
            component: problem.component,
            version: problem.version,
            basis: problem.basis,
            new,
            message: problem.message,
            fix: problem.fix,
            evidence: problem.evidence,
            doubt: if breaks { problem.doubt } else { None },
        }
    }

    /// The message with its doubt and its fix, for formats that have room for one text.
    pub fn full_text(&self) -> String {
        let parts = [Some(self.message.clone()), self.doubt.clone(), Some(self.fix.to_string())];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
