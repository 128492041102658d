//! `gates stats`, on a project small enough to count in one's head.

use crate::common::{Run, Sandbox, assert_has};

/// A letter for each release from v1.1 to v1.6: alpha, beta, GA, deprecated or absent.
const GATES: [(&str, &str); 10] = [
    ("Quick", ".abg.."),
    ("Slow", ".aaabg"),
    ("Steady", ".aabbb"),
    ("Stuck", ".aaaaa"),
    ("Ancient", "aaaaaa"),
    ("OldTimer", "abbggg"),
    ("Abandoned", ".aa..."),
    ("Shelved", "..bbdd"),
    ("Leaper", "...agg"),
    ("Relapsed", "..abaa"),
];

const CALENDAR: &str = "version,released,end_of_life\nv1.1,2020-09-01,\nv1.2,2020-12-22,\n\
    v1.3,2021-01-01,\nv1.4,2021-01-21,\nv1.5,2021-01-31,\nv1.6,2021-02-10,\n";

fn tables(last_tag: &str) -> String {
    let mut table = "release,kind,name,stage,default,locked\n".to_owned();
    let tags = ["v1.1.0", "v1.2.0", "v1.3.0", "v1.4.0", "v1.5.0", last_tag];
    for (name, letters) in GATES {
        for (tag, letter) in tags.iter().zip(letters.chars()) {
            let stages = ["alpha", "beta", "ga", "deprecated"];
            if let Some(stage) = stages.iter().find(|stage| stage.starts_with(letter)) {
                table += &format!("{tag},gate,{name},{stage},false,false\n");
            }
        }
    }
    table
}

/// Imports the files into a database with no built-in facts.
fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, content) in files {
        sandbox.write(&format!("in/{name}"), content);
    }
    sandbox.ok(&["import", "--no-builtin", "in"]);
    sandbox
}

fn dated_project() -> Sandbox {
    project(&[("gates.csv", &tables("v1.6.0")), ("dates.csv", CALENDAR)])
}

/// The columns of the durations that are grouped `by` something.
fn durations(sandbox: &Sandbox, by: &str, columns: &[&str]) -> Vec<String> {
    let rows = sandbox.cells(&["stats"], &[&["by"], columns].concat());
    rows.iter().filter_map(|row| Some(row.strip_prefix(by)?.trim().to_owned())).collect()
}

#[test]
fn only_steps_dated_at_both_ends_enter_the_medians() {
    let columns =
        ["step", "finished", "median_releases", "p90_releases", "median_days", "p90_days"];
    assert_eq!(
        durations(&dated_project(), "all", &columns),
        ["alpha_to_beta 3 2 3 30 40", "beta_to_ga 3 1 2 20 30", "ga_to_removal 1 1 1 10 10"]
    );
}

#[test]
fn the_other_gates_are_counted_apart() {
    assert_eq!(
        durations(&dated_project(), "all", &["step", "waiting", "dropped", "skipped", "undated"]),
        ["alpha_to_beta 3 1 1 1", "beta_to_ga 1 2 0 0", "ga_to_removal 3 0 0 0"]
    );
}

#[test]
fn a_gate_first_seen_in_a_snapshot_has_no_year() {
    let mut rows = durations(&dated_project(), "year", &["step", "finished", "undated", "group"]);
    rows.retain(|row| row.starts_with("alpha_to_beta"));
    assert_eq!(rows, ["alpha_to_beta 3 0 2020", "alpha_to_beta 0 0 2021", "alpha_to_beta 0 1"]);
}

#[test]
fn a_wait_counts_from_the_last_entry_into_the_stage() {
    let columns = ["name", "stage", "since", "releases", "days", "at_least"];
    assert_eq!(
        dated_project().cells(&["stats", "--only", "waiting"], &columns),
        [
            "Ancient alpha v1.1 6 162 true",
            "Stuck alpha v1.2 5 50 false",
            "Steady beta v1.4 3 20 false",
            "Relapsed alpha v1.5 2 10 false",
        ]
    );
}

#[test]
fn transitions_are_counted_for_each_release() {
    let columns = ["version", "alpha", "beta", "ga", "deprecated", "removed", "total"];
    let rows = dated_project().cells(&["stats", "--only", "transitions"], &columns);
    assert_eq!(rows[0], "v1.1 0 0 0 0 0 0");
    assert_eq!(rows[3..5], ["v1.4 1 2 2 0 1 6", "v1.5 1 1 1 1 1 5"]);
}

#[test]
fn days_are_unknown_without_a_calendar_and_a_prerelease_is_marked() {
    let sandbox = Sandbox::new();
    sandbox.write("gates.csv", tables("v1.6.0-rc.1"));
    sandbox.ok(&["--project", "warp", "import", "gates.csv"]);
    let stats = sandbox.json(&["--project", "warp", "stats"]);
    let beta_to_ga = &stats["durations"][1];
    assert!(beta_to_ga["median_days"].is_null());
    assert_eq!([&beta_to_ga["median_releases"], &beta_to_ga["in_prerelease"]], [1, 1]);
    let text = sandbox.ok(&["--project", "warp", "stats"]);
    assert_has(&text, &["up to v1.6 (pre-release)", "unknown", "not final: 1", "No gate's SIG"]);
}

#[test]
fn a_step_that_ends_on_an_inferred_date_is_counted_as_such() {
    let header = "release,kind,name,stage,default,locked\n";
    let rows = "v1.1.0,gate,Other,beta,true,false\nv1.2.0,gate,Foggy,alpha,false,false\n\
        v1.4.0,gate,Foggy,beta,true,false\n";
    let sandbox = project(&[("gates.csv", &format!("{header}{rows}"))]);
    assert_eq!(
        durations(&sandbox, "all", &["step", "finished", "inferred"])[0],
        "alpha_to_beta 1 1"
    );
}

#[test]
fn people_get_bars_and_the_method() {
    let sandbox = dated_project();
    let shared = ["10 feature gates", "Feature gates only", "nearest rank", "at least 6", "████"];
    assert_has(&sandbox.ok(&["stats"]), &shared);
    let markdown = sandbox.ok(&["stats", "-o", "markdown"]);
    assert_has(&markdown, &shared);
    assert_has(&markdown, &["| Releases | 2 / 3 | 1 / 2 | 1 / 1 |"]);
}

#[test]
fn a_narrow_terminal_splits_no_name() {
    let text = Run::of(Sandbox::new().command(&["stats"]).env("COLUMNS", "80")).exits(0).stdout;
    assert_has(&text, &["instrumentation", "RotateKubeletServerCertificate", "need 100 columns"]);
    assert!(text.lines().all(|line| line.chars().count() <= 80));
}

#[test]
fn the_built_in_groups_add_up() {
    let stats = Sandbox::new().json(&["stats"]);
    let finished = |by: &str| -> u64 {
        let rows = stats["durations"].as_array().unwrap().iter().filter(|row| row["by"] == by);
        rows.map(|row| row["finished"].as_u64().unwrap()).sum()
    };
    assert!(finished("all") > 500);
    assert_eq!([finished("sig"), finished("year")], [finished("all"); 2]);
}

#[test]
fn a_database_with_no_release_or_no_gate_is_explained() {
    assert_has(&project(&[("dates.csv", CALENDAR)]).fails(&["stats"]), &["holds no release"]);
    let no_gates = project(&[("CHANGELOG-1.2.md", "## v1.2.0\n\n- Mended a typo. (#3, @ada)\n")]);
    assert_has(&no_gates.ok(&["stats"]), &["0 feature gates", "No gate is known"]);
}
