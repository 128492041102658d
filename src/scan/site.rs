//! Where a usage stands in the text that was scanned.

use super::syntax::Route;
use super::syntax::condition::Minors;
use crate::input::span::Span;

/// Where a usage is written, and what stands between it and the program that reads it.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub name: Span,
    /// Inside any quotes.
    pub value: Option<Span>,
    /// The name and the value with their own quotes, but no separator or dash.
    pub entry: Span,
    /// For an entry of a list, the whole argument or key that holds the list.
    pub holder: Option<Span>,
    /// The syntaxes that lead from the file to the entry.
    pub route: Route,
    /// Behind a condition that may be false.
    pub conditional: bool,
    /// The versions for which a chart does not render it.
    pub absent_in: Minors,
    /// In Base64 or the like. Every span then covers the whole encoded text.
    pub encoded: bool,
    /// In a part of a YAML document that an alias repeats.
    pub aliased: bool,
    /// Found by its name in a syntax that no reader knows, so the entry's bounds are a guess.
    pub loose: bool,
}

impl Site {
    /// A name that is an entry by itself.
    pub fn at(name: Span) -> Self {
        Self { entry: name.clone(), name, ..Self::default() }
    }
}
