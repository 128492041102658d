mod clauses;
mod corpus;
mod examples;
mod spelling;
mod start_up;

use proptest::prelude::*;

use super::rules;
use super::*;
use crate::model::{Confidence, Event, Format, Kind, SourceId, Subject};

fn release() -> Release {
    Release::first(Minor::new(1, 30))
}

fn note(text: &str) -> Note {
    Note { line: 7, text: text.to_owned(), pr: Some(41), ..Note::default() }
}

fn document(version: &str, texts: &[&str]) -> Document {
    let id = SourceId::new(Format::Changelog, version.parse().ok(), "");
    let notes = texts.iter().zip(1..).map(|(text, pr)| Note { pr: Some(pr), ..note(text) });
    Document { notes: notes.collect(), ..Document::new(id, "notes.md") }
}

/// The names that the examples treat as old. Any other is new.
fn known() -> Vec<KnownName> {
    let names = [
        (Kind::Gate, "WarmCache"),
        (Kind::Gate, "ColdStart"),
        (Kind::Gate, "QuietWidgetRotation"),
        (Kind::KubeadmGate, "SlowJoin"),
        (Kind::Metric, "mill_wait_seconds"),
        (Kind::Metric, "mill_grain_ground_total"),
    ];
    let (first, last) = (Some(Minor::new(1, 20)), Some(Minor::new(1, 30)));
    names
        .map(|(kind, name)| KnownName {
            subject: Subject::new(kind, name),
            reference: true,
            first,
            last,
        })
        .into()
}

fn mine(text: &str) -> Vec<Claim> {
    Miner::new(&known(), &[document("1.30", &[text])]).claims(release(), &note(text))
}

fn summary(claims: &[Claim]) -> String {
    let describe = |claim: &Claim| {
        let Some(event) = claim.event() else {
            let new = claim.details().and_then(|it| it.replacement.as_ref()).unwrap();
            return format!("{} >{new}", claim.subject.name);
        };
        let kubeadm = if claim.subject.kind == Kind::KubeadmGate { "kubeadm:" } else { "" };
        let doubt = if event.confidence == Confidence::Doubtful { "?" } else { "" };
        let successor =
            event.replacement.as_ref().map(|name| format!(">{name}")).unwrap_or_default();
        format!("{kubeadm}{} {}{doubt}{successor}", claim.subject.name, event.event)
    };
    claims.iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn assert_reads(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(text, expected)| {
        let found = summary(&mine(text));
        (found != expected).then(|| format!("{text:?} gave {found:?}, not {expected:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn tells_which_notes_look_like_events() {
    let miner = Miner::new(&known(), &[]);
    assert!(miner.looks_like_event(&note("The `WarmCache` gate heads for beta.")));
    assert!(miner.looks_like_event(&note("Promoted sweeping to GA.")));
    assert!(!miner.looks_like_event(&note("Fixed a leak in `WarmCache`.")));
    assert!(!miner.looks_like_event(&note("Removed a stray log line.")));
}

#[test]
fn the_manual_lists_every_rule() {
    let manual = include_str!("../../../docs/mining.md");
    for rule in rules::all() {
        assert!(
            manual.contains(&format!("`{}`", rule.name)),
            "{} is not in docs/mining.md",
            rule.name
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn claims_quote_names_that_are_in_the_note(
        text in r"(WarmCache|mill_wait_seconds|feature gate|metrics|it|removed|is now beta|to|and|which|\n- |[ ]|[ ]|[ ]|[-.,:()`\[\]{}_&<]|\PC{1,3}){0,50}"
    ) {
        for claim in mine(&text) {
            prop_assert_eq!(claim.line, 7);
            prop_assert!(claim.written.split(' ').all(|word| text.contains(word)));
        }
    }
}
