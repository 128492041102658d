//! The Helm chart that a file belongs to, and what Helm makes of the file.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::Regex;
use serde_json::Value;

use super::syntax::condition::Minors;
use super::syntax::{self, Syntax, Text, template};
use super::usage::Usages;
use crate::input::span::Span;
use crate::regexes::pattern;

/// Larger values are not read, and so decide no condition.
const MAX_BYTES: usize = 2 << 20;

/// Where a chart's files are: on disk, or in an archive.
pub struct Files<'f> {
    pub load: &'f dyn Fn(&str) -> Option<String>,
    /// The paths of the files under a folder.
    pub list: &'f dyn Fn(&str) -> Vec<String>,
}

/// By its folder, which is empty or ends in a slash. Each is read when it is first asked for.
#[derive(Default)]
pub struct Charts(Mutex<HashMap<String, Arc<OnceLock<Arc<Chart>>>>>);

struct Chart {
    root: String,
    /// Its own, under those of the charts around it.
    values: Arc<Value>,
    parent: Option<Arc<Chart>>,
    /// A parent's `condition` or `tags` leave it out.
    is_disabled: bool,
    helmignore: Gitignore,
}

impl Charts {
    /// Null when the file is no chart's template.
    pub fn values(&self, path: &str, files: &Files) -> Arc<Value> {
        root_of_template(path).map(|root| self.at(root, files).values.clone()).unwrap_or_default()
    }

    /// Drops or marks the usages that Helm would not put out.
    pub fn apply(&self, path: &str, text: &str, mut usages: Usages, files: &Files) -> Usages {
        let of_values = path.strip_suffix("values.yaml").filter(|root| is_folder(root));
        let root = root_of_template(path).or(of_values).filter(|_| !usages.is_empty());
        let Some(chart) = root.map(|root| self.at(root, files)) else { return usages };
        if of_values.is_none() && chart.ignores(path) {
            return Usages::default();
        }
        let uses = of_values.map(|root| uses_of_values(root, text, files)).unwrap_or_default();
        usages.visit(|site| {
            let own = uses.iter().filter(|(span, _)| span.contains(&site.name.start));
            let absent = own.map(|(_, absent)| *absent).reduce(Minors::and);
            site.absent_in = site.absent_in.or(absent.unwrap_or_default());
            site.conditional |= chart.is_disabled;
        });
        usages
    }

    fn at(&self, root: &str, files: &Files) -> Arc<Chart> {
        let mut charts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let chart = charts.entry(root.to_owned()).or_default().clone();
        drop(charts);
        chart.get_or_init(|| Arc::new(self.read(root, files))).clone()
    }

    fn read(&self, root: &str, files: &Files) -> Chart {
        let yaml = |root: &str, name: &str| -> Value {
            let text = (files.load)(&format!("{root}{name}")).filter(|it| it.len() <= MAX_BYTES);
            text.and_then(|text| serde_saphyr::from_str(&text).ok()).unwrap_or_default()
        };
        let outer = root_of_parent(root).map(|outer| (outer, yaml(outer, "Chart.yaml")));
        let (mut values, mut parent, mut is_disabled) = (yaml(root, "values.yaml"), None, false);
        if let Some((outer, manifest)) = outer.filter(|(_, manifest)| manifest.is_object()) {
            let (name, outer) = (yaml(root, "Chart.yaml")["name"].take(), self.at(outer, files));
            let listed = manifest["dependencies"].as_array().into_iter().flatten();
            let unlisted = serde_json::json!({"name": name});
            // A chart may be used several times, under aliases. One that is on decides.
            let uses =
                listed.filter(|it| it["name"] == name).map(|it| under(&outer.values, it, &values));
            let used = uses.min_by_key(|(_, is_on)| !is_on);
            let (merged, is_on) = used.unwrap_or_else(|| under(&outer.values, &unlisted, &values));
            (values, is_disabled, parent) = (merged, outer.is_disabled || !is_on, Some(outer));
        }
        let mut rules = GitignoreBuilder::new("");
        for line in (files.load)(&format!("{root}.helmignore")).unwrap_or_default().lines() {
            // A pattern that cannot be read hides nothing.
            let _ = rules.add_line(None, line);
        }
        let helmignore = rules.build().unwrap_or_else(|_| Gitignore::empty());
        Chart { root: root.to_owned(), values: values.into(), parent, is_disabled, helmignore }
    }
}

impl Chart {
    fn ignores(&self, path: &str) -> bool {
        let inside = path[self.root.len()..].trim_start_matches(['/', '\\']);
        self.helmignore.matched_path_or_any_parents(inside, false).is_ignore()
            || self.parent.as_ref().is_some_and(|parent| parent.ignores(path))
    }
}

fn is_folder(start: &str) -> bool {
    start.is_empty() || start.ends_with(['/', '\\'])
}

/// What comes before the last folder of this name, and what comes after.
fn around<'p>(path: &'p str, folder: &str) -> Option<(&'p str, &'p str)> {
    let mut parts =
        path.rmatch_indices(folder).map(|(at, _)| (&path[..at], &path[at + folder.len()..]));
    parts.find(|(before, after)| is_folder(before) && after.starts_with(['/', '\\']))
}

fn root_of_template(path: &str) -> Option<&str> {
    Some(around(path, "templates")?.0)
}

/// `a/` for `a/charts/b/`, and for `a/charts/b-1.0.tgz!/b/`.
fn root_of_parent(root: &str) -> Option<&str> {
    let (parent, rest) = around(root, "charts")?;
    let depth = rest.replace("!/", "").matches(['/', '\\']).count();
    (depth == 2).then_some(parent)
}

/// A dependency's values as its parent sets them, and whether it is on.
fn under(parent: &Value, dependency: &Value, own: &Value) -> (Value, bool) {
    let key = dependency["alias"].as_str().or(dependency["name"].as_str()).unwrap_or_default();
    let mut values = own.clone();
    lay_over(&mut values, &parent[key]);
    if let Some(global) = parent.get("global") {
        lay_over(&mut values, &serde_json::json!({"global": global}));
    }
    let switch = |path: &str| {
        let inner = path.strip_prefix(key).and_then(|rest| rest.strip_prefix('.'));
        let (start, path) = inner.map_or((parent, path), |rest| (&values, rest));
        path.split('.').try_fold(start, |value, key| value.get(key))?.as_bool()
    };
    let conditions = dependency["condition"].as_str().unwrap_or_default().split(',');
    let tags = dependency["tags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let by_tags = tags.filter_map(|tag| parent["tags"][tag].as_bool()).max();
    let is_on = conditions.map(str::trim).find_map(switch).or(by_tags).unwrap_or(true);
    (values, is_on)
}

/// Maps merge, and anything else replaces.
fn lay_over(values: &mut Value, over: &Value) {
    for (key, new) in over.as_object().into_iter().flatten() {
        if !values.is_object() {
            *values = Value::Object(Default::default());
        }
        match new {
            Value::Object(_) => lay_over(&mut values[key], new),
            _ => values[key] = new.clone(),
        }
    }
}

/// Each part of `values.yaml` that a template uses, with the versions for which that use is not
/// rendered. Empty unless some template asks for the version.
fn uses_of_values(root: &str, values: &str, files: &Files) -> Vec<(Span, Minors)> {
    static USE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)\.Values((?:\.\w+)*)"));
    let paths = (files.list)(&format!("{root}templates"));
    let templates: Vec<String> = paths.iter().filter_map(|path| (files.load)(path)).collect();
    let asks = templates.iter().any(|text| text.contains("KubeVersion"));
    let Some(Ok(tree)) = asks.then(|| syntax::parse(Syntax::Yaml, &Text::new(values))) else {
        return Vec::new();
    };
    let mut uses = Vec::new();
    for text in &templates {
        let absences = template::mask(text).absences();
        for found in USE.captures_iter(text) {
            let at = found.get_match().start();
            let around = absences.iter().filter(|(span, _)| span.contains(&at));
            let absent = around.fold(Minors::default(), |all, (_, absent)| all.or(*absent));
            let part = |root| found[1].split('.').skip(1).try_fold(root, syntax::tree::Node::get);
            uses.extend(
                tree.items().iter().filter_map(part).map(|node| (node.span.clone(), absent)),
            );
        }
    }
    uses
}
