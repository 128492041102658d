//! Whether a file may lie over or under another, as Helm values, a patch or a drop-in does.

use std::path::Path;

use super::proposal::Left;
use super::references::References;
use super::tree::{Form, Id, Run, Tree};
use crate::scan::invocation::Layer;
use crate::scan::syntax::Syntax;

const ADDRESSED: Left = "a patch or an index refers to it, or to an item behind it";

pub struct Layers<'l> {
    pub path: &'l Path,
    pub references: &'l References<'l>,
    /// Of the invocation that the setting belongs to.
    pub layer: Layer,
    /// The file is a script that adds lines to files, perhaps under the last key of a here-document.
    pub appends: bool,
}

impl Layers<'_> {
    /// True in an object that names its kind and API, when nothing suggests that it is a layer.
    pub fn stands_alone(&self, tree: &Tree, id: Id) -> bool {
        let Some(document) = tree.ancestors(id).find(|id| tree.is_document(*id)) else {
            return false;
        };
        let field = |key: &str| tree.get(document, key).map(|id| tree.text(id));
        // A ConfigMap's keys are named elsewhere. Talos's documents have no group, and are patches.
        let has_kind = field("kind").is_some_and(|kind| !matches!(kind, "ConfigMap" | "Secret"));
        let has_group = field("apiVersion").is_some_and(|it| it.contains('/'));
        let is_layer = |id: Id| match tree[id].form {
            _ if tree[id].has_alias => true,
            _ if tree[id].syntax == Some(Syntax::Shell) => self.appends,
            Form::Entry => names_a_layer(tree.text(id)),
            // An item such as one of Gardener's `workers` overrides what is set for them all.
            Form::Map => {
                let is_item = tree[tree[id].parent].form == Form::List && !tree.is_document(id);
                is_item && self.layer != Layer::Whole
            }
            _ => false,
        };
        has_kind
            && (self.layer == Layer::Whole || self.layer == Layer::Merges && has_group)
            && !tree.ancestors(id).any(is_layer)
            && !self.path.iter().any(|name| names_a_layer(&name.to_string_lossy()))
            && !self.references.is_kustomized(self.path)
    }

    /// True for a word of the component's own command line, and false where an installer makes one.
    pub fn is_own_word(&self, tree: &Tree, id: Id) -> bool {
        let says = |id: Id| match (tree[id].form, tree[id].syntax) {
            (Form::Command, _) => Some(true),
            (Form::Entry, syntax) if syntax != Some(Syntax::Pair) => {
                Some(matches!(tree.text(id), "command" | "args"))
            }
            _ => None,
        };
        self.layer == Layer::Whole && tree.ancestors(id).find_map(says).unwrap_or(true)
    }

    /// A patch may address by index the `command` that an installer makes of its arguments.
    pub fn require_unnumbered_arguments(&self, tree: &Tree, id: Id) -> Result<(), Left> {
        let is_numbered =
            !self.is_own_word(tree, id) && self.references.addressed().reach("command", 0);
        if is_numbered { Err(ADDRESSED) } else { Ok(()) }
    }

    /// Fails if a patch addresses one of these members, or an item that would move with them.
    pub fn require_unaddressed(&self, tree: &Tree, run: &Run) -> Result<(), Left> {
        let (parent, references) = (&tree[run.parent], self.references);
        let is_data = matches!(parent.syntax, Some(Syntax::Yaml | Syntax::Json));
        // A list that a JSON patch brings is known by the end of its path.
        let patched = (tree.text(parent.parent) == "value")
            .then(|| tree.text(tree.get(tree[parent.parent].parent, "path")?).rsplit('/').next());
        let name = patched.flatten().unwrap_or(tree.text(parent.parent));
        let is_addressed = match parent.form {
            Form::List => references.addressed().reach(name, run.positions.start),
            _ if !is_data => false,
            _ => tree.members(run).iter().any(|id| references.addressed().has(tree.text(*id))),
        };
        if is_addressed { Err(ADDRESSED) } else { Ok(()) }
    }
}

/// Such as `kubeadmConfigPatches`, `valuesContent`, `kubelet.conf.d` or `kube-apiserver+merge.yaml`.
fn names_a_layer(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".d")
        || ["patch", "values", "overlay", "override", "+"].iter().any(|it| name.contains(it))
}
