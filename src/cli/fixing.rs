//! The options with which `check` makes its changes.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::output::{self, Output};
use crate::check::{Applicability, Finding, Fixed};
use crate::fix;
use crate::fleet::{self, Fleet};
use crate::input::text::is_stdin;
use crate::render::fixes;
use crate::scan::Scan;

#[derive(clap::Args)]
pub struct Fixing {
    /// Make the safe fixes in place, and report what is left
    #[arg(long, conflicts_with = "cluster")]
    fix: bool,

    /// Print the fixes as a unified diff, and write nothing
    #[arg(long, conflicts_with = "cluster")]
    pub diff: bool,

    /// With --fix or --diff, also make the fixes that change behaviour
    #[arg(long)]
    unsafe_fixes: bool,
}

impl Fixing {
    pub fn validate(&self, paths: &[PathBuf], format: Output) -> Result<()> {
        let is_asked = self.fix || self.diff;
        if self.unsafe_fixes && !is_asked {
            bail!("--unsafe-fixes needs --fix or --diff");
        }
        if is_asked && paths.iter().any(|path| is_stdin(path)) {
            bail!("standard input cannot be fixed; save it as a file, and give that");
        }
        if self.diff && format != Output::Table {
            bail!(
                "--diff prints a diff, so it takes no -o; JSON and SARIF carry the edits without it"
            );
        }
        Ok(())
    }

    /// The findings of the files as they are afterwards, and the fixes that were written.
    pub fn judge(
        &self,
        fleet: &Fleet,
        scan: &mut Scan,
        format: Output,
    ) -> Result<(Vec<Finding>, Vec<Fixed>)> {
        let mut unfixed = fleet.judge(scan)?;
        if !self.fix && !self.diff {
            fix::annotate(fleet, scan, &mut unfixed, |_, _| None)?;
            return Ok((unfixed, Vec::new()));
        }
        let scanner = fleet::scanner(&fleet.catalogs)?;
        let up_to = if self.unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe };
        let fix::Outcome { files, fixed, findings } =
            fix::rewrite(fleet, &scanner, scan, &unfixed, up_to, !self.diff)?;
        let account = fixes::done(&fixed, files.len(), &findings, !self.diff);
        if self.diff {
            output::print_exactly(fixes::patch(&files, &std::env::current_dir()?.canonicalize()?));
            output::inform(&account);
            fixes::fixable(&findings).iter().for_each(|line| output::inform(&format!("{line}\n")));
            return Ok((unfixed, Vec::new()));
        }
        match format {
            Output::Table => output::print(&(account + "\n")),
            _ => output::inform(&account),
        }
        Ok((findings, fixed))
    }
}
