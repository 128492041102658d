//! Claims with their sources. Most queries never look at a timeline's, so those load on demand.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use super::claim::Claim;
use super::source::Source;

/// A claim together with its source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evidence {
    pub claim: Claim,
    pub source: Arc<Source>,
}

type Load = Box<dyn FnOnce() -> Vec<Evidence> + Send>;

/// A list that is loaded when it is first read.
#[derive(Clone)]
pub struct LazyEvidence(Arc<LazyLock<Vec<Evidence>, Load>>);

impl LazyEvidence {
    pub fn new(load: impl FnOnce() -> Vec<Evidence> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(load))))
    }
}

impl From<Vec<Evidence>> for LazyEvidence {
    fn from(evidence: Vec<Evidence>) -> Self {
        Self::new(|| evidence)
    }
}

impl Default for LazyEvidence {
    fn default() -> Self {
        Self::new(Vec::new)
    }
}

impl Deref for LazyEvidence {
    type Target = [Evidence];

    fn deref(&self) -> &[Evidence] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a LazyEvidence {
    type Item = &'a Evidence;
    type IntoIter = std::slice::Iter<'a, Evidence>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for LazyEvidence {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for LazyEvidence {}

impl fmt::Debug for LazyEvidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}
