//! Start-up settings that are mostly right, so that one fault at a time decides the verdict.

use std::collections::{BTreeMap, BTreeSet};

use super::fields;
use super::real::Release;
use crate::common::Sandbox;

/// Flags that end the run early, or whose mere presence asks for others.
const NOT_ALONE: [&str; 4] = ["--help", "--version", "--oidc-", "--exit-on-lock-contention"];

/// Plugins that need a configuration file.
const CONFIGURED_PLUGINS: [&str; 2] = ["EventRateLimit", "ImagePolicyWebhook"];

/// Valid settings that need a gate in some release, each with the gate.
const KUBELET_FIELDS: [(&str, &str); 11] = [
    ("CustomCPUCFSQuotaPeriod", "cpuCFSQuotaPeriod: 50ms"),
    ("CustomCPUCFSQuotaPeriod", "cpuCFSQuotaPeriod: 100ms"),
    ("GracefulNodeShutdown", "shutdownGracePeriod: 30s"),
    ("GracefulNodeShutdown", "shutdownGracePeriod: 0s"),
    ("ImageMaximumGCAge", "imageMaximumGCAge: 48h"),
    ("KubeletCrashLoopBackOffMax", "crashLoopBackOff:\n  maxContainerRestartPeriod: 30s"),
    ("KubeletTracing", "tracing: {}"),
    ("LoggingBetaOptions", "logging:\n  format: json"),
    ("NodeLogQuery", "enableSystemLogQuery: true"),
    ("NodeSwap", "memorySwap:\n  swapBehavior: LimitedSwap"),
    ("RotateKubeletServerCertificate", "serverTLSBootstrap: true"),
];
const PROXY_FIELDS: [(&str, &str); 3] = [
    ("NFTablesProxyMode", "mode: nftables"),
    ("NFTablesProxyMode", "mode: iptables"),
    ("LoggingBetaOptions", "logging:\n  format: json"),
];

/// SplitMix64, so that a seed means the same mixes whatever the versions of the crates.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: usize, index: usize) -> Self {
        Self(((seed as u64) << 32) + index as u64)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ (mixed >> 31)) as usize % bound
    }

    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

/// The names that the tool knows, by kind, component and minor; with no minor, those of all.
pub struct Known(BTreeMap<(String, String, Option<u32>), BTreeSet<String>>);

impl Known {
    pub fn load() -> Self {
        let mut names: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
        for kind in ["gate", "kubeadm-gate", "flag", "admission-plugin", "api"] {
            for row in Sandbox::new().rows(&["export", "states", "--kind", kind]) {
                // A spreadsheet would take a flag for a formula, so its cell starts with a quote.
                let name = row["name"].trim_start_matches('\'');
                for minor in [row["version"]["v1.".len()..].parse().ok(), None] {
                    let key = (kind.to_owned(), row["component"].clone(), minor);
                    names.entry(key).or_default().insert(name.to_owned());
                }
            }
        }
        Self(names)
    }

    fn names(&self, kind: &str, component: &str, minor: Option<u32>) -> Vec<String> {
        self.0[&(kind.to_owned(), component.to_owned(), minor)].iter().cloned().collect()
    }
}

#[derive(Debug)]
pub struct Mix {
    pub program: &'static str,
    pub flags: Vec<String>,
    pub config: Option<String>,
}

struct Mixer<'a> {
    program: &'static str,
    release: &'a Release,
    known: &'a Known,
    dice: &'a mut Dice,
}

impl Mix {
    pub fn new(program: &'static str, release: &Release, known: &Known, dice: &mut Dice) -> Self {
        let mut mixer = Mixer { program, release, known, dice };
        let config = mixer.config();
        let flags = match program {
            // Without an exact version it would go online.
            "kubeadm" if config.is_none() => {
                [mixer.gate_flags(), vec![format!("--kubernetes-version={}", release.tag)]].concat()
            }
            "kubeadm" => Vec::new(),
            _ => [
                mixer.gate_flags(),
                mixer.other_flags(),
                mixer.version_flags(),
                mixer.lists(),
                mixer.values(),
            ]
            .concat(),
        };
        Self { program, flags, config }
    }

    pub fn arguments(&self) -> Vec<String> {
        let command =
            ["config", "images", "list"].into_iter().filter(|_| self.program == "kubeadm");
        let config = self.config.as_ref().map(|_| match self.program {
            "kube-apiserver" => "--encryption-provider-config=config.yaml",
            _ => "--config=config.yaml",
        });
        command.chain(config).map(String::from).chain(self.flags.clone()).collect()
    }
}

/// The name and the default, from the help's line on a switch, a number or a duration.
fn with_default(line: &str) -> Option<[&str; 2]> {
    let (head, text) = line.trim_start().split_once("  ")?;
    let (name, kind) = head.split_once(' ').unwrap_or((head, ""));
    let default = text.rsplit_once("(default ")?.1.split(')').next()?;
    let is_simple = kind.is_empty() || kind == "duration" || kind.starts_with("int");
    (name.starts_with("--") && is_simple && default.chars().all(char::is_alphanumeric))
        .then_some([name, default])
}

impl Mixer<'_> {
    /// Mostly one that the release has.
    fn name(&mut self, kind: &str, component: &str) -> String {
        let minor = (!self.dice.percent(10)).then_some(self.release.minor);
        self.dice.pick(&self.known.names(kind, component, minor))
    }

    fn gate(&mut self) -> String {
        let is_kubeadm = (self.program == "kubeadm") != self.dice.percent(2);
        match self.dice.percent(3) {
            true => self.dice.pick(&["NoSuchThing", "memoryqos"]).to_owned(),
            false => self.name(if is_kubeadm { "kubeadm-gate" } else { "gate" }, ""),
        }
    }

    fn gate_flags(&mut self) -> Vec<String> {
        let mut entries = Vec::new();
        for _ in 0..self.dice.below(3) {
            let values: &[&str] = match self.dice.percent(4) {
                true => &["yes", "tRUE", ""],
                false => &["true", "true", "True", "1", "false", "f"],
            };
            entries.push(format!("{}={}", self.gate(), self.dice.pick(values)));
        }
        let lists = if self.dice.percent(70) { vec![entries.join(",")] } else { entries };
        lists
            .iter()
            .filter(|list| !list.is_empty())
            .map(|list| format!("--feature-gates={list}"))
            .collect()
    }

    /// Flags at the default that the binary's help gives, and flags of other releases.
    fn other_flags(&mut self) -> Vec<String> {
        let (program, help) = (self.program, self.release.help(self.program, ""));
        let mut live: Vec<_> = help.lines().filter_map(with_default).collect();
        live.retain(|[name, _]| !NOT_ALONE.iter().any(|start| name.starts_with(start)));
        let mut flags = Vec::new();
        for _ in 0..self.dice.below(3) {
            let [name, value] = self.dice.pick(&live);
            let name = if self.dice.percent(10) {
                format!("--{}", name[2..].replace('-', "_"))
            } else {
                name.to_owned()
            };
            flags.push(format!("{name}={value}"));
        }
        if self.dice.percent(15) {
            let mut unlisted = self.known.names("flag", program, None);
            unlisted.retain(|name| !help.contains(&format!("  {name} ")));
            let flag = format!("{}=1", self.dice.pick(&unlisted));
            // No harmless value is known for a flag that is only hidden.
            flags
                .extend(self.release.help(program, &flag).contains("unknown flag").then_some(flag));
        }
        flags
    }

    fn version_flags(&mut self) -> Vec<String> {
        let (minor, mut flags) = (self.release.minor, Vec::new());
        if self.program != "kubelet" && self.dice.percent(15) {
            let shown = minor - self.dice.pick(&[1, 1, 1, 0, 2]);
            flags.push(format!("--show-hidden-metrics-for-version=1.{shown}"));
        }
        let can_emulate = minor > 30 && !matches!(self.program, "kubelet" | "kube-proxy");
        while self.dice.percent(if can_emulate && flags.is_empty() { 25 } else { 3 }) {
            let emulated = minor + 1 - self.dice.pick(&[1, 1, 2, 2, 2, 3, 0, 5]);
            let (before, after) = self.dice.pick(&[
                ("", ""),
                ("", ""),
                ("", ""),
                ("kube=", ""),
                ("v", ""),
                ("", ".0"),
                ("", ".2"),
            ]);
            flags.push(format!("--emulated-version={before}1.{emulated}{after}"));
        }
        flags
    }

    fn lists(&mut self) -> Vec<String> {
        let (program, mut flags) = (self.program, Vec::new());
        for verb in ["enable", "disable"].into_iter().filter(|_| program == "kube-apiserver") {
            let mut plugins: Vec<String> =
                (0..self.dice.below(3)).map(|_| self.name("admission-plugin", program)).collect();
            plugins.retain(|name| !CONFIGURED_PLUGINS.contains(&name.as_str()));
            plugins.extend(self.dice.percent(2).then(|| "noderestriction".to_owned()));
            let separator = if self.dice.percent(4) { ", " } else { "," };
            flags.extend(
                (!plugins.is_empty())
                    .then(|| format!("--{verb}-admission-plugins={}", plugins.join(separator))),
            );
        }
        while program == "kube-apiserver" && self.dice.percent(40) {
            let api = self.name("api", program);
            // Other flags need the stable versions to stay on.
            let off = if api.contains("alpha") || api.contains("beta") { "=false" } else { "=1" };
            let entry = match self.dice.percent(20) {
                true => self
                    .dice
                    .pick(&[
                        "api/all=true",
                        "api/beta=false",
                        "api/alpha=1",
                        "apps/v9=true",
                        "batch=true",
                        "batch/v1=yes",
                        "apps/v1/nopes=true",
                        "no.example/v1=false",
                    ])
                    .to_owned(),
                false => format!("{api}{}", self.dice.pick(&["=true", "=true", "", off])),
            };
            flags.push(format!("--runtime-config={entry}"));
        }
        flags
    }

    fn values(&mut self) -> Vec<String> {
        let choices = fields::flags(self.program);
        let flags = (!choices.is_empty() && self.dice.percent(40)).then(|| self.dice.pick(choices));
        flags.into_iter().flat_map(|it| it.split(' ')).map(String::from).collect()
    }

    fn config(&mut self) -> Option<String> {
        let (kind, fields): (&str, &[(&str, &str)]) = match self.program {
            "kubelet" => ("KubeletConfiguration", &KUBELET_FIELDS),
            "kube-proxy" => ("KubeProxyConfiguration", &PROXY_FIELDS),
            "kube-scheduler" => ("KubeSchedulerConfiguration", &[]),
            "kubeadm" => ("ClusterConfiguration", &[]),
            "kube-apiserver" if self.dice.percent(25) => {
                let heading =
                    "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration";
                return Some(format!("{heading}\n{}\n", self.dice.pick(&fields::ENCRYPTION)));
            }
            _ => return None,
        };
        if self.dice.percent(40) {
            return None;
        }
        let version = self.name("api", self.program) + if self.dice.percent(3) { "9" } else { "" };
        let mut text = format!("apiVersion: {version}\nkind: {kind}\n");
        let mut gates = BTreeSet::new();
        if self.program == "kubeadm" {
            text += &format!("kubernetesVersion: {}\n", self.release.tag);
        }
        if self.dice.percent(if fields.is_empty() { 80 } else { 40 }) {
            text += &format!("{}\n", self.dice.pick(fields::fields(self.program)));
        } else if !fields.is_empty() && self.dice.percent(80) {
            let (gate, field) = self.dice.pick(fields);
            text += &format!("{field}\n");
            gates.extend(self.dice.percent(50).then(|| gate.to_owned()));
        }
        if self.program != "kube-scheduler" && self.dice.percent(60) {
            gates.insert(self.gate());
        }
        text += if gates.is_empty() { "" } else { "featureGates:\n" };
        for gate in gates {
            let values: &[&str] = match self.dice.percent(6) {
                true => &["\"true\"", "tRUE", "1"],
                false => &["true", "true", "yes", "false", "False"],
            };
            text += &format!("  {gate}: {}\n", self.dice.pick(values));
        }
        Some(text)
    }
}
