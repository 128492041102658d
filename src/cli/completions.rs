use std::collections::BTreeSet;

use anyhow::Result;
use clap::{Arg, Command};
use clap_complete::Shell;

use super::{Settings, Verdict, output};
use crate::check::RULES;

/// The arguments, in any command, that take a gate or a metric.
const TAKE_NAMES: [&str; 3] = ["names", "pattern", "ignore"];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(gates completions bash)")]
pub struct Args {
    shell: Shell,
}

pub fn run(Args { shell }: Args, mut command: Command, settings: &Settings) -> Result<Verdict> {
    // This runs whenever a shell starts, which a broken database should not spoil.
    let names = names(settings).unwrap_or_else(|error| {
        output::warn(&format!("names will not be completed: {error:#}"));
        BTreeSet::new()
    });
    let names: Vec<&'static str> = names.into_iter().map(|name| &*name.leak()).collect();
    let takes_names = |arg: &Arg| TAKE_NAMES.contains(&arg.get_id().as_str());
    let offer = |arg: Arg| match arg.get_id().as_str() {
        "rules" => arg.value_parser(Vec::from_iter(RULES.iter().map(|(rule, _)| rule.name))),
        _ if takes_names(&arg) => arg.value_parser(names.clone()),
        _ => arg,
    };
    command.build();
    let mut command = command.mut_subcommands(|subcommand| subcommand.mut_args(offer));
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "gates", &mut script);
    output::print(&String::from_utf8(script)?);
    // For fish, the generator leaves out positional arguments.
    if shell == Shell::Fish {
        let commands = command.get_subcommands().filter(|it| it.get_positionals().any(takes_names));
        let commands = commands.map(Command::get_name).collect::<Vec<_>>().join(" ");
        let names = names.join(" ");
        output::print(&format!(
            "complete -c gates -n '__fish_gates_using_subcommand {commands}' -f -a '{names}'\n"
        ));
    }
    Ok(Verdict::Fine)
}

/// An imported name could hold anything, and a shell will read it, so only plain ones are given.
fn names(settings: &Settings) -> Result<BTreeSet<String>> {
    let is_plain =
        |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
    let timelines = settings.catalog()?.timelines()?;
    let real = timelines.iter().filter(|timeline| timeline.is_real());
    Ok(real.map(|timeline| timeline.subject.name.clone()).filter(is_plain).collect())
}
