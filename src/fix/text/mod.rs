//! Changes as edits to a text. Nothing here knows versions, findings or files.

mod api;
mod delete;
mod escaped;
mod holder;
mod insert;
mod layout;
mod query;

use super::edit::Edit;
use crate::input::span::Span;
use crate::scan::usage::Site;
use escaped::Unescaped;
use layout::Layout;

/// What is to be done at a site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextChange {
    Delete,
    SetName(String),
    SetValue(bool),
    /// Take this prefix and its colon from in front of the name.
    DropPrefix(String),
    /// A new entry of the same list, with this name and value.
    Add(String, bool),
    /// A `--runtime-config` entry for this API, beside the gates.
    EnableApi(String),
    /// `(new or old)`.
    Either(String),
    /// The list that keeps the old name keeps the new one too.
    Keep {
        old: String,
        new: String,
    },
}

/// The edits in order, or `None` when the text is laid out in a way that they could damage.
pub fn edits(text: &str, site: &Site, change: &TextChange) -> Option<Vec<Edit>> {
    let text = Layout(text);
    let Some(string) = Unescaped::around(text, &site.entry) else {
        return plain_edits(text, site, change);
    };
    let inner = Site {
        name: string.inner(&site.name),
        value: site.value.as_ref().map(|value| string.inner(value)),
        entry: string.inner(&site.entry),
        ..site.clone()
    };
    Some(edits(&string.text, &inner, change)?.into_iter().map(|edit| string.outer(edit)).collect())
}

fn plain_edits(text: Layout, site: &Site, change: &TextChange) -> Option<Vec<Edit>> {
    let site = &Site { entry: text.balanced(&site.entry)?, ..site.clone() };
    let name = &site.name;
    let edit = match change {
        TextChange::Delete => return delete::delete(text, site.entry.clone()),
        TextChange::SetName(new) => Edit::replace(name.clone(), new),
        TextChange::SetValue(value) => {
            Edit::replace(with_quotes(text, site.value.as_ref()?), value.to_string())
        }
        TextChange::DropPrefix(prefix) => {
            let kept = text.0[..name.start].strip_suffix(':')?.strip_suffix(prefix.as_str())?;
            Edit::delete(kept.len()..name.start)
        }
        TextChange::Add(name, value) => insert::insert(text, site, name, &value.to_string())?,
        TextChange::EnableApi(api) => api::enable(text, site, api)?,
        TextChange::Either(new) => query::either(text, name, new)?,
        TextChange::Keep { old, new } => query::keep(text, name, old, new)?,
    };
    Some(vec![edit])
}

fn with_quotes(text: Layout, span: &Span) -> Span {
    text.quoted(span).unwrap_or(span.clone())
}

#[cfg(test)]
mod tests;
