//! Which files a command line means.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::naming::is_named_as_changelog;
use crate::input::repository::{Repository, is_bare};
use crate::input::text::label;
use crate::input::tree::{Item, Tree};
use crate::input::walk::{Choice, Entry, walk};
use crate::model::upstream::{DEPENDENCY_LIST, FEATURE_LIST, METRIC_LISTS};
use crate::model::{Project, Skipped};

/// Other projects' code, with their changelogs.
const FOREIGN_FOLDERS: &str =
    "vendor _vendor vendored third_party third-party thirdparty node_modules";
/// In a checkout, these hold made-up gates, plans, or other people's files.
const IDLE_FOLDERS: &str =
    "testdata fixtures examples samples proposals enhancements keps rfcs design blog deps target";
/// A changelog under any other folder is that of a chart or a library, with versions of its own.
const CHANGELOG_FOLDERS: &str = "changelog changelogs changes doc docs documentation site website content releases release-notes releasenotes";
const CHECKOUT_SIGNS: &str = ".git go.mod pom.xml build.gradle Cargo.toml package.json Makefile";

/// One of Kubernetes' repositories, whose few useful files lie among thousands of others.
struct CheckoutLayout {
    /// It has this folder, and one of the `signs`.
    folder: &'static str,
    signs: &'static [&'static str],
    wanted: &'static [&'static str],
}

const KUBERNETES_LAYOUTS: [CheckoutLayout; 2] = [
    CheckoutLayout {
        folder: "CHANGELOG",
        signs: &["go.mod", "staging", "vendor", "hack", "test"],
        wanted: &["CHANGELOG", FEATURE_LIST, DEPENDENCY_LIST, METRIC_LISTS[0], METRIC_LISTS[1]],
    },
    CheckoutLayout {
        folder: "content/en",
        signs: &["content/en/docs"],
        wanted: &[
            "content/en/docs/reference/command-line-tools-reference/feature-gates",
            "content/en/docs/reference/instrumentation/metrics.md",
            "data/releases",
        ],
    },
];

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// Named on the command line, as opposed to met in a folder.
    pub named: bool,
    /// The root of the checkout that holds it.
    pub checkout: Option<PathBuf>,
    /// One of a checkout's pages, taken only in case it has a gate table.
    pub is_candidate: bool,
    /// The content of a bare repository's file, which is not on the disk.
    pub committed: Option<Vec<u8>>,
}

pub struct FoundInputs {
    pub inputs: Vec<Input>,
    pub skipped: Vec<Skipped>,
    /// The named folders that are checkouts or bare repositories.
    pub checkouts: Vec<PathBuf>,
}

/// Of a checkout that has the folder `product`, only that folder is looked at.
pub fn find(paths: &[PathBuf], project: &Project, product: &str) -> Result<FoundInputs> {
    let (mut roots, mut skipped) = (Vec::<PathBuf>::new(), Vec::new());
    let (mut checkouts, mut committed) = (Vec::new(), Vec::new());
    let mut on_disk = Vec::new();
    for path in paths {
        match Repository::at(path) {
            Some(_) if is_bare(path) && project.is_kubernetes() => bail!(
                "{}: a bare repository; pass --project NAME, or for Kubernetes itself name a checkout",
                label(path)
            ),
            Some(mut repository) if is_bare(path) => {
                let at_head = files_at_head(&mut repository, path, product, &mut skipped);
                committed.extend(at_head.with_context(|| label(path))?);
                checkouts.push(path.clone());
            }
            Some(_) if !product.is_empty() && path.join(product).is_dir() => {
                on_disk.push(path.join(product));
                checkouts.push(path.clone());
            }
            _ => on_disk.push(path.clone()),
        }
    }
    let found = walk(&on_disk, |entry| {
        if !entry.named && is_one_of(FOREIGN_FOLDERS, &entry.path) {
            return Choice::Skip("vendored code of other projects".to_owned());
        }
        let inside = roots.iter().rev().find_map(|root| entry.path.strip_prefix(root).ok());
        if let Some(inside) = inside
            && !project.is_kubernetes()
            && !entry.named
        {
            return choose_in_checkout(entry, inside);
        }
        let Some((taken, choice)) = as_checkout(entry, project) else { return Choice::Take };
        let reason = format!("a checkout: all but {taken}");
        skipped.push(Skipped { path: label(&entry.path), reason });
        roots.push(entry.path.clone());
        checkouts.extend(paths.iter().find(|&path| *path == entry.path).cloned());
        choice
    })?;
    skipped.extend(found.skipped);
    let input = |Entry { path, named, .. }| {
        let checkout = roots.iter().rfind(|root| !named && path.starts_with(root)).cloned();
        let is_candidate = checkout.is_some() && !project.is_kubernetes() && is_only_a_page(&path);
        Input { path, named, checkout, is_candidate, committed: None }
    };
    let inputs = found.files.into_iter().map(input).chain(committed).collect();
    Ok(FoundInputs { inputs, skipped, checkouts })
}

/// What a checkout of a bare repository would give.
fn files_at_head(
    repository: &mut Repository,
    root: &Path,
    product: &str,
    skipped: &mut Vec<Skipped>,
) -> Result<Vec<Input>> {
    let mut skip = |path: &Path, reason| skipped.push(Skipped { path: label(path), reason });
    let head = Repository::top("HEAD");
    let own = Item { id: format!("HEAD:{product}").into(), ..head.clone() };
    let (items, top) = match repository.read(&own)? {
        Some(_) => (repository.list(&own)?, root.join(product)),
        None if repository.read(&head)?.is_some() => (repository.list(&head)?, root.to_owned()),
        None => {
            skip(root, "its HEAD names no commit, so no changelog was read".to_owned());
            return Ok(Vec::new());
        }
    };
    let (mut inputs, mut pending) = (Vec::new(), vec![(PathBuf::new(), items)]);
    while let Some((folder, items)) = pending.pop() {
        for item in items.iter().filter(|item| !is_one_of(FOREIGN_FOLDERS, item.name.as_ref())) {
            let inside = folder.join(&item.name);
            let (path, is_folder) = (top.join(&inside), item.is_folder);
            let entry = Entry { path: path.clone(), real: path.clone(), named: false, is_folder };
            match choose_in_checkout(&entry, &inside) {
                Choice::Skip(reason) => skip(&path, reason),
                Choice::Leave | Choice::Only(_) => {}
                Choice::Take if is_folder => pending.push((inside, repository.list(item)?)),
                Choice::Take => match repository.read(item)? {
                    None => skip(&path, "the repository lacks its content".to_owned()),
                    committed => {
                        let (checkout, is_candidate) = (Some(top.clone()), is_only_a_page(&inside));
                        inputs.push(Input {
                            path,
                            named: false,
                            checkout,
                            is_candidate,
                            committed,
                        });
                    }
                },
            }
        }
    }
    Ok(inputs)
}

fn is_only_a_page(path: &Path) -> bool {
    !is_named_as_changelog(path) && !is_generated_list(path)
}

/// What is taken of a folder that is a checkout's root, in words and as a choice.
fn as_checkout(entry: &Entry, project: &Project) -> Option<(String, Choice)> {
    let has = |path: &&str| entry.is_folder && entry.path.join(path).exists();
    if !project.is_kubernetes() {
        let is_root = CHECKOUT_SIGNS.split(' ').any(|sign| has(&sign));
        return is_root.then(|| {
            ("its changelogs, gate references and declarations".to_owned(), Choice::Take)
        });
    }
    let fits = |layout: &&CheckoutLayout| has(&layout.folder) && layout.signs.iter().any(has);
    let layout = KUBERNETES_LAYOUTS.iter().find(fits)?;
    let wanted: Vec<&str> = layout.wanted.iter().copied().filter(has).collect();
    Some((wanted.join(", "), Choice::Only(wanted.into_iter().map(PathBuf::from).collect())))
}

/// `inside` is the entry's path from the root.
fn choose_in_checkout(entry: &Entry, inside: &Path) -> Choice {
    let path = &entry.path;
    if entry.is_folder {
        let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        return match (is_hidden || is_one_of(IDLE_FOLDERS, path), path.join(".git").exists()) {
            (true, _) => Choice::Leave,
            (_, true) => Choice::Skip("a checkout of another repository".to_owned()),
            _ => Choice::Take,
        };
    }
    let top = inside.parent().and_then(|folder| folder.iter().next());
    let is_page = path.extension().is_some_and(|it| it == "md" || it == "mdx");
    if !is_named_as_changelog(inside) {
        let is_wanted = is_page || path.ends_with("metadata.yaml") || is_generated_list(path);
        if is_wanted { Choice::Take } else { Choice::Leave }
    } else if top.is_none_or(|top| is_one_of(CHANGELOG_FOLDERS, top.as_ref())) {
        Choice::Take
    } else {
        Choice::Skip(
            "the changelog of a part, whose versions may differ; name it to import it".into(),
        )
    }
}

fn is_generated_list(path: &Path) -> bool {
    [FEATURE_LIST, METRIC_LISTS[0]]
        .iter()
        .any(|list| Path::new(list).file_name() == path.file_name())
}

fn is_one_of(names: &str, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    names.split(' ').any(|it| name.eq_ignore_ascii_case(it))
}
