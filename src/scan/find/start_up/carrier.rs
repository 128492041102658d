//! The names of variables, keys and options that carry a component's flags.

use crate::scan::owner::context::Context;
use crate::scan::owner::words::words;
use crate::scan::owner::{MatchBy, Owner, Program};

const ARGUMENTS: [&str; 6] = ["arg", "args", "argument", "arguments", "flag", "flags"];

/// These may hold any kind of setting, so there a flag must have its dashes.
const SETTINGS: [&str; 6] = ["opt", "opts", "options", "params", "parameters", "command"];

const QUALIFIERS: [&str; 12] = [
    "extra",
    "additional",
    "custom",
    "cli",
    "cmd",
    "line",
    "daemon",
    "test",
    "node",
    "kubeadm",
    "config",
    "kubeconfig",
];

/// The last words of the ways in which components are named.
const NAME_ENDINGS: [&str; 10] = [
    "kubelet",
    "apiserver",
    "server",
    "api",
    "manager",
    "controller",
    "scheduler",
    "proxy",
    "kubeproxy",
    "controllermanager",
];

pub struct Name<'n> {
    text: &'n str,
    /// Without the words at its end that only say "arguments".
    stem: Vec<String>,
    last: String,
}

impl<'n> Name<'n> {
    pub fn new(text: &'n str) -> Self {
        let mut stem = words(text);
        let last = stem.last().cloned().unwrap_or_default();
        let is_filler = |word: &str| {
            [&ARGUMENTS[..], &SETTINGS, &QUALIFIERS].iter().any(|it| it.contains(&word))
        };
        while stem.last().is_some_and(|word| is_filler(word)) {
            stem.pop();
        }
        Self { text, stem, last }
    }

    pub fn says_arguments(&self) -> bool {
        ARGUMENTS.contains(&self.last.as_str())
    }

    pub fn carries(&self) -> bool {
        self.says_arguments() || SETTINGS.contains(&self.last.as_str())
    }

    /// Such as `kubeletExtraConfig`, whose map holds fields of the configuration file.
    pub fn says_fields(&self) -> bool {
        words(self.text).iter().any(|word| word == "config")
    }

    pub fn says_extra(&self) -> bool {
        words(self.text).iter().any(|word| word == "extra")
    }

    /// Such as `extraArgs`, which says nothing of whose they are.
    pub fn is_generic(&self) -> bool {
        self.carries() && self.stem.is_empty()
    }

    /// The component that the name itself gives. `KUBELET_EXPORTER_ARGS` only hints at one.
    pub fn component(&self, context: Context) -> Option<Owner> {
        let owners = context.owners;
        owners.mentioned(self.text).or_else(|| owners.stem(MatchBy::Role, self.text))?;
        let owner =
            context.owned_by(Some(without_component(context.owner))).under_key(self.text).owner;
        let is_plain = self.stem.last().is_some_and(|word| NAME_ENDINGS.contains(&word.as_str()));
        owner.program.is_component().then_some(Owner { sure: owner.sure && is_plain, ..owner })
    }
}

/// So that a role which is not taken does not leave the outer component as the answer.
fn without_component(owner: Owner) -> Owner {
    if owner.program.is_component() { Program::Kubernetes.likely() } else { owner }
}

/// The component that the surroundings point to, which is never sure.
pub fn surrounding(context: Context) -> Option<Owner> {
    context.owner.program.is_component().then(|| context.owner.program.likely())
}
