//! Patch releases, versions that slipped, and sources that must earn their rank.

mod unverified;

use crate::common::{Sandbox, assert_has, changelog};

fn default_at(sandbox: &Sandbox, gate: &str, version: &str) -> String {
    sandbox.cells(&["list", gate, "--at", version], &["default"]).concat()
}

#[test]
fn a_tag_means_that_patch_and_a_minor_its_newest() {
    let sandbox = Sandbox::new();
    let defaults = |gate: &str| {
        ["1.35.0", "1.35.1", "1.35.3", "1.35.4", "1.35"].map(|it| default_at(&sandbox, gate, it))
    };
    assert_eq!(defaults("MaxUnavailableStatefulSet"), ["true", "true", "true", "false", "false"]);
    assert_eq!(defaults("SchedulerAsyncAPICalls"), ["true", "false", "false", "false", "false"]);
    assert_eq!(
        sandbox.cells(&["diff", "1.35.3", "1.35.4"], &["name", "change", "version", "patch"]),
        ["MaxUnavailableStatefulSet default_off v1.35 v1.35.4"]
    );
    assert_has(&sandbox.ok(&["history", "MaxUnavailableStatefulSet"]), &["v1.35.4", "137926"]);
}

#[test]
fn a_version_that_may_not_mean_what_it_says_gets_one_line() {
    let warnings = |version: &str| {
        Sandbox::new().run(&["list", "--kind", "gate", "--at", version]).exits(0).stderr
    };
    assert_eq!(warnings("1.30.1"), "");
    for (version, words) in [
        ("v1.30.1-eks-1552ad0", "providers set gates of their own"),
        ("1.30.1_1530", "providers set gates of their own"),
        ("1.30.99", "the newest known patch"),
        ("1.3", "did you mean 1.30?"),
    ] {
        assert_eq!(warnings(version).matches(words).count(), 1, "{version}");
    }
}

fn gate_table(tag: &str, gates: std::ops::Range<u32>) -> String {
    let rows = gates.map(|number| format!("{tag},gate,Gate{number},beta,true,false\n"));
    format!("release,kind,name,stage,default,locked\n{}", rows.collect::<String>())
}

#[test]
fn a_cell_that_lost_its_zero_is_questioned() {
    let run = Sandbox::new().write("t.csv", gate_table("1.3", 0..2)).run(&["import", "t.csv"]);
    assert_has(&run.exits(0).stderr, &["t.csv: line 2", "did you mean 1.30?"]);
}

#[test]
fn a_release_far_past_the_newest_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", gate_table("v1.83.0", 0..2));
    sandbox.write("log.md", changelog("v1.999.0", &["Tidied up."]));
    assert_has(&sandbox.fails(&["import", "t.csv"]), &["t.csv: line 2", "v1.83 is far past"]);
    assert_has(&sandbox.fails(&["import", "log.md"]), &["log.md: line 5", "v1.999"]);
    assert!(!sandbox.database().exists());
}

#[test]
fn a_table_that_lacks_much_of_what_its_neighbours_share_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", gate_table("v1.30.0", 0..100));
    sandbox.write("in/b.csv", gate_table("v1.32.0", 20..120));
    sandbox.ok(&["import", "--no-builtin", "in"]);
    let before = sandbox.exports();
    let error =
        sandbox.write("cut.csv", gate_table("v1.31.0", 10..60)).fails(&["import", "cut.csv"]);
    assert_has(&error, &["cut.csv", "has 50 feature gates", "lacks 40 of the 80"]);
    assert!(sandbox.exports() == before);
    sandbox.write("whole.csv", gate_table("v1.31.0", 22..110)).ok(&["import", "whole.csv"]);
}

/// Each spec is a version, a stage and a default.
fn feature_list(gate: &str, specs: &[(&str, &str, bool)]) -> String {
    let spec = |(version, stage, on): &(&str, &str, bool)| {
        format!("  - default: {on}\n    preRelease: {stage}\n    version: \"{version}\"\n")
    };
    format!("- name: {gate}\n  versionedSpecs:\n{}", specs.iter().map(spec).collect::<String>())
}

#[test]
fn a_lists_placeholders_and_second_specs_date_nothing_early() {
    let list = feature_list("Backdated", &[("1.0", "Beta", true)])
        + &feature_list("Twice", &[("1.33", "Beta", false), ("1.33", "Beta", true)]);
    let sandbox = Sandbox::new();
    sandbox.write("list.yaml", list).ok(&[
        "import",
        "--no-builtin",
        "list.yaml",
        "--release",
        "1.34",
    ]);
    assert_eq!(
        sandbox.cells(&["export", "states"], &["name", "version", "default"]),
        ["Backdated v1.34 true", "Twice v1.33 false", "Twice v1.34 true"]
    );
}

#[test]
fn a_lists_rows_for_emulation_do_not_beat_a_page() {
    let page = "---\ntitle: Widgets\ncontent_type: feature_gate\nstages:\n  - stage: alpha\n    \
        defaultValue: false\n    fromVersion: \"1.30\"\n    toVersion: \"1.31\"\n---\nSpins.\n";
    let sandbox = Sandbox::new();
    sandbox.write("in/Widgets.md", page);
    sandbox.write("in/list.yaml", feature_list("Widgets", &[("1.30", "Beta", true)]));
    sandbox.ok(&["import", "--no-builtin", "in", "--release", "1.33"]);
    assert_eq!(["1.30", "1.31"].map(|it| default_at(&sandbox, "Widgets", it)), ["false", "true"]);
}

#[test]
fn a_draft_does_not_make_a_release_final() {
    let sandbox = Sandbox::new();
    let newest = || sandbox.cells(&["sources"], &["version", "prerelease"]).pop().unwrap();
    let notes = changelog("v1.32.0", &["Tidied up."]);
    let (_, draft) = notes.split_once('\n').unwrap();
    sandbox.write("release-1.32/release-notes-draft.md", draft);
    sandbox.ok(&["import", "--no-builtin", "release-1.32"]);
    assert_eq!(newest(), "v1.32 true");
    sandbox.write("CHANGELOG-1.32.md", &notes).ok(&["import", "CHANGELOG-1.32.md"]);
    assert_eq!(newest(), "v1.32 false");
}
