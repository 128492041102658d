//! The few forms of Go expression that a declaration of gates is written in.

use tree_sitter::Node;

/// Declarations nest four deep. The limit keeps a generated file from exhausting the stack.
const DEEPEST: usize = 12;

#[derive(Clone, Debug)]
pub enum Expression {
    Text(String),
    Bool(bool),
    Number(u16),
    Name(Name),
    /// The last name of the function or type, and the arguments.
    Call(String, Vec<Expression>),
    Sum(Box<[Expression; 2]>),
    /// `{a, b}` or `{Key: value}`, with or without a type before it.
    Composite(Vec<Element>),
    Other,
}

/// `Alpha`, or `featuregate.Alpha`.
#[derive(Clone, Debug)]
pub struct Name {
    pub package: Option<String>,
    pub identifier: String,
}

#[derive(Clone, Debug)]
pub struct Element {
    pub key: Option<Expression>,
    pub value: Expression,
    pub line: u32,
}

impl Expression {
    pub fn of(node: Node<'_>, source: &str) -> Self {
        Self::nested(node, source, 0).unwrap_or(Self::Other)
    }

    fn nested(node: Node<'_>, source: &str, depth: usize) -> Option<Self> {
        if depth > DEEPEST {
            return None;
        }
        let text = |node: Node<'_>| source[node.byte_range()].to_owned();
        let inner = |node: Node<'_>| Self::nested(node, source, depth + 1).unwrap_or(Self::Other);
        let field = |name| node.child_by_field_name(name);
        Some(match node.kind() {
            "true" | "false" => Self::Bool(node.kind() == "true"),
            "int_literal" => Self::Number(text(node).parse().ok()?),
            "interpreted_string_literal" | "raw_string_literal" => {
                Self::Text(text(node).trim_matches(['"', '`']).to_owned())
            }
            "identifier" => Self::Name(Name { package: None, identifier: text(node) }),
            "selector_expression" => Self::Name(Name {
                package: Some(text(field("operand").filter(|it| it.kind() == "identifier")?)),
                identifier: text(field("field")?),
            }),
            "call_expression" => Self::Call(
                last_name(field("function")?, source).to_owned(),
                parts(field("arguments")?).into_iter().map(inner).collect(),
            ),
            "binary_expression" if field("operator")?.kind() == "+" => {
                Self::Sum(Box::new([inner(field("left")?), inner(field("right")?)]))
            }
            "unary_expression" if field("operator")?.kind() == "&" => inner(field("operand")?),
            "parenthesized_expression" => inner(*parts(node).first()?),
            "literal_element" => Self::nested(*parts(node).first()?, source, depth)?,
            "composite_literal" => Self::nested(field("body")?, source, depth)?,
            "literal_value" => {
                let element = |part: Node<'_>| Element {
                    key: part.child_by_field_name("key").map(inner),
                    value: inner(part.child_by_field_name("value").unwrap_or(part)),
                    line: line(part),
                };
                Self::Composite(parts(node).into_iter().map(element).collect())
            }
            _ => return None,
        })
    }

    pub fn identifier(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(&name.identifier),
            _ => None,
        }
    }

    pub fn elements(&self) -> &[Element] {
        match self {
            Self::Composite(elements) => elements,
            _ => &[],
        }
    }

    /// The value of a struct literal's field.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let is_named = |it: &&Element| it.key.as_ref().and_then(Self::identifier) == Some(name);
        self.elements().iter().find(is_named).map(|element| &element.value)
    }

    /// Whether a literal that gives a stage lies anywhere inside.
    pub fn gives_stage(&self) -> bool {
        self.field("PreRelease").is_some()
            || self.elements().iter().any(|it| it.value.gives_stage())
    }
}

/// A node's named children, without comments.
pub fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// `FeatureSpec`, of `FeatureSpec`, `*featuregate.FeatureSpec` or `[]FeatureSpec`.
pub fn last_name<'s>(node: Node<'_>, source: &'s str) -> &'s str {
    source[node.byte_range()].rsplit(['.', '*', ']']).next().unwrap_or_default()
}

pub fn line(node: Node<'_>) -> u32 {
    node.start_position().row as u32 + 1
}
