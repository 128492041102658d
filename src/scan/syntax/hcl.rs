//! Terraform's language, by tree-sitter's HCL grammar.

use tree_sitter::Node as Parsed;

use super::grammar::{self, children, source_of};
use super::quotes::{self, line_end};
use super::text::Text;
use super::tree::{Entry, Fault, MAX_DEPTH, Node};

pub fn parse(text: &Text) -> Result<Node, Fault> {
    let tree = grammar::parse(&tree_sitter_hcl::LANGUAGE.into(), text)?;
    value(tree.root_node(), text, 0)
}

fn value(node: Parsed, text: &Text, depth: usize) -> Result<Node, Fault> {
    let source = source_of(node, text);
    if depth > MAX_DEPTH {
        return Err(Fault::TooDeep(source.span().start));
    }
    let parts = children(node);
    Ok(match (node.kind(), &parts[..]) {
        ("config_file" | "expression" | "literal_value" | "template_expr", [only])
        | ("collection_value", [only]) => value(*only, text, depth)?,
        ("numeric_lit" | "bool_lit" | "null_lit" | "identifier", _) => source.into(),
        ("string_lit" | "quoted_template", _) if source.len() >= 2 => {
            quotes::string(&source, 1..source.len() - 1)
        }
        ("heredoc_template", _) => {
            let start = (line_end(&source, 0) + 1).min(source.len());
            let end = source.trim_end().rfind('\n').map_or(start, |end| (end + 1).max(start));
            Node::from(source.part(start..end)).at(source.span())
        }
        ("body" | "object", _) => {
            let mut entries = Vec::new();
            for part in parts {
                entries.extend(entry(part, text, depth + 1)?);
            }
            Node::map(entries).at(source.span())
        }
        ("tuple", _) => Node::list(expressions(node, text, depth)?).at(source.span()),
        // `var.x` stands for a value, as it does in a string.
        _ if is_reference(node, &parts) => source.replaced_by(&format!("${{{}}}", &*source)).into(),
        (kind, _) => {
            let is_choice = kind == "conditional";
            let mut parts = expressions(node, &text.opaque(), depth)?;
            parts.drain(..usize::from(is_choice).min(parts.len()));
            Node::opaque(source, parts, is_choice)
        }
    })
}

fn is_reference(node: Parsed, parts: &[Parsed]) -> bool {
    node.kind() == "variable_expr" || parts.first().is_some_and(|it| it.kind() == "variable_expr")
}

/// An attribute, or a block. `resource "a" "b" {…}` nests its body under each of its labels.
fn entry(node: Parsed, text: &Text, depth: usize) -> Result<Option<Entry>, Fault> {
    let parts = children(node);
    let key = |part: Parsed| match source_of(part, text) {
        name if name.starts_with(['"', '(']) => value(part, text, depth),
        name => Ok(name.into()),
    };
    match (node.kind(), &parts[..]) {
        ("attribute" | "object_elem", [name, _, given]) => {
            Ok(Entry::new(key(*name)?, value(*given, text, depth)?))
        }
        ("block", _) => {
            let labels = parts.iter().take_while(|part| part.kind() != "block_start").count();
            let Some(open) = parts.get(labels) else { return Ok(None) };
            let braces = text.locate(open.start_byte()..node.end_byte());
            let body = parts.iter().find(|part| part.kind() == "body");
            let body = body.map(|body| value(*body, text, depth)).transpose()?;
            let mut inner = body.unwrap_or_else(|| Node::map(Vec::new())).at(braces);
            for label in parts[1..labels].iter().rev().take(MAX_DEPTH) {
                inner = Node::map(Vec::from_iter(Entry::new(key(*label)?, inner)));
            }
            Ok(Entry::new(key(parts[0])?, inner))
        }
        _ => Ok(None),
    }
}

/// The outermost values below a node.
fn expressions(node: Parsed, text: &Text, depth: usize) -> Result<Vec<Node>, Fault> {
    let mut found = Vec::new();
    let mut pending: Vec<Parsed> = children(node).into_iter().rev().collect();
    while let Some(node) = pending.pop() {
        match node.kind() {
            "expression" | "literal_value" | "template_expr" | "collection_value" => {
                found.push(value(node, text, depth + 1)?)
            }
            _ => pending.extend(children(node).into_iter().rev()),
        }
    }
    Ok(found)
}
