//! The pipe tables of a Markdown text, as plain cells.

use std::sync::LazyLock;

use regex::Regex;

use crate::regexes::pattern;

pub struct MarkdownTable {
    pub header: Vec<String>,
    /// Each with its line.
    pub rows: Vec<(u32, Vec<String>)>,
}

/// Tables in fenced code are samples, and are left out.
pub fn tables(text: &str) -> Vec<MarkdownTable> {
    let mut tables = Vec::new();
    let mut lines = text.lines().map(str::trim).zip(1..).peekable();
    let mut in_fence = false;
    while let Some((line, _)) = lines.next() {
        in_fence ^= line.starts_with("```");
        if in_fence || !line.contains('|') || lines.next_if(|(it, _)| is_rule(it)).is_none() {
            continue;
        }
        let rows = std::iter::from_fn(|| lines.next_if(|(line, _)| line.contains('|')));
        let rows = rows.map(|(line, number)| (number, cells(line))).collect();
        tables.push(MarkdownTable { header: cells(line), rows });
    }
    tables
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

fn cells(line: &str) -> Vec<String> {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let markup =
            r"\]\([^)]*\)|\]\[[^\]]*\]|\[\^[^\]]*\]|<sup>[^<]*</sup>|<[^>]*>|&nbsp;|~~|[\[\]`*]";
        pattern(markup)
    });
    let line = line.strip_prefix('|').unwrap_or(line).replace("\\|", "/");
    let plain =
        |cell| MARKUP.replace_all(cell, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    line.split('|').map(plain).collect()
}
