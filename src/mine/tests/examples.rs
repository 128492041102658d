//! The examples that stand beside each rule.

use super::*;
use crate::mine::rules::{Force, MiningRule, Says};

/// What the note gives with the patterns of an example of this rule, less one of the rule's own.
fn mine_for(rule: &MiningRule, text: &str, without: Option<&str>) -> Vec<Claim> {
    let rules = Rulebook::of(|other, pattern| {
        (other.force != Force::Suggests || rule.force == Force::Suggests)
            && (other.name != rule.name || Some(pattern) != without)
    });
    let miner = Miner { rules, ..Miner::new(&known(), &[document("1.30", &[text])]) };
    miner.claims(release(), &note(text))
}

fn fires(rule: &MiningRule, claims: &[Claim]) -> bool {
    claims.iter().any(|claim| match (claim.event(), rule.says) {
        (Some(event), Says::Successor) => event.replacement.is_some(),
        (Some(event), _) => event.rule == rule.name_for(event.event),
        (None, says) => says == Says::Supersedes,
    })
}

fn examples(rule: &MiningRule) -> impl Iterator<Item = (&str, &str)> {
    rule.examples.iter().map(|example| example.split_once(" => ").unwrap())
}

fn assert_none(failures: Vec<String>) {
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rule_reads_its_examples_and_leaves_its_counter_examples() {
    let mut failures = Vec::new();
    for rule in rules::all() {
        assert!(!rule.counter_examples.is_empty(), "{}", rule.name);
        let counters = rule.counter_examples.iter().map(|&text| (text, None));
        for (text, expected) in examples(rule).map(|(text, it)| (text, Some(it))).chain(counters) {
            let claims = mine_for(rule, text, None);
            let found = summary(&claims);
            if fires(rule, &claims) != expected.is_some() || expected.is_some_and(|it| it != found)
            {
                let by: Vec<_> =
                    claims.iter().filter_map(Claim::event).map(|it| &it.rule).collect();
                failures.push(format!("{}: {text:?} gave {found:?} by {by:?}", rule.name));
            }
        }
    }
    assert_none(failures);
}

#[test]
fn every_pattern_has_an_example_that_needs_it() {
    let mut failures = Vec::new();
    for rule in rules::all() {
        for &pattern in rule.patterns {
            let needs = |(text, expected)| {
                let claims = mine_for(rule, text, Some(pattern));
                !fires(rule, &claims) || summary(&claims) != expected
            };
            if !examples(rule).any(needs) {
                failures.push(format!("{}: no example needs {pattern:?}", rule.name));
            }
        }
    }
    assert_none(failures);
}
