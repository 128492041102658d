//! Text that may depend on a name without being a setting or a query, such as
//! `.Values.featureGates.Name` in a chart, a pattern of `sed`, or a series in a rule's test.

use std::collections::HashMap;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;

use crate::input::span::{Span, covers, joined};
use crate::input::text::{line_before, line_of};
use crate::model::Subject;
use crate::regexes::pattern;
use crate::scan::usage::{Form, Site, Usages};
use crate::scan::vocabulary::WORDS;

/// How much of a line is looked at in front of a name.
const LEAD_BYTES: usize = 400;

/// A command, a task or a selector that finds its place by text, to the end of its last line.
static SEARCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:(?-u:\b)(?:(?:sed|awk|perl|[jy]q|[ef]?grep) |(?:regexp|insertafter|insertbefore)[:=])|\[name=)",
        r"(?:[^\n]*\\\r?\n)*[^\n]*",
    ))
});
/// k3s takes `kubelet-arg` from its file only while its command line has no `--kubelet-arg`.
static OVERRIDDEN_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\b(kube[a-z-]+-arg)\+?["']?:"#));
/// `etcd_.*`, `etcd_*` or `etcd_(a|b)`.
static SERIES_PREFIX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)\b([a-z]+_\w*)(?:\.[*+]|\*)|\b([a-z]\w*_)\("));
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[ \t])(?:#|// )"));
static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)\A[\s"'-]*(\w+)["']?\s*[:=]\s"#));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mention {
    /// One of the names that fixes are about.
    Name,
    /// A word that a search looks for.
    Anchor,
    /// How the series start that a pattern selects.
    SeriesPrefix,
}

/// Each text with the first `path:line` that has it.
#[derive(Default)]
pub struct Mentions(HashMap<Mention, HashMap<String, String>>);

impl Mentions {
    pub fn in_file(path: &str, text: &str, usages: Option<&Usages>, names: &AhoCorasick) -> Self {
        let understood = LazyLock::new(|| joined(usages.map(understood).unwrap_or_default()));
        let mut found = Vec::new();
        for span in names.find_overlapping_iter(text).map(|it| it.range()) {
            if is_reference(text, &span) && !covers(&understood, &span) {
                found.push((Mention::Name, span.start, &text[span]));
            }
        }
        for search in SEARCH.find_iter(text) {
            found.extend(anchors(search.as_str()).map(|it| (Mention::Anchor, search.start(), it)));
        }
        let patterns =
            [(Mention::Anchor, &OVERRIDDEN_KEY), (Mention::SeriesPrefix, &SERIES_PREFIX)];
        for (kind, regex) in patterns {
            let groups = regex.captures_iter(text).filter_map(|it| it.get(1).or(it.get(2)));
            found.extend(groups.map(|it| (kind, it.start(), it.as_str())));
        }
        found.retain(|(_, offset, _)| !is_for_people(text, *offset));
        found.sort_by_key(|(_, offset, _)| *offset);
        let (mut mentions, mut line, mut counted) = (Self::default(), 1, 0);
        for (kind, offset, word) in found {
            line += line_of(&text[counted..], offset - counted) - 1;
            counted = offset;
            let places = mentions.0.entry(kind).or_default();
            places.entry(word.to_owned()).or_insert_with(|| format!("{path}:{line}"));
        }
        mentions
    }

    pub fn merged(mut self, later: Self) -> Self {
        for (kind, places) in later.0 {
            let known = self.0.entry(kind).or_default();
            for (word, place) in places {
                known.entry(word).or_insert(place);
            }
        }
        self
    }

    pub fn place(&self, kind: Mention, word: &str) -> Option<&str> {
        self.0.get(&kind)?.get(word).map(String::as_str)
    }

    /// Whether a search may lose its place without this text.
    pub fn is_searched_for(&self, text: &str) -> bool {
        anchors(text).any(|word| self.place(Mention::Anchor, word).is_some())
    }

    /// A pattern that selects one of these series and not the other.
    pub fn pattern_between(&self, old: &str, new: &str) -> Option<&str> {
        let shared = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let mut prefixes = [old, new]
            .into_iter()
            .flat_map(|name| (shared + 1..=name.len()).filter_map(|end| name.get(..end)));
        prefixes.find_map(|prefix| self.place(Mention::SeriesPrefix, prefix))
    }
}

/// The name as a key would spell it. `None` for a flag such as `--port`, which many programs have.
pub fn searchable(name: &str) -> Option<&str> {
    Some(name.trim_start_matches('-')).filter(|it| !it.chars().all(char::is_lowercase))
}

/// The words that are too particular to be in a search by chance: not `true` or `kubelet`.
fn anchors(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c))
        .filter_map(searchable)
        .filter(|word| word.len() > "false".len())
}

/// Where the scan knows what a name does.
fn understood(usages: &Usages) -> Vec<Span> {
    let mut sites: Vec<&Site> = usages.metrics.iter().map(|it| &it.site).collect();
    for invocation in &usages.invocations {
        sites.extend(invocation.flags.iter().map(|it| &it.site));
        sites.extend(invocation.flags.iter().flat_map(|it| &it.items).map(|it| &it.site));
    }
    for list in usages.gates() {
        let is_known = list.owner.is_known() || matches!(list.form, Form::Scrape(_));
        let all = list.settings.iter().map(|it| &it.site);
        sites.extend(all.filter(|it| !it.loose && (is_known || it.route.syntaxes().is_some())));
    }
    sites.into_iter().map(|it| it.name.clone()).chain(usages.foreign_flags.clone()).collect()
}

/// False for a part of a longer name, and for a word such as `AppArmor` between blanks.
fn is_reference(text: &str, name: &Span) -> bool {
    let (before, after) = (text[..name.start].trim_end_matches("--"), &text[name.end..]);
    let after =
        Subject::SERIES_ENDINGS.iter().find_map(|it| after.strip_prefix(it)).unwrap_or(after);
    let is_part = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let is_recorded = before.ends_with(':') && after.starts_with(':');
    let is_english = !text[name.clone()].contains(['_', '-', '/'])
        && !before.ends_with(|c: char| !c.is_whitespace())
        && !after.starts_with(['=', ':']);
    !(before.ends_with(is_part) || after.starts_with(is_part) || is_recorded || is_english)
}

/// True in a comment, and behind a key such as `description`.
fn is_for_people(text: &str, offset: usize) -> bool {
    let lead = line_before(text, offset, LEAD_BYTES);
    let is_prose = |key: &str| WORDS.keys.prose.ends(key) || WORDS.keys.captions.has(key);
    COMMENT.is_match(lead) || KEY.captures(lead).is_some_and(|key| is_prose(&key[1]))
}
