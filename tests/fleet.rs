//! Clusters: `gates.toml`, declared versions, kustomize, and `gates init`.

mod coverage;
mod layers;
mod managed;
mod nodes;
mod versions;

use crate::checking::{check, folder};
use crate::common::{Run, Sandbox, assert_has};

const CONFIG: &str = r#"exclude = ["samples"]
[[cluster]]
name = "east"
version = "1.32.4"
paths = ["sites/east", "common"]
[[cluster]]
name = "west"
version = 1.30
to = "1.32"
paths = ["sites/w*", "common"]
"#;

fn kubelet(gates: &str) -> String {
    format!("kind: KubeletConfiguration\nfeatureGates: {{{gates}}}\n")
}

fn kubeadm(version: &str, gates: &str) -> String {
    format!(
        "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v{version}\n\
         apiServer:\n  extraArgs:\n    feature-gates: {gates}\n"
    )
}

fn two_sites() -> Sandbox {
    folder(&[
        ("gates.toml", CONFIG),
        ("common/kubelet.yaml", &kubelet("CPUManager: true")),
        ("sites/east/kubelet.yaml", &kubelet("GracefulNodeShutdown: true")),
        ("sites/east/samples/kubelet.yaml", &kubelet("DryRun: true")),
        ("sites/west/kubelet.yaml", &kubelet("ReadWriteOncePod: true")),
    ])
}

/// `cluster name` of each error.
fn errors(run: &Run) -> Vec<String> {
    let json = run.json();
    let errors = json["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    errors.map(|it| format!("{} {}", it["cluster"], it["name"]).replace('"', "")).collect()
}

/// `name from to` of each cluster.
fn moves(run: &Run) -> Vec<String> {
    let json = run.json();
    let all = json["clusters"].as_array().unwrap().iter();
    all.map(|it| format!("{} {} {}", it["name"], it["from"], it["to"]).replace('"', "")).collect()
}

#[test]
fn each_cluster_of_the_nearest_file_goes_to_its_own_target() {
    let root = two_sites();
    for start in ["", "sites/east"] {
        let run = check(root.path(start), "-o json");
        assert_eq!(moves(&run), ["east v1.32.4 v1.33", "west v1.30 v1.32"]);
        assert_eq!(errors(&run), ["east CPUManager", "west ReadWriteOncePod"]);
        assert_eq!(run.json()["files"], 3, "the shared file is read once");
    }
}

#[test]
fn the_command_line_wins_over_the_file() {
    let root = two_sites();
    let run = |arguments: &str| check(root.path(""), &format!("{arguments} -o json"));
    assert_eq!(moves(&run("--only west --to next")), ["west v1.30 v1.31"]);
    assert_eq!(moves(&run("--to 1.31")), ["east v1.32.4 v1.32.4", "west v1.30 v1.31"]);
    assert_eq!(moves(&run("--config gates.toml sites/west")), ["west v1.30 v1.32"]);
    assert_eq!(errors(&run("--exclude common --ignore ReadWriteOncePod")), [""; 0]);
    assert!(run("--to latest").json()["to"].as_str() >= Some("v1.36"));
    assert_has(&root.fails(&["check", "--only", "north"]), &["\"north\"", "east, west"]);
}

#[test]
fn a_fault_in_the_file_comes_with_its_line() {
    for (right, wrong, parts) in [
        ("to = ", "too = ", ["gates.toml:9", "too"]),
        ("sites/east", "sites/eats", ["gates.toml:5", "matches nothing"]),
        ("sites/w*", "sites/x*", ["gates.toml:10", "matches nothing"]),
        ("1.32.4", "soon", ["gates.toml:4", "not a version"]),
        ("1.32.4", "1.99", ["gates.toml:4", "past the data"]),
        ("\"west\"", "\"east\"", ["gates.toml:7", "two clusters"]),
        ("samples", "a[", ["gates.toml:1", "a["]),
        ("to = \"1.32\"", "project = \"acme\"", ["gates.toml:9", "gates import"]),
    ] {
        let root = two_sites();
        assert_has(
            &root.write("gates.toml", CONFIG.replace(right, wrong)).fails(&["check"]),
            &parts,
        );
    }
    assert_has(&Sandbox::new().fails(&["check"]), &["gates init"]);
}

#[test]
fn one_run_judges_each_project_at_its_own_version() {
    let list = "- name: Batching\n  versionedSpecs:\n  - {default: true, lockToDefault: true, preRelease: GA, version: \"0.3\"}\n";
    let pods = "- {name: a, image: example.net/acme:1, args: [--feature-gates=Batching=false]}\n\
                - {name: b, image: k8s.io/kube-proxy:1, args: [--feature-gates=CPUManager=true]}\n";
    let config = "[[cluster]]\nname = 'prod'\nversion = '1.31'\npaths = ['pods.yaml']\n\
                  [[cluster]]\nname = 'add-on'\nproject = 'acme'\nversion = '0.3'\npaths = ['pods.yaml']\n";
    let root = folder(&[
        ("versioned_feature_list.yaml", list),
        ("pods.yaml", pods),
        ("gates.toml", config),
    ]);
    root.ok(&Vec::from_iter(
        "--db a.db --project acme import versioned_feature_list.yaml --release 0.3".split(' '),
    ));
    let run = check(root.path(""), "--db a.db --to 1.33 -o json");
    assert_eq!(errors(&run), ["prod CPUManager", "add-on Batching"]);
}

#[test]
fn a_declared_version_makes_its_folder_a_cluster() {
    let root = folder(&[
        ("a/kubeadm.yaml", &kubeadm("1.32.1", "CPUManager=true")),
        ("b/kubeadm.yaml", &kubeadm("1.35.1", "GenericWorkload=true")),
        ("kinds/one.yaml", &kubeadm("1.32.1", "WatchList=true")),
        ("kinds/two.yaml", &kubeadm("1.34.0", "SizeBasedListCostEstimate=true")),
        ("hosts/group_vars/k8s/main.yml", "kube_version: 1.35.0\n"),
        ("hosts/kubelet.yaml", &kubelet("GenericWorkload: true")),
        ("loose/kubelet.yaml", &kubelet("AppArmor: true")),
    ]);
    for arguments in ["--from 1.32 --to 1.33", "--to 1.33"] {
        let run = check(root.path(""), &format!(". {arguments} -o json"));
        assert_eq!(errors(&run), ["a CPUManager", "other-files AppArmor"]);
    }
    let back = check(root.path(""), "b --from 1.35 --to 1.34 -o json");
    assert_eq!(errors(&back), ["b GenericWorkload"]);
    assert_eq!(moves(&check(root.path(""), ". --only a -o json")), ["a v1.32.1 v1.33"]);
}

#[test]
fn what_one_cluster_sets_hides_no_flip_of_another() {
    let root = folder(&[
        ("a/kubeadm.yaml", &kubeadm("1.32.1", "UserNamespacesSupport=false")),
        ("b/cluster.tf", "kubernetes_version = \"1.32\"\n"),
    ]);
    let json = check(root.path(""), ". -o json").json();
    let flips =
        json["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == "default-flips");
    let named = flips.map(|it| it["message"].as_str().unwrap().contains("UserNamespacesSupport"));
    assert_eq!(Vec::from_iter(named), [false, true]);
}

#[test]
fn a_setting_beside_it_excuses_nothing_and_one_merged_with_it_may() {
    let lone = "UserNamespacesSupport: false";
    let both = kubelet("UserNamespacesSupport: false, ProcMountType: false");
    let count = |other: &str| {
        let root = folder(&[("prod/kubelet.yaml", &kubelet(lone)), (other, &both)]);
        errors(&check(root.path(""), ". --to 1.35 -o json")).len()
    };
    assert_eq!(count("dev/kubelet.yaml"), 1);
    assert_eq!(count("prod/conf.d/more.yaml"), 0);
}

#[test]
fn a_shared_file_is_judged_anew_where_its_surroundings_differ() {
    let section = |name: &str| {
        format!("[[cluster]]\nname = '{name}'\nversion = '1.34'\npaths = ['base', '{name}']\n")
    };
    let root = folder(&[
        ("gates.toml", &["a", "b", "c"].map(section).concat()),
        ("base/kubelet.yaml", &kubelet("UserNamespacesSupport: false")),
        ("a/x.yaml", "a: b"),
        ("b/kubelet.yaml", &kubelet("ProcMountType: false")),
        ("c/x.yaml", "a: b"),
    ]);
    let run = check(root.path(""), "-o json");
    assert_eq!(errors(&run), ["a UserNamespacesSupport", "c UserNamespacesSupport"]);
}

#[test]
fn kustomize_brings_in_what_is_local_and_names_what_is_not() {
    let overlay = "resources:\n- ../../base\n- https://user:hunter2@example.test/x?ref=v1\n- gone.yaml\n\
                   components: [../../parts]\npatches:\n- path: ../patch.yaml\n- patch: '[]'\n";
    let root = folder(&[
        ("overlays/prod/kustomization.yaml", overlay),
        ("overlays/patch.yaml", &kubelet("DryRun: true")),
        ("base/kustomization.yml", "bases: [../overlays/prod]\nresources: [kubelet.yaml]\n"),
        ("base/kubelet.yaml", &kubelet("CPUManager: true")),
        ("base/unlisted.yaml", &kubelet("KMSv2: true")),
        ("parts/Kustomization", "configMapGenerator:\n- {name: a, files: [config=own.yaml]}\n"),
        ("parts/own.yaml", &kubelet("AppArmor: true")),
    ]);
    let run = check(root.path(""), "overlays/prod --to 1.33 -o json");
    assert_eq!(Vec::from_iter(run.names("error")), ["AppArmor", "CPUManager", "DryRun"]);
    assert_has(
        &run.stdout,
        &[
            "\"base/kubelet.yaml\"",
            "example.test/x, which is remote",
            "gone.yaml, which is not there",
        ],
    );
    assert!(!run.stdout.contains("hunter2"));
}

#[cfg(unix)]
#[test]
fn a_file_reached_through_links_is_read_once_and_belongs_to_each() {
    let root = folder(&[
        ("a/v.yaml", "kubernetesVersion: 1.32.0"),
        ("b/v.yaml", "kubernetesVersion: 1.32.0"),
        ("shared/kubelet.yaml", &kubelet("CPUManager: true")),
    ]);
    for link in ["a/shared", "b/shared"] {
        std::os::unix::fs::symlink("../shared", root.path(link)).unwrap();
    }
    assert_eq!(errors(&check(root.path(""), ". -o json")), ["a CPUManager", "b CPUManager"]);
    let text = check(root.path(""), ". --to next").stdout;
    assert_eq!(text.matches("kubelet.yaml").count(), 1, "{text}");
    assert_has(&text, &["in a, b", "Read 3 files"]);
}

#[test]
fn one_problem_in_many_places_is_one_diagnostic_and_one_box() {
    let text = kubelet("CPUManager: true");
    let root = folder(&[("a.yaml", &text), ("b.yaml", &text), ("c.yaml", &text)]);
    let run = |command: &str| root.run(&Vec::from_iter(command.split(' '))).exits(1).stdout;
    let shown = run("check . --to 1.33");
    assert_eq!(shown.matches("error[removed-gate]").count(), 1);
    assert_has(&shown, &["a.yaml:2", "also at b.yaml:2", "also at c.yaml:2", "3 errors"]);
    assert_eq!(run("check . --to 1.33 -o csv").lines().count(), 4);
    let ticket = run("plan . --from 1.31 --to 1.33 --brief -o markdown");
    assert_eq!(
        ticket.lines().filter(|it| it.starts_with("- [ ]") && it.contains("`CPUManager`")).count(),
        1
    );
    assert_has(&ticket, &["3 places", "  - b.yaml:2", "If left from an earlier hop, 3 places"]);
}

#[test]
fn a_brief_ticket_holds_one_clusters_items() {
    let ticket =
        two_sites().run(&["plan", "--only", "east", "--brief", "-o", "markdown"]).exits(1).stdout;
    assert_has(
        &ticket,
        &["# Upgrade east from v1.32.4 to v1.33", "### This hop breaks (1)", "### Hazards"],
    );
    assert!(!ticket.contains("west"));
}

#[test]
fn init_writes_a_file_that_check_reads_and_never_a_second() {
    let root = folder(&[
        ("eu/prod/kubeadm.yaml", &kubeadm("1.32.1", "WatchList=true")),
        ("us/prod/kubeadm.yaml", &kubeadm("1.30.1", "WatchList=true")),
        ("us/prod/edge/kubeadm.yaml", &kubeadm("1.35.1", "NodeDeclaredFeatures=true")),
        ("common/nodes/kubelet.yaml", &kubelet("CPUManager: true")),
    ]);
    assert_has(&root.ok(&["init"]), &["3 clusters"]);
    assert_eq!(errors(&check(root.path(""), "-o json")), ["eu/prod CPUManager", "edge CPUManager"]);
    assert_has(&root.write("gates.toml", "# mine").fails(&["init"]), &["already exists"]);
    assert_eq!(std::fs::read_to_string(root.path("gates.toml")).unwrap(), "# mine");

    let bare = folder(&[("a.yaml", "a: b")]);
    assert_has(&bare.ok(&["init"]), &["fill that in"]);
    assert_has(&bare.fails(&["check"]), &["--from"]);
    std::fs::remove_file(bare.path("gates.toml")).unwrap();
    bare.ok(&["init", "--from", "1.30"]);
    assert_eq!(moves(&check(bare.path(""), "-o json")), ["default v1.30 v1.31"]);
}

#[test]
fn a_plan_spares_a_cluster_the_hops_that_it_has_taken() {
    let root = folder(&[
        ("a/kubeadm.yaml", &kubeadm("1.33.1", "WatchList=true")),
        ("b/kubeadm.yaml", &kubeadm("1.35.1", "NodeDeclaredFeatures=true")),
        ("c/kubeadm.yaml", &kubeadm("1.37.0", "WatchList=true")),
    ]);
    let run = root.run(&["plan", ".", "--from", "1.33", "--to", "1.36", "-o", "json"]).exits(0);
    assert_eq!(moves(&run), ["a v1.33 v1.36", "b v1.35.1 v1.36", "c v1.37.0 v1.37.0"]);
    assert_has(&run.stderr, &["past --to", "c/kubeadm.yaml:3"]);
}

#[test]
fn files_between_clusters_go_as_far_as_any_and_ignore_a_leftover() {
    let root = folder(&[
        ("old/start.sh", "minikube start --kubernetes-version=v1.16.0"),
        ("a/v.yaml", "kubernetesVersion: 1.31.2"),
        ("b/v.yaml", "kubernetesVersion: 1.32.2"),
        ("base/kubelet.yaml", &kubelet("CPUManager: true")),
    ]);
    let last = |arguments: &str| {
        moves(&check(root.path(""), &format!("{arguments} -o json"))).pop().unwrap()
    };
    assert_eq!(last("."), "other-files v1.31.2 v1.33");
    assert_eq!(last("old base --to 1.33"), "other-files v1.32 v1.33");
}

#[test]
fn exclusions_reach_the_paths_that_lead_out_of_the_files_folder() {
    let config = "exclude = ['samples', '../site/old.yaml']\n\
                  [[cluster]]\nname = 'a'\nversion = '1.32'\npaths = ['../site']\n";
    let root = folder(&[
        ("ops/gates.toml", config),
        ("site/kubelet.yaml", &kubelet("CPUManager: true")),
        ("site/old.yaml", &kubelet("AppArmor: true")),
        ("site/samples/kubelet.yaml", &kubelet("DryRun: true")),
    ]);
    for (start, config) in [("", "ops/gates.toml"), ("ops", "gates.toml")] {
        let run = check(root.path(start), &format!("--config {config} -o json"));
        assert_eq!(errors(&run), ["a CPUManager"]);
    }
}

#[test]
fn an_annotation_names_the_clusters_of_its_place() {
    let root = two_sites();
    let output = |format: &str| check(root.path(""), &format!("--from 1.32 --to 1.33 -o {format}"));
    let annotations = output("github").stdout;
    assert_eq!(annotations.matches("file=common/kubelet.yaml").count(), 1);
    assert_has(&annotations, &["%0Awhen: before", "%0Ain east, west"]);
    assert_eq!(output("sarif").json()["runs"][0]["results"][0]["properties"]["cluster"], "east");
}
