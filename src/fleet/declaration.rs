//! The Kubernetes version that a file says its cluster runs.

use std::sync::LazyLock;

use regex::Regex;

use crate::input::text::line_of;
use crate::model::Version;
use crate::regexes::pattern;
use crate::scan::owner::words::squash;

/// Keys and variables, in lower case and without punctuation.
const KEYS: &str = "kubernetesversion kubeversion k8sversion clusterversion controlplaneversion \
    k3sversion k3sreleaseversion rke2version kubeadmversion minmasterversion masterversion \
    orchestratorversion";

/// What may stand in front of a key. `minKubernetesVersion` and its like declare nothing.
const PREFIXES: &str = "install cluster eks aks gke talos kubeadm kops rke";

/// Keys that other programs have too, so the file must speak of one of `PLATFORMS`.
const COMMON_KEYS: [&str; 2] = ["clusterversion", "masterversion"];
const PLATFORMS: [&str; 5] = ["kube", "k8s", "eks", "aks", "gke"];

/// Keys whose `version` is the cluster's.
const PARENTS: [&str; 3] = ["kubernetes", "k8s", "topology"];

/// Images whose tag is the cluster's version. A scheduler or a kube-proxy may run another.
const IMAGES: [&str; 5] =
    ["kube-apiserver:", "/kubelet:", "kindest/node:", "rancher/k3s:", "/hyperkube:"];

/// Programs whose `--kubernetes-version` makes a cluster. A linter's only validates against one.
const INSTALLERS: [&str; 4] = ["kubeadm", "minikube", "kops", "az aks"];

/// Source code, documents and build files name versions to test against.
const ENDINGS: &str =
    "yaml yml json toml tf tfvars hcl env sh bash nix cue jsonnet bicep ini conf j2 tpl tmpl";
const OTHER_FILES: [&str; 5] = ["chart.yaml", "makefile", "tiltfile", "dockerfile", "justfile"];

/// How far back a version's key is looked for.
const LONGEST_LEAD: usize = 200;

/// Bounds the work on a list of many clusters.
const MOST_DECLARATIONS: usize = 1000;

/// Bounds the search for the parent of a `version` key.
const LONGEST_BLOCK: usize = 2000;

static VERSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)1\.[0-9]{2}(?:\.[0-9]+)?(?:[-+][a-zA-Z0-9.+-]+)?"));

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)([\w-]+)["']?(?:[ \t]*[:=][ \t]*(?:&\w+ +)?|[ \t]+)["']?v?$"#)
});

#[derive(Clone, Debug)]
pub struct Declared {
    pub line: u32,
    pub version: Version,
}

/// The oldest, if the text declares several.
pub fn declared_version(path: &str, text: &str) -> Option<Declared> {
    if !may_declare(path) {
        return None;
    }
    let found = VERSION.find_iter(text).filter(|it| is_declaration(text, it.start(), it.end()));
    let found = found.take(MOST_DECLARATIONS).filter(|it| !is_in_comment(&text[..it.start()]));
    let (version, offset) =
        found.filter_map(|it| Some((it.as_str().parse().ok()?, it.start()))).min()?;
    Some(Declared { line: line_of(text, offset), version })
}

fn may_declare(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    let is_settings = |(_, ending): (&str, &str)| ENDINGS.split(' ').any(|known| known == ending);
    name.rsplit_once('.').is_none_or(is_settings)
        && !OTHER_FILES.contains(&name.as_str())
        && !path.contains(".github")
        && !name.ends_with("-ci.yml")
}

fn is_in_comment(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before).trim_start();
    line.starts_with('#') || line.starts_with("//") || line.contains(" #")
}

fn is_declaration(text: &str, start: usize, end: usize) -> bool {
    let window = &text[text.ceil_char_boundary(start.saturating_sub(LONGEST_LEAD))..start];
    let lead = window.rsplit('\n').next().unwrap_or(window);
    let ends_there = !text[end..].starts_with(|c: char| c.is_alphanumeric() || c == '.');
    if !ends_there || !lead.ends_with(['v', '"', '\'', ' ', '\t', '=', ':']) {
        return false;
    }
    if IMAGES.iter().any(|image| lead.trim_end_matches('v').ends_with(image)) {
        return true;
    }
    let near = &lead[lead.ceil_char_boundary(lead.len().saturating_sub(24))..];
    if !["ersion", "ERSION"].iter().any(|word| near.contains(word)) {
        return false;
    }
    let Some(found) = ASSIGNMENT.captures(lead) else { return false };
    let (written, key) = (&found[1], squash(&found[1]));
    if written.starts_with("--") {
        return key == "kubernetesversion" && INSTALLERS.iter().any(|name| text.contains(name));
    } else if !found[0].contains([':', '=']) {
        return false;
    } else if key == "version" {
        return is_of_a_cluster(&text[..start - lead.len()], lead);
    }
    let bare = PREFIXES.split(' ').filter_map(|prefix| key.strip_prefix(prefix));
    let is_known = bare.chain([key.as_str()]).any(|key| KEYS.split(' ').any(|known| known == key));
    is_known
        && (!COMMON_KEYS.contains(&key.as_str()) || PLATFORMS.iter().any(|it| text.contains(it)))
}

/// Whether the block around a bare `version` key describes a cluster.
fn is_of_a_cluster(before: &str, lead: &str) -> bool {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines =
        before.lines().rev().take(LONGEST_BLOCK).take_while(|line| !line.starts_with("---"));
    let mut lines = lines.filter(is_content);
    let Some(parent) = lines.find(|line| depth(line) < depth(lead)) else { return false };
    let mut kind = || lines.find_map(|line| line.strip_prefix("kind:")).unwrap_or_default().trim();
    match parent.trim_end() {
        "spec:" => kind().ends_with("ControlPlane"),
        "metadata:" => kind() == "ClusterConfig",
        _ => {
            let resources = ["\"aws_eks_cluster\"", "\"digitalocean_kubernetes_cluster\""];
            PARENTS.contains(&squash(parent).as_str())
                || resources.iter().any(|it| parent.contains(it))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(path: &str, text: &str) -> Option<String> {
        declared_version(path, text).map(|declared| declared.version.to_string())
    }

    #[test]
    fn finds_the_version_however_an_installer_writes_it() {
        for (path, text) in [
            ("a.yaml", "kubernetesVersion: v1.33.5\r\n"),
            ("a.json", "{\"spec\": {\"kubernetesVersion\": \"1.33.5\"}}"),
            ("all", "kube_version: 1.33.5 # pinned"),
            ("a.sh", "curl x | INSTALL_K3S_VERSION=v1.33.5+k3s1 sh -"),
            ("a.sh", "minikube start \\\n  --kubernetes-version v1.33.5"),
            ("a.tf", "module \"eks\" {\n  cluster_version = \"1.33.5\"\n}"),
            ("a.yaml", "spec:\n  kubernetes:\n    a: b\n    version: 1.33.5"),
            ("a.yaml", "kind: KubeadmControlPlane\nspec:\n  a:\n    b: c\n  version: v1.33.5"),
            ("a.yaml.j2", "image: example.net/siderolabs/kubelet:v1.33.5"),
            ("a.yaml", "- image: kindest/node:v1.34.0\n- image: kindest/node:v1.33.5@sha256:00"),
        ] {
            assert_eq!(version(path, text).as_deref(), Some("v1.33.5"), "{text}");
        }
    }

    #[test]
    fn other_versions_declare_nothing() {
        for (path, text) in [
            ("a.yaml", "# kubernetesVersion: v1.33.5"),
            ("a.yaml", &format!("# {} kube-apiserver:v1.33.5", "word ".repeat(99))),
            ("a.yaml", "minKubernetesVersion: 1.33.5"),
            ("a.yaml", "kubeVersion: \">=1.33.5\""),
            ("Chart.yaml", "kubeVersion: 1.33.5"),
            ("a.md", "kubernetesVersion: v1.33.5"),
            ("a.sh", "kubeconform --kubernetes-version 1.33.5"),
            ("a.yaml", "kind: HelmRelease\nspec:\n  version: 1.33.5"),
            ("a.yaml", "redis:\n  clusterVersion: 1.33.5"),
            ("a.yaml", "image: cluster-autoscaler:v1.33.5"),
        ] {
            assert_eq!(version(path, text), None, "{text}");
        }
    }
}
