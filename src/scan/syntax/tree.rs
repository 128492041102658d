//! The one tree that every syntax is parsed into. Its spans are the file's own, also in a text
//! that another one embeds. It keeps repeated keys, which the branches of a template make.

use std::rc::Rc;

use super::text::Text;
use crate::input::span::Span;

pub const MAX_DEPTH: usize = 128;

/// In one document. It keeps a tree of tiny values within 100 MB.
pub const MAX_VALUES: usize = 600_000;

#[derive(Clone, Debug)]
pub struct Node {
    /// With its own quotes or brackets.
    pub span: Span,
    pub shape: Shape,
    /// A YAML alias brings in a part that is written outside the span.
    pub has_alias: bool,
}

/// Collections are shared, so that an alias costs nothing until it is walked.
#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(Text),
    List(Rc<[Node]>),
    Map(Rc<[Entry]>),
    /// A statement of a script: words, and the operators between them.
    Command(Rc<[Node]>),
    /// `|`, `&&`, `>`, or the `<<` before the body of a here-document.
    Operator(Text),
    Opaque(Rc<Expression>),
}

/// Anything that is computed, such as `merge(a, b)`.
#[derive(Debug)]
pub struct Expression {
    pub source: Text,
    /// The values and commands that are written in it.
    pub parts: Vec<Node>,
    /// A condition decides which of the parts count.
    pub is_choice: bool,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// From the key's opening quote to the end of the value.
    pub span: Span,
    pub key: Text,
    pub value: Node,
}

/// Why a text has no tree. Each offset is the file's.
#[derive(Debug)]
pub enum Fault {
    Invalid { offset: usize, cause: String },
    TooDeep(usize),
    TooLarge(usize),
    OverBudget { offset: usize, reason: String },
}

impl Fault {
    pub fn invalid(text: &Text, offset: usize, cause: impl Into<String>) -> Self {
        Self::Invalid { offset: text.locate(offset..offset).start, cause: cause.into() }
    }
}

impl Entry {
    /// `None` unless the key is a scalar.
    pub fn new(key: Node, value: Node) -> Option<Self> {
        let span = hull([&key.span, &value.span].into_iter());
        Some(Self { span, key: key.scalar()?.clone(), value })
    }
}

impl Node {
    fn new(span: Span, shape: Shape) -> Self {
        Self { span, shape, has_alias: false }
    }

    pub fn list(items: Vec<Self>) -> Self {
        let has_alias = items.iter().any(|item| item.has_alias);
        let span = hull(items.iter().map(|item| &item.span));
        Self { span, shape: Shape::List(items.into()), has_alias }
    }

    pub fn map(entries: Vec<Entry>) -> Self {
        let has_alias = entries.iter().any(|entry| entry.value.has_alias);
        let span = hull(entries.iter().map(|entry| &entry.span));
        Self { span, shape: Shape::Map(entries.into()), has_alias }
    }

    pub fn command(words: Vec<Self>) -> Self {
        Self::new(hull(words.iter().map(|word| &word.span)), Shape::Command(words.into()))
    }

    pub fn operator(text: Text) -> Self {
        Self::new(text.span(), Shape::Operator(text))
    }

    pub fn opaque(source: Text, parts: Vec<Self>, is_choice: bool) -> Self {
        Self::new(source.span(), Shape::Opaque(Rc::new(Expression { source, parts, is_choice })))
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn scalar(&self) -> Option<&Text> {
        match &self.shape {
            Shape::Scalar(text) => Some(text),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        self.scalar().map(|text| &**text)
    }

    /// Nothing, `~` or `null`, without quotes.
    pub fn is_null(&self) -> bool {
        self.scalar().is_some_and(|text| !text.is_quoted && matches!(&**text, "" | "~" | "null"))
    }

    /// The same value, where it must not be edited.
    pub fn uneditable(&self) -> Self {
        self.scalar()
            .map_or_else(|| self.clone(), |it| Self::from(it.opaque()).at(self.span.clone()))
    }

    /// A list's items; anything else is a list of itself.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.shape {
            Shape::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let found = self.entries().iter().find(|entry| entry.key.eq_ignore_ascii_case(key));
        found.map(|entry| &entry.value)
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }
}

impl From<Text> for Node {
    fn from(text: Text) -> Self {
        Self::new(text.span(), Shape::Scalar(text))
    }
}

/// From the first of the spans to the last.
pub fn hull<'s>(spans: impl Iterator<Item = &'s Span>) -> Span {
    let spans = spans.filter(|span| span.end > 0).cloned();
    spans.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end)).unwrap_or_default()
}
