//! Gathers a note's findings by subject, and makes claims of those that stand.

use std::collections::{BTreeMap, BTreeSet};

use super::case::{Candidate, Case, Tone, is_move, retires};
use super::findings::{Finding, Reading, Standing};
use super::grammar::{Head, Topic};
use super::names::closest_metric;
use super::rules::{Force, Says};
use super::subjects::{Subjects, Target};
use crate::model::{Claim, Confidence, Details, Event, EventClaim, Kind, Statement, Subject};

#[derive(Default)]
struct Cases(BTreeMap<Subject, Case>);

pub fn claims(reading: &Reading, findings: &[Finding]) -> Vec<Claim> {
    if findings.is_empty() {
        return Vec::new();
    }
    let mut cases = gather(findings, &Subjects::new(reading));
    cases.pass_stages_to_new_names();
    let mut openers = reading.clauses.iter().take(2).filter_map(|clause| clause.tokens.first());
    let tone = Tone {
        fixes: openers.any(|it| it.inflects("fix|resolve")),
        introduces: reading.has_word("add|introduce|introduction|implement|new"),
        deprecates: reading.has_word("deprecate|deprecation"),
    };
    let mut claims = Vec::new();
    for (subject, mut case) in cases.0 {
        case.settle(subject.kind, &tone);
        claims.extend(case.candidates.iter().map(|it| claim(reading, &subject, &case, it)));
        claims.extend(replacement_alone(reading, &subject, &case));
    }
    claims
}

fn gather(findings: &[Finding], subjects: &Subjects) -> Cases {
    let mut cases = Cases::default();
    let mut last_retired = None;
    let mut succeeded = BTreeSet::new();
    for finding in findings {
        if let Some(event) = finding.event {
            subjects.of(finding).iter().for_each(|target| cases.add(finding, event, target));
        }
        let own = match finding.topic {
            Topic::Names(group) if Some(group) != finding.successor => Some(group),
            _ => None,
        };
        if finding.event.is_some_and(retires) {
            last_retired = own.or(last_retired);
        }
        if let (Some(old), Some(new)) = (own.or(last_retired), finding.successor)
            && succeeded.insert((old, finding.rule.name))
        {
            cases.succeed(finding, subjects.of_group(old), subjects.of_group(new));
        }
    }
    cases
}

impl Cases {
    fn add(&mut self, finding: &Finding, event: Event, target: &Target) {
        let Some(event) = as_it_applies(event, target) else { return };
        let is_inferred = (finding.topic == Topic::Prose && !is_move(event))
            || (target.head == Head::Guessed && event == Event::Added);
        let floor = if is_inferred { Standing::Described } else { Standing::Stated };
        self.0.entry(target.subject.clone()).or_default().candidates.push(Candidate {
            event,
            rule: finding.rule.name_for(finding.event.unwrap_or(event)),
            confidence: confidence(finding, event, target),
            standing: finding.standing.max(floor),
            target: target.clone(),
        });
    }

    fn succeed(&mut self, finding: &Finding, old: &[Target], new: &[Target]) {
        let pairs = pairs(old, new).filter(|(old, new)| {
            old.subject != new.subject
                && old.subject.kind == new.subject.kind
                && new.head != Head::Guessed
        });
        for (old, new) in pairs {
            let case = self.0.entry(old.subject.clone()).or_default();
            case.replacement.get_or_insert_with(|| new.clone());
            case.is_superseded |= finding.rule.says == Says::Supersedes;
            // What replaces a name, or outlives it, may have been there before.
            let arrives = !case.states(|it| it == Event::Removed)
                && (finding.rule.force == Force::States || new.is_new);
            if finding.event == Some(Event::Renamed) && arrives {
                self.add(finding, Event::Added, &Target { head: Head::Explicit, ..new.clone() });
            }
        }
    }

    /// In "renamed `a` to `b` and marked it stable", it is `b` that is stable.
    fn pass_stages_to_new_names(&mut self) {
        let mut passed = Vec::new();
        for case in self.0.values_mut().filter(|case| case.states(|it| it == Event::Renamed)) {
            let Some(new) = &case.replacement else { continue };
            let stages = case.candidates.extract_if(.., |it| is_move(it.event));
            let stated = stages.filter(|it| it.standing == Standing::Stated);
            passed.extend(stated.map(|it| Candidate { target: new.clone(), ..it }));
        }
        for candidate in passed {
            self.0.entry(candidate.target.subject.clone()).or_default().candidates.push(candidate);
        }
    }
}

/// Each old name with its new one: the only one, the one in its place in a list as long, or else
/// the one that has its words.
fn pairs<'t>(
    old: &'t [Target],
    new: &'t [Target],
) -> impl Iterator<Item = (&'t Target, &'t Target)> {
    old.iter().enumerate().filter_map(move |(place, target)| {
        let place = match new.len() {
            1 => 0,
            length if length == old.len() => place,
            _ => closest_metric(&target.written, new.iter().map(|it| it.written.as_str()))?,
        };
        Some((target, &new[place]))
    })
}

/// "Added `b` to replace `a`" retires nothing yet, but tells what to use once `a` is gone.
fn replacement_alone(reading: &Reading, subject: &Subject, case: &Case) -> Option<Claim> {
    if !case.is_superseded || case.candidates.iter().any(|it| retires(it.event)) {
        return None;
    }
    let replacement = Some(case.replacement.as_ref()?.subject.name.clone());
    let says = Statement::Details(Details { replacement, ..Details::default() });
    Some(Claim::new(subject.clone(), Some(reading.release), reading.note.line, says))
}

fn confidence(finding: &Finding, event: Event, target: &Target) -> Confidence {
    // "Removed `Foo`" may speak of the API or the plugin that the gate is named after.
    let needed = match event {
        _ if target.subject.kind == Kind::Metric => Head::Bare,
        Event::Removed | Event::Renamed => Head::Explicit,
        Event::Deprecated => Head::Feature,
        _ => Head::Bare,
    };
    let is_shaky = target.is_guess
        || target.head < needed
        || finding.rule.force == Force::Hints
        || finding.standing == Standing::Assumed;
    if is_shaky { Confidence::Doubtful } else { Confidence::Confident }
}

fn as_it_applies(event: Event, target: &Target) -> Option<Event> {
    use Event::{Added, Alpha, DefaultOff, DefaultOn, Hidden, LabelsChanged, Locked, Unlocked};
    match (target.subject.kind, event) {
        (Kind::Metric, _) if target.head == Head::Guessed && !matches!(event, Added | Alpha) => {
            None
        }
        (Kind::Metric, DefaultOff) => Some(Hidden),
        (Kind::Metric, DefaultOn | Locked | Unlocked) => None,
        (Kind::Metric, _) => Some(event),
        (_, Hidden | LabelsChanged) => None,
        (_, Added) if target.head < Head::Feature => None,
        _ => Some(event),
    }
}

fn claim(reading: &Reading, subject: &Subject, case: &Case, candidate: &Candidate) -> Claim {
    let replacement = case.replacement.as_ref().filter(|_| retires(candidate.event));
    let says = Statement::Event(EventClaim {
        event: candidate.event,
        pr: reading.note.pr,
        sigs: reading.note.sigs.clone(),
        rule: candidate.rule.to_owned(),
        confidence: candidate.confidence,
        replacement: replacement.map(|new| new.subject.name.clone()),
    });
    let claim = Claim::new(subject.clone(), Some(reading.release), reading.note.line, says);
    Claim { written: candidate.target.written.clone(), ..claim }
}
