//! Writes resolved timelines, for the SQL views.

use anyhow::Result;
use rusqlite::params;

use super::Database;
use super::record::Record;
use crate::model::{Calendar, Coverage, Fact, ReleaseDates, State, Timeline, Transition};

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

    /// Rewrites what citing notes can change: a gate's KEP, its SIG and its pull requests.
    pub fn update_citations(&self, project: &str, gate: &Timeline) -> Result<()> {
        let Timeline { subject, details, transitions, .. } = gate;
        let sql = "SELECT id FROM subject WHERE project = ? AND name = ? AND kind = ?";
        let key = params![project, subject.name, word(subject.kind)];
        let id: i64 = self.connection.prepare_cached(sql)?.query_row(key, |row| row.get(0))?;
        let sql = "UPDATE subject SET sig = ?, kep = ? WHERE id = ?";
        self.connection.prepare_cached(sql)?.execute(params![details.sig, details.kep, id])?;
        self.connection
            .prepare_cached("DELETE FROM transition WHERE subject = ?")?
            .execute([id])?;
        self.add_transitions(id, transitions)
    }

    fn add_transitions(&self, subject: i64, transitions: &[Transition]) -> Result<()> {
        let mut insert =
            self.connection.prepare_cached("INSERT INTO transition VALUES (?, ?, ?, ?, ?, ?)")?;
        for step in transitions {
            insert.execute(params![
                subject,
                step.version.to_string(),
                word(step.event),
                step.patch.map(|tag| tag.to_string()).unwrap_or_default(),
                word(step.basis),
                step.pr()
            ])?;
        }
        Ok(())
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
        self.add_transitions(id, &timeline.transitions)?;
        let mut states = self.connection.prepare_cached(
            "INSERT INTO state VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        for run in timeline.states.chunk_by(State::goes_on_as) {
            let state = &run[0];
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
            // The other values stay bound.
            for later in &run[1..] {
                states.raw_bind_parameter(2, later.version.to_string())?;
                states.raw_execute()?;
            }
        }
        Ok(())
    }
}
