//! What a live cluster shows of itself. Whatever it refuses to show is listed as not read.

mod control_plane;
mod nodes;
mod queries;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::Value;

use crate::check::{Stated, Topology};
use crate::fleet::words::WORDS;
use crate::input::text::Decoded;
use crate::model::{Project, Skipped};
use crate::scan::{Live, Place, Scan, Scanner};

/// Requests spend their time waiting, so more run at once than there are cores.
const PARALLEL_REQUESTS: usize = 8;

const CONFIG_MAPS: [&str; 4] =
    ["kubeadm-config", "kubelet-config", "kube-proxy", "kube-proxy-config"];

/// A text from the cluster, or why there is none.
struct Page {
    /// Where its findings appear, as in `cluster:kube-system/pods`.
    path: String,
    text: Result<String>,
}

impl Page {
    fn new(path: &str, text: Result<String>) -> Self {
        Self { path: format!("cluster:{path}"), text }
    }
}

/// Adds the cluster's versions, pools and requests to `topology`.
pub fn read(
    live: &Live,
    project: &Project,
    scanner: &Scanner,
    topology: &mut Topology,
) -> Result<Scan> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_REQUESTS).build()?;
    let pages = threads.install(|| -> Result<_> {
        let mut pages = match project.is_kubernetes() {
            true => components(live, topology)?,
            false => {
                vec![Page::new("pods", live.get(&["pods", "--all-namespaces", "--output=yaml"]))]
            }
        };
        pages.extend(queries::pages(live));
        Ok(pages)
    })?;
    let scan_page = |Page { path, text }: Page| {
        let scan = text.and_then(|text| match text.trim() {
            "" => Ok(Scan::default()),
            _ => scanner.text(&path, Decoded { text, is_utf8: true }),
        });
        scan.unwrap_or_else(|error| Scan {
            skipped: vec![Skipped { path, reason: format!("{error:#}") }],
            ..Scan::default()
        })
    };
    let mut scan = Scan::default();
    for part in pages.into_par_iter().map(scan_page).collect::<Vec<_>>() {
        scan.extend(part);
    }
    scan.or_nothing_read("the cluster")
}

fn components(live: &Live, topology: &mut Topology) -> Result<Vec<Page>> {
    let version = live.version()?;
    let pods = live.get(&["pods", "--namespace=kube-system", "--output=yaml"]);
    let hidden = control_plane::without_pods(pods.as_deref().unwrap_or_default());
    let metrics = Page::new("metrics", live.raw("/metrics"));
    let nodes = nodes::list(live);
    let marks = nodes.iter().flatten().flat_map(nodes::label_names).chain([version.tag.as_str()]);
    let has_provider =
        marks.into_iter().any(|mark| WORDS.providers.live.iter().any(|it| mark.contains(it)));

    topology.is_managed |= has_provider && hidden.contains(&control_plane::API_SERVER);
    topology.emulated = version.emulated;
    let place = Place::on_line("cluster:version", 1);
    topology.control_planes = vec![Stated { version: version.binary, place }];
    topology.requested_apis = control_plane::requested_apis(&metrics);

    let mut pages = vec![Page::new("kube-system/pods", pods), metrics];
    pages.extend(control_plane::pages(live, &hidden));
    // An older kubeadm puts the version into the name.
    let versioned = format!("kubelet-config-{}", version.binary.minor().digits());
    let names = [&CONFIG_MAPS[..], &[&versioned]].concat();
    pages.par_extend(names.par_iter().map(|name| config_map(live, name)));
    match nodes {
        Ok(nodes) => {
            topology.pools = nodes::pools(&nodes);
            pages.extend(nodes::pages(live, &nodes));
        }
        Err(error) => pages.push(Page::new("nodes", Err(error))),
    }
    Ok(pages)
}

fn config_map(live: &Live, name: &str) -> Page {
    let arguments =
        ["configmap", name, "--namespace=kube-system", "--ignore-not-found", "--output=yaml"];
    Page::new(&format!("kube-system/configmaps/{name}"), live.get(&arguments))
}

/// The objects that `kubectl get` lists.
fn objects(live: &Live, arguments: &[&str]) -> Result<Vec<Value>> {
    let answer = live.get(&[arguments, &["--output=json"]].concat())?;
    let mut list: Value = serde_json::from_str(&answer)?;
    Ok(serde_json::from_value(list["items"].take())?)
}

fn name_of(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap_or_default()
}
