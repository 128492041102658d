//! What an API server tells of the control plane, also where no pod shows it.

use anyhow::anyhow;
use serde_json::Value;

use super::Page;
use crate::check::RequestedApi;
use crate::input::samples::Sample;
use crate::read::value::yaml;
use crate::scan::{Live, Place};

pub const API_SERVER: &str = "kube-apiserver";
const COMPONENTS: [&str; 3] = [API_SERVER, "kube-controller-manager", "kube-scheduler"];

/// `/flagz` lists every flag, set or not. These are empty unless somebody set them.
const TELLING_FLAGS: [&str; 6] = [
    "feature-gates",
    "emulated-version",
    "runtime-config",
    "enable-admission-plugins",
    "disable-admission-plugins",
    "show-hidden-metrics-for-version",
];

const REQUESTED_APIS: &str = "apiserver_requested_deprecated_apis";

/// The components that none of these pods runs.
pub fn without_pods(pods: &str) -> Vec<&'static str> {
    let pods: Value = yaml(pods).unwrap_or_default();
    let list = |value: &'_ Value| value.as_array().cloned().unwrap_or_default();
    let containers: Vec<Value> =
        list(&pods["items"]).iter().flat_map(|pod| list(&pod["spec"]["containers"])).collect();
    let runs = |container: &Value, component: &str| {
        let program = container["command"][0].as_str().and_then(|it| it.rsplit('/').next());
        container["name"] == component || program == Some(component)
    };
    COMPONENTS.into_iter().filter(|it| !containers.iter().any(|one| runs(one, it))).collect()
}

/// The API server's own account of its flags, and a word on the components that stay hidden.
pub fn pages(live: &Live, hidden: &[&str]) -> Vec<Page> {
    let (mut pages, mut hidden, mut cause) = (Vec::new(), hidden.to_vec(), String::new());
    if hidden.contains(&API_SERVER) {
        match live.raw("/flagz").map(|page| command_line(&page)) {
            Ok(Some(command)) => {
                pages.push(Page::new("flagz", Ok(command)));
                hidden.retain(|component| *component != API_SERVER);
            }
            Ok(None) => cause = ", and /flagz has an unknown format".to_owned(),
            Err(error) => cause = format!(", and /flagz gave no answer ({error:#})"),
        }
    }
    if !hidden.is_empty() {
        let error = anyhow!("no pod shows the flags of {}{cause}", hidden.join(", "));
        pages.push(Page::new("control-plane", Err(error)));
    }
    pages
}

/// `/flagz` as the command that it stands for. The server picks the sign after a name at random,
/// puts lists in brackets, and writes a gate as `:Name=true`.
fn command_line(flagz: &str) -> Option<String> {
    let flags = flagz.lines().filter_map(|line| line.split_once([':', '=', ' ']));
    let flags: Vec<_> = flags.filter(|(name, _)| TELLING_FLAGS.contains(name)).collect();
    let mut command = (!flags.is_empty()).then(|| API_SERVER.to_owned())?;
    for (name, value) in flags {
        let entries = value.trim_matches([' ', '[', ']']).split(',');
        let value = Vec::from_iter(entries.map(|entry| entry.trim_start_matches(':'))).join(",");
        if !value.is_empty() {
            command += &format!(" \\\n  --{name}={value}");
        }
    }
    Some(command + "\n")
}

/// The deprecated APIs that clients have asked for since the server started.
pub fn requested_apis(metrics: &Page) -> Vec<RequestedApi> {
    let lines = metrics.text.as_deref().unwrap_or_default().lines();
    let request = |(number, line): (u32, &str)| {
        let sample = Sample::parse(line).ok().filter(|it| it.value != 0.0)?;
        let label = |name: &str| sample.label(name).map_or("", |label| label.value);
        let path = |names: [&str; 2]| names.map(label).join("/").trim_matches('/').to_owned();
        Some(RequestedApi {
            api: path(["group", "version"]),
            resource: path(["resource", "subresource"]),
            removed_in: label("removed_release").parse().ok()?,
            place: Place::on_line(&metrics.path, number),
        })
    };
    (1..)
        .zip(lines)
        .filter(|(_, line)| line.starts_with(REQUESTED_APIS))
        .filter_map(request)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flagz_is_read_with_each_of_its_separators() {
        for sign in [":", ": ", "=", " "] {
            let page = "kube-apiserver flags\n\nemulated-version~[1.32]\nruntime-config~\n\
                        feature-gates~:A=true,:B=false\nv~2\n";
            assert_eq!(
                command_line(&page.replace('~', sign)).unwrap(),
                "kube-apiserver \\\n  --emulated-version=1.32 \\\n  --feature-gates=A=true,B=false\n"
            );
        }
        assert_eq!(command_line("<html>"), None);
    }
}
