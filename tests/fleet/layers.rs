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
