//! Which of a repository's tags are releases, and what each of them declares.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use regex::Regex;

use super::documents;
use super::sources::GoSources;
use crate::import::batch::Batch;
use crate::input::repository::{Repository, Tag};
use crate::model::{Document, Format, Release, ReleaseDates};
use crate::regexes::pattern;

#[derive(Default)]
pub struct Tagging {
    /// From `--tag-prefix`.
    pub prefix: String,
    /// What earlier imports of the project saved.
    pub stored: Vec<Document>,
}

/// A tag is a prefix, then a final version: `autoscaler-` and `v1.2.3`.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.*?)v?([0-9]+\.[0-9]+\.[0-9]+)(?:\+[0-9A-Za-z.-]+)?$"));

/// The folder that a product with this prefix would have to itself: `api` for `api/v`.
pub fn product_folder(prefix: &str) -> &str {
    let bare = ["/v", "-v", "_v"].iter().find_map(|ending| prefix.strip_suffix(ending));
    bare.unwrap_or(prefix).trim_end_matches(['/', '-', '_', '@'])
}

pub fn read_tags(
    repository: &mut Repository,
    tagging: &Tagging,
    progress: &ProgressBar,
) -> Result<Batch> {
    let mut batch = Batch::default();
    let all = repository.tags()?;
    if repository.is_shallow()? {
        batch.warnings.push(
            "a shallow clone, which may lack releases; `git fetch --unshallow --tags` gets them"
                .into(),
        );
    }
    let tags = chosen(&all, &tagging.prefix);
    if tags.is_empty() {
        batch.warnings.push(why_none(&all, &tagging.prefix));
        return Ok(batch);
    }
    progress.inc_length(tags.len() as u64);
    let mut sources = GoSources::new(repository)?;
    let mut faults: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let mut incomplete = Vec::new();
    for (&release, tag) in tags.iter().inspect(|_| progress.inc(1)) {
        let earlier = stored(tag, &tagging.stored);
        if !earlier.is_empty() {
            batch.documents.extend(earlier);
            continue;
        }
        let found =
            sources.read(&Repository::top(&tag.target), product_folder(&tagging.prefix), None);
        let found = found.with_context(|| format!("at {}", tag.name))?;
        let mut documents = documents::of_release(&found, release, &format!("{}:", tag.name));
        if !release.is_patch() {
            let version = release.minor;
            documents[0].dates.push(ReleaseDates {
                version,
                released: tag.date,
                end_of_life: None,
            });
        }
        let follows_declarations = batch.documents.iter().any(|it| !it.claims.is_empty());
        let lists_all = !documents[0].source.covers.is_empty();
        // A tag that gets a warning is left unmarked, so that the next import warns again.
        if !lists_all && (found.declared.may_lack_gates || follows_declarations) {
            incomplete.push(tag.name.as_str());
        } else if found.declared.not_understood.is_empty() {
            documents.iter_mut().for_each(|it| it.source.title = Some(tag.target.clone()));
        }
        for fault in found.declared.not_understood {
            faults.entry(fault).or_default().push(&tag.name);
        }
        batch.documents.extend(documents);
        batch.tags += 1;
    }
    batch.warnings.extend(faults.iter().map(|(fault, tags)| format!("{}: {fault}", at(tags))));
    if batch.documents.iter().all(|document| document.claims.is_empty()) {
        batch.documents.clear();
        batch
            .warnings
            .push("no tag declares a gate in a Go map of FeatureSpec or VersionedSpecs".into());
    } else if !incomplete.is_empty() {
        let tags = at(&incomplete);
        batch
            .warnings
            .push(format!("{tags}: not every gate could be read, so no removal is known"));
    }
    Ok(batch)
}

/// Each minor's first release, which is x.y.0 if that has a tag, and its newest.
fn chosen<'t>(all: &'t [Tag], prefix: &str) -> BTreeMap<Release, &'t Tag> {
    let release = |tag: &'t Tag| {
        let parts = TAG.captures(tag.name.strip_prefix(prefix)?)?;
        let is_own = ["", "/", "-"].contains(&&parts[1]);
        Some((parts[2].parse().ok().filter(|_| is_own)?, tag))
    };
    let releases: BTreeMap<Release, &Tag> = all.iter().filter_map(release).collect();
    let releases = Vec::from_iter(releases);
    let minors = releases.chunk_by(|a, b| a.0.minor == b.0.minor);
    minors.flat_map(|patches| [patches[0], patches[patches.len() - 1]]).collect()
}

/// What an earlier import read at this very tag.
fn stored(tag: &Tag, documents: &[Document]) -> Vec<Document> {
    let is_of_tag = |it: &&Document| {
        matches!(it.source.id.format, Format::Declarations | Format::GateDependencies)
            && it.source.title.as_ref() == Some(&tag.target)
            && it.source.path.split(':').next() == Some(&tag.name)
    };
    documents.iter().filter(is_of_tag).cloned().collect()
}

fn why_none(all: &[Tag], prefix: &str) -> String {
    if all.is_empty() {
        return "it has no tags, so no declarations were read; `git fetch --tags` may get them"
            .into();
    }
    let prefix_of = |tag: &Tag| Some(format!("{:?}", &TAG.captures(&tag.name)?[1]));
    let others: BTreeSet<String> = all.iter().filter_map(prefix_of).collect();
    let mut message = format!("no tag is named like {prefix}v1.2.3, so no declarations were read");
    if !others.is_empty() {
        let some: Vec<String> = others.into_iter().take(8).collect();
        message += &format!("; --tag-prefix could be {}", some.join(", "));
    }
    message
}

fn at(tags: &[&str]) -> String {
    match tags {
        [first, .., last] => format!("at {} tags from {first} to {last}", tags.len()),
        _ => format!("at {}", tags.concat()),
    }
}
