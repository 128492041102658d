//! What the files of a run say of each other: the places that patches address, the files that
//! kustomize combines, the variables that must not be empty, and the series that are dropped.
//! Each is read when it is first needed.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use super::relabelling::{self, NameRule};
use crate::input::text;
use crate::regexes::pattern;
use crate::scan::{KeepList, Scan, ScannedFile};

static PATCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)\bop\\?["']?\s*[:=]\s*\\?["']?(?:add|remove|replace|move|copy|test)|fieldPath"#)
});
/// `/spec/containers/0/args/2` in a JSON patch, or `spec.containers.0.args.2` in a replacement.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)(?:path|from)\\?["']?\s*[:=]\s*\\?["']?(/[\w./~-]+)|(\w+(?:\.[\w\[\]=-]+)*\.[0-9]+)\b"#,
    )
});
/// `${NAME:-x}` has a default for an empty value. `"$NAME"`, and `${NAME}` in a unit, are one
/// argument even when empty.
static EXACT_USE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\$\{(\w+)[:}]|"\$(\w+)"|\$\((\w+)\)"#));
/// `$NAME,A=true` or `NAME+=,A=true`.
static EXTENSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\$\{?(\w+)\}?"?,|(\w+)\+=["']?,"#));
static SUBSCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)(\w+)\[([0-9]+)\]"));

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub struct References<'r> {
    files: &'r [PathBuf],
    /// These may have been edited in memory.
    scanned: HashMap<&'r str, &'r ScannedFile>,
    addressed: OnceCell<Indices>,
    kustomized: OnceCell<HashSet<String>>,
    variables: OnceCell<HashSet<String>>,
    extended: OnceCell<HashSet<String>>,
    /// For each series that is named in one, the lists of series to keep.
    keep_lists: HashMap<&'r str, Vec<&'r KeepList>>,
    name_rules: OnceCell<Vec<NameRule>>,
}

impl<'r> References<'r> {
    pub fn new(files: &'r [PathBuf], scan: &'r Scan) -> Self {
        let scanned = scan.files.iter().map(|file| (&*file.path, file)).collect();
        let mut keep_lists: HashMap<&str, Vec<&KeepList>> = HashMap::new();
        for metric in scan.files.iter().flat_map(|file| &file.usages.metrics) {
            keep_lists.entry(&metric.series).or_default().extend(&metric.keep_list);
        }
        let (addressed, kustomized, variables, extended, name_rules) = Default::default();
        Self { files, scanned, addressed, kustomized, variables, extended, keep_lists, name_rules }
    }

    /// Whether a query that goes from the series `old` to `new` may lose its data.
    pub fn drops(&self, old: &str, new: &str) -> bool {
        let rules =
            self.name_rules.get_or_init(|| self.gather(|_| true, relabelling::rules).collect());
        rules.iter().any(|rule| rule.drops(old, new))
            || self.keep_lists.get(old).into_iter().flatten().any(|list| !list.keeps(new))
    }

    /// Whether a kustomization lies beside the file, or names one like it.
    pub fn is_kustomized(&self, path: &Path) -> bool {
        let names = self.kustomized.get_or_init(|| {
            let is_one = |path: &Path| KUSTOMIZATIONS.iter().any(|name| path.ends_with(name));
            self.gather(is_one, |text| text.split(is_between_names).map(str::to_owned).collect())
                .collect()
        });
        KUSTOMIZATIONS.iter().any(|name| path.with_file_name(name).exists())
            || path.file_name().is_some_and(|name| names.contains(&*name.to_string_lossy()))
    }

    pub fn needs_value(&self, variable: &str) -> bool {
        let used = |text: &str| Vec::from_iter(captured(&EXACT_USE, text).map(str::to_owned));
        self.variables.get_or_init(|| self.gather(|_| true, used).collect()).contains(variable)
    }

    /// Whether other text goes on with the list that a variable ends in.
    pub fn is_extended(&self, variable: &str) -> bool {
        let used = |text: &str| Vec::from_iter(captured(&EXTENSION, text).map(str::to_owned));
        self.extended.get_or_init(|| self.gather(|_| true, used).collect()).contains(variable)
    }

    /// The keys that patches lead through.
    pub fn addressed(&self) -> &Indices {
        self.addressed.get_or_init(|| {
            let addresses = |text: &str| match PATCH.is_match(text) {
                true => captured(&ADDRESS, text).map(str::to_owned).collect(),
                false => Vec::new(),
            };
            let mut addressed = Indices::default();
            for address in self.gather(|_| true, addresses) {
                let mut steps = address.split(['/', '.']).peekable();
                while let Some(key) = steps.next() {
                    addressed.add(key, steps.peek().unwrap_or(&""));
                }
            }
            addressed
        })
    }

    /// A file that cannot be read as text is passed over: the scan has listed it.
    fn gather<T: Send>(
        &self,
        is_wanted: fn(&Path) -> bool,
        find: fn(&str) -> Vec<T>,
    ) -> impl Iterator<Item = T> + use<T> {
        let scanned = &self.scanned;
        let search = |path: &PathBuf| match scanned.get(&*text::label(path)) {
            Some(file) => Some(find(&file.content().ok()?.text)),
            None => Some(find(&text::load(Some(path).filter(|it| it.is_file())?).ok()?)),
        };
        let wanted = self.files.par_iter().filter(|path| is_wanted(path));
        wanted.filter_map(search).collect::<Vec<_>>().into_iter().flatten()
    }
}

/// Keys, each with the highest index that is used on it.
#[derive(Default)]
pub struct Indices(HashMap<String, Option<usize>>);

impl Indices {
    /// Such as `${args[2]}` or `local.args[2]`.
    pub fn of_subscripts(text: &str) -> Self {
        let mut indices = Self::default();
        SUBSCRIPT.captures_iter(text).for_each(|found| indices.add(&found[1], &found[2]));
        indices
    }

    fn add(&mut self, key: &str, index: &str) {
        let highest = self.0.entry(key.to_owned()).or_default();
        *highest = index.parse().ok().max(*highest);
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Whether this item of a list of that name is meant, or a later one.
    pub fn reach(&self, list: &str, index: usize) -> bool {
        self.0.get(list).is_some_and(|highest| *highest >= Some(index))
    }
}

fn is_between_names(letter: char) -> bool {
    letter.is_whitespace() || "/=,[]{}\"'".contains(letter)
}

fn captured<'t>(regex: &Regex, text: &'t str) -> impl Iterator<Item = &'t str> {
    regex.captures_iter(text).filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str()))
}
