//! Which words of a command are a component's flags: those after its executable, and those inside
//! a variable or an installer's option that is named for it.

use super::carrier::{Name, surrounding};
use super::flag::{self, Dashes};
use super::word::{Word, extent};
use crate::scan::mentions::is_dynamic;
use crate::scan::owner::Owner;
use crate::scan::owner::context::Context;
use crate::scan::start_up::{CommandLine, Spelling};

const MAX_QUOTING: u8 = 4;

/// More than any component has flags; keeps a line of many assignments linear.
const MAX_ARGUMENTS: usize = 300;

/// Programs and keywords that run the command which follows them.
const WRAPPERS: [&str; 31] = [
    "sudo",
    "exec",
    "env",
    "nohup",
    "time",
    "timeout",
    "nice",
    "ionice",
    "setsid",
    "sh",
    "bash",
    "go-runner",
    "kube-log-runner",
    "hyperkube",
    "nsenter",
    "chroot",
    "systemd-run",
    "tini",
    "dumb-init",
    "flock",
    "if",
    "then",
    "else",
    "do",
    "!",
    "{",
    "RUN",
    "CMD",
    "ENTRYPOINT",
    "Start-Process",
    "call",
];

const CONTAINER_RUNNERS: [&str; 5] = ["docker", "podman", "nerdctl", "ctr", "rkt"];

/// Programs whose arguments are text to put in a file.
const WRITERS: [&str; 4] = ["echo", "printf", "sed", "yq"];

pub fn read_text(text: &Word, context: Context, depth: u8, found: &mut Vec<CommandLine>) {
    let words = text.words();
    let written = words.iter().skip(1).rev().filter(|word| word.text.starts_with(['/', '$']));
    let file = written.filter_map(|word| context.owners.path(word.text)).next();
    for command in words.split(Word::ends_command) {
        let mut names = command.iter().map(|word| word.text).skip_while(|it| *it == "sudo");
        let target = file.filter(|it| it.program.is_component());
        if let Some(target) = target
            && names.next().is_some_and(|name| WRITERS.contains(&name))
        {
            written_to(command, target.program.likely(), found);
        }
        read(command, context, depth, found);
    }
}

/// `echo '--max-pods=50' >> args/kubelet`.
fn written_to(command: &[Word], owner: Owner, found: &mut Vec<CommandLine>) {
    for text in command.iter().filter(|word| word.is_quoted) {
        let words = text.words();
        let mut line = flag::line(&words, owner, Dashes::Required);
        line.flags.iter_mut().for_each(|flag| flag.spelling = Spelling::Entangled);
        found.extend((!line.flags.is_empty()).then_some(CommandLine { open: true, ..line }));
    }
}

fn read(words: &[Word], context: Context, depth: u8, found: &mut Vec<CommandLine>) {
    if let Some(line) = of_program(words, context) {
        return found.push(line);
    }
    let carried = carried(words, context, depth, found);
    if !carried
        && starts_with_flag(words)
        && let Some(owner) = surrounding(context)
    {
        // A file of bare arguments that is named for its component, as MicroK8s keeps.
        let is_own_file = context.embedding == 1 && depth == 0;
        let line =
            flag::line(words, if is_own_file { context.owner } else { owner }, Dashes::Required);
        found.push(CommandLine { open: line.open || !is_own_file, ..line });
    }
}

pub fn starts_with_flag(words: &[Word]) -> bool {
    words.iter().find(|word| word.is_flag() || !is_dynamic(word.text)).is_some_and(Word::is_flag)
}

/// The flags of a command that runs a component, or that carries flags for some.
pub fn of_arguments(words: &[Word], context: Context) -> Vec<CommandLine> {
    let mut lines = Vec::from_iter(of_program(words, context));
    if lines.is_empty() {
        // An argument that is a script is read as one, with its statements.
        carried(words, context, MAX_QUOTING, &mut lines);
    }
    lines
}

fn of_program(words: &[Word], context: Context) -> Option<CommandLine> {
    let (index, owner) = program(words, context)?;
    let line = flag::line(&words[index + 1..], owner, Dashes::Required);
    (!line.flags.is_empty()).then_some(line)
}

/// `systemctl enable kubelet --now` names a component and does not run it.
fn program(words: &[Word], context: Context) -> Option<(usize, Owner)> {
    let (mut in_container, mut after_stranger) = (false, false);
    let mut by_variable = None;
    for (index, word) in words.iter().enumerate() {
        let text = match word.text.split_once('=') {
            Some((key, path)) if key.starts_with("Exec") || key == "command" => {
                path.trim_start_matches(['-', '@', '+', '!', '"', '\''])
            }
            Some(_) => continue,
            None => word.text,
        };
        let base = text.rsplit(['/', '\\']).next().unwrap_or(text);
        let previous = index.checked_sub(1).map_or("", |before| words[before].text);
        let may_be_value = previous.starts_with('-') && previous != "--" && !previous.contains('=');
        let is_folder = text.contains("lib/") || text.contains("etc/");
        let component =
            context.owners.executable(text).filter(|it| it.is_component() && !is_folder);
        let is_last_name = words.get(index + 1).is_none_or(|next| {
            context.owners.executable(next.text).is_none_or(|it| !it.is_component())
        });
        let is_one_word = !text.contains(char::is_whitespace) && !text.contains("://");
        let component = if is_one_word { component } else { None };
        match component {
            Some(_) if !is_last_name => {}
            Some(_) if in_container && may_be_value && !text.contains('/') => {}
            Some(_) if in_container && matches!(previous, "-v" | "--volume") => {}
            Some(program) if !after_stranger => return Some((index, program.surely())),
            Some(program) if (text.contains("bin/") || text.ends_with(".exe")) && !may_be_value => {
                return Some((index, program.likely()));
            }
            Some(_) => {}
            None if CONTAINER_RUNNERS.contains(&base) && !after_stranger => {
                in_container = words[index..].iter().take(5).any(|word| word.text == "run");
                after_stranger = !in_container;
            }
            None if in_container || WRAPPERS.contains(&base) || text.starts_with('-') => {}
            None if is_dynamic(base) && !after_stranger => {
                let name = Name::new(text);
                let owner = context.owners.name(text).filter(|it| it.program.is_component());
                let is_first = by_variable.is_none()
                    && !words.iter().take(index.min(MAX_ARGUMENTS)).any(Word::is_flag);
                if is_first && !name.carries() {
                    by_variable = owner.map(|owner| (index, owner));
                }
            }
            None if may_be_value || base.starts_with(|c: char| c.is_ascii_digit()) => {}
            None => after_stranger = true,
        }
    }
    by_variable
        .filter(|(index, _)| words.get(index + 1).is_some_and(|it| it.text.starts_with(['-', '$'])))
}

/// Reads the variables and options among the words, and says whether one carried flags.
fn carried(words: &[Word], context: Context, depth: u8, found: &mut Vec<CommandLine>) -> bool {
    let before = found.len();
    let mut options: Vec<CommandLine> = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let (name, joined) = word.split_once('=').unzip();
        let name = name.as_ref().unwrap_or(word).text.trim_end_matches(['+', '?', ':']);
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.$".contains(c));
        let rest = &words[index + 1..];
        let line = match joined.as_ref().map(Word::unquoted) {
            _ if !is_name => None,
            Some(value) if word.is_flag() => option(name, &value, word, context),
            None if word.is_flag() => rest.first().and_then(|value| {
                let entry = word.whole.start..value.whole.end;
                let mut whole = word.clone();
                whole.whole = entry;
                option(name, value, &whole, context)
            }),
            Some(value) => variable(name, &value, if word.is_quoted { &[] } else { rest }, context),
            // Make and PowerShell allow blanks around the sign.
            None if rest.first().is_some_and(|it| matches!(it.text, "=" | ":=" | "?=" | "+=")) => {
                rest.get(1).and_then(|value| variable(name, value, &rest[2..], context))
            }
            None => None,
        };
        match line {
            Some(line) if word.is_flag() => join(&mut options, line, words),
            Some(line) => found.push(CommandLine { open: true, ..line }),
            None if depth < MAX_QUOTING && word.text.contains("--") => {
                let inner = match joined {
                    Some(joined) if is_name => joined.unquoted(),
                    _ => word.clone(),
                };
                let is_nested = inner.is_quoted && inner.text.contains([' ', '=']);
                if is_nested && !inner.text.replace("\\\n", "").contains('\n') {
                    let elsewhere = context.owned_by(Some(Owner::UNKNOWN));
                    read_text(&inner, elsewhere, depth + 1, found);
                }
            }
            None => {}
        }
    }
    found.extend(options);
    found.len() > before
}

/// The options of one command add up to one command line for each component.
fn join(lines: &mut Vec<CommandLine>, mut line: CommandLine, command: &[Word]) {
    if let Some(known) = lines.iter_mut().find(|known| known.owner == line.owner) {
        known.open |= line.open;
        return known.flags.extend(line.flags);
    }
    line.scope.entry = extent(command);
    line.open |= command.iter().any(|word| word.text.starts_with('$'));
    lines.push(line);
}

/// `--kubelet-extra-args '--a --b'`, `--kubelet-arg a=1`, or minikube's `--extra-config kubelet.a=1`.
fn option(name: &str, value: &Word, whole: &Word, context: Context) -> Option<CommandLine> {
    let (owner, value) = if name == "--extra-config" {
        let (component, flag) = value.split_once('.')?;
        (Name::new(component.text).component(context.under_key("kubernetes"))?, flag)
    } else {
        let name = Name::new(name);
        if !name.carries() {
            return None;
        }
        (name.component(context)?, value.clone())
    };
    let words = value.words();
    if starts_with_flag(&words) && !name.ends_with("-arg") {
        return Some(flag::line(&words, owner, Dashes::Required));
    }
    let mut line = flag::line(&[value], owner, Dashes::Optional);
    line.flags.iter_mut().for_each(|flag| flag.site.entry = whole.whole.clone());
    (!line.flags.is_empty()).then_some(line)
}

/// In an environment file a value runs to the end of its line, with or without quotes.
fn variable(name: &str, value: &Word, rest: &[Word], context: Context) -> Option<CommandLine> {
    let mut words = value.words();
    if !value.is_quoted || rest.first().is_some_and(Word::is_flag) {
        words.extend(rest.iter().take(MAX_ARGUMENTS).cloned());
    }
    // PowerShell opens an array with `@(`.
    words.retain(|word| word.text != "@");
    if !starts_with_flag(&words) {
        return None;
    }
    let name = Name::new(name);
    let in_own_file = || {
        let owner = if name.is_generic() { context.owner } else { surrounding(context)? };
        owner.program.is_component().then_some(owner)
    };
    let owner = name.component(context).or_else(in_own_file)?;
    Some(flag::line(&words, owner, Dashes::Required))
}
