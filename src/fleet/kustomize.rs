//! The files and folders that a kustomization pulls in.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::globs::{or_here, tidy};
use crate::input::text;
use crate::read::value::yaml;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Each list that names files, with the keys that do so in an item that is a map.
const LISTS: [(&str, &[&str]); 8] = [
    ("resources", &[]),
    ("bases", &[]),
    ("components", &[]),
    ("patches", &["path"]),
    ("patchesStrategicMerge", &[]),
    ("patchesJson6902", &["path"]),
    ("configMapGenerator", &["files", "envs"]),
    ("helmCharts", &["valuesFile", "additionalValuesFiles"]),
];

pub enum Reference {
    /// A file, which for a folder is its kustomization; or a folder that has none.
    Local(PathBuf),
    /// With the reason.
    Unread(String),
}

pub fn is_kustomization(path: &Path) -> bool {
    path.file_name().is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
}

pub fn references(file: &Path) -> Vec<Reference> {
    let folder = file.parent().unwrap_or(Path::new(""));
    match text::load(file).and_then(|text| names(&text)) {
        Ok(names) => names.iter().map(|name| resolve(folder, name)).collect(),
        Err(error) => vec![Reference::Unread(format!("what it refers to is not known: {error:#}"))],
    }
}

fn names(text: &str) -> Result<Vec<String>> {
    fn items(value: &Value) -> &[Value] {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
    }
    let document: Value = yaml(text)?;
    let mut names = Vec::new();
    for (list, keys) in LISTS {
        for item in items(&document[list]) {
            let values = keys.iter().flat_map(|key| items(&item[key])).chain([item]);
            // A patch may be written in place, and a generator's file as `key=path`.
            let paths = values.filter_map(Value::as_str).filter(|it| !it.contains(['\n', '{']));
            names.extend(paths.map(|path| match path.split_once('=') {
                Some((_, path)) if list == "configMapGenerator" => path.to_owned(),
                _ => path.to_owned(),
            }));
        }
    }
    Ok(names)
}

fn resolve(folder: &Path, name: &str) -> Reference {
    let path = or_here(tidy(&folder.join(name)));
    if path.is_dir() {
        let own = FILE_NAMES.iter().map(|name| path.join(name)).find(|file| file.is_file());
        return Reference::Local(own.unwrap_or(path));
    } else if path.is_file() {
        return Reference::Local(path);
    }
    // A URL may hold a token, as its user or in its query.
    let address = name.split('?').next().unwrap_or(name);
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (host, rest) = address.split_at(address.find('/').unwrap_or(address.len()));
    let host = host.rsplit('@').next().unwrap_or(host);
    let is_host =
        host.trim_matches('.').contains('.') && !rest.is_empty() && !folder.join(host).exists();
    Reference::Unread(if name.contains("://") || is_host {
        format!("it refers to {host}{rest}, which is remote")
    } else {
        format!("it refers to {name}, which is not there")
    })
}
