//! What the files of a run say of each other: the places that patches address, the files that
//! kustomize combines, the variables that must not be empty, and the series that are dropped.
//! Each is read when it is first needed.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use regex::Regex;

use super::mentions::Mentions;
use super::relabelling::{self, NameRule};
use crate::input::text;
use crate::regexes::pattern;
use crate::scan::syntax::detect::Language;
use crate::scan::syntax::yaml::without_definitions;
use crate::scan::usage::Usages;
use crate::scan::{KeepList, Scan, ScannedFile};

static PATCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)\bop\\?["']?\s*[:=]\s*\\?["']?(?:add|remove|replace|move|copy|test)|fieldPath"#)
});
/// `/spec/containers/0/args/2` in a JSON patch, or `spec.containers.0.args.2` in a replacement.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)(?:path|from)\\?["']?\s*[:=][\s>|\\"'-]*(/[\w./~-]+)|(\w+(?:\.[\w\[\]=-]+)*\.[0-9]+)\b"#,
    )
});
/// Any use of a variable but as words of their own. `${NAME:-x}` has a default for an empty value,
/// `"$NAME"` is an argument even when empty, and in `-n $NAME` the option would take the next word.
static EXACT_USE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)\$\{#?(\w+)[:}]|"\$(\w+)"|\$\((\w+)\)|(?:\s-[\w-]+[\s\\]+|\[ +|=)\$(\w+)"#)
});
/// `$NAME,A=true`, `$NAME$MORE`, `{{ name }},A=true` or `NAME+=,A=true`.
static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)\$\{?(?:\w+\.)?(\w+)\}?"?[,$]|(\w+) ?\}\},|(\w+)\+=["']?[,$]"#)
});
/// `args[2]`, `${args[@]:2}`, `index .Values.args 2` or `element(local.args, 2)`.
static SUBSCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u)\b(\w+)\[(?:[@*]\]: ?)?(-?[0-9]+)",
        r"|\b(?:index|element|slice)[ (][\w.$]*\b(\w+),? ([0-9]+)",
    ))
});

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub struct References<'r> {
    files: &'r [PathBuf],
    /// These may have been edited in memory.
    scanned: HashMap<&'r str, &'r ScannedFile>,
    /// The names that fixes take away or bring in.
    names: AhoCorasick,
    mentions: OnceCell<Mentions>,
    addressed: OnceCell<Indices>,
    kustomized: OnceCell<HashSet<String>>,
    variables: OnceCell<HashSet<String>>,
    extended: OnceCell<HashSet<String>>,
    /// For each series that is named in one, the lists of series to keep.
    keep_lists: HashMap<&'r str, Vec<&'r KeepList>>,
    name_rules: OnceCell<Vec<NameRule>>,
}

impl<'r> References<'r> {
    pub fn new(files: &'r [PathBuf], scan: &'r Scan, names: AhoCorasick) -> Self {
        let scanned = scan.files.iter().map(|file| (&*file.path, file)).collect();
        let mut keep_lists: HashMap<&str, Vec<&KeepList>> = HashMap::new();
        for metric in scan.files.iter().flat_map(|file| &file.usages.metrics) {
            keep_lists.entry(&metric.series).or_default().extend(&metric.keep_list);
        }
        let (mentions, addressed, kustomized, variables, extended, name_rules) = Default::default();
        Self {
            files,
            scanned,
            names,
            mentions,
            addressed,
            kustomized,
            variables,
            extended,
            keep_lists,
            name_rules,
        }
    }

    pub fn mentions(&self) -> &Mentions {
        self.mentions.get_or_init(|| {
            let names = &self.names;
            let each = self.search(
                |_| true,
                |path, text, usages| Mentions::in_file(path, text, usages, names),
            );
            each.into_iter().fold(Mentions::default(), Mentions::merged)
        })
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

    /// The keys that patches lead through, and the lists whose items are known by number.
    pub fn addressed(&self) -> &Indices {
        self.addressed.get_or_init(|| {
            let mut addressed = Indices::default();
            for (key, index) in self.gather(is_configuration, addresses) {
                let highest = addressed.0.entry(key).or_default();
                *highest = index.max(*highest);
            }
            addressed
        })
    }

    fn gather<T: Send>(
        &self,
        is_wanted: fn(&Path) -> bool,
        find: fn(&str) -> Vec<T>,
    ) -> impl Iterator<Item = T> + use<T> {
        self.search(is_wanted, |_, text, _| find(text)).into_iter().flatten()
    }

    /// Documentation and files of CustomResourceDefinitions are passed over, and so is what cannot
    /// be read as text: the scan has listed it.
    fn search<T: Send>(
        &self,
        is_wanted: fn(&Path) -> bool,
        find: impl Fn(&str, &str, Option<&Usages>) -> T + Sync,
    ) -> Vec<T> {
        let scanned = &self.scanned;
        let search = |path: &PathBuf| {
            let label = text::label(path);
            let find = |text: &str, usages| {
                let has_more = !without_definitions(&label, text).trim_ascii().is_empty();
                has_more.then(|| find(&label, text, usages))
            };
            match scanned.get(&*label) {
                _ if Language::of_name(&label) == Some(Language::Prose) => None,
                Some(file) => find(&file.content().ok()?.text, Some(&file.usages)),
                None if path.is_file() => find(&text::load(path).ok()?, None),
                None => None,
            }
        };
        self.files.par_iter().filter(|path| is_wanted(path)).filter_map(search).collect()
    }
}

/// Each key with the index that follows it.
fn addresses(text: &str) -> Vec<(String, Option<usize>)> {
    // One that counts from the end, or that a template fills in, may be any.
    let index = |step: &str| match step.parse::<isize>() {
        Ok(number) => Some(usize::try_from(number).unwrap_or(usize::MAX)),
        Err(_) => step.is_empty().then_some(usize::MAX),
    };
    let mut found = Vec::new();
    for address in captured(&ADDRESS, if PATCH.is_match(text) { text } else { "" }) {
        let mut steps = address.split(['/', '.']).peekable();
        while let Some(key) = steps.next() {
            found.push((key.to_owned(), steps.peek().and_then(|it| index(it))));
        }
    }
    let subscripts = SUBSCRIPT.captures_iter(text).map(|it| it.extract().1);
    found.extend(subscripts.map(|[list, number]| (list.to_owned(), index(number))));
    found
}

/// Keys, each with the highest index that is used on it.
#[derive(Default)]
pub struct Indices(HashMap<String, Option<usize>>);

impl Indices {
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Whether this item of a list of that name is meant, or a later one.
    pub fn reach(&self, list: &str, index: usize) -> bool {
        self.0.get(list).is_some_and(|highest| *highest >= Some(index))
    }
}

/// The `args[1]` of a program's source is its own.
fn is_configuration(path: &Path) -> bool {
    Language::of_name(&text::label(path)) != Some(Language::Code)
}

fn is_between_names(letter: char) -> bool {
    letter.is_whitespace() || "/=,[]{}\"'".contains(letter)
}

fn captured<'t>(regex: &Regex, text: &'t str) -> impl Iterator<Item = &'t str> {
    regex.captures_iter(text).filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str()))
}
