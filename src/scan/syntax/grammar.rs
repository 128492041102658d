//! Runs a tree-sitter grammar.

use std::ops::ControlFlow;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

use super::text::Text;
use super::tree::Fault;

/// A grammar's tree takes some hundred times the bytes of its text.
const MAX_BYTES: usize = 1 << 20;

/// Fails at the first error, since recovery from one is slow and its result is a guess.
pub fn parse(language: &Language, text: &Text) -> Result<Tree, Fault> {
    let invalid = || Fault::invalid(text, 0, "its grammar does not accept it");
    let mut parser = Parser::new();
    if text.len() > MAX_BYTES || parser.set_language(language).is_err() {
        return Err(invalid());
    }
    let mut stop = |state: &ParseState| match state.has_error() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let options = ParseOptions::new().progress_callback(&mut stop);
    let bytes = text.as_bytes();
    let mut read = |at: usize, _| bytes.get(at..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.filter(|tree| !tree.root_node().has_error()).ok_or_else(invalid)
}

/// Without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub fn source_of(node: Node, text: &Text) -> Text {
    text.part(
        text.floor_char_boundary(node.start_byte())..text.floor_char_boundary(node.end_byte()),
    )
}
