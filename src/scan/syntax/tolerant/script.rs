//! What is like a shell script, and is none: a Makefile, a Dockerfile, PowerShell, a batch file,
//! or a script that the grammar does not accept.

use std::sync::LazyLock;

use regex::Regex;

use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::syntax::detect::tests_version;
use crate::scan::syntax::quotes::line_end;
use crate::scan::syntax::tree::{Fault, MAX_VALUES, Node, hull};
use crate::scan::syntax::words::{word, word_end};
use crate::scan::syntax::{Text, comment};

static HERE_DOCUMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)^<<[-~]?[ \t]*["'\\]?([A-Za-z_][\w-]*)"#));

/// How far a quote that its line leaves open is followed.
const LONGEST_STRING: usize = 16 << 10;

struct Script {
    source: Text,
    at: usize,
    values: usize,
}

pub fn parse(source: &Text) -> Result<Node, Fault> {
    let mut script = Script { source: source.opaque(), at: 0, values: 0 };
    let mut statements = Vec::new();
    // For each open `if` or `case`, whether it or one around it tests a version.
    let mut guards: Vec<bool> = Vec::new();
    while script.at < source.len() {
        follow_guards(&source[script.at..line_end(source, script.at)], &mut guards);
        let words = script.statement()?;
        let span = hull(words.iter().map(|word| &word.span));
        match guards.last() {
            _ if words.is_empty() => {}
            Some(true) => statements
                .push(Node::opaque(source.part(0..0), vec![Node::command(words)], true).at(span)),
            _ => statements.push(Node::command(words)),
        }
    }
    Ok(Node::list(statements))
}

impl Script {
    /// The words of a line, and of the lines that continue it.
    fn statement(&mut self) -> Result<Vec<Node>, Fault> {
        let source = self.source.clone();
        let (mut words, mut here_documents) = (Vec::new(), Vec::new());
        let mut line = self.at..line_end(&source, self.at);
        let mut goes_on = false;
        while let Some(&byte) = source.as_bytes().get(self.at) {
            let (at, rest) = (self.at, &source[self.at..]);
            if at > line.end {
                line = source[..at].rfind('\n').map_or(0, |end| end + 1)..line_end(&source, at);
            }
            self.values += usize::from(byte != b' ');
            if self.values > 2 * MAX_VALUES {
                return Err(Fault::TooLarge(source.span().start));
            }
            self.at += 1;
            match byte {
                b'\n' if goes_on => {}
                b'\n' => break,
                b' ' | b'\t' => {}
                _ if let Some(end) = comment::end(&source, at, &line, false) => {
                    self.at = end.max(self.at)
                }
                // The signs that continue a line, and the brackets and commas of an array.
                b'\\' | b'`' | b'^' if source[at + 1..line.end].trim().is_empty() => goes_on = true,
                b',' | b'[' | b'(' => goes_on = true,
                b']' | b')' => goes_on = false,
                b'@' if rest.starts_with("@(") => {}
                b'<' if HERE_DOCUMENT.is_match(rest) => here_documents.push(at),
                b';' | b'|' | b'&' | b'>' => {
                    self.at += usize::from(rest.as_bytes().get(1) == Some(&byte));
                    words.push(Node::operator(source.part(at..self.at)));
                    goes_on = byte == b'|';
                }
                _ => {
                    self.at = end_of_word(&source, at, line.end);
                    words.push(word(&source.part(at..self.at)));
                    goes_on = false;
                }
            }
        }
        for redirect in here_documents {
            if let Some((body, end)) = here_document(&source, redirect, Some(self.at - 1)) {
                words.push(Node::operator(source.part(redirect..redirect + 2)));
                words.push(source.part(body).into());
                self.at = (end + 1).min(source.len());
            }
        }
        Ok(words)
    }
}

fn end_of_word(source: &str, start: usize, line_end: usize) -> usize {
    let bytes = source.as_bytes();
    let cuts = |at: usize| match bytes[at] {
        b';' | b'|' | b'&' | b'>' | b'(' | b')' => true,
        b',' | b']' => at > start && matches!(bytes[at - 1], b'"' | b'\''),
        b'[' => at > start && bytes[at - 1] == b'=',
        b'\\' => bytes.get(at + 1) == Some(&b'\n') && !source[..at].ends_with(','),
        _ => false,
    };
    // An apostrophe in a sentence must not take the next lines with it.
    let written = &source[start..line_end];
    let opens_string = written.split_once('=').map_or(written, |(_, value)| value).starts_with('"')
        || written.starts_with(['"', '\'']);
    let may_go_on = opens_string || written.ends_with('\\');
    let limit = if may_go_on { line_end + LONGEST_STRING } else { line_end };
    let end = word_end(&source[..source.floor_char_boundary(limit)], start, cuts);
    source.ceil_char_boundary(end.max(start + 1))
}

fn follow_guards(line: &str, guards: &mut Vec<bool>) {
    let guarded = guards.last() == Some(&true);
    let mut words = line.split_whitespace();
    let (first, last) = (words.next().unwrap_or(""), words.next_back().unwrap_or(""));
    match first {
        _ if matches!(last, "fi" | "esac") => {}
        "if" | "case" | "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
            guards.push(guarded || tests_version(line));
        }
        "elif" if guards.pop().is_some() => guards.push(guarded || tests_version(line)),
        "fi" | "esac" | "endif" => drop(guards.pop()),
        _ => {}
    }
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
