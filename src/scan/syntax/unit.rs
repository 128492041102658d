//! systemd units. The commands and the `Environment` of one are commands; the rest are scalars.

use super::quotes::line_end;
use super::text::{Buffer, Text};
use super::tree::{Entry, Fault, MAX_VALUES, Node};
use super::words::{self, BLANKS};

/// A map of every setting in the file, without the sections.
pub fn parse(text: &Text) -> Result<Node, Fault> {
    let (mut entries, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let line = joined_line(text, &mut at);
        if entries.len() > MAX_VALUES {
            return Err(Fault::TooLarge(line.span().start));
        } else if line.is_empty() || line.starts_with('[') {
            continue;
        }
        let equals = line.find('=').filter(|_| line.starts_with(char::is_alphabetic));
        let equals = equals.ok_or_else(|| Fault::invalid(&line, 0, "a line has no key"))?;
        let (key, value) = (line.part(0..equals), line.after(equals + 1).trimmed(&BLANKS));
        let key = key.trimmed(&BLANKS);
        // `-` in front lets the command fail, and the other signs change its rights.
        let signs = value.len() - value.trim_start_matches(['-', '@', '+', '!', ':']).len();
        let value = match &*key {
            "Environment" => command(&value),
            _ if key.starts_with("Exec") => command(&value.after(signs)),
            _ => value.into(),
        };
        entries.extend(Entry::new(key.into(), value));
    }
    Ok(Node::map(entries))
}

fn command(value: &Text) -> Node {
    let (mut found, mut start) = (Vec::new(), 0);
    while start < value.len() {
        let end = words::word_end(value, start, |_| false);
        found.extend((start < end).then(|| words::word(&value.part(start..end))));
        start = end + 1;
    }
    if found.is_empty() { value.clone().into() } else { Node::command(found) }
}

/// A backslash at the end of a line is a blank, and comments between such lines do not count.
fn joined_line(text: &Text, at: &mut usize) -> Text {
    let mut joined = Buffer::default();
    while *at < text.len() {
        let end = line_end(text, *at);
        let line = text.part(std::mem::replace(at, end + 1)..end);
        // A line of blanks alone is what is left of a template's tag.
        let is_masked = !line.is_empty() && line.trim().is_empty();
        if is_masked || line.trim_start().starts_with(['#', ';']) {
            continue;
        }
        let Some(start) = line.trim_end().strip_suffix('\\').map(str::len) else {
            joined.push(&line);
            break;
        };
        joined.push(&line.part(0..start));
        joined.push_as(" ", line.locate(start..start + 1));
    }
    joined.finish(text.route).trimmed(&BLANKS)
}
