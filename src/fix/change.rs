//! A finding's remedy as changes to the text, or why the text cannot take them.

use super::edit::Edit;
use super::text::{self, TextChange};
use crate::check::{Finding, Remedy};
use crate::model::Kind;
use crate::scan::ScannedFile;
use crate::scan::usage::{Form, Site};

const MAX_FILE_BYTES: usize = 4 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;

pub const UNKNOWN_LAYOUT: &str = "it is laid out in a way that an edit could damage";

/// Why no edit can be made to a file.
pub fn file_obstacle(file: &ScannedFile, text: &str) -> Option<String> {
    Some(if !file.is_utf8 {
        "the file is packed, or is not plain UTF-8".to_owned()
    } else if text.len() > MAX_FILE_BYTES {
        format!("the file is past the limit of {} MiB for fixing", MAX_FILE_BYTES >> 20)
    } else if text.lines().any(|line| line.len() > MAX_LINE_BYTES) {
        format!("the file has a line past the limit of {} KiB for fixing", MAX_LINE_BYTES >> 10)
    } else if text.contains('\r') && !text.contains('\n') {
        "the file's lines end in a lone carriage return".to_owned()
    } else {
        return None;
    })
}

/// No changes, for advice that only a person can follow.
pub fn changes(
    finding: &Finding,
    file: &ScannedFile,
    text: &str,
) -> Result<Vec<TextChange>, &'static str> {
    let site = &finding.site;
    let is_here = |other: &Site| other.name == site.name;
    let written = text.get(site.name.clone()).unwrap_or_default();
    let mut metrics = file.usages.metrics.iter().filter(|it| is_here(&it.site));
    let series =
        metrics.find(|it| it.series.starts_with(&finding.name)).map_or(written, |it| &it.series);
    let renamed = |new: &str| new.to_owned() + series.strip_prefix(&finding.name).unwrap_or("");
    let change = match &finding.fix.remedy {
        Remedy::Advice(_) => return Ok(Vec::new()),
        Remedy::Delete => vec![TextChange::Delete],
        Remedy::SetValue(value) => vec![TextChange::SetValue(*value)],
        Remedy::Respell(name) => vec![TextChange::SetName(name.clone())],
        Remedy::DropPrefix(prefix) => vec![TextChange::DropPrefix(prefix.clone())],
        Remedy::Add(entries) => entries.iter().filter_map(|entry| addition(entry)).collect(),
        Remedy::EnableApi(api) => vec![TextChange::EnableApi(api.clone())],
        Remedy::Rename(new) => vec![TextChange::SetName(renamed(new))],
        Remedy::Either(new) => vec![TextChange::Either(renamed(new))],
        Remedy::Keep(new) => vec![TextChange::Keep { old: series.to_owned(), new: renamed(new) }],
    };
    let is_spelt_out = match finding.kind {
        Kind::Gate | Kind::KubeadmGate => written == finding.name,
        Kind::Metric => written == series || matches!(finding.fix.remedy, Remedy::Keep(_)),
        // A flag is written with its dashes in one place, and without them in another.
        _ => written == finding.name || finding.fix.remedy == Remedy::Delete,
    };
    let scrapes = file.usages.gates().filter(|list| matches!(list.form, Form::Scrape(_)));
    let mut scraped = scrapes.flat_map(|list| &list.settings);
    if site.encoded {
        Err("it is in encoded form")
    } else if site.aliased {
        Err("a YAML alias shares it with other places")
    } else if scraped.any(|setting| is_here(&setting.site)) {
        Err("a scrape reports the setting, and does not make it")
    } else if !is_spelt_out || (site.loose && !matches!(change[..], [TextChange::SetName(_)])) {
        Err(UNKNOWN_LAYOUT)
    } else {
        Ok(change)
    }
}

fn addition(entry: &str) -> Option<TextChange> {
    let (name, value) = entry.split_once('=')?;
    Some(TextChange::Add(name.to_owned(), value.parse().ok()?))
}

/// Several changes at one site are all additions, so their edits do not overlap.
pub fn edits(text: &str, site: &Site, changes: &[TextChange]) -> Option<Vec<Edit>> {
    let each = changes.iter().map(|change| text::edits(text, site, change));
    Some(each.collect::<Option<Vec<_>>>()?.concat())
}

/// What a change did, for a list of fixes.
pub fn action(change: &TextChange) -> String {
    match change {
        TextChange::Delete => "deleted".to_owned(),
        TextChange::SetName(name) => format!("renamed to `{name}`"),
        TextChange::SetValue(value) => format!("value written as {value}"),
        TextChange::DropPrefix(prefix) => format!("dropped the `{prefix}:`"),
        TextChange::Add(name, value) => format!("added {name}={value}"),
        TextChange::EnableApi(api) => format!("added {api}=true to the runtime config"),
        TextChange::Either(new) => format!("queried as an `or` with `{new}`"),
        TextChange::Keep { new, .. } => format!("`{new}` kept too"),
    }
}

/// The gate or series that a change brings into the file.
pub fn written_name(change: &TextChange) -> Option<String> {
    match change {
        TextChange::SetName(name)
        | TextChange::Add(name, _)
        | TextChange::Either(name)
        | TextChange::Keep { new: name, .. } => Some(name.clone()),
        TextChange::Delete
        | TextChange::SetValue(_)
        | TextChange::DropPrefix(_)
        | TextChange::EnableApi(_) => None,
    }
}
