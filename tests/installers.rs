//! The same settings give the same findings, whichever installer or syntax carries them.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

use crate::checking::{check, folder};

type Flags = Vec<(&'static str, String)>;

/// A file's name and text. `API` and `KUBELET` stand for the flags, written in the style after them.
const SHAPES: [(&str, &str, &str); 19] = [
    (
        "kubeadm",
        "kubeadm.yaml",
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\napiServer: {extraArgs: API:pairs}\n---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nnodeRegistration: {kubeletExtraArgs: KUBELET:pairs}\n",
    ),
    (
        "kind",
        "kind.yaml",
        "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nkubeadmConfigPatches:\n- |\n  kind: ClusterConfiguration\n  apiServer: {extraArgs: API:map}\n- |\n  kind: InitConfiguration\n  nodeRegistration: {kubeletExtraArgs: KUBELET:map}\n",
    ),
    (
        "Cluster API",
        "plane.yaml",
        "apiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlane\nspec:\n  kubeadmConfigSpec:\n    clusterConfiguration: {apiServer: {extraArgs: API:map}}\n    joinConfiguration: {nodeRegistration: {kubeletExtraArgs: KUBELET:map}}\n",
    ),
    (
        "minikube",
        "up.sh",
        "minikube start API:each(--extra-config=apiserver.) KUBELET:each(--extra-config=kubelet.)\n",
    ),
    ("k3s", "config.yaml", "kube-apiserver-arg: API:list\nkubelet-arg+: KUBELET:list\n"),
    ("RKE2", "up.sh", "rke2 server API:each(--kube-apiserver-arg=) KUBELET:each(--kubelet-arg )\n"),
    (
        "RKE",
        "cluster.yml",
        "services:\n  kube-api: {extra_args: API:map}\n  kubelet: {extra_args: KUBELET:map}\n",
    ),
    (
        "k0s",
        "k0s.yaml",
        "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec:\n  api: {extraArgs: API:map}\n  hosts: [{installFlags: ['--kubelet-extra-args=\"KUBELET:each(--)\"']}]\n",
    ),
    (
        "Kubespray",
        "all.yml",
        "kube_kubeadm_apiserver_extra_args: API:map\nkubelet_custom_flags: KUBELET:dashed\n",
    ),
    (
        "Talos",
        "patch.yaml",
        "cluster: {apiServer: {extraArgs: API:map}}\nmachine: {kubelet: {extraArgs: KUBELET:map}}\n",
    ),
    (
        "Talos 1.14",
        "patch.yaml",
        "apiVersion: v1alpha1\nkind: KubeAPIServerConfig\nextraArgs: API:map\n---\napiVersion: v1alpha1\nkind: KubeletConfig\nextraArgs: KUBELET:map\n",
    ),
    (
        "Talos in Terraform",
        "main.tf",
        "locals {\n  patch = yamlencode({\n    cluster = { apiServer = { extraArgs = merge(API:map, {}) } }\n    machine = { kubelet = { extraArgs = KUBELET:map } }\n  })\n}\n",
    ),
    ("MicroK8s", "launch.yaml", "extraKubeAPIServerArgs: API:map\nextraKubeletArgs: KUBELET:map\n"),
    (
        "nodeadm",
        "node.yaml",
        "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  featureGates: {FastImagePull: true}\n  kubelet: {flags: KUBELET:dashed}\n---\nimage: kube-apiserver:v1\nargs: API:dashed\n",
    ),
    (
        "static pods",
        "pods.json",
        "[{\"command\": [\"kube-apiserver\"], \"args\": API:dashed}, {\"image\": \"a/kubelet:1\", \"args\": KUBELET:dashed}]",
    ),
    (
        "a script",
        "up.sh",
        "taskset -c 0 kube-apiserver --v=$(cat v | grep 2) API:each(--) &\nsudo kubelet KUBELET:each(--)\n",
    ),
    (
        "variables",
        "up.sh",
        "A=\"API:each(--)\"\nB=(KUBELET:each(--))\nkube-apiserver $A &\nkubelet \"${B[@]}\"\n",
    ),
    (
        "a unit",
        "node.service",
        "[Service]\nEnvironment=IMAGE=a/kubelet:1 \"MORE=KUBELET:each(--)\"\nExecStartPre=-/bin/kube-apiserver API:each(--)\nExecStart=podman run --rm ${IMAGE} $MORE\n",
    ),
    (
        "a Makefile",
        "Makefile",
        "KUBELET_ARGS := KUBELET:each(--)\nrun:\n\tkube-apiserver \\\n\t  API:each(--)\n",
    ),
];

/// Installers that take gates, and no other flags.
const GATE_SHAPES: [(&str, &str); 4] = [
    (
        "kOps",
        "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec: {kubeAPIServer: {featureGates: API}, kubelet: {featureGates: KUBELET}}\n",
    ),
    (
        "Gardener",
        "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\nspec: {kubernetes: {kubeAPIServer: {featureGates: API}, kubelet: {featureGates: KUBELET}}}\n",
    ),
    ("Kubespray", "kube_apiserver_feature_gates: API\nkubelet_feature_gates: KUBELET\n"),
    (
        "a kubelet's file",
        "cluster: {apiServer: {featureGates: API}}\n---\nkind: KubeletConfiguration\nfeatureGates: KUBELET\n",
    ),
];

fn fill(text: &str, mark: &str, flags: &Flags) -> String {
    let all = |each: &dyn Fn(&str, &str) -> String, between: &str| {
        Vec::from_iter(flags.iter().map(|(name, value)| each(name, value))).join(between)
    };
    let styles = regex::Regex::new(&format!(r"{mark}:(?:each\(([^)]*)\)|(\w+))")).unwrap();
    let write = |style: &regex::Captures| match style.get(2).map(|it| it.as_str()) {
        None => all(&|name, value| format!("{}{name}={value}", &style[1]), " "),
        Some("map") => {
            format!("{{{}}}", all(&|name, value| format!("\"{name}\": \"{value}\""), ", "))
        }
        Some("pairs") => format!(
            "[{}]",
            all(&|name, value| format!("{{name: {name}, value: \"{value}\"}}"), ", ")
        ),
        Some("list") => format!("[{}]", all(&|name, value| format!("\"{name}={value}\""), ", ")),
        Some(_) => format!("[{}]", all(&|name, value| format!("\"--{name}={value}\""), ", ")),
    };
    styles.replace_all(text, write).into_owned()
}

/// The errors of each file, as `rule name component`.
fn errors(files: &[(String, String)]) -> Vec<BTreeSet<String>> {
    let root = folder(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))));
    let json = check(root.path(""), ". --from 1.34 --to 1.35 -o json").json();
    assert_eq!(json["skipped"], serde_json::json!([]));
    let of_file = |(name, _): &(String, String)| {
        let findings = json["findings"].as_array().unwrap().iter();
        let errors = findings.filter(|it| it["path"] == **name && it["severity"] == "error");
        errors.map(|it| format!("{} {} {}", it["rule"], it["name"], it["component"])).collect()
    };
    files.iter().map(of_file).collect()
}

fn gates() -> impl Strategy<Value = Vec<(&'static str, bool)>> {
    let names = vec![
        "CPUManager",
        "SizeMemoryBackedVolumes",
        "NodeSwap",
        "SidecarContainers",
        "NoSuchThing",
    ];
    (subsequence(names, 1..4), any::<[bool; 4]>())
        .prop_map(|(names, values)| names.into_iter().zip(values).collect())
}

fn flags(others: Vec<(&'static str, &'static str)>) -> impl Strategy<Value = Flags> {
    (subsequence(others, 1..3), gates()).prop_flat_map(|(others, gates)| {
        let list = Vec::from_iter(gates.iter().map(|(name, value)| format!("{name}={value}")));
        let others = others.into_iter().map(|(name, value)| (name, value.to_owned()));
        Just(Vec::from_iter(others.chain([("feature-gates", list.join(","))]))).prop_shuffle()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn every_shape_gives_the_same_errors(
        api in flags(vec![("cloud-provider", "external"), ("enable-admission-plugins", "NodeRestriction,PodSecurityPolicy"), ("runtime-config", "batch/v2alpha1=true"), ("audit-log-maxage", "3")]),
        kubelet in flags(vec![("pod-infra-container-image", "pause:3"), ("container-runtime", "remote"), ("max-pods", "50")]),
    ) {
        let file = |(index, (_, name, text)): (usize, &(&str, &str, &str))| {
            (format!("{index}/{name}"), fill(&fill(text, "API", &api), "KUBELET", &kubelet))
        };
        let files = Vec::from_iter(SHAPES.iter().enumerate().map(file));
        let errors = errors(&files);
        for (index, (installer, ..)) in SHAPES.iter().enumerate() {
            prop_assert_eq!(&errors[index], &errors[0], "{}:\n{}", installer, files[index].1);
        }
    }

    #[test]
    fn every_map_of_gates_gives_the_errors_of_the_flag(api in gates(), kubelet in gates()) {
        let written = |gates: &[(&str, bool)], sign: &str| {
            Vec::from_iter(gates.iter().map(|(name, value)| format!("{name}{sign}{value}"))).join(",")
        };
        let script = format!("kube-apiserver --feature-gates={}\nkubelet --feature-gates={}\n", written(&api, "="), written(&kubelet, "="));
        let mut files = vec![("up.sh".to_owned(), script)];
        for (index, (_, text)) in GATE_SHAPES.iter().enumerate() {
            let text = text.replace(": API", &format!(": {{{}}}", written(&api, ": ")));
            files.push((format!("{index}.yaml"), text.replace("KUBELET", &format!("{{{}}}", written(&kubelet, ": ")))));
        }
        let errors = errors(&files);
        for (index, (installer, _)) in GATE_SHAPES.iter().enumerate() {
            prop_assert_eq!(&errors[index + 1], &errors[0], "{}", installer);
        }
    }
}

fn digest(files: &[(&str, &str)]) -> String {
    let digest = check(folder(files).path(""), ". --from 1.34 --to 1.35 -o json").digest();
    let lines = digest.lines().filter(|line| !line.starts_with("note") && !line.contains("flips"));
    Vec::from_iter(lines.map(|line| line.replace(" (old)", ""))).join("\n")
}

#[test]
fn a_variable_is_followed_to_the_file_that_assigns_it() {
    let unit = (
        "node/agent.service",
        "[Service]\nEnvironmentFile=/etc/site.env\nExecStart=kubelet $SITE\n",
    );
    let assignment = "SITE=--pod-infra-container-image=pause --v=2\n";
    let finding =
        |path: &str| format!("error removed-flag --pod-infra-container-image {path}:1:6 kubelet");
    let unread = "skipped node/agent.service";
    assert_eq!(digest(&[unit]), unread);
    for path in ["node/vars", "defaults.sh", "etc/site.env"] {
        assert_eq!(digest(&[unit, (path, assignment)]), finding(path));
    }
    assert_eq!(digest(&[unit, ("other/vars", assignment)]), unread);
    assert_eq!(digest(&[unit, ("node/vars", &format!("# {assignment}"))]), unread);
    // Either may be the one that counts.
    let both = digest(&[unit, ("node/a.env", assignment), ("node/b.env", "SITE=\n")]);
    assert_eq!(both, format!("{}\n{unread}", finding("node/a.env")));
}

#[test]
fn each_unknown_part_of_an_invocation_is_listed_and_a_mere_value_is_not() {
    for (name, text, is_listed) in [
        ("a.sh", "kubelet --node-ip=$IP --hostname-override \"$HOST\"\n", false),
        ("a.sh", "other --v=2 $MORE # not the kubelet\n", false),
        ("a.sh", "kubelet --v=2 $(cat more)\n", true),
        ("a.sh", "kube-apiserver --enable-admission-plugins=NodeRestriction,$MORE\n", true),
        ("a.sh", "kubelet --feature-gates=NodeSwap=$SWAP\n", true),
        (
            "a.yaml",
            "command:\n- kube-scheduler\n{{- range .Values.more }}\n- {{ . }}\n{{- end }}\n",
            true,
        ),
        ("a.tf", "kubelet_extra_args = jsondecode(file(\"more\"))\n", true),
        ("a.yaml", "kubelet:\n  extraArgs:\n    {{- toYaml .Values.more | nindent 4 }}\n", true),
    ] {
        assert_eq!(digest(&[(name, text)]).contains("skipped"), is_listed, "{text}");
    }
}

#[test]
fn a_sentence_that_quotes_a_command_is_none() {
    for sentence in [
        "We removed kubelet --feature-gates=CPUManager=true in March",
        "Run kube-apiserver --cloud-provider=external only on old clusters.",
        "check whether kubelet --feature-gates=CPUManager=true still works",
        "`kubelet --pod-infra-container-image=pause` was dropped",
        "kubelet version $(kubelet --version)",
        "Drop kubelet --pod-infra-container-image",
        "removed kubelet --pod-infra-container-image",
        "pgrep -f 'kubelet --pod-infra-container-image'",
    ] {
        assert_eq!(digest(&[("a.yaml", &format!("log:\n- \"{sentence}\"\n"))]), "", "{sentence}");
    }
}

#[test]
fn a_flag_that_is_deleted_or_compared_is_no_error() {
    for (name, text) in [
        (
            "a.yaml",
            "machine:\n  kubelet:\n    extraArgs:\n      container-runtime: {$patch: delete}\n",
        ),
        ("a.sh", "[[ $1 == 'kubelet --container-runtime=remote' ]] && exit\n"),
    ] {
        assert!(!digest(&[(name, text)]).contains("error"), "{text}");
    }
}

#[test]
fn a_definition_is_searched_for_its_own_gated_fields() {
    let definition = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  \
        versions:\n  - name: v1\n    selectableFields:\n    - jsonPath: .spec.size\n";
    let digest = check(folder(&[("a.yaml", definition)]).path(""), ". --to 1.30 -o json").digest();
    assert!(digest.contains("gated-field"), "{digest}");
}

#[test]
fn flags_are_read_in_files_of_no_known_installer() {
    for (name, text) in [
        ("a.ini", "[program:node]\ncommand=/bin/kubelet --container-runtime=remote\n"),
        ("a.json", r#"{"kubeletConfig": {"--container-runtime": "remote"}}"#),
        ("a.nix", r#"{ kubelet.extraArgs = [ "--v=2" "--container-runtime=remote" ]; }"#),
        ("a.sh", ": \"${MORE:=--container-runtime=remote}\"\nkubelet $MORE\n"),
        ("a.sh", "echo --container-runtime=remote | sudo tee -a /var/snap/a/args/kubelet\n"),
        (
            "a.json",
            r#"[{"op":"add","path":"/machine/kubelet/extraArgs","value":{"container-runtime":"remote"}}]"#,
        ),
        (
            "a.yaml",
            "command: [kubelet, $(MORE)]\nenv: [{name: MORE, value: --container-runtime=remote}]\n",
        ),
        ("a.yaml", "env:\n  MORE: --container-runtime=remote\nrun: kubelet $MORE\n"),
        ("a.sh", "docker run --rm ${KUBELET_IMAGE} --container-runtime=remote\n"),
        (
            "a.tf",
            "more = [\"--container-runtime=remote\"]\nrun = \"kubelet ${join(\" \", var.more)}\"\n",
        ),
        ("a.sh", "/var/lib/site/bin/kubelet --container-runtime=remote\n"),
        (
            "a.yaml",
            "a: é\nkind: CustomResourceDefinition\n---\ncommand: [kubelet, --container-runtime=remote]\n---\nkind: CustomResourceDefinition\nb: 1\n",
        ),
        ("a.sh", "supervise --name=a /bin/kubelet --container-runtime=remote\n"),
    ] {
        let found = digest(&[(name, text)]);
        assert!(
            found.starts_with("error removed-flag --container-runtime") && !found.contains('\n'),
            "{text}: {found}"
        );
    }
}

#[test]
fn the_net_warns_of_a_dead_flag_plugin_or_api_only_beside_its_component() {
    for (text, name) in [
        (
            "kubelet_options('pod-infra-container-image' => 'pause')",
            Some("--pod-infra-container-image"),
        ),
        ("append('--pod-infra-container-image', to: kubelet)", Some("--pod-infra-container-image")),
        ("set_admission_plugins(['SecurityContextDeny'])", Some("SecurityContextDeny")),
        ("runtime_config('resource.k8s.io/v1alpha2' => true)", Some("resource.k8s.io/v1alpha2")),
        ("agent_options('pod-infra-container-image' => 'pause')", None),
        ("# kubelet --pod-infra-container-image=pause", None),
        ("kubelet_options('node-status-max-images' => 5)", None),
    ] {
        let found = digest(&[("node.rb", text)]);
        assert_eq!(
            found.strip_prefix("warning unclaimed-name ").and_then(|it| it.split(' ').next()),
            name,
            "{text}: {found}"
        );
    }
}
