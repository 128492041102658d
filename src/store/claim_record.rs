//! A claim as a flat row of text.

use anyhow::{Result, bail};

use super::record::Record;
use crate::model::{
    Announcement, Claim, Details, EventClaim, Observation, Reach, Statement, Subject,
};

pub const CLAIM_COLUMNS: [&str; 32] = [
    "name",
    "kind",
    "says",
    "line",
    "release",
    "written",
    "event",
    "pr",
    "sigs",
    "rule",
    "confidence",
    "replacement",
    "reach",
    "introduces",
    "then_removed",
    "stage",
    "default",
    "locked",
    "deprecated_in",
    "metric_type",
    "labels",
    "kep",
    "abandoned",
    "namesake",
    "sig",
    "components",
    "former_names",
    "requires",
    "served",
    "component",
    "needs",
    "help",
];

impl Record<'_> {
    pub fn of_claim(claim: &Claim) -> Self {
        let says = match claim.says {
            Statement::Event(_) => "event",
            Statement::Observation(_) => "observation",
            Statement::Details(_) => "details",
        };
        let mut record = Self(Vec::with_capacity(12));
        record.put("name", Some(&claim.subject.name));
        record.put("kind", Some(claim.subject.kind));
        record.put("says", Some(says));
        record.put("line", Some(claim.line));
        record.put("release", claim.release);
        record
            .put("written", Some(&claim.written).filter(|written| **written != claim.subject.name));
        record.put("component", claim.subject.owner());
        match &claim.says {
            Statement::Event(told) => record.put_event(told),
            Statement::Observation(seen) => record.put_observation(seen),
            Statement::Details(details) => record.put_details(details),
        }
        record
    }

    fn put_event(&mut self, told: &EventClaim) {
        self.put("event", Some(told.event));
        self.put("pr", told.pr);
        self.put_sigs(&told.sigs);
        self.put("rule", Some(&told.rule));
        self.put("confidence", Some(told.confidence));
        self.put("replacement", told.replacement.as_ref());
    }

    fn put_observation(&mut self, seen: &Observation) {
        match seen.reach {
            Reach::Release => {}
            Reach::Through(last) => self.put("reach", Some(last)),
            Reach::Open => self.put("reach", Some("open")),
        }
        self.put("introduces", seen.introduces.then_some(1));
        self.put("then_removed", seen.then_removed.then_some(1));
        self.put("stage", seen.stage);
        self.put("default", seen.default.map(u8::from));
        self.put("locked", seen.locked.map(u8::from));
        self.put("deprecated_in", seen.deprecated_in);
        self.put("served", seen.served.map(u8::from));
        self.put_list("components", &seen.components);
        self.put("metric_type", seen.metric_type.as_ref());
        self.put("labels", seen.labels.as_ref().map(|labels| labels.join(",")));
    }

    fn put_details(&mut self, details: &Details) {
        self.put("kep", details.kep);
        self.put("abandoned", details.abandoned.then_some(1));
        self.put("namesake", details.namesake.then_some(1));
        self.put("sig", details.sig.as_ref());
        self.put_list("components", &details.components);
        self.put_list("former_names", &details.former_names);
        self.put("replacement", details.replacement.as_ref());
        self.put_list("requires", &details.requires);
        self.put_list("needs", &details.needs);
        self.put("event", details.announces.map(|told| told.event));
        self.put("pr", details.announces.map(|told| told.pr));
        self.put("help", details.help.as_ref());
    }

    pub fn to_claim(&self) -> Result<Claim> {
        let component = self.text("component").unwrap_or_default();
        let subject = Subject::of_component(
            self.required("kind")?,
            component,
            self.required::<String>("name")?,
        );
        let says = match self.text("says").unwrap_or_default() {
            "event" => Statement::Event(self.to_event()?),
            "observation" => Statement::Observation(self.to_observation()?),
            "details" => Statement::Details(self.to_details()?),
            other => bail!("{other:?} is no kind of claim"),
        };
        let written = self.text("written").unwrap_or(&subject.name).to_owned();
        Ok(Claim {
            subject,
            written,
            release: self.optional("release")?,
            line: self.required("line")?,
            says,
        })
    }

    fn to_event(&self) -> Result<EventClaim> {
        Ok(EventClaim {
            event: self.required("event")?,
            pr: self.optional("pr")?,
            sigs: self.sigs()?,
            rule: self.required("rule")?,
            confidence: self.required("confidence")?,
            replacement: self.optional("replacement")?,
        })
    }

    fn to_observation(&self) -> Result<Observation> {
        let reach = match self.text("reach") {
            None => Reach::Release,
            Some("open") => Reach::Open,
            Some(_) => Reach::Through(self.required("reach")?),
        };
        Ok(Observation {
            reach,
            introduces: self.flag("introduces") == Some(true),
            then_removed: self.flag("then_removed") == Some(true),
            stage: self.optional("stage")?,
            default: self.flag("default"),
            locked: self.flag("locked"),
            deprecated_in: self.optional("deprecated_in")?,
            served: self.flag("served"),
            components: self.list("components")?,
            metric_type: self.optional("metric_type")?,
            labels: self.text("labels").map(|_| self.list("labels")).transpose()?,
        })
    }

    fn to_details(&self) -> Result<Details> {
        Ok(Details {
            kep: self.optional("kep")?,
            abandoned: self.flag("abandoned") == Some(true),
            namesake: self.flag("namesake") == Some(true),
            sig: self.optional("sig")?,
            components: self.list("components")?,
            former_names: self.list("former_names")?,
            replacement: self.optional("replacement")?,
            requires: self.list("requires")?,
            needs: self.list("needs")?,
            announces: (self.optional("event")?.zip(self.optional("pr")?))
                .map(|(event, pr)| Announcement { event, pr }),
            help: self.optional("help")?,
        })
    }
}
