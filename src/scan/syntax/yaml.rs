//! YAML, by granit-parser: one document at a time, so that a broken one does not hide the others.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use granit_parser::{Event, Parser, ScalarStyle};
use memchr::memmem;

use super::detect::Language;
use super::route::Syntax;
use super::text::Text;
use super::tree::{Entry, Fault, MAX_DEPTH, MAX_VALUES, Node};
use crate::input::span::{Span, joined};
use crate::scan::budget::Budget;

/// What a node weighs in the budget for aliases, beside its text.
const NODE_BYTES: usize = 8;

const LONG_EXPORT: usize = 1 << 20;

pub struct YamlDocument {
    pub root: Node,
    /// The parts that aliases repeat, sorted and apart.
    pub repeated: Vec<Span>,
}

/// How much there is to walk in a node once its aliases are followed.
#[derive(Clone, Copy, Default)]
struct Extent {
    size: usize,
    depth: usize,
}

#[derive(Default)]
struct Collection {
    anchor: usize,
    /// Where its opening bracket is, if it has one.
    bracket: Option<usize>,
    children: Vec<Node>,
    extent: Extent,
}

struct TreeBuilder<'t> {
    source: &'t Text,
    budget: &'t Budget,
    top: Collection,
    parents: Vec<Collection>,
    anchors: HashMap<usize, (Node, Extent)>,
    /// The anchors that an alias refers to.
    repeated: BTreeSet<usize>,
    /// The end of the last scalar, which is where a value that is left out stands.
    last_end: usize,
}

/// A list of the documents. One that is not valid is opaque.
pub(super) fn parse(text: &Text) -> Result<Node, Fault> {
    let budget = Budget::default();
    let node = |source: Text| match document(&source, &budget) {
        Err(Fault::Invalid { .. }) => Ok(Node::opaque(source, Vec::new(), false)),
        parsed => parsed.map(|parsed| parsed.root),
    };
    Ok(Node::list(documents(text).map(node).collect::<Result<_, _>>()?))
}

/// A long export such as `kubectl get -o yaml` is cut into its items too.
pub fn documents(text: &Text) -> impl Iterator<Item = Text> {
    let is_marker = |at: &usize| text.as_bytes().get(at + 3).is_none_or(u8::is_ascii_whitespace);
    let markers = memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1);
    cut(text, markers.filter(is_marker)).into_iter().flat_map(|source| {
        if source.len() < LONG_EXPORT || !source.contains("\nitems:\n- apiVersion:") {
            return vec![source];
        }
        let starts = source.match_indices('\n').map(|(at, _)| at + 1);
        let is_item =
            |at: &usize| ["- apiVersion:", "kind:"].iter().any(|it| source[*at..].starts_with(it));
        cut(&source, starts.filter(is_item))
    })
}

/// Blanks each CustomResourceDefinition. They configure no component, yet are most of the YAML in
/// many repositories and mention every flag. Their own fields can be gated, as any object's.
pub fn without_definitions<'t>(path: &str, text: &'t str) -> Cow<'t, str> {
    let mut kept = String::new();
    if Language::of_name(path) != Some(Language::Yaml) {
        return text.into();
    }
    for kind in memmem::find_iter(text.as_bytes(), "\nkind: CustomResourceDefinition\n") {
        let Some(before) = text.get(kept.len()..kind) else { continue };
        kept.push_str(&before[..memmem::rfind(before.as_bytes(), b"\n---").unwrap_or(0)]);
        let end = memmem::find(&text.as_bytes()[kind..], b"\n---").map(|length| kind + length);
        let Some(end) = end else { return kept.into() };
        kept.push_str(&" ".repeat(end - kept.len()));
    }
    let rest = &text[kept.len()..];
    if kept.is_empty() { rest.into() } else { (kept + rest).into() }
}

fn cut(text: &Text, cuts: impl Iterator<Item = usize>) -> Vec<Text> {
    let mut start = 0;
    cuts.chain([text.len()]).map(|end| text.part(std::mem::replace(&mut start, end)..end)).collect()
}

pub fn document(source: &Text, budget: &Budget) -> Result<YamlDocument, Fault> {
    let source = &source.read_as(Syntax::Yaml);
    let mut builder = TreeBuilder {
        source,
        budget,
        top: Collection::default(),
        parents: Vec::new(),
        anchors: HashMap::new(),
        repeated: BTreeSet::new(),
        last_end: 0,
    };
    let options = granit_parser::options! { emit_comments: false };
    for (count, next) in Parser::new_from_str_with_options(source, options).enumerate() {
        if count > MAX_VALUES {
            return Err(Fault::TooLarge(source.span().start));
        }
        let (event, span) = next.map_err(|error| {
            Fault::invalid(source, error.marker().byte_offset().unwrap_or(0), error.info())
        })?;
        let span = span.byte_range().filter(|span| source.get(span.clone()).is_some());
        builder.take(event, span.unwrap_or_default())?;
    }
    let repeated = builder.repeated.iter().filter_map(|id| builder.anchors.get(id));
    let repeated = joined(repeated.map(|(node, _)| node.span.clone()).collect());
    let mut roots = builder.top.children;
    let root = if roots.len() == 1 { roots.remove(0) } else { Node::list(roots) };
    Ok(YamlDocument { root, repeated })
}

impl TreeBuilder<'_> {
    fn take(&mut self, event: Event, span: Span) -> Result<(), Fault> {
        let offset = || self.source.locate(span.clone()).start;
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let extent = Extent { size: value.len() + NODE_BYTES, depth: 0 };
                let scalar = self.scalar(&value, style, span.clone());
                self.add(scalar, extent, anchor_id);
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let bracket =
                    self.source[span.clone()].starts_with(['[', '{']).then_some(span.start);
                let child = Collection { anchor: anchor_id, bracket, ..Collection::default() };
                self.parents.push(std::mem::replace(&mut self.top, child));
            }
            Event::SequenceEnd { .. } => self.close(Node::list, span.start),
            Event::MappingEnd { .. } => self.close(pairs, span.start),
            Event::Alias { anchor_id, .. } => {
                let target = self.anchors.get(&anchor_id).cloned();
                let (node, extent) = target.unwrap_or((Node::list(Vec::new()), Extent::default()));
                let spent = self.budget.aliased.spend(extent.size);
                spent.map_err(|reason| Fault::OverBudget { offset: offset(), reason })?;
                self.repeated.insert(anchor_id);
                let here = self.source.locate(span.clone());
                self.add(Node { has_alias: true, ..node.at(here) }, extent, 0);
            }
            _ => {}
        }
        if self.parents.len() + self.top.extent.depth > MAX_DEPTH {
            return Err(Fault::TooDeep(self.source.locate(span).start));
        }
        Ok(())
    }

    fn scalar(&mut self, value: &str, style: ScalarStyle, span: Span) -> Node {
        let written = self.source.part(span.clone());
        let quote = match style {
            ScalarStyle::SingleQuoted { .. } => '\'',
            ScalarStyle::DoubleQuoted { .. } => '"',
            _ if value.is_empty() || (value == "~" && !written.starts_with('~')) => {
                return self.source.part(self.last_end..self.last_end).into();
            }
            _ => {
                self.last_end = span.start + written.trim_end().len();
                let whole = self.source.locate(span.start..self.last_end);
                return Node::from(written.decoded(value, false)).at(whole);
            }
        };
        let length = written.strip_prefix(quote).and_then(|rest| rest.rfind(quote));
        let inside = length.map_or(0..written.len(), |length| 1..1 + length);
        let whole = written.locate(0..inside.end + 1);
        self.last_end = (span.start + inside.end + 1).min(span.end);
        Node::from(written.part(inside).decoded(value, quote == '"').quoted()).at(whole)
    }

    fn close(&mut self, build: fn(Vec<Node>) -> Node, end: usize) {
        let parent = self.parents.pop().unwrap_or_default();
        let Collection { anchor, bracket, children, extent } =
            std::mem::replace(&mut self.top, parent);
        let mut node = build(children);
        if let Some(start) = bracket {
            node.span = self.source.locate(start..end + 1);
        }
        self.add(node, Extent { size: extent.size + NODE_BYTES, depth: extent.depth + 1 }, anchor);
    }

    fn add(&mut self, node: Node, extent: Extent, anchor: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), extent));
        }
        self.top.extent.size += extent.size;
        self.top.extent.depth = self.top.extent.depth.max(extent.depth);
        self.top.children.push(node);
    }
}

/// A map from alternating keys and values. What `<<` merges in comes first, so the rest wins.
fn pairs(children: Vec<Node>) -> Node {
    let span = super::tree::hull(children.iter().map(|child| &child.span));
    let has_alias = children.iter().any(|child| child.has_alias);
    let (mut merged, mut entries) = (Vec::new(), Vec::with_capacity(children.len() / 2));
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match key.text() {
            Some("<<") => merged.extend(value.items().iter().flat_map(Node::entries).cloned()),
            _ => entries.extend(Entry::new(key, value)),
        }
    }
    entries.splice(..0, merged);
    Node { span, has_alias, ..Node::map(entries) }
}
