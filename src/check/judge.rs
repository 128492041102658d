//! One target's findings: which problems count, and which of them are new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::apply::apply;
use super::facts::Facts;
use super::finding::{Diagnosis, Finding};
use super::fix::When;
use super::problem::Problem;
use super::readers::Readers;
use super::rule::Severity;
use super::rules::{Check, RULES};
use super::surroundings::{ClusterFiles, Question, Surroundings};
use super::target::{Target, Versions};
use crate::model::Minor;
use crate::query::Catalog;
use crate::scan::ScannedFile;

/// Judges targets. What one has found out serves the next that makes the same move.
pub struct Checker<'c> {
    readers: &'c Readers,
    /// By project, versions, and whether the control plane is managed.
    moves: BTreeMap<(&'c str, Versions, bool), Move<'c>>,
}

struct Move<'c> {
    facts: Facts<'c>,
    /// The facts of the version that it starts from.
    origin: Option<Facts<'c>>,
    judged: HashMap<*const ScannedFile, Judged>,
}

/// One file's diagnoses, and what they took from its surroundings.
struct Judged {
    diagnoses: Vec<Rc<Diagnosis>>,
    answers: Vec<(Question, bool)>,
}

impl<'c> Checker<'c> {
    pub fn new(readers: &'c Readers) -> Self {
        Self { readers, moves: BTreeMap::new() }
    }

    /// The findings, file by file and from top to bottom. Summaries come last.
    pub fn check(
        &mut self,
        files: &[&'c ScannedFile],
        target: &Target,
        catalog: &'c Catalog,
    ) -> Result<Vec<Finding>> {
        let versions = target.versions;
        let key = (catalog.project.name.as_str(), versions, target.topology.is_managed);
        let known = self.moves.entry(key).or_insert_with(|| Move {
            facts: Facts::of_target(catalog, target),
            origin: versions.from.map(|from| Facts::new(catalog, Versions::between(from, from))),
            judged: HashMap::new(),
        });
        let cluster =
            ClusterFiles::new(files, &catalog.project, target.is_one_cluster).of(&target.topology);
        let (name, mut findings) = (Rc::from(target.name.as_str()), Vec::new());
        for &file in files {
            let key = std::ptr::from_ref(file);
            let holds = |(question, answer): &(Question, bool)| {
                cluster.answer(question, &file.path) == *answer
            };
            if !known.judged.get(&key).is_some_and(|judged| judged.answers.iter().all(holds)) {
                let readers = self.readers.get(&file.path).map_or(&[][..], Vec::as_slice);
                let judged = known.judge(file, cluster.around(&file.path, readers))?;
                known.judged.insert(key, judged);
            }
            let wanted = known.judged[&key].diagnoses.iter().filter(|it| !target.ignores(&it.name));
            findings.extend(wanted.map(|diagnosis| Finding::new(diagnosis.clone(), &name)));
        }
        let mut summaries = Vec::new();
        for (_, check) in RULES {
            if let Check::Cluster(check) = check {
                let found = check(target, &known.facts).into_iter();
                let wanted = found.filter(|it| !target.ignores(&it.name));
                findings.extend(wanted.map(|diagnosis| Finding::new(diagnosis.into(), &name)));
            } else if let Check::Summary(check) = check
                && let Some(mut problem) = check(target, &known.facts, &cluster)?
            {
                problem.fix.is_rollback = versions.is_rollback();
                summaries.push(Finding::new(Diagnosis::new(problem, None, true).into(), &name));
            }
        }
        self.judge_pools(files, target, catalog, &mut findings)?;
        findings.append(&mut summaries);
        Ok(findings)
    }

    /// The warnings for a file that no cluster reads, if it were read by `target`.
    pub fn check_stray(
        &mut self,
        file: &'c ScannedFile,
        target: &Target,
        catalog: &'c Catalog,
    ) -> Result<Vec<Finding>> {
        let (found, facts) =
            (self.check(&[file], target, catalog)?, Facts::of_target(catalog, target));
        let (name, mut warnings) = (Rc::from(target.name.as_str()), Vec::new());
        for (_, check) in RULES {
            if let Check::Stray(check) = check {
                warnings.extend(check(file, &found, &facts)?);
            }
        }
        warnings.retain(|it| !target.ignores(&it.name));
        Ok(warnings.into_iter().map(|it| Finding::new(it.into(), &name)).collect())
    }
}

impl Move<'_> {
    fn judge(&self, file: &ScannedFile, surroundings: Surroundings) -> Result<Judged> {
        let mut problems = apply(&file.usages, &self.facts, &surroundings)?;
        if problems.is_empty() {
            return Ok(Judged { diagnoses: Vec::new(), answers: surroundings.into_answers() });
        }
        let content = file.content()?;
        problems.retain(|problem| !content.is_ignored(problem.site.name.start));
        // An alias or a shared variable can bring one place to several components.
        problems.sort_by_key(|it| (it.site.name.start, !it.breaks(), !it.is_certain()));
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert((identity(problem), problem.rule.name)));
        let before = match &self.origin {
            Some(origin) if !problems.is_empty() => apply(&file.usages, origin, &surroundings)?,
            _ => Vec::new(),
        };
        let before: HashSet<_> = before.iter().filter(|it| !it.unconfirmed).map(identity).collect();
        // With `--from 1.32`, the files may declare 1.28, where all is still well.
        let runs_older_version = self.facts.from.is_some_and(|from| self.facts.running < from);
        let diagnosis = |mut problem: Problem| {
            problem.fix.is_rollback = self.facts.exact.is_rollback();
            self.facts.leave_to_provider(&mut problem);
            let new = !before.contains(&identity(&problem));
            // What is broken already has nothing to wait for.
            if problem.severity() == Severity::Error && !new && !runs_older_version {
                problem.fix.when = When::Before;
            }
            let summary = self.facts.summary_for(&problem)?;
            Ok(Rc::new(Diagnosis { summary, ..Diagnosis::new(problem, Some(&content), new) }))
        };
        let diagnoses = problems.into_iter().map(diagnosis).collect::<Result<_>>()?;
        Ok(Judged { diagnoses, answers: surroundings.into_answers() })
    }
}

/// What makes two problems the same. A usage that breaks is broken, whichever rule says so.
fn identity(problem: &Problem) -> (usize, String, Option<(&'static str, Minor)>) {
    let advice = (!problem.breaks()).then_some((problem.rule.name, problem.version));
    // A gate that lacks its API is another matter than one that is refused.
    let api = problem.fix.needed_api().unwrap_or_default();
    (problem.site.name.start, format!("{}{api}", problem.subject.name), advice)
}
