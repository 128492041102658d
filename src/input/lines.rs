//! From byte offsets to lines and columns, as an editor counts them.

use std::ops::Range;

use super::text::line_break;

/// Characters are counted in blocks of this many bytes, so a column in a long line is cheap.
const BLOCK: usize = 1024;

/// An index of one text. Lines and columns are counted from 0.
#[derive(Debug)]
pub struct Lines {
    /// Where each line starts, the first after any byte-order mark. No file is too large for 32
    /// bits.
    starts: Vec<u32>,
    end: usize,
    /// How many characters come before each block.
    characters: Vec<usize>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let breaks = memchr::memchr_iter(line_break(text), text.as_bytes());
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let mut starts = Vec::with_capacity(breaks.clone().count() + 1);
        starts.extend(std::iter::once(first).chain(breaks.map(|at| at + 1)).map(|at| at as u32));
        let mut lines = Self { starts, end: text.len(), characters: vec![0] };
        for (number, block) in text.as_bytes().chunks(BLOCK).enumerate() {
            lines.characters.push(lines.characters[number] + characters(block));
        }
        lines
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    /// A line's bytes, without its last line break.
    pub fn span(&self, line: usize) -> Range<usize> {
        self.starts[line] as usize
            ..self.starts.get(line + 1).map_or(self.end, |&next| next as usize - 1)
    }

    /// In characters. `text` is the one that was indexed.
    pub fn column_of(&self, text: &str, offset: usize) -> usize {
        let before = |offset: usize| {
            self.characters[offset / BLOCK]
                + characters(&text.as_bytes()[offset / BLOCK * BLOCK..offset])
        };
        before(offset).saturating_sub(before(self.span(self.line_of(offset)).start))
    }
}

fn characters(utf8: &[u8]) -> usize {
    utf8.iter().filter(|byte| **byte & 0xC0 != 0x80).count()
}
