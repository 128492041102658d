//! Other projects, from their files to `check`.

mod declarations;

use crate::common::{Sandbox, assert_has, corpus};

const CHANGELOG: &str = "# Changelog\n\n## 0.3.0 - 2024-03-01\n\n\
    - The `mill.oilCan` feature gate moves to GA.\n\n\
    ## 0.2.0 - 2024-02-01\n\n- Promote `mill.oilCan` to beta (#2)\n\n\
    ## 0.1.0 - 2024-01-01\n\n- Wheels are oiled when the `mill.oilCan` gate is on.\n";

fn with_checkout() -> Sandbox {
    let sandbox = Sandbox::new();
    let foreign = "## 7.0.0\n- Added the `NotOurs` gate.\n## 6.0.0\n- First.";
    let table = |name| format!("| Gate | Default | Stage |\n|-|-|-|\n| {name} | true | Beta |");
    for (path, text) in [
        ("go.mod", "module mill"),
        ("README.md", "# Mill"),
        ("CHANGELOG.md", CHANGELOG),
        ("docs/gates.md", &table("Sieve")),
        ("docs/proposals/dream.md", &table("NotOurs")),
        ("vendor/cog/CHANGELOG.md", foreign),
        ("charts/mill/CHANGELOG.md", foreign),
        ("tools/cog/.git", "gitdir: elsewhere"),
        ("tools/cog/docs/gates.md", &table("NotOurs")),
    ] {
        sandbox.write(&format!("mill/{path}"), text);
    }
    sandbox
}

fn states(sandbox: &Sandbox) -> Vec<String> {
    let columns = ["name", "version", "stage", "default"];
    sandbox.cells(&["--project", "mill", "export", "states"], &columns)
}

#[test]
fn a_checkout_gives_its_changelog_its_table_and_its_calendar() {
    let sandbox = with_checkout();
    let summary = sandbox.ok(&["import", "--project", "mill", "mill"]);
    assert_has(
        &summary,
        &["Read 2 files", "vendored", "changelog of a part", "another repository"],
    );
    assert_eq!(
        states(&sandbox),
        [
            "Sieve v0.3 beta true",
            "mill.oilCan v0.1 alpha false",
            "mill.oilCan v0.2 beta true",
            "mill.oilCan v0.3 ga true",
        ]
    );
    let history =
        sandbox.cells(&["--project", "mill", "history", "mill.oilCan"], &["event", "date"]);
    assert!(history.contains(&"ga 2024-03-01".to_owned()), "{history:?}");
}

#[test]
fn conventions_are_kept_and_decide_what_check_says() {
    let sandbox = with_checkout();
    sandbox.write("run.sh", "mill --feature-gates=-mill.oilCan\n");
    sandbox.ok(&["import", "--project", "mill", "mill"]);
    let check = ["--project", "mill", "check", "run.sh", "--to", "0.3", "-o", "csv"];
    for (conventions, rule, code) in [
        ("none", "ga-gate", 0),
        ("ga-is-locked", "locked-gate", 1),
        ("ga-is-refused", "mill refuses a GA gate", 1),
    ] {
        sandbox.ok(&["import", "--project", "mill", "--conventions", conventions]);
        assert_has(&sandbox.ok(&["import", "--project", "mill", "mill"]), &[conventions]);
        assert_has(&sandbox.run(&check).exits(code).stdout, &[rule]);
    }
    assert_eq!(states(&sandbox), ["Sieve v0.3 beta true", "mill.oilCan v0.2 beta"]);
    for (arguments, cause) in [
        ("--project mill --conventions ga-is-odd", "\"ga-is-odd\" is not a convention"),
        ("--project kiln --conventions none", "no project is called \"kiln\""),
        ("--conventions none", "pass --project"),
    ] {
        let arguments: Vec<&str> = ["import"].into_iter().chain(arguments.split(' ')).collect();
        assert_has(&sandbox.fails(&arguments), &[cause]);
    }
}

#[test]
fn an_earlier_import_or_an_option_settles_two_versions() {
    let sandbox = with_checkout();
    sandbox.write("next.md", "## v1.1.0/v0.5.0\n- Oiled.\n## v1.0.0/v0.4.0\n- Swept.");
    let import = ["import", "--project", "mill", "next.md"];
    assert_has(&sandbox.fails(&import), &["next.md: line 1", "--series 0 or --series 1"]);
    let chosen = sandbox.ok(&["import", "--project", "kiln", "next.md", "--series", "1"]);
    assert_has(&chosen, &["v1.0 to v1.1"]);
    sandbox.ok(&["import", "--project", "mill", "mill"]);
    assert_has(&sandbox.run(&import).exits(0).stderr, &["ambiguous", "took v0.5.0"]);
}

#[test]
fn a_projects_table_is_not_taken_for_kubernetes() {
    assert_has(&with_checkout().fails(&["import", "mill/docs/gates.md"]), &["--project NAME"]);
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn one_check_judges_kubernetes_and_strimzi_each_at_its_own_versions() {
    let operator = "kind: Deployment\nspec:\n  template:\n    spec:\n      containers:\n      \
        - image: quay.io/strimzi/operator:0.39.0\n        env:\n        \
        - {name: STRIMZI_FEATURE_GATES, value: '-KafkaNodePools,+UseKRaft'}\n";
    let clusters = "[[cluster]]\nname = 'prod'\nversion = '1.32'\npaths = ['prod']\n\
        [[cluster]]\nname = 'kafka'\nproject = 'strimzi'\nversion = '0.39'\nto = '0.41'\npaths = ['prod']\n";
    let sandbox = Sandbox::new();
    sandbox.write("prod/operator.yaml", operator).write("gates.toml", clusters);
    sandbox.write(
        "prod/kubelet.yaml",
        "kind: KubeletConfiguration\nfeatureGates:\n  AppArmor: true\n",
    );
    sandbox.ok(&["import", "--project", "strimzi", &corpus("projects/strimzi")]);
    let expected =
        ["`AppArmor` was removed in v1.33", "`KafkaNodePools` is GA since v0.41, and strimzi"];
    assert_has(&sandbox.run(&["check"]).exits(1).stdout, &expected);
}
