//! A component's flags: those that its help lists, and the hidden ones that it owns up to.

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::binary::{Binary, unlisted};
use super::help;
use super::programs::ProbedProgram;
use super::table::ProbedTable;
use crate::model::Format;

/// A program warns of a deprecated flag only after parsing its value, so one of each type is tried.
const VALUES: [&str; 4] = ["1", "1s", "127.0.0.1", "a=1"];

const UNKNOWN: &str = "unknown flag";

enum FlagReply {
    Unknown,
    /// Whether the flag is deprecated; `None` if it accepted none of the trial values.
    Exists(Option<bool>),
}

pub fn table(
    program: &ProbedProgram,
    bytes: &[u8],
    known: &[&str],
    progress: &ProgressBar,
) -> Result<ProbedTable> {
    let listed = help::flags(&program.help);
    if listed.is_empty() {
        bail!("its help lists no flags");
    }
    if !program.binary.help(Some("--no-such-flag=1"))?.text.contains(UNKNOWN) {
        bail!("it does not refuse an unknown flag, so it cannot be asked for hidden ones");
    }
    let candidates =
        unlisted(bytes, known, &listed.keys().map(String::as_str).collect::<Vec<_>>())?;
    progress.inc_length(candidates.len() as u64);
    let replies = candidates.par_iter().map(|&name| Ok((name, ask(&program.binary, name)?)));
    let replies: Vec<_> = replies.inspect(|_| progress.inc(1)).collect::<Result<_>>()?;

    let mut flags: Vec<_> = listed.iter().map(|(name, old)| (name.as_str(), Some(*old))).collect();
    flags.extend(replies.into_iter().filter_map(|(name, reply)| match reply {
        FlagReply::Exists(deprecated) => Some((name, deprecated)),
        FlagReply::Unknown => None,
    }));
    flags.sort_unstable();
    let unclear = flags.iter().filter(|(_, deprecated)| deprecated.is_none());
    let row = |&(name, deprecated): &(&str, Option<bool>)| {
        let status = deprecated.map_or("", |old| if old { "deprecated" } else { "current" });
        [program.component, name, status, "binary"].map(String::from).into()
    };
    Ok(ProbedTable {
        format: Format::FlagTable,
        columns: &["component", "name", "status", "evidence"],
        rows: flags.iter().map(row).collect(),
        unlearned: unclear.map(|(name, _)| format!("whether --{name} is deprecated")).collect(),
    })
}

fn ask(binary: &Binary, name: &str) -> Result<FlagReply> {
    for value in VALUES {
        let text = binary.help(Some(&format!("--{name}={value}")))?.text;
        if text.contains(UNKNOWN) {
            return Ok(FlagReply::Unknown);
        }
        if !text.contains("invalid argument") {
            return Ok(FlagReply::Exists(Some(
                text.contains(&format!("--{name} has been deprecated")),
            )));
        }
    }
    Ok(FlagReply::Exists(None))
}
