//! The catalog as the rules ask it, for one target version.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::fix::{Fix, Remedy};
use super::flips::flips;
use super::problem::Problem;
use super::target::{Target, Versions};
use crate::model::{Basis, Confidence, Event, Format, Kind, Minor, Subject, Timeline, Version};
use crate::query::Catalog;
use crate::query::diff::Difference;
use crate::scan::owner::Program;

pub struct Facts<'c> {
    pub catalog: &'c Catalog,
    /// What is known to run now.
    pub from: Option<Minor>,
    pub to: Minor,
    /// What runs now: `from`, else the minor before the target.
    pub running: Minor,
    /// The same three, with their patches.
    pub exact: Versions,
    /// A provider runs the control plane, so no advice may set its gates or flags.
    pub is_managed: bool,
    flips: OnceCell<Vec<Difference>>,
    suggestions: RefCell<HashMap<Subject, Option<String>>>,
    dependencies: OnceCell<Vec<Dependency>>,
}

type Dependency = (Arc<Timeline>, Arc<Timeline>);

impl<'c> Facts<'c> {
    pub fn new(catalog: &'c Catalog, exact: Versions) -> Self {
        Self {
            catalog,
            from: exact.from.map(Version::minor),
            to: exact.to.minor(),
            running: exact.running.minor(),
            exact,
            is_managed: false,
            suggestions: RefCell::default(),
            dependencies: OnceCell::new(),
            flips: OnceCell::new(),
        }
    }

    pub fn of_target(catalog: &'c Catalog, target: &Target) -> Self {
        Self { is_managed: target.topology.is_managed, ..Self::new(catalog, target.versions) }
    }

    /// Whether the user can give the program a gate or a flag.
    pub fn can_configure(&self, program: Program) -> bool {
        !(self.is_managed && program.has_versioned_flags())
    }

    /// Replaces a fix that would add a gate or an API to a managed control plane.
    pub fn leave_to_provider(&self, problem: &mut Problem) {
        let program = problem.component.as_deref().and_then(|name| name.parse().ok());
        let is_out_of_reach = match problem.fix.remedy {
            Remedy::EnableApi(_) => self.is_managed,
            Remedy::Add(_) => program.is_some_and(|program| !self.can_configure(program)),
            _ => false,
        };
        if is_out_of_reach {
            problem.fix = Fix::advice("only the provider can change that", problem.fix.when);
        }
    }

    /// The defaults that differ between the two versions, from the older to the newer.
    pub fn flips(&self) -> Result<&[Difference]> {
        let (Some(from), to) = (self.exact.from, self.exact.to) else { return Ok(&[]) };
        if let Some(known) = self.flips.get() {
            return Ok(known);
        }
        let (older, newer) = if self.exact.is_rollback() { (to, from) } else { (from, to) };
        let flips = flips(self.catalog, Kind::Gate, older, newer)?;
        Ok(self.flips.get_or_init(|| flips))
    }

    pub fn timeline(&self, kind: Kind, name: &str) -> Result<Option<Arc<Timeline>>> {
        self.catalog.timeline(&Subject::new(kind, name))
    }

    /// Each gate with each gate that it requires, by the dependency list of `listed`.
    pub fn dependencies(&self, listed: Minor) -> Result<&[Dependency]> {
        if let Some(known) = self.dependencies.get() {
            return Ok(known);
        }
        let mut pairs = Vec::new();
        for dependant in self.catalog.timelines_of(Kind::Gate)? {
            for name in dependant.requires_at(listed) {
                pairs.extend(self.timeline(Kind::Gate, name)?.map(|it| (dependant.clone(), it)));
            }
        }
        Ok(self.dependencies.get_or_init(|| pairs))
    }

    /// What a gate does, for someone who must decide whether the change of behaviour matters.
    pub fn summary_for(&self, problem: &Problem) -> Result<Option<String>> {
        if !problem.fix.changes_behaviour || !problem.subject.kind.is_gate() {
            return Ok(None);
        }
        let Some(timeline) = self.catalog.timeline(&problem.subject)? else { return Ok(None) };
        self.catalog.summary(&timeline)
    }

    /// The program's name, as findings give it.
    pub fn component(&self, program: Program) -> Option<String> {
        match program {
            Program::Project(_) => Some(self.catalog.project.name.clone()),
            _ => program.is_kubernetes().then(|| program.to_string()),
        }
    }

    /// The known name that this one is a slip of the keyboard away from.
    pub fn respelling(&self, subject: &Subject) -> Result<Option<String>> {
        if let Some(known) = self.suggestions.borrow().get(subject) {
            return Ok(known.clone());
        }
        let nearest = self.catalog.respelling(subject, &["AllAlpha", "AllBeta"])?;
        self.suggestions.borrow_mut().insert(subject.clone(), nearest.clone());
        Ok(nearest)
    }

    /// The sources behind a fact at the target version, and the note that announced `event`.
    pub fn evidence(&self, timeline: &Timeline, basis: Basis, event: Event) -> Option<String> {
        let citation = timeline.last(event, self.to).and_then(|step| step.citation.as_ref());
        let note = citation.map(|note| self.note(note.release.minor, note.pr));
        let parts: Vec<String> =
            self.listing(timeline.subject.kind, basis).into_iter().chain(note).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// The source that lists every subject of a kind at the target version.
    pub fn listing(&self, kind: Kind, basis: Basis) -> Option<String> {
        let listings = self.catalog.coverage.listings(kind).map(|source| &source.id);
        let here = listings.filter(|id| {
            id.format.basis() == basis && id.release.is_some_and(|it| it.minor == self.to)
        });
        here.min_by_key(|id| id.format != Format::GateTable).map(ToString::to_string)
    }

    /// The newest source of a format, up to `version`.
    pub fn source_of(&self, format: Format, version: Minor) -> Option<String> {
        Some(format!("{format}:{}", self.catalog.coverage.newest_up_to(format, version)?))
    }

    /// The end of a sentence about something on its way out: when it goes, or else when it can.
    pub fn outlook(&self, timeline: &Timeline) -> String {
        let mut later = timeline.transitions.iter().filter(|step| step.version > self.to);
        let end = later.find(|step| matches!(step.event, Event::Removed | Event::Hidden));
        let known = end.map(|step| match step.event {
            Event::Hidden => format!("is not served from {}", step.version),
            event => format!("is {event} in {}", step.version),
        });
        let outlook = known.or_else(|| self.catalog.outlook(timeline));
        outlook.map(|words| format!(", and {words}")).unwrap_or_default()
    }

    pub fn note(&self, version: Minor, pr: Option<u32>) -> String {
        match pr.and_then(|pr| self.catalog.project.pr_url(pr)) {
            Some(url) => format!("the notes of {version}, {url}"),
            None => format!("the notes of {version}"),
        }
    }

    /// A note up to the target version that may say `event`, with its citation.
    pub fn unclear_note(
        &self,
        timeline: &Timeline,
        event: fn(Event) -> bool,
    ) -> Option<(Minor, String)> {
        let said = timeline.noted.iter().rfind(|it| {
            it.confidence == Confidence::Doubtful && it.version <= self.to && event(it.event)
        })?;
        Some((said.version, self.note(said.version, said.pr)))
    }
}
