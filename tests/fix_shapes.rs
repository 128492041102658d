//! The bytes that a fix writes, and what it leaves. In a sample, `«»` mark what goes and `‹›` what
//! comes. `@` stands for a removed gate with its value, and `#%` for `#@`.

use std::fs;

use crate::checking::{check, folder};

const KUBELET: &str = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";
const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const POD: &str = "apiVersion: v1\nkind: Pod\nspec:\n containers:\n - image: kube-apiserver\n";
const SAFE: &str = "--from 1.32 --to 1.33";
const UNSAFE: &str = "--from 1.32 --to 1.33 --unsafe-fixes";

fn version(marked: &str, [open, close]: [char; 2]) -> String {
    let kept: String = marked.split([open, close]).step_by(2).collect();
    let text =
        kept.replace(['«', '»', '‹', '›'], "").replace('@', "CPUManager=true").replace("#%", "#@");
    text.replace("KUBELET\n", KUBELET).replace("KUBEADM\n", KUBEADM).replace("POD\n", POD)
}

/// Each sample as it is written, and as Windows saves it. Each must have a finding.
#[track_caller]
fn assert_fixes(options: &str, samples: &[(&str, &str)]) {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut faults = Vec::new();
    for (name, marked) in samples {
        let [old, new] = [['‹', '›'], ['«', '»']].map(|marks| version(marked, marks));
        let cases = [
            (format!("windows/{name}"), windows(&old), windows(&new)),
            (format!("unix/{name}"), old, new),
        ];
        let root = folder(&cases.each_ref().map(|(path, old, _)| (&**path, &**old)));
        let account = check(root.path(""), &format!(". {options} --fix")).stdout;
        for (path, old, new) in &cases {
            let written = fs::read_to_string(root.path(path)).unwrap();
            let said = account.lines().find(|line| line.contains(&format!(" {path}:")));
            if written != *new || said.is_none() {
                faults.push(format!("{old:?}\n  gives {written:?}\n  not   {new:?}\n  {said:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_entry_leaves_a_command_line() {
    assert_fixes(
        SAFE,
        &[
            ("a.sh", "kubelet --feature-gates='MemoryQoS=true«, @»'\n"),
            ("a.sh", "kubelet« --feature-gates \"@\"» # why\n"),
            ("a.sh", "kubelet --feature-gates=\"«@\",\"»MemoryQoS=true\"\n"),
            ("a.sh", "kubelet --v=2« --network-plugin cni»; true\n"),
            ("a.sh", "kubelet \\\n«  --feature-gates=@ \\\n»  --v=2\n"),
            ("a.sh", "kubelet \\\n  --v=2« \\\n  --feature-gates=@»\ntrue\n"),
            ("a.sh", "kubelet --v=2« --feature-gates=@» \\\n  --max-pods=9\n"),
            ("a.sh", "k3s server «--kubelet-arg 'feature-gates=@' »--debug\n"),
            ("a.sh", "k3s server «--kubelet-arg=network-plugin=cni »--debug\n"),
            ("a.sh", "minikube start« --extra-config=kubelet.feature-gates=@»\n"),
            ("args/kubelet", "--v=2\n«--feature-gates=@\n»--max-pods=9\n"),
            ("a.env", "KUBELET_ARGS=\"«--feature-gates=@»\"\n"),
            ("a.conf", "[Service]\nEnvironment=\"KUBELET_ARGS=«--feature-gates @»\"\n"),
            (
                "a.service",
                "[Service]\nExecStart=/bin/kubelet --v=2« \\\n --feature-gates=@»\n\nUser=a\n",
            ),
        ],
    );
}

#[test]
fn an_entry_leaves_data_with_what_it_empties_and_its_comments_stay() {
    assert_fixes(
        SAFE,
        &[
            ("a.yaml", "KUBELET\n«featureGates: »# ours\n«  CPUManager: true »# why\nmaxPods: 9\n"),
            (
                "a.yaml",
                "KUBELET\nfeatureGates: {«CPUManager: true, AppArmor: true, »MemoryQoS: true}\n",
            ),
            (
                "a.yaml",
                "KUBEADM\n«apiServer:\n  extraArgs:\n  - value: \"@\"\n    name: feature-gates\n»",
            ),
            (
                "a.yaml",
                "POD\n   command:\n   - kube-apiserver\n«   - >-\n     --feature-gates=@\n»   - --v=2\n",
            ),
            ("a.yaml", "POD\n   args: [--v=2«, \"--feature-gates\", \"@\"»]\n"),
            ("a.yaml", "kube_feature_gates:\n«- @\n»- MemoryQoS=true\n"),
            (
                "a.yaml",
                "data:\n  a: \"apiVersion: kubelet.config.k8s.io/v1beta1\\nkind: KubeletConfiguration\\n«featureGates:\\n  CPUManager: true\\n»maxPods: 9\"\n",
            ),
            (
                "a.json",
                "{\"apiVersion\": \"kubelet.config.k8s.io/v1beta1\", \"kind\": \"KubeletConfiguration\"«, \"featureGates\": {\"CPUManager\": true}»}",
            ),
            ("a.tf", "kubelet_feature_gates = [\n  \"MemoryQoS=true\"«,» # a\n  «\"@\" »# b\n]\n"),
            ("a.toml", "[kubelet.featureGates]\n«CPUManager = true\n»MemoryQoS = true\n"),
        ],
    );
}

#[test]
fn what_is_not_proved_is_left_even_with_unsafe_fixes() {
    assert_fixes(
        UNSAFE,
        &[
            ("a.sh", "yq -i '.featureGates.CPUManager = true' /var/lib/kubelet/config.yaml\n"),
            ("a.sh", "kubelet --network-plugin=$(cat plugin)\n"),
            ("a.sh", "KUBELET_MORE_ARGS=--feature-gates=@\nkubelet ${KUBELET_MORE_ARGS:---v=9}\n"),
            ("a.sh", "GATES=@\nkubelet --feature-gates $GATES\n"),
            ("a.tf", "kubelet_args = format(\"%s %s\", \"--feature-gates=@\", var.more)\n"),
            ("a.sh", "KUBELET_LIST_ARGS='--v=2 --feature-gates=@'\nKUBELET_LIST_ARGS+=,$MORE\n"),
            ("a.sh", "kubelet --feature-gates @,$MORE --v=2\n"),
            ("a.sh", "kubelet_args=(--feature-gates=@ --v=2)\nkubelet \"${kubelet_args[0]}\"\n"),
            (
                "a.yaml",
                "KUBELET\nfeatureGates: {MemoryQoS: true}\nfeatureGates: {CPUManager: true}\n",
            ),
            ("a.yaml", "POD\n   args: [--feature-gates=@]\n"),
            (
                "a.yaml",
                "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\nworkers:\n- name: a\n  kubelet: {featureGates: {CPUManager: true}}\n",
            ),
            ("a.sh", "kubelet --feature-gates={CPUManager,MemoryQoS}=true\n"),
            ("a.sh", "kubelet --feature-gates=MemoryQoS=false --feature-gates=memoryqos=true\n"),
            ("a.sh", "BOTH='--v=2 --address=0.0.0.0'\nkube-apiserver $BOTH\nkubelet $BOTH\n"),
            ("a.sh", "drop_flag kubelet --feature-gates=@ --v=2\n"),
            ("a.yaml", "kubelet_args_to_remove: [--network-plugin=cni, --v=2]\n"),
            ("a.yaml", "kube_feature_gates: [@, MemoryQoS=true]\nsops:\n  mac: ENC[AES256_GCM]\n"),
            (
                "a.yaml",
                "KUBELET\nfeatureGates:\n  #%overlay/remove\n  CPUManager: true\n  MemoryQoS: true\n",
            ),
            (
                "a.yaml",
                "POD\n   args:\n   - --v=2\n   - --feature-gates=@\n   {{- include \"more\" . }}\n",
            ),
            (
                "a.sh",
                "cat >a.yaml <<EOF\nKUBELET\nfeatureGates:\n  CPUManager: true\nEOF\ncat more >>a.yaml\n",
            ),
            ("a.sh", "kubelet --network-plugin >log cni\n"),
            ("a.env", "KUBELET_ARGS=--feature-gates=@ --v=2\n"),
            ("a.yaml", "kubeletExtraArgs: !If [Old, --network-plugin=cni, --v=2]\n"),
            ("a.yaml", "kubeletExtraArgs: !If\n- Old\n- --network-plugin=cni\n- --v=2\n"),
            ("a.yaml", "UserData:\n  Fn::Join: ['', [kubelet --feature-gates=@, {Ref: More}]]\n"),
            ("a.yaml", "kubelet_args: --v=2 --feature-gates=@\nall: '{{ kubelet_args }},A=true'\n"),
            (
                "a.service",
                "[Service]\nExecStart=/bin/kubelet \\\n# --v=2 \\\n --feature-gates=@\nUser=a\n",
            ),
            ("a.nix", "{ kubelet.extraOpts = lib.mkForce \"--feature-gates=@\"; }\n"),
            ("a.bat", "kubelet.exe --v=2 ^\n  --feature-gates=@\necho done\n"),
            ("values.yaml", "apiServer:\n  extraArgs:\n  - --feature-gates=@\n"),
            ("values.yaml", "apiServer:\n  extraArgs:\n    v: 2\n    feature-gates: @\n"),
            ("kubelet.conf.d/a.yaml", "KUBELET\nfeatureGates:\n  CPUManager: true\n"),
            (
                "a.yaml",
                "KUBELET\na: &a {featureGates: {MemoryQoS: true}}\n<<: *a\nfeatureGates: {CPUManager: true}\n",
            ),
            (
                "a.yaml",
                "KUBELET\nfeatureGates:\n  CPUManager: true\n  {{- toYaml .more | nindent 2 }}\n",
            ),
            ("a.yaml", "KUBELET\nfeatureGates:\n  MemoryQoS: false\n  memoryqos: true\n"),
            (
                "a.service",
                "[Service]\nExecStart=/bin/kubelet \\\n%{ if a } --v=2 \\\n%{ endif ~}\n --feature-gates=@\nUser=a\n",
            ),
        ],
    );
}

#[test]
fn an_argument_that_may_hide_another_or_serve_an_older_image_goes_only_when_asked() {
    let samples = [
        ("a.yaml", "image: kube-scheduler:v1.22.3\nargs: [--v=2«, --policy-config-file=a»]\n"),
        ("a.sh", "docker run k8s/kube-scheduler:v1.22.3 kube-scheduler« --policy-config-file=a»\n"),
        ("config.yaml", "kubelet-arg:\n- --protect-kernel-defaults\n«- feature-gates=@\n»"),
        (
            "a.sh",
            "k3s server --kubelet-arg=feature-gates=MemoryQoS=true« --kubelet-arg=feature-gates=@»\n",
        ),
    ];
    assert_fixes(UNSAFE, &samples);
    let kept = samples.map(|(name, marked)| (name, marked.replace(['«', '»'], "")));
    assert_fixes(SAFE, &kept.each_ref().map(|(name, text)| (*name, &**text)));
}

#[test]
fn a_field_is_reported_and_never_edited() {
    let text = version("KUBEADM\napiServer:\n  timeoutForControlPlane: 4m\n", ['‹', '›']);
    let root = folder(&[("a.yaml", &text)]);
    let account = check(root.path(""), &format!(". {UNSAFE} --fix")).stdout;
    assert!(account.contains("[config-field]") && !account.contains("safe to"), "{account}");
    assert_eq!(fs::read_to_string(root.path("a.yaml")).unwrap(), text);
}

#[test]
fn no_item_moves_that_a_patch_addresses() {
    let patch = "- {op: replace, path: /spec/containers/0/args/1, value: --v=4}\n";
    for (items, is_fixed) in
        [("--feature-gates=@, --v=2", false), ("--a, --v=2, --feature-gates=@", true)]
    {
        let pod = version(&format!("POD\n   args: [{items}]\n"), ['‹', '›']);
        let root = folder(&[("base/pod.yaml", &pod), ("prod/patch.yaml", patch)]);
        check(root.path(""), &format!(". {UNSAFE} --fix"));
        assert_eq!(fs::read_to_string(root.path("base/pod.yaml")).unwrap() != pod, is_fixed);
    }
}

#[test]
fn nothing_goes_that_other_text_depends_on() {
    let values = "kubelet:\n  featureGates: {CPUManager: true, MemoryQoS: true}\n";
    let pod = "POD\n   args: [--v=2, --feature-gates=@, --profiling=false]\n";
    let variable = "KUBELET_ARGS=--feature-gates=@\n";
    for ((name, text), other) in [
        (("values.yaml", values), "{{ if .Values.kubelet.featureGates.CPUManager }}a{{ end }}"),
        (("values.yaml", values), "policy = local.gates[\"CPUManager\"]"),
        (("pod.yaml", pod), "sed -i \\\n 's/--feature-gates=/&MemoryQoS=true,/' pod.yaml"),
        (("pod.yaml", pod), "yq -i '.spec.containers[0].args[2] = 1' pod.yaml"),
        (("pod.yaml", pod), "fieldPath: extraArgs.[name=feature-gates].value"),
        (("pod.yaml", pod), "{{ index .args 2 }}"),
        (("pod.yaml", pod), "- op: remove\n  path: >-\n    /spec/containers/0/args/-2"),
        (("a.sh", variable), "[[ -n $KUBELET_ARGS ]] && restart"),
        (("a.sh", variable), "bootstrap --kubelet-extra-args $KUBELET_ARGS --name a"),
        (("a.sh", variable), "start $KUBELET_ARGS$MORE"),
        (("a.sh", "k3s server --kubelet-arg=feature-gates=@\n"), "kubelet-arg: [max-pods=9]"),
    ] {
        let text = version(text, ['‹', '›']);
        let commented = format!("description: {0} is gone\n# {0}\n", "CPUManager=true");
        for (other, is_fixed) in [(other, false), (&*commented, true)] {
            let root = folder(&[(name, &text), ("other", other)]);
            check(root.path(""), &format!(". {UNSAFE} --fix"));
            assert_eq!(fs::read_to_string(root.path(name)).unwrap() != text, is_fixed, "{other}");
        }
    }
}

#[test]
fn no_argument_leaves_an_installer_whose_command_is_patched_by_index() {
    let kubeadm =
        version("KUBEADM\napiServer:\n  extraArgs: {v: '2', feature-gates: @}\n", ['‹', '›']);
    let patch = r#"[{"op": "replace", "path": "/spec/containers/0/command/9", "value": "--v=4"}]"#;
    let root = folder(&[("kubeadm.yaml", &kubeadm), ("kube-apiserver+json.json", patch)]);
    check(root.path(""), &format!(". {UNSAFE} --fix"));
    assert_eq!(fs::read_to_string(root.path("kubeadm.yaml")).unwrap(), kubeadm);
}

#[test]
fn a_new_entry_is_written_as_its_neighbour_is() {
    assert_fixes(
        "--from 1.35 --to 1.35 --unsafe-fixes",
        &[
            (
                "a.yaml",
                "KUBELET\nfeatureGates:\n  ‹'NodeDeclaredFeatures': true\n  ›'RestartAllContainersOnContainerExits': true\n",
            ),
            (
                "a.yaml",
                "KUBELET\nfeatureGates: {‹NodeDeclaredFeatures: true, ›RestartAllContainersOnContainerExits: true}\n",
            ),
        ],
    );
    assert_fixes(
        "--from 1.34 --to 1.34 --unsafe-fixes",
        &[
            (
                "a.sh",
                "kube-apiserver ‹--runtime-config=admissionregistration.k8s.io/v1beta1=true ›--feature-gates=MutatingAdmissionPolicy=true\n",
            ),
            (
                "a.sh",
                "kube-apiserver --feature-gates=MutatingAdmissionPolicy=true --runtime-config=‹admissionregistration.k8s.io/v1beta1=true,›apps/v1=true\n",
            ),
            (
                "a.sh",
                "k3s server ‹--kube-apiserver-arg=runtime-config=admissionregistration.k8s.io/v1beta1=true ›--kube-apiserver-arg=feature-gates=MutatingAdmissionPolicy=true\n",
            ),
            (
                "a.yaml",
                "KUBEADM\napiServer:\n  extraArgs:\n  ‹- name: runtime-config\n    value: admissionregistration.k8s.io/v1beta1=true\n  ›- name: feature-gates\n    value: MutatingAdmissionPolicy=true\n",
            ),
        ],
    );
}

#[test]
fn a_query_or_a_list_to_keep_gains_the_successor_only_where_it_stays_whole() {
    assert_fixes(
        "--from 1.20 --to 1.23 --unsafe-fixes",
        &[
            (
                "a.json",
                r#"{"expr": "max(‹(apiserver_storage_objects{job=\"apiserver\"} or ›etcd_object_counts{job=\"apiserver\"}‹)›)"}"#,
            ),
            ("a.yaml", "expr: up / on(instance) group_left etcd_object_counts\n"),
            (
                "a.yaml",
                "expr: label_replace(etcd_object_counts, 'a', '$1', '__name__', 'etcd_(.*)')\n",
            ),
            ("a.yaml", "query: SELECT max(etcd_object_counts) FROM a\n"),
            ("a.yaml", "params:\n  match[]: [etcd_object_counts]\n"),
            ("a.yaml", "query: label_values(etcd_object_counts, job)\n"),
            (
                "a.yaml",
                "{action: keep, source_labels: [__name__], regex: '‹apiserver_storage_objects|›up|etcd_(a|object_counts)'}\n",
            ),
            (
                "a.yaml",
                "{action: keep, source_labels: [__name__, a], regex: '(up|‹apiserver_storage_objects|›etcd_object_counts);b'}\n",
            ),
            (
                "a.yaml",
                "{action: keep, source_labels: [__name__, a], regex: 'etcd_object_counts;b'}\n",
            ),
        ],
    );
}

#[test]
fn a_rename_is_not_safe_while_the_successor_is_dropped() {
    let rule = |action: &str, regex: &str| {
        format!("- {{action: {action}, sourceLabels: [__name__], regex: '{regex}'}}\n")
    };
    for (rule, is_renamed) in [
        (rule("drop", "apiserver_storage_.*"), false),
        (format!("config: |\n  {}", rule("keep", "up|etcd_.*")), false),
        ("rule {\n source_labels = [\"__name__\"]\n regex = \"apiserver_.*\"\n action = \"drop\"\n}\n".to_owned(), false),
        (rule("replace", "etcd_object_counts"), false),
        ("kube-apiserver --disabled-metrics=apiserver_storage_objects\n".to_owned(), false),
        ("match[]: ['{__name__=~\"etcd_.*\"}']\n".to_owned(), false),
        ("- {action: drop_metrics, regex: apiserver_storage_.*}\n".to_owned(), false),
        ("input_series:\n- series: etcd_object_counts\n".to_owned(), false),
        (rule("drop", "kubelet_.*"), true),
        (rule("keep", "up|etcd_object_counts"), true),
    ] {
        let root = folder(&[("a.yaml", "expr: sum(etcd_object_counts)\n"), ("scrape.conf", &rule)]);
        check(root.path(""), ". --from 1.22 --to 1.23 --fix");
        let query = fs::read_to_string(root.path("a.yaml")).unwrap();
        assert_eq!(query.contains("apiserver_storage_objects"), is_renamed, "{rule}");
    }
}

#[test]
fn only_a_proved_deletion_is_called_safe_and_lines_are_those_of_the_original() {
    let gates = "KUBELET\nfeatureGates:\n  AppArmor: true\n  CPUManager: true\n  MemoryQoS: true\n";
    let last = "kube_feature_gates: [PodHostIPs=true]\n";
    let root = folder(&[("a.yaml", &version(gates, ['‹', '›'])), ("all.yaml", last)]);
    for command in ["check", "plan"] {
        let rows = root.run(&[command, ".", "--from", "1.32", "--to", "1.33", "-o", "csv"]).stdout;
        let is_safe =
            |path: &str| rows.lines().any(|it| it.contains(path) && it.contains("safe to delete"));
        assert!(is_safe("a.yaml") && !is_safe("all.yaml") && rows.contains("with care"), "{rows}");
    }
    let account = check(root.path(""), &format!(". {SAFE} --fix")).stdout;
    assert!(
        account.starts_with("fixed: a.yaml:4: `AppArmor` deleted\nfixed: a.yaml:5: `CPUManager`"),
        "{account}"
    );
}
