//! Reads a live cluster through `kubectl get`, so that every way of logging in works.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;

use super::scanned::Scan;
use super::scanner::Scanner;
use crate::input::text;
use crate::model::{Minor, Project};

const TIMEOUT: &str = "--request-timeout=30s";

/// Each node costs a request, and the nodes of a pool are alike.
const MAX_NODES: usize = 200;

/// Requests spend their time waiting, so more run at once than there are cores.
const PARALLEL_REQUESTS: usize = 8;

const CONFIG_MAPS: [&str; 3] = ["kubeadm-config", "kubelet-config", "kube-proxy"];

#[derive(Debug)]
pub struct Cluster {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

/// One `kubectl get`, and the path under which its findings appear.
struct Request {
    path: String,
    arguments: Vec<String>,
}

impl Request {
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

impl Cluster {
    pub fn version(&self) -> Result<Minor> {
        let read = || -> Result<Minor> {
            let answer: serde_json::Value =
                serde_json::from_str(&self.get(&["--raw", "/version"])?)?;
            Ok(answer["gitVersion"].as_str().context("the answer has no gitVersion")?.parse()?)
        };
        read().context("cannot get the cluster's version")
    }

    /// Whatever the cluster refuses to show is listed as skipped.
    pub fn scan(&self, project: &Project, scanner: &Scanner) -> Result<Scan> {
        let mut scan = Scan::default();
        let requests = if project.is_kubernetes() {
            self.control_plane(&mut scan)
        } else {
            vec![Request::new("pods", &["pods", "--all-namespaces", "--output=yaml"])]
        };
        let read = |request: &Request| match self.get(&request.arguments)? {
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

    fn control_plane(&self, scan: &mut Scan) -> Vec<Request> {
        let mut requests = vec![
            Request::new("kube-system/pods", &["pods", "--namespace=kube-system", "--output=yaml"]),
            Request::new("metrics", &["--raw", "/metrics"]),
        ];
        requests.extend(CONFIG_MAPS.map(Request::config_map));
        match self.get(&["nodes", "--output=name"]) {
            Ok(names) => {
                let mut nodes = names.lines().filter_map(|line| line.strip_prefix("node/"));
                requests.extend(nodes.by_ref().take(MAX_NODES).map(Request::configz));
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

    fn get(&self, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<String> {
        let mut kubectl = Command::new("kubectl");
        if let Some(path) = &self.kubeconfig {
            kubectl.arg("--kubeconfig").arg(path);
        }
        kubectl.args(self.context.iter().map(|name| format!("--context={name}")));
        kubectl.args(["get", TIMEOUT]).args(arguments).stdin(Stdio::null());
        let output = kubectl.output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!("--cluster runs kubectl, which is not on the PATH"),
            _ => anyhow!("cannot run kubectl: {error}"),
        })?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            match complaint.lines().rfind(|line| !line.trim().is_empty()) {
                Some(line) => bail!("kubectl: {}", line.trim()),
                None => bail!("kubectl ended with {}", output.status),
            }
        }
        text::decode(output.stdout)
    }
}
