use anyhow::Result;

use super::{Settings, Verdict, versions};
use crate::model::Kind;
use crate::query::stats::stats;
use crate::render::{self, Table};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates stats --only waiting")]
pub struct Args {
    /// One part, in full [default: all three, and durations for CSV]
    #[arg(long, value_name = "PART")]
    only: Option<StatsPart>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum StatsPart {
    /// The time from stage to stage: overall, by SIG and by year
    Durations,
    /// How many gates changed stage in each release
    Transitions,
    /// The gates in alpha or beta, the longest wait first
    Waiting,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let catalog = settings.catalog()?;
    // Called only for its error, which explains an empty database.
    versions::newest(&catalog)?;
    let stats = stats(&catalog)?;
    versions::warn_of_gaps(&catalog, stats.as_of.as_slice(), &[Kind::Gate]);
    let output = settings.output();
    match args.only {
        None => output.show(
            &stats,
            || Table::of(&stats.durations),
            |page| render::stats::stats(page, &stats),
        ),
        Some(StatsPart::Durations) => {
            output.show_rows(&stats.durations, |page| render::stats::durations(page, &stats))
        }
        Some(StatsPart::Transitions) => output.show_rows(&stats.transitions, |page| {
            render::stats::transitions(page, &stats.transitions)
        }),
        Some(StatsPart::Waiting) => {
            output.show_rows(&stats.waiting, |page| render::stats::waiting(page, &stats.waiting))
        }
    }?;
    Ok(Verdict::Fine)
}
