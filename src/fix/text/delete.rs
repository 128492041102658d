//! Deletes an entry with its separator, and with whatever it leaves empty.
//!
//! The hole starts as the entry, and grows outwards for as long as it is all that its holder has.

use super::holder::{Key, holds_settings, is_member, is_named_item};
use super::layout::{Layout, QUOTES};
use crate::fix::edit::Edit;
use crate::input::span::Span;

/// What the hole has taken in so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Swallowed {
    /// `A=true`, or an argument.
    Word,
    /// An entry of a map that the caller named, or an item of `name` and `value`.
    Entry,
    /// A key with its emptied value. The map around it means something, even when it is empty.
    Key,
    /// All of a value, which is written like this when it is empty.
    Value(&'static str),
}

struct Hole<'t> {
    text: Layout<'t>,
    span: Span,
    holds: Swallowed,
    /// What to delete if the quotes or brackets that the hole last took in must stay.
    inside: Option<Vec<Edit>>,
}

enum Widening {
    Grow(Span, Swallowed),
    /// Grow over quotes or brackets.
    Enclose(Span, Swallowed, Vec<Edit>),
    Done(Vec<Edit>),
}

/// `None` when the deletion would take a comment with it.
pub fn delete(text: Layout, entry: Span) -> Option<Vec<Edit>> {
    let holds = if is_member(&text.0[entry.clone()]) { Swallowed::Entry } else { Swallowed::Word };
    let mut hole = Hole { text, span: entry, holds, inside: None };
    loop {
        (hole.span, hole.holds, hole.inside) = match hole.step() {
            Widening::Grow(span, holds) => (span, holds, None),
            Widening::Enclose(span, holds, inside) => (span, holds, Some(inside)),
            Widening::Done(edits) => {
                return edits.iter().all(|edit| !text.has_comment(&edit.span)).then_some(edits);
            }
        };
    }
}

fn cut(span: Span) -> Widening {
    Widening::Done(vec![Edit::delete(span)])
}

impl Hole<'_> {
    fn step(&self) -> Widening {
        let steps = [
            Self::take_path,
            Self::take_quotes,
            Self::take_flag,
            Self::take_brackets,
            Self::leave_list,
            Self::take_key,
            Self::leave_continued_line,
            Self::leave_block,
        ];
        steps.into_iter().find_map(|step| step(self)).unwrap_or_else(|| self.leave_words())
    }

    fn written(&self) -> &str {
        &self.text.0[self.span.clone()]
    }

    fn is_text(&self) -> bool {
        self.holds == Swallowed::Word
    }

    fn is_flag(&self) -> bool {
        self.written().trim_start_matches(QUOTES).starts_with("--")
    }

    /// `a.featureGates.` before a key, the colon of one with no value, and Nix's semicolon.
    fn take_path(&self) -> Option<Widening> {
        let Self { text, span, .. } = self;
        if text.char_before(span.start) == Some('.') {
            let path =
                text.0[..span.start].trim_end_matches(|c: char| c.is_alphanumeric() || c == '.');
            return Some(Widening::Grow(path.len()..span.end, self.holds));
        }
        if self.is_text() && text.rest(span.end) == ":" {
            return Some(Widening::Grow(
                span.start..text.skip_blanks(span.end) + 1,
                Swallowed::Entry,
            ));
        }
        let ends_member = matches!(self.holds, Swallowed::Entry | Swallowed::Key);
        (ends_member && text.char_at(span.end) == Some(';'))
            .then(|| Widening::Grow(span.start..span.end + 1, self.holds))
    }

    fn take_quotes(&self) -> Option<Widening> {
        let string = self.text.quoted(&self.span)?;
        if !self.is_text() {
            // A document in a string must stay a document.
            return Some(self.empty());
        }
        Some(Widening::Enclose(string, Swallowed::Word, vec![Edit::delete(self.span.clone())]))
    }

    /// `--flag value`, also as two items of a list.
    fn take_flag(&self) -> Option<Widening> {
        if !self.is_text() || self.next_in_list().is_some_and(|_| self.inside.is_none()) {
            return None;
        }
        let flag = self.text.flag_before(self.span.start)?;
        let takes_flags = self.text.0[flag.clone()].trim_end_matches(QUOTES).ends_with("args");
        (!self.is_flag() || (takes_flags && self.inside.is_some()))
            .then_some(Widening::Grow(flag.start..self.span.end, Swallowed::Word))
    }

    fn take_brackets(&self) -> Option<Widening> {
        let text = self.text;
        let whole = text.bracketed(&self.span)?;
        let inner = whole.start + 1..whole.end - 1;
        let inside = match text.has_comment(&inner) {
            true => return Some(Widening::Done(text.erase_lines(&self.span))),
            false => vec![Edit::delete(inner)],
        };
        if is_named_item(self.written()) && self.holds == Swallowed::Entry {
            return Some(Widening::Grow(whole, Swallowed::Entry));
        }
        let empty = if text.char_at(whole.start) == Some('{') { "{}" } else { "[]" };
        Some(match text.key_ending(text.previous_code(whole.start)) {
            Some(_) => Widening::Enclose(whole, Swallowed::Value(empty), inside),
            None => Widening::Done(inside),
        })
    }

    /// The comma after the hole, if it belongs to the hole's own list.
    fn next_in_list(&self) -> Option<usize> {
        let Self { text, span, .. } = self;
        let comma = text.next_code(span.end);
        if text.char_at(comma) != Some(',') {
            return None;
        }
        let before = text.char_before(text.previous_code(span.start));
        let is_item = matches!(before, Some(',' | '[' | '{' | '('));
        let is_whole = self.inside.is_some() || self.is_flag();
        if is_item || matches!(self.holds, Swallowed::Entry | Swallowed::Key) {
            return Some(comma);
        }
        if is_whole || !self.is_text() {
            // `key: "value",` is not in a list, and a line of its own is.
            return text.starts_line(span.start).then_some(comma);
        }
        // The first entry of a flag's list, and the comma may be of a list around the flag.
        let next = text.next_code(comma + 1);
        let word = text.0[next..].split(char::is_whitespace).next().unwrap_or("");
        let is_entry = !word.starts_with("--") && !word.starts_with(QUOTES) && !word.is_empty();
        let is_inside = next == comma + 1 || !text.open_quotes(span.start).is_empty();
        (is_entry && (is_inside || word.contains('='))).then_some(comma)
    }

    fn leave_list(&self) -> Option<Widening> {
        let Self { text, span, .. } = self;
        let earlier = text.previous_code(span.start);
        let follows_comma = text.char_before(earlier) == Some(',');
        let Some(comma) = self.next_in_list() else {
            if !follows_comma {
                return None;
            }
            let gap = earlier - 1..text.line_end(span.end);
            let is_own_line = text.starts_line(span.start) && text.rest(span.end).is_empty();
            return Some(if is_own_line && text.has_comment(&gap) {
                Widening::Done(
                    [vec![Edit::delete(gap.start..earlier)], text.erase_lines(span)].concat(),
                )
            } else {
                cut(gap.start..span.end)
            });
        };
        let ends_line = text.rest(comma + 1).is_empty();
        Some(if (ends_line || text.continues(comma + 1)) && text.starts_line(span.start) {
            Widening::Done(text.erase_lines(&(span.start..comma + 1)))
        } else if follows_comma && !text.starts_line(span.start) {
            cut(earlier - 1..comma)
        } else if ends_line && text.comment(comma).is_some() {
            cut(span.start..comma + 1)
        } else {
            cut(span.start..text.next_code(comma + 1))
        })
    }

    /// `key: value`, `key = value` and `--flag=value`.
    fn take_key(&self) -> Option<Widening> {
        let Self { text, span, .. } = self;
        let key = text.key_ending(text.previous_code(span.start))?;
        if text.starts_line(span.start) && !matches!(self.holds, Swallowed::Value(_)) {
            return None;
        }
        let has_more = text.rest(span.end).starts_with(['-', '$', '\\']);
        if self.is_flag() && self.inside.is_none() && has_more {
            return None;
        }
        Some(self.under(&key, self.holds).unwrap_or_else(|| self.empty()))
    }

    /// Takes in a key whose whole value is the hole, unless the key has to stay.
    fn under(&self, key: &Key, holds: Swallowed) -> Option<Widening> {
        let whole = key.start..self.span.end;
        if key.name == "value" {
            let (name, item) = self.text.named_item(&whole)?;
            let is_variable = !name.contains(|c: char| c.is_ascii_lowercase());
            return (!is_variable).then_some(Widening::Grow(item, Swallowed::Entry));
        }
        if !holds_settings(key.name) || self.text.is_variable(key) {
            return None;
        }
        let is_word = holds == Swallowed::Word && !is_member(&self.text.0[whole.clone()]);
        Some(Widening::Grow(whole, if is_word { Swallowed::Word } else { Swallowed::Key }))
    }

    /// Leaves an empty value in place of the hole.
    fn empty(&self) -> Widening {
        let is_assigned = self.text.0[..self.text.skip_blanks_back(self.span.start)].ends_with('=');
        let empty = match self.holds {
            Swallowed::Word if is_assigned => "",
            Swallowed::Word => "\"\"",
            Swallowed::Entry | Swallowed::Key => "{}",
            Swallowed::Value(empty) => empty,
        };
        Widening::Done(
            self.inside.clone().unwrap_or_else(|| vec![Edit::replace(self.span.clone(), empty)]),
        )
    }

    fn leave_continued_line(&self) -> Option<Widening> {
        let Self { text, span, .. } = self;
        if !text.starts_line(span.start) {
            return None;
        }
        if text.continues(span.end) {
            return Some(Widening::Done(text.erase_lines(span)));
        }
        let is_last = text.rest(span.end).is_empty() || text.0[span.end..].starts_with(QUOTES);
        (is_last && text.is_continued(span.start))
            .then(|| cut(text.previous_code(span.start)..span.end))
    }

    /// An entry on lines of its own: in YAML, TOML, HCL, or a file of arguments.
    fn leave_block(&self) -> Option<Widening> {
        let Self { text, span, .. } = self;
        let is_item = text.starts_item(span.start);
        if !(is_item || text.starts_line(span.start)) || !text.rest(span.end).is_empty() {
            return None;
        }
        let (above, below) =
            (text.previous_code(text.content_start(span.start)), text.next_code(span.end));
        let depth = text.indent(span.start);
        let below_depth = (below < text.0.len()).then(|| text.indent(below));
        if is_item && !self.is_text() && below_depth > Some(depth) {
            // The item's next key moves up behind the dash.
            let end = if text.has_comment(&(span.start..below)) { span.end } else { below };
            return Some(cut(span.start..end));
        }
        if is_item && self.holds == Swallowed::Key {
            return Some(self.empty());
        }
        let erased = text.erase_lines(span);
        let header = text.0[text.content_start(above).min(above)..above].strip_prefix('[');
        if header.and_then(|it| it.strip_suffix(']')).is_some_and(holds_settings)
            && text.char_at(below).is_none_or(|next| next == '[')
        {
            return Some(Widening::Grow(text.content_start(above)..span.end, Swallowed::Key));
        }
        let is_tag = text.0[below..].starts_with("{{") || text.0[below..].starts_with("{%");
        let has_sibling =
            is_tag || (below_depth == Some(depth) && text.0[below..].starts_with("- ") == is_item);
        let is_parent = |key: &Key| {
            let key_depth = text.lead(key.start).len();
            !has_sibling && (key_depth < depth || (is_item && key_depth == depth))
        };
        let Some(key) = text.key_ending(above).filter(is_parent) else {
            return Some(Widening::Done(erased));
        };
        Some(self.under(&key, Swallowed::Key).unwrap_or_else(|| {
            // A key with nothing under it is null, which in Helm and in a patch deletes.
            let empty = if is_item { " []" } else { " {}" };
            let mark = (!key.is_block_text && (is_item || !self.is_text()))
                .then(|| Edit::insert(key.end, empty));
            Widening::Done(mark.into_iter().chain(erased).collect())
        }))
    }

    /// One word among others on a line.
    fn leave_words(&self) -> Widening {
        let Self { text, span, .. } = self;
        let before = text.skip_blanks_back(span.start);
        let is_last = text.rest(span.end).is_empty();
        if before < span.start && !text.starts_line(span.start) {
            return cut(before..span.end);
        }
        cut(span.start..if is_last { span.end } else { text.next_code(span.end) })
    }
}
