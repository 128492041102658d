//! The reasons for which a name of any kind sets nothing and queries nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::spot::Spot;
use crate::scan::mentions::pattern;
use crate::scan::owner::words::words;
use crate::scan::sighting::Aside;
use crate::scan::syntax::detect::{Syntax, is_vendored};

/// The last word of a key, and what that makes of the text under it.
const KEYS: [(&str, Aside); 7] = [
    (
        "description desc summary message msg title help comment comments note notes markdown \
         documentation doc docs remediation legend legendformat alert runbook usage changelog reason",
        Aside::Prose,
    ),
    ("annotations status managedfields", Aside::Annotation),
    ("labels", Aside::LabelValue),
    ("openapiv3schema enum examples", Aside::Schema),
    ("record replacement newname", Aside::Recorded),
    ("inputseries expsamples expalerts", Aside::Sample),
    ("regexp searchstring", Aside::Removal),
];

/// Words that a sentence has, and that neither a query nor a command line does.
const SENTENCE_WORDS: &str = "the a an is are was were be been has have had of to that this it \
    its we you not no will should must can cannot please since because which from longer now";

/// The sibling of a key that makes a patch or a task take the setting away.
static REMOVES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)\b(?:op["']?[ \t]*[:=][ \t"']*(?:remove|test)|state[ \t]*[:=][ \t"']*absent)\b"#,
    )
});

/// What holds whatever the keys around the name.
pub fn anywhere(spot: &Spot) -> Option<Aside> {
    let source = spot.source;
    let line = &source.text[spot.nesting.line.clone()];
    Some(match source.syntax {
        Some(Syntax::Prose) => Aside::Prose,
        Some(Syntax::Patch) if line.starts_with(['-', '@']) => Aside::Removal,
        Some(Syntax::Patch) if line.starts_with("Subject:") => Aside::Prose,
        Some(Syntax::Patch) if line.trim_start_matches(['+', ' ']).starts_with('#') => {
            Aside::Comment
        }
        Some(Syntax::Code) if is_vendored(source.path) => Aside::Vendored,
        _ if spot.nesting.is_comment(spot.span.start) => Aside::Comment,
        _ if source.file_name().contains(".schema.") => Aside::Schema,
        _ => return None,
    })
}

/// What the nearest key that says anything says. `is_usage` picks the keys that speak for one.
pub fn by_keys(spot: &Spot, is_usage: impl Fn(&str) -> bool) -> Option<Aside> {
    let always = |key: &str| matches!(key, "openAPIV3Schema" | "managedFields" | "annotations");
    let mut is_decided = false;
    for key in spot.keys() {
        is_decided |= is_usage(key) && !key.eq_ignore_ascii_case("regexp");
        if !is_decided || (always(key) && !spot.keys().any(is_structured_query)) {
            let words = words(key.rsplit('/').next().unwrap_or(key));
            let (last, whole) = (words.last().map_or("", String::as_str), words.concat());
            let says = |names: &str| names.split_whitespace().any(|it| it == last || it == whole);
            if let Some((_, reason)) = KEYS.iter().find(|(names, _)| says(names)) {
                return Some(*reason);
            }
        }
    }
    None
}

/// A dashboard's `annotations` hold queries; an object's hold only text.
fn is_structured_query(key: &str) -> bool {
    matches!(key, "expr" | "expression")
}

pub fn is_taken_away(spot: &Spot) -> bool {
    let item = spot.headings().position(|heading| heading.is_item());
    item.and_then(|item| spot.blocks().nth(item)).is_some_and(|block| REMOVES.is_match(block))
}

/// True when the string or the line around the name reads as a sentence.
pub fn is_sentence(spot: &Spot) -> bool {
    let before = spot.before().rsplit('"').next().unwrap_or_default();
    let after = spot.after().split('"').next().unwrap_or_default();
    let near = before.split(' ').rev().take(12).chain(after.split(' ').take(12));
    let plain: Vec<&str> = near
        .map(|word| word.trim_end_matches(['.', ',', ':']))
        .filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic))
        .collect();
    let is_common =
        |word: &&str| SENTENCE_WORDS.split_whitespace().any(|it| it.eq_ignore_ascii_case(word));
    plain.len() >= 3 && plain.iter().any(is_common)
}
