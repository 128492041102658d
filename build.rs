//! Parses `data/facts`, and resolves it with the binary's own resolver, so that no query has to.

#![allow(
    dead_code,
    unused_imports,
    reason = "the modules are the library's, and only a part is used"
)]

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use strum::VariantArray;

use model::{Coverage, Document, Format, KUBERNETES, Project};
use store::record::{Record, UNNAMED_COLUMNS, to_row};

#[path = "src/model/mod.rs"]
mod model;
#[path = "src/resolve/mod.rs"]
mod resolve;
#[path = "src/store"]
mod store {
    mod claim_record;
    pub mod pack;
    pub mod record;
}

/// What a resolved timeline depends on.
const DIGESTED: [&str; 5] = ["data", "data/facts", "src/model", "src/resolve", "src/store"];

#[derive(Default)]
struct Facts {
    documents: Vec<Document>,
    /// These stay lines of text, each with the number of its source in front.
    actions: String,
    dates: String,
}

impl Facts {
    fn add(&mut self, line: &str) -> Result<()> {
        let (first, rest) = line.split_once('\t').context("no tab")?;
        if first == "@source" {
            self.documents.push(Document::of(Record::parse(rest, &[]).to_source(true)?));
            return Ok(());
        }
        let number = self.documents.len().checked_sub(1).context("a fact before any @source")?;
        let Document { source, claims, dates, rows, .. } = &mut self.documents[number];
        match first {
            "@action" => writeln!(self.actions, "{number}\t{rest}")?,
            "@row" => {
                let (first, rest) = rest.split_once('\t').context("no last minor")?;
                let (last, cells) = rest.split_once('\t').context("no cells")?;
                rows.push(to_row(first, last, cells)?);
            }
            "@dates" => {
                dates.push(Record::parse(rest, &[]).to_dates()?);
                writeln!(self.dates, "{number}\t{rest}")?;
            }
            _ => {
                let mut claim = Record::parse(line, &UNNAMED_COLUMNS).to_claim()?;
                claim.release = claim.release.or(source.id.release);
                claims.push(claim);
            }
        }
        Ok(())
    }

    /// The sources of a format that have rows, each with its number.
    fn tables(&self, format: Format) -> Result<Vec<u8>> {
        let numbered = self.documents.iter().enumerate();
        let tables =
            numbered.filter(|(_, it)| it.source.id.format == format && !it.rows.is_empty());
        Ok(borsh::to_vec(&Vec::from_iter(tables.map(|(number, it)| (number, &it.rows))))?)
    }

    fn pack(&self) -> Result<Vec<Vec<u8>>> {
        let calendar = self.documents.iter().flat_map(|it| it.dates.iter().copied()).collect();
        let coverage = Coverage::new(self.documents.iter().map(|it| &it.source), &calendar);
        let evidence = self.documents.iter().flat_map(Document::evidence);
        let timelines = resolve::resolve_all(evidence, &coverage, &Project::new(KUBERNETES, None));
        Ok(store::pack::parts(coverage, &timelines)?)
    }
}

fn files_in(folder: &str) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = paths.collect::<Result<Vec<PathBuf>>>()?;
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}

/// Writes `NAME.rs`, which is the `Parts` of `store::builtin`.
fn write_parts(out: &Path, name: &str, parts: &[Vec<u8>]) -> Result<()> {
    let mut bounds = vec![0];
    for (number, part) in parts.iter().enumerate() {
        bounds.push(bounds[number] + part.len());
    }
    fs::write(out.join(name), parts.concat())?;
    let code = format!("Parts {{ bytes: include_bytes!({name:?}), bounds: &{bounds:?} }}");
    Ok(fs::write(out.join(format!("{name}.rs")), code)?)
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let mut facts = Facts::default();
    let mut files = files_in("data/facts")?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "tsv"));
    for path in files {
        for (number, line) in (1..).zip(fs::read_to_string(&path)?.lines()) {
            if !line.is_empty() && !line.starts_with('#') {
                facts.add(line).with_context(|| format!("{}:{number}", path.display()))?;
            }
        }
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let sources = facts.documents.iter().map(|it| borsh::to_vec(&it.source));
    write_parts(&out, "sources", &sources.collect::<Result<Vec<_>, _>>()?)?;
    let claims = facts.documents.iter().map(|it| borsh::to_vec(&it.claims));
    write_parts(&out, "claims", &claims.collect::<Result<Vec<_>, _>>()?)?;
    let tables = Format::VARIANTS.iter().map(|&format| facts.tables(format));
    write_parts(&out, "tables", &tables.collect::<Result<Vec<_>>>()?)?;
    write_parts(&out, "pack", &facts.pack()?)?;
    fs::write(out.join("actions"), facts.actions)?;
    fs::write(out.join("dates"), facts.dates)?;

    let mut digest = DefaultHasher::new();
    for folder in DIGESTED {
        for path in files_in(folder)? {
            fs::read(path)?.hash(&mut digest);
        }
    }
    println!("cargo::rustc-env=GATES_FACTS_DIGEST={:016x}", digest.finish());
    Ok(())
}
