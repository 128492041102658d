//! The global options and the list of commands; runs the one that is asked for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::output::Output;
use super::{
    Settings, Verdict, caniuse, check, completions, conflicts, diff, dump_facts, export, history,
    import, init, list, man, output, plan, probe, report, rule, search, settings, sources, stats,
    sync,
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

// Only the command that runs has its options built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Show where a gate or metric stands, and how it got there
    History(history::Args),
    /// Show in which releases a feature, a field or your manifests work
    Caniuse(caniuse::Args),
    /// List the gates and metrics of a release
    List(list::Args),
    /// Show what changes between two releases, the dangerous changes first
    Diff(diff::Args),
    /// Find the feature gates and metrics in your files that a version refuses or stops serving
    Check(check::Args),
    /// Explain a rule of check, with an example and its fix, or list the rules
    Rule(rule::Args),
    /// Plan an upgrade one minor at a time; with -o markdown, as a ticket for each cluster
    Plan(plan::Args),
    /// Write a first gates.toml from the versions that the files declare
    Init(init::Args),
    /// Search names, summaries and KEP titles, and the notes that you imported
    Search(search::Args),
    /// Show how long feature gates take to graduate, and which ones are stuck
    Stats(stats::Args),
    /// Write the timelines, upgrades and statistics as one HTML file that works offline
    Report(report::Args),
    /// Write the facts, as CSV unless -o says otherwise
    Export(export::Args),
    /// Show where sources disagree, who says what, and which one won
    Conflicts(conflicts::Args),
    /// Show what the data holds, and how good the evidence is for each release
    Sources(sources::Args),
    /// Read changelogs and references into the database, in one transaction
    Import(import::Args),
    /// Download the newest changelogs, lists and schedule, and import them
    Sync(sync::Args),
    /// Ask Kubernetes binaries for their gates, flags and admission plugins, and write tables to import
    Probe(probe::Args),
    /// For maintainers: write the facts in the form that the next build compiles in
    DumpFacts(dump_facts::Args),
    /// Print a completion script for a shell, with the names of the gates and metrics
    Completions(completions::Args),
    /// Write a man page for gates and one for each command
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
    let arguments = match parse(command, with_files_as_paths(std::env::args_os().collect())) {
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

fn parse(mut command: clap::Command, words: Vec<OsString>) -> Result<Arguments, clap::Error> {
    let is_history = || {
        let lenient = Arguments::command().ignore_errors(true).try_get_matches_from(&words);
        lenient.is_ok_and(|matches| matches.subcommand_name() == Some("history"))
    };
    let matches = match command.try_get_matches_from_mut(&words) {
        Err(error) if error.kind() == ErrorKind::UnknownArgument && is_history() => {
            command.try_get_matches_from(history::with_flags_as_names(words))
        }
        other => other,
    };
    Arguments::from_arg_matches(&matches?)
}

/// pre-commit puts the files last, with no `--` before them, so `-notes.txt` becomes `./-notes.txt`.
fn with_files_as_paths(mut words: Vec<OsString>) -> Vec<OsString> {
    let after_option = words.iter().rev().position(|word| word == "--changed").unwrap_or(0);
    let last_first = words.iter_mut().rev().take(after_option);
    for file in last_first.take_while(|word| Path::new(word).is_file()) {
        if file.as_encoded_bytes().starts_with(b"-") {
            *file = Path::new(".").join(&*file).into();
        }
    }
    words
}

fn dispatch(arguments: Arguments) -> Result<Verdict> {
    let settings = Settings::new(arguments.db, arguments.project, arguments.output);
    match arguments.command {
        Command::History(args) => history::run(args, &settings),
        Command::Caniuse(args) => caniuse::run(args, &settings),
        Command::List(args) => list::run(args, &settings),
        Command::Diff(args) => diff::run(args, &settings),
        Command::Check(args) => check::run(args, &settings),
        Command::Rule(args) => rule::run(args, &settings),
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
