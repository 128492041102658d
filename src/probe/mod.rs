//! Asks real binaries what they accept, and writes the answers as the tables that `import` reads.

mod binary;
mod flags;
mod gates;
mod help;
mod programs;
mod request;
mod table;

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::model::upstream::{API_SERVER, KUBEADM};
use crate::model::{Format, Kind, Release};
use crate::query::row;
use programs::ProbedProgram;
pub use request::ProbeRequest;
use table::ProbedTable;

#[derive(Default, Serialize)]
pub struct Probed {
    pub tables: Vec<Written>,
    /// What the tables may lack.
    pub unlearned: Vec<String>,
    /// The binaries that gave no table, each with the cause.
    pub failures: Vec<String>,
}

row! {
    pub struct Written {
        path: String,
        format: Format,
        release: Release,
        component: String,
        rows: usize,
    }
}

pub fn probe(request: &ProbeRequest) -> Result<Probed> {
    let mut outcome = Probed::default();
    let programs = programs::identify(request, &mut outcome.failures)?;
    for program in &programs {
        request.progress.set_message(format!("Asking {} {}", program.component, program.release));
        match ask(program, request) {
            Ok(tables) => {
                for table in tables {
                    outcome.tables.push(write(&table, program, request.out)?);
                    let said = |text| format!("{} {}: {text}", program.component, program.release);
                    outcome.unlearned.extend(table.unlearned.iter().map(said));
                }
            }
            Err(error) => outcome.failures.push(format!("{}: {error:#}", program.binary.label())),
        }
        let has_gates =
            |it: &ProbedProgram| it.component == API_SERVER && it.release == program.release;
        let no_gates = format!("{}: no gate table, which takes {API_SERVER}", program.release);
        if !programs.iter().any(has_gates) && !outcome.unlearned.contains(&no_gates) {
            outcome.unlearned.push(no_gates);
        }
    }
    if outcome.tables.is_empty() {
        bail!("learned nothing\n  {}", outcome.failures.join("\n  "));
    }
    Ok(outcome)
}

/// All of a program's tables, or an error. A partial table would make its missing names look
/// removed.
fn ask(program: &ProbedProgram, request: &ProbeRequest) -> Result<Vec<ProbedTable>> {
    let known = |kind: Kind| request.known.iter().filter(move |subject| subject.kind == kind);
    if program.component == KUBEADM {
        return Ok(vec![gates::of_kubeadm(&program.binary)?]);
    }
    let bytes = program.binary.bytes()?;
    let own_flags = known(Kind::Flag).filter(|flag| flag.component == program.component);
    let own_flags: Vec<&str> = own_flags.map(|flag| flag.name.trim_start_matches('-')).collect();
    let mut tables = vec![flags::table(program, &bytes, &own_flags, request.progress)?];
    if program.component == API_SERVER {
        let names: Vec<&str> = known(Kind::Gate).map(|gate| gate.name.as_str()).collect();
        tables.push(gates::of_api_server(program, &bytes, &names, request.progress)?);
        tables.push(admission_plugins(&program.help)?);
    }
    Ok(tables)
}

fn admission_plugins(help: &str) -> Result<ProbedTable> {
    let plugins = help::admission_plugins(help).context("its help lists no admission plugins")?;
    let row = |(name, on): (&str, bool)| vec![name.to_owned(), on.to_string(), "binary".to_owned()];
    Ok(ProbedTable {
        format: Format::AdmissionPlugins,
        columns: &["name", "default", "evidence"],
        rows: plugins.into_iter().map(row).collect(),
        unlearned: Vec::new(),
    })
}

fn write(table: &ProbedTable, program: &ProbedProgram, folder: &Path) -> Result<Written> {
    let release = program.release.to_string();
    let path = folder.join(format!("{}-{}-{release}.csv", table.format, program.component));
    let save = || {
        std::fs::create_dir_all(folder)?;
        let mut out = csv::Writer::from_path(&path)?;
        out.write_record(["release"].iter().chain(table.columns))?;
        for row in &table.rows {
            out.write_record([&release].into_iter().chain(row))?;
        }
        anyhow::Ok(out.flush()?)
    };
    save().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(Written {
        path: path.display().to_string(),
        format: table.format,
        release: program.release,
        component: program.component.to_owned(),
        rows: table.rows.len(),
    })
}
