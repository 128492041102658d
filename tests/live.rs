//! What `--cluster` asks of kubectl, with a script in its place.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::{Run, assert_has};

const KUBECTL: &str = r#"#!/bin/sh
echo "$*" >> calls
case "$*" in
  *"--raw /version"*) echo '{"gitVersion": "v1.33.2", "emulationMajor": "1", "emulationMinor": "32"}' ;;
  *kubelet-config-1.33*) printf 'kind: KubeletConfiguration\nfeatureGates: {CPUManager: true}\n' ;;
  *kube-proxy-config*) printf 'kind: KubeProxyConfiguration\nfeatureGates: {DryRun: true}\n' ;;
esac
"#;

#[test]
fn kubectl_is_asked_in_a_way_that_works_in_a_pod_and_under_a_kuberc() {
    let root = crate::checking::folder(&[("bin/kubectl", KUBECTL)]);
    fs::set_permissions(root.path("bin/kubectl"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = root.command(&["check", "--cluster", "--as", "auditor", "-o", "json"]);
    let run = Run::of(command.env("PATH", root.path("bin"))).exits(1);
    assert_eq!([&run.json()["from"], &run.json()["to"]], ["v1.33", "v1.34"]);
    assert_eq!(Vec::from_iter(run.names("error")), ["CPUManager", "DryRun"]);
    for call in fs::read_to_string(root.path("calls")).unwrap().lines() {
        assert_has(call, &["--as=auditor get ", "--output="]);
        assert!(!call.contains("--request-timeout"), "{call}");
    }
}
