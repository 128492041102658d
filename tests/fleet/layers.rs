//! kustomize and Helm, as far as they decide which files and branches count.

use super::kubelet;
use crate::checking::{check, folder};
use crate::common::assert_has;

#[test]
fn kustomize_follows_generators_transformers_and_local_charts() {
    let base = "secretGenerator:\n- {name: a, files: [key=secret.yaml], envs: [node.env]}\n\
                transformers: [plugins/patch.yaml]\n\
                generators:\n- |\n  kind: ConfigMapGenerator\n  files: [generated.yaml]\n\
                helmGlobals: {chartHome: lib}\n\
                helmCharts:\n- name: own\n- {name: far, repo: 'https://example.test'}\n";
    let root = folder(&[
        ("prod/kustomization.yaml", "resources: [../base]\n"),
        ("base/kustomization.yaml", base),
        ("base/secret.yaml", &kubelet("AppArmor: true")),
        ("base/node.env", "KUBELET_EXTRA_ARGS=--feature-gates=CPUManager=true\n"),
        ("base/plugins/patch.yaml", "kind: PatchTransformer\npath: patched.yaml\n"),
        ("base/patched.yaml", &kubelet("DryRun: true")),
        ("base/generated.yaml", &kubelet("KMSv2: true")),
        ("base/lib/own/templates/a.yaml", &kubelet("PodSecurity: true")),
        ("base/unlisted.yaml", &kubelet("ReadWriteOncePod: true")),
    ]);
    let run = check(root.path(""), "prod --to 1.33 -o json");
    let wanted = ["AppArmor", "CPUManager", "DryRun", "KMSv2", "PodSecurity"];
    assert_eq!(Vec::from_iter(run.names("error")), wanted);
    assert_has(&run.stdout, &["the chart far, which is remote"]);
}

const GUARDED: &str = "{{- if .Values.enabled }}\nkind: KubeletConfiguration\n\
                       featureGates: {CPUManager: true}\n{{- end }}\n";

#[test]
fn a_parent_chart_decides_what_its_dependency_renders() {
    for (dependency, values, ignored, severity) in [
        ("{name: sub}", "sub: {enabled: true}", "", "error"),
        ("{name: sub, alias: other}", "other: {enabled: true}", "", "error"),
        ("{name: sub}", "other: {enabled: true}", "", "warning"),
        ("{name: sub, condition: 'gone,use'}", "{use: false, sub: {enabled: true}}", "", "warning"),
        ("{name: sub, tags: [a]}", "{tags: {a: false}, sub: {enabled: true}}", "", "warning"),
        ("{name: sub}", "sub: {enabled: true}", "k.*", ""),
    ] {
        let root = folder(&[
            ("Chart.yaml", &format!("name: top\ndependencies: [{dependency}]\n")),
            ("values.yaml", values),
            (".helmignore", ignored),
            ("charts/sub/Chart.yaml", "name: sub\n"),
            ("charts/sub/values.yaml", "enabled: false\n"),
            ("charts/sub/templates/k.yaml", GUARDED),
        ]);
        let digest = check(root.path(""), ". --to 1.33 -o json").digest();
        assert_eq!(digest.split(' ').next(), Some(severity), "{dependency} {values}");
    }
}

#[test]
fn a_branch_for_some_versions_is_judged_at_those_alone() {
    let template = "command:\n- kubelet\n\
        {{- if semverCompare \"<1.34-0\" .Capabilities.KubeVersion.GitVersion }}\n\
        - --feature-gates=CPUManager=true\n{{- toYaml .Values.kubelet.extraArgs | nindent 0 }}\n\
        {{- else if ge (int .Capabilities.KubeVersion.Minor) 35 }}\n\
        - --feature-gates=DryRun=true\n{{- end }}\n";
    let root = folder(&[
        ("templates/pod.yaml", template),
        ("values.yaml", "kubelet:\n  extraArgs: [--feature-gates=KMSv2=true]\n"),
    ]);
    for (to, wanted) in [("1.33", "CPUManager KMSv2"), ("1.34", ""), ("1.35", "DryRun")] {
        let run = check(root.path(""), &format!(". --to {to} -o json"));
        assert_eq!(Vec::from_iter(run.names("error")).join(" "), wanted);
        assert!(run.names("warning").is_empty(), "{}", run.digest());
    }
}
