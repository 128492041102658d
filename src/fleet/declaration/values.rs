//! Every value of a file, with the keys that lead to it. Variables and options count as keys.

use crate::input::text::plain;
use crate::scan::syntax::detect::Language;
use crate::scan::syntax::tree::{Node, Shape};
use crate::scan::syntax::{self, Text, template, tolerant, words, yaml};

/// How many times one text may be embedded in another.
const MAX_EMBEDDING: u8 = 4;

pub struct Value<'v> {
    pub text: &'v Text,
    pub steps: &'v [Step],
    /// It is one part of an expression, as in `coalesce(var.version, "1.33")`.
    pub is_operand: bool,
    /// The words of the command that it is in.
    pub command: &'v [Node],
}

pub struct Step {
    pub key: Text,
    /// The map that has the key.
    pub map: Node,
    /// What is under the key is a list.
    pub holds_list: bool,
}

impl Value<'_> {
    /// Whether its keys end in these.
    pub fn is_at(&self, path: &[&str]) -> bool {
        let mut keys = self.steps.iter().rev();
        path.iter().rev().all(|key| keys.next().is_some_and(|it| it.key.eq_ignore_ascii_case(key)))
    }

    /// The nearest map around it that has a `kind` and is no reference, or else the outermost.
    pub fn object(&self) -> &Node {
        let mut maps = self.steps.iter().map(|step| &step.map);
        maps.rfind(|map| map.get("kind").is_some()).unwrap_or(&self.steps[0].map)
    }

    pub fn api_version(&self) -> &str {
        self.object().text_of("apiVersion").unwrap_or_default()
    }
}

struct Walk<'w> {
    steps: Vec<Step>,
    embedding: u8,
    is_operand: bool,
    is_worth_parsing: fn(&str) -> bool,
    each: &'w mut dyn FnMut(&Value),
}

/// A text that cannot be parsed has no values; the scan is what tells of it.
pub fn visit(
    text: &str,
    language: Language,
    is_worth_parsing: fn(&str) -> bool,
    each: &mut dyn FnMut(&Value),
) {
    let (text, offsets) = plain(text);
    let text = Text::of_plain(template::mask(&text).text(), &offsets);
    Walk { steps: Vec::new(), embedding: 0, is_operand: false, is_worth_parsing, each }
        .text(&text, language);
}

fn tree(text: &Text, language: Language) -> Option<Node> {
    let exact = language.syntax().and_then(|syntax| syntax::parse(syntax, text).ok());
    // Of a YAML document that is not valid, `parse` makes one opaque node.
    let is_read = |root: &Node| {
        language != Language::Yaml
            || !root.items().iter().any(|it| matches!(it.shape, Shape::Opaque(_)))
    };
    exact.filter(is_read).or_else(|| match language {
        Language::Yaml => tolerant::outline::parse(text).ok(),
        Language::Shell | Language::Unit => tolerant::script::parse(text).ok(),
        Language::Json | Language::Toml | Language::Hcl | Language::Braces => {
            tolerant::braces::parse(text).ok()
        }
        _ => None,
    })
}

/// `${NAME:=value}` sets the variable, wherever it stands.
fn assigned_fallback(word: &Text) -> Option<(Text, Text)> {
    let (name, _) = word.strip_prefix("${")?.split_once(":=")?;
    Some((word.part(2..2 + name.len()), word.clone()))
}

impl Walk<'_> {
    fn text(&mut self, text: &Text, language: Language) {
        let documents = match language {
            Language::Yaml => yaml::documents(text).collect(),
            _ => vec![text.clone()],
        };
        for document in documents {
            if (self.is_worth_parsing)(&document)
                && let Some(root) = tree(&document, language)
            {
                self.node(&root, &[]);
            }
        }
    }

    fn node(&mut self, node: &Node, command: &[Node]) {
        match &node.shape {
            Shape::Scalar(text) => self.scalar(text, command),
            Shape::List(items) => items.iter().for_each(|item| self.node(item, command)),
            Shape::Map(entries) => {
                for entry in entries.iter() {
                    // `{name: K8S_VERSION, value: v1.33.5}` is one variable.
                    let name = node.get("name").and_then(Node::scalar);
                    let key = name.filter(|_| &*entry.key == "value").unwrap_or(&entry.key);
                    self.under(key, node, &entry.value, command);
                }
            }
            Shape::Command(words) => self.command(node, words),
            Shape::Opaque(expression) => {
                let outer = std::mem::replace(&mut self.is_operand, true);
                expression.parts.iter().for_each(|part| self.node(part, command));
                self.is_operand = outer;
            }
            Shape::Operator(_) => {}
        }
    }

    fn under(&mut self, key: &Text, map: &Node, value: &Node, command: &[Node]) {
        let holds_list = matches!(value.shape, Shape::List(_));
        self.steps.push(Step { key: key.clone(), map: map.clone(), holds_list });
        self.node(value, command);
        self.steps.pop();
    }

    /// `NAME=value`, `--option=value` and `--option value` are keys with values.
    fn command(&mut self, node: &Node, all: &[Node]) {
        let mut previous: Option<&Text> = None;
        for word in all {
            let line = word.scalar().filter(|it| !it.contains('\n'));
            let pair = line.and_then(|it| words::pair(it).or_else(|| assigned_fallback(it)));
            let option = previous.filter(|it| it.starts_with("--") && !it.contains('='));
            match (pair, option) {
                (Some((name, value)), _) => self.under(&name, node, &value.into(), all),
                (None, Some(option)) => self.under(option, node, word, all),
                (None, None) => self.node(word, all),
            }
            previous = word.scalar();
        }
    }

    fn scalar(&mut self, text: &Text, command: &[Node]) {
        let is_text = text.trim().contains(char::is_whitespace);
        if !is_text {
            let Self { steps, is_operand, .. } = self;
            (self.each)(&Value { text, steps, is_operand: *is_operand, command });
        } else if self.embedding < MAX_EMBEDDING && (self.is_worth_parsing)(text) {
            self.embedding += 1;
            self.text(text, Language::of_text(text));
            self.embedding -= 1;
        }
    }
}
