//! Scans the files under the given paths in parallel.

use std::path::PathBuf;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::listing::{Listing, find_files};

use super::scanned::Scan;
use super::scanner::Scanner;
use super::syntax::archive::is_packed;
use crate::input::text::{self, is_stdin, label};
use crate::input::walk::Entry;

/// Reads files, folders and `-`. What cannot be read in a folder is listed as skipped.
pub fn scan_paths(paths: &[PathBuf], scanner: &Scanner) -> Result<Scan> {
    scan_files(find_files(paths, |_| false)?, scanner)
}

pub fn scan_files(listing: Listing, scanner: &Scanner) -> Result<Scan> {
    let Listing { files, skipped, passed_over } = listing;
    let mut scan = Scan { skipped, passed_over, ..Scan::default() };
    let results: Vec<Result<Scan>> =
        files.par_iter().map(|file| scan_file(file, scanner)).collect();
    for (file, result) in files.iter().zip(results) {
        match result {
            Ok(one) => scan.extend(one),
            Err(error) if file.named => {
                return Err(error.context(format!("cannot read {}", label(&file.path))));
            }
            Err(error) => scan.skip(&label(&file.path), format!("{error:#}")),
        }
    }
    scan.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(scan)
}

pub fn scan_file(file: &Entry, scanner: &Scanner) -> Result<Scan> {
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
    scanner.text(&name, text)
}
