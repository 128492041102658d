//! Notes often write a metric without its subsystem, or a word off. Where the tables show that
//! the written name did not exist and leave one metric that the note can mean, the claim moves to
//! that metric. It keeps the note's spelling in `written`.

use std::collections::{BTreeSet, HashMap};

use crate::iter::only;
use crate::model::metric_name::{Words, would_be_listed};
use crate::model::{Claim, Document, Event, Format, Kind, Minor, Project, Statement};
use crate::slips::slips;

/// In percent; see [`Words::likeness`].
const LEAST_LIKENESS: usize = 80;
const MOST_TYPOS: usize = 2;

pub struct RealMetrics<'a> {
    project: &'a Project,
    /// The first and last minor in which a source other than a note shows each metric.
    lives: HashMap<&'a str, (Minor, Minor)>,
    words: HashMap<&'a str, Words<'a>>,
    /// The minors that have a complete table.
    complete: BTreeSet<Minor>,
}

/// What a note implies of the life of the metric that it means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Start,
    End,
    Any,
}

impl<'a> RealMetrics<'a> {
    pub fn new(documents: impl Iterator<Item = &'a Document>, project: &'a Project) -> Self {
        let mut real = Self {
            project,
            lives: HashMap::new(),
            words: HashMap::new(),
            complete: BTreeSet::new(),
        };
        for Document { source, claims, .. } in documents.filter(|it| !it.source.is_stale(project)) {
            let Some(minor) = source.minor() else { continue };
            if source.id.format == Format::MetricTable && !source.covers.is_empty() {
                real.complete.insert(minor);
            }
            let seen = claims.iter().filter(|claim| claim.observation().is_some());
            for claim in seen.filter(|claim| claim.subject.kind == Kind::Metric) {
                let life = real.lives.entry(&claim.subject.name).or_insert((minor, minor));
                *life = (life.0.min(minor), life.1.max(minor));
            }
        }
        real.words = real.lives.keys().map(|&name| (name, Words::of(name))).collect();
        real
    }

    /// Corrects the names in the claims of one note.
    pub fn join(&self, claims: &mut [Claim]) {
        let is_metric = |claim: &Claim| claim.subject.kind == Kind::Metric;
        if !claims.iter().any(is_metric) {
            return;
        }
        // A name that the note also writes is another metric.
        let written: Vec<String> = claims.iter().map(|it| it.subject.name.clone()).collect();
        for claim in claims.iter_mut().filter(|claim| is_metric(claim)) {
            let Some(minor) = claim.minor() else { continue };
            let (moment, replacement) = match &mut claim.says {
                Statement::Event(told) => (Moment::of(told.event), told.replacement.as_mut()),
                Statement::Details(details) => (Moment::Any, details.replacement.as_mut()),
                Statement::Observation(_) => continue,
            };
            let mend = |name: &mut String, moment: Moment| {
                if let Some(real) = self.meant(name, minor, moment, &written) {
                    real.clone_into(name);
                }
            };
            mend(&mut claim.subject.name, moment);
            replacement.into_iter().for_each(|name| mend(name, Moment::Start));
        }
    }

    fn meant(&self, name: &str, minor: Minor, moment: Moment, taken: &[String]) -> Option<&'a str> {
        // One word after a prefix could be the end of anything.
        let is_specific = name.contains('_');
        if !is_specific || self.lives.contains_key(name) || !would_be_listed(name, self.project) {
            return None;
        }
        let last_alive = if moment == Moment::End { minor.previous()? } else { minor };
        let alive = || {
            let lives = self.lives.iter().map(|(&real, &(first, last))| (real, first, last));
            lives.filter(move |&(real, first, last)| {
                first <= minor.next()
                    && last_alive <= last.next()
                    && !taken.iter().any(|it| it == real)
            })
        };
        let fits = |&(_, first, last): &(&str, Minor, Minor)| match moment {
            Moment::Start => first >= minor,
            Moment::End => last < minor,
            Moment::Any => false,
        };
        let is_prefixed = |real: &str| real.strip_suffix(name).is_some_and(|it| it.ends_with('_'));
        let prefixed = || alive().filter(|(real, ..)| is_prefixed(real));
        // With no complete table, the written name may well be a metric of its own.
        let disproved = self.complete.contains(&last_alive);
        let words = Words::of(name);
        let is_typo = |real: &str| slips(name, real, MOST_TYPOS).is_some();
        let alike = alive().filter(|it| disproved && fits(it)).filter(|(real, ..)| {
            is_typo(real) || words.likeness(&self.words[real]) >= LEAST_LIKENESS
        });
        let misspelt = alive().filter(|(real, ..)| disproved && is_typo(real));

        let found = only(prefixed().filter(fits))
            .or_else(|| only(prefixed()))
            .or_else(|| only(alike))
            .or_else(|| only(misspelt));
        found.map(|(real, ..)| real)
    }
}

impl Moment {
    fn of(event: Event) -> Self {
        match event {
            Event::Added | Event::Alpha => Self::Start,
            _ if event.ends_name() => Self::End,
            _ => Self::Any,
        }
    }
}
