//! Whether a value is a version of Kubernetes, and whose.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::name::{self, Holder};
use super::values::{Step, Value};
use super::{Declared, Role, Weight};
use crate::fleet::words::WORDS;
use crate::model::Version;
use crate::regexes::pattern;
use crate::scan::installer::TABLE;
use crate::scan::owner::words::{squash, words};
use crate::scan::syntax::detect::Language;
use crate::scan::syntax::tree::Node;
use crate::scan::vocabulary::{self, WordList};

/// `v1.33.5+k3s1`, kubeadm's `stable-1.33`, a snap's `1.33/stable`, a prefix such as `1.33.`,
/// or one of them as a shell variable's fallback.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u)^(?<fallback>\$\{\w+:?[-=]['\x22]?)?(?:stable-|v)?",
        r"(?<number>1\.[0-9]{2}(?:\.[0-9]+|\.x)?)(?:\.\*?)?(?<suffix>[-+][\w.+*-]+)?(?:/\w+)?['\x22]?\}?$",
    ))
});

static IMAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)^(?<name>[\w./:${}-]+):v?(?<number>1\.[0-9]{2}\.[0-9]+)(?:[-+_@][\w.:@+-]*)?$")
});

static ROWS: LazyLock<Rows> =
    LazyLock::new(|| toml::from_str(TABLE).expect("a test reads data/installers.toml"));

#[derive(Deserialize)]
struct Rows {
    version: Vec<Row>,
}

/// A `[[version]]` of `data/installers.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    kinds: WordList,
    path: String,
    #[serde(default)]
    pool: bool,
    template: Option<String>,
    #[serde(default)]
    own_nodes: bool,
}

pub struct File<'f> {
    path: &'f str,
    text: &'f str,
    language: Language,
    names_platform: OnceCell<bool>,
}

impl<'f> File<'f> {
    pub fn new(path: &'f str, text: &'f str, language: Language) -> Self {
        Self { path, text, language, names_platform: OnceCell::new() }
    }

    fn names_platform(&self) -> bool {
        *self.names_platform.get_or_init(|| {
            let text = [self.path, self.text].join(" ").to_ascii_lowercase();
            WORDS.versions.platforms.iter().any(|word| text.contains(word))
        })
    }
}

/// Whether this text before a tag may end in the name of an image that tells a version.
pub fn may_be_image(lead: &str) -> bool {
    WORDS.images.all().any(|name| lead.contains(name))
}

/// Its line is left at 0.
pub fn of(value: &Value, file: &File) -> Option<Declared> {
    if !value.text.contains("1.") || value.steps.iter().any(is_aside) {
        return None;
    }
    let mut declared = of_image(value).or_else(|| of_key(value, file))?;
    if value.is_operand {
        declared.weight = declared.weight.min(Weight::Default);
    }
    Some(declared)
}

/// Under a `status`, a schema or a tool's settings, nothing configures a cluster.
fn is_aside(Step { key, .. }: &Step) -> bool {
    let keys = &vocabulary::WORDS.keys;
    [&keys.generated, &keys.schemas, &keys.conditions].iter().any(|list| list.has(key))
        || keys.prose.ends(key)
        || words(key).iter().any(|word| WORDS.versions.asides.has(word))
}

pub fn declared(version: Version, role: Role, weight: Weight, key: &str) -> Declared {
    let key = squash(key);
    Declared { version, line: 0, role, weight, key, name: None, settings: None, template: None }
}

/// `{repository: a/b, tag: v1}` is `a/b:v1`.
fn with_image_name<'v>(value: &Value<'v>) -> Cow<'v, str> {
    let images = &WORDS.images;
    let tag = value.steps.last().filter(|step| images.tag_keys.has(&step.key));
    let name = tag.and_then(|tag| images.name_keys.iter().find_map(|key| tag.map.text_of(key)));
    name.map_or(Cow::Borrowed(&**value.text), |name| format!("{name}:{}", &**value.text).into())
}

fn of_image(value: &Value) -> Option<Declared> {
    let (text, images) = (with_image_name(value), &WORDS.images);
    let found = IMAGE.captures(&text)?;
    let image = format!("/{}-", &found["name"]);
    // A vendor's build may have more behind its name: `kube-apiserver-amd64`.
    let is_it = |name: &&str| {
        image
            .rfind(&format!("/{name}-"))
            .is_some_and(|at| !image[at + 1 + name.len()..].contains('/'))
    };
    let name = images.all().find(is_it)?;
    let is_exact = image.ends_with(&format!("/{name}-"));
    let (role, weight) = match name {
        _ if images.control_plane.has(name) => (Role::ControlPlane, Weight::Stated),
        _ if images.second_control_plane.has(name) => (Role::ControlPlane, Weight::Hint),
        "kubelet" if is_exact => (Role::Kubelet, Weight::Stated),
        "kube-proxy" => (Role::KubeProxy, Weight::Stated),
        // In a script, such an image starts a cluster for tests.
        _ if images.test_nodes.has(name) && value.command.is_empty() => {
            let is_worker = value.steps.last()?.map.text_of("role") == Some("worker");
            (if is_worker { Role::Kubelet } else { Role::ControlPlane }, Weight::Stated)
        }
        _ => return None,
    };
    Some(declared(found["number"].parse().ok()?, role, weight, name))
}

fn of_key(value: &Value, file: &File) -> Option<Declared> {
    let (found, last) = (VERSION.captures(value.text)?, value.steps.last()?);
    let suffix = found.name("suffix").map_or("", |it| it.as_str());
    let version: Version = found["number"].parse().ok()?;
    let is_option = last.key.starts_with("--");
    if last.holds_list || is_option && !runs_installer(value) {
        return None;
    } else if let Some(row) = ROWS.version.iter().find(|row| row.applies_to(value)) {
        return Some(row.declared(version, value));
    }
    let mut found_at = locate(value.steps)?;
    let is_distribution = WORDS.versions.suffixes.iter().any(|mark| suffix.contains(mark));
    if found_at.holder == Holder::Unnamed {
        let is_minor = version.tag().is_none();
        found_at.holder = holder_of_bare(value, found_at.step, is_minor && file.names_platform())
            .or((is_distribution).then_some(Holder::Kubernetes))?;
    }
    let Located { step, holder, is_default, entry } = found_at;
    let is_sure =
        is_distribution || is_option || file.language == Language::Hcl || file.names_platform();
    if holder != Holder::Kubernetes && !is_sure {
        return None;
    }
    let key = &*value.steps[step].key;
    let weight = match is_default || found.name("fallback").is_some() {
        // Helm's name for the version to render a chart for.
        _ if key == "kubeVersion" => Weight::Hint,
        true => Weight::Default,
        false => Weight::Stated,
    };
    let is_pool = |step: &Step| name::of_thing(&step.key) == Some(Holder::Nodes);
    let in_pool = value.steps[..step].iter().position(is_pool);
    let role = match holder {
        Holder::KubeProxy => Role::KubeProxy,
        _ if holder == Holder::Nodes || in_pool.is_some() => Role::Pool,
        _ => Role::ControlPlane,
    };
    let own = in_pool.map(|pool| pool + 1..step + 1).unwrap_or(0..step + 1);
    let name = entry.map(str::to_owned).or_else(|| name_in(&value.steps[own], role));
    Some(Declared { name, ..declared(version, role, weight, key) })
}

/// The key that says what a value is.
struct Located<'v> {
    step: usize,
    holder: Holder,
    is_default: bool,
    /// The key below it, if it holds a map of versions.
    entry: Option<&'v str>,
}

/// The last key, or the one above a `default` or an entry of a map, or above both.
fn locate(steps: &[Step]) -> Option<Located<'_>> {
    let (mut is_default, mut entry) = (false, None);
    for (step, Step { key, holds_list, .. }) in steps.iter().enumerate().rev() {
        match name::of_version(key) {
            _ if *holds_list => return None,
            Some(holder) => {
                // An entry may say whose it is: `versions: {kubernetes: …}`, `eks_versions: {nodes: …}`.
                let (holder, entry) = match (holder, entry.map(name::of_thing)) {
                    (Holder::Unnamed, Some(Some(Holder::Kubernetes))) => (Holder::Kubernetes, None),
                    (Holder::Unnamed, Some(_)) => return None,
                    (_, Some(Some(own @ (Holder::Nodes | Holder::KubeProxy)))) => (own, entry),
                    _ => (holder, entry),
                };
                return Some(Located { step, holder, is_default, entry });
            }
            None if WORDS.versions.defaults.has(key) && entry.is_some() => is_default = true,
            None if entry.is_some() || !is_label(key) => return None,
            // `default` is also a usual name for one entry among others.
            None if WORDS.versions.defaults.has(key) && !has_versions_beside(&steps[step]) => {
                is_default = true
            }
            None => entry = Some(&**key),
        }
    }
    None
}

/// A key that is a version itself, or names another one, starts a table of releases.
fn is_label(key: &str) -> bool {
    let is_other =
        |word: &String| WORDS.versions.others.has(word) && !WORDS.folders.stages.has(word);
    !VERSION.is_match(key) && !name::holds_version_word(key) && !words(key).iter().any(is_other)
}

fn has_versions_beside(step: &Step) -> bool {
    let values = step.map.entries().iter().filter_map(|entry| entry.value.text());
    values.filter(|text| VERSION.is_match(text)).count() > 1
}

/// What a plain `version` belongs to, by its command, the keys above it, or those beside it.
fn holder_of_bare(value: &Value, step: usize, may_be_hosted: bool) -> Option<Holder> {
    let (above, own) = (&value.steps[..step], &value.steps[step]);
    let beside = || own.map.entries().iter().map(|entry| &*entry.key);
    let is_terraforms = matches!(above, [block, _] if matches!(&*block.key, "provider" | "module"));
    if own.key.starts_with("--") {
        return Some(Holder::Kubernetes);
    } else if is_terraforms || beside().any(|key| WORDS.versions.packages.has(key)) {
        return None;
    } else if matches!(above, [.., all, _name] if !all.holds_list && name::is_of_pools(&all.key)) {
        return Some(Holder::Nodes);
    }
    let parent = match above {
        [resource, kind, _label] if &*resource.key == "resource" => Some(kind),
        _ => above.last(),
    };
    let is_placed = || beside().flat_map(words).any(|word| WORDS.versions.places.has(&word));
    let by_parent = parent.and_then(|parent| name::of_thing(&parent.key));
    by_parent.or_else(|| (may_be_hosted && is_placed()).then_some(Holder::Kubernetes))
}

/// A linter's `--kubernetes-version` only says what to validate against.
fn runs_installer(value: &Value) -> bool {
    let words = value.command.iter().filter_map(Node::text);
    let mut programs = words.map(|word| word.rsplit('/').next().unwrap_or(word));
    !value.command.iter().any(|word| word.text() == Some("helm"))
        && programs.any(|program| WORDS.programs.installers.has(program))
}

/// The `name` of the nearest of these maps that has one, or else the key that stands for it.
fn name_in(steps: &[Step], role: Role) -> Option<String> {
    let is_plain = |name: &&str| !name.is_empty() && !name.contains(['$', '{']);
    let named = steps.iter().rev().find_map(|step| step.map.text_of("name").filter(is_plain));
    let key = match (role, steps) {
        (Role::Pool, [.., label, _] | [label]) if name::of_version(&label.key).is_none() => {
            Some(label)
        }
        (Role::Pool, [.., last]) => Some(last),
        (_, [.., label, _]) => Some(label),
        _ => None,
    };
    named.or(key.map(|step| &*step.key)).map(str::to_owned)
}

impl Row {
    fn applies_to(&self, value: &Value) -> bool {
        value.is_at(&Vec::from_iter(self.path.split('/')))
            && value.object().text_of("kind").is_some_and(|kind| self.kinds.has(kind))
    }

    fn declared(&self, version: Version, value: &Value) -> Declared {
        let object = value.object();
        let at = |path: &str| {
            let found = path.split('/').try_fold(object, |node, key| node.get(key));
            Some(found?.text()?.to_owned())
        };
        let role = if self.pool { Role::Pool } else { Role::ControlPlane };
        Declared {
            name: at("metadata/name").filter(|_| self.pool),
            settings: self.own_nodes.then(|| object.span.clone()),
            template: self.template.as_deref().and_then(at),
            ..declared(version, role, Weight::Stated, &self.path)
        }
    }
}
