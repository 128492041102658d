//! Mines every note again, so that the order of imports cannot matter: a name that one file
//! teaches is found in all the others.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::batch::Batch;
use super::declared::DeclaredNames;
use super::joining::RealMetrics;
use super::plausibility;
use crate::mine::{KnownName, Miner, StartUpMiner};
use crate::model::{
    Claim, Confidence, Convention, Details, Document, Event, KUBERNETES, Note, Project, Reach,
    Release, Skipped, Statement, Subject,
};
use crate::query::Catalog;
use crate::query::export::ClaimRow;

/// The built-in documents that no import covers again.
fn not_imported<'a>(builtin: &'a [Document], imported: &[Document]) -> Vec<&'a Document> {
    let ids: HashSet<_> = imported.iter().map(|document| &document.source.id).collect();
    builtin.iter().filter(|document| !ids.contains(&document.source.id)).collect()
}

/// What the next build should have built in: the imports, and the rest of what this one has.
pub fn with_builtin(catalog: &Catalog) -> Result<Vec<Document>> {
    let imported = catalog.imported_documents()?;
    let kept: Vec<Document> =
        not_imported(&catalog.builtin_documents()?, &imported).into_iter().cloned().collect();
    Ok([kept, imported].concat())
}

fn known_names(builtin: &[Document], imported: &[Document]) -> Vec<KnownName> {
    let references = imported.iter().filter(|document| !document.source.id.format.holds_notes());
    let mut names: HashMap<&Subject, KnownName> = HashMap::new();
    for claim in not_imported(builtin, imported)
        .into_iter()
        .chain(references)
        .flat_map(|document| &document.claims)
    {
        if claim.details().is_some() || claim.subject.kind.is_start_up() {
            continue;
        }
        let blank = || KnownName {
            subject: claim.subject.clone(),
            reference: false,
            first: None,
            last: None,
        };
        let name = names.entry(&claim.subject).or_insert_with(blank);
        if let Some(seen) = claim.observation() {
            name.reference = true;
            name.first = name.first.into_iter().chain(claim.minor()).min();
            name.last = name.last.max(if let Reach::Through(last) = seen.reach {
                Some(last)
            } else {
                claim.minor()
            });
        }
    }
    names.into_values().collect()
}

pub struct Mining<'a> {
    miner: Miner,
    start_up: StartUpMiner,
    real_metrics: RealMetrics<'a>,
    declared: DeclaredNames<'a>,
}

impl<'a> Mining<'a> {
    pub fn new(
        builtin: &'a [Document],
        imported: &'a [Document],
        project: &'a Project,
    ) -> Result<Self> {
        let mut miner = Miner::new(&known_names(builtin, imported), imported);
        if project.conventions.has(Convention::StartsAsAlpha) {
            // Most projects' notes also speak of the Kubernetes gates that they need.
            let kubernetes = Catalog::new(None, KUBERNETES)?;
            let gates = kubernetes.subjects().iter().filter(|it| it.kind.is_gate());
            miner = miner.with_first_mentions(gates.map(|gate| gate.name.clone()).collect());
        }
        Ok(Self {
            miner,
            start_up: StartUpMiner::new(builtin.iter().chain(imported)),
            real_metrics: RealMetrics::new(builtin.iter().chain(imported), project),
            declared: DeclaredNames::new(imported),
        })
    }

    /// The claims of a document's notes; `None` if it is not a document of notes.
    pub fn claims(&self, document: &Document) -> Option<Vec<Claim>> {
        if !document.source.id.format.holds_notes() {
            return None;
        }
        let release = document.source.id.release?;
        Some(document.notes.par_iter().flat_map_iter(|note| self.of_note(release, note)).collect())
    }

    fn of_note(&self, release: Release, note: &Note) -> Vec<Claim> {
        let mut claims = self.miner.claims(release, note);
        self.real_metrics.join(&mut claims);
        claims.extend(claims.iter().filter_map(former_name).collect::<Vec<_>>());
        self.declared.correct(&mut claims);
        claims.extend(self.start_up.claims(release, note));
        claims
    }
}

/// From "`Old` was renamed to `New`", which is a claim about `Old`, the claim that `New` was once
/// called `Old`.
fn former_name(claim: &Claim) -> Option<Claim> {
    let told = claim
        .event()
        .filter(|told| told.event == Event::Renamed && told.confidence == Confidence::Confident)?;
    let subject = Subject::new(claim.subject.kind, told.replacement.as_ref()?);
    let details = Details { former_names: vec![claim.subject.name.clone()], ..Details::default() };
    Some(Claim::new(subject, claim.release, claim.line, Statement::Details(details)))
}

/// What an import would find.
#[derive(Serialize)]
pub struct DryRun {
    pub claims: Vec<ClaimRow>,
    pub unmatched: Vec<Unmatched>,
    pub skipped: Vec<Skipped>,
}

/// A note that looks like a lifecycle event, but gave no claim.
#[derive(Serialize)]
pub struct Unmatched {
    pub source: String,
    pub line: u32,
    pub pr: Option<u32>,
    pub text: String,
}

pub fn dry_run(batch: Batch, catalog: &Catalog) -> Result<DryRun> {
    let mut all = catalog.imported_documents()?;
    all.retain(|stored| batch.documents.iter().all(|new| new.source.id != stored.source.id));
    let builtin = catalog.builtin_documents()?;
    let known: Vec<&Document> = builtin.iter().chain(&all).collect();
    plausibility::check(&batch.documents, &known, &catalog.project)?;
    let stored = all.len();
    all.extend(batch.documents);
    let mining = Mining::new(&builtin, &all, &catalog.project)?;
    let mut run = DryRun { claims: Vec::new(), unmatched: Vec::new(), skipped: batch.skipped };
    for document in &all[stored..] {
        let claims = mining.claims(document).unwrap_or_else(|| document.claims.clone());
        run.claims.extend(
            claims
                .iter()
                .filter_map(|claim| ClaimRow::new(&catalog.project, &document.source, claim)),
        );
        let matched: HashSet<u32> = claims.iter().map(|claim| claim.line).collect();
        let unmatched = document
            .notes
            .iter()
            .filter(|note| !matched.contains(&note.line) && mining.miner.looks_like_event(note));
        run.unmatched.extend(unmatched.map(|note| Unmatched {
            source: document.source.path.clone(),
            line: note.line,
            pr: note.pr,
            text: note.text.clone(),
        }));
    }
    Ok(run)
}
