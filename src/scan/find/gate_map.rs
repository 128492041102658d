//! The value of a key such as `featureGates`: a map, a list of `name` and `enabled`, a list of
//! `A=true`, or one string.

use super::gate_list::{self, is_signed, parse_value};
use crate::input::span::Span;
use crate::scan::mentions::is_dynamic;
use crate::scan::owner::context::Context;
use crate::scan::syntax::scalar::Scalar;
use crate::scan::syntax::tree::{Node, NodeShape};
use crate::scan::usage::{Form, GateList, Setting, Site, Usages, Value};

/// Objects that a component decodes itself, so that `"true"` in quotes is a type error.
const TYPED_KINDS: [&str; 3] =
    ["ClusterConfiguration", "KubeletConfiguration", "KubeProxyConfiguration"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Typing {
    Strict,
    Loose,
}

pub fn wants_booleans(object: &Node) -> bool {
    object.text_of("kind").is_some_and(|kind| TYPED_KINDS.contains(&kind))
}

pub fn scan(value: &Node, source: &str, context: Context) -> Usages {
    let mut usages = match &value.shape {
        NodeShape::Scalar(text) => string(text, source, context),
        NodeShape::List(items) => list(items, source, context),
        // One `[[featureGates]]` table, or one block.
        NodeShape::Map(_) if value.get("name").is_some() => {
            list(std::slice::from_ref(value), source, context)
        }
        // Terraform's `variable "feature_gates" { default = ... }`.
        NodeShape::Map(_) if value.get("default").or(value.get("type")).is_some() => {
            value.get("default").map(|default| scan(default, source, context)).unwrap_or_default()
        }
        NodeShape::Map(_) => map(value, context, Typing::Loose).into(),
    };
    if value.is_choice {
        usages.mark_conditional(|_| true);
    }
    usages
}

pub fn scan_booleans(value: &Node, source: &str, context: Context) -> Usages {
    match value.shape {
        NodeShape::Map(_) => map(value, context, Typing::Strict).into(),
        _ => scan(value, source, context),
    }
}

/// One gate, whose name is the end of a path.
pub fn single(name: &str, value: &Scalar, context: Context) -> GateList {
    let mut list = GateList::new(context.owner, Form::Map);
    list.open = true;
    if is_gate_name(name) {
        list.settings.push(Setting::new(
            site(value, Some(value), value.whole()),
            name,
            loose_boolean(value),
        ));
    }
    list
}

fn string(text: &Scalar, source: &str, context: Context) -> Usages {
    let first = text.text.split(',').next().unwrap_or("").trim();
    if !text.text.contains('=')
        && !is_dynamic(&text.text)
        && !is_capitalised(first)
        && !is_signed(first)
    {
        return Usages::default();
    }
    let list = gate_list::parse(&text.text, 0, context.owner).list;
    text.place(gate_list::reported(list, 0), source)
}

fn map(map: &Node, context: Context, typing: Typing) -> GateList {
    let mut list = GateList::new(context.owner, Form::Map);
    let boolean = if typing == Typing::Strict { strict_boolean } else { loose_boolean };
    for (name, value) in map.entries() {
        // Helm takes a null to mean "leave this key out". To a component it is false.
        let is_null = value.text().is_some_and(|text| matches!(text, "" | "~" | "null"));
        if !is_gate_name(&name.text) {
            list.open = true;
        } else if !is_null || typing == Typing::Strict {
            let end = value.span().map_or(0, |span| span.end).max(name.whole().end);
            let site = site(name, value.scalar(), name.whole().start..end);
            list.settings.push(Setting::new(
                site,
                &name.text,
                match value.scalar() {
                    Some(_) if is_null && context.templated => Value::Unknown,
                    Some(value) if is_null && value.quote.is_none() => Value::Bool(false),
                    value => value.map_or(Value::Unknown, boolean),
                },
            ));
        }
    }
    list
}

fn list(items: &[Node], source: &str, context: Context) -> Usages {
    let (mut usages, mut apart) = (Usages::default(), Usages::default());
    for item in items {
        match (item.scalar(), item.get("name").and_then(Node::scalar)) {
            (Some(text), _)
                if text.text.contains('=') || is_dynamic(&text.text) || is_signed(&text.text) =>
            {
                usages.extend(string(text, source, context));
            }
            (Some(name), _) if is_capitalised(&name.text) => {
                usages.gates.push(named(item, name, None, context));
            }
            (Some(_), _) => {}
            (None, Some(name)) => {
                let value = item.get("enabled").or(item.get("value")).and_then(Node::scalar);
                let mut list = named(item, name, value, context);
                // k0s may give a gate to some components only, and its opposite to others.
                list.open |= item.get("components").is_some();
                if list.open { apart.gates.push(list) } else { usages.gates.push(list) }
            }
            (None, None) => usages.extend(scan(item, source, context)),
        }
    }
    let mut usages = usages.merged();
    // The items are joined into one flag.
    usages
        .gates
        .iter_mut()
        .flat_map(|list| &mut list.settings)
        .for_each(|setting| setting.flag = 0);
    usages.extend(apart);
    usages
}

fn named(item: &Node, name: &Scalar, value: Option<&Scalar>, context: Context) -> GateList {
    let mut list = GateList::new(context.owner, Form::Map);
    list.open = !is_gate_name(&name.text);
    if !list.open {
        let site = site(name, value, item.span().unwrap_or_default());
        list.settings.push(Setting::new(
            site,
            &name.text,
            value.map_or(Value::Unknown, loose_boolean),
        ));
    }
    list
}

fn site(name: &Scalar, value: Option<&Scalar>, entry: Span) -> Site {
    Site { value: value.map(|value| value.span.clone()), entry, ..Site::at(name.span.clone()) }
}

fn is_gate_name(name: &str) -> bool {
    !name.is_empty() && !is_dynamic(name)
}

fn is_capitalised(text: &str) -> bool {
    let is_constant = matches!(text, "True" | "False" | "Null" | "None");
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(char::is_alphanumeric)
        && !is_constant
}

/// Kubernetes reads YAML 1.1, in which `yes` and `on` without quotes are booleans.
fn yaml_boolean(value: &Scalar) -> Option<Value> {
    let text = value.text.to_ascii_lowercase();
    match text.as_str() {
        // A run of commas covers a template's logic, and a dot is a reference in HCL.
        _ if is_dynamic(&text) || text.contains(",,") || text.contains('.') => Some(Value::Unknown),
        _ if value.quote.is_some() => None,
        // Lower case, a capital, or capitals.
        _ if value.text.get(1..) != text.get(1..) && value.text != text.to_ascii_uppercase() => {
            None
        }
        "true" | "yes" | "y" | "on" => Some(Value::Bool(true)),
        "false" | "no" | "n" | "off" => Some(Value::Bool(false)),
        _ => None,
    }
}

fn strict_boolean(value: &Scalar) -> Value {
    let quotes = if value.quote.is_some() { "\"" } else { "" };
    yaml_boolean(value).unwrap_or_else(|| Value::Invalid(format!("{quotes}{}{quotes}", value.text)))
}

/// Installers such as kOps take strings too, and pass them to the flag.
fn loose_boolean(value: &Scalar) -> Value {
    yaml_boolean(value).unwrap_or_else(|| parse_value(value.text.trim()))
}
