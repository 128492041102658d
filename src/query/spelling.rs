//! Slips of the keyboard, found quickly enough for a file of thousands of unknown names.

use anyhow::Result;

use super::Catalog;
use crate::model::Subject;

const MOST_SLIPS: usize = 3;
/// One slip is allowed for each so many letters.
const LETTERS_PER_SLIP: usize = 6;

impl Catalog {
    /// The real name of the same kind, or one of `others`, that this is a slip or two away from.
    pub fn respelling(&self, written: &Subject, others: &[&str]) -> Result<Option<String>> {
        let slips = |known: &str| slips(&written.name, known);
        let mut near: Vec<(usize, &str)> =
            others.iter().filter_map(|&name| Some((slips(name)?, name))).collect();
        for subject in self.subjects().iter().filter(|subject| subject.kind == written.kind) {
            if let Some(slips) = slips(&subject.name)
                && self.timeline(subject)?.is_some_and(|timeline| timeline.is_real())
            {
                near.push((slips, &subject.name));
            }
        }
        Ok(near.into_iter().min().map(|(_, name)| name.to_owned()))
    }
}

/// The edit distance in any letter case, if it is small. Two cheap bounds rule out most pairs.
fn slips(written: &str, known: &str) -> Option<usize> {
    let allowed = MOST_SLIPS.min(written.len() / LETTERS_PER_SLIP);
    if written.len().abs_diff(known.len()) > allowed {
        return None;
    }
    // The low five bits are a letter without its case, and one slip moves two of these counts.
    let mut surplus = [0_isize; 32];
    written.bytes().for_each(|byte| surplus[usize::from(byte % 32)] += 1);
    known.bytes().for_each(|byte| surplus[usize::from(byte % 32)] -= 1);
    if surplus.iter().map(|count| count.unsigned_abs()).sum::<usize>() > 2 * allowed {
        return None;
    }
    let distance = strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase());
    (distance <= allowed).then_some(distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn the_bounds_lose_no_near_name(
            stem in "[a-z]{0,16}", a in "[a-cA-C1_]{0,5}", b in "[a-cA-C1_]{0,5}"
        ) {
            let (written, known) = (format!("{stem}{a}"), format!("{stem}{b}"));
            let distance = strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase());
            let is_near = distance <= MOST_SLIPS.min(written.len() / LETTERS_PER_SLIP);
            assert_eq!(slips(&written, &known), is_near.then_some(distance));
        }
    }
}
