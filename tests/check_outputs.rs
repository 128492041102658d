//! What `check` writes into logs and code scanning.

use crate::common::{Sandbox, assert_has};
use serde_json::Value;

fn check(sandbox: &Sandbox, format: &str) -> String {
    let run = sandbox.run(&["check", ".", "--to", "1.33", "-o", format]).exits(1);
    run.stdout + &run.stderr
}

fn sarif(sandbox: &Sandbox) -> Value {
    let run = sandbox.run(&["check", ".", "--to", "1.33", "-o", "sarif"]).exits(1);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["runs"][0].take()
}

#[test]
fn an_annotation_has_its_place_in_its_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "\nkubelet --feature-gates=CPUManager=true\n").write("blob", "a\0b");
    assert_has(&check(&sandbox, "github"), &["=removed-gate::a.sh:2: ", "::blob: not read: "]);
}

#[test]
fn sarif_explains_its_rules_and_its_fingerprints_outlive_an_edit() {
    let (sandbox, line) = (Sandbox::new(), "kubelet --feature-gates=CPUManager=true\n");
    let fingerprints = |text: String| {
        let run = sarif(sandbox.write("a b.sh", &text).write("c.sh", line));
        let results = run["results"].as_array().unwrap().iter();
        results.map(|result| result["partialFingerprints"].to_string()).collect::<Vec<_>>()
    };
    let before = fingerprints(line.repeat(2));
    assert_eq!(before.iter().collect::<std::collections::HashSet<_>>().len(), 3);
    assert_eq!(fingerprints(format!("set -e\n{line}\n  {line}")), before);

    let run = sarif(&sandbox);
    assert_has(&run["results"][0].to_string(), &[r#""uri":"a%20b.sh""#]);
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let length = |field: &str| rule[field]["text"].as_str().unwrap().len();
        assert!(length("shortDescription") <= length("fullDescription"), "{rule}");
        assert!(length("fullDescription") < length("help"), "{rule}");
    }
}

#[test]
fn no_format_prints_what_shares_a_line_with_a_finding() {
    let gates = "--feature-gates=CPUManager=true";
    let files = [
        ("a.sh", format!("TOKEN=hunter2 kubelet --password hunter2 {gates} -phunter2 # hunter2\n")),
        (
            "b.service",
            format!("[Service]\nExecStart=/bin/kubelet {gates} --url=https://u:hunter2@h\n"),
        ),
        (
            "c.json",
            format!(r#"{{"password":"hunter2","command":["kubelet","{gates}","hunter2"]}}"#),
        ),
        ("d.yaml", format!("kind: Secret\nstringData: {{a: hunter2, b: 'kubelet {gates}'}}\n")),
        ("e.yaml", "expr: etcd_object_counts{token=\"hunter2\"} > 0\n".to_owned()),
        (
            "f.yaml",
            "kind: KubeletConfiguration\nfeatureGates:\n  NodeSwap: on key=hunter2\n".to_owned(),
        ),
        ("g.sh", format!("kubelet {gates},key=hunter2\n")),
    ];
    let sandbox = Sandbox::new();
    for (name, text) in &files {
        sandbox.write(name, text);
    }
    let checks = ["table", "json", "csv", "markdown", "sarif", "github"].map(|it| ["check", it]);
    for [command, format] in checks.into_iter().chain([["plan", "table"], ["plan", "json"]]) {
        let run = sandbox.run(&[command, ".", "--from", "1.32", "--to", "1.33", "-o", format]);
        let printed = run.stdout + &run.stderr;
        assert_has(&printed, &files.each_ref().map(|(name, _)| *name));
        assert!(!printed.contains("hunter2"), "{printed}");
    }
}

#[test]
fn the_setting_that_a_finding_is_about_is_shown_with_its_value() {
    let shown = |name: &str, text: &str| {
        let sandbox = Sandbox::new();
        sandbox.write(name, text).run(&["check", ".", "--to", "1.35"]).stdout
    };
    for line in [
        "kubelet --container-runtime=remote --v=2",
        "kubelet --network-plugin cni",
        "kubelet --pod-infra-container-image=registry.k8s.io/pause:3.9",
        "kubelet --feature-gates=MemoryQoS=maybe",
        "kubelet --feature-gates=kube:MemoryQoS=true",
        "KUBELET_ARGS=--network-plugin=cni",
        "kube-apiserver --runtime-config=batch/v1=yes",
        "kube-scheduler --emulated-version=1.30",
        "kube-apiserver --enable-admission-plugins=NodeRestriction,PodSecurityPolicy,LimitRanger",
        "kube-apiserver --runtime-config=batch/v1=true,resource.k8s.io/v1alpha2=true",
    ] {
        assert_has(&shown("a.sh", line), &[&format!("1 | {line}\n")]);
    }
    let config = "kind: KubeletConfiguration\nfeatureGates:\n  MemoryQoS: maybe\n";
    assert_has(&shown("a.yaml", config), &["3 |   MemoryQoS: maybe\n"]);
    for flag in ["--password=hunter2", "--mirror=https://hunter2:b@c", "--id=hunter2hunter2hunter2"]
    {
        let printed = shown("a.sh", &format!("kubelet {flag}"));
        assert!(printed.contains("unknown-flag") && !printed.contains("hunter2"), "{printed}");
    }
}

#[test]
fn a_masked_line_keeps_its_true_column() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "kubelet --token=0123456789 --feature-gates=CPUManager=true\n");
    let shown = " --> a.sh:1:44\n  |\n1 | kubelet --token=*** --feature-gates=CPUManager=true\n";
    assert_has(&check(&sandbox, "table"), &[shown]);
}

#[cfg(unix)]
#[test]
fn code_hosts_get_real_paths_from_the_repositorys_root() {
    let (sandbox, line) = (Sandbox::new(), "kubelet --feature-gates=CPUManager=true\n");
    sandbox.write(".git/HEAD", "").write("base/a.sh", line).write("shared/b.sh", line);
    sandbox.write("site/c.sh", line);
    std::os::unix::fs::symlink("../shared", sandbox.path("site/link")).unwrap();
    let mut archive = tar::Builder::new(std::fs::File::create(sandbox.path("site/d.tar")).unwrap());
    archive.append_path_with_name(sandbox.path("site/c.sh"), "in/e.sh").unwrap();
    archive.finish().unwrap();
    let run = |format: &str| {
        crate::checking::check(sandbox.path("site"), &format!(". ../base --to 1.33 -o {format}"))
    };
    let log = run("sarif").json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let file =
        |it: &Value| it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone();
    let files = ["site/c.sh", "site/d.tar", "shared/b.sh", "base/a.sh"];
    assert_eq!(Vec::from_iter(results.iter().map(file)), files);
    assert_has(&results[1]["message"].to_string(), &["in/e.sh:1: "]);
    assert!(
        results.iter().all(|it| it["partialFingerprints"]["primaryLocationLineHash"].is_string())
    );
    let annotations = run("github").stdout;
    assert!(
        files.iter().all(|file| annotations.contains(&format!("file={file},"))),
        "{annotations}"
    );
}
