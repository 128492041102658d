//! What a rule reports, before it is given a place.

use super::fix::{Fix, When};
use super::rule::{Rule, Severity};
use crate::model::{Basis, Minor, Subject};
use crate::scan::usage::Site;

pub const CONDITIONAL: &str = "it is behind a condition or in code that is not evaluated";
pub const UNCLEAR_NOTE: &str = "the only source is a release note that is unclear";

#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: &'static Rule,
    pub subject: Subject,
    pub site: Site,
    pub component: Option<String>,
    pub version: Minor,
    pub basis: Basis,
    /// It rests on an unclear note, or on there being no facts at all.
    pub unconfirmed: bool,
    /// True all the same, but nothing comes of it here.
    pub harmless: bool,
    pub doubt: Option<String>,
    pub message: String,
    pub fix: Fix,
    pub evidence: Option<String>,
}

impl Problem {
    pub fn new(
        rule: &'static Rule,
        subject: Subject,
        site: Site,
        version: Minor,
        basis: Basis,
    ) -> Self {
        Self {
            rule,
            subject,
            site,
            component: None,
            version,
            basis,
            unconfirmed: false,
            harmless: false,
            doubt: None,
            message: String::new(),
            fix: Fix::advice("", When::With),
            evidence: None,
        }
    }

    pub fn saying(self, message: String, fix: Fix) -> Self {
        Self { message, fix, ..self }
    }

    pub fn citing(self, evidence: Option<String>) -> Self {
        Self { evidence, ..self }
    }

    /// Keeps it from being an error. The first reason given is the one shown.
    pub fn doubted_if(self, applies: bool, reason: &str) -> Self {
        let doubt = self.doubt.or_else(|| applies.then(|| reason.to_owned()));
        Self { doubt, ..self }
    }

    pub fn unconfirmed(self, reason: &str) -> Self {
        Self { unconfirmed: true, ..self.doubted_if(true, reason) }
    }

    /// If it is true, a component will not start or a query will return nothing.
    pub fn breaks(&self) -> bool {
        self.rule.severity == Severity::Error && !self.harmless
    }

    pub fn is_certain(&self) -> bool {
        self.breaks() && self.doubt.is_none() && self.basis > Basis::Inferred
    }

    pub fn severity(&self) -> Severity {
        if self.harmless {
            return Severity::Note;
        }
        if self.is_certain() { Severity::Error } else { self.rule.severity.min(Severity::Warning) }
    }
}
