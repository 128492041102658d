//! The versions that one file gives a cluster and its nodes.

mod meaning;
mod name;
mod pin;
mod values;

use std::sync::LazyLock;

use regex::Regex;

use self::values::Value;
use super::words::WORDS;
use crate::input::lines::Lines;
use crate::input::span::Span;
use crate::model::Version;
use crate::regexes::pattern;
use crate::scan::owner::words::words;
use crate::scan::syntax::detect::Language;

/// Bounds the work on a list of many clusters.
const MOST_DECLARATIONS: usize = 1000;

/// A file that names more minors than these is a table of releases.
const MOST_MINORS: usize = 4;

/// How far before a version the word that makes it one is looked for.
const LONGEST_LEAD: usize = 400;

/// Cluster API's objects that hold a pool's settings.
const BOOTSTRAP_GROUP: &str = "bootstrap.cluster.x-k8s.io/";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"1\.[0-9]{2}"));

/// The end of a line's text before a value: `key: "v`, `--flag `, `${NAME:-`.
static BEFORE_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)(?:(?:[=,(?]|: |":|:-|--[\w-]+ )\s*(?:&\w+ +)?|:\t+)\\?["']?(?:v|stable-)?$"#)
});

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub versions: Vec<Declared>,
    /// The objects that a pool may name as its settings.
    pub templates: Vec<(String, Span)>,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub version: Version,
    pub line: u32,
    pub role: Role,
    pub weight: Weight,
    /// The key or image that gives it, in lower case and without punctuation.
    pub key: String,
    /// Whose it is, where the file says: a pool's name, or `live` in `version = { live = … }`.
    pub name: Option<String>,
    /// The part of the file that configures these nodes alone.
    pub settings: Option<Span>,
    /// The name of the object that does.
    pub template: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    ControlPlane,
    Pool,
    /// The tag of a kubelet's image. It is the cluster's version too, if nothing else gives one.
    Kubelet,
    KubeProxy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// It counts only if there is nothing else, as the image of what may be a second scheduler.
    Hint,
    /// Another file may override it.
    Default,
    Stated,
}

impl Declarations {
    pub fn of(path: &str, text: &str) -> Self {
        let mut found = Self::default();
        let path = original_of_example(path).unwrap_or(path);
        let lines = std::cell::LazyCell::new(|| Lines::new(text));
        let line_at = |offset: usize| lines.line_of(offset) as u32 + 1;
        if let Some(language) = language_of(path, text) {
            let file = meaning::File::new(path, text, language);
            values::visit(text, language, may_declare, &mut |value: &Value| {
                if value.is_at(&["metadata", "name"])
                    && value.api_version().starts_with(BOOTSTRAP_GROUP)
                {
                    found.templates.push((value.text.to_string(), value.object().span.clone()));
                } else if found.versions.len() < MOST_DECLARATIONS
                    && let Some(declared) = meaning::of(value, &file)
                {
                    let line = line_at(value.text.span().start);
                    found.versions.push(Declared { line, ..declared });
                }
            });
        }
        if found.versions.is_empty() {
            let pins = pin::all(ending_of(path).unwrap_or_default(), text).take(MOST_DECLARATIONS);
            found.versions.extend(pins.map(|(offset, version)| Declared {
                line: line_at(offset),
                ..meaning::declared(version, Role::ControlPlane, Weight::Hint, "pin")
            }));
        }
        let of_clusters = found.versions.iter().filter(|it| it.role != Role::Pool);
        let minors: std::collections::HashSet<_> =
            of_clusters.map(|it| it.version.minor()).collect();
        if minors.len() > MOST_MINORS {
            found.versions.clear();
        }
        found
    }
}

/// `a.tfvars` for `a.tfvars.example`.
pub fn original_of_example(path: &str) -> Option<&str> {
    let (original, ending) = path.rsplit_once('.')?;
    WORDS.folders.examples.has(ending).then_some(original)
}

fn ending_of(path: &str) -> Option<&str> {
    Some(path.rsplit(['/', '\\']).next()?.rsplit_once('.')?.1)
}

/// `None` for a file that declares nothing. Source code and documents name versions to test against.
fn language_of(path: &str, text: &str) -> Option<Language> {
    let is_settings = ending_of(path).is_none_or(|it| WORDS.files.endings.has(it));
    if !is_settings || !may_declare(text) || is_generated(text) {
        return None;
    }
    let language = Language::of_name(path).unwrap_or_else(|| Language::of_text(text));
    let is_lint = language == Language::Shell
        && WORDS.programs.checkers.iter().any(|program| text.contains(program))
        && !WORDS.programs.installers.iter().any(|program| text.contains(program));
    (!is_lint).then_some(language)
}

/// By the first comment, as in `# Code generated by x. DO NOT EDIT.`
fn is_generated(text: &str) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i-u)\A\s*(?:---\s*)?(?:#|//)(?u:.*)(?:generated|do not edit)")
    });
    MARK.is_match(text)
}

/// A quick look that spares most texts the parser.
fn may_declare(text: &str) -> bool {
    let is_candidate = |start: usize| {
        let window = &text[text.ceil_char_boundary(start.saturating_sub(LONGEST_LEAD))..start];
        let lead = window.rsplit('\n').next().unwrap_or(window);
        if lead.trim_end_matches('v').ends_with(':') && meaning::may_be_image(lead) {
            return true;
        }
        let is_tag = || {
            words(lead).iter().any(|word| WORDS.images.tag_keys.has(word))
                && meaning::may_be_image(window)
        };
        let is_label = lead.contains(".io/version");
        BEFORE_VALUE.is_match(lead) && !is_label && (name::holds_version_word(window) || is_tag())
    };
    NUMBER.find_iter(text).any(|number| is_candidate(number.start()))
        || memchr::memmem::find(text.as_bytes(), BOOTSTRAP_GROUP.as_bytes()).is_some()
}

#[cfg(test)]
mod tests;
