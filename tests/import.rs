//! `gates import`: what it takes, what it refuses, and that order and repetition do not matter.

use std::fs;

use crate::common::{Sandbox, assert_has, changelog, fixture, repository, with_sample_sources};

const NOTE: &str = "- Promoted the `WidgetCache` feature gate to beta. ([#7](https://github.com/kubernetes/kubernetes/pull/7), [@example](https://github.com/example))\n";

fn claims(sandbox: &Sandbox) -> Vec<String> {
    sandbox.cells(&["export", "claims"], &["name", "release", "event"])
}

#[test]
fn the_release_comes_from_a_heading_else_the_path_else_the_option() {
    let cases = [
        ("release-1.28/notes.md", format!("# v1.27.3\n\n{NOTE}"), "v1.27.3"),
        ("release-1.28/notes.md", NOTE.to_owned(), "v1.28.0"),
        ("python3.11/notes.md", NOTE.to_owned(), "v1.29.0"),
    ];
    for (path, text, release) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(path, text).ok(&["import", "--no-builtin", path, "--release", "1.29"]);
        assert_eq!(claims(&sandbox), [format!("WidgetCache {release} beta")]);
    }
}

#[test]
fn notes_with_no_release_are_an_error_that_says_what_to_pass() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.write("notes.md", NOTE).fails(&["import", "notes.md"]),
        &["notes.md", "--release"],
    );
    assert!(!sandbox.database().exists());
}

#[test]
fn a_release_option_does_not_turn_damaged_data_into_notes() {
    let sandbox = Sandbox::new();
    sandbox
        .write("table.csv", "release,kind,stage,default,locked\nv1.30.0,gate,ga,true,true\n")
        .write("data.yaml", "- size: 3\n- size: 4\n");
    assert_has(&sandbox.fails(&["import", "table.csv", "--release", "1.30"]), &["the column name"]);
    assert_has(&sandbox.fails(&["import", "data.yaml", "--release", "1.30"]), &["not a format"]);
}

#[test]
fn standard_input_is_read() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input(&["import", "--no-builtin", "-", "--release", "v1.29.2"], NOTE).exits(0);
    assert_eq!(sandbox.cells(&["export", "claims"], &["source", "line", "pr"]), ["<stdin> 1 7"]);
}

#[test]
fn importing_again_changes_no_byte() {
    let sandbox = with_sample_sources();
    let before = fs::read(sandbox.database()).unwrap();
    assert_has(&sandbox.ok(&["import", &repository("tests/fixtures/sources")]), &["0 new"]);
    assert!(fs::read(sandbox.database()).unwrap() == before);
}

#[test]
fn a_newer_copy_replaces_its_own_releases_only() {
    let sandbox = Sandbox::new();
    let first = changelog("v1.30.1", &["Removed the `Gizmo` feature gate."])
        + &changelog("v1.30.0", &["Removed the `Doodad` feature gate."]);
    sandbox.write("old.md", first).ok(&["import", "--no-builtin", "old.md"]);
    let summary = sandbox
        .write("new.md", changelog("v1.30.1", &["Removed the `Whatsit` feature gate."]))
        .ok(&["import", "new.md"]);
    assert_has(&summary, &["replaced", "changelog:v1.30.1"]);
    assert_eq!(claims(&sandbox), ["Doodad v1.30.0 removed", "Whatsit v1.30.1 removed"]);
    assert!(sandbox.rows(&["search", "Gizmo"]).is_empty());
}

#[test]
fn the_order_of_imports_does_not_matter() {
    let mut files: Vec<_> = fs::read_dir(repository("tests/fixtures/sources"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    let reversed = Sandbox::new();
    for file in files.iter().rev() {
        reversed.ok(&["import", "--no-builtin", file.to_str().unwrap()]);
    }
    assert_eq!(reversed.exports(), with_sample_sources().exports());
}

#[test]
fn a_bad_file_is_an_error_when_named_and_skipped_in_a_folder() {
    let bad: [(&str, Vec<u8>, &str); 8] = [
        (
            "table.csv",
            fixture("sources/table.csv").replace("alpha", "alpah").into(),
            "line 3: column stage: \"alpah\"",
        ),
        (
            "short.csv",
            b"release,kind,name,stage,default,locked\n\nv1.30.0,gate\n".into(),
            "line 3: 2 cells",
        ),
        ("dates.csv", b"version,released,end_of_life\nv1.30,01/02/2024,\n".into(), "YYYY-MM-DD"),
        ("page.md", fixture("sources/WidgetCache.md").replace("1.30", "soon").into(), "line 9"),
        ("cut.md", fixture("sources/metrics-table.md").replace("</table>", "").into(), "cut short"),
        ("cut.prom", (fixture("sources/scrape.prom") + "up{job=\"a").into(), "line 13"),
        ("photo.png", b"\x89PNG\0\0".into(), "binary"),
        ("recipe.txt", b"Two eggs, and flour.\n".into(), "not a format"),
    ];
    let sandbox = with_sample_sources();
    let before = sandbox.exports();
    sandbox.write("in/good.md", changelog("v1.32.0", &["Removed the `Gizmo` feature gate."]));
    for (name, content, cause) in &bad {
        let path = format!("in/{name}");
        assert_has(
            &sandbox.write(&path, content).fails(&["import", "in/good.md", &path]),
            &[&path, cause],
        );
    }
    assert_has(
        &sandbox.fails(&["import", "in/good.md", "absent.md"]),
        &["absent.md", "No such file"],
    );
    assert_eq!(sandbox.exports(), before);

    let summary = sandbox.ok(&["import", "in"]);
    bad.iter().for_each(|(name, _, cause)| assert_has(&summary, &[name, cause]));
    assert!(claims(&sandbox).contains(&"Gizmo v1.32.0 removed".to_owned()));
}

#[cfg(unix)]
#[test]
fn loops_and_fifos_in_a_folder_are_mentioned() {
    let sandbox = Sandbox::new();
    sandbox.write("in/log.md", fixture("sources/CHANGELOG-1.30.md"));
    std::os::unix::fs::symlink(".", sandbox.path("in/loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", sandbox.path("in/dangling")).unwrap();
    assert!(sandbox.program("mkfifo").arg("in/pipe").status().unwrap().success());
    assert_has(
        &sandbox.ok(&["import", "--no-builtin", "in"]),
        &["Read 1 file", "in/loop", "in/dangling", "in/pipe: not a regular file"],
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let sandbox = Sandbox::new();
    fs::File::create(sandbox.path("huge.md")).unwrap().set_len(300 << 20).unwrap();
    assert_has(&sandbox.fails(&["import", "huge.md"]), &["huge.md", "256 MiB"]);
    let laughs: String = (1..12)
        .map(|level| {
            format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(","))
        })
        .collect();
    sandbox.write("aliases.yaml", format!("kep-number: 1\na0: &a0 [x]\n{laughs}"));
    sandbox.write("deep.yaml", format!("kep-number: 1\na: {}", "[".repeat(100_000)));
    for name in ["aliases.yaml", "deep.yaml"] {
        assert_has(&sandbox.fails(&["import", name]), &[name, "line"]);
    }
}

#[test]
fn a_checkout_gives_its_own_files_and_no_vendored_ones() {
    let sandbox = Sandbox::new();
    let stray = changelog("v1.9.0", &["Removed the `Vendored` feature gate."]);
    sandbox
        .write("k/go.mod", "module k")
        .write("k/vendor/lib/CHANGELOG.md", &stray)
        .write("k/staging/lib/CHANGELOG.md", &stray);
    sandbox.write("k/CHANGELOG/CHANGELOG-1.31.md", fixture("sources/CHANGELOG-1.31.md"));
    sandbox.write(
        "k/test/compatibility_lifecycle/reference/versioned_feature_list.yaml",
        fixture("lists/versioned_feature_list.yaml"),
    );
    sandbox.write(
        "k/test/instrumentation/documentation/documentation-list.yaml",
        fixture("lists/documentation-list.yaml"),
    );
    let pages = "docs/reference/command-line-tools-reference/feature-gates";
    sandbox
        .write(&format!("w/content/en/{pages}/WidgetCache.md"), fixture("sources/WidgetCache.md"));
    sandbox.write(&format!("w/content/fr/{pages}/GadgetSync.md"), fixture("sources/GadgetSync.md"));
    sandbox.ok(&["import", "--no-builtin", "k", "w"]);
    assert_eq!(
        sandbox.cells(&["sources", "--all"], &["id"]),
        [
            "feature-list:v1.31.x",
            "metric-list:v1.31.x",
            "gate-page:WidgetCache",
            "changelog:v1.31.0"
        ]
    );
}

#[test]
fn a_dry_run_prints_claims_and_unmatched_notes_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log.md",
        changelog(
            "v1.30.0",
            &[
                "Promoted the `WidgetCache` feature gate to beta.",
                "The `GadgetSync` feature gate will be removed one day.",
            ],
        ),
    );
    let output = sandbox.ok(&["import", "--dry-run", "log.md"]);
    assert_has(
        &output,
        &["WidgetCache", "log.md:5", "matched no rule: 1", "log.md:6 #2: The `GadgetSync`"],
    );
    assert!(!sandbox.database().exists());
}

#[test]
fn no_import_erases_a_built_in_fact() {
    let sandbox = Sandbox::new();
    let before = sandbox.rows(&["history", "ReadWriteOncePod"]);
    sandbox.write("release-1.29/notes.md", NOTE).write(
        "table.csv",
        fixture("sources/table.csv").replace("v1.30.2", "v1.30.3").replace("v1.31.1", "v1.31.4"),
    );
    sandbox.ok(&["import", "release-1.29", "table.csv"]);
    assert_eq!(sandbox.rows(&["history", "ReadWriteOncePod"]), before);
}

#[test]
fn another_project_keeps_to_itself_and_can_be_forgotten() {
    let sandbox = with_sample_sources();
    let before = sandbox.exports();
    let log = changelog("v0.9.0", &["Added the alpha feature gate `WidgetCache`."])
        + &changelog("v0.10.0", &["Promoted the `WidgetCache` feature gate to beta."]);
    sandbox.write("log.md", log.replace("kubernetes/kubernetes", "example/loom"));
    assert_has(
        &sandbox.fails(&["import", "log.md"]),
        &["v0.9 is not a Kubernetes release", "--project"],
    );
    sandbox.ok(&["import", "--project", "loom", "log.md"]);
    let history = ["--project", "loom", "history", "WidgetCache"];
    assert_eq!(
        sandbox.cells(&history, &["project", "version", "event", "date"]),
        ["loom v0.9 alpha", "loom v0.10 beta", "loom v0.10 default_on"]
    );
    assert_has(&sandbox.ok(&history), &["https://github.com/example/loom/pull/1"]);
    assert_eq!(sandbox.exports(), before);

    sandbox.ok(&["sources", "--forget", "loom"]);
    assert_has(&sandbox.fails(&history), &["no project is called \"loom\""]);
    assert_eq!(sandbox.exports(), before);
}

#[test]
fn forgetting_a_source_undoes_its_import() {
    for name in ["changelog:v1.32.0", "extra.md", "1.32", "v1.32.0"] {
        let sandbox = with_sample_sources();
        let before = sandbox.exports();
        sandbox
            .write("extra.md", changelog("v1.32.0", &["Removed the `WidgetCache` feature gate."]))
            .ok(&["import", "extra.md"]);
        assert_ne!(sandbox.exports(), before);
        assert_has(&sandbox.ok(&["sources", "--forget", name]), &["Forgot 1 source"]);
        assert_eq!(sandbox.exports(), before);
        assert_has(&sandbox.fails(&["sources", "--forget", name]), &["no imported source matches"]);
    }
}

#[test]
fn a_calendar_that_lacks_a_column_is_told_which_it_needs() {
    for header in ["version,released", "Version;End of life"] {
        let error = Sandbox::new()
            .write("dates.csv", format!("{header}\n"))
            .fails(&["import", "dates.csv"]);
        assert_has(&error, &["dates.csv", "version, released, end_of_life"]);
    }
}
