//! Walks a parsed document and hands each part that matters to the scanner for it.

use super::arguments;
use super::gate_list;
use super::gate_map;
use super::promql;
use super::relabel;
use super::start_up;
use crate::scan::mentions::{Mentions, is_query_key};
use crate::scan::owner::context::Context;
use crate::scan::owner::words::squash;
use crate::scan::syntax::detect::Syntax;
use crate::scan::syntax::scalar::Scalar;
use crate::scan::syntax::tree::{Node, NodeShape, Refusal};
use crate::scan::usage::Usages;

/// Keys whose text is read by people, or is a pattern to search for.
const PROSE_KEYS: [&str; 16] = [
    "name",
    "description",
    "summary",
    "message",
    "msg",
    "title",
    "help",
    "comment",
    "note",
    "notes",
    "text",
    "markdown",
    "documentation",
    "remediation",
    "regexp",
    "search_string",
];

/// Keys under which nothing configures anything.
const INERT_KEYS: [&str; 4] = ["managedFields", "status", "openAPIV3Schema", "matchLabels"];

pub fn scan(parsed: Result<Node, Refusal>, source: &str, context: Context) -> Usages {
    match parsed {
        Ok(node) => Walker { source }.node(&node, context),
        Err(refusal) => refusal.into(),
    }
}

/// Scans a value as if a document held it under `key`.
pub fn scan_entry(key: &str, value: &Node, source: &str, context: Context) -> Usages {
    Walker { source }.entry(key, value, context)
}

#[derive(Clone, Copy)]
struct Walker<'s> {
    source: &'s str,
}

/// What a key says of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum KeyMeaning {
    Gates,
    EmulatedVersion,
    Query,
    Anything,
}

impl KeyMeaning {
    fn of(key: &str) -> Self {
        if !Mentions::of_key(key).gates {
            return if is_query_key(key) { Self::Query } else { Self::Anything };
        }
        match squash(key) {
            name if name.ends_with("featuregates") => Self::Gates,
            name if name.ends_with("emulatedversion") => Self::EmulatedVersion,
            _ => Self::Anything,
        }
    }

    fn is_flag(self) -> bool {
        matches!(self, Self::Gates | Self::EmulatedVersion)
    }
}

impl Walker<'_> {
    fn node(self, node: &Node, context: Context) -> Usages {
        if !node.mentions.any() {
            return Usages::default();
        }
        let mut usages = match &node.shape {
            NodeShape::Scalar(scalar) => self.text(scalar, None, context),
            NodeShape::List(items) => self.list(items.iter(), context),
            NodeShape::Map(_) => self.map(node, context),
        };
        if node.is_choice || is_guarded(node) {
            usages.mark_conditional(|_| true);
        }
        usages
    }

    fn text(self, scalar: &Scalar, named: Option<Syntax>, context: Context) -> Usages {
        let text = scalar.text.as_ref();
        let is_selector = text.starts_with("{__name__");
        let named = named.or(is_selector.then_some(Syntax::Promql));
        scalar.place((context.finders.text)(text, named, context), self.source)
    }

    /// The arguments and the `name: feature-gates` items of one list make one command line.
    fn list<'n>(self, items: impl Iterator<Item = &'n Node<'n>>, context: Context) -> Usages {
        let (mut usages, mut flags, mut words) = (Usages::default(), Usages::default(), Vec::new());
        for item in items {
            let is_argument =
                |word: &&Scalar| arguments::is_argument(&word.text, words.last().copied());
            if let Some(word) = item.scalar().filter(is_argument) {
                words.push(word);
            } else if item.mentions.gates
                && pair(item).is_some_and(|(key, _)| KeyMeaning::of(key).is_flag())
            {
                flags.extend(self.node(item, context));
            } else {
                usages.extend(self.node(item, context));
            }
        }
        flags.extend(arguments::scan(&words, self.source, context));
        usages.extend(flags.merged());
        usages
    }

    fn map(self, map: &Node, outer: Context) -> Usages {
        if is_removal(map) {
            return Usages::default();
        }
        let context = if map.mentions.needs_owner() { outer.inside(map) } else { outer };
        let mut usages = relabel::scan(map, self.source);
        usages.extend(start_up::in_map(map, self.source, outer, context));
        if map.mentions.gates
            && let Some((path, value)) = pair(map)
        {
            let context = context.under_path(map.text_of("component").unwrap_or(""));
            usages.extend(self.path(path, value, context));
            return usages;
        }
        let strict = map.mentions.gates && gate_map::wants_booleans(map);
        let (mut flags, mut command) = (Usages::default(), Vec::new());
        for (key, value) in map.entries() {
            match (key.text.as_ref(), &value.shape) {
                ("command" | "args", NodeShape::List(items)) => command.extend(items.iter()),
                ("featureGates", _) if strict => {
                    usages.extend(gate_map::scan_booleans(value, self.source, context));
                }
                (key, _) if KeyMeaning::of(key).is_flag() => {
                    flags.extend(self.entry(key, value, context))
                }
                (key, _) => usages.extend(self.entry(key, value, context)),
            }
        }
        let mut arguments = self.list(command.iter().copied(), context);
        if map.text_of("image").is_some() {
            arguments::keep_quotes(&command, &mut arguments);
        }
        usages.extend(arguments);
        usages.extend(flags.merged());
        usages
    }

    /// A value under a path of keys: a JSON patch, a Helm parameter, an argument or a variable.
    fn path(self, path: &str, value: &Node, context: Context) -> Usages {
        let is_position = |key: &str| key == "-" || key.parse::<usize>().is_ok();
        let mut keys: Vec<&str> = path.split(['.', '/']).filter(|key| !is_position(key)).collect();
        let last = keys.pop().unwrap_or("");
        let names_gate = keys.last().is_some_and(|key| KeyMeaning::of(key) == KeyMeaning::Gates);
        let context = keys.into_iter().fold(context, Context::under_key);
        match value.scalar() {
            Some(value) if names_gate => gate_map::single(last, value, context).into(),
            _ => self.entry(last, value, context),
        }
    }

    fn entry(self, key: &str, value: &Node, outer: Context) -> Usages {
        let mut usages = self.value(key, value, outer);
        usages.extend(start_up::in_entry(key, value, self.source, outer));
        usages
    }

    fn value(self, key: &str, value: &Node, outer: Context) -> Usages {
        let holds = KeyMeaning::of(key);
        if (holds == KeyMeaning::Anything && !value.mentions.any()) || INERT_KEYS.contains(&key) {
            return Usages::default();
        }
        let needs_owner = holds.is_flag() || value.mentions.needs_owner();
        let context = if needs_owner { outer.under_path(key) } else { outer };
        match (holds, &value.shape) {
            (KeyMeaning::Gates, _) => gate_map::scan(value, self.source, context),
            (KeyMeaning::EmulatedVersion, NodeShape::Scalar(version)) => {
                version.place(gate_list::emulation(&version.text, 0, context.owner), self.source)
            }
            (KeyMeaning::Query, NodeShape::Scalar(_) | NodeShape::List(_)) => {
                self.queries(value, context)
            }
            (_, NodeShape::Scalar(_)) if PROSE_KEYS.contains(&key) => Usages::default(),
            (_, NodeShape::Scalar(text)) => self.text(text, Syntax::of_name(key), context),
            // A dashboard's `annotations` hold queries further down; an object's hold only text.
            (_, NodeShape::Map(entries)) if matches!(key, "annotations" | "labels") => {
                let nested = entries.iter().map(|(_, value)| value);
                self.list(nested.filter(|value| value.scalar().is_none()), context)
            }
            _ => self.node(value, context),
        }
    }

    fn queries(self, value: &Node, context: Context) -> Usages {
        let mut usages = Usages::default();
        for item in value.items() {
            usages.extend(match item.scalar() {
                Some(query) => query.place(promql::scan(&query.text, context.owners), self.source),
                None => self.node(item, context),
            });
        }
        if value.is_choice {
            usages.mark_conditional(|_| true);
        }
        usages
    }
}

/// `{name: K, value: V}` and a JSON patch's `{path: K, value: V}` both mean `K: V`.
fn pair<'n>(map: &'n Node<'n>) -> Option<(&'n str, &'n Node<'n>)> {
    let key = ["name", "key", "path"].iter().find_map(|key| map.text_of(key))?;
    let value = map.get("value").or_else(|| map.get("valueFrom")?.get("template"))?;
    Some((key, value))
}

/// A patch, a task or a rule that takes something away.
fn is_removal(map: &Node) -> bool {
    matches!(map.text_of("op"), Some("remove" | "test"))
        || map.text_of("state") == Some("absent")
        || map.text_of("action") == Some("drop")
}

/// A task, a step or a patch that applies only to some versions.
fn is_guarded(map: &Node) -> bool {
    let conditions = ["when", "if", "enabledIf"].into_iter().filter_map(|key| map.get(key));
    let mut tests = conditions.flat_map(Node::items).filter_map(Node::text);
    tests.any(|test| test.contains("$$") || crate::scan::syntax::statements::tests_version(test))
}
