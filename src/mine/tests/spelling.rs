//! Which real name a note means.

use super::*;

#[test]
fn mends_names_and_doubts_its_guesses() {
    assert_reads(&[
        ("Removed the `Warmcache` gate.", "WarmCache removed"),
        ("Removed the `QuietWigdetRotation` gate.", "QuietWidgetRotation removed?"),
        ("Removed the `WarmCacheGate` feature gate.", "WarmCache removed"),
        ("Promoted `WidgetRotation` to GA.", "QuietWidgetRotation ga?"),
        ("Promoted the `QuietWidgetRotator` gate to GA.", "QuietWidgetRotation ga?"),
        ("Promoted the kubelet WarmCache gRPC service to beta.", "WarmCache beta?"),
        ("Promoted non-quiet widget rotation to GA.", ""),
        ("Removed the `mill_wait_seconds_bucket` metric.", "mill_wait_seconds removed?"),
        ("Mill: removed the `grain_ground_total` metric.", "mill_grain_ground_total removed"),
        ("Removed the `grain_ground_total` metric.", "mill_grain_ground_total removed?"),
        ("Mill_wait_seconds is promoted to stable.", "mill_wait_seconds ga"),
        (
            "Promoted `WarmCache` to beta and enabed it by default.",
            "WarmCache beta, WarmCache default_on",
        ),
        ("The `WarmCache` gate is now on by defualt.", "WarmCache default_on"),
        ("Promoted `SlowJoin` to beta.", "kubeadm:SlowJoin beta"),
        ("kubeadm: removed the `WarmCache` feature gate.", "kubeadm:WarmCache removed"),
        ("The `AllAlpha` feature gate is now locked.", ""),
    ]);
    assert_eq!(mine("Removed the `Warmcache` gate.")[0].written, "Warmcache");
}

#[test]
fn reads_names_that_nothing_else_knows() {
    for (text, expected) in [
        (
            "Renamed the metric `mill_count` to `mill_stones`.",
            "mill_count renamed>mill_stones, mill_stones added",
        ),
        ("The `OldBroom` gate was renamed to `NewMop`.", "NewMop added, OldBroom renamed>NewMop"),
        ("The `OldBroom` gate is now called `NewMop`.", "NewMop added, OldBroom renamed>NewMop"),
        ("Replaced the `OldBroom` gate with `NewMop`.", "OldBroom removed?>NewMop"),
        ("Replaced the `OldBroom` gate with the `NewMop` plugin.", "OldBroom removed?"),
        (
            "The label of the `mill_jams` metric was renamed to `stone_id`.",
            "mill_jams labels_changed",
        ),
        ("Promoted the `OldBroom` gate to beta and `NewMop` to GA.", "NewMop ga?, OldBroom beta"),
        ("Sweeping is gated by `NewMop` (default: false).", "NewMop added, NewMop default_off"),
        ("Graduated the `Mop` feature gate to GA.", "Mop ga"),
        ("Removed the Windows feature gate.", ""),
        ("This is alpha: enable the `newMop` feature in the feature gates.", "newMop alpha?"),
        ("Try this alpha feature with a flag such as `--feature-gates=NewMop=true`.", ""),
        ("Try this alpha feature with `--feature-gates=NewMop=true`.", "NewMop alpha?"),
        ("Mops graduates to GA and is locked.", "Mops ga?, Mops locked?"),
    ] {
        let miner = Miner::new(&[], &[document("1.30", &[text])]);
        assert_eq!(summary(&miner.claims(release(), &note(text))), expected, "{text}");
    }
}

#[test]
fn a_name_with_dots_or_dashes_counts_once_a_note_calls_it_a_gate() {
    let earlier = ["Add the mill.OilCan feature gate.", "Add the `dry-walls` feature flag."];
    let miner = Miner::new(&[], &[document("1.29", &earlier)]);
    for (text, expected) in [
        ("`mill`: Promote `mill.OilCan` to beta", "mill.OilCan beta"),
        ("Remove the stable featuregate OilCan", "mill.OilCan removed"),
        ("`dry-walls` gate is now on by default.", "dry-walls default_on"),
        ("Add the 'mill.sieve' and 'mill.mop' gates.", "mill.mop added?, mill.sieve added?"),
        ("Promote the `spec.oilCan` feature to beta.", ""),
        ("`featuregate`: Deprecate `Gate.Version`.", ""),
        ("Removed the features.go gate.", ""),
    ] {
        assert_eq!(summary(&miner.claims(release(), &note(text))), expected, "{text}");
    }
}

#[test]
fn a_gate_dates_from_the_first_note_that_writes_its_name() {
    let documents = [
        document("1.28", &["Mended a leak in `TidyYard`."]),
        document("1.29", &["Fixed the `TidyYard` gate."]),
    ];
    let miner = Miner::new(&[], &documents).with_first_mentions(HashSet::new());
    let claims = miner.claims("1.28".parse().unwrap(), &documents[0].notes[0]);
    assert_eq!(summary(&claims), "TidyYard added?");
}

#[test]
fn without_pull_requests_the_spelling_of_most_releases_wins() {
    let mut documents = [
        document("1.28", &["Added the `TidyYardSweeper` gate."]),
        document("1.29", &["Fixed the `TidyYardSweeper` gate."]),
        document("1.30", &["The `TidyYardSweper` gate moves to beta."]),
    ];
    documents.iter_mut().for_each(|document| document.notes[0].pr = None);
    let claims = Miner::new(&[], &documents).claims(release(), &documents[2].notes[0]);
    assert_eq!(summary(&claims), "TidyYardSweeper beta?");
}

#[test]
fn a_fields_value_and_a_users_choice_are_no_defaults() {
    assert_reads(&[
        ("Added the `FreshPaint` gate. The mode (`enabled` or `auto`) stays.", "FreshPaint added"),
        ("Views come from:\n- enabling the `WarmCache` gate.", ""),
    ]);
}

#[test]
fn a_mention_of_another_projects_gate_introduces_nothing() {
    let text = "Murals need the `FreshPaint` gate.";
    let read = |foreign: &str| {
        let miner = Miner::new(&[], &[document("1.30", &[text])]);
        summary(
            &miner.with_first_mentions([foreign.to_owned()].into()).claims(release(), &note(text)),
        )
    };
    assert_eq!((read("FreshPaint"), read("OldBroom")), (String::new(), "FreshPaint added?".into()));
}

#[test]
fn a_note_that_mentions_kubeadm_in_passing_does_not_make_a_gate_a_components() {
    let passing =
        "Add-ons have moved into the kubeadm file, and the `OldBroom` gate is deprecated.";
    let notes = document("1.30", &[passing, "kubeadm: removed the `OldBroom` gate."]);
    let claims = Miner::new(&[], &[notes]).claims(release(), &note(passing));
    assert_eq!(summary(&claims), "kubeadm:OldBroom deprecated");
}

#[test]
fn the_name_of_a_gate_long_gone_means_its_namesake() {
    let mut names = known();
    names[0].last = Some(Minor::new(1, 22));
    let claims = Miner::new(&names, &[]).claims(release(), &note("`WarmCache` is deprecated."));
    assert_eq!(claims, []);
}

#[test]
fn learns_names_from_other_notes_in_any_order() {
    let mut documents = [
        document(
            "1.28",
            &["Added the `Brooms` feature gate.", "Added the `TidyYardSweeper` gate."],
        ),
        document(
            "1.29",
            &["Fixed the `TidyYardSweeper` gate.", "Fixed the `TidyYardSweper` gate."],
        ),
    ];
    for _ in 0..2 {
        let miner = Miner::new(&[], &documents);
        let read = |text| summary(&miner.claims(release(), &note(text)));
        assert_eq!(read("Brooms graduates to GA."), "Brooms ga");
        assert_eq!(read("Locked the `TidyYardSweper` gate."), "TidyYardSweeper locked?");
        assert_eq!(read("Mops graduates to GA."), "");
        documents.reverse();
    }
}

#[test]
fn a_backport_does_not_make_a_gate_old() {
    let text = "The change is behind the beta `FreshPaint` gate.";
    let read = |earlier| {
        summary(&Miner::new(&[], &[document(earlier, &[text])]).claims(release(), &note(text)))
    };
    assert_eq!(read("1.29.4"), "FreshPaint beta");
    assert_eq!(read("1.29.0"), "");
}
