//! Which files a command line means.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::naming::is_named_as_changelog;
use crate::input::text::label;
use crate::input::walk::{Choice, Entry, walk};
use crate::model::upstream::{FEATURE_LIST, METRIC_LISTS};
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
        wanted: &["CHANGELOG", FEATURE_LIST, METRIC_LISTS[0], METRIC_LISTS[1]],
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
}

pub struct FoundInputs {
    pub inputs: Vec<Input>,
    pub skipped: Vec<Skipped>,
}

pub fn find(paths: &[PathBuf], project: &Project) -> Result<FoundInputs> {
    let (mut roots, mut skipped) = (Vec::<PathBuf>::new(), Vec::new());
    let found = walk(paths, |entry| {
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
        choice
    })?;
    skipped.extend(found.skipped);
    let input = |Entry { path, named, .. }| {
        let checkout = roots.iter().rfind(|root| !named && path.starts_with(root)).cloned();
        let is_candidate = checkout.is_some()
            && !project.is_kubernetes()
            && !is_named_as_changelog(&path)
            && !is_generated_list(&path);
        Input { path, named, checkout, is_candidate }
    };
    Ok(FoundInputs { inputs: found.files.into_iter().map(input).collect(), skipped })
}

/// What is taken of a folder that is a checkout's root, in words and as a choice.
fn as_checkout(entry: &Entry, project: &Project) -> Option<(String, Choice)> {
    let has = |path: &&str| entry.is_folder && entry.path.join(path).exists();
    if !project.is_kubernetes() {
        let is_root = CHECKOUT_SIGNS.split(' ').any(|sign| has(&sign));
        return is_root.then(|| ("its changelogs and gate references".to_owned(), Choice::Take));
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
