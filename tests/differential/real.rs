//! Asks a real binary whether it would start, without starting it: with no network, with no
//! privileges, and with a last flag that stops it once it has accepted the others.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

use super::mix::Mix;

pub const PROGRAMS: [&str; 6] = [
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kubelet",
    "kube-proxy",
    "kubeadm",
];

const TLS: &str = "--tls-cert-file=cert.pem --tls-private-key-file=key.pem";

pub struct Release {
    pub minor: u32,
    pub tag: String,
    /// The binaries and their files, where any user may read them.
    folder: TempDir,
    helps: RefCell<HashMap<[String; 2], String>>,
}

impl Release {
    pub fn all() -> Vec<Self> {
        let servers =
            std::env::var_os("GATES_KUBE_APISERVERS").expect("see .ci/install-kubernetes");
        std::env::split_paths(&servers).map(|server| Self::beside(&server)).collect()
    }

    fn beside(server: &Path) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for program in PROGRAMS {
            let (from, to) = (server.with_file_name(program), folder.path().join(program));
            fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop)).unwrap();
        }
        let request =
            "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test";
        let openssl =
            Command::new("openssl").args(request.split(' ')).current_dir(&folder).output();
        assert!(openssl.unwrap().status.success());
        fs::set_permissions(folder.path().join("key.pem"), Permissions::from_mode(0o644)).unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
        let version = Command::new(server).arg("--version").output().unwrap().stdout;
        let tag = String::from_utf8(version).unwrap().trim().replace("Kubernetes ", "");
        let minor = tag.split('.').nth(1).unwrap().parse().unwrap();
        Self { minor, tag, folder, helps: RefCell::default() }
    }

    fn run<'a>(&self, program: &str, arguments: impl IntoIterator<Item = &'a str>) -> Output {
        let is_root = self.folder.path().metadata().unwrap().uid() == 0;
        let confined = match is_root {
            true => "60 unshare --net setpriv --reuid=65534 --regid=65534 --clear-groups",
            false => "60 unshare --net --user --map-current-user",
        };
        let mut command = Command::new("timeout");
        command.args(confined.split(' ')).arg(self.folder.path().join(program)).args(arguments);
        command.current_dir(&self.folder).output().unwrap()
    }

    /// Both streams of `PROGRAM FLAG --help`.
    pub fn help(&self, program: &str, flag: &str) -> String {
        let mut helps = self.helps.borrow_mut();
        let ask =
            || said(&self.run(program, [flag, "--help"].into_iter().filter(|it| !it.is_empty())));
        helps.entry([program, flag].map(String::from)).or_insert_with(ask).clone()
    }

    /// Why the program refuses the mix, if it does.
    pub fn refusal(&self, mix: &Mix) -> Option<String> {
        let (ending, acceptance) = match mix.program {
            "kube-apiserver" => (
                format!(
                    "{TLS} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
                     --service-account-key-file=key.pem --service-account-signing-key-file=key.pem \
                     --service-account-issuer=https://issuer.invalid --service-cluster-ip-range=10.0.0.0/24 \
                     --etcd-servers=https://127.0.0.1:1 --etcd-cafile=/accepted"
                ),
                Some("open /accepted"),
            ),
            "kube-controller-manager" => {
                ("--secure-port=0 --kubeconfig=/accepted".into(), Some("stat /accepted"))
            }
            "kube-scheduler" => (
                "--secure-port=0 --master=http://127.0.0.1:1 --write-config-to=/dev/null".into(),
                None,
            ),
            "kubelet" => (
                format!("{TLS} --exit-on-lock-contention --kubeconfig=/missing"),
                Some("no lock file specified"),
            ),
            "kube-proxy" => ("--write-config-to=/dev/null".into(), None),
            _ => (String::new(), None),
        };
        let config = self.folder.path().join("config.yaml");
        fs::write(&config, mix.config.as_deref().unwrap_or_default()).unwrap();
        fs::set_permissions(&config, Permissions::from_mode(0o644)).unwrap();
        let arguments = mix.arguments();
        let output = self.run(
            mix.program,
            arguments.iter().map(String::as_str).chain(ending.split_whitespace()),
        );
        assert!(!matches!(output.status.code(), Some(124..=127)), "{mix:?}: {}", said(&output));
        let text = said(&output);
        let accepted = acceptance.map_or(output.status.success(), |words| text.contains(words));
        let is_cause =
            |line: &&str| ["E", "F", "err", "panic"].iter().any(|it| line.starts_with(it));
        (!accepted)
            .then(|| text.lines().rfind(is_cause).unwrap_or(&text).chars().take(400).collect())
    }
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}
