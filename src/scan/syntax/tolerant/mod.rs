//! Parsers that read what they can: for syntaxes with no grammar here, and for damaged files.
//! What they find is reported, and never edited.

pub mod braces;
pub mod outline;
pub mod script;

use super::Text;
use super::detect::Language;
use super::tree::{Fault, Node};

/// It fails only past a limit.
pub fn parse(language: Language, text: &Text) -> Result<Node, Fault> {
    match language {
        Language::Yaml => outline::parse(text),
        Language::Shell | Language::Unit | Language::Script => script::parse(text),
        _ => braces::parse(text),
    }
}
