//! The walk down a tree, and into the texts that it embeds.

use super::arguments::is_flag;
use super::{MAX_EMBEDDING, Reader, Reading, Scope};
use crate::input::span::Span;
use crate::scan::find::{promql, relabel, scrape};
use crate::scan::invocation::{Layer, Unit};
use crate::scan::owner::words::squash;
use crate::scan::syntax::detect::{Language, tests_version};
use crate::scan::syntax::tree::{Entry, Fault, MAX_DEPTH, Node, Shape};
use crate::scan::syntax::{self, Text, tolerant, words, yaml};
use crate::scan::usage::Usages;
use crate::scan::vocabulary::WORDS;

/// A longer path of keys is not cut up.
const MAX_PATH: usize = 32;

impl Reader<'_> {
    /// Reads a text in the language that its name gave, or else in the one that it looks like.
    pub(super) fn text(&mut self, text: &Text, named: Option<Language>, mut scope: Scope) {
        if text.len() >= scope.length || !self.hints.has_any(&text.span()) && named.is_none() {
            return;
        }
        scope.context.embedding += 1;
        if scope.context.embedding > MAX_EMBEDDING {
            return self.usages.extend(too_deep().shifted(text.span().start));
        }
        let is_selector = text.starts_with("{__name__");
        let language = named.or(is_selector.then_some(Language::Promql));
        scope.language = language.unwrap_or_else(|| Language::of_text(text));
        scope.length = text.len();
        // Text that only looks like a language has no duty to be valid, and nor has a template.
        let must_be_valid = named.is_some() && !scope.context.templated;
        let is_one_line_of_flags = is_flag(text) && !text.trim_end().contains('\n');
        match scope.language {
            Language::Prose | Language::Patch | Language::Code => {}
            Language::Promql => self.query(text, scope),
            Language::Scrape => {
                self.found(scrape::scan(text, scope.context).written_in(text), scope)
            }
            Language::Yaml => {
                yaml::documents(text).for_each(|it| self.yaml(&it, named, must_be_valid, scope))
            }
            Language::Shell if named.is_none() && !self.hints.has_settings(&text.span()) => {}
            Language::Shell if named.is_none() && is_one_line_of_flags => {
                self.command(&words::words(text), scope);
            }
            language => {
                let parsed = match language.syntax().map(|it| syntax::parse(it, text)) {
                    Some(Err(Fault::Invalid { offset, cause })) => {
                        if must_be_valid && language == Language::Json {
                            let how = "so read as far as its brackets allow";
                            self.gap(offset, format!("not valid JSON ({cause}), {how}"));
                        }
                        tolerant::parse(language, text)
                    }
                    Some(parsed) => parsed,
                    None => tolerant::parse(language, text),
                };
                self.tree(parsed, scope);
            }
        }
    }

    fn yaml(
        &mut self,
        text: &Text,
        named: Option<Language>,
        must_be_valid: bool,
        mut scope: Scope,
    ) {
        if !self.hints.has_any(&text.span()) {
            return;
        }
        match yaml::document(text, scope.context.budget) {
            Ok(document) => {
                self.repeated.extend(document.repeated);
                self.node(&document.root, scope);
            }
            Err(Fault::Invalid { offset, cause }) => {
                if must_be_valid {
                    let how = "so read by its indentation alone";
                    self.gap(offset, format!("not valid YAML ({cause}), {how}"));
                    scope.reading = Reading::Damaged;
                }
                let known = self.usages.added;
                self.tree(tolerant::parse(Language::Yaml, text), scope);
                if named.is_none() && self.usages.added == known {
                    self.tree(tolerant::parse(Language::Script, text), scope);
                }
            }
            Err(fault) => self.usages.extend(fault.into()),
        }
    }

    pub(super) fn tree(&mut self, parsed: Result<Node, Fault>, scope: Scope) {
        match parsed {
            Ok(root) => self.node(&root, scope),
            Err(fault) => self.usages.extend(fault.into()),
        }
    }

    fn gap(&mut self, offset: usize, reason: String) {
        self.usages.extend(Usages::gap(offset, reason));
    }

    pub(super) fn node(&mut self, node: &Node, scope: Scope) {
        // A script's plain assignments count too: one may name the image that is run later.
        let is_script = scope.language.is_script();
        let has_hints = node.has_alias || self.hints.has_any(&node.span);
        if self.usages.is_too_large() || !(has_hints || is_script) || self.is_too_deep(node, scope)
        {
            return;
        }
        match &node.shape {
            Shape::Scalar(text) => self.text(text, None, scope),
            Shape::List(items) => self.list(items, scope),
            Shape::Map(_) => self.map(node, scope),
            Shape::Command(words) => self.statement(words, scope),
            Shape::Operator(_) => {}
            Shape::Opaque(expression) => {
                self.list(&expression.parts, scope.conditional_if(expression.is_choice))
            }
        }
    }

    /// Each text is within the limit by itself, but embedded ones and long paths of keys add up.
    fn is_too_deep(&mut self, node: &Node, scope: Scope) -> bool {
        let is_too_deep = scope.depth > MAX_DEPTH + usize::from(MAX_EMBEDDING);
        if is_too_deep {
            self.usages.extend(Fault::TooDeep(node.span.start).into());
        }
        is_too_deep
    }

    fn list(&mut self, items: &[Node], scope: Scope) {
        let scope = self.inside(scope);
        let words = Vec::from_iter(items.iter().filter(|item| is_word(item)).cloned());
        if words.iter().any(|word| word.has_alias || self.hints.has_settings(&word.span)) {
            self.command(&words, scope);
        } else {
            words.iter().for_each(|word| self.node(word, scope));
        }
        let others = super::script::with_stray_arguments(items).filter(|item| !is_word(item));
        others.for_each(|item| self.node(&item, scope));
    }

    pub(super) fn map(&mut self, map: &Node, outer: Scope) {
        if is_removal(map) || self.is_too_deep(map, outer) {
            return;
        }
        let mut scope = self.inside(outer).conditional_if(is_guarded(map));
        if self.hints.has_queries(&map.span) {
            self.found(relabel::scan(map), scope);
        }
        if map.has_alias || self.hints.has_objects(&map.span) {
            self.object(map, scope);
        }
        let depth = self.keys.len();
        let mut read: Vec<&str> = Vec::new();
        if map.has_alias || self.hints.has_settings(&map.span) {
            scope = self.enter(map, scope);
            read.extend(self.container(map, scope));
            read.extend(self.pair(map, Scope { holder: outer.holder, ..scope }));
        }
        // A component's settings are worth a look even where no flag or gate is named.
        let is_telling = scope.adjacent.is_some() || self.keys.len() > depth;
        for Entry { span, key, value } in map.entries() {
            let is_script = matches!(value.shape, Shape::Command(_));
            let is_wanted = is_telling || is_script || value.has_alias || self.hints.has_any(span);
            if is_wanted && !read.contains(&&**key) {
                self.entry(key, value, span.clone(), scope);
            }
        }
        self.keys.truncate(depth);
    }

    /// What a map says of itself: whose object it is, and whether a component reads it.
    fn enter<'s>(&mut self, map: &Node, outer: Scope<'s>) -> Scope<'s> {
        let mut scope = Scope { context: outer.context.inside(map), ..outer };
        let group = map.text_of("apiVersion").and_then(|version| version.split('/').next());
        if let Some(installer) = group.and_then(|it| scope.context.installers.of_group(it)) {
            (scope.installer, scope.unit) = (Some(installer), Some(Unit(scope.holder)));
        }
        if let Some(kind) = map.text_of("kind") {
            self.keys.push(squash(kind));
            scope = self.document(map, kind, outer.context.owner, scope);
        }
        scope
    }

    /// `{name: K, value: V}` and a JSON patch's `{path: K, value: V}` both mean `K: V`.
    fn pair<'m>(&mut self, map: &'m Node, mut scope: Scope) -> Option<&'m str> {
        let key = ["name", "key", "path"].iter().find_map(|key| map.get(key)?.scalar())?;
        let is_value = |entry: &&Entry| matches!(&*squash(&entry.key), "value" | "valuefrom");
        let given = map.entries().iter().find(is_value)?;
        let value = given.value.get("template").unwrap_or(&given.value);
        if let Some(component) = map.text_of("component") {
            scope.context = scope.context.under_path(component);
        }
        if map.get("op").is_some() {
            scope.layer = Layer::Appends;
        }
        self.entry(key, value, map.span.clone(), scope);
        Some(&given.key)
    }

    /// A key, a variable or an option, with its value. `span` covers both.
    pub(super) fn entry(&mut self, key: &Text, value: &Node, span: Span, outer: Scope) {
        let keys = &WORDS.keys;
        if keys.generated.has(key) || keys.schemas.has(key) || &**key == "matchLabels" {
            return;
        }
        if let Some(nested) = nested(key, value, &span) {
            return self.map(&nested, Scope { layer: Layer::Appends, ..outer });
        }
        // Terraform's `variable "x" { default = … }`.
        let is_declaration =
            outer.language == Language::Hcl && self.keys.last().is_some_and(|it| it == "variable");
        let Some(value) = (if is_declaration { value.get("default") } else { Some(value) }) else {
            return;
        };
        self.keys.push(squash(key));
        if !self.carried(key, value, &span, outer) {
            self.plain_entry(key, value, &span, outer);
        }
        self.keys.pop();
    }

    fn plain_entry(&mut self, key: &Text, value: &Node, span: &Span, outer: Scope) {
        let is_query = WORDS.keys.queries.iter().any(|ending| key.ends_with(ending));
        let is_for_people = || {
            WORDS.keys.prose.ends(key)
                || WORDS.keys.searches.ends(key)
                || WORDS.keys.captions.has(key)
        };
        let needs_owner = value.has_alias || self.hints.has_settings(span);
        let scope = if needs_owner { outer.under(key) } else { Scope { adjacent: None, ..outer } };
        match &value.shape {
            _ if is_query => self.queries(value, scope),
            Shape::Scalar(_) if !self.hints.has_any(&value.span) && !value.has_alias => {}
            Shape::Scalar(_) if is_for_people() => {}
            Shape::Scalar(text) => self.text(text, Language::of_name(key), scope),
            // A dashboard's `annotations` hold queries further down; an object's hold only text.
            Shape::Map(entries) if matches!(&**key, "annotations" | "labels") => {
                let nested = entries.iter().filter(|entry| entry.value.scalar().is_none());
                nested.for_each(|entry| self.node(&entry.value, scope));
            }
            _ => self.node(value, scope),
        }
    }

    fn queries(&mut self, value: &Node, scope: Scope) {
        match &value.shape {
            Shape::Scalar(text) => self.query(text, scope),
            Shape::List(items) => items.iter().for_each(|item| self.queries(item, scope)),
            Shape::Opaque(expression) => {
                let scope = scope.conditional_if(expression.is_choice);
                expression.parts.iter().for_each(|part| self.queries(part, scope));
            }
            _ => self.node(value, scope),
        }
    }

    fn query(&mut self, text: &Text, scope: Scope) {
        self.found(promql::scan(text, scope.context.owners).written_in(text), scope);
    }

    fn found(&mut self, mut usages: Usages, scope: Scope) {
        usages.mark_conditional(|_| scope.is_conditional);
        self.usages.extend(usages);
    }
}

pub fn too_deep() -> Usages {
    Usages::refusal(0, format!("text is embedded deeper than the limit of {MAX_EMBEDDING} levels"))
}

/// False for an item of a list that is a script or a document of its own.
pub(super) fn is_word(item: &Node) -> bool {
    let Some(text) = item.scalar() else { return false };
    let first = text.split(char::is_whitespace).next().unwrap_or("");
    let starts_list = first.contains('=') && first.ends_with(',');
    let is_spaced_pair = text[first.len()..].starts_with(" = ");
    let is_alone = first.len() == text.len() && !text.starts_with(['{', '[']);
    is_flag(text) || starts_list || is_spaced_pair || is_alone
}

/// `a.b: v` or `/a/b: v` as the maps that it stands for. A position such as `/-` stands for a list.
fn nested(path: &Text, value: &Node, span: &Span) -> Option<Node> {
    let is_position = |key: &str| key == "-" || key.parse::<usize>().is_ok();
    let cuts = path.matches(['.', '/']).count();
    if !(1..MAX_PATH).contains(&cuts) || Language::of_name(path).is_some() {
        return None;
    }
    let (mut node, mut end) = (value.clone(), path.len());
    let starts = path.rmatch_indices(['.', '/']).map(|(at, _)| at + 1).chain([0]);
    for start in starts {
        let key = path.part(start..std::mem::replace(&mut end, start.saturating_sub(1))).opaque();
        node = match &*key {
            "" => continue,
            _ if is_position(&key) => Node::list(vec![node]),
            _ => Node::map(vec![Entry { span: span.clone(), key, value: node }]),
        }
        .at(span.clone());
    }
    Some(node)
}

/// A patch, a task or a rule that takes something away.
pub(super) fn is_removal(map: &Node) -> bool {
    matches!(map.text_of("op"), Some("remove" | "test"))
        || map.text_of("$patch") == Some("delete")
        || map.text_of("state") == Some("absent")
        || map.text_of("action") == Some("drop")
}

/// A task, a step or a patch that applies only to some versions.
fn is_guarded(map: &Node) -> bool {
    let conditions = WORDS.keys.conditions.iter().filter_map(|key| map.get(key));
    let mut tests = conditions.flat_map(Node::items).filter_map(Node::text);
    tests.any(|test| test.contains("$$") || tests_version(test))
}
