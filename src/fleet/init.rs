//! A first `gates.toml`, from the versions that the files declare.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use toml::Value;

use super::declared;
use super::globs::tidy;
use super::inventory::{Id, Inventory};
use super::layout::scanner;
use super::request::Request;
use crate::model::Version;
use crate::query::Catalog;

/// The file's text and its number of clusters. Its paths are relative to `folder`. `fallback`
/// is the version to write if no file declares one.
pub fn first_config(
    folder: &Path,
    exclude: &[String],
    fallback: Option<Version>,
    catalog: &Catalog,
) -> Result<(String, usize)> {
    let request =
        Request { paths: vec![folder.to_owned()], exclude: exclude.to_vec(), ..Request::default() };
    let mut inventory = Inventory::new(request.exclusions()?);
    let ids = inventory.list(&request.paths)?;
    inventory.scan(ids.iter().copied(), &scanner(std::slice::from_ref(catalog)))?;
    inventory.keep_declarations(&catalog.coverage);
    let relative = |path: &Path| {
        let path = tidy(path);
        let path =
            path.strip_prefix(tidy(folder)).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        if path.is_empty() { ".".to_owned() } else { path }
    };
    let declaring: &[Id] = if catalog.project.profile.clusters_tell_version { &ids } else { &[] };
    let homes = declared::homes(&inventory, declaring);
    let home_paths: Vec<String> = homes.values().map(|home| relative(&home.path)).collect();
    let mut proposals = Vec::new();
    for (home, path) in homes.values().zip(&home_paths) {
        let is_inside =
            |other: &&String| *other != path && (path == "." || Path::new(other).starts_with(path));
        for own in home.groups() {
            let rivals = home.declarations.iter().map(|(_, id)| id).filter(|id| !own.contains(id));
            let rivals = rivals.map(|&id| relative(&inventory.items[id].path));
            let Some(version) = declared::oldest(&inventory, &own).map(|it| it.version) else {
                continue;
            };
            let file = PathBuf::from(relative(&inventory.items[own[0]].path));
            proposals.push(Proposal {
                name: if home.is_shared() { file.with_extension("") } else { path.into() },
                version,
                paths: vec![path.clone()],
                exclude: home_paths
                    .iter()
                    .filter(is_inside)
                    .cloned()
                    .chain(rivals)
                    .map(|it| anchored(&it))
                    .collect(),
            });
        }
    }
    let mut shared = BTreeSet::new();
    match (proposals.is_empty(), fallback) {
        (true, None) => bail!(
            "no file declares a version of {}; say what runs now with --from VERSION",
            catalog.project.name
        ),
        (true, Some(version)) => {
            proposals.push(Proposal {
                name: ".".into(),
                version,
                paths: vec![".".to_owned()],
                exclude: Vec::new(),
            });
        }
        (false, _) => {
            let (_, rest) = declared::clusters(&mut inventory, &ids)?;
            let has_usages =
                |id: &&Id| inventory.items[**id].scan.iter().any(|it| !it.files.is_empty());
            let files =
                rest.iter().filter(has_usages).map(|&id| relative(&inventory.items[id].path));
            shared.extend(files.map(|file| widest_without(&file, &home_paths)));
        }
    }
    let mut text = String::from("# The clusters that `gates check` and `gates plan` judge.\n");
    if !shared.is_empty() {
        text += "# Each was given every other folder that has a usage today. Take those from the\n# clusters that do not read them, and add any that may gain one.\n";
    }
    if !exclude.is_empty() {
        text += &format!("exclude = {}\n", Value::from(exclude.to_vec()));
    }
    for proposal in &proposals {
        text +=
            &format!("\n[[cluster]]\nname = {}\n", Value::from(proposal.short_name(&proposals)));
        text +=
            &format!("version = \"{}\"\n", proposal.version.to_string().trim_start_matches('v'));
        let paths: Vec<String> = proposal.paths.iter().chain(&shared).cloned().collect();
        text += &format!("paths = {}\n", Value::from(paths));
        if !proposal.exclude.is_empty() {
            text += &format!("exclude = {}\n", Value::from(proposal.exclude.clone()));
        }
        if !catalog.project.is_kubernetes() {
            text += &format!("project = {}\n", Value::from(catalog.project.name.as_str()));
        }
    }
    Ok((text, proposals.len()))
}

struct Proposal {
    name: PathBuf,
    version: Version,
    paths: Vec<String>,
    exclude: Vec<String>,
}

impl Proposal {
    /// The last part of its path, unless another's ends the same.
    fn short_name(&self, all: &[Self]) -> String {
        let Some(last) = self.name.file_name() else { return "default".to_owned() };
        let is_unique =
            last != "default" && all.iter().filter(|it| it.name.ends_with(last)).count() == 1;
        if is_unique { last } else { self.name.as_os_str() }.to_string_lossy().into_owned()
    }
}

/// A pattern that matches this path alone.
fn anchored(path: &str) -> String {
    format!("./{}", globset::escape(path))
}

/// The highest folder around a file that holds no cluster, else the file.
fn widest_without(file: &str, homes: &[String]) -> String {
    let is_free = |folder: &&Path| !homes.iter().any(|home| Path::new(home).starts_with(folder));
    let widest = Path::new(file).ancestors().take_while(is_free).last();
    widest.map_or_else(|| file.to_owned(), |folder| folder.to_string_lossy().into_owned())
}
