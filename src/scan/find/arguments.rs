//! A list of arguments, such as a container's `command`, read as the command line that it makes.

use super::flags;
use crate::input::offsets::Offsets;
use crate::scan::mentions::{GATE_WORD, Mentions};
use crate::scan::owner::context::Context;
use crate::scan::syntax::scalar::{Scalar, relocate};
use crate::scan::syntax::tree::Node;
use crate::scan::usage::{Usages, Value};

/// More than any component has flags; keeps the search for stray quotes linear.
const MAX_ARGUMENTS: usize = 1000;

/// False for an item that is a script or a document of its own.
pub fn is_argument(item: &str, previous: Option<&Scalar>) -> bool {
    let is_value = previous.is_some_and(|flag| flag.text.ends_with("-feature-gates"));
    let first_word = item.split(char::is_whitespace).next().unwrap_or("");
    let is_flag = first_word.starts_with('-') && first_word.contains(char::is_alphabetic);
    let is_dashless_flag =
        first_word.contains('=') && GATE_WORD.find(item).is_some_and(|word| word.start() == 0);
    let is_gate_list = first_word.contains('=') && first_word.ends_with(',');
    let is_word = first_word.len() == item.len() && !item.starts_with(['{', '[']);
    is_value || is_flag || is_dashless_flag || is_gate_list || is_word
}

pub fn scan(words: &[&Scalar], source: &str, context: Context) -> Usages {
    if !words.iter().any(|word| Mentions::of(&word.text).gates) {
        return Usages::default();
    }
    let mut line = String::new();
    let mut offsets = Offsets::new(source.len());
    for word in words {
        offsets.append(line.len(), &word.offsets(source));
        line.push_str(&word.text);
        line.push(' ');
    }
    relocate(flags::scan(&line, context), &offsets, source)
}

/// No shell strips the quotes from a container's `--feature-gates="A=true"`, so the closing one
/// is part of the last value.
pub fn keep_quotes(command: &[&Node], usages: &mut Usages) {
    for word in command.iter().filter_map(|node| node.scalar()).take(MAX_ARGUMENTS) {
        let Some(list) = word.text.strip_prefix("--feature-gates=") else { continue };
        let Some((_, value)) = list.rsplit_once('=') else { continue };
        if !value.ends_with(['"', '\'']) {
            continue;
        }
        let settings = usages.gates.iter_mut().flat_map(|list| &mut list.settings);
        if let Some(last) = settings.rev().find(|it| word.span.contains(&it.site.name.start)) {
            last.value = Value::Invalid(value.to_owned());
        }
    }
}
