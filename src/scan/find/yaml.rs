//! YAML, one document at a time, so that a broken one does not hide the others.

use std::collections::{BTreeSet, HashMap};

use granit_parser::{Event, Parser, ScalarStyle};

use super::document;
use super::shell;
use crate::input::span::{Span, covers, joined};
use crate::scan::budget::Budget;
use crate::scan::mentions::Mentions;
use crate::scan::owner::context::Context;
use crate::scan::owner::{Owner, Program};
use crate::scan::syntax::outline;
use crate::scan::syntax::scalar::Scalar;
use crate::scan::syntax::tree::{MAX_DEPTH, MAX_VALUES, Node, NodeShape, Refusal};
use crate::scan::usage::Usages;

/// What a node weighs in the budget for aliases, beside its text.
const NODE_BYTES: usize = 8;

const LONG_EXPORT: usize = 1 << 20;

enum Failure {
    Invalid { offset: usize, cause: String },
    Refused(Refusal),
}

/// How much there is to walk in a node once its aliases are followed.
#[derive(Clone, Copy, Default)]
struct Extent {
    size: usize,
    depth: usize,
}

#[derive(Default)]
struct Collection<'t> {
    anchor: usize,
    children: Vec<Node<'t>>,
    extent: Extent,
}

#[derive(Default)]
struct TreeBuilder<'t> {
    top: Collection<'t>,
    parents: Vec<Collection<'t>>,
    anchors: HashMap<usize, (Node<'t>, Extent)>,

    /// The anchors that an alias refers to.
    repeated: BTreeSet<usize>,
}

/// `declared` is false for text that only looks like YAML, which has no duty to be valid.
pub fn scan(text: &str, declared: bool, context: Context) -> Usages {
    let mut usages = Usages::default();
    for span in documents(text).into_iter().flat_map(|span| items(text, span)) {
        let source = &text[span.clone()];
        if Mentions::of(source).any() {
            usages.extend(scan_document(source, declared, context).shifted(span.start));
        }
    }
    usages
}

fn scan_document(source: &str, declared: bool, context: Context) -> Usages {
    match parse(source, context.budget) {
        Ok((node, repeated)) => {
            let mut usages = document::scan(Ok(node), source, context);
            usages.visit(|site| {
                let mut spans = [&site.name].into_iter().chain(&site.value);
                site.aliased |= spans.any(|span| covers(&repeated, span));
            });
            usages
        }
        Err(Failure::Refused(refusal)) => document::scan(Err(refusal), source, context),
        Err(Failure::Invalid { offset, cause }) => {
            let mut usages = document::scan(outline::parse(source), source, context);
            if !declared && usages.is_empty() {
                return shell::scan(source, context);
            }
            if declared && !context.templated {
                let reason = format!("not valid YAML ({cause}), so read by its indentation alone");
                usages.extend(Usages::gap(offset, reason));
                // The damage may have taken the very key that made a list Kubernetes'.
                for list in &mut usages.gates {
                    if matches!(list.owner.program, Program::Other | Program::Project(_)) {
                        list.owner = Owner::UNKNOWN;
                    }
                }
            }
            usages
        }
    }
}

fn documents(text: &str) -> Vec<Span> {
    let is_marker = |at: &usize| text.as_bytes().get(at + 3).is_none_or(u8::is_ascii_whitespace);
    let markers = memchr::memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1);
    let mut start = 0;
    let ends = markers.filter(is_marker).chain([text.len()]);
    ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
}

/// A long export such as `kubectl get -o yaml` is read one item at a time.
fn items(text: &str, document: Span) -> Vec<Span> {
    let source = &text[document.clone()];
    if source.len() < LONG_EXPORT || !source.contains("\nitems:\n- apiVersion:") {
        return vec![document];
    }
    let starts = source.match_indices('\n').map(|(at, _)| document.start + at + 1);
    let is_cut =
        |at: &usize| ["- apiVersion:", "kind:"].iter().any(|it| text[*at..].starts_with(it));
    let mut start = document.start;
    let ends = starts.filter(is_cut).chain([document.end]);
    ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
}

/// The document, and the parts of it that aliases repeat.
fn parse<'t>(source: &'t str, budget: &Budget) -> Result<(Node<'t>, Vec<Span>), Failure> {
    let options = granit_parser::options! { emit_comments: false };
    let mut builder = TreeBuilder::default();
    for (count, next) in Parser::new_from_str_with_options(source, options).enumerate() {
        if count > MAX_VALUES {
            return Err(Failure::Refused(Refusal::too_many(0)));
        }
        let (event, span) = next.map_err(|error| Failure::Invalid {
            offset: error.marker().byte_offset().unwrap_or(0).min(source.len()),
            cause: error.info(),
        })?;
        let span = span.byte_range().filter(|span| source.get(span.clone()).is_some());
        builder.take(event, span.unwrap_or_default(), source, budget).map_err(Failure::Refused)?;
    }
    let repeated = builder.repeated.iter().filter_map(|id| builder.anchors.get(id)?.0.span());
    Ok((Node::list(builder.top.children), joined(repeated.collect())))
}

impl<'t> TreeBuilder<'t> {
    fn take(
        &mut self,
        event: Event<'t>,
        span: Span,
        source: &str,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        let offset = span.start;
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let extent = Extent { size: value.len() + NODE_BYTES, depth: 0 };
                let (span, quote) = inside_quotes(span, style, source);
                self.add(Scalar { text: value, span, quote }.into(), extent, anchor_id);
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let child = Collection { anchor: anchor_id, ..Collection::default() };
                self.parents.push(std::mem::replace(&mut self.top, child));
            }
            Event::SequenceEnd { .. } => self.close(Node::list),
            Event::MappingEnd { .. } => self.close(pairs),
            Event::Alias { anchor_id, .. } => {
                let target = self.anchors.get(&anchor_id).cloned();
                let (node, extent) = target.unwrap_or((Node::list(Vec::new()), Extent::default()));
                budget.aliased.spend(extent.size).map_err(|reason| Refusal::new(offset, reason))?;
                self.repeated.insert(anchor_id);
                self.add(node, extent, 0);
            }
            _ => {}
        }
        if self.parents.len() + self.top.extent.depth > MAX_DEPTH {
            return Err(Refusal::too_deep(offset));
        }
        Ok(())
    }

    fn close(&mut self, build: fn(Vec<Node<'t>>) -> Node<'t>) {
        let parent = self.parents.pop().unwrap_or_default();
        let Collection { anchor, children, extent } = std::mem::replace(&mut self.top, parent);
        let extent = Extent { size: extent.size + NODE_BYTES, depth: extent.depth + 1 };
        self.add(build(children), extent, anchor);
    }

    fn add(&mut self, node: Node<'t>, extent: Extent, anchor: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), extent));
        }
        self.top.extent.size += extent.size;
        self.top.extent.depth = self.top.extent.depth.max(extent.depth);
        self.top.children.push(node);
    }
}

fn inside_quotes(span: Span, style: ScalarStyle, source: &str) -> (Span, Option<u8>) {
    let quote = match style {
        ScalarStyle::SingleQuoted { .. } => '\'',
        ScalarStyle::DoubleQuoted { .. } => '"',
        _ => return (span, None),
    };
    let length = source[span.clone()].strip_prefix(quote).and_then(|rest| rest.rfind(quote));
    let inside = length.map(|length| span.start + 1..span.start + 1 + length);
    (inside.unwrap_or(span), Some(quote as u8))
}

/// A map from alternating keys and values. What `<<` merges in comes first, so the rest wins.
fn pairs(children: Vec<Node>) -> Node {
    let (mut merged, mut entries) = (Vec::new(), Vec::with_capacity(children.len() / 2));
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match key.shape {
            NodeShape::Scalar(key) if key.text == "<<" => {
                merged.extend(value.items().iter().flat_map(Node::entries).cloned());
            }
            NodeShape::Scalar(key) => entries.push((key, value)),
            _ => {}
        }
    }
    entries.splice(..0, merged);
    Node::map(entries)
}
