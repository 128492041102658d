//! What a cluster is made of: a control plane and pools of nodes, each at its version.

use std::collections::BTreeSet;

use serde::Serialize;

use super::target::Versions;
use crate::input::span::Span;
use crate::model::{Minor, Version};
use crate::scan::Place;
use crate::scan::owner::Program;

#[derive(Clone, Debug, Default)]
pub struct Topology {
    /// A provider runs the control plane, so its gates and flags cannot be set.
    pub is_managed: bool,
    /// The earlier minor that a live API server behaves as.
    pub emulated: Option<Minor>,
    /// The `version` of `gates.toml`, where that is what the cluster is judged from.
    pub configured: Option<Stated>,
    /// What the files, or the API server, give as the control plane's version.
    pub control_planes: Vec<Stated>,
    /// Settings that only the control plane's own nodes get.
    pub control_plane_settings: Vec<Region>,
    pub pools: Vec<Pool>,
    pub requested_apis: Vec<RequestedApi>,
    /// For files that no cluster claims: the gates that any file of the run may turn on.
    pub gates_on_elsewhere: BTreeSet<String>,
}

/// A version, and where it is written.
#[derive(Clone, Debug)]
pub struct Stated {
    pub version: Version,
    pub place: Place,
}

/// Nodes whose kubelet, or kube-proxy, runs one version.
#[derive(Clone, Debug, Serialize)]
pub struct Pool {
    pub name: String,
    #[serde(skip)]
    pub program: Program,
    pub version: Version,
    #[serde(flatten)]
    pub place: Place,
    /// Settings that are known to be this pool's.
    #[serde(skip)]
    pub settings: Vec<Region>,
    /// Its file may describe another cluster than this one.
    #[serde(skip)]
    pub is_shared: bool,
}

/// A part of a file.
#[derive(Clone, Debug)]
pub struct Region {
    pub path: String,
    pub span: Span,
}

/// A deprecated API that a live cluster's clients use.
#[derive(Clone, Debug)]
pub struct RequestedApi {
    /// `group/version`.
    pub api: String,
    pub resource: String,
    pub removed_in: Minor,
    pub place: Place,
}

/// Upstream's policy lets nodes fall three minors behind from this one on, and two before it.
const WIDER_SKEW: Minor = Minor::new(1, 25);

impl Topology {
    /// The minor that an API server of this version behaves as, if it goes on emulating.
    pub fn served_at(&self, binary: Minor) -> Minor {
        let can_emulate = |it: &Minor| super::emulation::range(binary).contains(it);
        self.emulated.filter(can_emulate).unwrap_or(binary)
    }

    /// The pools that a hop would leave too far behind move to the version that it starts from.
    pub fn take_hop(&mut self, hop: Versions) {
        for pool in self.pools.iter_mut().filter(|pool| pool.newest_server() < hop.to.minor()) {
            pool.version = hop.running;
        }
    }
}

impl Pool {
    /// The newest API server that it may talk to.
    pub fn newest_server(&self) -> Minor {
        newest_server_for(self.version.minor())
    }

    /// `node pool gpu`, or `kube-proxy`.
    pub fn title(&self) -> String {
        match self.program {
            Program::Kubelet => format!("node pool {}", self.name),
            other => other.to_string(),
        }
    }
}

pub fn newest_server_for(node: Minor) -> Minor {
    node.plus(if node < WIDER_SKEW { 2 } else { 3 })
}
