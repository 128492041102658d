//! Keeps text as text: in a terminal, in Markdown, in CSV and in JSON.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use crate::model::{Basis, Minor};

/// Control characters, and those that reorder the text around them.
fn is_unsafe(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that cannot drive a terminal. Line ends and tabs stay.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}

pub fn one_line(text: &str) -> String {
    let is_word = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
    if text.as_bytes().split(|&byte| byte == b' ').all(is_word) {
        return text.to_owned();
    }
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Lines that start with `first`, then `indent`. Only a word that no line can hold is split.
pub fn wrap(text: &str, first: &str, indent: &str, width: Option<u16>) -> String {
    let options = textwrap::Options::new(width.map_or(usize::MAX, usize::from))
        .initial_indent(first)
        .subsequent_indent(indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(&one_line(text), options) + "\n"
}

/// One line of Markdown that shows as it is written, even in a table's cell. Only a name or
/// plain words in backquotes stay markup.
pub fn markdown(text: &str) -> String {
    let line = one_line(text);
    let parts: Vec<&str> = line.split('`').collect();
    let is_name = |part: &str| {
        !part.is_empty()
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:=* ".contains(c))
    };
    let mut written = literal_markdown(parts[0]);
    for pair in parts[1..].chunks(2) {
        match pair {
            [name, after] if is_name(name) => {
                written += &format!("`{name}`{}", literal_markdown(after));
            }
            _ => written.extend(pair.iter().map(|part| format!("\\`{}", literal_markdown(part)))),
        }
    }
    written
}

fn literal_markdown(text: &str) -> String {
    let line: Vec<char> = text.chars().collect();
    let mut escaped = String::with_capacity(text.len());
    for (index, &c) in line.iter().enumerate() {
        let in_word = || {
            index > 0
                && line[index - 1].is_alphanumeric()
                && line.get(index + 1).is_some_and(|next| next.is_alphanumeric())
        };
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if in_word() => escaped.push(c),
            '\\' | '|' | '*' | '_' | '[' | ']' | '~' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let text = plain(text);
    let is_formula = text.starts_with('\t') || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text }
}

pub fn json(value: &impl Serialize) -> Result<String> {
    let mut escaped = String::new();
    // JSON itself escapes only the first 32 control characters.
    for c in serde_json::to_string_pretty(value)?.chars().chain(['\n']) {
        if is_unsafe(c) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)))
        } else {
            escaped.push(c)
        }
    }
    Ok(escaped)
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` items, then `and 9 more`. A single one more is shown instead.
pub fn first_few(items: Vec<impl ToString>, most: usize) -> Vec<String> {
    let shown = if items.len() > most + 1 { most } else { items.len() };
    let rest = (shown < items.len()).then(|| format!("and {} more", items.len() - shown));
    items[..shown].iter().map(ToString::to_string).chain(rest).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// `v1.2 to v1.37`, or one version alone.
pub fn range(first: Option<Minor>, last: Option<Minor>) -> String {
    if first == last {
        or_blank(first)
    } else {
        format!("{} to {}", or_blank(first), or_blank(last))
    }
}

/// A name, with a mark if no source states it.
pub fn marked(name: &str, basis: Option<Basis>) -> String {
    let is_inferred = basis == Some(Basis::Inferred);
    format!("{name}{}", if is_inferred { " (inferred)" } else { "" })
}

pub fn on_off(value: Option<bool>) -> &'static str {
    value.map_or("", |on| if on { "on" } else { "off" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_escapes_are_neutralised() {
        assert_eq!(
            plain("a\x1b[2Jb\u{9b}c\u{202e}\r\n"),
            "a\u{fffd}[2Jb\u{fffd}c\u{fffd}\u{fffd}\n"
        );
        assert_eq!(json(&"\x1b\u{9b}").unwrap(), "\"\\u001b\\u009b\"\n");
    }

    #[test]
    fn markdown_stays_in_its_cell() {
        assert_eq!(
            markdown("a\\|b\n<i>[x](y) some_metric _z_"),
            r"a\\\|b &lt;i&gt;\[x\](y) some_metric \_z\_"
        );
    }

    #[test]
    fn only_a_plain_name_stays_a_code_span() {
        assert_eq!(markdown("`a_b` or `--c=d`"), "`a_b` or `--c=d`");
        assert_eq!(markdown("`a: b` or `c_*`"), "`a: b` or `c_*`");
        assert_eq!(markdown("`a|b` `<i>` `` `c"), r"\`a\|b\` \`&lt;i&gt;\` \`\` \`c");
    }

    #[test]
    fn a_csv_cell_cannot_start_a_formula() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"] {
            assert_eq!(csv_cell(formula), format!("'{formula}"));
        }
        assert_eq!(csv_cell("v1.30"), "v1.30");
    }
}
