//! Command lines and the names on them, with all that the rules need to know about them.

use std::sync::Arc;

use anyhow::Result;

use super::facts::Facts;
use super::fix::{Fix, Remedy, When};
use super::problem::{CONDITIONAL, Problem, UNCLEAR_NOTE};
use super::rule::Rule;
use crate::model::{Basis, Event, FieldNeed, Kind, Standing, Subject, Timeline};
use crate::scan::document::Document;
use crate::scan::invocation::{FlagUse, Invocation, Spelling};
use crate::scan::usage::{Site, Usages};
use crate::slips::slips;

pub const UNSURE_OWNER: &str = "only a name near it says which program reads this";

/// A flag that this many components have had, such as `--logtostderr`, is any Go program's.
pub const COMMON_TO: usize = 4;

/// A command line that is a component's, or looks like it.
pub struct ComponentLine<'a> {
    pub facts: &'a Facts<'a>,
    pub written: &'a Invocation,
    pub is_sure: bool,
}

/// A flag, an admission plugin or an API version, where a file names it.
pub struct StartUpName<'a> {
    pub facts: &'a Facts<'a>,
    pub subject: Subject,
    pub timeline: Option<Arc<Timeline>>,
    pub site: &'a Site,
    pub is_sure: bool,
}

/// Flags that set a field which needs a gate.
const FLAG_FIELDS: [(&str, &str); 4] = [
    ("--proxy-mode", "mode"),
    ("--logging-format", "logging.format"),
    ("--rotate-server-certificates", "serverTLSBootstrap"),
    ("--cpu-cfs-quota-period", "cpuCFSQuotaPeriod"),
];

/// The name that the tables of gates' fields have for a setting.
pub fn field_of_flag(setting: &str) -> &str {
    FLAG_FIELDS.iter().find(|(flag, _)| *flag == setting).map_or(setting, |(_, field)| field)
}

pub fn may_need_gate(flag: &str) -> bool {
    field_of_flag(flag) != flag
        || FieldNeed::in_every_release().iter().any(|(_, it)| it.path == flag)
}

/// As YAML 1.1 reads it.
pub fn is_true(text: &str) -> bool {
    ["true", "yes", "on", "y"].iter().any(|it| it.eq_ignore_ascii_case(text))
}

pub fn configs<'u>(usages: &'u Usages, facts: &'u Facts) -> impl Iterator<Item = &'u Document> {
    usages.documents.iter().filter(|it| !it.owner.program.is_foreign_to(&facts.catalog.project))
}

impl<'a> ComponentLine<'a> {
    pub fn all(usages: &'a Usages, facts: &'a Facts<'a>) -> Result<Vec<Self>> {
        let ours = |line: &&Invocation| {
            !line.flags.is_empty() && !line.owner.program.is_foreign_to(&facts.catalog.project)
        };
        let lines = usages.invocations.iter().filter(ours);
        lines.filter_map(|line| Self::identify(line, facts).transpose()).collect()
    }

    /// Where only a nearby name points to the component, the flags themselves must bear it out.
    fn identify(written: &'a Invocation, facts: &'a Facts<'a>) -> Result<Option<Self>> {
        let line = Self { facts, written, is_sure: written.owner.sure };
        if line.is_sure {
            return Ok(Some(line));
        }
        let flags = line.flags()?;
        let known = flags.iter().filter(|(_, it)| it.timeline.is_some()).count();
        if known * 2 <= flags.len() && !flags.is_empty() {
            return Ok(None);
        }
        let is_telling = |(flag, _): &(&FlagUse, StartUpName)| {
            let is_one_word = !flag.name.trim_start_matches('-').contains('-');
            !is_one_word && facts.catalog.components_with(&flag.name).len() < COMMON_TO
        };
        let is_sure = known == flags.len() && flags.iter().any(is_telling);
        Ok(Some(Self { is_sure, ..line }))
    }

    /// The flags that are written as such.
    pub fn flags(&self) -> Result<Vec<(&'a FlagUse, StartUpName<'a>)>> {
        let written = self.written.flags.iter().filter(|flag| flag.spelling != Spelling::Derived);
        written.map(|flag| Ok((flag, self.named(Kind::Flag, &flag.name, &flag.site)?))).collect()
    }

    pub fn named(&self, kind: Kind, name: &str, site: &'a Site) -> Result<StartUpName<'a>> {
        let subject = Subject::of_component(kind, &self.written.owner.program.to_string(), name);
        StartUpName::look_up(subject, site, self.is_sure, self.facts)
    }
}

impl<'a> StartUpName<'a> {
    pub fn look_up(
        subject: Subject,
        site: &'a Site,
        is_sure: bool,
        facts: &'a Facts<'a>,
    ) -> Result<Self> {
        Ok(Self { facts, timeline: facts.catalog.timeline(&subject)?, subject, site, is_sure })
    }

    pub fn is_in_target(&self) -> bool {
        self.timeline.as_ref().is_some_and(|it| it.state(self.facts.exact.to).is_some())
    }

    pub fn problem(&self, rule: &'static Rule, basis: Basis, message: String, fix: Fix) -> Problem {
        let mut problem =
            Problem::new(rule, self.subject.clone(), self.site.clone(), self.facts.to, basis);
        problem.component = Some(self.subject.component.clone());
        problem
            .saying(message, fix)
            .doubted_if(!self.is_sure, UNSURE_OWNER)
            .doubted_if(self.site.conditional, CONDITIONAL)
    }

    /// The problem of a name that the component once had and the target lacks, or may lack.
    pub fn removed_problem(&self, rule: &'static Rule, fix: Fix) -> Option<Problem> {
        let (timeline, facts) = (self.timeline.as_deref()?, self.facts);
        let said = |what: String| format!("{} {what}", self.title());
        match timeline.standing(facts.exact.to) {
            Standing::Removed { since, basis } => {
                let step = timeline.last(Event::Removed, facts.exact.to)?;
                let word = if step.basis == Basis::Inferred { "by" } else { "in" };
                let message = said(format!("was removed {word} {since}"));
                let note = step.citation.as_ref().map(|it| facts.note(it.release.minor, it.pr));
                let evidence: Vec<String> = self.table().into_iter().chain(note).collect();
                let problem = Problem { version: since, ..self.problem(rule, basis, message, fix) };
                Some(problem.citing((!evidence.is_empty()).then(|| evidence.join("; "))))
            }
            Standing::Present(state) if state.exists == Basis::Inferred => {
                let fix = Fix::advice(
                    "ask the binary with `gates probe`, or read its notes",
                    When::Before,
                );
                if let Some((version, note)) = facts.unclear_note(timeline, Event::ends_name)
                    && timeline.state(version).is_some_and(|it| it.exists == Basis::Inferred)
                {
                    let message = said(format!("may have been removed in {version}"));
                    let problem = self.problem(rule, Basis::Mined, message, fix);
                    return Some(problem.citing(Some(note)).unconfirmed(UNCLEAR_NOTE));
                }
                let step = timeline.transitions.iter().find(|step| step.version > facts.to)?;
                let mut until = timeline
                    .states
                    .iter()
                    .filter(|it| (facts.to..step.version).contains(&it.version));
                let is_undated = step.event == Event::Removed
                    && step.citation.is_none()
                    && until.all(|state| state.exists == Basis::Inferred);
                let message = said(format!("is gone by {}, and may be gone already", step.version));
                let problem = self.problem(rule, Basis::Inferred, message, fix);
                is_undated.then(|| problem.unconfirmed(&format!("no table covers {}", facts.to)))
            }
            _ => None,
        }
    }

    /// The problem of a name that only a later version has.
    pub fn too_early_problem(&self, rule: &'static Rule) -> Option<Problem> {
        let standing = self.timeline.as_ref()?.standing(self.facts.exact.to);
        let Standing::NotYet { first, basis } = standing else { return None };
        let message = format!("{} arrives in {first}", self.title());
        let fix =
            Fix::advice(format!("leave it out until the component runs {first}"), self.when());
        Some(self.problem(rule, basis, message, fix).citing(self.table()))
    }

    /// The problem of a name that no table has, from the first release that has a table.
    pub fn unknown_problem(&self, rule: &'static Rule) -> Result<Option<Problem>> {
        let (subject, facts) = (&self.subject, self.facts);
        let mut tables = facts.catalog.coverage.listings_for(subject);
        if self.timeline.is_some() || !tables.any(|table| table.minor() <= Some(facts.to)) {
            return Ok(None);
        }
        let fix = match self.respelling()? {
            Some(name) if name.eq_ignore_ascii_case(&subject.name) => {
                Fix::new(Remedy::Respell(name), When::Before)
            }
            Some(name) => Fix::new(Remedy::Respell(name), When::Before)
                .changing("That sets something which was not set before."),
            None => Fix::advice("delete it, unless a vendor's build adds it", When::Before),
        };
        let basis = if self.table().is_some() { Basis::Verified } else { Basis::Inferred };
        let message =
            format!("{} has no {} `{}`", subject.component, subject.kind.noun(), subject.name);
        Ok(Some(self.problem(rule, basis, message, fix).citing(self.table())))
    }

    /// The name in the target that this one is a slip of the keyboard away from.
    pub fn respelling(&self) -> Result<Option<String>> {
        let (catalog, written) = (self.facts.catalog, &self.subject.name);
        // One letter makes another version of an API, which is no slip.
        let most = if self.subject.kind == Kind::Api { 0 } else { (written.len() / 8).min(2) };
        let mut near = Vec::new();
        for known in catalog.start_up_subjects() {
            if (known.kind, &known.component) == (self.subject.kind, &self.subject.component)
                && let Some(distance) = slips(written, &known.name, most)
                && catalog
                    .timeline(known)?
                    .is_some_and(|it| it.state(self.facts.exact.to).is_some())
            {
                near.push((distance, known.name.clone()));
            }
        }
        Ok(near.into_iter().min().map(|(_, name)| name))
    }

    /// Whether the running version has it on, unless it is told otherwise.
    pub fn running_default(&self) -> Option<bool> {
        self.timeline.as_ref()?.state(self.facts.exact.running)?.default_value()
    }

    /// When it can go, if the running version makes use of it.
    pub fn when(&self) -> When {
        let refused = self.timeline.as_ref().and_then(|it| it.absence(self.facts.exact.running));
        When::at_the_latest_with(refused.is_some())
    }

    fn title(&self) -> String {
        format!("{}'s {} `{}`", self.subject.component, self.subject.kind.noun(), self.subject.name)
    }

    fn table(&self) -> Option<String> {
        let tables = self.facts.catalog.coverage.listings_for(&self.subject);
        let here = tables.filter(|table| table.minor() == Some(self.facts.to));
        here.last().map(|table| table.id.to_string())
    }
}
