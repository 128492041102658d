//! Flags, from words that are known to be one component's arguments.

use super::word::{Word, extent};
use crate::input::span::Span;
use crate::scan::mentions::is_dynamic;
use crate::scan::owner::Owner;
use crate::scan::start_up::{
    CommandLine, FlagUse, Item, ItemValue, PLUGIN_FLAGS, RUNTIME_CONFIG, Spelling, scope,
};
use crate::scan::usage::Site;

/// What may stand around a value without being part of it.
const WRAPPING: [char; 3] = ['"', '\'', '\\'];

/// Whether a flag without its dashes, as in `max-pods=50`, counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dashes {
    Required,
    Optional,
}

pub fn line(words: &[Word], owner: Owner, dashes: Dashes) -> CommandLine {
    let mut line = empty(owner, extent(words));
    let mut words = words.iter().take_while(|word| word.text != "--").peekable();
    while let Some(word) = words.next() {
        let (name, joined) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (word.clone(), None),
        };
        if !word.is_flag() && (dashes == Dashes::Required || word.text.starts_with('-')) {
            line.open |= is_dynamic(word.text);
            continue;
        }
        let apart =
            words.next_if(|next| joined.is_none() && word.is_flag() && is_value(next, dashes));
        let entry = word.whole.start..apart.unwrap_or(word).whole.end;
        let Some(mut flag) = named(&name, joined.as_ref().or(apart), entry) else {
            line.open |= is_dynamic(name.text);
            continue;
        };
        // A variable after a flag may be its value, or more flags.
        if apart.is_some_and(|value| is_dynamic(value.text)) {
            flag.spelling = Spelling::Entangled;
            line.open = true;
        }
        line.flags.push(flag);
    }
    line
}

fn is_value(word: &Word, dashes: Dashes) -> bool {
    !word.text.starts_with('-') && (dashes == Dashes::Required || !word.text.contains('='))
}

pub fn empty(owner: Owner, extent: Span) -> CommandLine {
    CommandLine { owner, scope: scope(extent), flags: Vec::new(), open: false }
}

/// `None` unless the name, with or without its dashes, is written as a flag's is.
pub fn named(name: &Word, value: Option<&Word>, entry: Span) -> Option<FlagUse> {
    let name = Word::trimmed(name, &WRAPPING);
    let bare = name.text.strip_prefix("--").unwrap_or(name.text);
    let is_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_.".contains(c);
    if !bare.starts_with(|c: char| c.is_ascii_lowercase()) || !bare.chars().all(is_part) {
        return None;
    }
    let value = value.map(|value| value.trimmed(&WRAPPING));
    let site = Site { entry, value: value.as_ref().map(Word::span), ..Site::at(name.span()) };
    let name = format!("--{}", bare.replace('_', "-"));
    let is_list = name == RUNTIME_CONFIG || PLUGIN_FLAGS.contains(&name.as_str());
    let items = match &value {
        Some(value) if is_list => items(value),
        _ => Vec::new(),
    };
    let value = value.filter(|it| !is_dynamic(it.text)).map(|it| it.text.to_owned());
    Some(FlagUse { site, name, value, items, spelling: Spelling::Entry })
}

/// A blank after a comma stays in the name, as it does for the component.
pub fn items(list: &Word) -> Vec<Item> {
    let item = |written: &Word| {
        let word = written.trimmed(&[' ', '\t', '\n', '"', '\'', '\\']);
        let (name, value) = word.split_once('=').unzip();
        let name = name.unwrap_or(word.clone());
        let value = value.map(|value| value.trimmed(&[' ', '"', '\'', '\\']));
        let is_padded = written.text.starts_with(' ') && !list.text.contains(['\n', '\\', '$']);
        let site = Site {
            entry: word.span(),
            value: value.as_ref().map(Word::span),
            ..Site::at(name.span())
        };
        let value = match value {
            _ if is_dynamic(word.text) => ItemValue::Unknown,
            Some(value) if !value.text.is_empty() => ItemValue::Plain(value.text.to_owned()),
            _ => ItemValue::Missing,
        };
        let name = format!("{}{}", if is_padded { " " } else { "" }, name.text.trim());
        (!word.text.is_empty()).then_some(Item { site, name, value })
    };
    list.split(',').iter().filter_map(item).collect()
}
