//! A fix as operations on the tree, with the edits that might bring them about.

use super::edit::Edit;
use super::tree::{Id, Run, Tree};
use crate::input::span::Span;
use crate::scan::syntax::Text;

/// Why a fix is left to the user.
pub type Left = &'static str;

pub const UNPROVED: Left = "no edit was found that changes this and nothing else";
pub const TEMPLATED: Left = "a template's tags stand in or beside it";

pub struct Proposal {
    pub operations: Vec<Operation>,
    /// The ways to write it, the tidiest first. Each is a guess until it is proved.
    pub candidates: Vec<Vec<Edit>>,
    /// Two proposals can be made at once if these do not meet.
    pub reach: Span,
    /// The collection that it writes a name into.
    pub collection: Id,
    /// How it may change behaviour through the file's structure.
    pub risk: Option<&'static str>,
}

pub enum Operation {
    Remove(Run),
    /// A reworded copy of these members goes in front of them.
    Insert(Run, Vec<Rewording>),
    Reword(Rewording),
}

/// Other text for a part of a key or a scalar.
pub struct Rewording {
    pub node: Id,
    /// Of the node's text.
    pub part: Span,
    pub text: String,
    pub drops_quotes: bool,
    pub edit: Edit,
}

impl Rewording {
    /// `reword` is given the text at `span` twice: as the node has it, and with the file's escapes.
    pub fn new(
        tree: &Tree,
        node: Id,
        span: Span,
        reword: impl Fn(&str) -> String,
    ) -> Result<Self, Left> {
        if tree.has_tag(&span) {
            return Err(TEMPLATED);
        }
        let part =
            tree[node].text.as_ref().and_then(|text| part_at(text, &span)).ok_or(UNPROVED)?;
        let text = reword(&tree.text(node)[part.clone()]);
        let edit = Edit::replace(span.clone(), reword(tree.file.get(span).ok_or(UNPROVED)?));
        Ok(Self { node, part, text, drops_quotes: false, edit })
    }
}

impl From<Rewording> for Proposal {
    fn from(rewording: Rewording) -> Self {
        Self {
            candidates: vec![vec![rewording.edit.clone()]],
            reach: rewording.edit.span.clone(),
            collection: rewording.node,
            risk: None,
            operations: vec![Operation::Reword(rewording)],
        }
    }
}

/// The part of a text that is written at `span`.
pub fn part_at(text: &Text, span: &Span) -> Option<Span> {
    let first_from = |offset: usize| {
        let (mut low, mut high) = (0, text.len());
        while low < high {
            let middle = low.midpoint(high);
            match text.locate(middle..middle + 1).start < offset {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        low
    };
    let part = first_from(span.start)..first_from(span.end);
    (text.get(part.clone()).is_some() && text.locate(part.clone()) == *span).then_some(part)
}
