//! Changes the database, in one transaction: sources go in or out, and all that follows from them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail};

use super::batch::Batch;
use super::plausibility;
use super::resolving::Mined;
use super::summary::Summary;
use crate::model::{Calendar, Claim, Coverage, Document, KUBERNETES, Project, Source, SourceId};
use crate::parallel::{beside, drop_aside};
use crate::store::{Database, SourceKey, builtin};

pub struct Destination<'a> {
    pub database: &'a Path,
    pub project: &'a Project,
    /// Whether a database that this creates starts from the built-in facts.
    pub with_builtin: bool,
}

/// One project's imported documents while they are being changed.
struct Imports<'a> {
    database: &'a Database,
    project: &'a Project,
    builtin: Vec<Document>,
    documents: Vec<Document>,
    /// The database row of each of `documents`; `None` until it is saved.
    keys: Vec<Option<SourceKey>>,
    changed: bool,
}

pub fn apply(batch: Batch, target: &Destination<'_>) -> Result<Summary> {
    Database::write(target.database, target.with_builtin, |database| save(batch, target, database))
}

fn save(batch: Batch, target: &Destination<'_>, database: &Database) -> Result<Summary> {
    let name = &target.project.name;
    database.save_project(name, target.project.repository.as_deref().or(batch.repository()))?;
    if let Some(conventions) = &batch.conventions {
        database.save_conventions(name, conventions)?;
    }
    let project = &stored_project(database, target.project)?;
    let mut summary = Summary {
        database: target.database.display().to_string(),
        project: project.name.clone(),
        conventions: project.conventions.to_string(),
        files: batch.files,
        tags: batch.tags,
        unchanged_files: batch.unchanged_files,
        skipped: batch.skipped,
        ..Summary::default()
    };
    if !project.is_kubernetes() && database.builtin_is_stale()? {
        Imports::open(database, &Project::new(KUBERNETES, None))?.settle()?;
    }
    let mut imports = Imports::open(database, project)?;
    imports.changed = batch.conventions.is_some();
    let known: Vec<&Document> = imports.builtin.iter().chain(&imports.documents).collect();
    plausibility::check(&batch.documents, &known, project)?;
    let before = imports.coverage()?.0;
    let ids: HashSet<SourceId> =
        batch.documents.iter().map(|document| document.source.id.clone()).collect();
    imports.take_in(batch.documents, &mut summary)?;
    imports.settle()?;
    batch.downloads.iter().try_for_each(|download| database.save_download(download))?;
    let after = imports.coverage()?.0;
    summary.count(imports.documents.iter().filter(|document| ids.contains(&document.source.id)));
    summary.compare(&before, &after);
    drop_aside((imports.builtin, imports.documents));
    Ok(summary)
}

/// Removes the imported sources that `matches` picks, and returns them.
pub fn forget(target: &Destination<'_>, matches: impl Fn(&Source) -> bool) -> Result<Vec<Source>> {
    Database::write(target.database, target.with_builtin, |database| {
        let project = stored_project(database, target.project)?;
        let mut imports = Imports::open(database, &project)?;
        let gone = imports.remove(matches)?;
        if gone.is_empty() {
            bail!(
                "no imported source matches; `gates sources --all` lists them, and built-in facts cannot be forgotten"
            );
        }
        imports.settle()?;
        if imports.documents.is_empty() && imports.builtin.is_empty() {
            database.delete_project(&target.project.name)?;
        }
        Ok(gone)
    })
}

/// The project with the repository and the conventions that imports gave it.
fn stored_project(database: &Database, project: &Project) -> Result<Project> {
    Ok(database.projects()?.remove(&project.name).unwrap_or_else(|| project.clone()))
}

/// A changelog that was just read has not been mined yet, so its claims are not compared.
fn same_content(stored: &Document, new: &Document) -> bool {
    stored.source == new.source
        && stored.notes == new.notes
        && stored.dates == new.dates
        && stored.rows == new.rows
        && (new.source.id.format.holds_notes() || stored.claims == new.claims)
}

impl<'a> Imports<'a> {
    fn open(database: &'a Database, project: &'a Project) -> Result<Self> {
        database.save_project(&project.name, project.repository.as_deref())?;
        let builtin = if project.is_kubernetes() && database.uses_builtin()? {
            builtin::documents()?
        } else {
            Vec::new()
        };
        let (keys, documents) = database
            .documents(&project.name)?
            .into_iter()
            .map(|(key, document)| (Some(key), document))
            .unzip();
        Ok(Self { database, project, builtin, documents, keys, changed: false })
    }

    fn remove(&mut self, matches: impl Fn(&Source) -> bool) -> Result<Vec<Source>> {
        let entries = self.keys.drain(..).zip(self.documents.drain(..));
        let (gone, kept): (Vec<_>, Vec<_>) =
            entries.partition(|(_, document)| matches(&document.source));
        (self.keys, self.documents) = kept.into_iter().unzip();
        gone.iter()
            .filter_map(|(key, _)| *key)
            .try_for_each(|key| self.database.delete_source(key))?;
        self.changed |= !gone.is_empty();
        Ok(gone.into_iter().map(|(_, document)| document.source).collect())
    }

    fn take_in(&mut self, documents: Vec<Document>, summary: &mut Summary) -> Result<()> {
        let mut incoming: BTreeMap<SourceId, Vec<Document>> = BTreeMap::new();
        for document in documents {
            incoming.entry(document.source.id.clone()).or_default().push(document);
        }
        let mut stored: BTreeMap<&SourceId, Vec<&Document>> = BTreeMap::new();
        for document in &self.documents {
            stored.entry(&document.source.id).or_default().push(document);
        }
        incoming.retain(|id, copies| {
            // Keep one of identical files. Sorting first picks the same one in any order of
            // arguments.
            copies.sort_by(|a, b| a.source.cmp(&b.source));
            copies.dedup_by(|a, b| {
                (&a.notes, &a.claims, &a.dates, &a.rows) == (&b.notes, &b.claims, &b.dates, &b.rows)
            });
            let unchanged = |old: &[&Document]| {
                old.len() == copies.len()
                    && old.iter().zip(copies.iter()).all(|(old, new)| same_content(old, new))
            };
            match stored.get(id) {
                Some(old) if unchanged(old) => {
                    summary.unchanged += 1;
                    return false;
                }
                Some(_) => summary.replaced.push(id.to_string()),
                None => summary.added += 1,
            }
            true
        });
        self.remove(|source| incoming.contains_key(&source.id))?;
        self.changed |= !incoming.is_empty();
        self.documents.extend(incoming.into_values().flatten());
        self.keys.resize(self.documents.len(), None);
        Ok(())
    }

    fn coverage(&self) -> Result<(Coverage, Calendar)> {
        let mut schedules: Vec<&Document> =
            self.documents.iter().filter(|document| !document.dates.is_empty()).collect();
        schedules.sort_by_key(|document| &document.source);
        let imported = schedules.iter().flat_map(|document| document.dates.iter().copied());
        let calendar = builtin::dates_for(self.project)?.into_iter().chain(imported).collect();
        let sources = self.builtin.iter().chain(&self.documents).map(|it| &it.source);
        Ok((Coverage::new(sources, &calendar), calendar))
    }

    /// Mines, resolves and saves. Writes nothing when nothing differs.
    /// The connection cannot leave this thread, so it writes here while other threads mine and
    /// resolve.
    fn settle(&mut self) -> Result<()> {
        let (coverage, calendar) = self.coverage()?;
        let (database, project) = (self.database, self.project);
        let stale_builtin = project.is_kubernetes() && database.builtin_is_stale()?;
        let is_outdated =
            self.changed || stale_builtin || !database.has_current_pack(&project.name)?;
        let (builtin, documents) = (&self.builtin, &self.documents);
        let (resolved, saved) = beside(
            || {
                let mined = Mined::new([builtin, documents], &coverage, project)?;
                anyhow::Ok((mined.uncited_timelines(), mined))
            },
            || {
                if stale_builtin {
                    database.replace_builtin(builtin)?;
                }
                save_new(database, project, documents, &mut self.keys)
            },
        );
        let (mut timelines, mined) = saved.and(resolved)?;

        let fill_views =
            || database.replace_resolved(&project.name, &coverage, &calendar, &timelines);
        let ((cited, start_up), saved) = beside(
            || rayon::join(|| mined.cite(&timelines), || mined.start_up_timelines()),
            || if is_outdated { fill_views() } else { Ok(()) },
        );
        saved?;
        let claims = mined.into_claims(cited.claims);
        let is_mined_otherwise = self.replace_claims(claims)?;
        match (is_outdated, is_mined_otherwise) {
            (false, false) => return Ok(()),
            (false, true) => fill_views()?,
            (true, _) => {}
        }

        for gate in cited.gates {
            database.update_citations(&project.name, &gate)?;
            if let Ok(position) = timelines.binary_search_by(|it| it.subject.cmp(&gate.subject)) {
                timelines[position] = gate;
            }
        }
        timelines.extend(start_up);
        database.replace_pack(&project.name, coverage, &timelines)?;
        drop_aside(timelines);
        Ok(())
    }

    /// Saves the mined claims that differ from the stored ones, and says whether any did.
    fn replace_claims(&mut self, mined: Vec<Option<Vec<Claim>>>) -> Result<bool> {
        let mut any_differ = false;
        for ((key, document), claims) in
            self.keys.iter().flatten().zip(&mut self.documents).zip(mined)
        {
            if let Some(claims) = claims.filter(|claims| *claims != document.claims) {
                self.database.replace_claims(*key, &claims)?;
                (document.claims, any_differ) = (claims, true);
            }
        }
        Ok(any_differ)
    }
}

/// Saves the documents that have no row yet.
fn save_new(
    database: &Database,
    project: &Project,
    documents: &[Document],
    keys: &mut [Option<SourceKey>],
) -> Result<()> {
    for (key, document) in keys.iter_mut().zip(documents).filter(|(key, _)| key.is_none()) {
        *key = Some(database.save_document(&project.name, document)?);
    }
    Ok(())
}
