//! The small syntaxes inside one string: words, lists with commas, and `name=value`.
//! None of them cuts a substitution such as `${A:-x,y}` or `$(a b)`.

use super::quotes::closing_quote;
use super::route::Syntax;
use super::text::{Buffer, Text};
use super::tree::Node;

pub const BLANKS: [char; 3] = [' ', '\t', '\n'];

/// How far the end of a substitution is looked for.
const LONGEST_SUBSTITUTION: usize = 4096;

/// The words of `--a=1 --b '2 3'`, as a shell would cut them.
pub fn words(text: &Text) -> Vec<Node> {
    let text = text.read_as(Syntax::Words);
    let (mut words, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let end = word_end(&text, start, |_| false);
        if !matches!(&text[start..end], "" | "\\\n") {
            words.push(word(&text.part(start..end)));
        }
        start = end + 1;
    }
    words
}

/// The first blank from `at` on that is not in quotes, or the first such offset that `cuts`.
pub fn word_end(text: &str, mut at: usize, cuts: impl Fn(usize) -> bool) -> usize {
    let bytes = text.as_bytes();
    while let Some(&byte) = bytes.get(at) {
        at = match byte {
            b' ' | b'\t' | b'\n' => break,
            _ if cuts(at) => break,
            b'\\' => at + 2,
            b'"' => double_quote_end(bytes, at).unwrap_or(at + 1),
            b'\'' => closing_quote(bytes, at, bytes.len()).unwrap_or(at) + 1,
            _ => substitution_end(bytes, at).unwrap_or(at + 1),
        };
    }
    at.min(text.len())
}

/// One word of a command, without its quotes and escapes.
pub fn word(written: &Text) -> Node {
    if !written.contains(['"', '\'', '\\']) {
        return written.clone().into();
    }
    let bytes = written.as_bytes();
    let (mut buffer, mut quote) = (Buffer::default(), None);
    let (mut copied, mut at) = (0, 0);
    while at < bytes.len() {
        let dropped = match (quote, &bytes[at..]) {
            (Some(open), [byte, ..]) if open == *byte => {
                quote = None;
                1
            }
            (Some(b'\''), _) => 0,
            (None, [byte @ (b'"' | b'\''), ..]) => {
                quote = Some(*byte);
                1
            }
            (_, [b'\\', b'\n', ..]) => 2,
            // Any other backslash stays, as in `C:\k\kubelet.exe`.
            (_, [b'\\', b'"' | b'\\' | b'$' | b'`', ..]) | (None, [b'\\', b' ' | b'\'', ..]) => {
                buffer.push(&written.part(copied..at));
                buffer.push_as(&written[at + 1..at + 2], written.locate(at..at + 2));
                (copied, at) = (at + 2, at + 2);
                continue;
            }
            _ => 0,
        };
        if dropped == 0 {
            at = substitution_end(bytes, at).filter(|_| quote != Some(b'\'')).unwrap_or(at + 1);
        } else {
            buffer.push(&written.part(copied..at));
            (copied, at) = (at + dropped, at + dropped);
        }
    }
    if copied < bytes.len() {
        buffer.push(&written.after(copied));
    }
    let mut text = buffer.finish(written.route);
    text.is_quoted = written.ends_with(['"', '\'']);
    Node::from(text).at(written.span())
}

/// The entries of `a, b,c`, without the blanks around them. Empty ones are among them.
pub fn commas(text: &Text) -> impl Iterator<Item = Text> + use<> {
    let text = text.read_as(Syntax::Commas);
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = find(text.get(start..)?, b',').map_or(text.len(), |length| start + length);
        Some(text.part(std::mem::replace(&mut start, end + 1)..end).trimmed(&BLANKS))
    })
}

/// The two sides of the first `=`.
pub fn pair(text: &Text) -> Option<(Text, Text)> {
    let (at, text) = (find(text, b'=')?, text.read_as(Syntax::Pair));
    Some((text.part(0..at), text.after(at + 1)))
}

fn find(text: &str, wanted: u8) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while *bytes.get(at)? != wanted {
        at = substitution_end(bytes, at).unwrap_or(at + 1);
    }
    Some(at)
}

/// The offset after the `${…}` or `$(…)` that starts at `start`, if one does.
pub fn substitution_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (open, close) = match bytes[start..] {
        [b'$', b'{', ..] => (b'{', b'}'),
        [b'$', b'(', ..] => (b'(', b')'),
        _ => return None,
    };
    let mut depth = 0;
    for (at, &byte) in bytes.iter().enumerate().skip(start + 1).take(LONGEST_SUBSTITUTION) {
        depth += i32::from(byte == open) - i32::from(byte == close);
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

fn double_quote_end(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at = match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at + 2,
            _ => substitution_end(bytes, at).unwrap_or(at + 1),
        };
    }
}
