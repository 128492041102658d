//! The reasons for which a name of any kind sets nothing and queries nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::spot::{SourceFile, Spot};
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::owner::words::{squash, words};
use crate::scan::settings::without_search_patterns;
use crate::scan::sighting::Aside;
use crate::scan::syntax::detect::{Language, is_vendored};
use crate::scan::syntax::nesting::OpenKey;
use crate::scan::vocabulary::WORDS;

/// The sibling of a key that makes a patch or a task take the setting away.
static REMOVES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)\b(?:op["']?[ \t]*[:=][ \t"']*(?:remove|test)|state[ \t]*[:=][ \t"']*absent)\b"#,
    )
});

pub fn whole_file(source: SourceFile) -> Option<Aside> {
    match source.language {
        Some(Language::Prose) => Some(Aside::Prose),
        Some(Language::Code) if is_vendored(source.path) => Some(Aside::Vendored),
        _ => is_schema(source).then_some(Aside::Schema),
    }
}

/// The parts of a web page that a browser runs, sorted and apart.
pub fn scripts(source: SourceFile) -> Vec<Span> {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is-u)<script\b(?u:.*?)</script"));
    if !source.file_name().to_ascii_lowercase().contains(".html") {
        return Vec::new();
    }
    SCRIPT.find_iter(source.text).map(|found| found.range()).collect()
}

/// What holds whatever the keys around the name.
pub fn by_line(spot: &Spot) -> Option<Aside> {
    let source = spot.source;
    let line = &source.text[spot.nesting.line.clone()];
    Some(match source.language {
        _ if spot.before().ends_with("</") => Aside::OtherMeaning,
        Some(Language::Patch) if line.starts_with(['-', '@']) => Aside::Removal,
        Some(Language::Patch) if line.starts_with("Subject:") => Aside::Prose,
        Some(Language::Patch) if line.trim_start_matches(['+', ' ']).starts_with('#') => {
            Aside::Comment
        }

        _ if spot.nesting.is_comment(spot.span.start) => Aside::Comment,

        _ => return None,
    })
}

fn is_schema(source: SourceFile) -> bool {
    let start = &source.text[..source.text.floor_char_boundary(200)];
    source.file_name().contains(".schema.") || start.contains("json-schema.org/")
}

/// What the command or the keys around a setting's name say.
pub fn by_surroundings(spot: &Spot) -> Option<Aside> {
    let line = [spot.before(), spot.name(), spot.after()].concat();
    let is_searched =
        !without_search_patterns(&line)[spot.before().len()..].starts_with(spot.name());
    // Helm takes a null to mean "leave this key out".
    let is_null = matches!(spot.after().trim_start_matches(['"', ':']).trim(), "null" | "~");
    if is_searched || is_null || is_taken_away(spot) { Some(Aside::Removal) } else { by_keys(spot) }
}

/// What the keys above the name say.
pub fn by_keys(spot: &Spot) -> Option<Aside> {
    let headings: Vec<&OpenKey> = spot.headings().filter(|it| !it.key.is_empty()).collect();
    headings.iter().enumerate().find_map(|(index, heading)| {
        let (key, inner) = (heading.key.rsplit('/').next()?, &headings[..index]);
        // A dashboard's `annotations` hold queries further down; an object's hold only text.
        let is_flat_map = index <= 1 || spot.nesting.holds_text(headings[index - 1]);
        below_key(key, spot)
            .or_else(|| in_text_of(key).filter(|_| is_in_own_text(spot, heading, inner)))
            .or_else(|| in_map_of(key).filter(|_| is_flat_map))
    })
}

fn below_key(key: &str, spot: &Spot) -> Option<Aside> {
    let (keys, key) = (&WORDS.keys, squash(key));
    // Only an object of Kubernetes has a status that nobody wrote.
    let start = &spot.source.text[..spot.source.text.floor_char_boundary(1 << 16)];
    match &key {
        key if keys.generated.has(key) && start.contains("apiVersion") => Some(Aside::Annotation),
        key if keys.schemas.has(key) => Some(Aside::Schema),
        key => keys.samples.has(key).then_some(Aside::Sample),
    }
}

fn in_text_of(key: &str) -> Option<Aside> {
    let keys = &WORDS.keys;
    let lists = [
        (&keys.prose, Aside::Prose),
        (&keys.recordings, Aside::Recorded),
        (&keys.searches, Aside::Removal),
    ];
    lists.into_iter().find(|(list, _)| list.ends(key)).map(|(_, reason)| reason)
}

fn in_map_of(key: &str) -> Option<Aside> {
    match words(key).last()?.as_str() {
        "annotations" => Some(Aside::Annotation),
        "labels" => Some(Aside::LabelValue),
        _ => None,
    }
}

/// Whether the name is part of the key's text. `inner` are the keys between the two.
fn is_in_own_text(spot: &Spot, heading: &OpenKey, inner: &[&OpenKey]) -> bool {
    // The innermost key holds text even if that starts on the next line.
    let holds_text = inner.is_empty() || spot.nesting.holds_text(heading);
    // An alert is given a title in one place, and its condition in another.
    let is_condition =
        |it: &OpenKey| words(it.key).last().is_some_and(|it| it == "alert") && is_operand(spot);
    let is_query =
        is_condition(heading) || inner.iter().any(|it| it.key == "expr" || is_condition(it));
    let value = spot.source.text[heading.start..].trim_start_matches(' ');
    let goes_on = if heading.start >= spot.nesting.line.start {
        !value.starts_with('"') || spot.nesting.quote().is_some()
    } else {
        // A key below a one-line text is a sibling whose indentation slipped.
        value.starts_with(['|', '>', '<']) || !inner.iter().any(|it| spot.nesting.holds_text(it))
    };
    holds_text && goes_on && !is_query
}

/// The name is a function's argument, or is selected from or compared.
fn is_operand(spot: &Spot) -> bool {
    let after = spot.after().trim_start();
    spot.before().trim_end().ends_with('(')
        || ["{", "[", "<", ">", "==", "!="].iter().any(|it| after.starts_with(it))
}

pub fn is_taken_away(spot: &Spot) -> bool {
    let item = spot.headings().position(|heading| heading.is_item());
    item.and_then(|item| spot.blocks().nth(item)).is_some_and(|block| REMOVES.is_match(block))
        || spot.keys().take(3).any(|key| key == "regexp")
}

/// True when the string or the line around the name reads as a sentence.
pub fn is_sentence(spot: &Spot) -> bool {
    let quote =
        spot.nesting.quote().map_or('"', |start| spot.source.text.as_bytes()[start - 1].into());
    let before = spot.before().rsplit(quote).next().unwrap_or_default();
    let after = spot.after().split(quote).next().unwrap_or_default();
    let before = before.rsplit(['&', ';']).next().unwrap_or_default();
    let after = after.split(['&', ';', '#']).next().unwrap_or_default();
    let near = before.split(' ').rev().take(12).chain(after.split(' ').take(12));
    let plain: Vec<&str> = near
        .map(|word| word.trim_end_matches(['.', ',', ':']))
        .filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic))
        .collect();
    // The name of a task or a step is a sentence, however terse.
    let is_english = plain.iter().any(|word| WORDS.text.sentence.has(word));
    plain.len() >= 3 && (is_english || spot.keys().next() == Some("name"))
}
