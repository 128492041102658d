//! TOML, by the toml crate.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::Text;
use super::tree::{Entry, Fault, Node, hull};
use crate::input::span::Span;

pub fn parse(text: &Text) -> Result<Node, Fault> {
    match DeTable::parse(text) {
        Ok(root) => Ok(table(root.get_ref(), text)),
        Err(error) => {
            Err(Fault::invalid(text, error.span().unwrap_or(0..0).start, error.message()))
        }
    }
}

fn table(table: &DeTable, text: &Text) -> Node {
    let entry = |(key, given): (&Spanned<_>, _)| {
        let name: &std::borrow::Cow<str> = key.get_ref();
        Entry::new(string(name, key.span(), text), value(given, text))
    };
    let mut entries: Vec<Entry> = table.iter().filter_map(entry).collect();
    entries.sort_by_key(|entry| entry.span.start);
    Node::map(entries)
}

fn value(value: &Spanned<DeValue>, text: &Text) -> Node {
    let node = match value.get_ref() {
        DeValue::String(string) => return self::string(string, value.span(), text),
        DeValue::Array(items) => Node::list(items.iter().map(|it| self::value(it, text)).collect()),
        DeValue::Table(entries) => table(entries, text),
        _ => return text.part(value.span()).into(),
    };
    // The span of a `[table]` is only its header.
    let span = hull([&node.span, &text.locate(value.span())].into_iter());
    node.at(span)
}

fn string(value: &str, span: Span, text: &Text) -> Node {
    let source = text.part(span);
    let quotes = match source.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => 3,
        [b'"' | b'\'', ..] => 1,
        _ => return source.into(),
    };
    let inside = source.part(quotes..source.len() - quotes);
    Node::from(inside.decoded(value, source.starts_with('"')).quoted()).at(source.span())
}
