//! What one Go file holds that bears on gates, before any name in it is looked up.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::bytes::Regex;
use tree_sitter::{Node, Parser};

use super::expression::{Element, Expression, last_name, line, parts};

const SPEC_TYPES: [&str; 2] = ["FeatureSpec", "VersionedSpecs"];

#[derive(Default)]
pub struct GoFile {
    pub package: String,
    pub imports: Vec<Import>,
    /// Its constants, and its variables outside functions.
    pub values: HashMap<String, Expression>,
    /// Each `Gate: spec` of a map literal.
    pub entries: Vec<Element>,
    /// Each `gates[Gate] = spec`.
    pub assignments: Vec<Element>,
    /// Each `Gate: {Needed, ...}`.
    pub dependencies: Vec<Element>,
    /// The first line that the grammar does not accept.
    pub fault: Option<u32>,
}

pub struct Import {
    pub alias: Option<String>,
    pub path: String,
}

/// A quick test, which spares nearly every file the parser.
pub fn may_declare_gates(source: &[u8]) -> bool {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)FeatureSpec\b|VersionedSpecs\b|PreRelease: |Feature\]\[\]")
            .expect("a valid pattern")
    });
    SIGN.is_match(source)
}

impl GoFile {
    pub fn parse(source: &str) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_go::LANGUAGE.into()).expect("the grammar fits the parser");
        let tree = parser.parse(source, None).expect("nothing cancels the parser");
        let mut file = Self::default();
        let mut map_types = HashMap::new();
        let mut literals = Vec::new();
        let mut pending = vec![(tree.root_node(), false)];
        while let Some((node, in_function)) = pending.pop() {
            let field = |name| node.child_by_field_name(name);
            let text = |node: Node<'_>| source[node.byte_range()].to_owned();
            match node.kind() {
                "package_identifier" if file.package.is_empty() => file.package = text(node),
                "import_spec" => file.imports.extend(field("path").map(|path| Import {
                    alias: field("name").map(text),
                    path: text(path).trim_matches(['"', '`']).to_owned(),
                })),
                "const_spec" => file.add_values(node, source),
                "var_spec" if !in_function => file.add_values(node, source),
                "type_spec" | "type_alias" => {
                    map_types.extend(field("name").map(text).zip(field("type")));
                }
                "composite_literal" => literals.push(node),
                "assignment_statement" => file.add_assignment(node, source),
                "ERROR" => file.fault = file.fault.or(Some(line(node))),
                _ => {}
            }
            let in_function = in_function || node.kind() == "block";
            let children: Vec<_> = node.named_children(&mut node.walk()).collect();
            pending.extend(children.into_iter().rev().map(|child| (child, in_function)));
        }
        for literal in literals {
            let written = literal.child_by_field_name("type");
            let named = written.and_then(|it| map_types.get(&source[it.byte_range()]).copied());
            if let Some(map_type) = named.or(written).filter(|it| it.kind() == "map_type") {
                file.add_map(literal, map_type, source);
            }
        }
        file
    }

    fn add_values(&mut self, spec: Node<'_>, source: &str) {
        let values = spec.child_by_field_name("value").map(parts).unwrap_or_default();
        let names = parts(spec).into_iter().filter(|part| part.kind() == "identifier");
        for (name, value) in names.zip(values) {
            self.values.insert(source[name.byte_range()].to_owned(), Expression::of(value, source));
        }
    }

    fn add_map(&mut self, literal: Node<'_>, map_type: Node<'_>, source: &str) {
        let type_of = |part| map_type.child_by_field_name(part).map(|it| last_name(it, source));
        let (key, value) =
            (type_of("key").unwrap_or_default(), type_of("value").unwrap_or_default());
        let map = Expression::of(literal, source);
        // An operator's API may have a `FeatureSpec` of its own, which has no stage.
        let has_gate_types = key == "Feature" && SPEC_TYPES.contains(&value);
        if has_gate_types || value.contains("Feature") && map.gives_stage() {
            self.entries.extend_from_slice(map.elements());
        } else if [key, value] == ["Feature"; 2] && is_called_dependencies(literal, source) {
            self.dependencies.extend_from_slice(map.elements());
        }
    }

    fn add_assignment(&mut self, statement: Node<'_>, source: &str) {
        let side = |name| statement.child_by_field_name(name).map(parts).unwrap_or_default();
        for (target, value) in side("left").into_iter().zip(side("right")) {
            let Some(key) = target.child_by_field_name("index") else { continue };
            let value_type = value.child_by_field_name("type").map(|it| last_name(it, source));
            let (key, value) = (Some(Expression::of(key, source)), Expression::of(value, source));
            if value_type.is_some_and(|it| SPEC_TYPES.contains(&it)) && value.gives_stage() {
                self.assignments.push(Element { key, value, line: line(statement) });
            }
        }
    }
}

/// A map from gates to gates could also list conflicts. This one must be `var gateDependencies =`,
/// `AddDependencies(` or the like.
fn is_called_dependencies(literal: Node<'_>, source: &str) -> bool {
    let holder = literal.parent().and_then(|list| list.parent()).unwrap_or(literal);
    source[holder.start_byte()..literal.start_byte()].to_lowercase().contains("dependenc")
}
