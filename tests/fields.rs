//! The rules on fields and values, of configuration files and of manifests.

use crate::checking::{check, folder};
use crate::common::{assert_has, changelog};

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n";
const KMS: &str = "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\n\
    resources:\n- providers:\n  - kms:\n      name: vault\n";
const KUBELET: &str = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";

/// The severity and rule of each error and warning about a field or a value.
fn findings(files: &[(&str, &str)], versions: &str) -> Vec<String> {
    let digest = check(folder(files).path(""), &format!(". {versions} -o json")).digest();
    let pairs = digest.lines().map(|line| Vec::from_iter(line.split(' ').take(2)).join(" "));
    pairs.filter(|it| it.contains("field") || it.contains("value")).collect()
}

#[test]
fn a_placeholder_is_never_a_wrong_shape() {
    let of = |value: &str| {
        findings(&[("a.yaml", &format!("{KUBELET}clusterDNS: {value}\n"))], "--to 1.34")
    };
    for value in
        ["{{ dns | to_json }}", "${DNS}", "__dns__", "DNS_SERVERS", "<dns>", "'@dns@'", "", "[]"]
    {
        assert_eq!(of(value), [""; 0], "{value}");
    }
    assert_eq!(of("10.0.0.10"), ["error config-field"]);
}

#[test]
fn the_keys_of_a_map_are_no_fields() {
    let text =
        format!("{KUBELET}evictionHard:\n  memory.available: 1Gi\nkubeReserved: {{cpu: 1}}\n");
    assert_eq!(findings(&[("a.yaml", &text)], "--to 1.34"), [""; 0]);
}

#[test]
fn fields_and_values_are_judged_wherever_an_installer_takes_them() {
    let swap = "{memorySwap: {swapBehavior: UnlimitedSwap}}";
    let profiles = "[{plugins: {multiPoint: {enabled: [{name: EBSLimits}]}}}]";
    let kops = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n ";
    for text in [
        format!("machine:\n  kubelet:\n    extraConfig: {swap}\n"),
        format!("cluster:\n  scheduler:\n    config:\n      profiles: {profiles}\n"),
        format!(
            "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config: {swap}\n"
        ),
        format!(
            "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec:\n  workerProfiles:\n  - values: {swap}\n"
        ),
        format!("kubelet_config_extra_args: {swap}\n"),
        format!("kube_scheduler_profiles: {profiles}\n"),
        "cluster:\n  proxy:\n    mode: userspace\n".to_owned(),
        "kubelet_swap_behavior: UnlimitedSwap\n".to_owned(),
        format!("{kops} kubelet:\n    memorySwapBehavior: UnlimitedSwap\n"),
        format!("{kops} kubeControllerManager:\n    controllers: ['*', -route, tokencleaner]\n"),
    ] {
        assert_eq!(findings(&[("a.yaml", &text)], "--to 1.37"), ["error refused-value"], "{text}");
    }
    let chart = format!("workerProfiles:\n- values: {swap}\n");
    assert_eq!(findings(&[("a.yaml", &chart)], "--to 1.37"), [""; 0], "it is not k0s's file");
}

#[test]
fn past_the_last_table_fields_count_as_unverified_unless_their_gate_is_locked() {
    let pod = format!("{POD}  hostUsers: false\n  resources: {{limits: {{cpu: 1}}}}\n");
    let scheduler = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nparallelism: 9\n";
    let root = folder(&[
        ("pod.yaml", &pod),
        ("node.yaml", &format!("{KUBELET}maxPods: 9\n---\n{scheduler}")),
    ]);
    root.write("next.md", changelog("v1.38.0", &["Tidied up."])).ok(&["import", "next.md"]);
    let unverified = |to: &str| {
        let report = root.json(&["check", "pod.yaml", "node.yaml", "--to", to]);
        let rows = report["unverified"].as_array().unwrap().iter();
        Vec::from_iter(rows.filter(|it| it["kind"] == "field").map(|it| it["names"].to_string()))
    };
    assert_eq!(unverified("1.34"), [""; 0]);
    assert_eq!(
        unverified("1.38"),
        [r#"["PodSpec.resources"]"#, r#"["KubeSchedulerConfiguration.parallelism"]"#]
    );
}

#[test]
fn a_field_that_a_flag_in_another_file_overrides_is_no_error() {
    let file = format!("{KUBELET}runOnce: true\n");
    let of = |line| findings(&[("a.yaml", &file), ("a.sh", line)], "--to 1.32");
    assert_eq!(of("kubelet --config=a.yaml\n"), ["error refused-value"]);
    assert_eq!(of("kubelet --config=a.yaml --runonce=false\n"), ["warning refused-value"]);
}

#[test]
fn a_value_that_a_gate_lets_in_is_not_refused() {
    let proxy = |gate: &str| {
        let line =
            format!("kube-proxy --proxy-mode=nftables --feature-gates=NFTablesProxyMode={gate}\n");
        findings(&[("a.sh", &line)], "--to 1.30")
    };
    assert_eq!([proxy("true"), proxy("false")], [vec![], vec!["error field-needs-gate"]]);
    let manager = |more: &str| {
        findings(
            &[("a.sh", &format!("kube-controller-manager --cloud-provider=gce {more}\n"))],
            "--to 1.30",
        )
    };
    assert_eq!(manager(""), ["error refused-value"]);
    assert_eq!(manager("--feature-gates=DisableCloudProviders=false"), ["warning refused-value"]);
}

#[test]
fn a_kms_provider_needs_its_gate_unless_it_is_v2() {
    let of =
        |file: &str, flags: &str| findings(&[("kms.yaml", file), ("a.sh", flags)], "--to 1.32");
    let server = "kube-apiserver --encryption-provider-config=kms.yaml";
    assert_eq!(of(KMS, server), ["error field-needs-gate"]);
    assert_eq!(of(KMS, "true"), ["warning field-needs-gate"], "its flags are not in view");
    assert_eq!(of(&format!("{KMS}      apiVersion: v2\n"), server), [""; 0]);
    assert_eq!(of(KMS, &format!("{server} --feature-gates=KMSv1=true")), [""; 0]);
}

#[test]
fn a_gate_that_a_field_needs_is_not_fixed_away() {
    let line = "kube-apiserver --feature-gates=KMSv1=true\n";
    let root = folder(&[("a.sh", line)]);
    let run = check(root.path(""), ". --from 1.31 --to 1.32 --fix --unsafe-fixes");
    assert_has(&run.stdout, &["first change any `resources[].providers[].kms"]);
    assert_eq!(std::fs::read_to_string(root.path("a.sh")).unwrap(), line);
}

#[test]
fn a_manifest_is_judged_with_the_clusters_gates() {
    let pod = format!("{POD}  hostUsers: false\n");
    for (flags, versions, expected) in [
        ("", "--to 1.30", Some("warning gated-field")),
        ("", "--to 1.33", None),
        ("", "--from 1.32 --to 1.33", Some("warning field-takes-effect")),
        ("--feature-gates=UserNamespacesSupport=true", "--from 1.32 --to 1.33", None),
        ("--feature-gates=AllBeta=true", "--to 1.30", None),
        ("--feature-gates=UserNamespacesSupport=false", "--to 1.33", Some("warning gated-field")),
        ("--emulated-version=1.32", "--to 1.33", Some("warning gated-field")),
    ] {
        let files = [("pod.yaml", &*pod), ("a.sh", &format!("kube-apiserver {flags}\n"))];
        assert_eq!(findings(&files, versions), Vec::from_iter(expected), "{flags} {versions}");
    }
}

#[test]
fn a_manifest_that_no_cluster_claims_may_have_any_clusters_gates() {
    let scaler =
        "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nspec: {minReplicas: 0}\n";
    let of = |flag: &str| {
        let cluster = format!(
            "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v1.31.0\n\
             apiServer: {{extraArgs: {{{flag}}}}}\n"
        );
        findings(
            &[
                ("a/kubeadm.yaml", &cluster),
                ("b/kubeadm.yaml", &cluster),
                ("apps/hpa.yaml", scaler),
            ],
            "--to 1.32",
        )
    };
    assert_eq!(of("v: '2'"), ["error gated-field"]);
    assert_eq!(of("feature-gates: HPAScaleToZero=true"), ["warning gated-field"]);
}

#[test]
fn a_guarded_field_is_found_however_the_manifest_is_written() {
    let json = r#"{"apiVersion":"v1","kind":"Pod","spec":{"volumes":[{"name":"a","image":{"reference":"b"}}]}}"#;
    let pretty = serde_json::to_string_pretty(&json.parse::<serde_json::Value>().unwrap()).unwrap();
    let block = format!("{POD}  volumes:\n  - name: a\n    image:\n      reference: b\n");
    for (name, text) in [
        ("a.json", json.to_owned()),
        ("a.json", pretty),
        ("a.yaml", block.replace('\n', "\r\n")),
        ("a.yaml", format!("{POD}  volumes: [{{name: a, image: {{reference: b}}}}]\n")),
        ("a.yaml", format!("x: &v\n  image: {{reference: b}}\n{POD}  volumes:\n  - *v\n")),
        ("a.yaml", format!("kind: List\nitems:\n- {}", block.replace('\n', "\n  "))),
        ("a.sh", format!("kubectl apply -f - <<EOF\n{block}EOF\n")),
    ] {
        assert_eq!(findings(&[(name, &text)], "--to 1.30"), ["error gated-field"], "{text}");
    }
    let elsewhere =
        format!("{POD}  containers:\n  - image: a\n    resources: {{}}\n  hostUsers: null\n");
    let foreign = block.replace("apiVersion: v1", "apiVersion: example.com/v1");
    assert_eq!(findings(&[("a.yaml", &elsewhere), ("b.yaml", &foreign)], "--to 1.30"), [""; 0]);
}

#[test]
fn caniuse_gives_the_oldest_version_of_a_chart_and_holds_it_to_its_promise() {
    let pod = format!(
        "{POD}  initContainers:\n  - restartPolicy: Always\n{{{{- if .Values.users }}}}\n  hostUsers: false\n{{{{- end }}}}\n"
    );
    let root =
        folder(&[("chart/templates/pod.yaml", &pod), ("chart/values.yaml", "users: false\n")]);
    let ask = |promise: &str| {
        root.write("chart/Chart.yaml", format!("name: a\nkubeVersion: '{promise}'\n"));
        root.run(&["caniuse", "chart", "--from", "1.32", "--to", "1.33"]).exits(1).stdout
    };
    assert_has(
        &ask(">=1.25.0-0"),
        &[
            "pod.yaml:6\n",
            "pod.yaml:8, behind a condition",
            "by default from v1.29",
            "promises kubeVersion >=1.25.0-0, but SidecarContainers",
        ],
    );
    assert!(!ask(">=1.29.0-0").contains("promises"));
    assert_has(&root.ok(&["caniuse", "chart/values.yaml"]), &["No field that a gate guards"]);
}
