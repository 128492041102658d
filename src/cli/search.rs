use anyhow::{Result, bail};

use super::output::Output;
use super::{Settings, Verdict, output};
use crate::model::{Minor, sig_slug};
use crate::query::search::{self, NoteFilter};
use crate::render;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gates search 'user namespace'\n  gates search 'cgroup v1' --from 1.30 --sig node"
)]
pub struct Args {
    /// Words that must all appear; put a phrase in double quotes
    #[arg(allow_hyphen_values = true)]
    text: String,

    #[arg(hide = true)]
    more_text: Vec<String>,

    /// Only this release and later ones
    #[arg(long, value_name = "VERSION")]
    from: Option<Minor>,

    /// Only this release and earlier ones
    #[arg(long, value_name = "VERSION")]
    to: Option<Minor>,

    /// Only what belongs to this SIG
    #[arg(long)]
    sig: Option<String>,

    /// Only notes that ask for action before an upgrade
    #[arg(long)]
    action_required: bool,

    /// The most names to show, and the most notes; 0 shows all
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,

    /// Where to look [default: all; but CSV and JSON hold notes alone once any are imported]
    #[arg(long = "in", value_name = "WHERE")]
    scope: Option<Scope>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Scope {
    /// Gates and metrics
    Names,
    /// Imported notes
    Notes,
    /// Both, names first
    All,
}

const HOW_TO_GET_NOTES: &str =
    "get them with `gates sync`, or with `gates import PATH` on a folder of changelogs";

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    if let Some((from, to)) = args.from.zip(args.to).filter(|(from, to)| from > to) {
        bail!("--from {from} is newer than --to {to}");
    }
    let text = [vec![args.text], args.more_text].concat().join(" ");
    let filter = NoteFilter {
        from: args.from,
        to: args.to,
        sig: args.sig.as_deref().map(sig_slug),
        action_required: args.action_required,
    };
    let (catalog, format) = (settings.catalog()?, settings.output());
    let has_notes = search::has_notes(&catalog)?;
    if !has_notes && (args.scope == Some(Scope::Notes) || args.action_required) {
        bail!("no notes are imported, and the built-in facts hold none; {HOW_TO_GET_NOTES}");
    }
    let (mut names, mut notes) = (Vec::new(), Vec::new());
    if args.scope != Some(Scope::Notes) {
        names = search::names(&catalog, &text, &filter)?;
    }
    if args.scope != Some(Scope::Names) {
        notes = search::notes(&catalog, &text, &filter)?;
    }
    // Scripts written when search had only notes expect every CSV or JSON row to be one.
    let is_for_programs = matches!(format, Output::Csv | Output::Json);
    if is_for_programs && has_notes && args.scope.is_none() && !names.is_empty() {
        let left_out = render::count(names.len(), "matching name");
        output::inform(&format!("note: `--in all` adds {left_out} to these notes\n"));
        names.clear();
    }
    keep_best(&mut names, args.limit, "names");
    keep_best(&mut notes, args.limit, "notes");
    let rows: Vec<_> = names.iter().chain(notes.iter().map(|(row, _)| row)).cloned().collect();
    format.show_rows(&rows, |page| render::search::search(page, &names, &notes))?;
    if !has_notes && args.scope != Some(Scope::Names) {
        output::inform(&format!("note: release notes were not searched; {HOW_TO_GET_NOTES}\n"));
    }
    Ok(Verdict::Fine)
}

fn keep_best<T>(found: &mut Vec<T>, limit: usize, noun: &str) {
    if limit > 0 && found.len() > limit {
        let all = found.len();
        output::warn(&format!("showing the best {limit} of {all} {noun}; --limit 0 shows all"));
        found.truncate(limit);
    }
}
