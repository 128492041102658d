//! The lines of a `/metrics` page.

use anyhow::{Context, Result};

/// Series that only one component serves, by prefix.
const COMPONENTS: [(&str, &str); 6] = [
    ("scheduler_", "kube-scheduler"),
    ("kubelet_", "kubelet"),
    ("kubeproxy_", "kube-proxy"),
    ("node_collector_", "kube-controller-manager"),
    ("apiserver_request_", "kube-apiserver"),
    ("etcd_request_", "kube-apiserver"),
];

pub struct Sample<'l> {
    pub series: &'l str,
    pub labels: Vec<Label<'l>>,
    pub value: f64,
}

pub struct Label<'l> {
    pub name: &'l str,
    pub value: &'l str,
    /// Where the value starts in the line.
    pub offset: usize,
}

/// The component that a page with these series comes from.
pub fn component<'n>(series: impl Iterator<Item = &'n str> + Clone) -> Option<&'static str> {
    let serves = |prefix: &str| series.clone().any(|name| name.starts_with(prefix));
    COMPONENTS.iter().find(|(prefix, _)| serves(prefix)).map(|(_, component)| *component)
}

impl<'l> Sample<'l> {
    pub fn parse(line: &'l str) -> Result<Self> {
        let sample = line.trim_start();
        let (series, mut rest) =
            sample.split_at(sample.find(['{', ' ', '\t']).unwrap_or(sample.len()));
        let mut labels = Vec::new();
        if let Some(inside) = rest.trim_start().strip_prefix('{') {
            rest = inside.trim_start();
            while !rest.starts_with('}') {
                let (name, quoted) = rest
                    .split_once("=\"")
                    .context("a sample's labels do not end; is the file cut short?")?;
                let mut escaped = false;
                let closes = |c: char| {
                    let is_end = c == '"' && !escaped;
                    escaped = c == '\\' && !escaped;
                    is_end
                };
                let (value, after) = quoted
                    .split_once(closes)
                    .context("a label's value has no closing quote; is the file cut short?")?;
                labels.push(Label { name: name.trim(), value, offset: line.len() - quoted.len() });
                rest = after.trim_start_matches([',', ' ']);
            }
            rest = &rest[1..];
        }
        let value = rest.split_whitespace().next().and_then(|number| number.parse().ok());
        let value = value.context("not a sample: a series and a number were expected")?;
        Ok(Self { series, labels, value })
    }

    pub fn label(&self, name: &str) -> Option<&Label<'l>> {
        self.labels.iter().find(|label| label.name == name)
    }
}
