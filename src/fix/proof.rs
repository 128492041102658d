//! The proof of an edit: the new text parses to the old tree with just that change.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use super::edit::{Edit, apply};
use super::proposal::{Left, Operation, Proposal, Rewording, UNPROVED};
use super::tree::{Id, ROOT, Tree, form_of, source};
use crate::input::span::Span;
use crate::scan::syntax::tree::{Node, Shape};
use crate::scan::syntax::{self, Text};

/// A file is parsed again at most this often, or more while it adds up to `SPARE_BYTES`.
const MAX_PARSES: usize = 64;
const SPARE_BYTES: usize = 1 << 20;

const OUT_OF_TRIES: Left = "too many edits of this file have failed their proof";

/// For each proposal, the first of its candidates that is proved.
///
/// One parse proves any number of edits that lie apart, which keeps the time linear. Where it
/// fails, each half is tried by itself.
pub fn prove<'p>(tree: &Tree, proposals: &[&'p Proposal]) -> Vec<Result<&'p [Edit], Left>> {
    let tries = Cell::new(MAX_PARSES + SPARE_BYTES / tree.file.len().max(1));
    let passes = |chosen: &[(&Proposal, &[Edit])]| {
        tries.set(tries.get().checked_sub(1).ok_or(OUT_OF_TRIES)?);
        Ok(edited(tree, chosen).is_some())
    };
    let mut results = vec![Err(UNPROVED); proposals.len()];
    let mut groups = apart(proposals.iter().map(|it| &it.reach));
    while let Some(mut group) = groups.pop() {
        let most = if let [only] = group[..] { proposals[only].candidates.len() } else { 1 };
        let mut outcome = Err(UNPROVED);
        for choice in 0..most {
            let pick = |at: &usize| (proposals[*at], &proposals[*at].candidates[choice][..]);
            match passes(&Vec::from_iter(group.iter().map(pick))) {
                Ok(false) => continue,
                other => outcome = other.map(|_| choice),
            }
            break;
        }
        if outcome == Err(UNPROVED) && group.len() > 1 {
            let half = group.split_off(group.len() / 2);
            groups.extend([half, group]);
            continue;
        }
        for at in group {
            results[at] = outcome.map(|choice| &proposals[at].candidates[choice][..]);
        }
    }
    results
}

/// The positions of the spans, in groups whose spans are in order and do not meet.
pub fn apart<'s>(spans: impl Iterator<Item = &'s Span>) -> Vec<Vec<usize>> {
    let mut spans = Vec::from_iter(spans.enumerate());
    spans.sort_by_key(|(_, span)| span.start);
    let mut groups: Vec<(usize, Vec<usize>)> = Vec::new();
    for (at, span) in spans {
        match groups.iter_mut().find(|(end, _)| *end <= span.start) {
            Some((end, group)) => {
                *end = span.end;
                group.push(at);
            }
            None => groups.push((span.end, vec![at])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// The file after these edits, if they do what their proposals say and nothing else.
pub fn edited(tree: &Tree, chosen: &[(&Proposal, &[Edit])]) -> Option<String> {
    let text = apply(tree.file, chosen.iter().flat_map(|(_, edits)| *edits))?;
    let mut expected = Expected::new(tree, []);
    for operation in chosen.iter().flat_map(|(proposal, _)| &proposal.operations) {
        match operation {
            Operation::Remove(run) => expected.removed.extend(tree.members(run)),
            Operation::Reword(rewording) => expected.reword(rewording),
            Operation::Insert(run, rewordings) => {
                let (members, copy) = (tree.members(run), Expected::new(tree, rewordings));
                expected.inserted.entry(members[0]).or_default().push((members, copy));
            }
        }
    }
    expected.is_met(ROOT, &source(&text).0.into()).then_some(text)
}

/// The old tree with the operations made.
struct Expected<'e> {
    tree: &'e Tree<'e>,
    removed: HashSet<Id>,
    reworded: HashMap<Id, Vec<&'e Rewording>>,
    /// The copies that go in front of a member.
    inserted: HashMap<Id, Vec<(&'e [Id], Self)>>,
}

impl<'e> Expected<'e> {
    fn new(tree: &'e Tree, rewordings: impl IntoIterator<Item = &'e Rewording>) -> Self {
        let (removed, reworded, inserted) = Default::default();
        let mut expected = Self { tree, removed, reworded, inserted };
        rewordings.into_iter().for_each(|rewording| expected.reword(rewording));
        expected
    }

    fn reword(&mut self, rewording: &'e Rewording) {
        self.reworded.entry(rewording.node).or_default().push(rewording);
    }

    fn is_met(&self, id: Id, new: &Node) -> bool {
        let (old, (form, text)) = (&self.tree[id], form_of(new));
        if old.form != form {
            return false;
        }
        match (&new.shape, &old.children[..]) {
            (Shape::Scalar(text), &[inner]) if !self.reworded.contains_key(&id) => {
                let parsed = self.tree[inner].syntax.map(|syntax| syntax::parse(syntax, text));
                parsed.is_some_and(|node| node.is_ok_and(|node| self.is_met(inner, &node)))
            }
            (Shape::List(items) | Shape::Command(items), _) => {
                self.has_members(id, items, Self::is_met)
            }
            (Shape::Map(entries), _) => self.has_members(id, entries, |expected, id, entry| {
                let value = self.tree[id].children[0];
                expected.has_text(id, &entry.key) && expected.is_met(value, &entry.value)
            }),
            _ => text.is_some_and(|text| self.has_text(id, text)),
        }
    }

    fn has_members<T>(&self, id: Id, new: &[T], is_met: impl Fn(&Self, Id, &T) -> bool) -> bool {
        let mut wanted = Vec::new();
        for child in &self.tree[id].children {
            for (members, copy) in self.inserted.get(child).into_iter().flatten() {
                wanted.extend(members.iter().map(|member| (copy, *member)));
            }
            wanted.extend((!self.removed.contains(child)).then_some((self, *child)));
        }
        wanted.len() == new.len()
            && wanted.into_iter().zip(new).all(|((expected, id), new)| is_met(expected, id, new))
    }

    fn has_text(&self, id: Id, new: &Text) -> bool {
        let Some(old) = &self.tree[id].text else { return false };
        let rewordings = self.reworded.get(&id).map_or(&[][..], Vec::as_slice);
        let edit = |it: &&Rewording| Edit::replace(it.part.clone(), &it.text);
        let is_quoted = old.is_quoted && !rewordings.iter().any(|it| it.drops_quotes);
        let text = apply(old, &Vec::from_iter(rewordings.iter().map(edit)));
        new.is_quoted == is_quoted && text.as_deref() == Some(&**new)
    }
}
