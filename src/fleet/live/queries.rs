//! The queries that a cluster holds: PrometheusRules, and Grafana's dashboards.

use anyhow::anyhow;
use serde_json::{Value, json};

use super::{Page, name_of, objects};
use crate::scan::Live;

const RULES: [&str; 2] = ["prometheusrules.monitoring.coreos.com", "--all-namespaces"];

/// The label is the one that Grafana's sidecar looks for.
const DASHBOARDS: [&str; 3] = ["configmaps", "--all-namespaces", "--selector=grafana_dashboard"];

/// What kubectl says of a kind that is not installed.
const NO_SUCH_KIND: &str = "doesn't have a resource type";

pub fn pages(live: &Live) -> Vec<Page> {
    let mut pages = Vec::new();
    let (rules, dashboards) = rayon::join(|| objects(live, &RULES), || objects(live, &DASHBOARDS));
    match rules {
        Ok(rules) => pages.extend(rules.iter().map(rule)),
        Err(error) if error.to_string().contains(NO_SUCH_KIND) => {}
        Err(error) => pages.push(Page::new("prometheusrules", Err(error))),
    }
    match dashboards {
        Ok(config_maps) => pages.extend(config_maps.iter().flat_map(dashboards_in)),
        Err(error) => pages.push(Page::new("dashboards", Err(error))),
    }
    if pages.is_empty() {
        let why = "the cluster has no PrometheusRule and no dashboard, so no metric was checked";
        pages.push(Page::new("queries", Err(anyhow!(why))));
    }
    pages
}

fn path_of(object: &Value, kind: &str) -> String {
    let namespace = object["metadata"]["namespace"].as_str().unwrap_or_default();
    format!("{namespace}/{kind}/{}", name_of(object))
}

/// Without its metadata, where `kubectl apply` keeps a copy of every query.
fn rule(rule: &Value) -> Page {
    let bare =
        json!({"apiVersion": rule["apiVersion"], "kind": rule["kind"], "spec": rule["spec"]});
    Page::new(&format!("{}.json", path_of(rule, "prometheusrules")), Ok(format!("{bare:#}")))
}

fn dashboards_in(config_map: &Value) -> Vec<Page> {
    let path = path_of(config_map, "configmaps");
    let page = |(key, text): (&String, &Value)| {
        Page::new(&format!("{path}/{key}"), Ok(text.as_str().unwrap_or_default().to_owned()))
    };
    let mut pages: Vec<Page> =
        config_map["data"].as_object().into_iter().flatten().map(page).collect();
    if let Some(packed) = config_map.get("binaryData") {
        let bare = json!({"kind": "ConfigMap", "binaryData": packed});
        pages.push(Page::new(&format!("{path}.json"), Ok(format!("{bare:#}"))));
    }
    pages
}
