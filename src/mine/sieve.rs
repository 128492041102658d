//! Tells cheaply which notes are worth parsing. Most are not.

use super::grammar::{Shape, Vocabulary, has_metric_ending};
use crate::model::Note;

/// Whether the note may call something a gate or a metric.
pub fn may_mark_a_name(note: &Note) -> bool {
    (note.section.contains("etrics") || words(&note.text).any(is_head)) && may_write_a_name(note)
}

pub fn may_hold_an_event(note: &Note, vocabulary: &dyn Vocabulary) -> bool {
    let is_known = |word: &[u8]| {
        let shape = if word.contains(&b'_') { Shape::Metric } else { Shape::Gate };
        word.len() > 4
            && (word[0].is_ascii_uppercase() || has_humps(word))
            && str::from_utf8(word).is_ok_and(|word| vocabulary.knows(shape, word))
    };
    let mut has_head = note.section.contains("etrics");
    let is_telling = |word: &[u8]| {
        has_head |= is_head(word);
        is_stage(word) || is_known(word)
    };
    words(&note.text).any(is_telling) || (has_head && may_write_a_name(note))
}

fn may_write_a_name(note: &Note) -> bool {
    note.text.contains('`') || words(&note.text).any(has_humps) || has_dotted_name(&note.text)
}

fn has_dotted_name(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    memchr::memchr_iter(b'.', bytes).any(|at| is_letter(at.wrapping_sub(1)) && is_letter(at + 1))
}

fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    let parts = text.as_bytes().split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    parts.filter(|word| word.len() > 1)
}

fn is_stage(word: &[u8]) -> bool {
    match word[0].to_ascii_lowercase() {
        b'a' => word.eq_ignore_ascii_case(b"alpha"),
        b'b' => word.eq_ignore_ascii_case(b"beta"),
        b'g' => word.eq_ignore_ascii_case(b"ga") || starts_with(word, "general"),
        b's' => word.eq_ignore_ascii_case(b"stable") || starts_with(word, "stabili"),
        _ => false,
    }
}

/// A noun for a gate or a metric, or a name with the ending of a metric's.
fn is_head(word: &[u8]) -> bool {
    let is_noun = match word[0].to_ascii_lowercase() {
        b'f' => starts_with(word, "feature"),
        b'g' => starts_with(word, "gate") || starts_with(word, "gauge"),
        b'm' => starts_with(word, "metric"),
        b'c' => starts_with(word, "counter"),
        b'h' => starts_with(word, "histogram"),
        _ => false,
    };
    is_noun
        || (word.len() > 10
            && word.contains(&b'_')
            && str::from_utf8(word).is_ok_and(has_metric_ending))
}

fn has_humps(word: &[u8]) -> bool {
    word.len() > 4 && word[1..].iter().any(|&byte| byte.is_ascii_uppercase() || byte == b'_')
}

fn starts_with(word: &[u8], opening: &str) -> bool {
    word.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening.as_bytes()))
}
