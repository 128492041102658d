//! Scripts, Makefiles, systemd units, environment files and files of bare arguments.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::flags;
use super::gate_list;
use super::start_up;
use crate::regexes::pattern;
use crate::scan::mentions::{GATE_WORD, Mentions};
use crate::scan::owner::Owner;
use crate::scan::owner::command::ShellCommand;
use crate::scan::owner::context::Context;
use crate::scan::syntax::statements::{
    self, Script, ShellStatement, tests_version, without_search_patterns,
};
use crate::scan::usage::Usages;

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?-u)^\s*(?:(?:export|local|readonly|ENV|ARG|set)\s+|Environment="?|\$(?:env:|script:|global:)?)?(\w+)[ \t]*[:?+]?=[ \t]*"#,
    )
});

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(?:\$[{(]?(?:env:|script:|global:)?|\B@)(\w+)"));

/// Text that ends inside the value of the flag.
static IN_GATE_LIST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)feature-gates[= ]["']?(?:[^\s"']*,)?$"#));

/// A key at the start of a line, as in YAML that a script prints.
static YAML_KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*featureGates:[ \t]*$"));

/// Where a variable ends up.
#[derive(Clone, Copy)]
struct VariableUse {
    owner: Owner,
    is_gate_list: bool,
}

pub fn scan(text: &str, context: Context) -> Usages {
    let script = match statements::split(text) {
        Ok(script) => script,
        Err(refusal) => return refusal.into(),
    };
    let destinations = destinations(&script, context);
    let mut usages = Usages::default();
    // For each open `if` or `case`, whether it or one around it tests a version.
    let mut guards: Vec<bool> = Vec::new();
    for statement in &script.statements {
        let line = &script.text[statement.span.clone()];
        follow_guards(line, &mut guards);
        let mut found = command_line(line, &destinations, context).shifted(statement.span.start);
        found.extend(here_document(statement, line, text, context));
        if guards.last() == Some(&true) || only_prints(line) {
            found.mark_conditional(|_| true);
        }
        usages.extend(found);
    }
    usages.extend(printed_yaml(&script.text, context));
    usages
}

fn command_line(line: &str, destinations: &HashMap<&str, VariableUse>, context: Context) -> Usages {
    let assigned = ASSIGNMENT
        .captures(line)
        .and_then(|found| Some((destinations.get(found.get(1)?.as_str())?, found.get(0)?.end())));
    let context =
        context.owned_by(assigned.map(|(to, _)| to.owner).filter(|owner| owner.is_known()));
    let mut usages = match assigned {
        Some((to, value)) if to.is_gate_list => {
            gate_list::parse(line, value, context.owner).list.into()
        }
        _ if !GATE_WORD.is_match(line) || runs(line, "grep") => Usages::default(),
        _ if runs(line, "sed") => flags::scan(&without_search_patterns(line), context),
        _ => flags::scan(line, context),
    };
    if line.contains("sed ") {
        usages.extend(start_up::in_statement(&without_search_patterns(line), context));
    } else if !line.contains("grep ") {
        usages.extend(start_up::in_statement(line, context));
    }
    if assigned.is_some() {
        // The command that uses the variable may set more.
        usages.gates.iter_mut().for_each(|list| list.open = true);
    }
    usages
}

/// The programs that the script passes its variables to.
fn destinations<'s>(script: &'s Script, context: Context) -> HashMap<&'s str, VariableUse> {
    let mut destinations: HashMap<&str, VariableUse> = HashMap::new();
    for statement in &script.statements {
        let line = &script.text[statement.span.clone()];
        let mut command = None;
        for found in REFERENCE.captures_iter(line) {
            let (Some(whole), Some(name)) = (found.get(0), found.get(1)) else { continue };
            let command = command.get_or_insert_with(|| ShellCommand::read(line, context));
            let owner = command.at(whole.start().saturating_sub(1)).owner;
            let before =
                &line[line.floor_char_boundary(whole.start().saturating_sub(512))..whole.start()];
            let is_gate_list = IN_GATE_LIST.is_match(before);
            let known =
                destinations.entry(name.as_str()).or_insert(VariableUse { owner, is_gate_list });
            known.is_gate_list |= is_gate_list;
            if owner != context.owner && (is_gate_list || known.owner == context.owner) {
                known.owner = owner;
            }
        }
    }
    destinations
}

fn here_document(statement: &ShellStatement, line: &str, text: &str, context: Context) -> Usages {
    let body =
        statement.here_document.clone().filter(|body| Mentions::of(&text[body.clone()]).any());
    let Some(body) = body else { return Usages::default() };
    let context = ShellCommand::read(line, context).at(line.len());
    (context.finders.text)(&text[body.clone()], None, context).shifted(body.start)
}

/// A `featureGates` block in a quoted string, read with the lines up to the nearest quotes.
fn printed_yaml(text: &str, context: Context) -> Usages {
    let mut usages = Usages::default();
    let mut at = 0;
    while let Some(key) = YAML_KEY.find_at(text, at) {
        let quotes = ['"', '\'', '`'];
        let start = text[at..key.start()].rfind(quotes).map_or(key.start(), |quote| at + quote + 1);
        at = text[key.end()..].find(quotes).map_or(text.len(), |quote| key.end() + quote);
        let block = &text[start..at];
        usages.extend(
            super::document::scan(crate::scan::syntax::outline::parse(block), block, context)
                .shifted(start),
        );
    }
    usages
}

fn follow_guards(line: &str, guards: &mut Vec<bool>) {
    let guarded = guards.last() == Some(&true);
    match line.split_whitespace().next().unwrap_or("") {
        "if" | "case" | "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
            guards.push(guarded || tests_version(line));
        }
        "elif" if guards.pop().is_some() => guards.push(guarded || tests_version(line)),
        "fi" | "esac" | "endif" => drop(guards.pop()),
        _ => {}
    }
}

/// A message for the user, unless something captures it.
fn only_prints(line: &str) -> bool {
    let command = line.split_whitespace().next();
    matches!(command, Some("echo" | "@echo" | "printf")) && !line.contains(['>', '|'])
}

fn runs(line: &str, program: &str) -> bool {
    let before_gates = GATE_WORD.find(line).map_or(line, |word| &line[..word.start()]);
    before_gates.split_whitespace().any(|word| word == program)
}
