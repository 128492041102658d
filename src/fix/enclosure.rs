//! What the nodes around a setting say of it.

use std::sync::LazyLock;

use regex::Regex;

use super::proposal::Left;
use super::tree::{Form, Id, Tree};
use crate::model::Version;
use crate::regexes::pattern;
use crate::scan::owner::words::words;
use crate::scan::syntax::Syntax;
use crate::scan::vocabulary::WORDS;

const COMPARED: Left = "a key around it suggests that it is compared or looked for, not just set";
const COMPUTED: Left = "it is an argument of a function";

static IMAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)kube[\w-]*:v?(1\.[0-9]+\.[0-9]+)"));
/// No real `docker run` has its image further in.
const MAX_LEADING_WORDS: usize = 100;

/// Fails under `flags_to_remove`, in a `lineinfile` task, which would add its new line beside the
/// old one, and in CloudFormation's `!If [a, b, c]`.
pub fn require_plain_setting(tree: &Tree, leaf: Id) -> Result<(), Left> {
    let is_comparison = |key: &str| words(key).iter().any(|it| WORDS.keys.comparisons.has(it));
    tree.ancestors(tree[leaf].parent).try_for_each(|id| match tree[id].form {
        Form::Entry if is_comparison(tree.text(id)) => Err(COMPARED),
        Form::List if tree.text(tree[id].parent).starts_with("Fn::") => Err(COMPUTED),
        Form::List if has_yaml_tag(tree, id) => Err(COMPUTED),
        _ => Ok(()),
    })
}

fn has_yaml_tag(tree: &Tree, list: Id) -> bool {
    let before = tree.file.get(..tree[list].span.start).unwrap_or_default();
    let before = before.trim_end_matches(|c: char| c.is_whitespace() || "-[".contains(c));
    tree[list].syntax == Some(Syntax::Yaml)
        && before.trim_end_matches(char::is_alphanumeric).ends_with('!')
}

/// The version of the image that the setting is given to. A second scheduler often has its own.
pub fn image_version(tree: &Tree, leaf: Id) -> Option<Version> {
    let version = |id: Id| IMAGE.captures(tree.text(id))?[1].parse().ok();
    tree.ancestors(leaf).find_map(|id| match (tree[id].form, tree.text(id)) {
        (Form::Entry, "command" | "args") => version(tree.get(tree[id].parent, "image")?),
        (Form::Command, _) => {
            let words = tree[id].children.iter().copied().take(MAX_LEADING_WORDS);
            words.take_while(|word| tree[*word].span.end <= tree[leaf].span.start).find_map(version)
        }
        _ => None,
    })
}
