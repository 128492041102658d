//! A script's statements: pipelines, redirections and here-documents.

use super::arguments::is_flag;
use super::{Reader, Scope};
use crate::scan::invocation::Layer;
use crate::scan::syntax::tree::{Node, Shape, hull};
use crate::scan::vocabulary::WORDS;

impl Reader<'_> {
    /// A statement: commands, with the operators between them.
    pub(super) fn statement(&mut self, words: &[Node], scope: Scope) {
        for pipeline in words.split(|word| matches!(operator(word), Some("&&" | "||" | ";" | "&")))
        {
            let is_ours =
                |word: &Node| word.text().and_then(|it| self.executable(it, scope)).is_some();
            if !self.hints.has_any(&hull(pipeline.iter().map(|word| &word.span)))
                && !pipeline.iter().any(is_ours)
            {
                pipeline.iter().for_each(|word| self.note_program(word, scope));
                continue;
            }
            let writes = |word: &Node| {
                operator(word).is_some_and(|it| it.contains('>'))
                    || word.text().is_some_and(|it| WORDS.programs.editors.has(it))
            };
            let is_path =
                |word: &&str| word.contains(['/', '.']) && !word.contains([' ', '\n', '=']);
            let paths = pipeline.iter().filter_map(Node::text).filter(is_path);
            let file = paths.filter_map(|path| scope.context.owners.path(path)).next_back();
            let scope = scope.owned_by(file.filter(|_| pipeline.iter().any(writes)));
            // What is only printed is a message for the user.
            let first = pipeline.first().and_then(Node::text).unwrap_or_default();
            let is_message = WORDS.programs.printers.has(first.trim_start_matches('@'))
                && !pipeline.iter().any(|word| operator(word).is_some());
            self.pipeline(pipeline, scope.conditional_if(is_message));
        }
    }

    fn pipeline(&mut self, words: &[Node], scope: Scope) {
        for command in words.split(|word| matches!(operator(word), Some("|" | "|&"))) {
            let (mut own, mut rest) = (Vec::new(), command.iter());
            let mut bodies = Vec::new();
            while let Some(word) = rest.next() {
                match operator(word) {
                    Some("<<" | "<<<") => bodies.extend(rest.next().and_then(Node::scalar)),
                    Some(_) => drop(rest.next()),
                    None => own.push(word.clone()),
                }
            }
            let scope = self.command(&own, scope);
            for body in bodies {
                self.text(body, None, Scope { layer: Layer::Merges, ..scope });
            }
        }
    }
}

fn operator(word: &Node) -> Option<&str> {
    match &word.shape {
        Shape::Operator(sign) => Some(sign),
        _ => None,
    }
}

/// Joins a line of flags to the command above it. A template's tag between two lines that a
/// backslash joins leaves them apart, and a file of bare arguments has one on each line.
pub(super) fn with_stray_arguments(items: &[Node]) -> impl Iterator<Item = Node> {
    let words = |node: &Node| match &node.shape {
        Shape::Command(words) => Some(words.to_vec()),
        _ => None,
    };
    let is_stray = |node: &Node| match &node.shape {
        Shape::Command(words) => words[..]
            .first()
            .and_then(Node::text)
            .is_some_and(|it| is_flag(it) || it.starts_with("$$$")),
        _ => false,
    };
    let commands = items
        .chunk_by(move |above, next| matches!(above.shape, Shape::Command(_)) && is_stray(next));
    let join = move |lines: &[Node]| match lines {
        [only] => only.clone(),
        _ => Node::command(lines.iter().filter_map(words).flatten().collect()),
    };
    commands.map(join)
}
