//! What is nearly YAML, read by its indentation alone: a template whose branches clash, a file
//! indented with tabs, a document with one bad line.

use std::sync::LazyLock;

use regex::Regex;

use super::braces;
use crate::regexes::pattern;
use crate::scan::syntax::Text;
use crate::scan::syntax::quotes::{self, closing_quote, line_end};
use crate::scan::syntax::tree::{Entry, Fault, MAX_DEPTH, MAX_VALUES, Node};

static KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^["']?([\w./+$\[\]-]+)["']?[ \t]*:(?:[ \t]+|$)"#));

/// The columns that a tab may stand for. The first wins when the file does not tell.
const TAB_WIDTHS: [usize; 3] = [8, 4, 2];

#[derive(Clone, Copy)]
struct OutlineLine {
    indent: usize,
    start: usize,
    end: usize,
}

struct Outline<'t> {
    source: &'t Text,
    tab: usize,
    lines: Vec<OutlineLine>,
    next: usize,
}

pub fn parse(source: &Text) -> Result<Node, Fault> {
    let source = &source.opaque();
    if source.lines().nth(MAX_VALUES / 2).is_some() {
        return Err(Fault::TooLarge(source.span().start));
    }
    let widths = if source.contains('\t') { &TAB_WIDTHS[..] } else { &TAB_WIDTHS[..1] };
    let readings = widths.iter().map(|&tab| (tab, lines(source, tab)));
    let (tab, lines) = readings.min_by_key(|(_, lines)| misfits(source, lines)).unwrap_or_default();
    Outline { source, tab, lines, next: 0 }.block(0, false, 0)
}

/// How many lines step back to a column at which no enclosing line starts.
fn misfits(source: &str, lines: &[OutlineLine]) -> usize {
    let mut open: Vec<usize> = Vec::new();
    let mut count = 0;
    for line in lines {
        let outer = open.partition_point(|&column| column < line.indent);
        count += usize::from(open.get(outer).is_some_and(|&column| column != line.indent));
        open.truncate(outer);
        open.push(line.indent);
        open.extend(source[line.start..].starts_with("- ").then_some(line.indent + 2));
    }
    count
}

fn lines(source: &str, tab: usize) -> Vec<OutlineLine> {
    let mut lines = Vec::new();
    let mut start = 0;
    while start < source.len() {
        let end = line_end(source, start);
        let line = indented(source, OutlineLine { indent: 0, start, end }, tab);
        let text = &source[line.start..line.end];
        if !text.is_empty() && !text.starts_with('#') && text != "---" {
            lines.push(line);
        }
        start = end + 1;
    }
    lines
}

/// The line without its blanks, which are added to its indentation.
fn indented(source: &str, line: OutlineLine, tab: usize) -> OutlineLine {
    let text = source[line.start..line.end].trim_end();
    let blanks = text.len() - text.trim_start_matches([' ', '\t']).len();
    let width: usize = text[..blanks].bytes().map(|byte| if byte == b'\t' { tab } else { 1 }).sum();
    OutlineLine {
        indent: line.indent + width,
        start: line.start + blanks,
        end: line.start + text.len(),
    }
}

impl Outline<'_> {
    /// Reads the lines indented by at least `indent`. A list may start further left than that,
    /// level with its key, which `under_key` allows.
    fn block(&mut self, indent: usize, under_key: bool, depth: usize) -> Result<Node, Fault> {
        let (mut entries, mut items) = (Vec::new(), Vec::new());
        while let Some(&line) = self.lines.get(self.next) {
            let text = &self.source[line.start..line.end];
            let is_item = text == "-" || text.starts_with("- ") || text.starts_with("-\t");
            if line.indent + usize::from(is_item && under_key) < indent {
                break;
            }
            if depth > MAX_DEPTH {
                return Err(Fault::TooDeep(self.source.locate(line.start..line.end).start));
            }
            if is_item {
                items.push(self.item(line, depth)?);
            } else if let Some(found) = KEY.captures(text) {
                let key = found.get(1).map_or(0..0, |key| key.range());
                let key = self.source.part(line.start + key.start..line.start + key.end);
                let value = OutlineLine { start: line.start + found[0].len(), ..line };
                entries.extend(Entry::new(key.into(), self.value(value, depth)?));
            } else {
                items.push(self.value(line, depth)?);
            }
        }
        if items.is_empty() {
            return Ok(Node::map(entries));
        }
        items.extend((!entries.is_empty()).then(|| Node::map(entries)));
        Ok(Node::list(items))
    }

    fn item(&mut self, dash: OutlineLine, depth: usize) -> Result<Node, Fault> {
        let rest = OutlineLine { indent: dash.indent + 1, start: dash.start + 1, end: dash.end };
        let rest = indented(self.source, rest, self.tab);
        let text = &self.source[rest.start..rest.end];
        if text.is_empty() {
            self.next += 1;
        } else if KEY.is_match(text) {
            // Its siblings on the next lines show where the item's keys stand, tabs or not.
            let next = self.lines.get(self.next + 1).map_or(0, |line| line.indent);
            let level = if text.ends_with([':', '|', '>', '-']) { 0 } else { next };
            self.lines[self.next] = OutlineLine { indent: rest.indent.max(level), ..rest };
        } else {
            return self.value(OutlineLine { indent: dash.indent, ..rest }, depth);
        }
        self.block(dash.indent + 1, false, depth + 1)
    }

    /// The value that starts on this line, with the deeper lines that follow it.
    fn value(&mut self, line: OutlineLine, depth: usize) -> Result<Node, Fault> {
        self.next += 1;
        let text = without_comment(&self.source[line.start..line.end]);
        let deeper = || self.lines[self.next..].iter().take_while(|next| next.indent > line.indent);
        let keyed = |next: &OutlineLine| KEY.is_match(&self.source[next.start..next.end]);
        let is_tag = text.starts_with(['&', '!', '$']) && deeper().next().is_some_and(keyed);
        if text.is_empty() || is_tag {
            return self.block(line.indent + 1, true, depth + 1);
        }
        let count = deeper().count();
        let end = deeper().last().map_or(line.start + text.len(), |last| last.end);
        self.next += count;
        let span = match text.as_bytes()[0] {
            b'|' | b'>' => (line_end(self.source, line.end) + 1).min(end)..end,
            b'[' | b'{' => return braces::parse(&self.source.part(line.start..end)),
            b'"' | b'\'' => {
                let close = closing_quote(self.source.as_bytes(), line.start, end).unwrap_or(end);
                return Ok(quotes::string(self.source, line.start + 1..close));
            }
            _ => line.start..end,
        };
        Ok(self.source.part(span).into())
    }
}

fn without_comment(text: &str) -> &str {
    let starts_comment = |at: &usize| *at == 0 || text[..*at].ends_with([' ', '\t']);
    let comment = text.match_indices('#').map(|(at, _)| at).find(starts_comment);
    text[..comment.unwrap_or(text.len())].trim_end()
}
