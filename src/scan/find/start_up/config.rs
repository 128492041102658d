//! The configuration files that components read: their `apiVersion`, and their fields.

use super::carrier::Name;
use crate::scan::mentions::is_dynamic;
use crate::scan::owner::context::Context;
use crate::scan::owner::{Owner, Program};
use crate::scan::start_up::{ConfigFile, Item, ItemValue, scope};
use crate::scan::syntax::scalar::Scalar;
use crate::scan::syntax::tree::{Node, NodeShape};
use crate::scan::usage::Site;

/// A component's group has other kinds too, such as `CredentialProviderConfig`, in other versions.
const KINDS: [(&str, &str, Program); 8] = [
    ("kubelet.config.k8s.io/", "KubeletConfiguration", Program::Kubelet),
    ("kubeproxy.config.k8s.io/", "KubeProxyConfiguration", Program::KubeProxy),
    ("kubescheduler.config.k8s.io/", "KubeSchedulerConfiguration", Program::KubeScheduler),
    ("kubeadm.k8s.io/", "ClusterConfiguration", Program::Kubeadm),
    ("kubeadm.k8s.io/", "InitConfiguration", Program::Kubeadm),
    ("kubeadm.k8s.io/", "JoinConfiguration", Program::Kubeadm),
    ("kubeadm.k8s.io/", "ResetConfiguration", Program::Kubeadm),
    ("kubeadm.k8s.io/", "UpgradeConfiguration", Program::Kubeadm),
];

/// No field that needs a gate lies deeper.
const DEEPEST_FIELD: usize = 4;

pub fn read(map: &Node, outer: Context) -> Option<ConfigFile> {
    let kind = map.text_of("kind")?;
    let &(group, _, program) = KINDS.iter().find(|(_, known, _)| *known == kind)?;
    let version = map.get("apiVersion").and_then(Node::scalar);
    let version = version.filter(|version| !is_dynamic(&version.text));
    if version.is_some_and(|version| !version.text.starts_with(group)) {
        return None;
    }
    let mut fields = Vec::new();
    if matches!(program, Program::Kubelet | Program::KubeProxy) {
        collect(map, "", DEEPEST_FIELD, &mut fields);
    }
    let api_version = version.map(|version| Item {
        site: Site::at(version.span.clone()),
        name: version.text.to_string(),
        value: ItemValue::Missing,
    });
    // Other projects build schedulers of their own, from a release of their own choice.
    let sure =
        !matches!(outer.owner.program, Program::Project(_)) || program != Program::KubeScheduler;
    Some(ConfigFile {
        owner: Owner { program, sure },
        scope: scope(map.span()?),
        api_version,
        fields,
        open: outer.templated,
    })
}

/// The part of a kubelet's file that an installer takes under a key. Only extra fields are known to
/// reach the file as they are, with no gate added for them.
pub fn part(key: &Name, map: &Node, owner: Owner, context: Context) -> Option<ConfigFile> {
    let is_part = !map.entries().is_empty() && map.get("kind").is_none() && key.says_fields();
    if !is_part || owner.program != Program::Kubelet {
        return None;
    }
    let mut fields = Vec::new();
    collect(map, "", DEEPEST_FIELD, &mut fields);
    let open = context.templated || !owner.sure || !key.says_extra();
    Some(ConfigFile { owner, scope: scope(map.span()?), api_version: None, fields, open })
}

fn collect(map: &Node, prefix: &str, depth: usize, fields: &mut Vec<Item>) {
    for (key, value) in map.entries().iter().filter(|(key, _)| key.text != "featureGates") {
        let path = format!("{prefix}{}", key.text);
        if depth > 1 {
            collect(value, &format!("{path}."), depth - 1, fields);
        }
        fields.push(field(path, key, value));
    }
}

pub fn field(name: String, key: &Scalar, value: &Node) -> Item {
    let entry = key.whole().start..value.span().map_or(0, |span| span.end).max(key.whole().end);
    let site = Site {
        entry,
        value: value.scalar().map(|it| it.span.clone()),
        ..Site::at(key.span.clone())
    };
    let value = match &value.shape {
        _ if is_dynamic(&name) => ItemValue::Unknown,
        NodeShape::Scalar(text) if is_dynamic(&text.text) => ItemValue::Unknown,
        NodeShape::Scalar(text) if text.quote.is_some() => ItemValue::Quoted(text.text.to_string()),
        NodeShape::Scalar(text) if matches!(&*text.text, "" | "~" | "null") => ItemValue::Missing,
        NodeShape::Scalar(text) => ItemValue::Plain(text.text.to_string()),
        NodeShape::List(items) => ItemValue::Collection { is_empty: items.is_empty() },
        NodeShape::Map(entries) => ItemValue::Collection { is_empty: entries.is_empty() },
    };
    Item { site, name, value }
}
