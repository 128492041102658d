//! Which bullets and paragraphs make one note.

use std::ops::Range;

use super::action::{demands_action, denies_any};
use super::outline::{Block, Section};
use super::trailer::{self, Credited};
use crate::model::Note;

/// How many stray blocks may lie between a note's start and its links.
const MOST_STRAYS: usize = 40;
/// Deeper bullets are kept, and written at this depth.
const DEEPEST: usize = 8;

struct Part<'a> {
    block: &'a Block,
    credited: Credited<'a>,
}

impl Part<'_> {
    fn has_pr(&self) -> bool {
        self.credited.pr.is_some()
    }
}

pub fn notes(section: &Section) -> Vec<Note> {
    let blocks = section.blocks.iter();
    let parts: Vec<Part> =
        blocks.map(|block| Part { block, credited: trailer::split(&block.text) }).collect();
    let mut notes = Vec::new();
    let mut start = 0;
    while start < parts.len() {
        let end = with_strays(&parts, start..nested_end(&parts, start));
        notes.extend(by_pull_request(&parts[start..end]).map(|parts| note(section, parts)));
        start = end;
    }
    notes.retain(|note| !note.text.is_empty());
    notes
}

/// The end of what is indented under a block. One space of indentation is an accident.
fn nested_end(parts: &[Part], start: usize) -> usize {
    let margin = parts[start].block.indent + 1;
    let nested = parts[start + 1..].iter().take_while(|part| part.block.indent > margin);
    start + 1 + nested.count()
}

/// Joins unindented lines to a note, up to the line that has its pull request's link.
fn with_strays(parts: &[Part], note: Range<usize>) -> usize {
    if parts[note.clone()].iter().any(Part::has_pr) {
        return note.end;
    }
    let rest = &parts[note.end..parts.len().min(note.end + MOST_STRAYS)];
    let (first, last) = (parts[note.start].block, parts[note.end - 1].block);
    if last.text.ends_with(':') && rest.first().is_some_and(|part| part.block.is_bullet) {
        let items = rest.iter().take_while(|part| part.block.is_bullet && !part.has_pr()).count();
        let closes = first.is_bullet && items > 0 && rest.get(items).is_some_and(Part::has_pr);
        return note.end + items + usize::from(closes);
    }
    let mut strays = rest.iter().take_while(|part| !part.block.is_bullet || part.block.indent > 1);
    match strays.position(Part::has_pr) {
        Some(index) if first.is_bullet => note.end + index + 1,
        _ => note.end,
    }
}

/// Sub-bullets that each credit a pull request of their own are notes of their own.
fn by_pull_request<'a>(parts: &'a [Part<'a>]) -> impl Iterator<Item = &'a [Part<'a>]> {
    let mut starts = vec![0];
    let mut previous: Option<usize> = None;
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| part.has_pr()) {
        if let Some(previous) = previous {
            let opens = |&at: &usize| {
                parts[at].block.is_bullet && parts[at].block.indent <= part.block.indent
            };
            starts.push((previous + 1..=index).rev().find(opens).unwrap_or(previous + 1));
        }
        previous = Some(index);
    }
    starts.push(parts.len());
    (1..starts.len()).map(move |index| &parts[starts[index - 1]..starts[index]])
}

fn note(section: &Section, parts: &[Part]) -> Note {
    let credited = parts.iter().find(|part| part.has_pr()).map(|part| &part.credited);
    let mut sigs = credited.map(|credited| credited.sigs.clone()).unwrap_or_default();
    if sigs.is_empty() {
        sigs.extend(section.sig.clone());
    }
    let text = markdown(parts);
    Note {
        line: parts[0].block.line,
        section: section.title.clone(),
        pr: credited.and_then(|credited| credited.pr).or_else(|| inline_pr(parts[0].block)),
        sigs,
        action_required: section.action_required && !denies_any(&text) || demands_action(&text),
        text,
        keps: Vec::new(),
    }
}

/// A link in a paragraph of prose need not be to the pull request that made the change.
fn inline_pr(block: &Block) -> Option<u32> {
    block.is_bullet.then(|| trailer::inline(&block.text))?
}

/// The parts as regular Markdown, whatever their indentation was.
fn markdown(parts: &[Part]) -> String {
    let mut text = parts[0].credited.body.to_owned();
    let mut margins: Vec<usize> = Vec::new();
    for Part { block, credited } in &parts[1..] {
        if block.is_bullet {
            margins.retain(|&margin| margin < block.indent);
            margins.truncate(DEEPEST);
            text.extend(["\n", &"  ".repeat(margins.len()), "- "]);
            margins.push(block.indent);
        } else {
            text.push_str("\n\n");
        }
        text.push_str(credited.body);
    }
    text.trim().to_owned()
}
