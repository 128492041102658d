//! What a component is started with, besides its gates: flags, and a configuration file.

use std::collections::HashSet;

use super::owner::{Owner, Program};
use super::usage::Site;
use crate::input::span::Span;

#[derive(Clone, Debug, Default)]
pub struct StartUp {
    pub lines: Vec<CommandLine>,
    pub configs: Vec<ConfigFile>,
}

/// The flags that one component is given together: a command, a variable, a list or a map.
#[derive(Clone, Debug)]
pub struct CommandLine {
    pub owner: Owner,
    /// Its `entry` covers the text in which this component's gates would stand too.
    pub scope: Site,
    pub flags: Vec<FlagUse>,
    /// A variable, a template or the file that it patches may add more.
    pub open: bool,
}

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

/// An admission plugin, a `key=value` of a flag, or a field with its path joined by dots.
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
    },
}

#[derive(Clone, Debug)]
pub struct ConfigFile {
    pub owner: Owner,
    /// Its `entry` covers the object.
    pub scope: Site,
    pub api_version: Option<Item>,
    pub fields: Vec<Item>,
    /// A template may add more.
    pub open: bool,
}

pub const FEATURE_GATES: &str = "--feature-gates";
pub const RUNTIME_CONFIG: &str = "--runtime-config";
pub const SHOW_HIDDEN_METRICS: &str = "--show-hidden-metrics-for-version";
pub const SHOW_HIDDEN_FIELD: &str = "showHiddenMetricsForVersion";
pub const ENABLE_PLUGINS: &str = "--enable-admission-plugins";
pub const DISABLE_PLUGINS: &str = "--disable-admission-plugins";
pub const PLUGIN_FLAGS: [&str; 3] = [ENABLE_PLUGINS, DISABLE_PLUGINS, "--admission-control"];

impl StartUp {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.configs.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.lines.extend(other.lines);
        self.configs.extend(other.configs);
    }

    pub fn visit(&mut self, mut each: impl FnMut(&mut Site)) {
        for line in &mut self.lines {
            each(&mut line.scope);
            for flag in &mut line.flags {
                each(&mut flag.site);
                flag.items.iter_mut().for_each(|item| each(&mut item.site));
            }
        }
        for config in &mut self.configs {
            each(&mut config.scope);
            let items = config.api_version.iter_mut().chain(&mut config.fields);
            items.for_each(|item| each(&mut item.site));
        }
    }

    /// Flags are found from the key above them and again by themselves. The surer finding stays.
    pub fn drop_repeats(&mut self) {
        self.lines.sort_by_key(|line| (!line.owner.sure, line.open));
        let mut seen = HashSet::new();
        self.lines.retain_mut(|line| {
            let (program, had_flags) = (line.owner.program, !line.flags.is_empty());
            let place = |flag: &FlagUse| (program, flag.site.name.start, flag.name.clone());
            line.flags.retain(|flag| !seen.contains(&place(flag)));
            seen.extend(line.flags.iter().map(place));
            !had_flags || !line.flags.is_empty()
        });
        self.lines.sort_by_key(|line| line.scope.entry.start);
    }

    /// The components that are told to show the metrics which were hidden after this version.
    pub fn showing_hidden<'s>(&'s self, version: &'s str) -> impl Iterator<Item = Program> {
        let by_flag = self.lines.iter().filter(move |line| {
            line.flags_named(SHOW_HIDDEN_METRICS).any(|flag| flag.value.as_deref() == Some(version))
        });
        let by_field = self.configs.iter().filter(move |config| {
            config
                .fields
                .iter()
                .any(|it| it.name == SHOW_HIDDEN_FIELD && it.value.text() == Some(version))
        });
        by_flag.map(|line| line.owner.program).chain(by_field.map(|config| config.owner.program))
    }

    /// A list of gates is counted by its gates.
    pub fn flag_count(&self) -> usize {
        let flags = self.lines.iter().filter(|line| line.owner.sure).flat_map(|line| &line.flags);
        flags.filter(|flag| flag.name != FEATURE_GATES).count()
    }
}

/// A site that names nothing, and only marks a stretch of text.
pub fn scope(span: Span) -> Site {
    Site { name: span.start..span.start, entry: span, ..Site::default() }
}

impl CommandLine {
    pub fn flags_named<'l>(&'l self, name: &'l str) -> impl Iterator<Item = &'l FlagUse> {
        self.flags.iter().filter(move |flag| flag.name == name)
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
