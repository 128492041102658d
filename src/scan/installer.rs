//! The installers and configuration files of `data/installers.toml`, which says what each key means.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::invocation::{FEATURE_GATES, Layer};
use super::owner::Program;
use super::owner::words::{squash, words};
use super::vocabulary::WordList;
use crate::model::Minor;

pub const TABLE: &str = include_str!("../../data/installers.toml");

pub static INSTALLERS: LazyLock<Installers> =
    LazyLock::new(|| Installers::parse(TABLE).expect("a test reads data/installers.toml"));

#[derive(Deserialize)]
pub struct Installers {
    #[serde(rename = "installer")]
    pub all: Vec<Installer>,
    #[serde(rename = "document")]
    pub documents: Vec<DocumentKind>,
    /// Matches any installer's hints.
    #[serde(skip)]
    pub hint: Option<Regex>,
    /// Positions in `all` and in its `keys`, by the last key of the path.
    #[serde(skip)]
    by_last_key: HashMap<String, Vec<(usize, usize)>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Installer {
    pub name: String,
    groups: WordList,
    files: WordList,
    programs: WordList,
    hints: WordList,
    pub keys: Vec<Key>,
    pub plus_appends: bool,
    pub logs_unknown_gates: bool,
    /// From each minor on, the only `apiVersion` of kubeadm that a patch may name.
    patches: Vec<(String, String)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub path: KeyPath,
    pub feeds: Feeds,
    #[serde(deserialize_with = "holds")]
    pub holds: Holds,
    #[serde(default)]
    pub layer: Layer,
    /// The value of a gate that is listed without one.
    pub unset: Option<bool>,
    #[serde(default)]
    pub overwrites_api_version: bool,
    /// The value is this one field, such as `memorySwap.swapBehavior`, and not a map of fields.
    pub field: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DocumentKind {
    pub group: String,
    pub kinds: WordList,
    pub feeds: Feeds,
    #[serde(default)]
    pub is_side_file: bool,
}

/// Keys from the outside in.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct KeyPath {
    squashed: Vec<String>,
    written: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Feeds(pub Program);

/// What the value of a key or a variable is to the program that gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holds {
    /// Flags, with or without their dashes.
    Arguments,
    /// Flags, if they have their dashes.
    DashedArguments,
    /// `kubelet.max-pods=50`, as minikube takes it.
    PrefixedArgument,
    /// The value of this flag.
    Flag(&'static str),
    /// Fields of the component's configuration file.
    Fields,
}

impl Installers {
    pub fn parse(table: &str) -> Result<Self> {
        let mut parsed: Self = toml::from_str(table)?;
        for (index, installer) in parsed.all.iter().enumerate() {
            for (row, key) in installer.keys.iter().enumerate() {
                let last = key.path.squashed.last().context("a path has no key")?;
                parsed.by_last_key.entry(last.clone()).or_default().push((index, row));
            }
        }
        let hints = parsed.all.iter().flat_map(|it| it.hints.iter()).map(regex::escape);
        parsed.hint =
            hints.reduce(|all, next| all + "|" + &next).map(|it| Regex::new(&it)).transpose()?;
        Ok(parsed)
    }

    pub fn of_group(&self, group: &str) -> Option<&Installer> {
        let is_within = |known: &str| {
            group.strip_suffix(known).is_some_and(|start| start.is_empty() || start.ends_with('.'))
        };
        self.all.iter().find(|installer| installer.groups.iter().any(is_within))
    }

    pub fn of_file(&self, path: &str) -> Option<&Installer> {
        let words = words(&path.to_ascii_lowercase());
        self.all.iter().find(|installer| words.iter().any(|word| installer.files.has(word)))
    }

    /// The paths of the keys whose values name no flag and no gate, such as a map of fields. Only
    /// of the installers that the text may belong to.
    pub fn paths_of_plain_values(&self, text: &str) -> impl Iterator<Item = &str> {
        let may_apply =
            |it: &&Installer| !it.is_marked() || it.groups.iter().any(|group| text.contains(group));
        let keys = self.all.iter().filter(may_apply).flat_map(|it| &it.keys);
        keys.filter(|key| key.holds.is_plain_value()).map(|key| key.path.written.as_str())
    }

    pub fn has_program(&self, name: &str) -> bool {
        self.all.iter().any(|installer| installer.programs.has(name))
    }

    /// The longest row whose path the squashed keys end in. An installer that has marks counts
    /// only where it is the `marked` one.
    pub fn key(&self, keys: &[String], marked: Option<&Installer>) -> Option<(&Installer, &Key)> {
        let rows = self.by_last_key.get(keys.last()?)?.iter();
        let rows = rows.map(|&(index, row)| (&self.all[index], &self.all[index].keys[row]));
        let applies = |installer: &Installer| {
            !installer.is_marked() || marked.is_some_and(|it| it.name == installer.name)
        };
        let fitting = rows.filter(|(it, key)| applies(it) && keys.ends_with(&key.path.squashed));
        fitting.max_by_key(|(_, key)| key.path.squashed.len())
    }
}

impl Installer {
    fn is_marked(&self) -> bool {
        self.groups.iter().chain(self.files.iter()).next().is_some()
    }

    /// The only `apiVersion` of kubeadm whose patches it applies, if it drops the others.
    pub fn patched_version(&self, minor: Minor) -> Option<&str> {
        let is_reached = |since: &str| since.parse().is_ok_and(|since: Minor| since <= minor);
        self.patches.iter().rfind(|(since, _)| is_reached(since)).map(|(_, version)| &**version)
    }
}

impl Holds {
    pub const GATES: Self = Self::Flag(FEATURE_GATES);

    fn is_plain_value(self) -> bool {
        matches!(self, Self::Fields | Self::Flag(_)) && self != Self::GATES
    }
}

impl From<String> for KeyPath {
    fn from(written: String) -> Self {
        Self { squashed: written.split('/').map(squash).collect(), written }
    }
}

impl TryFrom<String> for Feeds {
    type Error = anyhow::Error;

    fn try_from(name: String) -> Result<Self> {
        Ok(Self(name.parse().with_context(|| format!("`{name}` is no program"))?))
    }
}

fn holds<'de, D: Deserializer<'de>>(from: D) -> Result<Holds, D::Error> {
    match String::deserialize(from)? {
        // The table is read once, and lasts as long as the process.
        flag if flag.starts_with("--") => Ok(Holds::Flag(flag.leak())),
        form if form == "arguments" => Ok(Holds::Arguments),
        form if form == "prefixed-argument" => Ok(Holds::PrefixedArgument),
        form if form == "fields" => Ok(Holds::Fields),
        other => Err(D::Error::custom(format!("`{other}` is neither a flag nor a form"))),
    }
}
