//! From what a user typed to the subjects that it means.

use std::sync::Arc;

use anyhow::Result;

use super::Catalog;
use crate::model::{Kind, Subject, Timeline};

const MOST_SUGGESTIONS: usize = 5;
const CLOSE_ENOUGH: f64 = 0.7;
/// No name is this long, and comparing costs the product of the lengths.
const LONGEST_TYPO: usize = 300;

impl Catalog {
    /// The subjects that a name means. A field of an object means the gates that guard it.
    pub fn find(&self, name: &str) -> Result<Vec<Arc<Timeline>>> {
        let mut found = self.find_subject(name)?;
        if found.iter().any(|it| it.subject.kind != Kind::Flag) {
            return Ok(found);
        }
        let values = self.values_called(name.trim())?;
        if !values.is_empty() && name.contains('=') {
            return Ok(values);
        }
        if found.is_empty() || !name.contains('-') {
            // The gate that guards it today comes before one that it took over from.
            let guards = self.object_fields()?.called(name);
            for gate in guards.iter().rev().flat_map(|it| &it.gates) {
                let gate = self.timeline(&Subject::new(Kind::Gate, gate))?;
                found.extend(gate.filter(|gate| !found.contains(gate)));
            }
            found.extend(self.fields_called(name.split('=').next().unwrap_or(name))?);
            found.extend(values);
        }
        Ok(found)
    }

    /// In any letter case, with a series suffix or a value, or by a gate's former name, which gives
    /// the gate under both of its names.
    fn find_subject(&self, name: &str) -> Result<Vec<Arc<Timeline>>> {
        // A gate may come with its value, and a metric with its selector.
        let name = name.split(['=', '{']).next().unwrap_or_default().trim();
        let mut found = self.called(name)?;
        if !found.iter().any(|timeline| timeline.is_real())
            && let Some(base) = Subject::series_base(&name.to_lowercase())
        {
            found.extend(
                self.called(base)?
                    .into_iter()
                    .filter(|timeline| timeline.subject.kind == Kind::Metric),
            );
        }
        for (_, gate) in self.renamed.iter().filter(|(former, _)| former.eq_ignore_ascii_case(name))
        {
            found.extend(self.timeline(gate)?.filter(|timeline| !found.contains(timeline)));
        }
        if found.is_empty() {
            found = self.called(&Subject::flag("", name).name)?;
        }
        if found.iter().any(|timeline| timeline.is_real()) {
            found.retain(|timeline| timeline.is_real());
        }
        Ok(found)
    }

    fn called(&self, name: &str) -> Result<Vec<Arc<Timeline>>> {
        let subjects = self.subjects.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
        subjects.filter_map(|subject| self.timeline(subject).transpose()).collect()
    }

    /// Real names that are spelt nearly like this one, or contain it. The closest is first.
    pub fn suggestions(&self, name: &str, kind: Option<Kind>) -> Result<Vec<Subject>> {
        let typed: String = name.to_lowercase().chars().take(LONGEST_TYPO).collect();
        let closeness = |subject: &Subject| {
            let known = subject.name.to_lowercase();
            let (shorter, longer) =
                (known.len().min(typed.len()) as f64, known.len().max(typed.len()) as f64);
            let spelling = if shorter / longer < CLOSE_ENOUGH {
                0.0
            } else {
                1.0 - strsim::osa_distance(&typed, &known) as f64 / longer
            };
            let contained = typed.len() >= 3 && known.contains(&typed);
            if contained { spelling.max(CLOSE_ENOUGH + shorter / longer / 10.0) } else { spelling }
        };
        let candidates = self.subjects.iter().filter(|it| kind.is_none_or(|kind| it.kind == kind));
        let mut scored: Vec<_> = candidates
            .map(|subject| (closeness(subject), subject))
            .filter(|(score, _)| *score >= CLOSE_ENOUGH)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut suggestions: Vec<Subject> = Vec::new();
        for (_, subject) in scored {
            if suggestions.len() < MOST_SUGGESTIONS
                && suggestions.iter().all(|it| it.name != subject.name)
                && self.timeline(subject)?.is_some_and(|timeline| timeline.is_real())
            {
                suggestions.push(subject.clone());
            }
        }
        Ok(suggestions)
    }
}
