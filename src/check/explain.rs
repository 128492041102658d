//! The notes that `--explain` adds to one target's findings.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;

use super::facts::Facts;
use super::finding::{Diagnosis, Finding};
use super::rules::{Check, RULES};
use super::surroundings::ClusterFiles;
use super::target::Target;
use crate::query::Catalog;
use crate::scan::ScannedFile;

pub fn explain(files: &[&ScannedFile], target: &Target, catalog: &Catalog) -> Result<Vec<Finding>> {
    let facts = Facts::new(catalog, target.versions);
    let cluster = ClusterFiles::new(files, &catalog.project, target.is_one_cluster);
    let (name, mut notes) = (Rc::from(target.name.as_str()), Vec::new());
    for file in files {
        let mut problems = Vec::new();
        for (_, check) in RULES {
            if let Check::Explanation(check) = check {
                problems.extend(check(&file.usages, &facts, &cluster.around(&file.path, &[]))?);
            }
        }
        let mut seen = HashSet::new();
        problems.retain(|it| {
            !target.ignores(&it.subject.name)
                && seen.insert((it.site.name.start, it.subject.clone()))
        });
        problems.sort_by_key(|problem| problem.site.name.start);
        if problems.is_empty() {
            continue;
        }
        let content = file.content()?;
        let note =
            |problem| Finding::new(Diagnosis::new(problem, Some(&content), true).into(), &name);
        notes.extend(problems.into_iter().map(note));
    }
    Ok(notes)
}
