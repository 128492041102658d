//! What a rule reports, before it is given a severity and a place.

use crate::check::finding::Rule;
use crate::model::{Basis, Minor, Subject};
use crate::scan::usage::Span;

#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: Rule,
    pub subject: Subject,
    pub span: Span,
    pub component: Option<String>,
    pub version: Minor,
    pub basis: Basis,
    /// If it is true, a component will not start or a query will return nothing.
    pub breaks: bool,
    /// It rests on a doubtful note, or on there being no facts at all.
    pub hearsay: bool,
    pub doubt: Option<String>,
    pub message: String,
    pub fix: String,
    pub evidence: Option<String>,
}

impl Problem {
    pub fn new(rule: Rule, subject: Subject, span: Span, version: Minor, basis: Basis) -> Self {
        let is_advice = matches!(
            rule,
            Rule::DeprecatedGate
                | Rule::GaGate
                | Rule::DeprecatedMetric
                | Rule::LostLabel
                | Rule::ChangedLabels
                | Rule::DefaultFlips
        );
        Self {
            rule,
            subject,
            span,
            component: None,
            version,
            basis,
            breaks: !is_advice,
            hearsay: false,
            doubt: None,
            message: String::new(),
            fix: String::new(),
            evidence: None,
        }
    }

    pub fn saying(self, message: String, fix: impl Into<String>) -> Self {
        Self { message, fix: fix.into(), ..self }
    }

    pub fn citing(self, evidence: Option<String>) -> Self {
        Self { evidence, ..self }
    }

    /// Keeps it from being an error. The first reason given is the one shown.
    pub fn doubted_if(self, applies: bool, reason: &str) -> Self {
        let doubt = self.doubt.or_else(|| applies.then(|| reason.to_owned()));
        Self { doubt, ..self }
    }

    pub fn hearsay(self, reason: &str) -> Self {
        Self { hearsay: true, ..self.doubted_if(true, reason) }
    }

    pub fn is_certain(&self) -> bool {
        self.breaks && self.doubt.is_none() && self.basis > Basis::Inferred
    }
}
