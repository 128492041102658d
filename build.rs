//! Indexes `data/facts` by name, so that a query finds one subject without parsing the rest.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data/facts");
    let mut files = fs::read_dir("data/facts")?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<PathBuf>, std::io::Error>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "tsv"));
    files.sort();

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
    for (name, text) in [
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
