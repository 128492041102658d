//! Scans one file.

use anyhow::{Result, bail};

use super::scanned::Scan;
use super::scanner::Scanner;
use super::syntax::archive::is_packed;
use crate::input::text::{self, is_stdin, label};
use crate::input::walk::Entry;

/// Shows the text to `look` too. Only a named file fails the run; another is listed as skipped.
pub fn scan_file(file: &Entry, scanner: &Scanner, look: impl FnOnce(&str)) -> Result<Scan> {
    read(file, scanner, look).or_else(|error| {
        if file.named {
            return Err(error.context(format!("cannot read {}", label(&file.path))));
        }
        let mut scan = Scan::default();
        scan.skip(&label(&file.path), format!("{error:#}"));
        Ok(scan)
    })
}

fn read(file: &Entry, scanner: &Scanner, look: impl FnOnce(&str)) -> Result<Scan> {
    let (name, bytes) = (label(&file.path), text::bytes(&file.path)?);
    if is_packed(&bytes) {
        return scanner.archive(&name, bytes);
    }
    let text = text::Decoded::new(bytes)?;
    // Emptiness is what a failed export leaves, and must not pass for a clean cluster.
    if text.text.trim_start_matches('\u{feff}').trim().is_empty() {
        if is_stdin(&file.path) {
            bail!(
                "it is empty, so there is nothing to read; did the command before the pipe fail?"
            );
        }
        let mut scan = Scan::default();
        if file.named {
            scan.skip(&name, "it is empty".to_owned());
        }
        return Ok(scan);
    }
    look(&text.text);
    let size = text.text.len();
    let mut scan = scanner.text(&name, text)?;
    // A pipe cannot be read again.
    if let [scanned] = &mut scan.files[..]
        && !scanner.has_room_for(size)
        && !is_stdin(&file.path)
        && file.path.is_file()
    {
        scanned.leave_on_disk(&file.path);
    }
    Ok(scan)
}
