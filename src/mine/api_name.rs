//! Which API a note means by a version without its group, as in "kubeadm: removed the v1beta3 API".

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Subject;
use crate::model::upstream::{API_SERVER, KUBEADM};
use crate::regexes::pattern;

/// `v1beta1`, `Coordination.v1beta1` or `storage/v1beta1`.
pub fn is_short_version(word: &str) -> bool {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)^(?:[A-Za-z]+[./])?v\d+(?:alpha|beta)\d+$"));
    VERSION.is_match(word)
}

/// Whether `word`, in this sentence of this note, can stand for `api`.
pub fn can_mean(word: &str, sentence: &str, note: &str, api: &Subject) -> bool {
    let Some((group, version)) = api.name.split_once('/') else { return false };
    let label = group.split('.').next().unwrap_or(group);
    let Some(qualifier) = word.strip_suffix(version) else { return false };
    if !qualifier.is_empty() {
        return qualifier.trim_end_matches(['.', '/']).eq_ignore_ascii_case(label);
    }
    if api.component != API_SERVER {
        return is_about_configuration_of(&api.component, sentence, note);
    }
    let mut words = sentence.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    words.any(|it| it == group && group.contains('.') || is_kind_of(label, it))
}

/// The note opens with the component. The kubelet has many other versioned APIs, so for all but
/// kubeadm the sentence must speak of configuration.
fn is_about_configuration_of(component: &str, sentence: &str, note: &str) -> bool {
    let opening = note.trim_start_matches('`').to_ascii_lowercase().replace(' ', "-");
    let sentence = sentence.to_ascii_lowercase();
    let is_its_file = match component {
        KUBEADM => !sentence.contains("output"),
        _ => sentence.contains("config"),
    };
    opening.starts_with(component) && is_its_file
}

/// A group is often named after the first and last word of its kind: `StorageVersionMigration` is
/// in `storagemigration`.
fn is_kind_of(label: &str, word: &str) -> bool {
    let starts = Vec::from_iter(word.match_indices(char::is_uppercase).map(|(at, _)| at));
    let [0, second, ..] = starts[..] else { return false };
    let last = starts[starts.len() - 1];
    label.eq_ignore_ascii_case(&format!("{}{}", &word[..second], &word[last..]))
}
