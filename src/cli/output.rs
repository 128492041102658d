//! The two streams: data on stdout, progress and warnings on stderr.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::query::Row;
use crate::render::{self, Page, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Output {
    Table,
    Csv,
    Json,
    #[value(alias = "md")]
    Markdown,
    Sarif,
    Github,
}

impl Output {
    /// Prints a result: `whole` as JSON, `flat` as CSV, or the page that `draw` lays out.
    pub fn show(
        self,
        whole: &impl Serialize,
        flat: impl FnOnce() -> Result<Table>,
        draw: impl FnOnce(&mut Page),
    ) -> Result<()> {
        self.refuse_check_formats()?;
        let drawn = |mut page: Page| {
            draw(&mut page);
            page.finish()
        };
        print(&match self {
            Self::Json => render::json(whole)?,
            Self::Csv => flat()?.csv()?,
            Self::Markdown => drawn(Page::markdown()),
            _ => drawn(Page::terminal(width())),
        });
        Ok(())
    }

    pub fn show_rows<R: Row>(self, rows: &[R], draw: impl FnOnce(&mut Page)) -> Result<()> {
        self.show(&rows, || Table::of(rows), draw)
    }

    pub fn refuse_check_formats(self) -> Result<()> {
        if matches!(self, Self::Sarif | Self::Github) {
            bail!("-o sarif and -o github are for `gates check`; use table, csv, json or markdown");
        }
        Ok(())
    }
}

/// `COLUMNS`, else the terminal's width. A pipe has none.
pub fn width() -> Option<u16> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    asked
        .or_else(|| std::io::stdout().is_terminal().then(|| comfy_table::Table::new().width())?)
        .filter(|&width| width > 0)
}

/// Standard output, and any warnings that follow it, held back until the command ends. Otherwise
/// `gates list | less` would keep the database locked while the user reads.
static HELD: Mutex<Vec<Piece>> = Mutex::new(Vec::new());

enum Piece {
    Data(String),
    /// Written as it is, with any escape sequences that it holds.
    Exact(String),
    Remark(String),
}

fn held() -> MutexGuard<'static, Vec<Piece>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For stdout. Colours are dropped for a pipe and under `NO_COLOR`.
pub fn print(text: &str) {
    held().push(match anstream::stdout().current_choice() {
        // The stream would strip colours too, but with a system call for each piece between them.
        anstream::ColorChoice::Never => {
            Piece::Exact(anstream::adapter::strip_str(text).to_string())
        }
        _ => Piece::Data(text.to_owned()),
    });
}

/// For stdout, unchanged, unless that is a terminal, which must not obey a file's text.
pub fn print_exactly(text: String) {
    held().push(match std::io::stdout().is_terminal() {
        true => Piece::Data(render::plain(&text.replace("\r\n", "\n")).into_owned()),
        false => Piece::Exact(text),
    });
}

/// Writes what is held. A closed pipe is no error.
pub fn finish() -> Result<()> {
    let pieces = std::mem::take(&mut *held());
    let write = |out: &mut dyn Write, text: &str| match out
        .write_all(text.as_bytes())
        .and_then(|()| out.flush())
    {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    };
    for piece in pieces {
        match piece {
            Piece::Remark(text) => inform(&text),
            Piece::Data(text) => write(&mut anstream::stdout().lock(), &text)?,
            Piece::Exact(text) => write(&mut std::io::stdout().lock(), &text)?,
        }
    }
    Ok(())
}

/// Writes to stderr, after any output that is held back.
pub fn inform(text: &str) {
    let mut held = held();
    if held.is_empty() {
        // With stderr gone there is nowhere left to report to.
        let _ = write!(std::io::stderr(), "{text}");
    } else {
        held.push(Piece::Remark(text.to_owned()));
    }
}

fn tell(label: &str, message: &str) {
    inform(&format!("{label}: {}\n", render::plain(message)));
}

pub fn warn(message: &str) {
    tell("warning", message);
}

pub fn complain(message: &str) {
    tell("error", message);
}

/// Drawn on a terminal only, and cleared when dropped.
pub fn progress(message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} {bar:30} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(0)
        .with_style(style)
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
