//! Writes resolved timelines, for the SQL views.

use anyhow::Result;
use rusqlite::params;

use super::Database;
use super::record::Record;
use crate::model::{Calendar, Coverage, Fact, ReleaseDates, State, Timeline};

pub(super) fn word(value: impl Into<&'static str>) -> &'static str {
    value.into()
}

fn basis<T>(fact: Option<&Fact<T>>) -> Option<&'static str> {
    fact.map(|fact| word(fact.basis))
}

impl Database {
    /// `timelines` are those of the gates and metrics.
    pub fn replace_resolved(
        &self,
        project: &str,
        coverage: &Coverage,
        calendar: &Calendar,
        timelines: &[Timeline],
    ) -> Result<()> {
        self.connection.execute("DELETE FROM subject WHERE project = ?1", [project])?;
        self.connection.execute("DELETE FROM version WHERE project = ?1", [project])?;
        let mut versions =
            self.connection.prepare("INSERT INTO version VALUES (?, ?, ?, ?, ?, ?)")?;
        for &version in coverage.versions() {
            let dates = Record::of_dates(&ReleaseDates {
                version,
                released: calendar.released(version),
                end_of_life: calendar.end_of_life(version),
            });
            versions.execute(params![
                project,
                dates.text("version"),
                version.position(),
                dates.text("released"),
                dates.text("end_of_life"),
                coverage.is_prerelease(version)
            ])?;
        }
        timelines.iter().try_for_each(|timeline| self.add_timeline(project, timeline))
    }

    fn add_timeline(&self, project: &str, timeline: &Timeline) -> Result<()> {
        let Timeline { subject, details, .. } = timeline;
        let mut subjects = self
            .connection
            .prepare_cached("INSERT INTO subject VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?;
        let id = subjects.insert(params![
            project,
            word(subject.kind),
            subject.name,
            details.sig,
            details.kep,
            details.replacement,
            timeline.replacement_basis.map(word)
        ])?;
        let mut transitions =
            self.connection.prepare_cached("INSERT INTO transition VALUES (?, ?, ?, ?, ?, ?)")?;
        for step in &timeline.transitions {
            transitions.execute(params![
                id,
                step.version.to_string(),
                word(step.event),
                step.patch.map(|tag| tag.to_string()).unwrap_or_default(),
                word(step.basis),
                step.pr()
            ])?;
        }
        let mut states = self.connection.prepare_cached(
            "INSERT INTO state VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        for state in &timeline.states {
            let State { stage, default, locked, deprecated_in, served, labels, .. } = state;
            states.execute(params![
                id,
                state.version.to_string(),
                word(state.basis()),
                word(state.exists),
                state.stage().map(word),
                basis(stage.as_ref()),
                state.default_value(),
                basis(default.as_ref()),
                state.is_locked(),
                basis(locked.as_ref()),
                deprecated_in.map(|fact| fact.value.to_string()),
                basis(deprecated_in.as_ref()),
                state.is_served(),
                basis(served.as_ref()),
                labels.as_ref().map(|fact| fact.value.join(",")),
                basis(labels.as_ref()),
            ])?;
        }
        Ok(())
    }
}
