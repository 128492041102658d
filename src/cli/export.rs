use anyhow::Result;

use super::list::FilterArgs;
use super::output::Output;
use super::{Settings, Verdict, versions};
use crate::model::{State, Timeline, Version};
use crate::query::Row;
use crate::query::export::{ClaimRow, StateRow, TimelineRow, TransitionRow};
use crate::query::list::{Filter, candidates};
use crate::query::matrix::Matrix;
use crate::render::{Cell, Table};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gates export timelines > timelines.csv
  gates export matrix --kind gate --sig node > node.csv")]
pub struct Args {
    what: What,

    /// Only what this release has; --stage, --default and --locked then speak of it
    #[arg(long, value_name = "VERSION")]
    at: Option<Version>,

    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// One row per gate or metric, for a spreadsheet
    Timelines,
    /// One row per resolved event
    Transitions,
    /// One row per gate or metric and minor in which it exists
    States,
    /// One row per statement of a source
    Claims,
    /// One row per gate or metric, and one column per release
    Matrix,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let catalog = &settings.catalog()?;
    let filter = Filter::from(args.filter);
    if let Some(at) = args.at {
        versions::warn_of_spelling(catalog, &[at]);
        versions::require(catalog, at.minor())?;
    }
    let newest = catalog.coverage.newest().map(Version::from);
    let judged_at = if filter.is_about_state() { args.at.or(newest) } else { args.at };
    let is_listed = |timeline: &&Timeline| {
        judged_at.is_none_or(|at| timeline.state(at).is_some_and(|state| filter.admits(state)))
    };
    let timelines = candidates(catalog, &filter)?;
    let all = timelines.iter().map(AsRef::as_ref);
    let listed = all.clone().filter(is_listed);
    let real = listed.clone().filter(|timeline| timeline.is_real());
    let output = settings.chosen_output.unwrap_or(Output::Csv);
    match args.what {
        What::Timelines => {
            let rows = real.map(|timeline| TimelineRow::new(catalog, timeline));
            write(output, rows.collect::<Result<Vec<_>>>()?.into_iter())
        }
        What::Transitions => write(
            output,
            listed.flat_map(|timeline| {
                timeline.transitions.iter().map(|step| TransitionRow::new(catalog, timeline, step))
            }),
        ),
        // Each row is a state, so each is judged for itself.
        What::States => write(
            output,
            all.flat_map(|timeline| {
                let states: Vec<&State> = match args.at {
                    Some(at) => timeline.state(at).into_iter().collect(),
                    None => timeline.states.iter().collect(),
                };
                let admitted = states.into_iter().filter(|state| filter.admits(state));
                admitted.map(|state| StateRow::new(catalog, timeline, state))
            }),
        ),
        What::Claims => {
            let rows = listed.map(|timeline| ClaimRow::all(catalog, &timeline.subject));
            write(output, rows.collect::<Result<Vec<_>>>()?.into_iter().flatten())
        }
        What::Matrix => write_matrix(output, &Matrix::new(catalog, real)),
    }?;
    Ok(Verdict::Fine)
}

fn write<R: Row>(output: Output, rows: impl Iterator<Item = R>) -> Result<()> {
    let rows: Vec<R> = rows.collect();
    match output {
        Output::Table | Output::Markdown => {
            let table = Table::of(&rows)?;
            output.show_rows(&rows, |page| page.table(&table))
        }
        _ => output.show_rows(&rows, |_| ()),
    }
}

fn write_matrix(output: Output, matrix: &Matrix) -> Result<()> {
    let table = || {
        let mut table = Table::new(&matrix.columns.iter().map(String::as_str).collect::<Vec<_>>());
        for row in &matrix.rows {
            table.push(row.iter().map(|cell| Cell::from(cell.as_deref().unwrap_or_default())));
        }
        table
    };
    output.show(&matrix.objects(), || Ok(table()), |page| page.table(&table()))
}
