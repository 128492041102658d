//! The features that names, fields or files mean, each with its support in a range of releases.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::NaiveDate;

use super::support::least;
use super::{Catalog, row};
use crate::model::{Guard, Kind, Minor, Need, Releases, Subject, Support, Timeline, Trigger};

pub struct Feature {
    pub subject: Subject,
    pub summary: Option<String>,
    /// In every known release. `None` where the data does not say.
    pub support: BTreeMap<Minor, Option<Support>>,
    /// The fields through which it was asked about.
    pub fields: BTreeSet<String>,
    pub places: Vec<Use>,
}

/// Where a file uses a feature.
#[derive(Clone)]
pub struct Use {
    pub path: String,
    pub line: usize,
    /// Behind a template's condition.
    pub is_conditional: bool,
    /// As [`Feature::default_since`], for this field alone.
    pub default_since: Option<Minor>,
}

row! {
    pub struct SupportRow {
        project: String,
        name: String,
        version: Minor,
        support: Option<Support>,
        kind: Kind,
        component: Option<String>,
        prerelease: bool,
        /// The release from which it works by default, up to the newest.
        default_since: Option<Minor>,
        fields: Vec<String>,
        places: Vec<String>,
        summary: Option<String>,
    }
}

/// In the order in which they were first asked about. Asking twice keeps the lesser support.
pub struct Features<'c> {
    catalog: &'c Catalog,
    pub all: Vec<Feature>,
}

impl Use {
    pub fn location(&self) -> String {
        format!("{}:{}", self.path, self.line)
    }
}

impl Feature {
    pub fn at(&self, version: Minor) -> Option<Support> {
        self.support.get(&version).copied().flatten()
    }

    pub fn holds_across(&self, range: &[Minor]) -> bool {
        range.iter().all(|&version| self.at(version) >= Some(Support::Default))
    }

    pub fn default_since(&self) -> Option<Minor> {
        let works = self.support.iter().rev().take_while(|(_, it)| **it >= Some(Support::Default));
        works.last().map(|(&version, _)| version)
    }
}

impl<'c> Features<'c> {
    pub fn new(catalog: &'c Catalog) -> Self {
        Self { catalog, all: Vec::new() }
    }

    /// A field of a configuration file that needs a gate goes under that gate's name.
    pub fn add_name(&mut self, timeline: &Timeline) -> Result<()> {
        let catalog = self.catalog;
        let own = |version| catalog.support(timeline, version);
        let gates = match timeline.subject.kind {
            Kind::Field | Kind::Value => catalog.timelines_of(Kind::Gate)?,
            _ => Vec::new(),
        };
        let Some(gate) = gates.iter().find(|gate| is_needed_by(gate, &timeline.subject)) else {
            return self.add(&timeline.subject, own).map(drop);
        };
        let with_gate = |version| match catalog.support(gate, version)? {
            // A value is measured with the default gates, so its refusal there says no more.
            Some(Support::OptIn) if timeline.subject.kind == Kind::Value => {
                Ok(Some(Support::OptIn))
            }
            of_gate => Ok(least([of_gate, own(version)?.or(of_gate)])),
        };
        self.add(&gate.subject, with_gate)?.fields.insert(timeline.subject.name.clone());
        Ok(())
    }

    /// The guards of one field, and where files use it.
    pub fn add_field(&mut self, guards: &[&Guard], places: &[Use]) -> Result<()> {
        let (catalog, objects) = (self.catalog, self.catalog.object_fields()?);
        let mut by_gate: BTreeMap<&str, Vec<&Guard>> = BTreeMap::new();
        for guard in guards {
            by_gate.entry(objects.feature(guard)).or_default().push(guard);
        }
        for (gate, guards) in by_gate {
            let support = |version| catalog.field_support(&guards, version);
            let feature = self.add(&Subject::new(Kind::Gate, gate), support)?;
            feature.fields.extend(guards.iter().map(|guard| guard.title()));
            let mut default_since = None;
            for &version in catalog.coverage.versions().iter().rev() {
                if support(version)? < Some(Support::Default) {
                    break;
                }
                default_since = Some(version);
            }
            feature.places.extend(places.iter().map(|it| Use { default_since, ..it.clone() }));
            feature.places.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        }
        Ok(())
    }

    /// The uses that no condition can leave out, each with its feature.
    pub fn certain_uses(&self) -> impl Iterator<Item = (&Feature, &Use)> {
        let uses =
            self.all.iter().flat_map(|feature| feature.places.iter().map(move |it| (feature, it)));
        uses.filter(|(_, it)| !it.is_conditional)
    }

    fn add(
        &mut self,
        subject: &Subject,
        support: impl Fn(Minor) -> Result<Option<Support>>,
    ) -> Result<&mut Feature> {
        let position =
            self.all.iter().position(|it| it.subject == *subject).unwrap_or(self.all.len());
        if position == self.all.len() {
            let timeline = self.catalog.timeline(subject)?;
            self.all.push(Feature {
                subject: subject.clone(),
                summary: timeline.map(|it| self.catalog.summary(&it)).transpose()?.flatten(),
                support: BTreeMap::new(),
                fields: BTreeSet::new(),
                places: Vec::new(),
            });
        }
        let feature = &mut self.all[position];
        for &version in self.catalog.coverage.versions() {
            let cell = feature.support.entry(version).or_insert(Some(Support::Always));
            *cell = least([*cell, support(version)?]);
        }
        Ok(feature)
    }

    pub fn rows(&self, range: &[Minor]) -> Vec<SupportRow> {
        let row = |feature: &Feature, version: Minor| SupportRow {
            project: self.catalog.project.name.clone(),
            name: feature.subject.name.clone(),
            version,
            support: feature.at(version),
            kind: feature.subject.kind,
            component: feature.subject.owner(),
            prerelease: self.catalog.coverage.is_prerelease(version),
            default_since: feature.default_since(),
            fields: feature.fields.iter().cloned().collect(),
            places: feature.places.iter().map(Use::location).collect(),
            summary: feature.summary.clone(),
        };
        self.all.iter().flat_map(|it| range.iter().map(|&version| row(it, version))).collect()
    }
}

fn is_needed_by(gate: &Timeline, setting: &Subject) -> bool {
    gate.needs.iter().any(|(_, need)| match need {
        Need::Field(field) if field.component == setting.component => match &field.when {
            Trigger::Equals(value) => setting.name == format!("{}={value}", field.path),
            _ => setting.name.split_once('.').is_some_and(|(_, path)| path == field.path),
        },
        _ => false,
    })
}

/// The known releases that are out and before their end of life; with none, the newest three.
pub fn supported(catalog: &Catalog, today: NaiveDate) -> Option<Releases> {
    let Catalog { coverage, calendar, .. } = catalog;
    let is_supported = |&version: &Minor| {
        calendar.released(version).is_some_and(|day| day <= today)
            && calendar.end_of_life(version).is_none_or(|day| today <= day)
    };
    let newest_first = || coverage.versions().iter().rev().copied();
    let last = newest_first().find(is_supported).max(coverage.newest_release())?;
    let has_an_end = |version: &Minor| calendar.end_of_life(*version).is_some();
    let oldest = newest_first().filter(is_supported).rfind(has_an_end);
    let first = oldest.or(newest_first().filter(|&version| version <= last).take(3).last())?;
    Some(Releases { first, last })
}
