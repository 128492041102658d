//! Fields and values as timelines, so that `history`, `list` and `diff` treat them as any name.
//! A field is named `Kind.path`, and a value `setting=value`.

use std::sync::Arc;

use anyhow::Result;

use super::{ConfigField, ConfigFields, DefaultChange, Presence};
use crate::model::{Basis, Event, Kind, State, Subject, Timeline, Transition};
use crate::query::Catalog;

impl Catalog {
    /// Every field, or every value.
    pub(in crate::query) fn field_timelines(&self, kind: Kind) -> Result<Vec<Arc<Timeline>>> {
        match kind {
            Kind::Field => self.fields_where(|_, _| true),
            _ => self.values_where(|_, _| true),
        }
    }

    /// Those that ever came or went. A field that did so only with its parent is left out.
    pub fn changing_fields_and_values(&self) -> Result<Vec<Arc<Timeline>>> {
        let fields = self.fields_where(|fields, rows| {
            let ConfigField { component, kind, path, .. } = &rows[0];
            let own = fields.presence(component, rows);
            let parent = || ConfigField::parent(path).map(|it| fields.named(kind, it));
            own.ever_changes() && parent().is_none_or(|it| fields.presence(component, it) != own)
        })?;
        Ok([fields, self.values_where(|_, _| true)?].concat())
    }

    /// By a field's whole path or its end, such as `memorySwap.swapBehavior` or `swapBehavior`.
    pub(in crate::query) fn fields_called(&self, typed: &str) -> Result<Vec<Arc<Timeline>>> {
        let whole = self.fields_where(|_, rows| bare(&rows[0].path) == bare(typed))?;
        if !whole.is_empty() {
            return Ok(whole);
        }
        self.fields_where(|_, rows| ends_with(&field_name(&rows[0]), typed))
    }

    /// By `setting=value`, or by the value alone.
    pub(in crate::query) fn values_called(&self, typed: &str) -> Result<Vec<Arc<Timeline>>> {
        let (typed_setting, typed_value) = match typed.split_once('=') {
            Some((setting, value)) => (Some(setting), value.trim_start_matches('-')),
            None => (None, typed),
        };
        self.values_where(|setting, value| {
            value.eq_ignore_ascii_case(typed_value)
                && typed_setting.is_none_or(|it| ends_with(setting, it))
        })
    }

    pub fn default_changes_of(&self, subject: &Subject) -> Result<Vec<DefaultChange>> {
        let setting = match subject.kind {
            Kind::Flag => &subject.name,
            Kind::Field => subject.name.split_once('.').map_or("", |(_, path)| path),
            _ => return Ok(Vec::new()),
        };
        let is_own =
            |it: &&DefaultChange| it.component == subject.component && it.setting == setting;
        Ok(self.default_changes()?.iter().filter(is_own).cloned().collect())
    }

    fn fields_where(
        &self,
        wanted: impl Fn(&ConfigFields, &[ConfigField]) -> bool,
    ) -> Result<Vec<Arc<Timeline>>> {
        let fields = self.config_fields()?;
        let is_header = |rows: &[ConfigField]| matches!(&*rows[0].path, "apiVersion" | "kind");
        let timeline = |rows: &[ConfigField]| {
            let component = &rows[0].component;
            let subject = Subject::of_component(Kind::Field, component, field_name(&rows[0]));
            self.timeline_from(subject, &fields.presence(component, rows))
        };
        Ok(fields
            .all()
            .filter(|rows| !is_header(rows) && wanted(fields, rows))
            .map(timeline)
            .collect())
    }

    fn values_where(&self, wanted: impl Fn(&str, &str) -> bool) -> Result<Vec<Arc<Timeline>>> {
        let values = self.values()?.all().filter(|([_, setting, value], _)| wanted(setting, value));
        let timelines = values.map(|([component, setting, value], presence)| {
            let name = format!("{setting}={value}");
            self.timeline_from(Subject::of_component(Kind::Value, component, name), presence)
        });
        Ok(timelines.collect())
    }

    fn timeline_from(&self, subject: Subject, presence: &Presence) -> Arc<Timeline> {
        let mut timeline = Timeline::blank(subject);
        timeline.details.components.push(timeline.subject.component.clone());
        let mut before = None;
        for &version in self.coverage.versions() {
            let Some(now) = presence.at(version) else { continue };
            match now.value {
                true => timeline.states.push(State::new(version, now.basis)),
                false => drop(timeline.absences.insert(version, now.basis)),
            }
            if let Some((known, accepted)) = before.replace((version, now.value))
                && accepted != now.value
            {
                timeline.transitions.push(Transition {
                    version,
                    patch: None,
                    event: if now.value { Event::Added } else { Event::Removed },
                    basis: if known.next() == version { Basis::Verified } else { Basis::Inferred },
                    citation: None,
                });
            }
        }
        Arc::new(timeline)
    }
}

fn field_name(field: &ConfigField) -> String {
    format!("{}.{}", field.kind, field.path)
}

/// Without what people leave out: letter case, a flag's dashes and a list's brackets.
fn bare(path: &str) -> String {
    path.trim().trim_start_matches(['-', '.']).replace("[]", "").to_lowercase()
}

fn ends_with(path: &str, typed: &str) -> bool {
    bare(path).strip_suffix(&bare(typed)).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
