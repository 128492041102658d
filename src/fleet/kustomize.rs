//! The files and folders that a kustomization pulls in.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::globs::{or_here, tidy};
use crate::input::text;
use crate::read::value::yaml;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Lists whose items are paths, or maps with paths under [`PATH_KEYS`] and [`SOURCE_KEYS`].
const LISTS: [&str; 10] = [
    "resources",
    "bases",
    "components",
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "replacements",
    "configMapGenerator",
    "secretGenerator",
    "helmCharts",
];

/// Lists of plugins' configurations. Each is a file or a text in place, and names files in turn.
const PLUGIN_LISTS: [&str; 2] = ["generators", "transformers"];

const PATH_KEYS: [&str; 6] =
    ["path", "paths", "env", "envs", "valuesFile", "additionalValuesFiles"];

/// Keys whose paths may be written `key=path`.
const SOURCE_KEYS: [&str; 1] = ["files"];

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
    let read = || -> Result<Value> { yaml(&text::load(file)?) };
    match read() {
        Ok(kustomization) => of_kustomization(folder, &kustomization),
        Err(error) => vec![Reference::Unread(format!("what it refers to is not known: {error:#}"))],
    }
}

fn of_kustomization(folder: &Path, kustomization: &Value) -> Vec<Reference> {
    let listed = LISTS.iter().flat_map(|list| items(&kustomization[list]));
    let mut found: Vec<Reference> = listed.flat_map(paths).map(|it| resolve(folder, it)).collect();
    let home = &kustomization["helmGlobals"]["chartHome"];
    found.extend(items(&kustomization["helmCharts"]).iter().flat_map(|it| chart(folder, home, it)));
    let plugins = PLUGIN_LISTS.iter().flat_map(|list| items(&kustomization[list]));
    for plugin in plugins.filter_map(Value::as_str) {
        if is_in_place(plugin) {
            found.extend(of_plugins(folder, plugin));
            continue;
        }
        let reference = resolve(folder, plugin);
        // The scan tells of a file that cannot be loaded.
        if let Reference::Local(file) = &reference
            && let Ok(text) = text::load(file)
        {
            found.extend(of_plugins(folder, &text));
        }
        found.push(reference);
    }
    found
}

/// A plugin's paths are relative to the kustomization, wherever its configuration is.
fn of_plugins(folder: &Path, text: &str) -> Vec<Reference> {
    let mut found = Vec::new();
    for plugin in text.split("\n---").filter_map(|document| yaml::<Value>(document).ok()) {
        found.extend(paths(&plugin).map(|path| resolve(folder, path)));
        if plugin["kind"] == "HelmChartInflationGenerator" {
            found.extend(chart(folder, &plugin["chartHome"], &plugin));
        }
    }
    found
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn paths(item: &Value) -> impl Iterator<Item = &str> {
    let under = |key: &&str| items(&item[*key]).iter().filter_map(Value::as_str);
    let sources = SOURCE_KEYS.iter().flat_map(under);
    let sources = sources.map(|source| source.split_once('=').map_or(source, |(_, path)| path));
    let all = item.as_str().into_iter().chain(PATH_KEYS.iter().flat_map(under)).chain(sources);
    all.filter(|path| !is_in_place(path))
}

/// A patch or a plugin's configuration may stand where its path would.
fn is_in_place(text: &str) -> bool {
    text.trim().contains('\n') || text.starts_with(['{', '['])
}

/// kustomize takes a chart from its home if it is there, and else pulls it from its `repo`.
fn chart(folder: &Path, home: &Value, chart: &Value) -> Option<Reference> {
    let (home, name) = (home.as_str().unwrap_or("charts"), chart["name"].as_str()?);
    let pulled = chart["version"].as_str().map(|version| format!("{name}-{version}/{name}"));
    let mut places = pulled.into_iter().chain([name.to_owned()]);
    let local =
        places.find_map(|it| Some(tidy(&folder.join(home).join(it))).filter(|it| it.is_dir()));
    Some(match local {
        Some(path) => Reference::Local(path),
        None if chart["repo"].is_string() => {
            Reference::Unread(format!("it refers to the chart {name}, which is remote"))
        }
        None => Reference::Unread(format!("it refers to {home}/{name}, which is not there")),
    })
}

fn resolve(folder: &Path, name: &str) -> Reference {
    let path = or_here(tidy(&folder.join(name)));
    if path.is_dir() {
        let own = FILE_NAMES.iter().map(|name| path.join(name)).find(|file| file.is_file());
        return Reference::Local(own.unwrap_or(path));
    } else if path.is_file() {
        return Reference::Local(path);
    }
    let Some(address) = without_secrets(name) else {
        return Reference::Unread("it refers to an address, which is remote".to_owned());
    };
    let is_host = |(first, _): (&str, &str)| {
        first.trim_matches('.').contains('.') && !folder.join(first).exists()
    };
    let is_remote = name.contains("://") || address.split_once('/').is_some_and(is_host);
    let why = if is_remote { "remote" } else { "not there" };
    Reference::Unread(format!("it refers to {address}, which is {why}"))
}

/// The host and the path. A password ends at the last `@` and a query starts at the first `?`,
/// and either may hold the other's sign. Then nothing is known to be safe to print.
fn without_secrets(url: &str) -> Option<&str> {
    let after_scheme = url.find("://").map_or(0, |at| at + "://".len());
    let start = url.rfind('@').map_or(after_scheme, |at| at + 1);
    url.get(start..url.find(['?', '#']).unwrap_or(url.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_password_or_a_query_is_printed() {
        for secret in ["s3", "s3/s3", "s3?s3", "s3@s3", "s3#s3", "s3://s3", "s3{s3=s3", "s3@s3/s3?"]
        {
            for url in [
                format!("https://me:{secret}@example.test/repo?ref=v1"),
                format!("me:{secret}@example.test/repo"),
                format!("https://example.test/repo?token={secret}"),
            ] {
                let found = of_kustomization(Path::new(""), &serde_json::json!({"bases": [url]}));
                let [Reference::Unread(reason)] = &found[..] else { panic!("{url}") };
                assert!(reason.ends_with("remote") && !reason.contains("s3"), "{url}: {reason}");
            }
        }
    }
}
