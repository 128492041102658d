//! JSON, by serde_json. A raw value is a slice of the text, which tells where it stands.

use std::fmt;

use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::text::Text;
use super::tree::{Entry, Fault, MAX_DEPTH, MAX_VALUES, Node};

/// A list of the values in the text, which as a rule is one.
pub fn parse(text: &Text) -> Result<Node, Fault> {
    let mut builder = Builder { text, values: 0 };
    let values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let nodes = values.map(|raw| builder.node(raw.map_err(|it| invalid(text, &it))?.get(), 0));
    Ok(Node::list(nodes.collect::<Result<_, _>>()?))
}

fn invalid(text: &Text, error: &serde_json::Error) -> Fault {
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let cause = error.to_string();
    Fault::invalid(text, lines.map(str::len).sum(), cause.split(" at line ").next().unwrap_or(""))
}

struct Builder<'t> {
    text: &'t Text,
    values: usize,
}

impl Builder<'_> {
    fn node(&mut self, raw: &str, depth: usize) -> Result<Node, Fault> {
        let start = raw.as_ptr().addr() - self.text.as_ptr().addr();
        let source = self.text.part(start..start + raw.len());
        let (span, failed) = (source.span(), |error| invalid(&source, &error));
        self.values += 1;
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep(span.start));
        } else if self.values > MAX_VALUES {
            return Err(Fault::TooLarge(span.start));
        }
        let node = match raw.as_bytes()[0] {
            b'{' => {
                let mut entries = Vec::new();
                for (key, value) in
                    Deserializer::from_str(raw).deserialize_map(Pairs).map_err(failed)?
                {
                    let key = self.node(key.get(), depth)?;
                    entries.extend(Entry::new(key, self.node(value.get(), depth + 1)?));
                }
                Node::map(entries)
            }
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(raw).map_err(failed)?;
                let items = items.iter().map(|item| self.node(item.get(), depth + 1));
                Node::list(items.collect::<Result<_, _>>()?)
            }
            b'"' if raw.contains('\\') => {
                let value: String = serde_json::from_str(raw).map_err(failed)?;
                source.part(1..raw.len() - 1).decoded(&value, true).quoted().into()
            }
            b'"' => source.part(1..raw.len() - 1).quoted().into(),
            _ => source.clone().into(),
        };
        Ok(node.at(span))
    }
}

/// An object's entries in their order, with any repeated key.
struct Pairs;

impl<'t> Visitor<'t> for Pairs {
    type Value = Vec<(&'t RawValue, &'t RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
