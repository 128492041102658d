//! Slips of the keyboard, found quickly enough for a file of thousands of unknown names.

use anyhow::Result;

use super::Catalog;
use crate::model::Subject;
use crate::slips::slips;

const MOST_SLIPS: usize = 3;
/// A name may have one typo for each this many letters.
const LETTERS_PER_SLIP: usize = 6;

impl Catalog {
    /// The real name of the same kind, or one of `others`, that this is a slip or two away from.
    pub fn respelling(&self, written: &Subject, others: &[&str]) -> Result<Option<String>> {
        let allowed = MOST_SLIPS.min(written.name.len() / LETTERS_PER_SLIP);
        let slips = |known: &str| slips(&written.name, known, allowed);
        let mut near: Vec<(usize, &str)> =
            others.iter().filter_map(|&name| Some((slips(name)?, name))).collect();
        for subject in self.subjects().iter().filter(|subject| subject.kind == written.kind) {
            if let Some(slips) = slips(&subject.name)
                && self.timeline(subject)?.is_some_and(|timeline| timeline.is_real())
            {
                near.push((slips, &subject.name));
            }
        }
        Ok(near.into_iter().min().map(|(_, name)| name.to_owned()))
    }
}
