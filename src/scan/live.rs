//! A live cluster, asked through `kubectl get`, so that every way of logging in works.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::kubectl;
use crate::model::{Minor, Version};

#[derive(Debug)]
pub struct Live {
    /// What kubectl is given before its command.
    options: Vec<OsString>,
    version: OnceLock<ServerVersion>,
}

#[derive(Clone, Debug)]
pub struct ServerVersion {
    pub binary: Version,
    /// An earlier minor that it behaves as.
    pub emulated: Option<Minor>,
    /// With any vendor's suffix, as in `v1.33.5-eks-1552ad0`.
    pub tag: String,
}

impl Live {
    pub fn new(kubeconfig: Option<PathBuf>, context: Option<String>, user: Option<String>) -> Self {
        let kubeconfig =
            kubeconfig.into_iter().flat_map(|path| ["--kubeconfig".into(), path.into()]);
        let named = [("context", context), ("as", user)].into_iter();
        let named = named.filter_map(|(flag, value)| Some(format!("--{flag}={}", value?).into()));
        Self { options: kubeconfig.chain(named).collect(), version: OnceLock::new() }
    }

    pub fn version(&self) -> Result<&ServerVersion> {
        let read = || -> Result<ServerVersion> {
            let answer: serde_json::Value = serde_json::from_str(&self.raw("/version")?)?;
            let tag = answer["gitVersion"].as_str().context("the answer has no gitVersion")?;
            let binary: Version = tag.parse()?;
            let parts = answer["emulationMajor"].as_str().zip(answer["emulationMinor"].as_str());
            let emulated = parts.and_then(|(major, minor)| format!("{major}.{minor}").parse().ok());
            let emulated = emulated.filter(|it| *it != binary.minor());
            Ok(ServerVersion { binary, emulated, tag: tag.to_owned() })
        };
        if let Some(known) = self.version.get() {
            return Ok(known);
        }
        let version = read().context("cannot get the cluster's version")?;
        Ok(self.version.get_or_init(|| version))
    }

    /// What the API server answers at a path.
    pub fn raw(&self, path: &str) -> Result<String> {
        // A kuberc may give `get` a default output, which `--raw` refuses.
        self.get(&["--raw", path, "--output="])
    }

    pub fn get(&self, arguments: &[&str]) -> Result<String> {
        let arguments = ["get"].iter().chain(arguments).map(OsString::from);
        kubectl::run(self.options.iter().cloned().chain(arguments))
    }
}
