//! Gathers a note's hits by subject, and makes claims of those that stand.

use std::collections::{BTreeMap, BTreeSet};

use super::grammar::{Head, Topic};
use super::matching::{Directness, Hit, ParsedNote};
use super::names::closest_metric;
use super::referents::{Referent, Referents};
use super::rules::{Force, Says};
use super::weighing::{NoteTone, PossibleEvent, Tally, is_move, retires};
use crate::model::{Claim, Confidence, Details, Event, EventClaim, Kind, Statement, Subject};

#[derive(Default)]
struct Tallies(BTreeMap<Subject, Tally>);

pub fn claims(parsed: &ParsedNote, hits: &[Hit]) -> Vec<Claim> {
    if hits.is_empty() {
        return Vec::new();
    }
    let mut tallies = gather(parsed, hits, &Referents::new(parsed));
    tallies.pass_stages_to_new_names();
    let mut openers = parsed.clauses.iter().take(2).filter_map(|clause| clause.tokens.first());
    let tone = NoteTone {
        fixes: openers.any(|it| it.inflects("fix|resolve")),
        introduces: parsed.has_word("add|introduce|introduction|implement|new"),
        deprecates: parsed.has_word("deprecate|deprecation"),
    };
    let mut claims = Vec::new();
    for (subject, mut tally) in tallies.0 {
        tally.settle(subject.kind, &tone);
        claims.extend(tally.candidates.iter().map(|it| claim(parsed, &subject, &tally, it)));
        claims.extend(replacement_alone(parsed, &subject, &tally));
    }
    claims
}

fn gather(parsed: &ParsedNote, hits: &[Hit], referents: &Referents) -> Tallies {
    let mut tallies = Tallies::default();
    let mut retired: Vec<usize> = Vec::new();
    let mut succeeded = BTreeSet::new();
    for hit in hits {
        if let Some(event) = hit.event {
            for referent in referents.of(hit).iter() {
                let is_plain = event == Event::Removed && is_cadvisors(parsed, hit, referent);
                tallies.add(hit, event, referent, is_plain);
            }
        }
        let own = match hit.topic {
            Topic::Names(group) if Some(group) != hit.successor => Some(group),
            _ => None,
        };
        if hit.event.is_some_and(retires) {
            retired.extend(own);
            retired.dedup();
        }
        let Some(new) = hit.successor else { continue };
        let tokens = &parsed.clauses[hit.clause].tokens;
        let earlier = match own {
            Some(_) => own.as_slice(),
            // "In both cases `c` can be used".
            None if tokens.iter().any(|it| it.is("both|either")) => {
                &retired[retired.len().saturating_sub(2)..]
            }
            None => &retired[retired.len().saturating_sub(1)..],
        };
        for &old in earlier.iter().filter(|&&old| succeeded.insert((old, hit.rule.name))) {
            tallies.succeed(hit, referents.of_group(old), referents.of_group(new));
        }
    }
    tallies
}

/// Another metric that leaves one component or endpoint may live on elsewhere. A series that
/// cAdvisor stops reporting has no other source.
fn is_cadvisors(parsed: &ParsedNote, hit: &Hit, referent: &Referent) -> bool {
    let mut words = parsed.clauses[hit.clause].tokens.iter();
    let is_its_name =
        ["container_", "machine_"].iter().any(|it| referent.subject.name.starts_with(it));
    is_its_name
        && !referent.is_guess
        && hit.directness == Directness::Stated
        && words.any(|it| it.written.to_ascii_lowercase().contains("cadvisor"))
}

impl Tallies {
    /// `is_plain` says that the note leaves no doubt, even if its rule only hints.
    fn add(&mut self, hit: &Hit, event: Event, referent: &Referent, is_plain: bool) {
        let event = match hit.rule.force {
            Force::Suggests => referent.is_first_sight().then_some(event),
            Force::States | Force::Hints | Force::Describes => as_it_applies(event, referent),
        };
        let Some(event) = event else { return };
        let is_inferred = (hit.topic == Topic::Prose && !is_move(event))
            || (referent.head == Head::Guessed && event == Event::Added);
        let floor = if is_inferred { Directness::Described } else { Directness::Stated };
        self.0.entry(referent.subject.clone()).or_default().candidates.push(PossibleEvent {
            event,
            rule: hit.rule.name_for(hit.event.unwrap_or(event)),
            confidence: if is_plain {
                Confidence::Confident
            } else {
                confidence(hit, event, referent)
            },
            directness: hit.directness.max(floor),
            referent: referent.clone(),
        });
    }

    fn succeed(&mut self, hit: &Hit, old: &[Referent], new: &[Referent]) {
        let pairs = pairs(old, new).filter(|(old, new)| {
            old.subject != new.subject
                && old.subject.kind == new.subject.kind
                && new.head != Head::Guessed
        });
        for (old, new) in pairs {
            let tally = self.0.entry(old.subject.clone()).or_default();
            tally.replacement.get_or_insert_with(|| new.clone());
            tally.is_superseded |= hit.rule.says == Says::Supersedes;
            // "Removed `a`; use `b`" does not say that `b` is new.
            let arrives = !tally.states(|it| it == Event::Removed)
                && (hit.rule.force == Force::States || new.is_new);
            if hit.event == Some(Event::Renamed) && arrives {
                self.add(
                    hit,
                    Event::Added,
                    &Referent { head: Head::Explicit, ..new.clone() },
                    false,
                );
            }
        }
    }

    /// In "renamed `a` to `b` and marked it stable", it is `b` that is stable.
    fn pass_stages_to_new_names(&mut self) {
        let mut passed = Vec::new();
        for tally in self.0.values_mut().filter(|tally| tally.states(|it| it == Event::Renamed)) {
            let Some(new) = &tally.replacement else { continue };
            let stages = tally.candidates.extract_if(.., |it| is_move(it.event));
            let stated = stages.filter(|it| it.directness == Directness::Stated);
            passed.extend(stated.map(|it| PossibleEvent { referent: new.clone(), ..it }));
        }
        for candidate in passed {
            self.0
                .entry(candidate.referent.subject.clone())
                .or_default()
                .candidates
                .push(candidate);
        }
    }
}

/// Each old name with its new one: the only one, the one in its place in a list as long, or else
/// the one that has its words.
fn pairs<'t>(
    old: &'t [Referent],
    new: &'t [Referent],
) -> impl Iterator<Item = (&'t Referent, &'t Referent)> {
    old.iter().enumerate().filter_map(move |(place, referent)| {
        let place = match new.len() {
            1 => 0,
            length if length == old.len() => place,
            _ => closest_metric(&referent.written, new.iter().map(|it| it.written.as_str()))?,
        };
        Some((referent, &new[place]))
    })
}

/// "Added `b` to replace `a`" retires nothing yet, but tells what to use once `a` is gone.
fn replacement_alone(parsed: &ParsedNote, subject: &Subject, tally: &Tally) -> Option<Claim> {
    if !tally.is_superseded || tally.candidates.iter().any(|it| retires(it.event)) {
        return None;
    }
    let replacement = Some(tally.replacement.as_ref()?.subject.name.clone());
    let says = Statement::Details(Details { replacement, ..Details::default() });
    Some(Claim::new(subject.clone(), Some(parsed.release), parsed.note.line, says))
}

fn confidence(hit: &Hit, event: Event, referent: &Referent) -> Confidence {
    // "Removed `Foo`" may speak of the API or the plugin that the gate is named after.
    let needed = match event {
        _ if referent.subject.kind == Kind::Metric => Head::Bare,
        Event::Removed | Event::Renamed => Head::Explicit,
        Event::Deprecated => Head::Feature,
        _ => Head::Bare,
    };
    let is_shaky = referent.is_guess
        || referent.head < needed
        || matches!(hit.rule.force, Force::Hints | Force::Suggests)
        || hit.directness == Directness::Assumed;
    if is_shaky { Confidence::Doubtful } else { Confidence::Confident }
}

fn as_it_applies(event: Event, referent: &Referent) -> Option<Event> {
    use Event::{Added, Alpha, DefaultOff, DefaultOn, Hidden, LabelsChanged, Locked, Unlocked};
    match (referent.subject.kind, event) {
        (Kind::Metric, _) if referent.head == Head::Guessed && !matches!(event, Added | Alpha) => {
            None
        }
        (Kind::Metric, DefaultOff) => Some(Hidden),
        (Kind::Metric, DefaultOn | Locked | Unlocked) => None,
        (Kind::Metric, _) => Some(event),
        (_, Hidden | LabelsChanged) => None,
        (_, Added) if referent.head < Head::Feature => None,
        (_, Added) if referent.is_foreign && referent.head < Head::Explicit => None,
        _ => Some(event),
    }
}

fn claim(
    parsed: &ParsedNote,
    subject: &Subject,
    tally: &Tally,
    candidate: &PossibleEvent,
) -> Claim {
    let replacement = if retires(candidate.event) { tally.replacement.as_ref() } else { None };
    let says = Statement::Event(EventClaim {
        event: candidate.event,
        pr: parsed.note.pr,
        sigs: parsed.note.sigs.clone(),
        rule: candidate.rule.to_owned(),
        confidence: candidate.confidence,
        replacement: replacement.map(|new| new.subject.name.clone()),
    });
    let claim = Claim::new(subject.clone(), Some(parsed.release), parsed.note.line, says);
    Claim { written: candidate.referent.written.clone(), ..claim }
}
