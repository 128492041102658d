//! What `--fix` did or can do, and its edits as a patch.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use similar::TextDiff;

use super::text::{count, one_line, or_blank};
use crate::check::{Applicability, Finding, Fixed};
use crate::fix::Rewritten;

/// A line for each fix, a line for each finding that was left, then the count.
pub fn done(fixed: &[Fixed], files: usize, remaining: &[Finding], is_written: bool) -> String {
    let verb = if is_written { "fixed" } else { "would fix" };
    let line = |it: &Fixed| {
        let changes =
            or_blank(it.changes.as_ref().map(|how| format!("; this changes behaviour: {how}")));
        one_line(&format!(
            "{verb}: {}:{}: `{}` {}{changes}",
            it.path,
            or_blank(it.line),
            it.name,
            it.action
        ))
    };
    let left = |it: &&Finding| {
        let ([], Some(reason)) = (&it.repair.edits[..], &it.repair.fix_note) else { return None };
        Some(one_line(&format!("not fixed: {}: `{}`: {reason}", it.place.location()?, it.name)))
    };
    let mut lines: Vec<String> = fixed.iter().map(line).collect();
    lines.extend(distinct(remaining).iter().filter_map(left));
    let verb = if is_written { "Fixed" } else { "Would fix" };
    lines.push(format!("{verb} {} in {}.\n", count(fixed.len(), "finding"), count(files, "file")));
    lines.join("\n")
}

/// The summary's line on the findings that have edits, if any do.
pub fn fixable(findings: &[Finding]) -> Option<String> {
    let distinct = distinct(findings);
    let number =
        |wanted| distinct.iter().filter(|it| it.repair.applicability == Some(wanted)).count();
    Some(match (number(Applicability::Safe), number(Applicability::Unsafe)) {
        (0, 0) => return None,
        (safe, 0) => format!("{} can be fixed with --fix.", count(safe, "finding")),
        (0, risky) => {
            format!("{} can be fixed with --fix --unsafe-fixes.", count(risky, "finding"))
        }
        (safe, risky) => {
            format!(
                "{} can be fixed with --fix, and {risky} more with --unsafe-fixes.",
                count(safe, "finding")
            )
        }
    })
}

/// One edit serves all the clusters that read its file.
fn distinct(findings: &[Finding]) -> Vec<&Finding> {
    let mut seen = HashSet::new();
    let offered =
        findings.iter().filter(|it| it.repair.fix_note.is_some() || !it.repair.edits.is_empty());
    offered.filter(|it| seen.insert(Rc::as_ptr(&it.repair))).collect()
}

/// A unified diff, for `git apply` or `patch -p1` in the folder `here`.
pub fn patch(files: &[Rewritten], here: &Path) -> String {
    let diff = |file: &Rewritten| {
        // `git apply` and `patch` refuse a path through a symbolic link, so give the real one.
        let real = Path::new(&file.path).canonicalize().unwrap_or_default();
        let path = real.strip_prefix(here).map_or(file.path.clone(), |it| it.display().to_string());
        let [old, new] =
            [&file.before, &file.after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
        diff.unified_diff().header(&header("a", &path), &header("b", &path)).to_string()
    };
    files.iter().map(diff).collect()
}

/// In git's quotes, where the name could be misread without them.
fn header(side: &str, path: &str) -> String {
    let name = format!("{side}/{}", path.replace(std::path::MAIN_SEPARATOR, "/"));
    let is_plain = |byte: u8| byte > b' ' && byte != 0x7f && !b"\"\\".contains(&byte);
    if name.bytes().all(is_plain) {
        return name;
    }
    let escaped = name.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
