//! One project's facts: the binary's own, joined with the user's imports, resolved on demand.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::model::{
    Calendar, Citation, Coverage, Document, Evidence, KUBERNETES, Kind, Note, Project, Source,
    Subject, Timeline,
};
use crate::resolve::{makes_subject, resolve, resolve_all, succession};
use crate::store::{Database, builtin};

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
    by_kind: RefCell<HashMap<Kind, Vec<Arc<Timeline>>>>,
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
            by_kind: RefCell::default(),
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

    /// The timeline of a subject, by its exact name.
    pub fn timeline(&self, subject: &Subject) -> Result<Option<Arc<Timeline>>> {
        if let Some(known) = self.resolved.borrow().get(subject) {
            return Ok(known.clone());
        }
        let mut evidence = self.evidence_for(&subject.name)?.to_vec();
        evidence.retain(|item| item.claim.subject == *subject);
        let timeline = makes_subject(&evidence)
            .then(|| Arc::new(resolve(subject.clone(), evidence, &self.coverage, &self.project)));
        let timeline = match timeline {
            Some(alone) if succession::may_be_inferred(&alone) => {
                self.timelines_of(subject.kind)?.into_iter().find(|it| it.subject == *subject)
            }
            other => other,
        };
        self.resolved.borrow_mut().insert(subject.clone(), timeline.clone());
        Ok(timeline)
    }

    /// Every gate's and metric's timeline, sorted by kind and name.
    pub fn timelines(&self) -> Result<Vec<Arc<Timeline>>> {
        self.timelines_where(|kind| !kind.is_start_up())
    }

    pub fn timelines_of(&self, kind: Kind) -> Result<Vec<Arc<Timeline>>> {
        if let Some(known) = self.by_kind.borrow().get(&kind) {
            return Ok(known.clone());
        }
        let timelines = self.timelines_where(|other| other == kind)?;
        self.by_kind.borrow_mut().insert(kind, timelines.clone());
        Ok(timelines)
    }

    pub(super) fn timelines_where(
        &self,
        wanted: impl Fn(Kind) -> bool,
    ) -> Result<Vec<Arc<Timeline>>> {
        let mut evidence = self.stored(|database, project| database.evidence(project, None))?;
        evidence.retain(|item| wanted(item.claim.subject.kind));
        evidence.extend(self.built_in(|| builtin::all_evidence(&wanted))?);
        Ok(resolve_all(evidence, &self.coverage, &self.project))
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
