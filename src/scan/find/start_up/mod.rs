//! Finds the flags and the configuration files of Kubernetes' components.
//!
//! Every program has flags, and many share names such as `--port` with a component. So an owner is
//! sure only where the component is named right at its flags, never because of what lies around.

mod carrier;
mod command;
mod config;
mod flag;
mod keys;
mod word;

use std::sync::LazyLock;

use regex::Regex;

pub use keys::{in_entry, in_map};

use crate::regexes::pattern;
use crate::scan::owner::context::Context;
use crate::scan::start_up::{CommandLine, StartUp};
use crate::scan::usage::Usages;

/// Whether a file that holds flags may hold a component's.
pub fn names_component(path: &str, text: &str) -> bool {
    static COMPONENT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i-u)kube(?:let|adm|[-_]?(?:api|proxy|scheduler|controller))|api[-_]?server|controller[-_]?manager|kind\.x-k8s|k0sproject",
        )
    });
    COMPONENT.is_match(path) || COMPONENT.is_match(text)
}

/// One statement of a script, a unit or an environment file.
pub fn in_statement(line: &str, context: Context) -> Usages {
    let mut lines = Vec::new();
    if line.contains("--") || line.contains("-arg") {
        command::read_text(&word::Word::plain(line), context, 0, &mut lines);
    }
    of_lines(lines, context)
}

fn of_lines(mut lines: Vec<CommandLine>, context: Context) -> Usages {
    lines.iter_mut().for_each(|line| line.open |= context.templated);
    Usages { start_up: StartUp { lines, configs: Vec::new() }, ..Usages::default() }
}
