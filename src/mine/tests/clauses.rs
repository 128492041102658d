//! Which event belongs to which name.

use super::*;

#[test]
fn gives_each_subject_its_own_fate() {
    assert_reads(&[
        (
            "Removed the `WarmCache` gate, and `ColdStart` is now beta.",
            "ColdStart beta, WarmCache removed",
        ),
        (
            "Removed the GA `WarmCache` gate (locked since v1.27) and the alpha `ColdStart` gate.",
            "ColdStart removed, WarmCache removed",
        ),
        (
            "Added the `FreshPaint` gate, which needs the `WarmCache` gate. This gate is off by default.",
            "FreshPaint added, FreshPaint default_off?",
        ),
        ("`WarmCache` is now GA. The size flag, long unused, is removed.", "WarmCache ga"),
        ("Deprecated the `WarmCache` gate and removed the size flag.", "WarmCache deprecated"),
        (
            "`WarmCache` went beta in 1.25, but off by default. In 1.30, it is on by default.",
            "WarmCache default_on",
        ),
        (
            "Renamed `a_b_total` and `c_d_total` to `a_total` and `c_total` metrics respectively.",
            "a_b_total renamed>a_total, a_total added, c_d_total renamed>c_total, c_total added",
        ),
        (
            "Renamed `mill_wait_seconds` to `mill_idle_seconds` and marked it stable.",
            "mill_idle_seconds ga, mill_wait_seconds renamed>mill_idle_seconds",
        ),
        ("Remove the feature gates WarmCache/ColdStart", "ColdStart removed, WarmCache removed"),
    ]);
}

#[test]
fn a_lead_in_reaches_its_own_list_only() {
    assert_reads(&[
        (
            "Added these metrics:\na_b_total - turns\nc_d_total - jams",
            "a_b_total added, c_d_total added",
        ),
        ("These gates are removed: WarmCache, OldBroom", "OldBroom removed, WarmCache removed"),
        (
            "The mill now reports these metrics: - `a_b_total` turns - `c_d_total` jams",
            "a_b_total added, c_d_total added",
        ),
        (
            "Removed these metrics:\n- a_b_total\n- Added these metrics:\n- c_d_total",
            "a_b_total removed, c_d_total added",
        ),
        (
            "These metrics are removed:\n- Use the newer ones:\n  - `a_b_total` -> `c_d_total`",
            "a_b_total removed>c_d_total",
        ),
        (
            "Renamed these metrics:\na_b_total --> a_c_total\nd_e_total --> d_f_total",
            "a_b_total renamed>a_c_total, a_c_total added, d_e_total renamed>d_f_total, d_f_total added",
        ),
    ]);
    let listed = Note { section: "Removed metrics".into(), ..note("`mill_jams`") };
    assert_eq!(summary(&Miner::new(&[], &[]).claims(release(), &listed)), "mill_jams removed");
}

#[test]
fn an_item_of_a_list_takes_the_lists_verb() {
    assert_reads(&[
        ("Removed the size flag, the page field, and the `WarmCache` gate.", "WarmCache removed"),
        (
            "Deprecated the size flag (long unused), the `WarmCache` gate and the page field.",
            "WarmCache deprecated",
        ),
        (
            "The following are removed:\n- the size flag\n- the `WarmCache` gate",
            "WarmCache removed",
        ),
        ("The following will be removed:\n- the size flag\n- the `WarmCache` gate", ""),
        ("Removed a check from the loader, the pager, and the `WarmCache` gate.", ""),
        ("Removed the size flag. The `WarmCache` gate", ""),
    ]);
    for (section, text, expected) in [
        ("Removed", "The `WarmCache` feature gate.", "WarmCache removed"),
        ("Deprecations", "Feature gate `WarmCache`, which nobody sets", "WarmCache deprecated"),
        ("Removed", "The `WarmCache` gate now holds no lists.", ""),
        ("Deprecations and removals", "The `WarmCache` feature gate.", ""),
    ] {
        let note = Note { section: section.into(), ..note(text) };
        assert_eq!(
            summary(&Miner::new(&known(), &[]).claims(release(), &note)),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_stage_in_one_sentence_is_that_of_the_gate_in_the_next() {
    assert_reads(&[
        ("Paging has reached beta. Its feature gate is `WarmCache`.", "WarmCache beta?"),
        ("Paging is beta. `WarmCache` is on by default.", "WarmCache beta?, WarmCache default_on"),
        (
            "Paging graduates to GA. The `WarmCache` gate is locked, unlike the `ColdStart` gate.",
            "WarmCache ga?, WarmCache locked",
        ),
        (
            "Murals are an alpha feature. Enable the `FreshPaint` gate to try them.",
            "FreshPaint alpha?",
        ),
        ("The page API is now GA. It is faster with `WarmCache`.", ""),
    ]);
}

#[test]
fn a_renamed_label_is_no_new_metric() {
    for text in [
        "Renamed label stone to `mill_stone_id` for the `mill_wait_seconds` metric.",
        "Renamed a label of the `mill_wait_seconds` metric from `old_stone_id` to `new_stone_id`.",
        "In the `mill_wait_seconds` metric, the label `old_stone_id` is now called `new_stone_id`.",
        "The label `old_stone_id` of the `mill_wait_seconds` metric was changed to `new_stone_id`.",
        "Renamed a label of the `mill_wait_seconds` metric: `old_stone_id` -> `new_stone_id`.",
    ] {
        assert_eq!(summary(&mine(text)), "mill_wait_seconds labels_changed", "{text}");
    }
}

#[test]
fn nothing_is_removed_or_locked_on_a_misreading() {
    for text in [
        "The `WarmCache` gate is going to be removed.",
        "The `WarmCache` gate is scheduled to be removed.",
        "The `WarmCache` gate can now be removed from your configuration.",
        "The `WarmCache` gate was removed two releases ago.",
        "In v1.28, the `WarmCache` gate was removed.",
        "The `WarmCache` gate is not removed yet.",
        "Users should remove the `WarmCache` gate.",
        "Make sure to remove the `WarmCache` gate.",
        "Before upgrading, remove the `WarmCache` gate.",
        "Do not remove the `WarmCache` gate.",
        "Reverted the removal of the `WarmCache` gate.",
        "Restored the `WarmCache` gate, which was removed by mistake.",
        "Fixed a bug where the `mill_wait_seconds` metric was dropped.",
        "Fixed the `mill_wait_seconds` metric being dropped.",
        "Removed the `WarmCache` feature gate check.",
        "Removed a warning about the `WarmCache` gate.",
        "Removed the dependency of `ColdStart` on the `WarmCache` gate.",
        "Removed the `WarmCache` admission plugin.",
        "Removed stale series of the `mill_wait_seconds` metric.",
        "The `mill_wait_seconds` metric buckets are removed.",
        "The `mill_wait_seconds` metric's `code` label is removed.",
        "Removed the `mill_wait_seconds` metric's `code` label.",
        "The `mill_wait_seconds` metric no longer includes mills that are deleted.",
        "The `mill_wait_seconds` metric counts requests dropped.",
        "The `mill_wait_seconds` metric shows how many pods are deleted.",
        "With the `WarmCache` gate, old pages are removed.",
        "With `WarmCache` enabled, pages are locked.",
        "The `WarmCache` feature locks pages in memory.",
        "The `WarmCache` feature ensures pages are removed.",
        "The `WarmCache` gate controls paging. It will be locked and then removed.",
    ] {
        let claims = mine(text);
        let mut events = claims.iter().filter_map(Claim::event);
        assert!(
            !events.any(|it| it.event.ends_name() || it.event == Event::Locked),
            "{text}: {}",
            summary(&claims)
        );
    }
}

#[test]
fn pairs_names_with_their_fates_respectively() {
    assert_reads(&[
        (
            "The `WarmCache` and `ColdStart` gates are promoted to beta and GA respectively.",
            "ColdStart ga, WarmCache beta",
        ),
        (
            "Moved `WarmCache` and `ColdStart` from alpha and beta to beta and GA, respectively.",
            "ColdStart ga, WarmCache beta",
        ),
        (
            "The `WarmCache` and `ColdStart` gates are on and off by default, respectively.",
            "ColdStart default_off, WarmCache default_on",
        ),
        (
            "The `WarmCache` and `ColdStart` gates are deprecated and removed respectively.",
            "ColdStart removed, WarmCache deprecated",
        ),
        (
            "The `WarmCache` and `ColdStart` gates go GA in 1.30 and 1.32 respectively.",
            "WarmCache ga",
        ),
        (
            "The `WarmCache`, `ColdStart` and `FreshPaint` gates are now beta and GA respectively.",
            "",
        ),
    ]);
}

#[test]
fn a_contrast_or_a_condition_keeps_its_names_apart() {
    assert_reads(&[
        (
            "Unlike the `WarmCache` gate, the `ColdStart` gate is now on by default.",
            "ColdStart default_on",
        ),
        (
            "The `WarmCache` gate stays alpha, while the `ColdStart` gate moves to beta.",
            "ColdStart beta",
        ),
        (
            "Added the `FreshPaint` gate. It helps when the `WarmCache` gate is set (it is off by default).",
            "FreshPaint added",
        ),
        (
            "This fix is behind the `FreshPaint` gate, which is on by default.",
            "FreshPaint added, FreshPaint default_on",
        ),
    ]);
}

#[test]
fn what_was_or_is_yet_to_be_is_no_event() {
    assert_reads(&[
        (
            "Flipped the `WarmCache` gate from on by default to off by default.",
            "WarmCache default_off",
        ),
        ("Locked the `WarmCache` gate to true by default.", "WarmCache locked"),
        ("The `WarmCache` gate used to be on by default.", ""),
        ("The `WarmCache` gate had been on by default.", ""),
        ("The `WarmCache` gate graduates to GA next year.", ""),
        ("The `WarmCache` gate has yet to be promoted to beta.", ""),
        ("Postponed promoting the `WarmCache` gate to GA.", ""),
        ("Assuming the `WarmCache` gate is removed, nothing changes.", ""),
    ]);
}
