//! One release's declarations as sources and claims.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::sources::Found;
use crate::model::{
    Claim, Details, Document, Format, Kind, Observation, Release, SourceId, Statement, Subject,
};
use crate::read::go::{Declared, Gate};

/// A source for each file, so that two files which disagree are a conflict. `origin` goes before
/// their paths. A release that declares nothing gets one source, with no claims.
pub fn of_release(found: &Found, release: Release, origin: &str) -> Vec<Document> {
    let Found { declared, has_no_gates, .. } = found;
    let id = SourceId::new(Format::Declarations, Some(release), "");
    let mut by_file: BTreeMap<&str, Vec<Claim>> = BTreeMap::new();
    for gate in &declared.gates {
        let claim = claim(gate, Kind::Gate, release);
        let written = gate.identifier.clone().unwrap_or_else(|| gate.name.clone());
        by_file.entry(&gate.path).or_default().push(Claim { written, ..claim });
    }
    // A release with no such map may keep its gates in some other way.
    let lists_all = !declared.may_lack_gates && (*has_no_gates || !by_file.is_empty());
    if by_file.is_empty() {
        by_file.insert("", Vec::new());
    }
    let document = |(path, claims)| {
        let mut document = Document::new(id.clone(), &format!("{origin}{path}"));
        document.source.covers.extend(lists_all.then_some(Kind::Gate));
        Document { claims, ..document }
    };
    by_file.into_iter().map(document).chain(dependencies(declared, release, origin)).collect()
}

/// Kubernetes' tree holds its libraries too, so its declarations make a complete table.
pub fn kubernetes_table(
    declared: &Declared,
    release: Release,
    label: &str,
) -> Result<Vec<Document>> {
    if let Some(fault) = declared.not_understood.first() {
        bail!("{label}/{fault}; a table must list every gate, so nothing was imported");
    }
    let mut gates: BTreeMap<Subject, (&Gate, Claim)> = BTreeMap::new();
    for gate in &declared.gates {
        let kind =
            if gate.path.starts_with("cmd/kubeadm/") { Kind::KubeadmGate } else { Kind::Gate };
        let claim = Claim { line: 0, ..claim(gate, kind, release) };
        let (first, known) = gates.entry(claim.subject.clone()).or_insert((gate, claim.clone()));
        if *known != claim {
            let (here, there) = ((&gate.path, gate.line), (&first.path, first.line));
            bail!(
                "{label}/{}:{}: {} has other values in {}:{}",
                here.0,
                here.1,
                gate.name,
                there.0,
                there.1
            );
        }
    }
    let mut table = Document::new(SourceId::new(Format::GateTable, Some(release), ""), label);
    table.source.covers = gates.keys().map(|subject| subject.kind).collect();
    table.source.covers.dedup();
    table.claims = gates.into_values().map(|(_, claim)| claim).collect();
    Ok([table].into_iter().chain(dependencies(declared, release, &format!("{label}/"))).collect())
}

fn claim(gate: &Gate, kind: Kind, release: Release) -> Claim {
    let seen = Observation {
        stage: gate.spec.and_then(|spec| spec.stage),
        default: gate.spec.map(|spec| spec.default),
        locked: gate.spec.map(|spec| spec.locked),
        ..Observation::default()
    };
    Claim::new(
        Subject::new(kind, &gate.name),
        Some(release),
        gate.line,
        Statement::Observation(seen),
    )
}

fn dependencies(declared: &Declared, release: Release, origin: &str) -> Vec<Document> {
    let id = SourceId::new(Format::GateDependencies, Some(release), "");
    let files = declared.dependencies.chunk_by(|a, b| a.path == b.path).map(|of_file| {
        let mut list = Document::new(id.clone(), &format!("{origin}{}", of_file[0].path));
        for gate in of_file.iter().filter(|gate| !gate.requires.is_empty()) {
            let details = Details { requires: gate.requires.clone(), ..Details::default() };
            let subject = Subject::new(Kind::Gate, &gate.name);
            list.claims.push(Claim::new(
                subject,
                Some(release),
                gate.line,
                Statement::Details(details),
            ));
        }
        list
    });
    files.collect()
}
