//! Claims with their sources.

use std::sync::Arc;

use super::claim::Claim;
use super::source::{Document, Source};

/// A claim together with its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evidence<'a> {
    pub claim: &'a Claim,
    pub source: &'a Source,
}

/// An owned [`Evidence`], for a claim that is loaded without the rest of its document.
#[derive(Clone, Debug)]
pub struct StoredClaim {
    pub claim: Claim,
    pub source: Arc<Source>,
}

impl StoredClaim {
    pub fn evidence(&self) -> Evidence<'_> {
        Evidence { claim: &self.claim, source: &self.source }
    }
}

impl Document {
    pub fn evidence(&self) -> impl Iterator<Item = Evidence<'_>> {
        self.claims.iter().map(|claim| Evidence { claim, source: &self.source })
    }
}
