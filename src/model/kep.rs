//! KEP numbers, as people and links write them.

/// What stands before a KEP's number, in lower case.
const MARKERS: [&str; 5] =
    ["kep", "kep.k8s.io/", "features.k8s.io/", "enhancements/issues/", "keps/"];

/// `KEP-2485`, `kep 2485` or `2485`, and nothing else.
pub fn kep_number(text: &str) -> Option<u32> {
    let text = text.trim().to_ascii_lowercase();
    let digits = text.strip_prefix("kep").map_or(&*text, |rest| rest.trim_start_matches(is_gap));
    if digits.starts_with('+') { None } else { digits.parse().ok() }
}

/// The KEPs that a text names or links to. A link to a pull request has no KEP number.
pub fn linked_keps(text: &str) -> Vec<u32> {
    if !["KEP", "Kep", "kep", ".k8s.io/", "enhancements/"].iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    let text = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for marker in MARKERS.into_iter().filter(|marker| text.contains(marker)) {
        for (at, _) in text.match_indices(marker) {
            let rest = &text[at + marker.len()..];
            let rest = match marker {
                // The folder of a SIG comes first.
                "keps/" => rest
                    .trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '-' || c == '/'),
                _ => rest.trim_start_matches(is_gap),
            };
            let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
            // Early KEPs were filed under a date, or a padded number of another series.
            if (2..=5).contains(&digits.len()) && !digits.starts_with('0') {
                found.extend(digits.parse::<u32>());
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn is_gap(c: char) -> bool {
    matches!(c, '-' | ' ' | '#' | ':' | '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_typed_number() {
        for text in ["2485", "KEP-2485", "kep 2485", " Kep2485 ", "KEP #2485"] {
            assert_eq!(kep_number(text), Some(2485), "{text}");
        }
        for text in ["", "KEP", "+5", "KeepAlive", "24x", "99999999999"] {
            assert_eq!(kep_number(text), None, "{text}");
        }
    }

    #[test]
    fn finds_the_numbers_in_links_and_prose() {
        let text = "KEP-11, https://kep.k8s.io/22, enhancements/issues/33 and \
            enhancements/tree/master/keps/sig-node/44-mills; not enhancements/pull/55, \
            keps/sig-apps/0066-old.md or keps/sig-apps/20190226-dated.md";
        assert_eq!(linked_keps(text), [11, 22, 33, 44]);
    }
}
