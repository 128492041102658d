//! Works out which program each part of a command line is meant for.

use std::sync::LazyLock;

use regex::Regex;

use super::context::Context;
use super::table::{Owner, Program};
use super::words::words;
use crate::regexes::pattern;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[^\s"'=,;|&<>()\[\]{}\\]+"#));

static WRITES_FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)>|\b(?:tee|sed|yq|jq)\s"));

/// A variable or flag with one of these words in its name carries a program's arguments.
const CARRIERS: [&str; 9] =
    ["arg", "args", "arguments", "flag", "flags", "opt", "opts", "options", "config"];

pub struct ShellCommand<'a> {
    /// Applies where the line has named no program yet.
    context: Context<'a>,
    /// From each offset on, whom the arguments are for.
    turns: Vec<(usize, Owner)>,
}

impl<'a> ShellCommand<'a> {
    pub fn read(line: &str, context: Context<'a>) -> Self {
        let mut command = Self { context, turns: Vec::new() };
        let writes_file = WRITES_FILE.is_match(line);
        let mut previous = "";
        for token in TOKEN.find_iter(line) {
            let (text, before) = (token.as_str(), &line[..token.start()]);
            let is_assigned =
                line[token.end()..].trim_start_matches([' ', '+', '?', ':']).starts_with('=');
            let is_flag_value =
                previous.starts_with("--") && before.trim_end_matches(['"', '\'']).ends_with('=');
            let owner = if text.starts_with('-') || is_assigned {
                command.carrier(text)
            } else if is_flag_value {
                None
            } else {
                command.program(text, previous, before.ends_with("${") || before.ends_with("$("))
            };
            command.turns.extend(owner.map(|owner| (token.start(), owner)));
            if writes_file && !is_flag_value && text.contains(['/', '.']) && !is_assigned {
                command.context = command.context.owned_by(context.owners.path(text));
            }
            previous = text;
        }
        command
    }

    pub fn at(&self, offset: usize) -> Context<'a> {
        let after = self.turns.partition_point(|(start, _)| *start <= offset);
        self.context.owned_by(after.checked_sub(1).map(|turn| self.turns[turn].1))
    }

    /// `KUBELET_EXTRA_ARGS` or `--kubelet-arg`, but not `--kubelet-client-key`.
    fn carrier(&self, name: &str) -> Option<Owner> {
        let words = words(name);
        let carries = |word: &String| CARRIERS.contains(&word.as_str());
        let is_carrier = match name.starts_with('-') {
            true => words.last().is_some_and(|word| carries(word) && word != "config"),
            false => words.iter().any(carries),
        };
        let named = is_carrier.then(|| self.context.under_key(name).owner);
        named.filter(|owner| *owner != self.context.owner)
    }

    fn program(&self, token: &str, previous: &str, is_variable: bool) -> Option<Owner> {
        let owners = self.context.owners;
        // `/var/lib/kubelet` is a folder, and the word after a flag is often the flag's value.
        let is_folder = token.contains("lib/") || token.contains("etc/");
        let is_value = previous.starts_with("--") && previous.len() > 2 && !token.contains(':');
        let may_be_run = !is_folder && (!is_value || self.turns.is_empty());
        let ours = if may_be_run { owners.executable(token) } else { None };
        if ours.is_some() || !self.turns.is_empty() {
            return ours.map(Program::surely);
        }
        if self.context.owner.sure
            && self.context.owner.program.is_kubernetes()
            && previous.starts_with('-')
        {
            return None;
        }
        if (is_variable || token.starts_with('$'))
            && let Some(owner) = owners.name(token)
        {
            return Some(owner);
        }
        if previous.starts_with('-') { None } else { owners.outsider(token).map(Program::likely) }
    }
}
