//! A file's tree, in which each node knows its parent, and a string can be unfolded into the tree
//! that it holds: a script in YAML, a flag's value in the script, the gates in that value.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Index;

use crate::input::span::{Span, covers};
use crate::input::text::plain;
use crate::scan::syntax::tree::{Node, Shape};
use crate::scan::syntax::{self, Route, Syntax, Text, template};

pub type Id = usize;

pub const ROOT: Id = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    /// Its text is the key, and its one child the value.
    Entry,
    List,
    Map,
    Command,
    /// An operator, or something computed. Only its text is known.
    Other,
}

pub struct Part {
    pub form: Form,
    pub span: Span,
    pub text: Option<Text>,
    /// What it is written in. `None` for the root, a scalar that is the whole file.
    pub syntax: Option<Syntax>,
    pub has_alias: bool,
    pub parent: Id,
    /// Among its parent's children.
    pub position: usize,
    pub children: Vec<Id>,
}

pub struct Tree<'t> {
    /// The file's own bytes, which the spans point into.
    pub file: &'t str,
    /// Where a template's tags stand, which the parsers do not see.
    tags: Vec<Span>,
    parts: Vec<Part>,
    /// For each scalar that was parsed, the keys and scalars in it, in the file's order.
    unfolded: HashMap<(Id, Syntax), Vec<(Span, Id)>>,
}

impl<'t> Tree<'t> {
    pub fn new(file: &'t str) -> Self {
        let (text, tags) = source(file);
        let mut tree = Self { file, tags, parts: Vec::new(), unfolded: HashMap::new() };
        tree.add(&Node::from(text), None, ROOT, &mut Vec::new());
        tree
    }

    /// The key or the scalar at an offset, after parsing each syntax of the route.
    pub fn leaf(&mut self, route: Route, offset: usize) -> Option<Id> {
        let mut id = ROOT;
        for syntax in route.syntaxes()? {
            if !self.unfolded.contains_key(&(id, syntax)) {
                let leaves = self.unfold(id, syntax).unwrap_or_default();
                self.unfolded.insert((id, syntax), leaves);
            }
            let leaves = &self.unfolded[&(id, syntax)];
            let after = leaves.partition_point(|(span, _)| span.start <= offset);
            id = leaves[..after].last().filter(|(span, _)| span.contains(&offset))?.1;
        }
        Some(id)
    }

    fn unfold(&mut self, id: Id, syntax: Syntax) -> Option<Vec<(Span, Id)>> {
        if self[id].form != Form::Scalar || !self[id].children.is_empty() {
            return None;
        }
        let mut leaves = Vec::new();
        let node = syntax::parse(syntax, self[id].text.as_ref()?).ok()?;
        self.add(&node, Some(syntax), id, &mut leaves);
        leaves.retain(|(span, _)| !span.is_empty());
        leaves.sort_by_key(|(span, _)| span.start);
        Some(leaves)
    }

    fn add(&mut self, node: &Node, syntax: Option<Syntax>, parent: Id, leaves: &mut Leaves) {
        let (form, text) = form_of(node);
        let id = self.push(form, node.span.clone(), text, syntax, parent);
        self.parts[id].has_alias = node.has_alias;
        match &node.shape {
            Shape::Scalar(text) => leaves.push((text.span(), id)),
            Shape::List(items) | Shape::Command(items) => {
                items.iter().for_each(|item| self.add(item, syntax, id, leaves))
            }
            Shape::Map(entries) => {
                for entry in entries.iter() {
                    let key =
                        self.push(Form::Entry, entry.span.clone(), Some(&entry.key), syntax, id);
                    leaves.push((entry.key.span(), key));
                    self.add(&entry.value, syntax, key, leaves);
                }
            }
            Shape::Operator(_) | Shape::Opaque(_) => {}
        }
    }

    fn push(
        &mut self,
        form: Form,
        span: Span,
        text: Option<&Text>,
        syntax: Option<Syntax>,
        parent: Id,
    ) -> Id {
        let (id, mut position) = (self.parts.len(), 0);
        if let Some(Part { children, .. }) = self.parts.get_mut(parent) {
            position = children.len();
            children.push(id);
        }
        let (text, children) = (text.cloned(), Vec::new());
        self.parts.push(Part {
            form,
            span,
            text,
            syntax,
            has_alias: false,
            parent,
            position,
            children,
        });
        id
    }

    /// A scalar's text or an entry's key; nothing for a collection.
    pub fn text(&self, id: Id) -> &str {
        self[id].text.as_deref().unwrap_or_default()
    }

    /// From the node itself outwards, without the root.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |id| Some(self[*id].parent)).take_while(|id| *id != ROOT)
    }

    /// The value of a map's key.
    pub fn get(&self, map: Id, key: &str) -> Option<Id> {
        let is_wanted = |id: &&Id| self[**id].form == Form::Entry && self.text(**id) == key;
        self[*self[map].children.iter().find(is_wanted)?].children.first().copied()
    }

    /// The keys and scalars of a node, without what they unfold into.
    pub fn leaves(&self, id: Id) -> Vec<Id> {
        let own = self[id].text.as_ref().map(|_| id);
        let below = if self[id].form == Form::Scalar { &[][..] } else { &self[id].children };
        own.into_iter().chain(below.iter().flat_map(|child| self.leaves(*child))).collect()
    }

    /// The innermost key or scalar that is known at an offset.
    pub fn leaf_within(&self, nodes: &[Id], offset: usize) -> Option<Id> {
        let id = *nodes.iter().find(|id| self[**id].span.contains(&offset))?;
        self.leaf_within(&self[id].children, offset).or(Some(id))
    }

    /// One of the documents of a YAML or JSON text.
    pub fn is_document(&self, id: Id) -> bool {
        let (parent, is_data) = (&self[self[id].parent], [Syntax::Yaml, Syntax::Json].map(Some));
        let is_top = parent.form == Form::List && self[parent.parent].form == Form::Scalar;
        is_top && is_data.contains(&self[id].syntax)
    }

    pub fn has_tag(&self, span: &Span) -> bool {
        !span.is_empty() && covers(&self.tags, span)
    }

    /// The members of one list, map or command that are written at `span`, and no more than that.
    /// They are looked for from `inner` outwards.
    pub fn run(&self, inner: Id, span: &Span) -> Option<Run> {
        let overlaps =
            |id: &&Id| self[**id].span.start < span.end && span.start < self[**id].span.end;
        let mut runs = self.ancestors(inner).filter(|id| self.is_member(*id)).map(|id| {
            let Part { parent, position, .. } = self[id];
            let (before, after) = self[parent].children.split_at(position);
            let start = position - before.iter().rev().take_while(overlaps).count();
            let end = position + 1 + after[1..].iter().take_while(overlaps).count();
            Run { parent, positions: start..end }
        });
        let run = runs.find(|run| self.is_same_text(&self.span(run), span))?;
        // All the entries of `- {name: a, value: b}` are that item.
        let map = &self[run.parent];
        let is_item = map.form == Form::Map && self[map.parent].form == Form::List;
        let is_whole_item = is_item && run.positions.len() == map.children.len();
        Some(if is_whole_item { self.alone(run.parent) } else { run })
    }

    /// Whether two spans differ by nothing but quotes, braces and blanks at their ends.
    pub fn is_same_text(&self, a: &Span, b: &Span) -> bool {
        let is_wrapping = |a: usize, b: usize| {
            let text = self.file.get(a.min(b)..a.max(b));
            text.is_some_and(|text| {
                text.chars().all(|c| c.is_whitespace() || "\"'\\{}".contains(c))
            })
        };
        is_wrapping(a.start, b.start) && is_wrapping(a.end, b.end)
    }

    /// The one entry of `name=value` is no member of anything.
    fn is_member(&self, id: Id) -> bool {
        let is_collection =
            matches!(self[self[id].parent].form, Form::List | Form::Map | Form::Command);
        is_collection && self[id].syntax != Some(Syntax::Pair)
    }

    pub fn alone(&self, id: Id) -> Run {
        Run { parent: self[id].parent, positions: self[id].position..self[id].position + 1 }
    }

    pub fn members(&self, run: &Run) -> &[Id] {
        &self[run.parent].children[run.positions.clone()]
    }

    pub fn span(&self, run: &Run) -> Span {
        let members = self.members(run);
        self[members[0]].span.start..self[members[members.len() - 1]].span.end
    }

    /// The members before and after a run. What lies between two commas in a row is none.
    pub fn neighbours(&self, run: &Run) -> [Option<Id>; 2] {
        let (parent, is_blank) = (&self[run.parent], |id: &Id| self.text(*id).is_empty());
        let counts = |id: &Id| parent.syntax != Some(Syntax::Commas) || !is_blank(id);
        let before = parent.children[..run.positions.start].iter().copied().rfind(counts);
        [before, parent.children[run.positions.end..].iter().copied().find(counts)]
    }
}

type Leaves = Vec<(Span, Id)>;

/// Members that follow each other, as the two words of `--flag value` do. There is at least one.
#[derive(Clone, Debug)]
pub struct Run {
    pub parent: Id,
    pub positions: std::ops::Range<usize>,
}

/// A file's text as the scan parses it, with a template's tags masked, and where those stand.
pub fn source(file: &str) -> (Text, Vec<Span>) {
    let (plain, offsets) = plain(file);
    let template = template::mask(&plain);
    let pairs = template.text().bytes().zip(plain.bytes()).enumerate();
    let masked = pairs.filter(|(_, (masked, own))| masked != own).map(|(at, _)| offsets.outer(at));
    let tags = masked.map(|at| at..at + 1).collect();
    let text = match plain {
        Cow::Borrowed(_) => Text::new(template.text()),
        Cow::Owned(_) => Text::of_plain(template.text(), &offsets),
    };
    (text, tags)
}

pub fn form_of(node: &Node) -> (Form, Option<&Text>) {
    match &node.shape {
        Shape::Scalar(text) => (Form::Scalar, Some(text)),
        Shape::List(_) => (Form::List, None),
        Shape::Map(_) => (Form::Map, None),
        Shape::Command(_) => (Form::Command, None),
        Shape::Operator(text) => (Form::Other, Some(text)),
        Shape::Opaque(expression) => (Form::Other, Some(&expression.source)),
    }
}

impl Index<Id> for Tree<'_> {
    type Output = Part;

    fn index(&self, id: Id) -> &Part {
        &self.parts[id]
    }
}
