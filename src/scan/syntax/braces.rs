//! A tolerant parser for languages of braces and quotes: JSON, HCL, Jsonnet and the like.
//! It keeps keys, strings and nesting. Operators and the names of functions mean nothing to it.

use super::scalar::{Scalar, closing_quote, line_end};
use super::statements::here_document;
use super::tree::{MAX_DEPTH, MAX_VALUES, MapEntry, Node, Refusal};

const MAX_CHAIN: usize = 16;

enum BraceToken<'t> {
    Scalar(Scalar<'t>),
    Open(u8),
    Close,
    /// True for a colon and a blank, which in CUE may be one of a chain: `a: b: c`.
    Assign(bool),
    /// A comma or a line break.
    Separator,
}

struct Parser<'t> {
    source: &'t str,
    at: usize,
    values: usize,
}

/// What has been read of one collection.
#[derive(Default)]
struct Body<'t> {
    entries: Vec<MapEntry<'t>>,
    items: Vec<Node<'t>>,
    key: Option<Scalar<'t>>,
    /// The keys of a chain before that one.
    outer_keys: Vec<Scalar<'t>>,
    /// The terms since the last separator.
    terms: Vec<Node<'t>>,
}

pub fn parse(source: &str) -> Result<Node<'_>, Refusal> {
    parse_from(source, 0)
}

pub fn parse_from(source: &str, at: usize) -> Result<Node<'_>, Refusal> {
    Parser { source, at, values: 0 }.body(b'{', 0)
}

/// The collection whose opening bracket is at `start`, and the offset after it.
pub fn value(source: &str, start: usize) -> Result<(Node<'_>, usize), Refusal> {
    let mut parser = Parser { source, at: start + 1, values: 0 };
    let node = parser.body(source.as_bytes()[start], 1)?;
    Ok((node, parser.at))
}

impl<'t> Parser<'t> {
    fn body(&mut self, open: u8, depth: usize) -> Result<Node<'t>, Refusal> {
        if depth > MAX_DEPTH {
            return Err(Refusal::too_deep(self.at - 1));
        }
        let mut body = Body::default();
        while let Some(token) = self.token(open == b'[') {
            self.values +=
                usize::from(matches!(token, BraceToken::Scalar(_) | BraceToken::Open(_)));
            if self.values > MAX_VALUES {
                return Err(Refusal::too_many(self.at - 1));
            }
            match token {
                BraceToken::Scalar(scalar) => body.terms.push(scalar.into()),
                BraceToken::Open(bracket) => body.nest(bracket, self.body(bracket, depth + 1)?),
                BraceToken::Assign(chains) => body.assign(chains),
                BraceToken::Separator if body.terms.is_empty() => {}
                BraceToken::Separator => body.finish_entry(),
                BraceToken::Close if depth == 0 => {}
                BraceToken::Close => break,
            }
        }
        Ok(body.finish(open))
    }

    fn token(&mut self, in_list: bool) -> Option<BraceToken<'t>> {
        let bytes = self.source.as_bytes();
        loop {
            let start = self.at;
            let byte = *bytes.get(start)?;
            self.at += 1;
            return Some(match (byte, bytes.get(self.at)) {
                (b' ' | b'\t', _) => continue,
                (b'\n' | b',' | b';', _) => BraceToken::Separator,
                (b'{' | b'[' | b'(', _) => BraceToken::Open(byte),
                (b'}' | b']' | b')', _) => BraceToken::Close,
                (b'=' | b':', next) => BraceToken::Assign(byte == b':' && next == Some(&b' ')),
                (b'#', _) | (b'/', Some(b'/')) => {
                    self.at = line_end(self.source, start);
                    continue;
                }
                (b'/', Some(b'*')) => {
                    self.at = (self.find("*/", start + 2) + 2).min(bytes.len());
                    continue;
                }
                (b'"' | b'\'', _) => {
                    BraceToken::Scalar(self.long_text(start).unwrap_or_else(|| self.string(start)))
                }
                _ => BraceToken::Scalar(
                    self.long_text(start).unwrap_or_else(|| self.word(start, in_list)),
                ),
            });
        }
    }

    fn find(&self, needle: &str, from: usize) -> usize {
        self.source[from..].find(needle).map_or(self.source.len(), |length| from + length)
    }

    fn string(&mut self, open: usize) -> Scalar<'t> {
        let bytes = self.source.as_bytes();
        let mut close = closing_quote(bytes, open, bytes.len()).unwrap_or(bytes.len());
        // A quote inside `${ ... }` does not end an HCL string.
        let mut part = open;
        while close < bytes.len() && interpolates(&self.source[part..close]) {
            part = self.find("}", close).min(line_end(self.source, close));
            close = self.find("\"", part);
        }
        self.at = (close + 1).min(bytes.len());
        Scalar::quoted(self.source, open + 1..close, bytes[open])
    }

    /// A here-document, or a string of many lines in Jsonnet, TOML, CUE, Bicep or Nix.
    fn long_text(&mut self, start: usize) -> Option<Scalar<'t>> {
        let rest = &self.source[start..];
        let fence = ["|||", "\"\"\"", "'''"].into_iter().find(|fence| rest.starts_with(fence));
        let is_nix = || rest.starts_with("''\n  ") && self.source[start + 2..].contains("'';");
        let (body, end) = if let Some(fence) = fence.or_else(|| is_nix().then_some("''")) {
            let close = self.find(fence, start + fence.len());
            (start + fence.len()..close, (close + fence.len()).min(self.source.len()))
        } else if rest.starts_with("<<") {
            here_document(self.source, start, None)?
        } else {
            return None;
        };
        self.at = end;
        Some(Scalar::plain(self.source, body))
    }

    /// In a list, as in YAML's `[A=true]`, an equals sign is part of the word.
    fn word(&mut self, start: usize, in_list: bool) -> Scalar<'t> {
        let ends = |byte: &u8| b" \t\n,;{}[]():\"'".contains(byte) || (*byte == b'=' && !in_list);
        self.at += self.source.as_bytes()[self.at..].iter().take_while(|byte| !ends(byte)).count();
        Scalar::plain(self.source, start..self.at)
    }
}

fn interpolates(text: &str) -> bool {
    text.rfind("${").is_some_and(|open| !text[open..].contains('}'))
}

impl<'t> Body<'t> {
    fn assign(&mut self, chains: bool) {
        if let ([term], true) =
            (&self.terms[..], chains && self.key.is_some() && self.outer_keys.len() < MAX_CHAIN)
            && let Some(inner) = term.scalar()
        {
            self.outer_keys.extend(self.key.replace(inner.clone()));
            self.terms.clear();
        } else if self.key.is_none() {
            let mut names = self.terms.iter().filter_map(Node::scalar);
            self.key = names.rfind(|name| name.text != "+").cloned();
            self.terms.retain(|term| term.scalar().is_none());
            self.items.append(&mut self.terms);
        }
    }

    /// `resource "helm_release" "x" { ... }` nests its body under each of its labels.
    fn nest(&mut self, bracket: u8, mut node: Node<'t>) {
        if bracket == b'{' && self.key.is_none() {
            let labels = self.terms.iter().map_while(Node::scalar).take(3).cloned();
            let mut labels: Vec<Scalar> = labels.collect();
            if labels.len() == self.terms.len() && !labels.is_empty() {
                self.terms.clear();
                self.key = Some(labels.remove(0));
                node = labels.into_iter().rfold(node, |inner, key| Node::map(vec![(key, inner)]));
            }
        }
        self.terms.push(node);
    }

    /// A value of several terms, such as a call or a conditional, is a list of its strings and
    /// collections. Its bare words are names of functions and variables.
    fn finish_entry(&mut self) {
        let value = if self.terms.len() == 1 {
            self.terms.remove(0)
        } else {
            let is_word = |term: &Node| {
                term.scalar().is_some_and(|word| word.quote.is_none() && !word.text.contains('\n'))
            };
            let is_choice = self.terms.iter().any(|term| matches!(term.text(), Some("?" | "if")));
            let mut terms: Vec<Node> = self.terms.drain(..).filter(|term| !is_word(term)).collect();
            if is_choice {
                terms = vec![Node::choice(terms)];
            }
            if terms.len() == 1 { terms.remove(0) } else { Node::list(terms) }
        };
        match self.key.take() {
            Some(key) => {
                let nest = |inner, outer| (outer, Node::map(vec![inner]));
                self.entries.push(self.outer_keys.drain(..).rfold((key, value), nest));
            }
            None => self.items.push(value),
        }
    }

    fn finish(mut self, open: u8) -> Node<'t> {
        if !self.terms.is_empty() {
            self.finish_entry();
        }
        if self.items.is_empty() && open != b'[' {
            return Node::map(self.entries);
        }
        self.items.extend((!self.entries.is_empty()).then(|| Node::map(self.entries)));
        if open != b'[' && self.items.len() == 1 {
            self.items.remove(0)
        } else {
            Node::list(self.items)
        }
    }
}
