//! One thing that `check` has to say.

use std::ops::Deref;
use std::rc::Rc;

use serde::{Serialize, Serializer};

use super::fix::{Fix, Proof, When};
use super::problem::Problem;
use super::repair::Repair;
use super::rule::{Rule, Severity};
use crate::model::{Basis, Kind, Minor};
use crate::query::Row;
use crate::scan::usage::Site;
use crate::scan::{Content, Place};

/// A diagnosis as it holds for one cluster.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(flatten, serialize_with = "shared")]
    pub diagnosis: Rc<Diagnosis>,
    #[serde(serialize_with = "shared")]
    pub cluster: Rc<str>,
    pub when: When,
    #[serde(flatten, serialize_with = "shared")]
    pub repair: Rc<Repair>,
}

/// Clusters that read one file and make the same move share its diagnoses.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub severity: Severity,
    pub rule: &'static Rule,
    pub kind: Kind,
    /// Empty for the summary of defaults, which is about many gates.
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    #[serde(skip)]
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
    /// Why it may not be so. What would break is then only a warning.
    pub doubt: Option<String>,
    /// What the gate does, when the fix changes behaviour.
    pub summary: Option<String>,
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
        "cluster",
        "when",
        "applicability",
        "fix_note",
        "summary",
    ];
}

fn shared<T: Serialize + ?Sized, S: Serializer>(value: &Rc<T>, out: S) -> Result<S::Ok, S::Error> {
    T::serialize(value, out)
}

impl Finding {
    pub(super) fn new(diagnosis: Rc<Diagnosis>, cluster: &Rc<str>) -> Self {
        Self {
            when: diagnosis.fix.when,
            diagnosis,
            cluster: cluster.clone(),
            repair: Rc::default(),
        }
    }
}

impl Deref for Finding {
    type Target = Diagnosis;

    fn deref(&self) -> &Diagnosis {
        &self.diagnosis
    }
}

impl Diagnosis {
    pub(super) fn new(problem: Problem, file: Option<&Content>, new: bool) -> Self {
        let severity = problem.severity();
        let is_inferred = problem.breaks() && problem.basis == Basis::Inferred;
        let problem = problem.doubted_if(is_inferred, "no source states this; it is inferred");
        Self {
            severity,
            rule: problem.rule,
            kind: problem.subject.kind,
            name: problem.subject.name,
            place: file.map_or_else(Place::default, |file| file.place(&problem.site)),
            site: problem.site,
            component: problem.component,
            version: problem.version,
            basis: problem.basis,
            new,
            message: problem.message,
            fix: problem.fix,
            evidence: problem.evidence,
            doubt: problem.doubt,
            summary: None,
        }
    }

    /// For a problem of a whole cluster, whose place is no usage.
    pub(super) fn at(place: &Place, problem: Problem, new: bool) -> Self {
        Self { place: place.clone(), ..Self::new(problem, None, new) }
    }

    pub fn with_proof(&self, proof: &Proof) -> Self {
        Self { fix: Fix { proof: proof.clone(), ..self.fix.clone() }, ..self.clone() }
    }

    pub fn about(&self) -> Option<String> {
        self.summary
            .as_ref()
            .map(|summary| format!("what it does: {}", summary.trim_end_matches('.')))
    }

    /// The doubt, as a sentence of its own.
    pub fn caveat(&self) -> Option<String> {
        let is_lowered = self.rule.severity == Severity::Error;
        let lead = if is_lowered { "not an error because" } else { "not certain because" };
        self.doubt.as_ref().map(|doubt| format!("{lead} {doubt}"))
    }

    /// The message with its doubt and its fix, for formats that have room for one text.
    pub fn full_text(&self) -> String {
        let parts = [
            Some(self.message.clone()),
            self.about(),
            self.doubt.clone(),
            Some(self.fix.to_string()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
