//! Versions that are part of another name, as in the package `kubeadm=1.33.5-1.1`.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::model::Version;
use crate::regexes::pattern;
use crate::scan::installer::TABLE;
use crate::scan::vocabulary::WordList;

static PINS: LazyLock<Vec<(Pin, Regex)>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Rows {
        pin: Vec<Pin>,
    }
    let rows: Rows = toml::from_str(TABLE).expect("a test reads data/installers.toml");
    let compiled = |pin: Pin| {
        let regex = pattern(&format!(r"(?-u){}1[._]([0-9]{{2}}(?:\.[0-9]+)?)\b", pin.after));
        (pin, regex)
    };
    rows.pin.into_iter().map(compiled).collect()
});

/// A `[[pin]]` of `data/installers.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pin {
    after: String,
    endings: WordList,
    beside: Option<String>,
}

/// How much of a line is searched for the start of a comment.
const LONGEST_LEAD: usize = 400;

/// The offset and version of each pin in a file with this ending.
pub fn all<'t>(ending: &'t str, text: &'t str) -> impl Iterator<Item = (usize, Version)> + 't {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)(?:^|\s)(?:#|//|/\*)|^\s*\*"));
    let applies = move |(pin, _): &&(Pin, Regex)| {
        pin.endings.has(ending) && pin.beside.as_ref().is_none_or(|word| text.contains(word))
    };
    let found = PINS.iter().filter(applies).flat_map(|(_, regex)| regex.captures_iter(text));
    found.filter_map(|found| {
        let start = found.get_match().start();
        let before = &text[text.ceil_char_boundary(start.saturating_sub(LONGEST_LEAD))..start];
        let is_comment = COMMENT.is_match(before.rsplit('\n').next()?);
        Some((start, format!("1.{}", &found[1]).parse().ok().filter(|_| !is_comment)?))
    })
}
