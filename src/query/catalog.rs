//! One project's facts: the binary's own, joined with the user's imports.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use borsh::BorshDeserialize;

use super::fields::FieldTables;
use crate::model::{
    Calendar, Citation, Coverage, Document, KUBERNETES, Kind, Minor, Note, Project, Source,
    StoredClaim, Subject, Timeline,
};
use crate::resolve::resolve_all;
use crate::store::{Database, Index, builtin};

pub struct Catalog {
    pub project: Project,
    pub coverage: Coverage,
    pub calendar: Calendar,
    pub(super) database: Option<Database>,
    pub(super) with_builtin: bool,
    /// Of every kind, sorted.
    pub(super) subjects: Vec<Subject>,
    /// Each former name of a gate, with the gate.
    pub(super) renamed: Vec<(String, Subject)>,
    /// One for each subject, unpacked on first use. They are left to the end of the process, since
    /// freeing them would take as long as unpacking them.
    timelines: ManuallyDrop<Vec<OnceCell<Arc<Timeline>>>>,
    pub(super) fields: FieldTables,
    sources: OnceCell<Vec<Arc<Source>>>,
    builtin_claims: OnceCell<HashMap<Subject, Vec<StoredClaim>>>,
}

impl Catalog {
    pub fn new(database: Option<Database>, project: &str) -> Result<Self> {
        let mut projects =
            database.as_ref().map(Database::projects).transpose()?.unwrap_or_default();
        projects.entry(KUBERNETES.to_owned()).or_insert_with(|| Project::new(KUBERNETES, None));
        let Some(project) = projects.remove(project) else {
            let known = projects.into_keys().collect::<Vec<_>>().join(", ");
            bail!(
                "no project is called {project:?} (there is: {known}); add it with `gates import --project {project} PATH`"
            );
        };
        let with_builtin = project.is_kubernetes()
            && database.as_ref().map_or(Ok(true), Database::uses_builtin)?;
        Self::assemble(database, project, with_builtin)
    }

    /// A project that holds nothing yet.
    pub fn empty(project: Project) -> Result<Self> {
        Self::assemble(None, project, false)
    }

    fn assemble(database: Option<Database>, project: Project, with_builtin: bool) -> Result<Self> {
        let mut catalog = Self {
            project,
            coverage: Coverage::default(),
            calendar: Calendar::default(),
            database,
            with_builtin,
            subjects: Vec::new(),
            renamed: Vec::new(),
            timelines: ManuallyDrop::default(),
            fields: FieldTables::default(),
            sources: OnceCell::new(),
            builtin_claims: OnceCell::new(),
        };
        let imported_dates = catalog.stored(Database::dates)?.into_iter().map(|(_, dates)| dates);
        catalog.calendar =
            builtin::dates_for(&catalog.project)?.into_iter().chain(imported_dates).collect();
        let is_packed = match &catalog.database {
            Some(database) => database.has_current_pack(&catalog.project.name)?,
            None => with_builtin,
        };
        let index = if is_packed {
            catalog.unpack(0..1)?.pop().context("the pack has no index")?
        } else {
            catalog.resolve_anew()?
        };
        Index {
            coverage: catalog.coverage,
            subjects: catalog.subjects,
            renamed: catalog.renamed,
        } = index;
        catalog.timelines.resize_with(catalog.subjects.len(), OnceCell::new);
        Ok(catalog)
    }

    /// For a database that another build of `gates` wrote, whose facts and rules may be others.
    fn resolve_anew(&mut self) -> Result<Index> {
        let mut documents = self.builtin_documents()?;
        documents.extend(self.stored(Database::documents_without_notes)?.into_values());
        let coverage = Coverage::new(documents.iter().map(|it| &it.source), &self.calendar);
        let evidence = documents.iter().flat_map(Document::evidence);
        let timelines = resolve_all(evidence, &coverage, &self.project);
        let index = Index::new(coverage, &timelines);
        self.timelines.extend(timelines.into_iter().map(|timeline| Arc::new(timeline).into()));
        Ok(index)
    }

    fn unpack<T: BorshDeserialize>(&self, parts: Range<usize>) -> Result<Vec<T>> {
        match &self.database {
            Some(database) => database.unpack(&self.project.name, parts),
            None => builtin::unpack(parts),
        }
    }

    pub(super) fn stored<T: Default>(
        &self,
        read: impl FnOnce(&Database, &str) -> Result<T>,
    ) -> Result<T> {
        self.database
            .as_ref()
            .map_or_else(|| Ok(T::default()), |database| read(database, &self.project.name))
    }

    pub(super) fn built_in<T: Default>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.with_builtin { read() } else { Ok(T::default()) }
    }

    pub fn sources(&self) -> Result<&[Arc<Source>]> {
        if let Some(known) = self.sources.get() {
            return Ok(known);
        }
        let all = [self.built_in(builtin::sources)?, self.stored(Database::sources)?].concat();
        Ok(self.sources.get_or_init(|| all))
    }

    pub(super) fn claims_about(&self, subject: &Subject) -> Result<Vec<StoredClaim>> {
        let mut claims = self.builtin_claims()?.get(subject).cloned().unwrap_or_default();
        claims.extend(self.stored(|database, project| database.claims_about(project, subject))?);
        Ok(claims)
    }

    fn builtin_claims(&self) -> Result<&HashMap<Subject, Vec<StoredClaim>>> {
        if let Some(known) = self.builtin_claims.get() {
            return Ok(known);
        }
        let mut by_subject: HashMap<Subject, Vec<StoredClaim>> = HashMap::new();
        for Document { source, claims, .. } in self.builtin_documents()? {
            let source = Arc::new(source);
            for claim in claims {
                let known = by_subject.entry(claim.subject.clone()).or_default();
                known.push(StoredClaim { claim, source: source.clone() });
            }
        }
        Ok(self.builtin_claims.get_or_init(|| by_subject))
    }

    /// The timelines of a stretch of `subjects`.
    fn timelines_at(&self, positions: Range<usize>) -> Result<Vec<Arc<Timeline>>> {
        let cells = &self.timelines[positions.clone()];
        // Skips those that are unpacked already, as the gates at the front often are.
        if let Some(skipped) = cells.iter().position(|cell| cell.get().is_none()) {
            let unpacked: Vec<Timeline> =
                self.unpack(positions.start + skipped + 1..positions.end + 1)?;
            for (cell, timeline) in cells[skipped..].iter().zip(unpacked) {
                cell.get_or_init(|| Arc::new(timeline));
            }
        }
        Ok(cells.iter().filter_map(OnceCell::get).cloned().collect())
    }

    /// The timeline of a subject, by its exact name.
    pub fn timeline(&self, subject: &Subject) -> Result<Option<Arc<Timeline>>> {
        let Ok(position) = self.subjects.binary_search(subject) else { return Ok(None) };
        Ok(self.timelines_at(position..position + 1)?.pop())
    }

    /// Every gate's and metric's timeline, sorted by kind and name.
    pub fn timelines(&self) -> Result<Vec<Arc<Timeline>>> {
        self.timelines_at(0..self.subjects().len())
    }

    pub fn start_up_timelines(&self) -> Result<Vec<Arc<Timeline>>> {
        self.timelines_at(self.subjects().len()..self.subjects.len())
    }

    pub fn timelines_of(&self, kind: Kind) -> Result<Vec<Arc<Timeline>>> {
        if kind.is_tabled() {
            return self.field_timelines(kind);
        }
        let start = self.subjects.partition_point(|subject| subject.kind < kind);
        self.timelines_at(start..self.subjects.partition_point(|subject| subject.kind <= kind))
    }

    /// The gates and metrics, sorted by kind and name.
    pub fn subjects(&self) -> &[Subject] {
        &self.subjects[..self.subjects.partition_point(|subject| !subject.kind.is_start_up())]
    }

    /// Sorted by kind, name and component.
    pub fn start_up_subjects(&self) -> &[Subject] {
        &self.subjects[self.subjects().len()..]
    }

    /// The text of a cited note, if it was imported.
    pub fn note_text(&self, citation: &Citation) -> Result<Option<String>> {
        self.stored(|database, project| database.note_text(project, citation))
    }

    /// A minor's notes that require action: imported ones, then built-in ones, which have no text.
    pub fn actions(&self, version: Minor) -> Result<Vec<(Arc<Source>, Note)>> {
        let imported = self.stored(|database, project| database.actions(project, version))?;
        Ok([imported, self.built_in(|| builtin::actions(version))?].concat())
    }

    pub fn imported_documents(&self) -> Result<Vec<Document>> {
        Ok(self.stored(Database::documents)?.into_values().collect())
    }

    pub fn builtin_documents(&self) -> Result<Vec<Document>> {
        self.built_in(builtin::documents)
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn the_packed_timelines_are_those_that_the_claims_resolve_to() {
        let catalog = Catalog::new(None, KUBERNETES).unwrap();
        let documents = builtin::documents().unwrap();
        let evidence = documents.iter().flat_map(Document::evidence);
        let resolved = resolve_all(evidence, &catalog.coverage, &catalog.project);
        assert_eq!(resolved.len(), catalog.subjects.len());
        for timeline in resolved {
            assert_eq!(*catalog.timeline(&timeline.subject).unwrap().unwrap(), timeline);
        }
    }

    #[test]
    fn gates_sort_first_and_start_up_settings_last() {
        assert!(Kind::VARIANTS.is_sorted_by_key(|kind| (!kind.is_gate(), kind.is_start_up())));
    }
}
