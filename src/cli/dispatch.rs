//! The global options and the list of commands; runs the one that is asked for.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::output::Output;
use super::{
    Settings, Verdict, check, completions, conflicts, diff, dump_facts, export, history, import,
    init, list, man, output, plan, probe, report, search, settings, sources, stats, sync,
};
use crate::model::KUBERNETES;

/// Timelines of Kubernetes feature gates and metrics, and what an upgrade will break.
#[derive(Parser)]
#[command(name = "gates", version, after_help = "Example:\n  gates history ReadWriteOncePod")]
struct Arguments {
    /// The database that import and sync write [default: $GATES_DB, else gates/gates.db in the platform's data folder]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Global options")]
    db: Option<PathBuf>,

    /// The project whose gates and metrics are meant
    #[arg(long, global = true, value_name = "NAME", default_value = KUBERNETES, value_parser = settings::project_name, help_heading = "Global options")]
    project: String,

    /// The output format; sarif and github are for check [default: table, and csv for export]
    #[arg(
        short,
        long,
        global = true,
        value_name = "FORMAT",
        ignore_case = true,
        help_heading = "Global options"
    )]
    output: Option<Output>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    History(history::Args),
    List(list::Args),
    Diff(diff::Args),
    Check(check::Args),
    Plan(plan::Args),
    Init(init::Args),
    Search(search::Args),
    Stats(stats::Args),
    Report(report::Args),
    Export(export::Args),
    Conflicts(conflicts::Args),
    Sources(sources::Args),
    Import(import::Args),
    Sync(sync::Args),
    Probe(probe::Args),
    DumpFacts(dump_facts::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// Runs the command line of this process. Exits 0 when fine, 1 on findings, 2 on failure.
pub fn run() -> ExitCode {
    let mut command = Arguments::command();
    if std::env::args_os().next().is_some_and(|program| {
        PathBuf::from(program).file_stem().is_some_and(|name| name == "kubectl-gates")
    }) {
        command = command.bin_name("kubectl gates");
    }
    let arguments = match command
        .try_get_matches_from(history::with_flags_as_names(std::env::args_os().collect()))
        .and_then(|matches| Arguments::from_arg_matches(&matches))
    {
        Ok(arguments) => arguments,
        Err(usage) => {
            // A closed pipe is the only reason for this to fail, and that is no error.
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    let outcome = dispatch(arguments);
    match output::finish().and(outcome) {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(error) => {
            output::complain(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<Verdict> {
    let settings = Settings::new(arguments.db, arguments.project, arguments.output);
    match arguments.command {
        Command::History(args) => history::run(args, &settings),
        Command::List(args) => list::run(args, &settings),
        Command::Diff(args) => diff::run(args, &settings),
        Command::Check(args) => check::run(args, &settings),
        Command::Plan(args) => plan::run(args, &settings),
        Command::Init(args) => init::run(args, &settings),
        Command::Search(args) => search::run(args, &settings),
        Command::Stats(args) => stats::run(args, &settings),
        Command::Report(args) => report::run(args, &settings),
        Command::Export(args) => export::run(args, &settings),
        Command::Conflicts(args) => conflicts::run(args, &settings),
        Command::Sources(args) => sources::run(args, &settings),
        Command::Import(args) => import::run(args, &settings),
        Command::Sync(args) => sync::run(args, &settings),
        Command::Probe(args) => probe::run(args, &settings),
        Command::DumpFacts(args) => dump_facts::run(args, &settings),
        Command::Completions(args) => completions::run(args, Arguments::command(), &settings),
        Command::Man(args) => man::run(args, Arguments::command()),
    }
}
