//! Text to trees. [`parse`] reads a syntax exactly or fails. `tolerant/` reads what it can of the rest.

pub mod archive;
pub mod comment;
pub mod condition;
pub mod detect;
pub mod encoded;
mod grammar;
mod hcl;
mod json;
pub mod nesting;
pub mod promql;
pub mod quotes;
mod route;
mod semver;
mod shell;
pub mod template;
mod text;
pub mod tolerant;
mod toml;
pub mod tree;
mod unit;
pub mod words;
pub mod yaml;

pub use route::{Route, Syntax};
pub use text::Text;
use tree::{Fault, Node};

/// Every scalar of the tree has the text's route, and then this syntax.
pub fn parse(syntax: Syntax, text: &Text) -> Result<Node, Fault> {
    match syntax {
        Syntax::Yaml => yaml::parse(text),
        Syntax::Json => json::parse(&text.read_as(syntax)),
        Syntax::Toml => toml::parse(&text.read_as(syntax)),
        Syntax::Hcl => hcl::parse(&text.read_as(syntax)),
        Syntax::Shell => shell::parse(&text.read_as(syntax)),
        Syntax::Unit => unit::parse(&text.read_as(syntax)),
        Syntax::Words => Ok(Node::list(words::words(text))),
        Syntax::Commas => Ok(Node::list(words::commas(text).map(Node::from).collect())),
        Syntax::Pair => {
            let pair = words::pair(text).and_then(|(name, value)| {
                tree::Entry::new(name.into(), value.into()).map(|entry| Node::map(vec![entry]))
            });
            pair.ok_or_else(|| Fault::invalid(text, 0, "no equals sign"))
        }
    }
}
