//! What the name of a key, a variable or an option says that it holds.

use std::sync::LazyLock;

use regex::Regex;

use crate::fleet::words::WORDS;
use crate::regexes::pattern;
use crate::scan::owner::words::words;

/// What a version belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Kubernetes,
    /// A cluster or a master, which databases have too.
    AnyCluster,
    Nodes,
    KubeProxy,
    /// The name is just `version`, so what is around it must tell.
    Unnamed,
}

pub fn holds_version_word(text: &str) -> bool {
    static ANY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            "(?i-u)(?:{})s?(?:\\b|_)",
            Vec::from_iter(WORDS.versions.endings.iter()).join("|")
        ))
    });
    ANY.is_match(text)
}

/// `None` unless the name is that of such a version: `initial_k3s_channel`, `min_master_version`,
/// and not `minKubernetesVersion` or `cluster_autoscaler_version`.
pub fn of_version(name: &str) -> Option<Holder> {
    let lists = &WORDS.versions;
    let mut words = words(name);
    if let [only] = &words[..]
        && let Some(start) = only.strip_suffix("version").filter(|start| !start.is_empty())
    {
        words = vec![start.to_owned(), "version".to_owned()];
    }
    let is_ending = |word: &String| lists.endings.has(word.trim_end_matches('s'));
    let kept = words.iter().rposition(|word| !is_ending(word) && !lists.filler.has(word));
    let (subject, ending) = words.split_at(kept.map_or(0, |last| last + 1));
    if !ending.iter().any(is_ending) {
        None
    } else if subject.is_empty() {
        Some(Holder::Unnamed)
    } else {
        of_subject(subject)
    }
}

/// What a name such as `kubernetes`, `aws_eks_cluster` or `default_node_pool` stands for.
pub fn of_thing(name: &str) -> Option<Holder> {
    of_subject(&words(name))
}

/// `node_pools` or `managedNodeGroups`. One word, such as `workers`, may mean anything.
pub fn is_of_pools(name: &str) -> bool {
    words(name).last_chunk::<2>().is_some_and(|last| WORDS.versions.nodes.has(&last.concat()))
}

fn of_subject(words: &[String]) -> Option<Holder> {
    let lists = &WORDS.versions;
    let endings = [1, 2].map(|count| words[words.len().saturating_sub(count)..].concat());
    let ends_in = |list: &crate::scan::vocabulary::WordList| endings.iter().any(|it| list.has(it));
    let names_platform = words.iter().any(|word| lists.platforms.has(word));
    // GKE calls the version of a control plane its minimum.
    let is_other = endings[1] != "minmaster" && words.iter().any(|word| lists.others.has(word));
    if endings[1] == "kubeproxy" {
        Some(Holder::KubeProxy)
    } else if is_other {
        None
    } else if ends_in(&lists.nodes) {
        Some(Holder::Nodes)
    } else if !ends_in(&lists.platforms) && !ends_in(&lists.clusters) {
        None
    } else if words.iter().any(|word| lists.nodes.has(word)) {
        Some(Holder::Nodes)
    } else if names_platform || ends_in(&lists.platforms) {
        Some(Holder::Kubernetes)
    } else {
        Some(Holder::AnyCluster)
    }
}
