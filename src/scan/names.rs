//! Every name that a gate or a metric has had, and where such names stand in a text.
//!
//! Names are whole words, so one pass cuts the text into words and looks each up. Unlike an
//! automaton over thousands of names, that costs nothing to set up.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::input::span::Span;
use crate::model::{Kind, ObjectFields, Subject};
use crate::regexes::pattern;

/// No name is shorter.
const SHORTEST: usize = 5;

/// The end of a longer word, such as `FEATURE_GATE_Name`.
static IN_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(?:GATES?|[Gg]ates?)_+([A-Z][A-Za-z0-9]*)\b"));

pub struct KnownNames {
    kinds: HashMap<String, Kind>,
    /// Flags without their dashes, admission plugins and API versions.
    start_up: HashMap<String, Kind>,
    /// Whether any name has this [`sketch`]. It spares most words the hashing.
    sketches: Vec<bool>,
    pub objects: Arc<ObjectFields>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameMatch {
    Name(Kind),
    /// The `a_` of a regex such as `a_(b|c)`.
    Stem,
}

impl KnownNames {
    pub fn new<'s>(subjects: impl Iterator<Item = &'s Subject>) -> Self {
        let mut names = Self {
            kinds: HashMap::new(),
            start_up: HashMap::new(),
            sketches: vec![false; 1 << 16],
            objects: Arc::default(),
        };
        for Subject { kind, name, .. } in subjects.filter(|it| it.name.len() >= SHORTEST) {
            if *kind == Kind::Metric {
                for ending in Subject::SERIES_ENDINGS {
                    names.sketches[sketch(name.as_bytes(), ending.len())] = true;
                }
            } else if !kind.is_gate() {
                names.start_up.insert(name.trim_start_matches('-').to_owned(), *kind);
                continue;
            }
            names.sketches[sketch(name.as_bytes(), 0)] = true;
            names.kinds.entry(name.clone()).or_insert(*kind);
        }
        names
    }

    /// The kind of a name, or of the metric that it is a series of.
    pub fn kind(&self, word: &str) -> Option<Kind> {
        let of_base = || self.kinds.get(Subject::series_base(word)?).filter(|it| !it.is_gate());
        self.kinds.get(word).or_else(of_base).copied()
    }

    /// A flag, a plugin or an API version of any component.
    pub fn start_up(&self, kind: Kind, written: &str) -> Option<Subject> {
        let dashes = if kind == Kind::Flag { "--" } else { "" };
        (*self.start_up.get(written)? == kind)
            .then(|| Subject::new(kind, [dashes, written].concat()))
    }

    pub fn find(&self, text: &str) -> Vec<(Span, NameMatch)> {
        let bytes = text.as_bytes();
        let mut found = Vec::new();
        let mut at = 0;
        // A word that is long enough covers one of the bytes that are probed.
        while let Some(&probe) = bytes.get(at + SHORTEST - 1) {
            let middle = at + SHORTEST - 1;
            at = middle + 1;
            if !is_word_byte(probe) {
                continue;
            }
            let mut start = middle;
            while start > 0 && is_word_byte(bytes[start - 1]) {
                start -= 1;
            }
            while bytes.get(at).is_some_and(|byte| is_word_byte(*byte)) {
                at += 1;
            }
            // The tail of `%20` or `\n` is not part of the word.
            start += match (start.checked_sub(1).map(|before| bytes[before]), &bytes[start..at]) {
                (Some(b'%'), [b'0'..=b'7', _, ..]) => 2,
                (Some(b'\\'), [b'n' | b't' | b'r' | b'b', ..]) => 1,
                (Some(b'\\'), [b'u', b'0', b'0', _, _, ..]) => 5,
                _ => 0,
            };
            let word = &bytes[start..at];
            if word.ends_with(b"_") && bytes.get(at) == Some(&b'(') {
                found.push((start..at, NameMatch::Stem));
            } else if word.len() >= SHORTEST && self.sketches[sketch(word, 0)] {
                found
                    .extend(self.kind(&text[start..at]).map(|it| (start..at, NameMatch::Name(it))));
            }
        }
        for name in IN_VARIABLE.captures_iter(text).filter_map(|found| found.get(1)) {
            let kind = self.kind(name.as_str()).filter(|kind| kind.is_gate());
            found.extend(kind.map(|kind| (name.range(), NameMatch::Name(kind))));
        }
        found.sort_by_key(|(span, _)| span.start);
        found
    }
}

/// Every metric of interest has an underscore; a colon marks a recorded series.
pub fn could_be_metric(name: &str) -> bool {
    name.contains('_') && name.bytes().all(is_word_byte)
}

pub fn is_word_byte(byte: u8) -> bool {
    static WORD_BYTES: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    WORD_BYTES[usize::from(byte)]
}

/// Sixteen bits from the start of a word and its length, with `more` bytes after it.
fn sketch(word: &[u8], more: usize) -> usize {
    let start = u32::from_le_bytes([word[0], word[1], word[3], word[4]]);
    ((start ^ (word.len() + more) as u32).wrapping_mul(0x9E37_79B1) >> 16) as usize
}
