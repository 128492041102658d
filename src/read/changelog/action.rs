//! Notes that ask something of the operator.

/// "Action required" in any letter case, also with a hyphen or an underscore.
pub fn demands_action(text: &str) -> bool {
    let is_phrase = |found: &[u8]| {
        found[..6].eq_ignore_ascii_case(b"action")
            && b" -_".contains(&found[6])
            && found[7..].eq_ignore_ascii_case(b"required")
    };
    memchr::memchr2_iter(b'a', b'A', text.as_bytes()).any(|at| {
        text.as_bytes().get(at..at + "action required".len()).is_some_and(is_phrase)
            && !matches!(text[..at].split_whitespace().next_back(), Some("no" | "No" | "NO"))
    })
}

/// What stands under "Urgent Upgrade Notes" in a release that has none.
pub fn denies_any(text: &str) -> bool {
    let text = text.trim().trim_end_matches('.').to_ascii_lowercase();
    text.starts_with("there are no ") && text.contains(" notes")
        || ["none", "n/a"].contains(&text.as_str())
}
