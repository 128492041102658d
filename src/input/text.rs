//! Bytes to text, whichever way an editor or a shell saved them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

pub const MAX_FILE_BYTES: u64 = 256 << 20;
pub const MAX_LINE_BYTES: usize = 16 << 20;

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

/// The text of a file, or of standard input. Errors give the cause; the caller names the file.
pub fn load(path: &Path) -> Result<String> {
    if is_stdin(path) {
        return decode(read_limited(io::stdin().lock(), 0)?);
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    decode(read_limited(file, size)?)
}

/// Text with `\n` line ends and no byte-order mark, from UTF-8, UTF-16 or stray Latin-1.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).unwrap_or_else(|error| with_latin1(error.as_bytes())),
    };
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        bail!("a binary file, not text (NUL byte on line {})", line_of(&text, offset));
    }
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = unix_line_ends(&text);
    }
    if text.len() > MAX_LINE_BYTES
        && let Some(index) = text.lines().position(|line| line.len() > MAX_LINE_BYTES)
    {
        bail!("line {} is longer than the limit of {} MiB", index + 1, MAX_LINE_BYTES >> 20);
    }
    Ok(text)
}

/// Undoes what copying from a web page adds: no-break spaces, and a code fence around the whole.
/// Every line keeps its number.
pub fn unpasted(text: &str) -> Cow<'_, str> {
    let text = with_plain_spaces(text);
    let fenced = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    match fenced
        .filter(|inside| !inside.contains("```"))
        .and_then(|inside| inside.find('\n').map(|start| &inside[start..]))
    {
        Some(inside) => inside.to_owned().into(),
        None => text,
    }
}

/// Spaces for no-break spaces. Every character keeps its column.
pub fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    match memchr::memmem::find(text.as_bytes(), "\u{a0}".as_bytes()) {
        Some(_) => text.replace('\u{a0}', " ").into(),
        None => text.into(),
    }
}

/// The line, counted from 1, that holds a byte offset. It scans from the start on each call.
pub fn line_of(text: &str, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() as u32 + 1
}

/// A lone `\r` ends a line only in a file that has no `\n`, so line numbers match an editor's.
fn unix_line_ends(text: &str) -> String {
    if text.contains('\n') { text.replace('\r', "") } else { text.replace('\r', "\n") }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks::<2>();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    match String::from_utf16(&units) {
        Ok(text) if rest.is_empty() => Ok(text),
        _ => bail!("starts like UTF-16 text but is cut short or binary"),
    }
}

fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "café: on\nnext\n";
        let units = || "\u{feff}café: on\r\nnext\r\n".encode_utf16();
        let saved: [Vec<u8>; 6] = [
            "\u{feff}café: on\r\nnext\r\n".into(),
            "café: on\rnext\r".into(),
            b"caf\xe9: on\nnext\n".into(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
            units().skip(1).flat_map(u16::to_le_bytes).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode(bytes).unwrap(), clean);
        }
    }

    #[test]
    fn refuses_binary_and_oversized_input() {
        let error = |result: Result<String>| result.unwrap_err().to_string();
        assert!(error(decode(b"first\nsecond\0".into())).contains("NUL byte on line 2"));
        assert!(error(decode(vec![0xFF, 0xFE, b'a'])).contains("UTF-16"));
        assert!(error(decode(vec![b'a'; MAX_LINE_BYTES + 1])).contains("line 1 is longer"));
        assert!(read_limited(&b""[..], MAX_FILE_BYTES + 1).is_err());
    }
}
