//! One project's facts: the binary's own, joined with the user's imports, resolved on demand.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use strum::VariantArray;

use crate::model::{
    Calendar, Citation, Coverage, Document, Evidence, KUBERNETES, Kind, Note, Project, Source,
    Subject, Timeline,
};
use crate::resolve::{makes_subject, resolve, resolve_all, succession};
use crate::store::{Database, Pack, builtin};

const MOST_RESOLVED_ALONE: usize = 16;

/// What only the questions about start-up settings need, read on first use.
#[derive(Default)]
pub(super) struct StartUpIndex {
    pub subjects: OnceCell<Vec<Subject>>,
    pub timelines: OnceCell<Vec<Arc<Timeline>>>,
    pub needs: OnceCell<Vec<Evidence>>,
}

pub struct Catalog {
    pub project: Project,
    pub coverage: Coverage,
    pub calendar: Calendar,
    pub(super) database: Option<Database>,
    pub(super) with_builtin: bool,
    subjects: OnceCell<Vec<Subject>>,
    pub(super) start_up: StartUpIndex,
    evidence: RefCell<HashMap<String, Rc<[Evidence]>>>,
    resolved: RefCell<HashMap<Subject, Option<Arc<Timeline>>>>,
    packs: RefCell<HashMap<Kind, Option<Arc<Pack>>>>,
    /// Left to the end of the process: freeing them would take as long as loading them.
    by_kind: ManuallyDrop<RefCell<HashMap<Kind, Vec<Arc<Timeline>>>>>,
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
            subjects: OnceCell::new(),
            start_up: StartUpIndex::default(),
            evidence: RefCell::default(),
            resolved: RefCell::default(),
            packs: RefCell::default(),
            by_kind: ManuallyDrop::default(),
        };
        let imported_dates = catalog.stored(Database::dates)?.into_iter().map(|(_, dates)| dates);
        catalog.calendar =
            builtin::dates_for(&catalog.project)?.into_iter().chain(imported_dates).collect();
        let essential = [
            catalog.built_in(builtin::essential_sources)?,
            catalog.stored(Database::essential_sources)?,
        ];
        catalog.coverage = Coverage::new(&essential.concat(), &catalog.calendar);
        Ok(catalog)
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

    pub fn sources(&self) -> Result<Vec<Arc<Source>>> {
        Ok([self.built_in(builtin::sources)?, self.stored(Database::sources)?].concat())
    }

    /// Every claim about a name, in any letter case and of any kind.
    pub(super) fn evidence_for(&self, name: &str) -> Result<Rc<[Evidence]>> {
        let key = name.to_ascii_lowercase();
        if let Some(known) = self.evidence.borrow().get(&key) {
            return Ok(known.clone());
        }
        let mut evidence = self.built_in(|| builtin::evidence_for(name))?;
        evidence.extend(self.stored(|database, project| database.evidence(project, Some(name)))?);
        Ok(self.evidence.borrow_mut().entry(key).or_insert(evidence.into()).clone())
    }

    /// The timelines of a kind as the build or the last import resolved them, if they still hold.
    fn pack(&self, kind: Kind) -> Result<Option<Arc<Pack>>> {
        if let Some(known) = self.packs.borrow().get(&kind) {
            return Ok(known.clone());
        }
        let pack = match &self.database {
            Some(database) => database.pack(&self.project.name, kind)?,
            None => self.built_in(|| builtin::pack(kind))?,
        };
        self.packs.borrow_mut().insert(kind, pack.clone());
        Ok(pack)
    }

    /// Loads the timelines of a kind in the background, for a caller that has other work first.
    pub fn preload(&self, kind: Kind) -> Result<()> {
        self.pack(kind)?.into_iter().for_each(Pack::preload);
        Ok(())
    }

    /// The timeline of a subject, by its exact name.
    pub fn timeline(&self, subject: &Subject) -> Result<Option<Arc<Timeline>>> {
        if let Some(known) = self.resolved.borrow().get(subject) {
            return Ok(known.clone());
        }
        let timeline = self.look_up(subject)?;
        self.resolved.borrow_mut().insert(subject.clone(), timeline.clone());
        Ok(timeline)
    }

    fn look_up(&self, subject: &Subject) -> Result<Option<Arc<Timeline>>> {
        // For a few names, resolving is quicker than reading a pack out of the database.
        let is_cheap = self.database.is_none()
            || self.packs.borrow().contains_key(&subject.kind)
            || self.resolved.borrow().len() >= MOST_RESOLVED_ALONE;
        if is_cheap && let Some(pack) = self.pack(subject.kind)? {
            return Ok(pack.find(subject)?);
        }
        let mut evidence = self.evidence_for(&subject.name)?.to_vec();
        evidence.retain(|item| item.claim.subject == *subject);
        if !makes_subject(&evidence) {
            return Ok(None);
        }
        let alone = resolve(subject.clone(), evidence, &self.coverage, &self.project);
        if !succession::may_be_inferred(&alone) {
            return Ok(Some(Arc::new(alone)));
        }
        Ok(match self.pack(subject.kind)? {
            Some(pack) => pack.find(subject)?,
            None => self.timelines_of(subject.kind)?.into_iter().find(|it| it.subject == *subject),
        })
    }

    /// Every gate's and metric's timeline, sorted by kind and name.
    pub fn timelines(&self) -> Result<Vec<Arc<Timeline>>> {
        self.timelines_where(|kind| !kind.is_start_up())
    }

    pub fn timelines_of(&self, kind: Kind) -> Result<Vec<Arc<Timeline>>> {
        self.timelines_where(|other| other == kind)
    }

    pub(super) fn timelines_where(
        &self,
        wanted: impl Fn(Kind) -> bool,
    ) -> Result<Vec<Arc<Timeline>>> {
        let kinds = || Kind::VARIANTS.iter().copied().filter(|&kind| wanted(kind));
        let (mut by_kind, mut unpacked) = (self.by_kind.borrow_mut(), Vec::new());
        // The first kind loads on this thread, and the others beside it.
        kinds().skip(1).try_for_each(|kind| self.preload(kind))?;
        for kind in kinds() {
            if let Entry::Vacant(entry) = by_kind.entry(kind) {
                match self.pack(kind)? {
                    Some(pack) => drop(entry.insert(pack.timelines()?)),
                    None => unpacked.push(kind),
                }
            }
        }
        if !unpacked.is_empty() {
            let mut evidence = self.stored(|database, project| database.evidence(project, None))?;
            evidence.retain(|item| unpacked.contains(&item.claim.subject.kind));
            evidence
                .extend(self.built_in(|| builtin::all_evidence(|kind| unpacked.contains(&kind)))?);
            by_kind.extend(unpacked.iter().map(|&kind| (kind, Vec::new())));
            for timeline in resolve_all(evidence, &self.coverage, &self.project) {
                by_kind.entry(timeline.subject.kind).or_default().push(timeline);
            }
        }
        Ok(kinds().flat_map(|kind| &by_kind[&kind]).cloned().collect())
    }

    /// The gates and metrics, sorted by kind and name.
    pub fn subjects(&self) -> Result<&[Subject]> {
        if let Some(subjects) = self.subjects.get() {
            return Ok(subjects);
        }
        let mut subjects =
            [self.built_in(builtin::subjects)?, self.stored(Database::subjects)?].concat();
        subjects.sort();
        subjects.dedup();
        Ok(self.subjects.get_or_init(|| subjects))
    }

    /// The text of a cited note, if it was imported.
    pub fn note_text(&self, citation: &Citation) -> Result<Option<String>> {
        if citation.source.builtin {
            return Ok(None);
        }
        self.stored(|database, project| database.note_text(project, citation))
    }

    /// The action-required notes: imported ones first, then built-in ones, which have no text.
    pub fn actions(&self) -> Result<Vec<(Arc<Source>, Note)>> {
        Ok([self.stored(Database::actions)?, self.built_in(builtin::actions)?].concat())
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
    use super::*;

    #[test]
    fn the_packed_timelines_are_those_that_the_claims_resolve_to() {
        let catalog = Catalog::new(None, KUBERNETES).unwrap();
        let evidence = builtin::all_evidence(|_| true).unwrap();
        let resolved = resolve_all(evidence, &catalog.coverage, &catalog.project);
        assert!(catalog.timelines_where(|_| true).unwrap() == resolved);
        for timeline in resolved {
            assert_eq!(catalog.timeline(&timeline.subject).unwrap(), Some(timeline));
        }
    }
}
