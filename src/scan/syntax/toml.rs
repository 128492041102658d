//! TOML: the text under each `[header]` is a body of keys, nested under the header's name.

use super::braces;
use super::nesting::is_section;
use super::scalar::Scalar;
use super::tree::{Node, Refusal};

pub fn parse(source: &str) -> Result<Node<'_>, Refusal> {
    let mut tables = Vec::new();
    let (mut header, mut start, mut at) = (None::<Scalar>, 0, 0);
    for line in source.split_inclusive('\n').map(Some).chain([None]) {
        let code = line.map(|line| line.split('#').next().unwrap_or(line).trim());
        if code.is_none_or(is_section) {
            let body = braces::parse_from(&source[..at], start)?;
            tables.push(match header.take() {
                Some(name) => Node::map(vec![(name, body)]),
                None => body,
            });
            let (line, name) = (line.unwrap_or(""), code.unwrap_or("").trim_matches(['[', ']']));
            let offset = at + line.find(name).unwrap_or(0);
            header = Some(Scalar::plain(source, offset..offset + name.len()));
            start = at + line.len();
        }
        at += line.map_or(0, str::len);
    }
    Ok(Node::list(tables))
}
