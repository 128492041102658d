//! Which clusters `init` makes of a tree.

use crate::checking::folder;

/// `name version` of each cluster, with `managed` where it is. Each file is `path: text`.
fn clusters(files: &[&str]) -> String {
    let root = folder(&Vec::from_iter(files.iter().map(|file| file.split_once(": ").unwrap())));
    root.ok(&["init"]);
    let text = std::fs::read_to_string(root.path("gates.toml")).unwrap();
    let config: toml::Table = text.parse().unwrap();
    let line = |it: &toml::Value| {
        let [name, version] = ["name", "version"].map(|key| it.get(key).and_then(|it| it.as_str()));
        let managed = if it.get("managed").is_some() { " managed" } else { "" };
        format!("{} {}{managed}", name.unwrap(), version.unwrap_or("-"))
    };
    Vec::from_iter(config["cluster"].as_array().unwrap().iter().map(line)).join(", ")
}

#[test]
fn folders_laid_out_alike_are_clusters_and_others_are_parts_of_one() {
    let (stated, image) = ("kubernetesVersion: 1.33.1", "image: a/kubelet:v1.33.1");
    let at = |path: &str, text: &str| format!("{path}: {text}");
    let of = |files: &[String]| clusters(&Vec::from_iter(files.iter().map(String::as_str)));
    assert_eq!(of(&[at("a/x.yaml", stated), at("b/y.yaml", stated)]), "a 1.33.1, b 1.33.1");
    assert_eq!(of(&[at("talos/x.yaml", image), at("apps/up/y.yaml", stated)]), "default 1.33.1");
    let halves = ["a/cp/x.yaml", "a/pool/os/y.yaml", "b/cp/x.yaml", "b/pool/os/y.yaml"];
    assert_eq!(of(&halves.map(|path| at(path, image))), "a 1.33.1, b 1.33.1");
    let behind = at("workers/x.yaml", "image: a/kubelet:v1.31.0");
    assert_eq!(of(&[at("masters/x.yaml", stated), behind]), "default 1.33.1");
}

#[test]
fn tooling_examples_and_overridden_defaults_declare_nothing() {
    let found = clusters(&[
        "envs/prod/a.tfvars: cluster_version = \"1.33\"",
        "envs/test/a.tfvars: cluster_version = \"1.34\"",
        "main.tf: resource \"aws_eks_cluster\" \"a\" {}",
        "variables.tf: variable \"cluster_version\" { default = \"1.28\" }",
        "modules/k/variables.tf: variable \"k8s_version\" { default = \"1.27\" }",
        "test/kind.yaml: image: kindest/node:v1.26.0",
        "laptop/k3d.yaml: image: rancher/k3s:v1.26.0-k3s1",
        ".github/a.yaml: k8s_version: 1.25.0",
        "examples/a.yaml: k8s_version: 1.24.0",
    ]);
    assert_eq!(found, "prod 1.33 managed, test 1.34 managed");
    assert_eq!(clusters(&["examples/a.yaml: k8s_version: 1.24.0"]), "default 1.24.0");
    assert_eq!(clusters(&["tests/a.yaml: k8s_version: 1.24.0"]), "default -");
}

#[test]
fn a_map_of_versions_gives_a_cluster_for_each_minor_and_names_are_unique() {
    let map = "a.tf: locals {\n  k8s_version = { live = \"1.32\", dev = \"1.33\" }\n}";
    assert_eq!(clusters(&[map]), "live 1.32, dev 1.33");
    let twins = ["a.yaml: k8s_version: 1.32.0", "a.json: {\"k8s_version\": \"1.33.0\"}"];
    assert_eq!(clusters(&twins), "a 1.33.0, a-2 1.32.0");
}

#[test]
fn a_terraform_default_yields_to_its_callers_and_to_no_other_root() {
    let default = "eks/variables.tf: variable \"k8s_version\" { default = \"1.30\" }";
    let caller = "prod/main.tf: module \"a\" {\n source = \"../eks\"\n k8s_version = \"1.33\"\n}";
    assert_eq!(clusters(&[default, caller]), "default 1.33");
    let input = "prod/a.tfvars: k8s_version = \"1.33\"";
    assert_eq!(clusters(&[default, input]), "default 1.33");
    let own = "prod/variables.tf: variable \"k8s_version\" { default = \"1.29\" }";
    assert_eq!(clusters(&[default, input, own]), "eks 1.30 managed, prod 1.33");
}

#[test]
fn a_name_is_the_part_of_its_path_that_tells_it_apart() {
    let twins = [
        "sites/east/talos/a.yaml: k8s_version: 1.32.0",
        "sites/west/talos/a.yaml: k8s_version: 1.32.0",
    ];
    assert_eq!(clusters(&twins), "east 1.32.0, west 1.32.0");
}

#[test]
fn a_cluster_years_behind_the_others_is_written_as_a_comment() {
    let root = folder(&[("a/x.yaml", "k8s_version: 1.22.0"), ("b/x.yaml", "k8s_version: 1.33.0")]);
    assert!(root.ok(&["init"]).contains("with 1 cluster"));
    let text = std::fs::read_to_string(root.path("gates.toml")).unwrap();
    assert!(text.contains("\n# version = \"1.22.0\"  # a/x.yaml:1\n"), "{text}");
    root.ok(&["check"]);
}
