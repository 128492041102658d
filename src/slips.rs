//! How many slips of the keyboard lie between two names.

/// The edit distance in any letter case, if it is at most `allowed`.
/// Two cheap bounds rule out most pairs.
pub fn slips(written: &str, known: &str, allowed: usize) -> Option<usize> {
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
            stem in "[a-z]{0,16}", a in "[a-cA-C1_]{0,5}", b in "[a-cA-C1_]{0,5}", allowed in 0..4_usize
        ) {
            let (written, known) = (format!("{stem}{a}"), format!("{stem}{b}"));
            let distance = strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase());
            assert_eq!(slips(&written, &known, allowed), (distance <= allowed).then_some(distance));
        }
    }
}
