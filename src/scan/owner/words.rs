//! Names as words, so that `kubeAPIServer`, `KUBE_APISERVER` and `kube-apiserver` compare equal.

/// The lower-case words of a name, split at punctuation and at changes of case.
pub fn words(name: &str) -> Vec<String> {
    let bytes = name.as_bytes();
    let mut words: Vec<String> = Vec::new();
    for (index, byte) in bytes.iter().enumerate().filter(|(_, byte)| byte.is_ascii_alphanumeric()) {
        let before = index.checked_sub(1).map_or(b' ', |before| bytes[before]);
        let lower_follows = bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        let hump = byte.is_ascii_uppercase() && (before.is_ascii_lowercase() || lower_follows);
        let letter = char::from(byte.to_ascii_lowercase());
        match words.last_mut() {
            Some(word) if before.is_ascii_alphanumeric() && !hump => word.push(letter),
            _ => words.push(letter.to_string()),
        }
    }
    words
}

/// The name's words with nothing between them.
pub fn squash(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
