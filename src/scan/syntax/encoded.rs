//! Text inside text, as Base64 or a data URL.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::Regex;

use super::archive::is_gzip;
use crate::input::span::Span;
use crate::regexes::pattern;

/// Twelve bytes, which is less than any gate with its value.
const SHORTEST: usize = 16;

/// Tools wrap Base64 at 60 columns or more.
const WRAPPED: usize = 60;

static DATA_URL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"data:(?-u:[\w/+.;=-]*),[^\s"\\]+"#));

static NEXT_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^(?:\\?\n|\\n)[ \t]*([A-Za-z0-9+/]+)=*(?:\\|["']|[ \t]*(?:\n|$))"#)
});

pub struct Blob {
    pub span: Span,
    pub bytes: Vec<u8>,
}

/// What decodes to text or to gzip, in order.
pub fn blobs(text: &str) -> Vec<Blob> {
    let (mut blobs, mut at) = (Vec::new(), 0);
    let may_hold_urls = memchr::memmem::find_iter(text.as_bytes(), "data:")
        .any(|at| text.as_bytes().get(at + 5).is_some_and(|next| !next.is_ascii_whitespace()));
    for url in may_hold_urls.then(|| DATA_URL.find_iter(text)).into_iter().flatten() {
        base64_runs(&text[..url.start()], at, &mut blobs);
        blobs.extend(data_url(url.as_str()).map(|bytes| Blob { span: url.range(), bytes }));
        at = url.end();
    }
    base64_runs(text, at, &mut blobs);
    blobs
}

fn data_url(url: &str) -> Option<Vec<u8>> {
    let (media, data) = url.trim_end_matches(['\'', ',', ')', ';', '}', ']']).split_once(',')?;
    let bytes: Vec<u8> = percent_encoding::percent_decode_str(data).collect();
    let bytes = if media.ends_with(";base64") { decode(&bytes)? } else { bytes };
    is_readable(&bytes).then_some(bytes)
}

fn base64_runs(text: &str, mut at: usize, blobs: &mut Vec<Blob>) {
    let bytes = text.as_bytes();
    while let Some(window) = bytes.get(at..at + SHORTEST) {
        if let Some(stranger) = window.iter().rposition(|byte| !is_base64(*byte)) {
            at += stranger + 1;
            continue;
        }
        let start = at + usize::from(bytes[..at].ends_with(b"\\"));
        at += bytes[at..].iter().take_while(|byte| is_base64(**byte)).count();
        let mut head = [0; SHORTEST / 4 * 3];
        let opening = bytes.get(start..start + SHORTEST).unwrap_or_default();
        let is_certificate = |head: &[u8]| head.starts_with(b"-----BEGIN");
        if STANDARD_NO_PAD.decode_slice(opening, &mut head).is_err()
            || !is_readable(&head)
            || is_certificate(&head)
        {
            continue;
        }
        let mut digits = bytes[start..at].to_vec();
        let mut width = digits.len();
        while width >= WRAPPED
            && let Some(line) = NEXT_LINE.captures(&text[at..]).and_then(|found| found.get(1))
        {
            digits.extend(line.as_str().bytes());
            (at, width) = (at + line.end(), line.len());
        }
        at += bytes[at..].iter().take_while(|byte| **byte == b'=').count();
        blobs.extend(decode(&digits).map(|bytes| Blob { span: start..at, bytes }));
    }
}

/// What is cut short still gives its whole groups of four.
fn decode(digits: &[u8]) -> Option<Vec<u8>> {
    let digits = &digits[..digits.iter().take_while(|byte| is_base64(**byte)).count()];
    let whole_groups = |_| STANDARD_NO_PAD.decode(&digits[..digits.len() / 4 * 4]);
    STANDARD_NO_PAD.decode(digits).or_else(whole_groups).ok()
}

fn is_readable(bytes: &[u8]) -> bool {
    let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    is_gzip(bytes) || start.iter().take(SHORTEST / 4 * 3).all(is_text)
}

fn is_base64(byte: u8) -> bool {
    static DIGITS: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
            byte += 1;
        }
        table
    };
    DIGITS[usize::from(byte)]
}
