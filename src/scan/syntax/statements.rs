//! Cuts shell-like text into statements, without their comments and with their here-documents.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::comment;
use super::scalar::line_end;
use super::tree::{MAX_VALUES, Refusal};
use crate::input::span::Span;
use crate::regexes::pattern;

static HERE_DOCUMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)^<<[-~]?[ \t]*["'\\]?([A-Za-z_][\w-]*)"#));

static VERSION_TEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)version|minor|semver|\b1\.\d\d"));

/// The half of a `sed` substitution that is searched for, and a line that is deleted.
static SED_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["' ;](?:s/[^/]*/|s\|[^|]*\||s#[^#]*#|s@[^@]*@|/[^/]*/(?:d|a|i|c)["' ;\\])"#)
});

pub struct ShellStatement {
    pub span: Span,
    pub here_document: Option<Span>,
}

pub struct Script {
    /// The text with its comments blanked.
    pub text: String,
    pub statements: Vec<ShellStatement>,
}

/// What one line holds, outside its quotes.
#[derive(Default)]
struct ScriptLine {
    end: usize,
    /// Where `;`, `&&` and `||` start another command.
    cuts: Vec<usize>,
    redirect: Option<usize>,
}

pub fn split(source: &str) -> Result<Script, Refusal> {
    let mut script = Script { text: String::with_capacity(source.len()), statements: Vec::new() };
    let mut continued = false;
    while script.text.len() < source.len() {
        let start = script.text.len();
        if script.statements.len() > MAX_VALUES {
            return Err(Refusal::too_many(start));
        }
        let end = line_end(source, start);
        let first = end - source[start..end].trim_start().len();
        if let Some(after) =
            comment::end(source, first, &(start..end), false).filter(|after| *after > first)
        {
            script.text.extend(std::iter::repeat_n(' ', after - start));
            script.text.extend(source[after..].starts_with('\n').then_some('\n'));
            continue;
        }
        let line = read_line(source, start, end);
        let code = source[start..line.end].trim();
        if !code.is_empty() {
            // Arguments on lines of their own belong to the command above.
            let is_argument = code.trim_start_matches(['"', '\'']).starts_with(['-', '}', ']']);
            script.add(start, &line, continued || is_argument);
            continued = (code.ends_with(['\\', '|', ',', '{', '[']) && !code.ends_with("() {"))
                || code.ends_with(" `")
                || code.ends_with(" ^");
        }
        let here = match line.redirect {
            Some(at) if !continued => here_document(source, at, Some(end)),
            _ => None,
        };
        let next = here.as_ref().map_or(end, |(_, after)| *after);
        script.text.push_str(&source[start..line.end]);
        script.text.extend(std::iter::repeat_n(' ', next - line.end));
        script.text.extend((next < source.len()).then_some('\n'));
        if let Some(statement) = script
            .statements
            .iter_mut()
            .rfind(|it| line.redirect.is_none_or(|at| it.span.start <= at))
        {
            statement.here_document = here.map(|(body, _)| body).or(statement.here_document.take());
        }
    }
    Ok(script)
}

impl Script {
    fn add(&mut self, mut start: usize, line: &ScriptLine, mut continues: bool) {
        for &end in line.cuts.iter().chain([&line.end]) {
            match self.statements.last_mut() {
                Some(last) if continues => last.span.end = end,
                _ => self.statements.push(ShellStatement { span: start..end, here_document: None }),
            }
            (start, continues) = (end + 1, false);
        }
    }
}

fn read_line(source: &str, start: usize, end: usize) -> ScriptLine {
    let bytes = &source.as_bytes()[..end];
    let mut line = ScriptLine { end, ..ScriptLine::default() };
    let mut quote = None;
    let mut at = start;
    while at < end {
        let rest = &bytes[at..];
        let after_blank = at == start || bytes[at - 1].is_ascii_whitespace();
        match (quote, rest) {
            (_, [b'\\', ..]) => at += 1,
            (Some(open), [byte, ..]) if *byte == open => quote = None,
            (Some(_), _) => {}
            (_, [byte @ (b'"' | b'\''), ..]) => quote = Some(*byte),
            (_, [b'#', ..] | [b'/', b'/', ..]) if after_blank => {
                return ScriptLine { end: at, ..line };
            }

            (_, [b';', ..] | [b'&', b'&', ..] | [b'|', b'|', ..]) => line.cuts.push(at),
            (_, [b'<', b'<', ..]) if line.redirect.is_none() && !is_shift(&source[start..at]) => {
                line.redirect = Some(at)
            }
            _ => {}
        }
        at += 1;
    }
    line
}

/// True when the `<<` after this text is arithmetic.
fn is_shift(before: &str) -> bool {
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(80))..];
    let operand = before.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '&').next();
    before.rfind("((") > before.rfind("))") || operand.is_some_and(|it| it.parse::<u64>().is_ok())
}

/// The body of the here-document whose `<<` is at `redirect`, and the end of its closing line.
/// As in a shell, one that is never closed runs to the end of the text.
pub fn here_document(
    source: &str,
    redirect: usize,
    opener_end: Option<usize>,
) -> Option<(Span, usize)> {
    let tag = HERE_DOCUMENT.captures(&source[redirect..])?.get(1)?.as_str();
    let start = (opener_end.unwrap_or_else(|| line_end(source, redirect)) + 1).min(source.len());
    let mut at = start;
    while at < source.len() {
        let end = line_end(source, at);
        if source[at..end].trim().trim_end_matches(['"', '\'', ')']) == tag {
            return Some((start..at, end));
        }
        at = end + 1;
    }
    Some((start..source.len(), source.len()))
}

/// True for a condition that looks at a version, and so may be there to keep a gate from it.
pub fn tests_version(condition: &str) -> bool {
    VERSION_TEST.is_match(condition)
}

/// Blanks what `sed` and `grep` look for.
pub fn without_search_patterns(line: &str) -> Cow<'_, str> {
    let blank = |found: &regex::Captures| " ".repeat(found[0].len());
    match line.find("grep ") {
        _ if line.contains("sed ") => SED_PATTERN.replace_all(line, blank),
        Some(start) => {
            let end = ["&&", "||", ";"].iter().filter_map(|it| line[start..].find(it)).min();
            let end = end.map_or(line.len(), |length| start + length);
            [&line[..start], &" ".repeat(end - start), &line[end..]].concat().into()
        }
        None => line.into(),
    }
}
