use super::*;
use crate::model::Version;

fn at(text: &str) -> Version {
    text.parse().unwrap()
}

fn default(timeline: &Timeline, version: &str) -> Option<(bool, Basis)> {
    timeline.state(at(version))?.default.map(|fact| (fact.value, fact.basis))
}

fn beta(on: bool) -> Option<Observation> {
    Some(seen(Stage::Beta, on, Some(false)))
}

fn flips(timeline: &Timeline) -> Vec<String> {
    let steps = timeline.transitions.iter().filter(|step| step.patch.is_some());
    steps
        .map(|step| format!("{} {} {} {:?}", step.at(), step.event, step.basis, step.pr()))
        .collect()
}

#[test]
fn a_note_dates_the_change_between_two_tables() {
    let world = gate().table("1.30.0", beta(true)).table("1.30.6", beta(false));
    let timeline = world.note("1.30.4", DefaultOff, 7).resolve();
    assert_eq!(default(&timeline, "1.30.3"), Some((true, Verified)));
    for version in ["1.30.4", "1.30.9", "1.30"] {
        assert_eq!(default(&timeline, version), Some((false, Verified)));
    }
    assert_eq!(flips(&timeline), ["v1.30.4 default_off mined Some(7)"]);
}

#[test]
fn with_no_note_the_patches_between_two_tables_are_inferred() {
    let timeline = gate().table("1.30.1", beta(true)).table("1.30.6", beta(false)).resolve();
    assert_eq!(default(&timeline, "1.30.1"), Some((true, Verified)));
    assert_eq!(default(&timeline, "1.30.2"), Some((true, Inferred)));
    assert_eq!(flips(&timeline), ["v1.30.6 default_off inferred None"]);
}

#[test]
fn a_table_does_not_speak_for_the_patches_before_a_flip() {
    let timeline = gate().table("1.30.3", beta(false)).note("1.30.3", DefaultOff, 7).resolve();
    assert_eq!(default(&timeline, "1.30.2"), Some((true, Mined)));
    assert_eq!(default(&timeline, "1.30.3"), Some((false, Verified)));
}

#[test]
fn a_note_that_the_next_table_contradicts_changes_no_patch() {
    let timeline = gate().table("1.30.3", beta(true)).note("1.30.1", DefaultOff, 7).resolve();
    assert_eq!(default(&timeline, "1.30.2"), Some((true, Verified)));
    assert!(flips(&timeline).is_empty());
}

#[test]
fn a_backport_is_absent_before_its_patch_and_never_removed() {
    let world = gate().table("1.30.2", None).note("1.30.7", Added, 7);
    let timeline = world.note("1.31.3", Added, 8).table("1.31.3", beta(false)).resolve();
    let present =
        ["1.30.6", "1.30.7", "1.31.2", "1.31.3"].map(|it| timeline.state(at(it)).is_some());
    assert_eq!(present, [false, true, false, true]);
    assert!(matches!(timeline.standing(at("1.31.2")), Standing::NotYet { .. }));
    assert_eq!(timeline.first_after(at("1.31.2")), Some(at("1.31.3")));
    assert!(timeline.first(Removed).is_none());
}
