//! A Go project's gates, from the declarations at its tags.

use std::fs;

use crate::common::{Run, Sandbox, assert_has};

const FEATURES: &str = "pkg/features/features.go";

struct Mill(Sandbox);

/// A file that declares each `Name: {spec}`, with a constant of the same name.
fn features(entries: &[&str]) -> String {
    let name = |entry: &&str| entry.split(':').next().unwrap().to_owned();
    let constants: String =
        entries.iter().map(name).map(|it| format!("{it} = \"{it}\"\n")).collect();
    let entries: String = entries.iter().map(|entry| format!("{entry},\n")).collect();
    format!(
        "package features\nconst (\n{constants})\nvar all = map[fg.Feature]fg.FeatureSpec{{\n{entries}}}\n"
    )
}

const SIEVE_ALPHA: &str = "Sieve: {PreRelease: fg.Alpha}";
const SIEVE_BETA: &str = "Sieve: {Default: true, PreRelease: fg.Beta}";
const OIL_GA: &str = "Oil: {Default: true, LockToDefault: true}";

impl Mill {
    fn new() -> Self {
        let mill = Self(Sandbox::new());
        mill.write("go.mod", "module example.com/mill\n").git(&["init", "-q"]);
        mill
    }

    fn with_three_minors() -> Self {
        let mill = Self::new();
        mill.write(FEATURES, &features(&[SIEVE_ALPHA, OIL_GA])).tag("v0.1.0");
        mill.write(FEATURES, &features(&[SIEVE_BETA, OIL_GA])).tag("v0.2.0");
        mill.write(FEATURES, &features(&[SIEVE_BETA])).tag("v0.3.0");
        mill
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        self.0.write(&format!("mill/{path}"), text);
        self
    }

    fn git(&self, arguments: &[&str]) {
        let mut git = self.0.program("git");
        git.args(["-C", "mill", "-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        Run::of(git.env("GIT_COMMITTER_DATE", "2024-05-06T12:00:00Z").args(arguments)).exits(0);
    }

    fn tag(&self, name: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", name]);
        self.git(&["tag", "-m", name, name]);
    }

    fn gates(&self, arguments: &[&str]) -> Run {
        self.0.run(&[&["--project", "mill"], arguments].concat())
    }

    fn import(&self) -> Run {
        self.gates(&["import", "mill"]).exits(0)
    }

    fn cells(&self, command: &str, columns: &str) -> Vec<String> {
        let command: Vec<&str> =
            ["--project", "mill"].into_iter().chain(command.split(' ')).collect();
        self.0.cells(&command, &columns.split(' ').collect::<Vec<_>>())
    }

    fn states(&self) -> Vec<String> {
        self.cells("export states", "name version stage default locked")
    }
}

#[test]
fn tags_give_states_and_dates_and_the_changelog_gives_pull_requests() {
    let mill = Mill::with_three_minors();
    let notes = "# Changelog\n\n## 0.2.0\n\n- Promoted the `Sieve` feature gate to beta. (#7)\n\
        - Added the `NotOurs` feature gate. (#8)\n\n## 0.1.0\n\n- First.\n";
    mill.write("CHANGELOG.md", notes)
        .write(FEATURES, &features(&["Unreleased: {}"]))
        .tag("v0.4.0-rc1");
    mill.git(&["clone", "-q", "--bare", ".", "../bare.git"]);
    for repository in ["mill", "bare.git"] {
        assert_eq!(mill.gates(&["import", repository]).exits(0).stderr, "");
        let expected = [
            "Oil v0.1 ga true true",
            "Oil v0.2 ga true true",
            "Sieve v0.1 alpha false false",
            "Sieve v0.2 beta true false",
            "Sieve v0.3 beta true false",
        ];
        assert_eq!(mill.states(), expected);
        let steps = mill.cells("export transitions", "name version event date basis pr");
        assert_has(
            &steps.join("\n"),
            &["Sieve v0.2 beta 2024-05-06 verified 7", "Oil v0.3 removed"],
        );
        assert_eq!(mill.cells("export timelines", "name"), ["Oil", "Sieve"]);
        mill.gates(&["sources", "--forget", "mill"]).exits(0);
    }
}

#[test]
fn check_reports_a_removed_gate_in_helm_values() {
    let mill = Mill::with_three_minors();
    mill.import();
    mill.0.write(
        "values.yaml",
        "image:\n  repository: example.com/mill\nfeatureGates: \"Oil=true\"\n",
    );
    let run = mill.gates(&["check", "values.yaml", "--from", "0.2", "--to", "0.3"]).exits(1);
    assert_has(
        &run.stdout,
        &["error[removed-gate]", "`Oil` was removed in v0.3", "declarations:v0.3.0"],
    );
}

#[test]
fn names_come_from_constants_wherever_they_are() {
    let mill = Mill::new();
    let map = r#"package features
import (
    "example.com/mill/api/v2"
    generic "k8s.io/apiserver/pkg/features"
)
var beta = fg.FeatureSpec{Default: on, PreRelease: fg.Beta}
var all = map[fg.Feature]fg.FeatureSpec{
    // Commented: {Default: true},
    HopperGate: beta,
    names.Chute: {PreRelease: fg.Deprecated},
    generic.APIListChunking: {Default: true},
    "Literal": {PreRelease: fg.Alpha},
    fg.Feature(prefix + "Belt"): {PreRelease: fg.Alpha},
    "AllAlpha": {PreRelease: fg.Alpha},
}
func init() {
    if legacy() { all[HopperGate] = fg.FeatureSpec{PreRelease: fg.Alpha} }
    all["Late"] = fg.FeatureSpec{PreRelease: fg.Alpha}
    for name, spec := range all { add(map[fg.Feature]fg.FeatureSpec{name: spec}) }
}
var parts = map[string]FeatureSpec{"NoGate": {Size: 3}}
"#;
    let constants = "package features\nconst HopperGate, prefix, on = \"Hopper\", \"Wide\", true\n";
    mill.write(FEATURES, map).write("pkg/features/names.go", constants);
    mill.write("api/v2/names.go", "package names\nconst Chute fg.Feature = `GrainChute`\n");
    for path in ["vendor/a/f.go", "pkg/f_test.go", "test/e2e/f.go", "pkg/testdata/f.go"] {
        mill.write(path, &features(&["NotOurs: {}"]));
    }
    mill.write(
        "CHANGELOG.md",
        "## 1.0.0\n\n- Promoted the `HopperGate` feature gate to beta. (#4)\n",
    );
    mill.tag("v1.0.0");
    assert_eq!(mill.import().stderr, "");
    let expected = [
        "APIListChunking v1.0 ga true false",
        "GrainChute v1.0 deprecated false false",
        "Hopper v1.0 beta true false",
        "Late v1.0 alpha false false",
        "Literal v1.0 alpha false false",
        "WideBelt v1.0 alpha false false",
    ];
    assert_eq!(mill.states(), expected);
    assert_eq!(mill.cells("history Hopper", "event pr")[0], "beta 4");
}

const VERSIONED: &str = r#"package features
var all = map[fg.Feature]fg.VersionedSpecs{
    "Sieve": {
        {Version: version.MustParse("1.98"), PreRelease: fg.Alpha},
        {Version: version.MajorMinor(1, 99), PreRelease: fg.Beta},
        {Version: version.MustParse("1.99"), Default: true, PreRelease: fg.Beta, MinCompatibilityVersion: version.MustParse("1.99")},
    },
    "Oil": {{Version: version.MustParse("1.0"), Default: true}},
    "Early": {{Version: version.MustParse("1.99"), PreRelease: fg.PreAlpha}},
}
var gateDependencies = map[fg.Feature][]fg.Feature{"Sieve": {"Oil"}, "Oil": {}}
var rivals = map[fg.Feature][]fg.Feature{"Oil": {"Sieve"}}
"#;

#[test]
fn versioned_specs_give_the_one_in_force_and_dependencies() {
    let mill = Mill::new();
    mill.write(FEATURES, VERSIONED).tag("v2.0.0");
    mill.import();
    assert_eq!(mill.states(), ["Oil v2.0 ga true false", "Sieve v2.0 beta false false"]);
    let both = mill.0.json(&["--project", "mill", "history", "Sieve", "Oil"]);
    assert_eq!(
        [both[0]["requires"].to_string(), both[1]["requires"].to_string()],
        [r#"["Oil"]"#, "[]"]
    );
}

#[test]
fn a_kubernetes_tree_gives_a_complete_table_with_kubeadms_gates() {
    let sandbox = Sandbox::new();
    let kubeadm = "package features\ntype FeatureList map[string]Feature\n\
        var Init = FeatureList{\"Oil\": {FeatureSpec: fg.FeatureSpec{PreRelease: fg.Alpha}, Hidden: true}}\n";
    sandbox
        .write("tree/go.mod", "module k8s.io/kubernetes\n")
        .write("tree/CHANGELOG/README.md", "None.");
    sandbox.write(&format!("tree/{FEATURES}"), VERSIONED.replace("98", "38").replace("99", "39"));
    sandbox.write("tree/cmd/kubeadm/app/features/features.go", kubeadm);
    let import = |release| sandbox.run(&["import", "--no-builtin", "tree", "--release", release]);
    assert_has(&import("1.38").exits(2).stderr, &["last changed for v1.39"]);
    import("1.39.2").exits(0);
    let states = sandbox.cells(&["export", "states"], &["kind", "name", "stage", "basis"]);
    assert_eq!(
        states,
        ["gate Oil ga verified", "gate Sieve beta verified", "kubeadm-gate Oil alpha verified"]
    );
    assert_eq!(sandbox.cells(&["sources"], &["gates", "gate_table"]), ["complete v1.39.2"]);
}

#[test]
fn two_files_that_disagree_are_a_conflict() {
    let mill = Mill::new();
    mill.write(FEATURES, &features(&[SIEVE_ALPHA]))
        .write("webhook/gates.go", &features(&[SIEVE_BETA]));
    mill.tag("v1.0.0");
    mill.import();
    let conflicts = mill.gates(&["conflicts", "-o", "csv"]).stdout;
    assert_has(
        &conflicts,
        &["v1.0.0:pkg/features/features.go", "v1.0.0:webhook/gates.go", "stage"],
    );
}

#[test]
fn a_second_import_reads_only_new_and_moved_tags() {
    let mill = Mill::with_three_minors();
    assert_has(&mill.import().stdout, &["3 new tags"]);
    assert_has(&mill.import().stdout, &["0 new tags", "0 new, 3 unchanged"]);
    mill.tag("v0.3.1");
    mill.write(FEATURES, &features(&[SIEVE_ALPHA])).tag("v0.3.2");
    assert_has(&mill.import().stdout, &["1 new tag "]);
    assert!(mill.states().contains(&"Sieve v0.3 alpha false false".to_owned()));
    mill.git(&["tag", "-f", "v0.3.2", "v0.3.1"]);
    assert_has(&mill.import().stdout, &["1 new tag ", "replaced"]);
    assert!(mill.states().contains(&"Sieve v0.3 beta true false".to_owned()));
}

#[test]
fn a_prefix_picks_one_products_tags_and_folder() {
    let mill = Mill::new();
    mill.write("oven/gates.go", &features(&[OIL_GA]))
        .write("sifter/gates.go", &features(&[SIEVE_ALPHA]));
    mill.tag("oven/v3.0.0");
    mill.tag("sifter-1.2.0");
    assert_has(
        &mill.gates(&["import", "mill"]).exits(2).stderr,
        &[r#"could be "oven/", "sifter-""#],
    );
    mill.gates(&["import", "mill", "--tag-prefix", "sifter-"]).exits(0);
    assert_eq!(mill.states(), ["Sieve v1.2 alpha false false"]);
}

#[test]
fn what_is_not_understood_is_named_and_removes_nothing() {
    let mill = Mill::with_three_minors();
    let odd = "package features\nimport \"example.com/other\"\nvar all = map[fg.Feature]fg.FeatureSpec{\n\
        other.SieveGate: {Default: true},\n\"Belt\": alpha(),\n}\n";
    mill.write(FEATURES, odd).tag("v0.4.0");
    mill.write(FEATURES, "package features\n// Feature gates are now in a table.\n").tag("v0.5.0");
    for _ in 0..2 {
        let expected = [
            "at v0.4.0: pkg/features/features.go:4: the name of `SieveGate` is no constant",
            "features.go:5: the stage and default of Belt are not spelt out",
            "at 2 tags from v0.4.0 to v0.5.0: not every gate could be read",
        ];
        assert_has(&mill.import().stderr, &expected);
    }
    assert_eq!(mill.cells("export timelines", "name"), ["Belt", "Oil", "Sieve"]);
    assert!(
        mill.cells("export states", "name version basis").contains(&"Sieve v0.5 inferred".into())
    );
}

#[test]
fn no_tags_no_gates_and_a_shallow_clone_each_say_so() {
    let mill = Mill::new();
    mill.write("CHANGELOG.md", "# Changelog\n\n## 0.1.0\n\n- It grinds more finely.\n");
    assert_has(&mill.import().stderr, &["it has no tags", "no gate of mill was found"]);
    mill.tag("v0.1.0");
    assert_has(&mill.import().stderr, &["no tag declares a gate"]);
    mill.write(FEATURES, &features(&[SIEVE_ALPHA])).tag("v0.2.0");
    mill.git(&["clone", "-q", "--no-local", "--depth=1", ".", "../shallow"]);
    assert_has(&mill.gates(&["import", "shallow"]).exits(0).stderr, &["a shallow clone"]);
}

#[test]
fn a_partial_clone_fetches_nothing_and_runs_none_of_its_programs() {
    let mill = Mill::with_three_minors();
    mill.git(&["config", "uploadpack.allowFilter", "true"]);
    mill.git(&["clone", "-q", "--no-local", "--filter=blob:none", ".", "../partial"]);
    let marker = mill.0.path("ran");
    let program = format!("touch {}; false", marker.display());
    for setting in ["remote.origin.uploadpack", "core.fsmonitor", "core.pager"] {
        mill.git(&["-C", "../partial", "config", setting, &program]);
    }
    assert_has(&mill.gates(&["import", "partial"]).stderr, &["partial"]);
    assert!(!fs::exists(marker).unwrap());
}
