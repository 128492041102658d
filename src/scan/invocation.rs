//! What one file gives one program: its flags and its gates.

use serde::Deserialize;

use super::owner::Owner;
use super::usage::{Form, GateList, Site};

pub const FEATURE_GATES: &str = "--feature-gates";
pub const EMULATED_VERSION: &str = "--emulated-version";
pub const RUNTIME_CONFIG: &str = "--runtime-config";
pub const SHOW_HIDDEN_METRICS: &str = "--show-hidden-metrics-for-version";
pub const SHOW_HIDDEN_FIELD: &str = "showHiddenMetricsForVersion";
pub const ENABLE_PLUGINS: &str = "--enable-admission-plugins";
pub const DISABLE_PLUGINS: &str = "--disable-admission-plugins";
pub const PLUGIN_FLAGS: [&str; 3] = [ENABLE_PLUGINS, DISABLE_PLUGINS, "--admission-control"];

/// A command, a variable, or the value of an installer's key.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub owner: Owner,
    /// Only a component's are kept.
    pub flags: Vec<FlagUse>,
    pub gates: Option<GateList>,
    /// A variable or a template may add more.
    pub open: bool,
    pub layer: Layer,
    pub unit: Unit,
}

/// How an invocation combines with the others of its component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// A whole command line or configuration file.
    Whole,
    /// An installer's key, which another file may lie over or under.
    #[default]
    Merges,
    /// Takes the place of the installer's list for all components, as in Kubespray.
    Replaces,
    /// A variable or a patch. The rest of the command line is somewhere else.
    Appends,
}

/// The part of a file that sets up one cluster or one process, such as a kind `Cluster` with its
/// patches. Invocations and documents of one file that have the same unit apply together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Unit(pub(super) usize);

#[derive(Clone, Debug)]
pub struct FlagUse {
    pub site: Site,
    /// With two dashes in front, and dashes for underscores.
    pub name: String,
    /// `None` when there is none, or a variable or a template gives it.
    pub value: Option<String>,
    /// The parts of the value, for the flags whose parts are judged.
    pub items: Vec<Item>,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The entry is the flag and its value, and nothing else.
    Entry,
    /// Deleting the entry would leave something behind, or might take too much.
    Entangled,
    /// An installer's own key, from which it makes the flag.
    Derived,
}

/// An admission plugin, a `key=value` of a flag, or a field with its path.
#[derive(Clone, Debug)]
pub struct Item {
    pub site: Site,
    pub name: String,
    pub value: ItemValue,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemValue {
    Missing,
    /// From a variable or a template.
    Unknown,
    Plain(String),
    Quoted(String),
    Collection {
        is_empty: bool,
        is_list: bool,
    },
}

impl Invocation {
    pub fn new(owner: Owner, layer: Layer) -> Self {
        Self { owner, flags: Vec::new(), gates: None, open: false, layer, unit: Unit::default() }
    }

    pub fn flags_named<'l>(&'l self, name: &'l str) -> impl Iterator<Item = &'l FlagUse> {
        self.flags.iter().filter(move |flag| flag.name == name)
    }

    /// True when it has flags that are written as such, and not made by an installer.
    pub fn has_written_flags(&self) -> bool {
        self.flags.iter().any(|flag| flag.spelling != Spelling::Derived)
    }

    pub(super) fn gates_mut(&mut self, form: Form) -> &mut GateList {
        self.gates.get_or_insert_with(|| GateList::new(self.owner, form))
    }

    /// Joins two parts of one command line, as the program that reads them does.
    pub(super) fn append(&mut self, later: Self) {
        self.flags.extend(later.flags);
        self.open |= later.open;
        match (&mut self.gates, later.gates) {
            (Some(list), Some(more)) => list.append(more),
            (list @ None, more) => *list = more,
            (Some(_), None) => {}
        }
    }

    pub(super) fn visit(&mut self, each: &mut impl FnMut(&mut Site)) {
        for flag in &mut self.flags {
            each(&mut flag.site);
            flag.items.iter_mut().for_each(|item| each(&mut item.site));
        }
        if let Some(list) = &mut self.gates {
            list.settings.iter_mut().for_each(|setting| each(&mut setting.site));
            list.emulation.iter_mut().for_each(|emulation| each(&mut emulation.site));
        }
    }
}

impl ItemValue {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Plain(text) | Self::Quoted(text) => Some(text),
            Self::Missing | Self::Unknown | Self::Collection { .. } => None,
        }
    }
}
