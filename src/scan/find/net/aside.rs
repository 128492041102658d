//! The reasons for which a name of any kind sets nothing and queries nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::spot::{SourceFile, Spot};
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::owner::words::words;
use crate::scan::sighting::Aside;
use crate::scan::syntax::detect::{Syntax, is_vendored};

/// Keys whose text is no setting and no query, by their last word.
const TEXT_KEYS: [(&str, Aside); 3] = [
    (
        "description desc summary message msg title help comment comments note notes markdown \
         documentation doc docs remediation legend legendformat alert runbook usage changelog reason",
        Aside::Prose,
    ),
    ("record replacement newname", Aside::Recorded),
    ("searchstring", Aside::Removal),
];

/// Keys of a map whose values are such text. A dashboard's `annotations` hold queries further down.
const MAP_KEYS: [(&str, Aside); 2] =
    [("annotations", Aside::Annotation), ("labels", Aside::LabelValue)];

/// Whole keys under which nothing at any depth configures anything.
const TREE_KEYS: [(&str, Aside); 3] = [
    ("status managedfields", Aside::Annotation),
    ("openapiv3schema enum", Aside::Schema),
    ("inputseries expsamples expalerts", Aside::Sample),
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

pub fn whole_file(source: SourceFile) -> Option<Aside> {
    match source.syntax {
        Some(Syntax::Prose) => Some(Aside::Prose),
        Some(Syntax::Code) if is_vendored(source.path) => Some(Aside::Vendored),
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
    Some(match source.syntax {
        _ if spot.before().ends_with("</") => Aside::OtherMeaning,
        Some(Syntax::Patch) if line.starts_with(['-', '@']) => Aside::Removal,
        Some(Syntax::Patch) if line.starts_with("Subject:") => Aside::Prose,
        Some(Syntax::Patch) if line.trim_start_matches(['+', ' ']).starts_with('#') => {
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

/// What the keys above the name say.
pub fn by_keys(spot: &Spot) -> Option<Aside> {
    // The innermost key holds the name, and so holds text, even if that starts on the next line.
    let (mut is_innermost, mut is_above_text) = (true, false);
    let (mut has_inner_key, mut is_query) = (false, false);
    for heading in spot.headings().filter(|heading| !heading.key.is_empty()) {
        let words = words(heading.key.rsplit('/').next().unwrap_or_default());
        let (last, whole) = (words.last().map_or("", String::as_str), words.concat());
        let look_up = |table: &[(&str, Aside)], last: &str| {
            let lists = |names: &str| names.split_whitespace().any(|it| it == last || it == whole);
            table.iter().find(|(names, _)| lists(names)).map(|(_, reason)| *reason)
        };
        let holds_text = is_innermost || spot.nesting.holds_text(heading);
        // A key below a one-line text is a sibling whose indentation slipped.
        let value = spot.source.text[heading.start..].trim_start_matches(' ');
        let goes_on =
            heading.start >= spot.nesting.line.start || value.starts_with(['|', '>', '<']);
        let has_ended = heading.start >= spot.nesting.line.start
            && value.starts_with('"')
            && spot.nesting.quote().is_none();
        // An alert is given a title in one place, and its condition in another.
        is_query |= last == "alert" && is_operand(spot);
        let is_own_text = holds_text && !is_query && !has_ended && (goes_on || !has_inner_key);
        // Only an object of Kubernetes has a status that nobody wrote.
        let is_object = || {
            spot.source.text[..spot.source.text.floor_char_boundary(1 << 16)].contains("apiVersion")
        };
        let reason = look_up(&TREE_KEYS, "")
            .filter(|reason| *reason != Aside::Annotation || is_object())
            .or_else(|| if is_own_text { look_up(&TEXT_KEYS, last) } else { None })
            .or_else(
                || if is_above_text || is_innermost { look_up(&MAP_KEYS, last) } else { None },
            );
        if reason.is_some() {
            return reason;
        }
        (is_innermost, is_above_text) = (false, holds_text);
        has_inner_key |= spot.nesting.holds_text(heading);
        is_query |= heading.key == "expr";
    }
    None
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
    let is_common =
        |word: &&str| SENTENCE_WORDS.split_whitespace().any(|it| it.eq_ignore_ascii_case(word));
    // The name of a task or a step is a sentence, however terse.
    plain.len() >= 3 && (plain.iter().any(is_common) || spot.keys().next() == Some("name"))
}
