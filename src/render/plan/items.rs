//! The boxes for what to change in a cluster's own files.

use std::collections::HashSet;

use crate::check::{Finding, Remedy};
use crate::render::diagnostic::MOST_PLACES;
use crate::render::fleet::same_problems;
use crate::render::text::first_few;
use crate::render::{Page, count};

/// What the ticket's earlier hops have listed, which gets no second box.
#[derive(Default)]
pub struct Items<'f>(HashSet<(&'f str, &'f Remedy, Option<String>)>);

fn key(finding: &Finding) -> (&str, &Remedy, Option<String>) {
    (&finding.name, &finding.fix.remedy, finding.place.location())
}

impl<'f> Items<'f> {
    pub fn remember(&mut self, findings: &[&'f Finding]) {
        self.0.extend(findings.iter().copied().map(key));
    }

    /// One box for a problem, however many places have it. `word` is given the problem and its place.
    pub fn list(
        &self,
        page: &mut Page,
        heading: &str,
        findings: impl Iterator<Item = &'f Finding>,
        word: impl Fn(&Finding, &str) -> String,
    ) {
        let problems = same_problems(findings);
        if !problems.is_empty() {
            page.heading(3, &format!("{heading} ({})", problems.len()));
        }
        for same in problems {
            let mut seen = HashSet::new();
            let mut places = Vec::from_iter(same.iter().filter_map(|it| it.place.location()));
            places.retain(|place| seen.insert(place.clone()));
            let place =
                if places.len() == 1 { places.remove(0) } else { count(places.len(), "place") };
            let text = word(same[0], &place);
            if same.iter().all(|finding| self.0.contains(&key(finding))) {
                page.item(&format!("If left from an earlier hop, {text}"), None);
            } else {
                page.task(&text, None);
            }
            first_few(places, MOST_PLACES).iter().for_each(|place| page.detail(place, None));
        }
    }
}
