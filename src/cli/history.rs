use std::cell::LazyCell;
use std::ffi::OsString;
use std::sync::Arc;

use anyhow::Result;

use super::{Settings, Verdict, output, versions};
use crate::model::{KUBERNETES, Kind, Subject, Timeline, kep_number};
use crate::query::Catalog;
use crate::query::history::history;
use crate::render::{self, Table};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates history ReadWriteOncePod apiserver_request_total")]
pub struct Args {
    /// A gate, metric, flag, admission plugin, API version, field or value, in any letter case; or a KEP, as KEP-2485 or 2485, for its gates
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,

    /// Also show every claim, with its source, line and rule (as CSV: the claims alone)
    #[arg(long)]
    evidence: bool,
}

/// Turns `history --anonymous-auth` into `history anonymous-auth`, so that a component's flag is not
/// read as an option. Any other unknown option is still refused.
pub fn with_flags_as_names(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let builtin = LazyCell::new(|| Catalog::new(None, KUBERNETES));
    let is_flag =
        |name: &str| builtin.as_ref().is_ok_and(|it| !it.components_with(name).is_empty());
    for argument in arguments.iter_mut().skip_while(|argument| *argument != "history") {
        let Some(name) = argument.to_str().and_then(|text| text.strip_prefix("--")) else {
            continue;
        };
        let flag = Subject::flag("", name.split('=').next().unwrap_or(name));
        if flag.name != "--help" && is_flag(&flag.name) {
            *argument = name.to_owned().into();
        }
    }
    arguments
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let catalog = settings.catalog()?;
    let (timelines, verdict) = find_all(&catalog, &args.names)?;
    let mut kinds: Vec<Kind> = timelines
        .iter()
        .filter(|timeline| {
            timeline.states.last().map(|state| state.version) == catalog.coverage.newest()
        })
        .map(|timeline| timeline.subject.kind)
        .collect();
    kinds.sort();
    kinds.dedup();
    versions::warn_of_gaps(&catalog, catalog.coverage.newest().as_slice(), &kinds);
    let histories = timelines
        .iter()
        .map(|timeline| history(&catalog, timeline, args.evidence))
        .collect::<Result<Vec<_>>>()?;
    let flat = || match args.evidence {
        true => Table::of(histories.iter().flat_map(|history| history.evidence.iter().flatten())),
        false => Table::of(
            histories.iter().flat_map(|history| &history.transitions).map(|step| &step.row),
        ),
    };
    settings.output().show(&histories, flat, |page| {
        histories.iter().for_each(|history| render::history::history(page, history))
    })?;
    Ok(verdict)
}

/// The subjects that the names mean. Each unknown name is reported, with suggestions.
pub fn find_all(catalog: &Catalog, names: &[String]) -> Result<(Vec<Arc<Timeline>>, Verdict)> {
    let (mut timelines, mut verdict) = (Vec::new(), Verdict::Fine);
    for name in names {
        let kep = kep_number(name);
        let mut found = kep.map_or_else(|| catalog.find(name), |kep| catalog.gates_of_kep(kep))?;
        if let Some(kep) = kep
            && found.is_empty()
        {
            let title = catalog.kep_title(kep)?.map(|title| format!(" ({title})"));
            output::complain(&format!(
                "no gate of {} is known to belong to KEP-{kep}{}; `gates search WORDS` looks through the summaries",
                catalog.project.name,
                title.unwrap_or_default()
            ));
            verdict = Verdict::Failed;
        } else if found.is_empty() {
            let close: Vec<String> =
                catalog.suggestions(name, None)?.into_iter().map(|subject| subject.name).collect();
            let hint = if close.is_empty() {
                "`gates list PATTERN` searches the names, and `gates search WORDS` what they do"
                    .to_owned()
            } else {
                format!("did you mean {}?", close.join(", "))
            };
            output::complain(&format!(
                "unknown name: {} has no gate or metric called {name:?}; {hint}",
                catalog.project.name
            ));
            verdict = Verdict::Failed;
        }
        found.retain(|timeline| !timelines.contains(timeline));
        timelines.extend(found);
    }
    Ok((timelines, verdict))
}
