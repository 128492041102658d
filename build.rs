//! Indexes `data/facts` by name, so that a query finds one subject without parsing the rest,
//! and resolves it with the binary's own resolver, so that no query has to.

#![allow(
    dead_code,
    unused_imports,
    reason = "the modules are the library's, and only a part is used"
)]

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fs};

use model::{Coverage, KUBERNETES, Kind, Project};
use store::record::{Record, UNNAMED_COLUMNS};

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

/// What a resolved timeline depends on, besides `data/facts`.
const RESOLVER: [&str; 4] = ["data", "src/model", "src/resolve", "src/store"];

fn files_in(folder: &str) -> std::io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = paths.collect::<std::io::Result<Vec<PathBuf>>>()?;
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}

/// Each line of `claims` and `dates` starts with the number of a line of `sources`.
fn packs(sources: &str, claims: &str, dates: &str) -> anyhow::Result<Vec<(Kind, Vec<u8>)>> {
    let source = |line: &str| Ok(Arc::new(Record::parse(line, &[]).to_source(true)?));
    let sources = sources.lines().map(source).collect::<anyhow::Result<Vec<_>>>()?;
    let day = |line: &str| Record::parse(line, &["source"]).to_dates();
    let calendar = dates.lines().map(day).collect::<anyhow::Result<_>>()?;
    let columns = [&["source"], &UNNAMED_COLUMNS[..]].concat();
    let evidence = claims.lines().map(|line| {
        let record = Record::parse(line, &columns);
        record.to_evidence(&sources[record.required::<usize>("source")?])
    });
    let timelines = resolve::resolve_all(
        evidence.collect::<anyhow::Result<Vec<_>>>()?,
        &Coverage::new(&sources, &calendar),
        &Project::new(KUBERNETES, None),
    );
    Ok(store::pack::by_kind(&timelines)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data/facts");
    let mut files = files_in("data/facts")?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "tsv"));

    let (mut sources, mut notes, mut dates) = (String::new(), String::new(), String::new());
    let mut claims: Vec<(String, usize, String)> = Vec::new();
    let (mut subjects, mut start_up) = (BTreeSet::new(), BTreeSet::new());
    let mut needs = String::new();
    let mut digest = DefaultHasher::new();
    let mut count = 0_usize;
    for path in files {
        let text = fs::read_to_string(&path)?;
        text.hash(&mut digest);
        for (number, line) in
            text.lines().enumerate().filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        {
            let fault = |cause: &str| format!("{}:{}: {cause}", path.display(), number + 1);
            let (first, rest) = line.split_once('\t').ok_or_else(|| fault("no tab"))?;
            count += usize::from(first == "@source");
            let source = count.checked_sub(1).ok_or_else(|| fault("a fact before any @source"))?;
            match first {
                "@source" => writeln!(sources, "{rest}")?,
                "@action" => writeln!(notes, "{source}\t{rest}")?,
                "@dates" => writeln!(dates, "{source}\t{rest}")?,
                name => {
                    claims.push((name.to_ascii_lowercase(), source, line.to_owned()));
                    let component = rest.split('\t').find_map(|it| it.strip_prefix("component="));
                    match (&rest.split('\t').take(2).collect::<Vec<_>>()[..], component) {
                        ([kind, _], Some(component)) => {
                            start_up.insert(format!("{kind}\t{name}\t{component}\n"));
                        }
                        ([kind, "event" | "observation"], None) => {
                            subjects.insert(format!("{kind}\t{name}\n"));
                        }
                        _ if rest.contains("\tneeds=") => writeln!(needs, "{source}\t{line}")?,
                        _ => {}
                    }
                }
            }
        }
    }
    claims.sort_by(|a, b| a.0.cmp(&b.0));
    let claims: String =
        claims.iter().map(|(_, source, line)| format!("{source}\t{line}\n")).collect();
    let subjects: String = subjects.into_iter().collect();

    let marked = sources.lines().enumerate().filter(|(_, line)| line.ends_with("\tessential=1"));
    let essential = format!("{:?}", marked.map(|(number, _)| number).collect::<Vec<_>>());

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut packed = String::new();
    for (kind, bytes) in packs(&sources, &claims, &dates)? {
        fs::write(out.join(format!("{kind}.pack")), bytes)?;
        write!(packed, "(Kind::{kind:?}, include_bytes!(\"{kind}.pack\")),")?;
    }
    for folder in RESOLVER {
        for path in files_in(folder)? {
            fs::read(path)?.hash(&mut digest);
        }
    }
    for (name, text) in [
        ("packs", format!("[{packed}]")),
        ("sources", sources),
        ("essential", essential),
        ("notes", notes),
        ("dates", dates),
        ("claims", claims),
        ("subjects", subjects),
        ("start_up", start_up.into_iter().collect()),
        ("needs", needs),
    ] {
        fs::write(out.join(name), text)?;
    }
    println!("cargo::rustc-env=GATES_FACTS_DIGEST={:016x}", digest.finish());
    Ok(())
}
