//! Text as a set of stems, so that `PodLevelResources` meets "pod-level resource".

use std::sync::LazyLock;

/// Longer words are cut here, which joins most forms of one word: `migrator` and `migration`.
const STEM_LENGTH: usize = 6;
const SHORTEST_STEM: usize = 3;

/// Words that say nothing about which gate is meant.
pub const EMPTY_WORDS: &str = "a allow an and any are as at be been by can each enable feature for \
    from gate has have in into is it its kubernetes may more no not now of on one or own see so \
    support that the their this to use using was were when which will with";

/// Its letters, as a number that is quick to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stem(u64);

/// Sorted, with no repeats.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stems(Vec<Stem>);

static EMPTY: LazyLock<Stems> = LazyLock::new(|| Stems::all(EMPTY_WORDS));

impl Stem {
    fn of(word: &[u8]) -> Self {
        let word = match word {
            [rest @ .., b's'] if rest.len() >= SHORTEST_STEM && !rest.ends_with(b"s") => rest,
            _ => word,
        };
        let word = match word {
            [root @ .., b'i', b'n', b'g']
            | [root @ .., b'i', b'o', b'n']
            | [root @ .., b'e', b'd' | b'r']
            | [root @ .., b'o', b'r']
            | [root @ .., b'e']
                if root.len() >= SHORTEST_STEM =>
            {
                root
            }
            _ => word,
        };
        let mut stem = [0; 8];
        for (place, &letter) in stem[..STEM_LENGTH].iter_mut().zip(word) {
            // "policy" and "policies".
            *place = if letter == b'y' { b'i' } else { letter.to_ascii_lowercase() };
        }
        Self(u64::from_be_bytes(stem))
    }
}

impl Stems {
    pub fn of(text: &str) -> Self {
        Self::all(text).without(&EMPTY)
    }

    pub fn is_empty_word(word: &str) -> bool {
        word.is_ascii() && Self::of(word).0.is_empty()
    }

    fn all(text: &str) -> Self {
        let mut stems = Vec::with_capacity(text.len() / 5);
        let pieces = text.as_bytes().split(|byte| matches!(byte, b' ' | b'\n' | b'('));
        for prose in pieces.filter(|piece| !piece.starts_with(b"http")) {
            for identifier in prose.split(|byte| !byte.is_ascii_alphanumeric()) {
                stems.extend(humps(identifier).map(Stem::of));
            }
        }
        stems.sort_unstable();
        stems.dedup();
        Self(stems)
    }

    pub fn without(mut self, others: &Self) -> Self {
        self.0.retain(|&stem| !others.has(stem));
        self
    }

    pub fn has(&self, stem: Stem) -> bool {
        self.0.binary_search(&stem).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = Stem> {
        self.0.iter().copied()
    }
}

/// `ExclusiveCPUsAPI` gives `Exclusive`, `CPUs` and `API`.
fn humps(identifier: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = identifier;
    std::iter::from_fn(move || {
        let is_lower = |index: usize| rest.get(index).is_some_and(u8::is_ascii_lowercase);
        let starts_word = |&index: &usize| {
            let is_plural = rest.get(index + 1) == Some(&b's') && !is_lower(index + 2);
            rest[index].is_ascii_uppercase()
                && (!rest[index - 1].is_ascii_uppercase() || is_lower(index + 1) && !is_plural)
        };
        let hump;
        (hump, rest) = rest.split_at((1..rest.len()).find(starts_word).unwrap_or(rest.len()));
        (!hump.is_empty()).then_some(hump)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_meets_its_words_in_any_form() {
        for (name, prose) in [
            ("ExclusiveCPUsAPI", "an exclusive CPU API"),
            ("StorageVersionMigrator", "Migration of storage versions"),
            ("CSIDriverPolicy", "policies for `CSI` drivers (https://example.com/other)"),
        ] {
            assert_eq!(Stems::of(name), Stems::of(prose), "{name}");
        }
        assert_ne!(Stems::of("PodIndex"), Stems::of("node index"));
    }
}
