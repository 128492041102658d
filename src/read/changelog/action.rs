//! Notes that ask something of the operator.

pub fn demands_action(text: &str) -> bool {
    let phrase = b"action required";
    memchr::memchr2_iter(b'a', b'A', text.as_bytes()).any(|at| {
        let found = text.as_bytes().get(at..at + phrase.len());
        found.is_some_and(|found| found.eq_ignore_ascii_case(phrase))
            && !matches!(text[..at].split_whitespace().next_back(), Some("no" | "No" | "NO"))
    })
}

/// What stands under "Urgent Upgrade Notes" in a release that has none.
pub fn denies_any(text: &str) -> bool {
    let text = text.trim().trim_end_matches('.').to_ascii_lowercase();
    text.starts_with("there are no ") && text.contains(" notes")
        || ["none", "n/a"].contains(&text.as_str())
}
