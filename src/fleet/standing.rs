//! Which declarations count: not those of tooling, and not a default that another file overrides.

use std::path::{Path, PathBuf};

use super::declaration::{Declared, Role, Weight, original_of_example};
use super::globs::tidy;
use super::inventory::{Id, Inventory};
use super::words::WORDS;
use crate::check::Stated;
use crate::input::text::{self, label};
use crate::scan::Place;
use crate::scan::owner::words::{squash, words};
use crate::scan::syntax::detect::Language;
use crate::scan::vocabulary::WordList;

/// A declaration, with its file.
#[derive(Clone)]
pub struct Statement {
    pub id: Id,
    pub path: PathBuf,
    pub declared: Declared,
    /// The folders below the given path, and the file's name without its ending.
    pub parts: Vec<String>,
    /// It is in a module, a role's defaults or a chart.
    is_reusable: bool,
    /// It counts only if nothing else does, as an example's.
    is_last_resort: bool,
}

impl Statement {
    pub fn stated(&self) -> Stated {
        let place = Place::on_line(&label(&self.path), self.declared.line);
        Stated { version: self.declared.version, place }
    }

    fn folders(&self) -> &[String] {
        &self.parts[..self.parts.len() - 1]
    }

    fn is_tooling(&self) -> bool {
        let name = &self.parts[self.parts.len() - 1];
        let is_hidden = |part: &String| part.starts_with('.') && !part.starts_with(".env");
        self.parts.iter().any(is_hidden)
            || self.folders().iter().any(|folder| names(&WORDS.folders.tooling, folder))
            || names(&WORDS.files.tooling, name)
            || name.ends_with("_test")
            || name.starts_with("test_")
            || name.ends_with(".test")
            || name.ends_with("-ci")
    }

    /// `test/` is a cluster beside `prod/` or in `clusters/`, and tooling elsewhere.
    fn is_for_tests(&self, all: &[Self]) -> bool {
        let is_stage = |part: &String| WORDS.folders.stages.has(part);
        let Some(at) = self.parts.iter().position(is_stage) else { return false };
        let is_twin = |other: &Self| {
            other.parts.len() == self.parts.len()
                && !is_stage(&other.parts[at])
                && (0..self.parts.len()).all(|it| it == at || other.parts[it] == self.parts[it])
        };
        !self.parts[..at].iter().any(|folder| WORDS.folders.fleets.has(folder))
            && !all.iter().any(is_twin)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// `has_default` tells whether a statement's folder, or one above it, has a default for it.
    fn is_overridden(&self, stated: &[Self], has_default: impl Fn(&Self) -> bool) -> bool {
        let reaches = |other: &Self| {
            let is_loose_input = || label(&other.path).contains(".tfvars") && !has_default(other);
            other.path.starts_with(self.folder())
                || self.is_terraform() && (is_loose_input() || other.calls(self.folder()))
        };
        let overrides = |other: &Self| {
            self.is_reusable || other.declared.key == self.declared.key && reaches(other)
        };
        self.declared.weight == Weight::Default && stated.iter().any(overrides)
    }

    /// Whether its file uses the folder as a Terraform module: `source = "../eks"`.
    fn calls(&self, module: &Path) -> bool {
        let is_module =
            |quoted: &str| quoted.starts_with('.') && tidy(&self.folder().join(quoted)) == module;
        self.is_terraform() && text::load(&self.path).is_ok_and(|it| it.split('"').any(is_module))
    }

    fn is_terraform(&self) -> bool {
        Language::of_name(&label(&self.path)) == Some(Language::Hcl)
    }

    /// It is the image of kind or k3d.
    pub fn is_local(&self) -> bool {
        WORDS.images.test_nodes.iter().any(|image| squash(image) == self.declared.key)
    }

    /// Whether it can be a cluster's own version.
    pub fn is_of_a_cluster(&self) -> bool {
        matches!(self.declared.role, Role::ControlPlane | Role::Kubelet)
    }
}

fn names(list: &WordList, part: &str) -> bool {
    list.has(part) || words(part).iter().any(|word| list.has(word))
}

/// What these items declare. `roots` are the paths that the user gave: only the folders below
/// them can mark a file as tooling.
pub fn statements(inventory: &Inventory, ids: &[Id], roots: &[PathBuf]) -> Vec<Statement> {
    let mut all: Vec<Statement> =
        ids.iter().flat_map(|&id| of_file(inventory, id, roots)).collect();
    all.retain(|it| !it.is_tooling());
    let for_tests: Vec<bool> = all.iter().map(|it| it.is_for_tests(&all)).collect();
    let mut for_tests = for_tests.into_iter();
    all.retain_mut(|it| {
        let is_for_tests = for_tests.next() == Some(true);
        it.is_last_resort |= is_for_tests;
        !is_for_tests || it.is_terraform()
    });
    let has_better = all.iter().any(|it| it.is_of_a_cluster() && !it.is_last_resort);
    all.retain(|it| !(it.is_last_resort && has_better));
    let is_stated = |it: &&Statement| {
        it.declared.weight == Weight::Stated
            && it.declared.role == Role::ControlPlane
            && !it.is_local()
    };
    let stated: Vec<Statement> = all.iter().filter(is_stated).cloned().collect();
    let defaults: Vec<Statement> =
        all.iter().filter(|it| it.declared.weight == Weight::Default).cloned().collect();
    let has_default = |it: &Statement| {
        let mut around = defaults.iter().filter(|default| it.path.starts_with(default.folder()));
        around.any(|default| default.declared.key == it.declared.key)
    };
    all.retain(|it| !it.is_overridden(&stated, has_default));
    all
}

fn of_file(inventory: &Inventory, id: Id, roots: &[PathBuf]) -> Vec<Statement> {
    let item = &inventory.items[id];
    if item.declared.versions.is_empty() {
        return Vec::new();
    }
    let path = tidy(&item.path);
    let below = roots.iter().filter_map(|root| path.strip_prefix(tidy(root)).ok());
    let below = below.min_by_key(|rest| rest.as_os_str().len()).unwrap_or(Path::new(""));
    let folders = below.parent().into_iter().flatten().filter(|part| *part != "..");
    let parts = folders.chain(path.file_stem()).map(|it| it.to_string_lossy().to_lowercase());
    let parts: Vec<String> = parts.collect();
    let around = path.ancestors().skip(1).take(parts.len());
    let charts = around.filter(|folder| folder.join("Chart.yaml").is_file()).count();
    // A chart inside a chart is somebody else's.
    if parts.is_empty() || charts > 1 {
        return Vec::new();
    }
    let is_reusable = charts == 1 || parts.iter().any(|part| WORDS.folders.reusable.has(part));
    let is_example = parts.iter().any(|part| names(&WORDS.folders.examples, part))
        || original_of_example(&label(&path)).is_some();
    let most = if is_reusable { Weight::Default } else { Weight::Stated };
    let statement = |declared: &Declared| Statement {
        id,
        path: path.clone(),
        declared: Declared { weight: declared.weight.min(most), ..declared.clone() },
        parts: parts.clone(),
        is_reusable,
        is_last_resort: is_example || declared.weight == Weight::Hint,
    };
    item.declared.versions.iter().map(statement).collect()
}

/// Those that give the cluster's own version: the control plane's before a kubelet's, and a
/// stated one before a default. The oldest comes first.
pub fn decisive<'s>(all: impl IntoIterator<Item = &'s Statement>) -> Vec<&'s Statement> {
    let rank = |it: &Statement| {
        let Declared { weight, role, .. } = it.declared;
        (weight > Weight::Hint, role == Role::ControlPlane, weight)
    };
    let mut all: Vec<&Statement> = all.into_iter().filter(|it| it.is_of_a_cluster()).collect();
    let best = all.iter().map(|it| rank(it)).max();
    all.retain(|it| Some(rank(it)) == best);
    all.sort_by_key(|it| it.declared.version);
    all
}
