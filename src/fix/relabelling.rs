//! The rules by which Prometheus or a collector keeps, changes or drops a series for its name.

use std::sync::LazyLock;

use regex::Regex;

use super::tree::source;
use crate::regexes::pattern;
use crate::scan::syntax::tree::{MAX_DEPTH, Node, Shape};
use crate::scan::syntax::{self, Syntax};

const NAME_LABEL: &str = "__name__";

static QUOTED_REGEX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"regex["']?\s*[:=]\s*["'`]([^"'`]+)"#));

pub struct NameRule {
    /// It keeps or relabels what it matches. Otherwise it drops that.
    keeps: bool,
    /// What stands between the semicolons of its regex, each for one label.
    parts: Vec<Part>,
}

enum Part {
    Pattern(Regex),
    /// It is no regex by itself.
    Text(String),
}

pub fn rules(text: &str) -> Vec<NameRule> {
    let mut found = Vec::new();
    collect(&source(if text.contains(NAME_LABEL) { text } else { "" }).0.into(), 0, &mut found);
    found
}

fn collect(node: &Node, depth: usize, found: &mut Vec<NameRule>) {
    let labels = node.get("source_labels").or_else(|| node.get("sourceLabels"));
    let is_by_name =
        labels.is_some_and(|it| it.items().iter().any(|it| it.text() == Some(NAME_LABEL)));
    if let Some(regex) = node.text_of("regex").filter(|_| is_by_name) {
        let drops = node.text_of("action").is_some_and(|it| it.eq_ignore_ascii_case("drop"));
        found.push(NameRule::new(!drops, regex));
    }
    match &node.shape {
        Shape::List(items) => items.iter().for_each(|it| collect(it, depth + 1, found)),
        Shape::Map(entries) => entries.iter().for_each(|it| collect(&it.value, depth + 1, found)),
        Shape::Scalar(text) if text.contains(NAME_LABEL) && text.contains("regex") => {
            let known = found.len();
            let parsed = syntax::parse(Syntax::Yaml, text).ok().filter(|_| depth < MAX_DEPTH);
            let documents = parsed.iter().flat_map(Node::items).filter(|it| it.scalar().is_none());
            documents.for_each(|it| collect(it, depth + 1, found));
            // In Alloy's syntax or Jsonnet, any regex is taken for one that drops.
            if found.len() == known && text.contains("drop") {
                found.extend(
                    QUOTED_REGEX.captures_iter(text).map(|it| NameRule::new(false, &it[1])),
                );
            }
        }
        _ => {}
    }
}

impl NameRule {
    fn new(keeps: bool, regex: &str) -> Self {
        let compact: String = regex.split_whitespace().collect();
        let part = |text: &str| match Regex::new(&format!("^(?:{text})$")) {
            // `.+` is about another label.
            Ok(regex) => (!regex.is_match("x")).then_some(Part::Pattern(regex)),
            Err(_) => Some(Part::Text(text.to_owned())),
        };
        Self { keeps, parts: compact.split(';').filter_map(part).collect() }
    }

    /// Whether a query that goes from `old` to `new` may lose its data.
    pub fn drops(&self, old: &str, new: &str) -> bool {
        let matches = |name: &str| {
            self.parts.iter().any(|part| match part {
                Part::Pattern(regex) => regex.is_match(name),
                Part::Text(text) => text.contains(name),
            })
        };
        if self.keeps { matches(old) && !matches(new) } else { matches(new) }
    }
}
