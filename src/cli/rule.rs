use anyhow::Result;

use super::output::{self, Output};
use super::{Settings, Verdict};
use crate::check::{RULES, Rule};
use crate::render::rules::{self, RuleRow};
use crate::slips::slips;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates rule removed-gate")]
pub struct Args {
    /// As a finding gives it, such as removed-gate [default: list the rules]
    #[arg(value_name = "NAME")]
    rules: Vec<String>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let format = settings.output();
    format.refuse_check_formats()?;
    let mut all = Vec::from_iter(RULES.iter().map(|&(rule, _)| rule));
    all.sort_by_key(|rule| rule.name);
    let named = Vec::from_iter(args.rules.iter().filter_map(|name| find(name, &all)));
    let chosen = if args.rules.is_empty() { &all } else { &named };
    match format {
        Output::Markdown => output::print(&rules::markdown(chosen)),
        _ => {
            format.show_rows(&Vec::from_iter(chosen.iter().copied().map(RuleRow::of)), |page| {
                if args.rules.is_empty() {
                    rules::list(page, &all)
                } else {
                    rules::show(page, &named)
                }
            })?
        }
    }
    Ok(if named.len() == args.rules.len() { Verdict::Fine } else { Verdict::Failed })
}

/// Takes a name as it is pasted, such as `error[removed-gate]:`, and reports an unknown one.
fn find(written: &str, all: &[&'static Rule]) -> Option<&'static Rule> {
    let name = written.rsplit('[').next()?.trim_matches([']', ':', ' ', '`']);
    let name = name.to_lowercase().replace(['_', ' '], "-");
    let found = all.iter().copied().find(|rule| rule.name == name);
    if found.is_none() {
        let is_close = |known: &&str| known.contains(&name) || slips(&name, known, 2).is_some();
        let hint = match &Vec::from_iter(all.iter().map(|rule| rule.name).filter(is_close))[..] {
            close if close.is_empty() || name.len() < 3 => "`gates rule` lists them".to_owned(),
            close => format!("did you mean {}?", close.join(", ")),
        };
        output::complain(&format!("no rule is called {written:?}; {hint}"));
    }
    found
}
