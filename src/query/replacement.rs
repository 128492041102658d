//! What to use in place of a metric.

use std::sync::Arc;

use anyhow::Result;

use super::Catalog;
use crate::model::{Basis, Subject, Timeline, Version};

pub struct Replacement {
    pub timeline: Arc<Timeline>,
    /// The names on the way, which are not served either.
    pub via: Vec<String>,
    /// No source states one of the links; it was inferred from names, types and labels.
    pub inferred: bool,
}

impl Catalog {
    /// Follows replacements to the first that `version` serves. `None` if the chain ends before.
    pub fn replacement(
        &self,
        old: &Timeline,
        version: impl Into<Version>,
    ) -> Result<Option<Replacement>> {
        let version = version.into();
        let (mut next, mut via) = (old.details.replacement.clone(), Vec::new());
        let mut inferred = old.replacement_basis == Some(Basis::Inferred);
        while let Some(name) = next.filter(|name| *name != old.subject.name && !via.contains(name))
        {
            let subject = Subject { name: name.clone(), ..old.subject.clone() };
            let Some(timeline) = self.timeline(&subject)? else { break };
            if timeline.is_served(version) {
                return Ok(Some(Replacement { timeline, via, inferred }));
            }
            inferred |= timeline.replacement_basis == Some(Basis::Inferred);
            next = timeline.details.replacement.clone();
            via.push(name);
        }
        Ok(None)
    }
}
