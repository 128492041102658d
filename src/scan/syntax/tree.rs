//! The one tree that YAML, JSON and HCL are all parsed into. It keeps repeated keys, which
//! the branches of a template make, and knows which parts mention gates or metrics.

use std::rc::Rc;

use super::scalar::Scalar;
use crate::input::span::Span;
use crate::scan::mentions::Mentions;
use crate::scan::usage::Usages;

pub const MAX_DEPTH: usize = 128;

/// In one document. It keeps a tree of tiny values within 100 MB.
pub const MAX_VALUES: usize = 600_000;

pub type MapEntry<'t> = (Scalar<'t>, Node<'t>);

#[derive(Clone, Debug)]
pub struct Node<'t> {
    pub shape: NodeShape<'t>,
    pub mentions: Mentions,
    /// The branches of a conditional expression, of which only one is taken.
    pub is_choice: bool,
}

/// Collections are shared, so that an alias costs nothing until it is walked.
#[derive(Clone, Debug)]
pub enum NodeShape<'t> {
    Scalar(Scalar<'t>),
    List(Rc<[Node<'t>]>),
    Map(Rc<[MapEntry<'t>]>),
}

/// A limit that the text passes.
#[derive(Debug)]
pub struct Refusal {
    pub offset: usize,
    pub reason: String,
    /// The net can still read the text.
    is_partial: bool,
}

impl Refusal {
    pub fn new(offset: usize, reason: String) -> Self {
        Self { offset, reason, is_partial: false }
    }

    pub fn too_deep(offset: usize) -> Self {
        Self::new(offset, format!("nested deeper than the limit of {MAX_DEPTH} levels"))
    }

    pub fn too_many(offset: usize) -> Self {
        let reason = format!(
            "a document has more than the limit of {MAX_VALUES} values, so it is read by its names alone"
        );
        Self { offset, reason, is_partial: true }
    }
}

impl From<Refusal> for Usages {
    fn from(Refusal { offset, reason, is_partial }: Refusal) -> Self {
        if is_partial { Self::gap(offset, reason) } else { Self::refusal(offset, reason) }
    }
}

impl<'t> Node<'t> {
    pub fn list(items: Vec<Self>) -> Self {
        let mentions =
            items.iter().map(|item| item.mentions).fold(Mentions::default(), Mentions::or);
        Self { shape: NodeShape::List(items.into()), mentions, is_choice: false }
    }

    pub fn choice(branches: Vec<Self>) -> Self {
        Self { is_choice: true, ..Self::list(branches) }
    }

    pub fn map(entries: Vec<MapEntry<'t>>) -> Self {
        let of_entry = |(key, value): &MapEntry| Mentions::of_key(&key.text).or(value.mentions);
        let mentions = entries.iter().map(of_entry).fold(Mentions::default(), Mentions::or);
        Self { shape: NodeShape::Map(entries.into()), mentions, is_choice: false }
    }

    pub fn scalar(&self) -> Option<&Scalar<'t>> {
        match &self.shape {
            NodeShape::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// From its first scalar to its last, so without its own brackets.
    pub fn span(&self) -> Option<Span> {
        let (first, last) = match &self.shape {
            NodeShape::Scalar(scalar) => return Some(scalar.whole()),
            NodeShape::List(items) => (items.first()?.span()?, items.last()?.span()?),
            NodeShape::Map(entries) => {
                let (key, value) = entries.last()?;
                (entries.first()?.0.whole(), value.span().unwrap_or(key.whole()))
            }
        };
        Some(first.start..last.end.max(first.end))
    }

    pub fn text(&self) -> Option<&str> {
        self.scalar().map(|scalar| scalar.text.as_ref())
    }

    /// A list's items; anything else is a list of itself.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            NodeShape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> &[MapEntry<'t>] {
        match &self.shape {
            NodeShape::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let found = self.entries().iter().find(|(name, _)| name.text.eq_ignore_ascii_case(key));
        found.map(|(_, value)| value)
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }
}

impl<'t> From<Scalar<'t>> for Node<'t> {
    fn from(scalar: Scalar<'t>) -> Self {
        Self {
            mentions: Mentions::of(&scalar.text),
            shape: NodeShape::Scalar(scalar),
            is_choice: false,
        }
    }
}
