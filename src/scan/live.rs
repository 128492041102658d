//! Reads a live cluster through `kubectl get`, so that every way of logging in works.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::kubectl;
use super::scanned::Scan;
use super::scanner::Scanner;
use crate::input::text;
use crate::model::{Project, Version};

/// Each node costs a request, and the nodes of a pool are alike.
const MAX_NODES: usize = 200;

/// Requests spend their time waiting, so more run at once than there are cores.
const PARALLEL_REQUESTS: usize = 8;

const CONFIG_MAPS: [&str; 4] =
    ["kubeadm-config", "kubelet-config", "kube-proxy", "kube-proxy-config"];

#[derive(Debug)]
pub struct Live {
    /// What kubectl is given before its command.
    options: Vec<OsString>,
    version: OnceLock<ServerVersion>,
}

#[derive(Clone, Copy, Debug)]
pub struct ServerVersion {
    binary: Version,
    /// The emulated version, or the binary's.
    pub behaves_as: Version,
}

/// One `kubectl get`, and the path under which its findings appear.
struct KubectlGet {
    path: String,
    arguments: Vec<String>,
}

impl KubectlGet {
    fn new(path: &str, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Self { path: format!("cluster:{path}"), arguments }
    }

    fn config_map(name: &str) -> Self {
        let arguments =
            ["configmap", name, "--namespace=kube-system", "--ignore-not-found", "--output=yaml"];
        Self::new(&format!("kube-system/configmaps/{name}"), &arguments)
    }

    fn configz(node: &str) -> Self {
        let url = format!("/api/v1/nodes/{node}/proxy/configz");
        Self::new(&format!("nodes/{node}/configz"), &["--raw", &url])
    }
}

impl Live {
    pub fn new(kubeconfig: Option<PathBuf>, context: Option<String>, user: Option<String>) -> Self {
        let kubeconfig =
            kubeconfig.into_iter().flat_map(|path| ["--kubeconfig".into(), path.into()]);
        let named = [("context", context), ("as", user)].into_iter();
        let named = named.filter_map(|(flag, value)| Some(format!("--{flag}={}", value?).into()));
        Self { options: kubeconfig.chain(named).collect(), version: OnceLock::new() }
    }

    pub fn version(&self) -> Result<ServerVersion> {
        let read = || -> Result<ServerVersion> {
            let answer: serde_json::Value =
                serde_json::from_str(&self.get(&["--raw", "/version"])?)?;
            let binary: Version =
                answer["gitVersion"].as_str().context("the answer has no gitVersion")?.parse()?;
            let parts = answer["emulationMajor"].as_str().zip(answer["emulationMinor"].as_str());
            let emulated = parts.and_then(|(major, minor)| format!("{major}.{minor}").parse().ok());
            let emulated = emulated.filter(|it: &Version| it.minor() != binary.minor());
            Ok(ServerVersion { binary, behaves_as: emulated.unwrap_or(binary) })
        };
        if let Some(known) = self.version.get() {
            return Ok(*known);
        }
        let version = read().context("cannot get the cluster's version")?;
        Ok(*self.version.get_or_init(|| version))
    }

    /// Whatever the cluster refuses to show is listed as skipped.
    pub fn scan(&self, project: &Project, scanner: &Scanner) -> Result<Scan> {
        let mut scan = Scan::default();
        let requests = if project.is_kubernetes() {
            self.control_plane(&mut scan)
        } else {
            vec![KubectlGet::new("pods", &["pods", "--all-namespaces", "--output=yaml"])]
        };
        let read = |request: &KubectlGet| match self.get(&request.arguments)? {
            answer if answer.trim().is_empty() => Ok(Scan::default()),
            answer => scanner.text(&request.path, text::Decoded { text: answer, is_utf8: true }),
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_REQUESTS).build()?;
        let results: Vec<Result<Scan>> = pool.install(|| requests.par_iter().map(read).collect());
        for (request, result) in requests.iter().zip(results) {
            match result {
                Ok(part) => scan.extend(part),
                Err(error) => scan.skip(&request.path, format!("{error:#}")),
            }
        }
        Ok(scan)
    }

    fn control_plane(&self, scan: &mut Scan) -> Vec<KubectlGet> {
        let mut requests = vec![
            KubectlGet::new(
                "kube-system/pods",
                &["pods", "--namespace=kube-system", "--output=yaml"],
            ),
            KubectlGet::new("metrics", &["--raw", "/metrics"]),
        ];
        requests.extend(CONFIG_MAPS.map(KubectlGet::config_map));
        // An older kubeadm puts the version into the name.
        match self.version() {
            Ok(version) => {
                let name = format!("kubelet-config-{}", version.binary.minor().digits());
                requests.push(KubectlGet::config_map(&name));
            }
            Err(error) => scan.skip("cluster:version", format!("{error:#}")),
        }
        match self.get(&["nodes", "--output=name"]) {
            Ok(names) => {
                let mut nodes = names.lines().filter_map(|line| line.strip_prefix("node/"));
                requests.extend(nodes.by_ref().take(MAX_NODES).map(KubectlGet::configz));
                if let left @ 1.. = nodes.count() {
                    scan.skip(
                        "cluster:nodes",
                        format!("{left} nodes past the limit of {MAX_NODES}"),
                    );
                }
            }
            Err(error) => scan.skip("cluster:nodes", format!("{error:#}")),
        }
        requests
    }

    fn get(&self, arguments: &[impl AsRef<str>]) -> Result<String> {
        let arguments = arguments.iter().map(AsRef::as_ref);
        // A kuberc may give `get` a default output, which `--raw` refuses.
        let no_output = arguments.clone().any(|it| it == "--raw").then_some("--output=");
        let arguments = ["get"].into_iter().chain(arguments).chain(no_output).map(OsString::from);
        kubectl::run(self.options.iter().cloned().chain(arguments))
    }
}
