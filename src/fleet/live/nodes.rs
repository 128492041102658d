//! A live cluster's nodes: their pools, and their kubelets' configurations.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use serde_json::Value;

use super::{Page, name_of, objects};
use crate::check::{Pool, Region};
use crate::fleet::words::WORDS;
use crate::model::Version;
use crate::scan::owner::Program;
use crate::scan::{Live, Place};

/// Each node costs a request, and the nodes of a pool are alike.
const MAX_NODES: usize = 200;

pub fn list(live: &Live) -> Result<Vec<Value>> {
    objects(live, &["nodes"])
}

pub fn label_names(node: &Value) -> impl Iterator<Item = &str> {
    node["metadata"]["labels"].as_object().into_iter().flat_map(|it| it.keys()).map(String::as_str)
}

/// The nodes that share a pool's label and a minor. Without a label, the first node names them.
pub fn pools(nodes: &[Value]) -> Vec<Pool> {
    let mut pools = BTreeMap::new();
    for node in nodes {
        let version = node["status"]["nodeInfo"]["kubeletVersion"].as_str();
        let Some(version) = version.and_then(|it| it.parse::<Version>().ok()) else { continue };
        let labels = &node["metadata"]["labels"];
        let label = WORDS.providers.pool_labels.iter().find_map(|label| labels[label].as_str());
        let pool = pools.entry((label, version.minor())).or_insert_with(|| Pool {
            name: label.map_or_else(|| format!("of {}", name_of(node)), str::to_owned),
            program: Program::Kubelet,
            version,
            place: Place::on_line(&format!("cluster:nodes/{}", name_of(node)), 1),
            settings: Vec::new(),
            is_shared: false,
        });
        pool.version = pool.version.min(version);
        let path = format!("cluster:{}", configz_path(node));
        pool.settings.push(Region { path, span: 0..usize::MAX });
    }
    pools.into_values().collect()
}

fn configz_path(node: &Value) -> String {
    format!("nodes/{}/configz", name_of(node))
}

pub fn pages(live: &Live, nodes: &[Value]) -> Vec<Page> {
    let configz = |node: &Value| {
        let url = format!("/api/v1/nodes/{}/proxy/configz", name_of(node));
        Page::new(&configz_path(node), live.raw(&url))
    };
    let mut pages: Vec<Page> = nodes.par_iter().take(MAX_NODES).map(configz).collect();
    if let Some(left @ 1..) = nodes.len().checked_sub(MAX_NODES) {
        pages.push(Page::new("nodes", Err(anyhow!("{left} nodes past the limit of {MAX_NODES}"))));
    }
    pages
}
