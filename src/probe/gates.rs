//! A release's gates. The help lists alpha and beta; the others are asked for one by one.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use anyhow::{Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::binary::{Binary, unlisted};
use super::help;
use super::programs::ProbedProgram;
use super::table::ProbedTable;
use crate::model::{Format, Kind, Observation, Stage};

const UNKNOWN: &str = "unrecognized feature gate";

pub fn of_kubeadm(binary: &Binary) -> Result<ProbedTable> {
    let help = binary.help(Some("init"))?.text;
    let gates = listed(&help)?;
    let unlearned = vec!["gates that its help hides, if it has any".to_owned()];
    Ok(table(Kind::KubeadmGate, &gates, unlearned))
}

pub fn of_api_server(
    program: &ProbedProgram,
    bytes: &[u8],
    known: &[&str],
    progress: &ProgressBar,
) -> Result<ProbedTable> {
    let binary = &program.binary;
    if !binary.version(Some("--feature-gates=NoSuchGate=true"))?.text.contains(UNKNOWN) {
        bail!("it does not refuse an unknown gate, so it cannot be asked for GA ones");
    }
    let mut gates = listed(&program.help)?;
    find_locks(binary, &mut gates)?;

    let shown: Vec<&str> = gates.keys().copied().collect();
    let mut candidates = unlisted(bytes, known, &shown)?;
    let anchors: Vec<&str> = candidates.iter().chain(&shown).copied().collect();
    candidates.extend(neighbours(bytes, &anchors)?.into_iter().filter(|it| !shown.contains(it)));
    progress.inc_length(candidates.len() as u64);
    let replies = candidates.par_iter().map(|&name| Ok((name, ask(binary, name)?)));
    let replies: Vec<_> = replies.inspect(|_| progress.inc(1)).collect::<Result<_>>()?;
    gates.extend(replies.into_iter().filter_map(|(name, seen)| Some((name, seen?))));

    let lacking = |what: &str, lacks: fn(&Observation) -> bool| {
        let names: Vec<&str> = gates.iter().filter(|it| lacks(it.1)).map(|it| *it.0).collect();
        (!names.is_empty()).then(|| format!("the {what} of {}", names.join(", ")))
    };
    let unlearned = [
        lacking("stage", |seen| seen.stage.is_none()),
        lacking("default", |seen| seen.default.is_none()),
        Some("a gate that is new and already GA or deprecated may be missed".to_owned()),
    ];
    Ok(table(Kind::Gate, &gates, unlearned.into_iter().flatten().collect()))
}

fn listed(help: &str) -> Result<BTreeMap<&str, Observation>> {
    let gates = help::gates(help);
    if gates.is_empty() {
        bail!("its help lists no gates");
    }
    let seen = |(stage, on)| Observation {
        stage: Some(stage),
        default: Some(on),
        ..Observation::default()
    };
    Ok(gates.into_iter().map(|(name, listed)| (name, seen(listed))).collect())
}

/// Flips all gates at once and reads from the error which are locked. The error may name only one,
/// so this repeats with the rest.
fn find_locks(binary: &Binary, gates: &mut BTreeMap<&str, Observation>) -> Result<()> {
    loop {
        let open = gates.iter().filter(|(_, seen)| seen.locked != Some(true));
        let flipped: Vec<String> =
            open.map(|(name, seen)| format!("{name}={}", seen.default != Some(true))).collect();
        let text = binary.version(Some(&format!("--feature-gates={}", flipped.join(","))))?.text;
        let mut found_one = false;
        for (name, seen) in gates.iter_mut().filter(|(_, seen)| seen.locked != Some(true)) {
            let locked = lock(&text, name).is_some();
            seen.locked = Some(locked);
            found_one |= locked;
        }
        if !found_one {
            return Ok(());
        }
    }
}

/// The value that a refusal says the gate is locked to.
fn lock(text: &str, name: &str) -> Option<bool> {
    let refusal = |to: &bool| format!("gate {name} to {}, feature is locked to {to}", !to);
    [true, false].into_iter().find(|to| text.contains(&refusal(to)))
}

fn ask(binary: &Binary, name: &str) -> Result<Option<Observation>> {
    let set = |value: bool| binary.version(Some(&format!("--feature-gates={name}={value}")));
    let on = set(true)?;
    if on.text.contains(UNKNOWN) {
        return Ok(None);
    }
    let off = set(false)?;
    let text = on.text + &off.text;
    let warns = |word: &str| text.contains(&format!("Setting {word} feature gate {name}="));
    let stages = [("GA", Stage::Ga), ("deprecated", Stage::Deprecated)];
    let stage = stages.into_iter().find(|(word, _)| warns(word)).map(|(_, stage)| stage);
    let default = lock(&text, name);
    let exists = on.succeeded || off.succeeded || stage.is_some() || default.is_some();
    let locked = Some(default.is_some());
    Ok(exists.then(|| Observation { stage, default, locked, ..Observation::default() }))
}

/// Guesses at gates that no source has named. Go's linker packs strings of equal length together,
/// as in `...NodeSwapKMSv2KDF...`, so the 8 bytes beside a gate of 8 letters may be another gate.
fn neighbours<'b>(bytes: &'b [u8], gates: &[&str]) -> Result<BTreeSet<&'b str>> {
    let word = |start: usize, length: usize| {
        let word = str::from_utf8(bytes.get(start..start + length)?).ok()?;
        let is_name = word.starts_with(|c: char| c.is_ascii_uppercase())
            && word.chars().all(|c| c.is_ascii_alphanumeric());
        is_name.then_some(word)
    };
    let mut words = BTreeSet::new();
    for found in AhoCorasick::new(gates)?.find_overlapping_iter(bytes) {
        let (start, length) = (found.start(), found.len());
        words.extend((1..).map_while(|step| word(start + step * length, length)));
        words.extend((1..).map_while(|step| word(start.checked_sub(step * length)?, length)));
    }
    Ok(words)
}

fn table(kind: Kind, gates: &BTreeMap<&str, Observation>, unlearned: Vec<String>) -> ProbedTable {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let row = |(name, seen): (&&str, &Observation)| {
        let (kind, name) = (kind.to_string(), (*name).to_owned());
        vec![kind, name, cell(seen.stage), cell(seen.default), cell(seen.locked)]
    };
    ProbedTable {
        format: Format::GateTable,
        columns: &["kind", "name", "stage", "default", "locked"],
        rows: gates.iter().map(row).collect(),
        unlearned,
    }
}
