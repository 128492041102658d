//! `gates check`: its options, its limits and its output formats.

use std::fs;

use crate::checking::{check, folder};
use crate::common::{Run, corpus};

const BROKEN: &str = "kind: KubeletConfiguration\nfeatureGates:\n  CPUManager: true\n";

fn run(files: &[(&str, &str)], arguments: &str) -> Run {
    check(folder(files).path(""), arguments)
}

#[test]
fn a_diagnostic_shows_the_line_the_evidence_and_the_fix() {
    let run = run(&[("a.yaml", &format!("{BROKEN}  MemoryQoS: true\n"))], "a.yaml --to 1.33");
    for part in [
        "error[removed-gate]: feature gate `CPUManager` was removed in v1.33",
        "--> a.yaml:3:3",
        "^^^^^^^^^^ kubelet",
        "evidence: verified (gate-table:v1.33",
        "safe to delete",
        "Read 1 file with 2 usages",
        "API versions",
    ] {
        assert!(run.stdout.contains(part), "{part}\n{}", run.stdout);
    }
}

#[test]
fn the_exit_code_follows_fail_on_and_ignore() {
    for (arguments, code) in [
        ("--to 1.32", 0),
        ("--to 1.32 --fail-on warning", 1),
        ("--to 1.33", 1),
        ("--to 1.33 --ignore CPUManager", 0),
        ("--from 1.32 --to 1.34 --fail-on new", 1),
        ("--from 1.33 --to 1.34 --fail-on new", 0),
        ("--to 1.34 --fail-on new", 2),
        ("--from 1.34 --to 1.33", 1),
        ("--from 1.33 --to 1.32", 0),
        ("--to 1.99", 2),
    ] {
        assert_eq!(
            run(&[("a.yaml", BROKEN)], &format!(". {arguments}")).code,
            Some(code),
            "{arguments}"
        );
    }
}

#[test]
fn the_summary_of_defaults_leaves_out_what_is_set() {
    let summary = |text| run(&[("kubelet", text)], ". --from 1.32 --to 1.33").stdout;
    assert!(summary("--v=2").contains("UserNamespacesSupport"));
    assert!(summary("--v=2").contains("new and on: "));
    assert!(
        !summary("--feature-gates=UserNamespacesSupport=false").contains("UserNamespacesSupport")
    );
}

#[test]
fn every_gate_that_a_setting_strands_is_named() {
    let run = run(&[("kube-apiserver", "--feature-gates=PodLevelResources=false")], ". --to 1.37");
    assert!(run.stdout.matches("requires `PodLevelResources`").count() > 1, "{}", run.stdout);
}

#[test]
fn nothing_to_read_is_not_a_clean_result() {
    assert_eq!(run(&[], ". --to 1.33").code, Some(2));
    assert_eq!(run(&[], "- --to 1.33").code, Some(2));
    assert_eq!(run(&[("a.yaml", "\n")], "a.yaml --to 1.33").code, Some(2));
    let missing = run(&[("a.yaml", BROKEN)], "a.yaml gone.yaml --to 1.33");
    assert!(missing.code == Some(2) && missing.stderr.contains("gone.yaml"));
    let root = folder(&[]);
    root.run_with_input(&["check", "-", "--to", "1.33"], BROKEN).exits(1);
    let idle = run(&[("a.yaml", "a: b\n")], ". --to 1.33");
    assert!(idle.code == Some(0) && idle.stdout.contains("no usage"));
}

#[cfg(unix)]
#[test]
fn what_a_folder_holds_besides_text_is_named() {
    let files = [
        (".hidden/a.yaml", BROKEN),
        (".git/a.yaml", BROKEN),
        (".gitignore", "out/"),
        ("out/a.yaml", BROKEN),
        ("blob", "a\0\0b"),
    ];
    let root = folder(&files);
    std::os::unix::fs::symlink(".", root.path("loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", root.path("dangling")).unwrap();
    assert!(
        std::process::Command::new("mkfifo").arg(root.path("pipe")).status().unwrap().success()
    );
    assert_eq!(
        check(root.path(""), ". --to 1.33 -o json").digest(),
        "error removed-gate CPUManager .hidden/a.yaml:3:3 kubelet\n\
         skipped blob\nskipped dangling\nskipped loop\nskipped pipe\n"
    );
}

#[test]
fn text_past_a_limit_is_refused_with_the_cause() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(10));
    let aliases = format!("l0: &l0 featureGates\n{}", (1..12).map(level).collect::<String>());
    for (name, text, cause) in [
        ("a.yaml", aliases, "aliases"),
        ("a.yaml", format!("featureGates: {}{}", "[".repeat(200), "]".repeat(200)), "nested"),
        ("a.json", format!("{{\"featureGates\": {}", "[".repeat(100_000)), "nested"),
        ("a.yaml", format!("expr: {}", "(".repeat(100_000)), "nested"),
        ("a.sh", format!("{}--feature-gates=A=t", "cat <<E\n".repeat(40)), "embedded"),
    ] {
        let refused = run(&[(name, &text)], &format!("{name} --to 1.33"));
        assert_eq!(refused.code, Some(2), "{cause}");
        assert!(
            [name, "line ", cause, "limit"].iter().all(|part| refused.stderr.contains(part)),
            "{}",
            refused.stderr
        );
    }
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_findings() {
    let root = folder(&[]);
    let digest = |bytes: Vec<u8>| {
        fs::write(root.path("a.yaml"), bytes).unwrap();
        check(root.path(""), "a.yaml --to 1.33 -o json").digest()
    };
    let windows = format!("\u{feff}{}", BROKEN.replace('\n', " \t\r\n"));
    let clean = digest(BROKEN.into());
    assert_eq!(digest(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
    assert_eq!(digest(windows.into()), clean);
    assert_eq!(digest(BROKEN.trim_end().into()), clean);
}

#[test]
fn tabs_of_any_width_and_pasted_text_raise_the_same_errors() {
    let clean = "spec:\n  endpoints:\n  - metricRelabelings:\n    - action: keep\n      \
        sourceLabels: [__name__]\n      regex: etcd_object_counts\n";
    let tabbed = |width: usize| clean.replace(&format!("\n{}-", " ".repeat(width)), "\n\t-");
    for text in [
        clean.to_owned(),
        tabbed(2),
        tabbed(4),
        clean.replace("    ", "\t"),
        clean.replace(' ', "\u{a0}"),
        format!("```yaml\n{clean}```\n"),
    ] {
        let errors = run(&[("a.yaml", &text)], "a.yaml --to 1.33 -o json").names("error");
        assert_eq!(Vec::from_iter(errors), ["etcd_object_counts"], "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_files_text_stays_text_in_every_format() {
    let hostile = "kind: KubeletConfiguration\nfeatureGates:\n  KubeletPSI: \"=A\\e[2J|\\n::error::[x](y)\"\n";
    let root = folder(&[
        ("=a,b:\n::stop-commands::.yaml", hostile),
        ("kubelet", "--feature-gates=Aa=t # \u{1b}[2J"),
    ]);
    let output = |format: &str| check(root.path(""), &format!(". --to 1.33 -o {format}")).stdout;
    for format in ["table", "csv", "markdown", "github", "sarif", "json"] {
        assert!(!output(format).contains('\u{1b}'), "{format}");
    }
    assert_eq!(
        output("github").lines().filter(|line| line.trim_start().starts_with("::")).count(),
        2
    );
    assert!(!output("table").lines().any(|line| line.starts_with("::")));
    assert!(!output("csv").contains(",=") && !output("csv").contains(",\"="));
    assert_eq!(output("markdown").lines().filter(|line| line.starts_with('|')).count(), 4);
    assert!(output("sarif").contains("%3Da%2Cb%3A%0A") && !output("sarif").contains("[x](y)\\\""));
}

#[test]
fn another_projects_gates_are_judged_in_its_own_containers() {
    let list = "- name: Batching\n  versionedSpecs:\n  - {default: true, lockToDefault: true, preRelease: GA, version: \"0.3\"}\n";
    let pods = "- {name: a, image: example.net/acme:1, args: [--feature-gates=Batching=false]}\n\
                - {name: b, image: k8s.io/kube-proxy:1, args: [--feature-gates=Batching=false]}\n";
    let root = folder(&[("versioned_feature_list.yaml", list), ("pods.yaml", pods)]);
    let import = "--db a.db --project acme import versioned_feature_list.yaml --release 0.3";
    root.ok(&Vec::from_iter(import.split(' ')));
    let run = check(root.path(""), "pods.yaml --db a.db --project acme --to 0.3 -o json");
    assert_eq!(run.digest(), "error locked-gate Batching pods.yaml:1:63 acme\n");
}

#[test]
#[ignore = "needs the corpus"]
fn real_monitoring_raises_only_true_errors() {
    let monitoring = corpus("monitoring");
    // Panels on these have outlived them in both folders.
    let lingering = [
        "kubelet_node_config_error",
        "scheduler_volume_scheduling_duration_seconds",
        "storage_operation_errors_total",
    ];
    let old_only = [
        "aggregator_unavailable_apiservice_count",
        "kubelet_running_container_count",
        "kubelet_running_pod_count",
        "scheduler_binding_duration_seconds",
        "scheduler_e2e_scheduling_duration_seconds",
    ];
    for (arguments, errors) in [
        ("kube-prometheus-v0.6.0 --to 1.24", [&old_only[..], &lingering].concat()),
        ("kube-prometheus-2026 --to 1.35", lingering.into()),
    ] {
        let run = check(&monitoring, &format!("{arguments} -o json"));
        assert_eq!(run.names("error"), errors.into_iter().map(String::from).collect());
        assert!(!run.digest().contains("serviceMonitor"));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_scrape_of_a_component_with_no_flags_sets_nothing() {
    let scrapes = corpus("kubernetes/scrapes");
    let run = check(&scrapes, ". --to 1.36 -o json");
    assert!(run.json()["usages"].as_u64() > Some(0));
    assert_eq!(run.digest(), "");
}

#[test]
#[ignore = "needs the corpus"]
fn the_benchmarks_cases_raise_their_errors_and_warnings() {
    let warnings = [
        ("kubelet-config-yaml", "ExpandCSIVolumes"),
        ("metric-label-change", "apiserver_cache_list_total"),
        ("metric-label-change", "etcd_request_duration_seconds"),
        ("prometheusrule-hidden", "apiserver_flowcontrol_request_concurrency_in_use"),
        ("trap-version-guard", "ValidatingAdmissionPolicy"),
    ];
    for case in fs::read_dir(corpus("../bench/cases")).unwrap().map(|entry| entry.unwrap().path()) {
        let expect: serde_json::Value =
            serde_json::from_slice(&fs::read(case.join("expect.json")).unwrap()).unwrap();
        let [from, to] = ["from", "to"].map(|key| expect[key].as_str().unwrap());
        let run = check(&case, &format!(". --from {from} --to {to} -o json"));
        assert_eq!(
            run.names("error"),
            serde_json::from_value(expect["errors"].clone()).unwrap(),
            "{case:?}"
        );
        for (_, name) in warnings.iter().filter(|(folder, _)| case.ends_with(folder)) {
            assert!(run.names("warning").contains(*name), "{name}");
        }
        assert!(!case.ends_with("default-flip") || run.stdout.contains("RemoveSelfLink"));
    }
}
