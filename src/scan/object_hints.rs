//! The cheap search that keeps most manifests away from the parser. Guarded fields have common
//! names, such as `image`, so it also looks at the key above, going by indentation.

use crate::model::ObjectFields;

/// The offsets of the keys that may be guarded fields.
pub fn find(text: &str, objects: &ObjectFields) -> Vec<usize> {
    let mut found = Vec::new();
    if memchr::memmem::find(text.as_bytes(), b"apiVersion").is_none() {
        return found;
    }
    // The keys above the current line, with their columns. `None` is a YAML anchor, whose content
    // may be used anywhere.
    let mut above: Vec<(usize, Option<&str>)> = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let mut rest = line;
        if let Some((key, after)) = leading_key(line) {
            let column = line.len() - line.trim_start_matches([' ', '\t', '-']).len();
            above.truncate(above.partition_point(|(outer, _)| *outer < column));
            if objects.may_be_guarded(above.last().and_then(|it| it.1), key, after) {
                found.push(offset + line.len() - after.len() - 2);
            }
            above.push((column, Some(key).filter(|_| !after.trim_start().starts_with('&'))));
            rest = after;
        } else if line.trim_start_matches([' ', '-']).starts_with('&') {
            above.last_mut().into_iter().for_each(|it| it.1 = None);
        }
        if rest.contains(['{', ',']) {
            let start = offset + line.len() - rest.len();
            found.extend(in_flow_style(rest, objects).map(|at| start + at));
        }
        offset += line.len();
    }
    found
}

/// The key that opens a line, and what follows its `:`, or its `=` in HCL.
fn leading_key(line: &str) -> Option<(&str, &str)> {
    let start = line.trim_start_matches([' ', '\t', '-', '"', '\'']);
    let (key, rest) = start.split_at(start.bytes().position(|it| !is_key_byte(it))?);
    Some((key, rest.trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '='])?))
        .filter(|_| !key.is_empty())
}

/// In `{a: 1, b: 2}` indentation says nothing, so any guarded name counts.
fn in_flow_style<'t>(text: &'t str, objects: &'t ObjectFields) -> impl Iterator<Item = usize> + 't {
    memchr::memchr2_iter(b'{', b',', text.as_bytes()).filter_map(|at| {
        let (key, after) = leading_key(&text[at + 1..])?;
        objects.may_be_guarded(None, key, after).then_some(text.len() - after.len() - 2)
    })
}

fn is_key_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/')
}
