//! `gates check` against real Kubernetes binaries, which `.ci/install-kubernetes` provides.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use crate::checking::{check, folder};
use crate::common::{Run, Sandbox, assert_has};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const LINES_PER_MINOR: usize = 120;

fn api_servers() -> Vec<PathBuf> {
    let paths = std::env::var_os("GATES_KUBE_APISERVERS").expect("see .ci/install-kubernetes");
    std::env::split_paths(&paths).collect()
}

fn minor_of(server: &Path) -> u32 {
    let output = Command::new(server).arg("--version").output().unwrap();
    String::from_utf8(output.stdout).unwrap().split('.').nth(1).unwrap().parse().unwrap()
}

/// Every gate that the tool knows at any of these minors, once for each.
fn gates_at(minors: &[u32]) -> Vec<String> {
    static STATES: LazyLock<Vec<crate::common::Row>> =
        LazyLock::new(|| Sandbox::new().rows(&["export", "states"]));
    let rows = STATES.iter();
    let wanted: Vec<String> = minors.iter().map(|minor| format!("v1.{minor}")).collect();
    rows.filter(|row| row["kind"] != "metric" && wanted.contains(&row["version"]))
        .map(|row| row["name"].clone())
        .collect()
}

/// Flags that are mostly right, so that one fault at a time decides the verdict.
fn command_lines(minor: u32) -> impl Strategy<Value = Vec<String>> {
    let name = prop_oneof![
        14 => select(gates_at(&[minor])),
        2 => select(gates_at(&[minor - 2, minor + 1])),
        1 => select(vec!["AllAlpha", "AllBeta", "memoryqos", "NoSuchThing"]).prop_map(String::from),
    ];
    let value = prop_oneof![
        12 => select(vec!["=true", "=True", "=TRUE", "=t", "=T", "=1", " = true"]),
        6 => select(vec!["=false", "=False", "=f", "=0"]),
        1 => select(vec!["=yes", "=on", "=tRUE", "=", ""]),
    ];
    let setting = (name, value, prop::bool::weighted(0.25), prop::bool::weighted(0.04));
    let emulated = prop::option::weighted(0.35, minor.saturating_sub(3).max(31).min(minor)..=minor);
    let style = (prop::bool::weighted(0.2), any::<bool>(), any::<bool>());
    (prop::collection::vec(setting, 1..4), emulated, style).prop_map(
        move |(settings, emulated, (prefixed, joined, spaced))| {
            let mut entries = Vec::new();
            for (name, value, repeated, odd) in settings {
                let prefix = if prefixed != odd { "kube:" } else { "" };
                entries.push(format!("{prefix}{name}{value}"));
                entries.extend(repeated.then(|| format!("{prefix}{name}=true")));
            }
            let lists = if joined { vec![entries.join(",")] } else { entries };
            let flag = |list: String| {
                if spaced {
                    vec!["--feature-gates".to_owned(), list]
                } else {
                    vec![format!("--feature-gates={list}")]
                }
            };
            let emulated = match emulated {
                Some(version) if minor >= 31 => Some(format!("--emulated-version=1.{version}")),
                _ => None,
            };
            lists.into_iter().flat_map(flag).chain(emulated).collect()
        },
    )
}

#[test]
#[ignore = "needs real kube-apiserver binaries"]
fn errors_are_reported_exactly_when_the_api_server_refuses_its_flags() {
    let servers = api_servers();
    assert!(servers.len() >= 2);
    let mut runner = TestRunner::deterministic();
    let mut disagreements = Vec::new();
    for server in servers {
        let (minor, mut refused) = (minor_of(&server), 0);
        let lines = command_lines(minor);
        for _ in 0..LINES_PER_MINOR {
            let flags = lines.new_tree(&mut runner).unwrap().current();
            let real = Command::new(&server).args(&flags).arg("--version").output().unwrap();
            let pod = serde_json::json!({"command": ["kube-apiserver"], "args": flags}).to_string();
            let ours =
                check(folder(&[("pod.yaml", &pod)]).path(""), &format!(". --to 1.{minor} -o json"));
            refused += usize::from(!real.status.success());
            // `--version` ends the run before an API that a gate needs would be missed.
            let is_refusal =
                |it: &str| it.starts_with("error") && !it.starts_with("error missing-api");
            if real.status.success() == ours.digest().lines().any(is_refusal) {
                disagreements.push(format!(
                    "1.{minor} {flags:?}: {}\n{}",
                    real.status,
                    ours.digest()
                ));
            }
        }
        assert!(
            (LINES_PER_MINOR / 5..LINES_PER_MINOR * 4 / 5).contains(&refused),
            "{refused} refused"
        );
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

/// A server that stops when the test ends, however it ends.
struct Server(Child);

impl Server {
    fn start(program: &Path, arguments: &str, root: &Path) -> Self {
        let log = fs::File::create(root.join(program.file_name().unwrap()).with_extension("log"))
            .unwrap();
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(root);
        Self(command.stdout(Stdio::null()).stderr(log).spawn().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn kubectl() -> PathBuf {
    std::env::var_os("GATES_KUBECTL").expect("see .ci/install-kubernetes").into()
}

fn as_admin(root: &Path, arguments: &str) -> bool {
    let mut command = Command::new(kubectl());
    command.args(["--kubeconfig=kubeconfig", "--context=admin"]).args(arguments.split(' '));
    command.current_dir(root).env("HOME", root).output().unwrap().status.success()
}

fn start_cluster(root: &Path, minor: u32, flags: &str) -> [Server; 2] {
    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [client, peer, secure] = listeners.map(|listener| listener.local_addr().unwrap().port());
    let key = Command::new("openssl")
        .args(["genrsa", "-out", "key.pem", "2048"])
        .current_dir(root)
        .output();
    assert!(key.unwrap().status.success());
    fs::write(root.join("tokens"), "a,admin,1,system:masters\nv,viewer,2\nn,nobody,3\n").unwrap();
    fs::write(
        root.join("kubeconfig"),
        include_str!("fixtures/cluster/kubeconfig").replace("PORT", &secure.to_string()),
    )
    .unwrap();
    let (client, peer) = (format!("http://127.0.0.1:{client}"), format!("http://127.0.0.1:{peer}"));
    let etcd = format!(
        "--data-dir=etcd --listen-client-urls={client} --advertise-client-urls={client} \
         --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
    );
    let api_server = format!(
        "--etcd-servers={client} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
         --secure-port={secure} --cert-dir=certs --endpoint-reconciler-type=none \
         --service-account-key-file=key.pem --service-account-signing-key-file=key.pem \
         --service-account-issuer=https://issuer.invalid --service-cluster-ip-range=10.0.0.0/24 \
         --token-auth-file=tokens --authorization-mode=RBAC --disable-admission-plugins=ServiceAccount \
         {flags}"
    );
    let program = api_servers()
        .into_iter()
        .find(|server| minor_of(server) == minor)
        .expect("a kube-apiserver of that minor");
    let servers =
        [Server::start(Path::new("etcd"), &etcd, root), Server::start(&program, &api_server, root)];
    let ready = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(200));
        as_admin(root, "get --raw /readyz") && as_admin(root, "get namespace kube-system")
    });
    assert!(ready, "{}", fs::read_to_string(root.join("kube-apiserver.log")).unwrap());
    servers
}

fn check_live(root: &Sandbox, arguments: &str) -> Run {
    let arguments = format!("check --cluster --kubeconfig kubeconfig {arguments} -o json");
    Run::of(root.command(&[]).args(arguments.split(' ')).env("PATH", kubectl().parent().unwrap()))
}

#[test]
#[ignore = "needs real kube-apiserver, kubectl, etcd and openssl binaries"]
fn a_hosted_cluster_shows_its_flags_pools_queries_and_requests() {
    let root = folder(&[
        ("hosted.yaml", include_str!("fixtures/cluster/hosted.yaml")),
        ("rule.yaml", include_str!("fixtures/cluster/rule.yaml")),
    ]);
    // The first gate is locked from v1.33 on, and the second is at its default and goes in v1.35.
    let flags = "--emulated-version=1.32 --runtime-config=admissionregistration.k8s.io/v1beta1=true \
        --feature-gates=SidecarContainers=false,SizeMemoryBackedVolumes=true,ComponentFlagz=true";
    let _servers = start_cluster(&root.path(""), 34, flags);
    for command in [
        "create --validate=false -f hosted.yaml",
        "wait --for=condition=Established -f hosted.yaml --selector=crd",
        "create --validate=false -f rule.yaml",
        "get --raw /apis/admissionregistration.k8s.io/v1beta1/validatingadmissionpolicies",
    ] {
        assert!(as_admin(&root.path(""), command), "{command}");
    }
    let next = check_live(&root, "--context admin");
    let cluster = &next.json()["clusters"][0];
    assert_eq!(
        [&cluster["from"], &cluster["to"], &cluster["emulated"]],
        ["v1.34.3", "v1.35", "v1.32"]
    );
    assert_eq!(cluster["managed"], true);
    let errors = [
        "SizeMemoryBackedVolumes",
        "apiserver_storage_db_total_size_in_bytes",
        "etcd_object_counts",
        "old",
    ];
    assert_eq!(Vec::from_iter(next.names("error")), errors, "{}", next.digest());
    assert_has(
        &next.stdout,
        &["no pod shows the flags of kube-controller-manager, kube-scheduler\""],
    );
    assert!(!next.digest().contains("requested-api"));
    let far = check_live(&root, "--context admin --to 1.37").digest();
    assert_has(
        &far,
        &["error emulated-version", "warning requested-api admissionregistration.k8s.io/v1beta1"],
    );
}

#[test]
#[ignore = "needs real kube-apiserver, kubectl, etcd and openssl binaries"]
fn a_live_cluster_is_read_as_far_as_the_user_may() {
    let root = folder(&[("objects.yaml", include_str!("fixtures/cluster/objects.yaml"))]);
    let servers = start_cluster(&root.path(""), 32, "--feature-gates=SidecarContainers=false");
    assert!(as_admin(&root.path(""), "create --validate=false -f objects.yaml"));
    let run = |user: &str| check_live(&root, &format!("--context {user} --to 1.33"));

    let admin = run("admin");
    assert_eq!((admin.code, &admin.json()["from"]), (Some(1), &"v1.32".into()));
    assert_eq!(
        admin.names("error"),
        ["AppArmor", "CPUManager", "SidecarContainers"].map(String::from).into()
    );
    let unread = ["skipped cluster:nodes/offline/configz", "skipped cluster:queries"];
    assert_has(&admin.digest(), &unread);
    assert_has(
        &admin.stdout,
        &["no pod shows the flags of kube-apiserver, kube-controller-manager,"],
    );

    let viewer = run("viewer");
    assert_eq!(viewer.names("error"), ["AppArmor".to_owned()].into());
    for hidden in
        ["cluster:metrics", "cluster:nodes", "cluster:kube-system/configmaps/kubelet-config"]
    {
        assert!(viewer.digest().contains(&format!("skipped {hidden}\n")), "{}", viewer.digest());
    }
    assert!(viewer.stdout.contains("Forbidden"));

    let nobody = run("nobody");
    assert!(nobody.code == Some(2) && nobody.stderr.contains("Forbidden"), "{}", nobody.stderr);

    drop(servers);
    assert_eq!(run("admin").code, Some(2));
}

/// Additions to a Pod, each with the key that a gate guards.
const POD_FIELDS: [(&str, &str); 6] = [
    ("hostUsers", "hostUsers: false"),
    ("hostnameOverride", "hostnameOverride: b"),
    ("restartPolicy", "initContainers: [{name: b, image: b, restartPolicy: Always}]"),
    ("reference", "volumes: [{name: b, image: {reference: b}}]"),
    ("schedulingGates", "schedulingGates: [{name: example.com/b}]"),
    ("searches", "dnsConfig: {searches: [.]}"),
];

#[test]
#[ignore = "needs real kube-apiserver, kubectl, etcd and openssl binaries"]
fn a_manifests_fields_fare_as_on_a_real_api_server() {
    let root =
        folder(&[("files/start.sh", "kube-apiserver --feature-gates=SidecarContainers=false\n")]);
    let _servers = start_cluster(&root.path(""), 32, "--feature-gates=SidecarContainers=false");
    let mut fates = std::collections::BTreeSet::new();
    for (key, fields) in POD_FIELDS {
        let spec = format!("spec:\n  containers: [{{name: a, image: a}}]\n  {fields}\n");
        root.write(
            "files/pod.yaml",
            format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\n{spec}"),
        );
        let create = "--kubeconfig=kubeconfig --context=admin --namespace=kube-system create \
            --dry-run=server --validate=strict --output=jsonpath={.spec} --filename=files/pod.yaml";
        let real = Run::of(root.program(kubectl()).args(create.split_whitespace()));
        // Every Pod has a `restartPolicy` of its own.
        let is_kept = real.stdout.matches(key).count() > usize::from(key == "restartPolicy");
        let fate = match real.code {
            Some(0) if is_kept => "",
            Some(0) => "warning",
            _ => "error",
        };
        let ours = check(root.path("files"), ". --to 1.32 -o json").digest();
        let severity = ours.lines().find_map(|line| Some(line.split_once(" gated-field")?.0));
        assert_eq!(severity.unwrap_or_default(), fate, "{fields}: {real:?}");
        fates.insert(fate);
    }
    assert_eq!(fates.len(), 3, "some work, some are dropped and some are refused");
}
