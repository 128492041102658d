//! A small language for the sources of one subject.

mod gates;
mod metrics;
mod patches;
mod properties;

use std::sync::Arc;

use super::*;
use crate::model::Basis::{Documented, Inferred, Mined, Verified};
use crate::model::Event::*;
use crate::model::{
    Basis, Calendar, Claim, Confidence, Event, EventClaim, Fact, Field, Format, KUBERNETES, Kind,
    Minor, Observation, Reach, Release, Source, SourceId, Stage, Standing, Statement, StoredClaim,
};

fn v(minor: u16) -> Minor {
    Minor::new(1, minor)
}

/// Sources, and what they say of one subject.
#[derive(Clone, Debug)]
struct World {
    subject: Subject,
    sources: Vec<Arc<Source>>,
    evidence: Vec<StoredClaim>,
}

fn seen(stage: Stage, default: bool, locked: Option<bool>) -> Observation {
    Observation { stage: Some(stage), default: Some(default), locked, ..Observation::default() }
}

impl World {
    /// Its changelogs run from v1.20 to v1.40.
    fn of(kind: Kind) -> Self {
        let mut world = Self {
            subject: Subject::new(kind, "Thing"),
            sources: Vec::new(),
            evidence: Vec::new(),
        };
        for tag in ["1.20", "1.40"] {
            world.add(Format::Changelog, tag, None, None);
        }
        world
    }

    fn add(
        &mut self,
        format: Format,
        tag: &str,
        span: Option<(Minor, Minor)>,
        says: Option<Statement>,
    ) {
        let release: Release = tag.parse().unwrap();
        let lists_all =
            matches!(format, Format::GateTable | Format::FeatureList | Format::MetricPage);
        let id = SourceId::new(format, (format != Format::GatePage).then_some(release), "");
        let covers = lists_all.then_some(self.subject.kind).into_iter().collect();
        let source = Arc::new(Source {
            id,
            path: format!("{format}"),
            builtin: false,
            covers,
            span,
            title: None,
        });
        self.sources.push(source.clone());
        let line = self.evidence.len() as u32;
        self.evidence.extend(says.map(|says| StoredClaim {
            claim: Claim::new(self.subject.clone(), Some(release), line, says),
            source,
        }));
    }

    fn snapshot(mut self, format: Format, tag: &str, seen: Option<Observation>) -> Self {
        self.add(format, tag, None, seen.map(Statement::Observation));
        self
    }

    fn table(self, tag: &str, seen: Option<Observation>) -> Self {
        self.snapshot(Format::GateTable, tag, seen)
    }

    /// An open range reaches `last` too, as the newest version that a page names.
    fn page(mut self, first: u16, last: u16, open: bool, seen: Observation) -> Self {
        let reach = if open { Reach::Open } else { Reach::Through(v(last)) };
        self.add(
            Format::GatePage,
            &format!("1.{first}"),
            Some((v(first), v(last))),
            Some(Statement::Observation(Observation { reach, ..seen })),
        );
        self
    }

    fn told(mut self, tag: &str, event: Event, pr: u32, confidence: Confidence) -> Self {
        let told = EventClaim {
            event,
            pr: Some(pr),
            sigs: Vec::new(),
            rule: "test".into(),
            confidence,
            replacement: None,
        };
        self.add(Format::Changelog, tag, None, Some(Statement::Event(told)));
        self
    }

    fn note(self, tag: &str, event: Event, pr: u32) -> Self {
        self.told(tag, event, pr, Confidence::Confident)
    }

    fn resolve(self) -> Timeline {
        let coverage = Coverage::new(self.sources.iter().map(AsRef::as_ref), &Calendar::default());
        let evidence = self.evidence.iter().map(StoredClaim::evidence).collect();
        resolve(self.subject, evidence, &coverage, &Project::new(KUBERNETES, None))
    }
}

fn gate() -> World {
    World::of(Kind::Gate)
}

fn steps(timeline: &Timeline) -> Vec<(u16, Event, Basis, Option<u32>)> {
    timeline
        .transitions
        .iter()
        .map(|step| (step.version.minor, step.event, step.basis, step.pr()))
        .collect()
}

fn stage(timeline: &Timeline, minor: u16) -> Option<Fact<Stage>> {
    timeline.state(v(minor))?.stage
}
