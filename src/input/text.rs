//! Bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::offsets::Offsets;

pub const MAX_FILE_BYTES: u64 = 256 << 20;
pub const MAX_LINE_BYTES: usize = 16 << 20;

pub struct Decoded {
    pub text: String,
    /// Nothing was converted or replaced, so an offset in `text` is an offset in the file.
    pub is_utf8: bool,
}

/// Reads to the end. `None` when the `expected` size or the real one is past `limit`.
pub fn read_within(input: impl Read, expected: u64, limit: u64) -> io::Result<Option<Vec<u8>>> {
    if expected > limit {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    input.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

fn read_limited(input: impl Read, expected: u64) -> Result<Vec<u8>> {
    read_within(input, expected, MAX_FILE_BYTES)?.with_context(|| {
        format!("larger than the limit of {} MiB for one file", MAX_FILE_BYTES >> 20)
    })
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A path as messages and stored sources give it.
pub fn label(path: &Path) -> String {
    if is_stdin(path) {
        return "<stdin>".to_owned();
    }
    path.strip_prefix(".")
        .ok()
        .filter(|rest| *rest != Path::new(""))
        .unwrap_or(path)
        .display()
        .to_string()
}

/// The bytes of a file, or of standard input. Errors give the cause; the caller names the file.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    if is_stdin(path) {
        return read_limited(io::stdin().lock(), 0);
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_limited(file, size)
}

pub fn load(path: &Path) -> Result<String> {
    decode(bytes(path)?)
}

/// The [`plain`] text, for readers that count lines and not bytes.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    Ok(plain(&Decoded::new(bytes)?.text).0.into_owned())
}

impl Decoded {
    /// UTF-8, or what a byte-order mark says. A stray byte becomes a replacement character.
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        let (text, encoding, damaged) = encoding_rs::UTF_8.decode(&bytes);
        if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
            let line = line_of(&text, offset);
            bail!("a binary file, or UTF-16 without its byte-order mark (NUL byte on line {line})");
        }
        if text.len() > MAX_LINE_BYTES
            && let Some(index) =
                text.split(['\n', '\r']).position(|line| line.len() > MAX_LINE_BYTES)
        {
            bail!("line {} is longer than the limit of {} MiB", index + 1, MAX_LINE_BYTES >> 20);
        }
        let is_utf8 = encoding == encoding_rs::UTF_8 && !damaged;
        let text = if is_utf8 { String::from_utf8(bytes)? } else { text.into_owned() };
        Ok(Self { text, is_utf8 })
    }
}

/// The text with `\n` line ends, plain spaces and no byte-order mark, and a map from its offsets to
/// those of the original.
pub fn plain(text: &str) -> (Cow<'_, str>, Offsets) {
    let carriage_return = if line_break(text) == b'\r' { "\n" } else { "" };
    let (mut plain, mut offsets, mut copied) = (String::new(), Offsets::new(text.len()), 0);
    let candidates = memchr::memchr3_iter(b'\r', 0xC2, 0xEF, text.as_bytes());
    offsets.reserve(candidates.clone().count());
    for at in candidates {
        let (length, replacement) = match text[at..].chars().next() {
            Some('\r') => (1, carriage_return),
            Some('\u{a0}') => (2, " "),
            Some('\u{feff}') if at == 0 => (3, ""),
            _ => continue,
        };
        plain.reserve_exact(if copied == 0 { text.len() } else { 0 });
        plain.extend([&text[copied..at], replacement]);
        copied = at + length;
        offsets.mark(plain.len(), copied);
    }
    (if copied == 0 { text.into() } else { (plain + &text[copied..]).into() }, offsets)
}

/// A lone `\r` ends a line only in a file that has no `\n`, so line numbers match an editor's.
pub fn line_break(text: &str) -> u8 {
    if text.contains('\n') { b'\n' } else { b'\r' }
}

/// The text without a code fence around the whole. Every line keeps its number.
pub fn unfenced(text: &str) -> &str {
    let fenced = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    let inside = fenced.filter(|inside| !inside.contains("```"));
    inside.and_then(|inside| Some(&inside[inside.find('\n')?..])).unwrap_or(text)
}

/// The part of its line that lies before an offset, looking back about `most` bytes.
pub fn line_before(text: &str, offset: usize, most: usize) -> &str {
    let before = &text[text.floor_char_boundary(offset.saturating_sub(most))..offset];
    before.rsplit('\n').next().unwrap_or(before)
}

/// The line, counted from 1, that holds a byte offset. It scans from the start on each call.
pub fn line_of(text: &str, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() as u32 + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_plain_text() {
        let windows = "\u{feff}café:\u{a0}on\r\nnext\r\n";
        for bytes in [
            windows.into(),
            "café: on\rnext\r".into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(decode(bytes).unwrap(), "café: on\nnext\n");
        }
        let stray = Decoded::new(b"caf\xe9".into()).unwrap();
        assert_eq!((stray.text.as_str(), stray.is_utf8), ("caf\u{fffd}", false));
    }

    #[test]
    fn refuses_binary_and_oversized_input() {
        let error = |bytes: Vec<u8>| decode(bytes).err().unwrap().to_string();
        assert!(error(b"first\nsecond\0".into()).contains("NUL byte on line 2"));
        assert!(error(b"a\0b\0".into()).contains("byte-order mark"));
        assert!(error(vec![b'a'; MAX_LINE_BYTES + 1]).contains("line 1 is longer"));
        assert!(read_limited(&b""[..], MAX_FILE_BYTES + 1).is_err());
    }
}
