//! Finds the gates on one command line: the flag itself, the flag nested in another, and
//! variables and keys that are named after it.

use std::sync::LazyLock;

use regex::Regex;

use super::gate_list;
use crate::regexes::pattern;
use crate::scan::mentions::GATE_WORD;
use crate::scan::owner::Program;
use crate::scan::owner::command::ShellCommand;
use crate::scan::owner::context::Context;
use crate::scan::syntax::braces;
use crate::scan::usage::{Form, Handling, Usages};

/// Between a name and its value: `=`, Make's `?=`, a key's `:`, the `:-` of a default.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:=|\\?["']?[ \t]*(?::-|[:?+]?=|:)[ \t]*)(?:\\\n\s*)?"#));

/// Between a flag and a value that is the next argument.
static NEXT_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^["']?,?(?:\s|\\\n)+|^["'],"#));

/// A quote and the start of a JSON value.
static QUOTED_JSON: LazyLock<Regex> = LazyLock::new(|| pattern(r#"'\s*(?:\[\s*)?\{\s*""#));

static CONFIG_FLAG: LazyLock<Regex> = LazyLock::new(|| pattern(r#"--config["',= ]+[^\s"'-]"#));

pub fn scan(line: &str, context: Context) -> Usages {
    let command = ShellCommand::read(line, context);
    let mut usages = Usages::default();
    let mut documents = Usages::default();
    let mut json = QUOTED_JSON.find_iter(line).peekable();
    let mut at = 0;
    while let Some(word) = GATE_WORD.find_at(line, at) {
        if let Some(quote) = json.next_if(|quote| quote.start() < word.start()) {
            if quote.start() >= at {
                let start = line.len() - line[quote.start() + 1..].trim_start().len();
                let (found, end) = collection(line, start, "", command.at(start));
                documents.extend(found);
                at = end;
            }
            continue;
        }
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        let start = at + line[at..word.start()].trim_end_matches(is_name).len();
        let (found, end) = flag(line, &line[start..word.end()], word.end(), command.at(start));
        usages.extend(found);
        at = end.max(word.end());
    }
    let mut usages = usages.merged();
    for list in usages.gates.iter_mut().filter(|list| list.form == Form::Flag) {
        if list.owner.program == Program::KubeProxy && CONFIG_FLAG.is_match(line) {
            list.handling = Handling::Ignored;
        }
    }
    usages.extend(documents);
    usages
}

/// Reads what follows `name`, which ends at `end`, and says where it stopped.
fn flag(line: &str, name: &str, end: usize, outer: Context) -> (Usages, usize) {
    let context = outer.under_path(name);
    let rest = &line[end..];
    let assigned = ASSIGNMENT.find(rest);
    let spaced = || if name.starts_with('-') { NEXT_ARGUMENT.find(rest) } else { None };
    let is_key = rest.starts_with('.');
    let Some(gap) = assigned.or_else(spaced).map(|gap| gap.end()).or(is_key.then_some(1)) else {
        return (Usages::default(), end);
    };
    let start = end + gap;
    if name.to_ascii_lowercase().ends_with("version") {
        return (gate_list::emulation(line, start, context.owner), start);
    }
    if line[start..].starts_with(['{', '[']) {
        return collection(line, start, name, outer);
    }
    if line[start..].starts_with(char::is_whitespace) {
        return (Usages::default(), start);
    }
    let mut parsed = gate_list::parse(line, start, context.owner);
    if is_key {
        // `featureGates.Name=true`, as Helm and jq set one key.
        parsed.list.settings.truncate(1);
        (parsed.list.form, parsed.list.open) = (Form::Map, true);
    }
    // A flag that is only named after the components' belongs to an installer.
    if name.starts_with("--") && !name.starts_with("--feature") && !name.contains('.') {
        gate_list::take_bare_names(&mut parsed.list);
    }
    if assigned.is_none() && !line[start..parsed.end].contains(['=', '$']) {
        // Prose, such as "the --feature-gates flag", unless it is written like a gate.
        let is_gate = |name: &str| {
            name.chars().filter(char::is_ascii_uppercase).count() > 1
                || name.trim_end_matches('.').contains('.')
        };
        parsed.list.settings.retain(|setting| !is_key && is_gate(&setting.name));
    }
    (gate_list::reported(parsed.list, start), parsed.end)
}

fn collection(line: &str, start: usize, key: &str, context: Context) -> (Usages, usize) {
    match braces::value(line, start) {
        Ok((node, end)) => ((context.finders.entry)(key, &node, line, context), end),
        Err(refusal) => (refusal.into(), line.len()),
    }
}
