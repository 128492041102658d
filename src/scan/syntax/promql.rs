//! PromQL as tokens. Any text has some; nothing is an error.

use super::quotes::{closing_quote, line_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, a keyword, a number or a variable.
    Word,
    /// A string, without its quotes.
    Text,
    /// An operator or a bracket.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct QueryToken<'q> {
    pub kind: TokenKind,
    pub text: &'q str,
    pub start: usize,
}

pub struct Tokens<'q> {
    query: &'q str,
    at: usize,
}

impl QueryToken<'_> {
    pub fn is_comparison(&self) -> bool {
        self.kind == TokenKind::Mark && matches!(self.text, "=" | "!=" | "=~" | "!~")
    }
}

impl<'q> Tokens<'q> {
    pub fn new(query: &'q str) -> Self {
        Self { query, at: 0 }
    }

    /// A word runs through any `$name` or `${name}` in it, so that half a name is never taken
    /// for a whole one. Dots belong to it for the same reason.
    fn word_end(&self, start: usize) -> usize {
        let bytes = self.query.as_bytes();
        let mut at = start;
        loop {
            at += match bytes[at..] {
                [b'$', b'{', ..] if at == start || bytes[at - 1] != b'$' => bytes[at..]
                    .iter()
                    .position(|byte| *byte == b'}')
                    .map_or(bytes.len() - at, |end| end + 1),
                [byte, ..] if is_word_byte(byte) => 1,
                _ => return at,
            };
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_:.$".contains(&byte)
}

impl<'q> Iterator for Tokens<'q> {
    type Item = QueryToken<'q>;

    fn next(&mut self) -> Option<QueryToken<'q>> {
        let bytes = self.query.as_bytes();
        loop {
            let start = self.at;
            let (kind, span) = match *bytes.get(start..)? {
                [] => return None,
                [b'#', ..] => {
                    self.at = line_end(self.query, start);
                    continue;
                }
                [byte, ..] if byte.is_ascii_whitespace() => {
                    self.at += 1;
                    continue;
                }
                [b'"' | b'\'' | b'`', ..] => {
                    let close = closing_quote(bytes, start, bytes.len()).unwrap_or(bytes.len());
                    (TokenKind::Text, start + 1..close)
                }
                [b'=' | b'!', b'=' | b'~', ..] => (TokenKind::Mark, start..start + 2),
                [byte, ..] if is_word_byte(byte) => (TokenKind::Word, start..self.word_end(start)),
                _ => (TokenKind::Mark, start..start + 1),
            };
            self.at = span.end + usize::from(kind == TokenKind::Text);
            return Some(QueryToken { kind, start: span.start, text: &self.query[span] });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(2048))]

        #[test]
        fn tokens_lie_in_order_inside_the_query(query in r#"([a-z_]{1,6}|[(){}\[\]"'`\\$#=~!,\n é]|\PC){0,40}"#) {
            let mut end = 0;
            for token in Tokens::new(&query) {
                prop_assert!(token.start >= end);
                end = token.start + token.text.len();
                prop_assert_eq!(query.get(token.start..end), Some(token.text));
            }
        }
    }
}
