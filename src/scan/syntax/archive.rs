//! gzip and tar, as packed Helm charts and cloud-init use them.

use std::io::Read;

use anyhow::{Context, Result, bail};
use flate2::read::MultiGzDecoder;

use crate::scan::budget::Budget;

/// A chart holds its subcharts, and they theirs.
const MAX_NESTING: usize = 8;

pub struct Member {
    /// `!/` and its path for each archive around it; empty for what was only compressed.
    pub path: String,
    pub bytes: Vec<u8>,
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1F, 0x8B, 0x08])
}

pub fn is_packed(bytes: &[u8]) -> bool {
    is_gzip(bytes) || bytes.get(257..262) == Some(b"ustar")
}

/// The files in the bytes, which are one file themselves if they are not packed.
pub fn unpack(bytes: Vec<u8>, budget: &Budget) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    add(Member { path: String::new(), bytes }, 0, budget, &mut members)?;
    Ok(members)
}

fn add(member: Member, depth: usize, budget: &Budget, members: &mut Vec<Member>) -> Result<()> {
    if !is_packed(&member.bytes) {
        members.push(member);
    } else if depth >= 2 * MAX_NESTING {
        bail!("archives are nested deeper than the limit of {MAX_NESTING} levels");
    } else if is_gzip(&member.bytes) {
        let bytes = read(MultiGzDecoder::new(member.bytes.as_slice()), budget)?;
        add(Member { bytes, ..member }, depth + 1, budget, members)?;
    } else {
        for entry in tar::Archive::new(member.bytes.as_slice()).entries()? {
            let entry = entry.context("a damaged archive")?;
            if entry.header().entry_type().is_file() {
                let path = format!("{}!/{}", member.path, entry.path()?.display());
                add(Member { path, bytes: read(entry, budget)? }, depth + 1, budget, members)?;
            }
        }
    }
    Ok(())
}

fn read(packed: impl Read, budget: &Budget) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut within = packed.take(budget.unpacked.left() as u64 + 1);
    within.read_to_end(&mut bytes).context("damaged compressed data")?;
    budget.unpacked.spend(bytes.len()).map_err(anyhow::Error::msg)?;
    Ok(bytes)
}
