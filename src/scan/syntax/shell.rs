//! Shell scripts, by tree-sitter's bash grammar. A script is a list of commands and of blocks.

use tree_sitter::Node as Parsed;

use super::detect::tests_version;
use super::grammar::{self, children, source_of};
use super::text::Text;
use super::tree::{Entry, Fault, MAX_DEPTH, Node};
use super::words::word;
use crate::input::span::Span;

/// What a node of the grammar is to us.
#[derive(PartialEq, Eq)]
enum Role {
    /// It holds statements, as `if` and a function do.
    Block,
    /// Its parts are words and operators of one statement.
    Statement,
    Word,
}

fn role(node: Parsed) -> Role {
    match node.kind() {
        "program"
        | "compound_statement"
        | "subshell"
        | "function_definition"
        | "do_group"
        | "if_statement"
        | "elif_clause"
        | "else_clause"
        | "case_statement"
        | "case_item"
        | "for_statement"
        | "c_style_for_statement"
        | "while_statement" => Role::Block,
        "command"
        | "declaration_command"
        | "variable_assignments"
        | "list"
        | "pipeline"
        | "negated_command"
        | "redirected_statement"
        | "file_redirect"
        | "heredoc_redirect"
        | "herestring_redirect" => Role::Statement,
        _ => Role::Word,
    }
}

pub fn parse(text: &Text) -> Result<Node, Fault> {
    let tree = grammar::parse(&tree_sitter_bash::LANGUAGE.into(), text)?;
    block(tree.root_node(), text, 0)
}

fn block(node: Parsed, text: &Text, depth: usize) -> Result<Node, Fault> {
    let source = source_of(node, text);
    if depth > MAX_DEPTH {
        return Err(Fault::TooDeep(source.span().start));
    }
    let is_test = matches!(node.kind(), "if_statement" | "elif_clause" | "case_statement");
    let is_guarded = is_test && source.lines().next().is_some_and(tests_version);
    let text = &if is_guarded { text.opaque() } else { text.clone() };
    let mut parts = Vec::new();
    for child in children(node).into_iter().filter(Parsed::is_named) {
        parts.push(match role(child) {
            Role::Block => block(child, text, depth + 1)?,
            Role::Word if child.kind() != "variable_assignment" => {
                Node::opaque(source_of(child, text), Vec::new(), false)
            }
            _ => statement(child, text, depth)?,
        });
    }
    let span = source.span();
    Ok(if is_guarded { Node::opaque(source, parts, true) } else { Node::list(parts).at(span) })
}

fn statement(node: Parsed, text: &Text, depth: usize) -> Result<Node, Fault> {
    let mut words = Words { text, done: Vec::new(), open: None };
    // A stack, because the grammar nests a chain of `&&` as deep as it is long.
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        match (role(node), node.kind()) {
            (Role::Statement, _) => pending.extend(children(node).into_iter().rev()),
            (Role::Block, _) => words.push(block(node, text, depth + 1)?),
            (_, "<<" | "<<-" | "heredoc_start" | "heredoc_end" | "file_descriptor" | "!") => {}
            (_, "test_command") => {
                words.push(Node::opaque(source_of(node, text), Vec::new(), false))
            }
            (_, "heredoc_body") => {
                // The grammar leaves out the first line's indentation.
                let start = text[..node.start_byte()].trim_end_matches([' ', '\t']).len();
                words.push(Node::operator(text.part(start..start).replaced_by("<<")));
                words.push(text.part(start..text.floor_char_boundary(node.end_byte())).into());
            }
            (_, sign) if !node.is_named() && sign.starts_with(['|', '&', '<', '>']) => {
                words.push(Node::operator(source_of(node, text)))
            }
            _ => match array(node, text) {
                Some(assignment) => words.push(assignment),
                None => words.extend(node.byte_range()),
            },
        }
    }
    Ok(Node::command(words.finish()))
}

/// `args=(--a --b)`, as a map of one list.
fn array(assignment: Parsed, text: &Text) -> Option<Node> {
    let value = assignment.child_by_field_name("value").filter(|it| it.kind() == "array")?;
    let mut words = Words { text, done: Vec::new(), open: None };
    for item in children(value).into_iter().filter(Parsed::is_named) {
        words.extend(item.byte_range());
    }
    let name = source_of(assignment.child_by_field_name("name")?, text);
    let list = Node::list(words.finish()).at(source_of(value, text).span());
    Some(Node::map(vec![Entry::new(name.into(), list)?]))
}

/// Joins what the grammar cuts and a shell does not, such as a word that goes on after a `\`.
struct Words<'t> {
    text: &'t Text,
    done: Vec<Node>,
    open: Option<Span>,
}

impl Words<'_> {
    fn extend(&mut self, part: Span) {
        let touches = |open: &Span| {
            let between = self.text.get(open.end..part.start).unwrap_or(" ");
            between.trim_start_matches("\\\n").is_empty()
        };
        match self.open.clone().filter(touches) {
            Some(open) => self.open = Some(open.start..part.end),
            None => {
                self.close();
                self.open = Some(part);
            }
        }
    }

    fn push(&mut self, node: Node) {
        self.close();
        self.done.push(node);
    }

    fn close(&mut self) {
        let span = self.open.take().filter(|span| self.text.get(span.clone()).is_some());
        self.done.extend(span.map(|span| word(&self.text.part(span))));
    }

    fn finish(mut self) -> Vec<Node> {
        self.close();
        self.done
    }
}
