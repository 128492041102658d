//! Finds the names that differ from a word by a slip of the keys.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

/// Shorter names differ by one letter on purpose.
const SHORTEST: usize = 12;
/// More neighbours than this are a family of names, not a name and its typos.
const MOST_NEIGHBOURS: usize = 8;

/// Names by each of their halves: one slip leaves one half of a name whole.
pub struct NearMisses(HashMap<u64, Vec<String>>);

impl NearMisses {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut index: HashMap<u64, Vec<String>> = HashMap::new();
        for name in names.filter(|name| name.len() >= SHORTEST) {
            for key in halves(name, name.len()) {
                index.entry(key).or_default().push(name.to_owned());
            }
        }
        Self(index)
    }

    pub fn of(&self, word: &str) -> Vec<&str> {
        if word.len() < SHORTEST {
            return Vec::new();
        }
        let lengths = word.len().max(SHORTEST + 1) - 1..=word.len() + 1;
        let buckets =
            lengths.flat_map(|length| halves(word, length)).filter_map(|key| self.0.get(&key));
        let candidates = buckets.flat_map(|names| names.iter().take(MOST_NEIGHBOURS));
        let mut names: Vec<&str> =
            candidates.map(String::as_str).filter(|name| is_slip(word, name)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The start and the end of a word, cut as those of a name of `length` are. The middle letter
/// is in neither, so that two swapped letters cannot spoil both.
fn halves(word: &str, length: usize) -> [u64; 2] {
    let (bytes, half) = (word.as_bytes(), (length - 1) / 2);
    [&bytes[..half], &bytes[bytes.len() - half..]].map(|part| {
        let mut hasher = DefaultHasher::new();
        hasher.write_usize(length);
        hasher.write(&part.to_ascii_lowercase());
        hasher.finish()
    })
}

/// One letter added, lost or changed, or two swapped. Digits tell versions apart, so they are
/// no slips.
fn is_slip(word: &str, name: &str) -> bool {
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let (word, name) = (word.as_bytes(), name.as_bytes());
    let start = word.iter().zip(name).take_while(same).count();
    let (word, name) = (&word[start..], &name[start..]);
    let end = word.iter().rev().zip(name.iter().rev()).take_while(same).count();
    let (word, name) = (&word[..word.len() - end], &name[..name.len() - end]);
    let is_small = match (word, name) {
        ([_], []) | ([], [_]) | ([_], [_]) => true,
        ([a, b], [c, d]) => same(&(a, d)) && same(&(b, c)),
        _ => false,
    };
    is_small && !word.iter().chain(name).any(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_one_slip_anywhere_in_a_name() {
        let name = "QuietWidgetsV2Mode";
        let index = NearMisses::new([name, "LoudWidgetsV2Mode"].into_iter());
        for at in (0..name.len()).filter(|&at| !name[at..].starts_with('2')) {
            let (start, end) = name.split_at(at);
            for typo in [format!("{start}x{end}"), format!("{start}{}", &end[1..])] {
                assert_eq!(index.of(&typo), [name], "{typo}");
            }
        }
        assert_eq!(index.of("QuietWidegtsV2Mode"), [name]);
        assert!(index.of("QuietWidgetsV3Mode").is_empty());
        assert!(index.of(name).is_empty());
    }
}
