use super::*;

#[test]
fn first_seen_in_a_snapshot_is_no_introduction() {
    let timeline = gate().table("1.30.2", Some(seen(Stage::Beta, true, Some(false)))).resolve();
    assert_eq!(steps(&timeline), []);
    assert_eq!(timeline.standing(v(29)), Standing::Unknown);
    assert_eq!(stage(&timeline, 31), Some(Fact::new(Stage::Beta, Inferred)));
}

#[test]
fn an_agreeing_note_is_the_citation_and_a_disagreeing_page_a_conflict() {
    let alpha = seen(Stage::Alpha, false, None);
    let timeline = gate()
        .page(29, 32, true, alpha.clone())
        .table("1.29.1", Some(alpha))
        .table("1.30.1", Some(seen(Stage::Beta, false, None)))
        .note("1.30", Beta, 7)
        .resolve();
    assert!(steps(&timeline).contains(&(30, Beta, Verified, Some(7))));
    let conflict = &timeline.conflicts[0];
    assert_eq!(
        (conflict.version, conflict.field, &*conflict.winner.value, &*conflict.loser.value),
        (v(30), Field::Stage, "beta", "alpha")
    );
    assert_eq!(
        stage(&timeline, 31),
        Some(Fact::new(Stage::Beta, Inferred)),
        "the stale range does not come back"
    );
}

#[test]
fn a_note_dates_the_change_that_a_stale_page_missed() {
    let timeline = gate()
        .page(28, 33, true, seen(Stage::Alpha, false, None))
        .table("1.33.1", Some(seen(Stage::Beta, true, None)))
        .note("1.31", Beta, 7)
        .resolve();
    assert_eq!(
        [stage(&timeline, 30), stage(&timeline, 31)],
        [Some(Fact::new(Stage::Alpha, Documented)), Some(Fact::new(Stage::Beta, Mined))]
    );
}

#[test]
fn an_absence_holds_until_a_source_adds_the_name_again() {
    let beta = seen(Stage::Beta, true, None);
    let timeline = gate()
        .page(25, 35, true, beta.clone())
        .table("1.29.1", Some(beta))
        .table("1.30.1", None)
        .note("1.32", Locked, 1)
        .note("1.37", Alpha, 2)
        .resolve();
    assert_eq!(timeline.standing(v(36)), Standing::Removed { since: v(30), basis: Verified });
    assert_eq!(timeline.state(v(37)).unwrap().default, Some(Fact::new(false, Inferred)));
}

#[test]
fn a_name_that_only_a_note_used_is_not_live_between_tables() {
    let timeline =
        gate().table("1.25.1", None).note("1.27", Alpha, 1).table("1.29.1", None).resolve();
    assert!(!timeline.is_real());
}

#[test]
fn a_doubtful_claim_neither_removes_nor_locks() {
    let doubt = |world: World, event| world.told("1.31", event, 1, Confidence::Doubtful);
    let timeline = [Removed, Renamed, Locked, Ga]
        .into_iter()
        .fold(gate().table("1.30.1", Some(seen(Stage::Beta, true, Some(false)))), doubt)
        .resolve();
    assert_ne!(timeline.state(v(31)).unwrap().is_locked(), Some(true));
    assert!(timeline.state(v(40)).is_some());
}

#[test]
fn a_doubtful_claim_makes_no_gate_where_the_pages_know_none() {
    let mut world = gate().told("1.25", Alpha, 1, Confidence::Doubtful);
    assert!(world.clone().resolve().is_real());
    world.add(Format::GatePage, "1.20", Some((v(20), v(30))), None);
    assert!(!world.resolve().is_real());
}

#[test]
fn a_later_patch_supersedes_a_table_and_an_earlier_one_does_not() {
    let default = |tag| {
        gate()
            .table("1.35.2", Some(seen(Stage::Beta, true, None)))
            .note(tag, DefaultOff, 1)
            .resolve()
            .state(v(35))
            .unwrap()
            .default
    };
    assert_eq!(default("1.35.4"), Some(Fact::new(false, Mined)));
    assert_eq!(default("1.35.1"), Some(Fact::new(true, Verified)));
}

#[test]
fn a_later_patch_that_agrees_with_a_table_leaves_it_verified() {
    let table = gate().table("1.35.0", Some(seen(Stage::Beta, true, None)));
    let timeline = table.note("1.35.4", Beta, 1).note("1.35.4", DefaultOn, 1).resolve();
    let state = timeline.state(v(35)).unwrap();
    assert_eq!(state.exists, Verified);
    assert_eq!(state.stage, Some(Fact::new(Stage::Beta, Verified)));
    assert_eq!(state.default, Some(Fact::new(true, Verified)));
}

#[test]
fn neither_a_backport_nor_a_repeated_note_moves_a_date() {
    let timeline = gate()
        .note("1.25", Alpha, 1)
        .note("1.26.3", Beta, 2)
        .note("1.27.0-rc.1", Beta, 3)
        .note("1.27", Beta, 3)
        .note("1.29", Alpha, 1)
        .resolve();
    assert_eq!(steps(&timeline), [(25, Alpha, Mined, Some(1)), (27, Beta, Mined, Some(3))]);
}

#[test]
fn equal_claims_go_by_pr_and_are_a_conflict() {
    let timeline = gate().note("1.30", DefaultOff, 9).note("1.30", DefaultOn, 4).resolve();
    assert_eq!(timeline.state(v(30)).unwrap().default_value(), Some(false));
    assert_eq!(
        (timeline.conflicts[0].winner.pr, timeline.conflicts[0].loser.pr),
        (Some(9), Some(4))
    );
}

#[test]
fn a_ga_gate_takes_its_lock_from_the_next_table() {
    for locked in [true, false] {
        let timeline = gate()
            .page(26, 30, true, seen(Stage::Ga, true, None))
            .table("1.29.1", Some(seen(Stage::Ga, true, Some(locked))))
            .resolve();
        assert_eq!(timeline.state(v(26)).unwrap().locked, Some(Fact::new(locked, Inferred)));
    }
    let page_alone = gate().page(26, 30, true, seen(Stage::Ga, true, None)).resolve();
    assert_eq!(page_alone.state(v(26)).unwrap().locked, None);
}

#[test]
fn a_list_removes_a_gate_that_only_an_earlier_table_held() {
    let tabled = gate().table("1.33.1", Some(seen(Stage::Beta, true, Some(false))));
    let timeline = tabled.snapshot(Format::FeatureList, "1.34.x", None).resolve();
    assert_eq!(timeline.standing(v(34)), Standing::Removed { since: v(34), basis: Verified });
}

#[test]
fn a_list_spares_a_gate_that_the_list_beside_its_table_lacked() {
    let beta = || Some(seen(Stage::Beta, true, Some(false)));
    let lists = |first| {
        gate()
            .table("1.33.1", beta())
            .snapshot(Format::FeatureList, "1.33.x", first)
            .snapshot(Format::FeatureList, "1.34.x", None)
            .resolve()
    };
    assert_eq!(lists(beta()).standing(v(34)), Standing::Removed { since: v(34), basis: Verified });
    assert!(lists(None).state(v(34)).is_some());
}
