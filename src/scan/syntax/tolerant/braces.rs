//! A tolerant parser for languages of braces and quotes: Jsonnet, Nix, CUE and the like.
//! It keeps keys, strings and nesting. Operators and the names of functions mean nothing to it.

use super::script::here_document;
use crate::scan::syntax::Text;
use crate::scan::syntax::quotes::{self, closing_quote, line_end};
use crate::scan::syntax::tree::{Entry, Fault, MAX_DEPTH, MAX_VALUES, Node, hull};

const MAX_CHAIN: usize = 16;

enum BraceToken {
    Scalar(Node),
    Open(u8),
    Close,
    /// True for a colon and a blank, which in CUE may be one of a chain: `a: b: c`.
    Assign(bool),
    /// A comma or a line break.
    Separator,
}

struct Parser {
    source: Text,
    at: usize,
    values: usize,
}

/// What has been read of one collection.
#[derive(Default)]
struct Body {
    entries: Vec<Entry>,
    items: Vec<Node>,
    key: Option<Node>,
    /// The keys of a chain before that one.
    outer_keys: Vec<Node>,
    /// The terms since the last separator.
    terms: Vec<Node>,
}

pub fn parse(source: &Text) -> Result<Node, Fault> {
    Parser { source: source.opaque(), at: 0, values: 0 }.body(b'{', 0)
}

impl Parser {
    fn body(&mut self, open: u8, depth: usize) -> Result<Node, Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep(self.source.locate(self.at..self.at).start));
        }
        let mut body = Body::default();
        while let Some(token) = self.token(open == b'[') {
            self.values +=
                usize::from(matches!(token, BraceToken::Scalar(_) | BraceToken::Open(_)));
            if self.values > MAX_VALUES {
                return Err(Fault::TooLarge(self.source.span().start));
            }
            match token {
                BraceToken::Scalar(scalar) => body.terms.push(scalar),
                BraceToken::Open(bracket) => body.nest(bracket, self.body(bracket, depth + 1)?),
                BraceToken::Assign(chains) => body.assign(chains),
                BraceToken::Separator if body.terms.is_empty() => {}
                BraceToken::Separator => body.finish_entry(&self.source),
                BraceToken::Close if depth == 0 => {}
                BraceToken::Close => break,
            }
        }
        Ok(body.finish(open, &self.source))
    }

    fn token(&mut self, in_list: bool) -> Option<BraceToken> {
        let source = self.source.clone();
        let bytes = source.as_bytes();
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
                    self.at = line_end(&self.source, start);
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

    fn string(&mut self, open: usize) -> Node {
        let bytes = self.source.as_bytes();
        let mut close = closing_quote(bytes, open, bytes.len()).unwrap_or(bytes.len());
        // A quote inside `${ ... }` does not end an HCL string.
        let mut part = open;
        while close < bytes.len() && interpolates(&self.source[part..close]) {
            part = self.find("}", close).min(line_end(&self.source, close));
            close = self.find("\"", part);
        }
        self.at = (close + 1).min(bytes.len());
        quotes::string(&self.source, open + 1..close)
    }

    /// A here-document, or a string of many lines in Jsonnet, TOML, CUE, Bicep or Nix.
    fn long_text(&mut self, start: usize) -> Option<Node> {
        let rest = &self.source[start..];
        let fence = ["|||", "\"\"\"", "'''"].into_iter().find(|fence| rest.starts_with(fence));
        let is_nix = || rest.starts_with("''\n  ") && self.source[start + 2..].contains("'';");
        let (body, end) = if let Some(fence) = fence.or_else(|| is_nix().then_some("''")) {
            let close = self.find(fence, start + fence.len());
            (start + fence.len()..close, (close + fence.len()).min(self.source.len()))
        } else if rest.starts_with("<<") {
            here_document(&self.source, start, None)?
        } else {
            return None;
        };
        self.at = end;
        Some(self.source.part(body).into())
    }

    /// In a list, as in YAML's `[A=true]`, an equals sign is part of the word.
    fn word(&mut self, start: usize, in_list: bool) -> Node {
        let ends = |byte: &u8| b" \t\n,;{}[]():\"'".contains(byte) || (*byte == b'=' && !in_list);
        self.at += self.source.as_bytes()[self.at..].iter().take_while(|byte| !ends(byte)).count();
        self.source.part(start..self.at).into()
    }
}

fn nested(key: Node, value: Node) -> Node {
    Node::map(Vec::from_iter(Entry::new(key, value)))
}

fn interpolates(text: &str) -> bool {
    text.rfind("${").is_some_and(|open| !text[open..].contains('}'))
}

impl Body {
    fn assign(&mut self, chains: bool) {
        if let ([term], true) =
            (&self.terms[..], chains && self.key.is_some() && self.outer_keys.len() < MAX_CHAIN)
            && term.scalar().is_some()
        {
            self.outer_keys.extend(self.key.replace(term.clone()));
            self.terms.clear();
        } else if self.key.is_none() {
            let is_name = |term: &&Node| term.text().is_some_and(|name| name != "+");
            self.key = match &self.terms[..] {
                // Bicep puts a type after the name: `param size int = 3`.
                [word, name, _] if word.text() == Some("param") => Some(name.clone()),
                terms => terms.iter().rfind(is_name).cloned(),
            };
            self.terms.retain(|term| term.scalar().is_none());
            self.items.append(&mut self.terms);
        }
    }

    /// `resource "helm_release" "x" { ... }` nests its body under each of its labels.
    fn nest(&mut self, bracket: u8, mut node: Node) {
        if bracket == b'{' && self.key.is_none() {
            let labels =
                self.terms.iter().take_while(|term| term.scalar().is_some()).take(3).cloned();
            let mut labels: Vec<Node> = labels.collect();
            if labels.len() == self.terms.len() && !labels.is_empty() {
                self.terms.clear();
                self.key = Some(labels.remove(0));
                node = labels.into_iter().rfold(node, |inner, key| nested(key, inner));
            }
        }
        self.terms.push(node);
    }

    /// A value of several terms, such as a call or a conditional, keeps its strings and
    /// collections. Its bare words are names of functions and variables.
    fn finish_entry(&mut self, source: &Text) {
        let value = if self.terms.len() == 1 {
            self.terms.remove(0)
        } else {
            let is_word = |term: &Node| {
                term.scalar().is_some_and(|word| !word.is_quoted && !word.contains('\n'))
            };
            let is_choice = self.terms.iter().any(|term| matches!(term.text(), Some("?" | "if")));
            let span = hull(self.terms.iter().map(|term| &term.span));
            let is_plain = !self.terms.iter().any(is_word);
            let mut terms: Vec<Node> = self.terms.drain(..).filter(|term| !is_word(term)).collect();
            match terms.len() {
                1 if !is_choice => terms.remove(0),
                // Nix writes a list without commas.
                _ if is_plain => Node::list(terms),
                _ => Node::opaque(source.part(0..0), terms, is_choice).at(span),
            }
        };
        match self.key.take() {
            Some(key) => {
                let nest = |(key, value), outer| (outer, nested(key, value));
                let (key, value) = self.outer_keys.drain(..).rfold((key, value), nest);
                self.entries.extend(Entry::new(key, value));
            }
            None => self.items.push(value),
        }
    }

    fn finish(mut self, open: u8, source: &Text) -> Node {
        if !self.terms.is_empty() {
            self.finish_entry(source);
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
