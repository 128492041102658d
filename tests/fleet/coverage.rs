//! What `gates.toml` covers and misses, and `--changed`.

use super::{errors, kubeadm, kubelet, two_sites};
use crate::checking::{check, folder};
use crate::common::assert_has;

#[test]
fn a_usage_that_no_cluster_reads_is_a_warning_until_it_is_excluded() {
    let root = two_sites();
    root.write("new/dead.yaml", kubelet("DryRun: true"))
        .write("new/fine.yaml", "expr: rate(apiserver_request_total[5m])\n")
        .write("new/plain.yaml", "a: b\n")
        .write("own/gates.toml", "")
        .write("own/dead.yaml", kubelet("AppArmor: true"));
    let strays = |arguments: &str| {
        let digest = check(root.path(""), &format!("{arguments}-o json")).digest();
        Vec::from_iter(digest.lines().filter(|it| it.contains("stray-file"))).join("\n")
    };
    assert_eq!(
        strays(""),
        "warning stray-file DryRun new/dead.yaml:2:16 kubelet\n\
         warning stray-file apiserver_request_total new/fine.yaml:1:12 metric"
    );
    assert_eq!(strays("--exclude new "), "");
    assert_eq!(strays("--only east "), "");
    check(root.path(""), "--fix --unsafe-fixes");
    assert_has(&std::fs::read_to_string(root.path("new/dead.yaml")).unwrap(), &["DryRun"]);
}

#[test]
fn a_version_that_the_files_have_passed_is_a_warning() {
    let root = two_sites();
    let says = |version: &str| {
        root.write("sites/east/kubeadm.yaml", kubeadm(version, "WatchList=true"));
        check(root.path(""), "--only east").stdout
    };
    let parts = ["stale-version", "gates.toml:4", "sites/east/kubeadm.yaml:3 declares v1.33.1"];
    assert_has(&says("1.33.1"), &parts);
    assert!(!says("1.32.9").contains("stale-version"));
}

#[test]
fn an_exclusion_does_not_match_the_folders_above_the_file() {
    let config =
        "exclude = ['samples']\n[[cluster]]\nname = 'a'\nversion = '1.32'\npaths = ['.']\n";
    let root = folder(&[
        ("samples/ops/gates.toml", config),
        ("samples/ops/kubelet.yaml", &kubelet("CPUManager: true")),
        ("samples/ops/samples/kubelet.yaml", &kubelet("DryRun: true")),
    ]);
    let (absolute, file) = (root.path("samples/ops"), "samples/ops/gates.toml");
    for (start, arguments) in [
        ("", format!("--config {file} --exclude samples")),
        ("", format!("--config {} --exclude ops", root.path(file).display())),
        ("samples/ops", format!("--config gates.toml {}", absolute.display())),
    ] {
        let run = check(root.path(start), &format!("{arguments} -o json"));
        assert_eq!(errors(&run), ["a CPUManager"], "{arguments}");
    }
}

#[test]
fn changed_files_are_judged_as_their_clusters_read_them() {
    let root = two_sites();
    root.write("-notes.txt", "nothing");
    let changed = |files: &str| check(root.path(""), &format!("--changed -o json {files}"));
    assert_eq!(errors(&changed("common/kubelet.yaml -notes.txt")), ["east CPUManager"]);
    changed("sites/east/samples/kubelet.yaml gates.toml").exits(0);
    changed("--config gates.toml -notes.txt").exits(0);
}

#[test]
fn a_fix_of_changed_files_keeps_what_a_cluster_elsewhere_needs() {
    let needed = kubelet("ReadWriteOncePod: false");
    let root = folder(&[
        ("old/version.yaml", "kubernetesVersion: 1.28.2\n"),
        ("old/nodes/kubelet.yaml", &needed),
        ("new/kubeadm.yaml", &kubeadm("1.32.1", "CPUManager=true")),
    ]);
    let run = check(root.path(""), "--changed --to 1.33 --fix old/nodes/kubelet.yaml");
    assert!(!run.exits(1).stdout.contains("CPUManager"));
    let text = |path: &str| std::fs::read_to_string(root.path(path)).unwrap();
    assert_eq!(text("old/nodes/kubelet.yaml"), needed);
    assert_has(&text("new/kubeadm.yaml"), &["CPUManager"]);
}
