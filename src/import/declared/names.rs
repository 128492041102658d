//! Holds the gates that notes name to those that the project declares.

use std::collections::{HashMap, HashSet};

use crate::model::{Claim, Document, Format, Kind, Minor};

pub struct DeclaredNames<'a> {
    /// Each gate's name, by that name and by its Go constant.
    names: HashMap<&'a str, &'a str>,
    /// The minors whose declarations were read in full.
    complete: HashSet<Minor>,
}

impl<'a> DeclaredNames<'a> {
    pub fn new(documents: &'a [Document]) -> Self {
        let declarations =
            || documents.iter().filter(|it| it.source.id.format == Format::Declarations);
        let claims = || declarations().flat_map(|document| &document.claims);
        let constants = claims().map(|it| (it.written.as_str(), it.subject.name.as_str()));
        let names = claims().map(|it| (it.subject.name.as_str(), it.subject.name.as_str()));
        let complete = declarations().filter(|it| !it.source.covers.is_empty());
        Self {
            names: constants.chain(names).collect(),
            complete: complete.filter_map(|document| document.source.minor()).collect(),
        }
    }

    /// Moves a claim about a gate's constant to the gate. Drops one about a name that no release
    /// declares, which is another program's gate or none at all.
    pub fn correct(&self, claims: &mut Vec<Claim>) {
        claims.retain_mut(|claim| {
            if claim.subject.kind != Kind::Gate {
                return true;
            }
            let name = self.names.get(claim.subject.name.as_str());
            name.inspect(|&&name| name.clone_into(&mut claim.subject.name)).is_some()
                || claim.minor().is_none_or(|minor| !self.complete.contains(&minor))
        });
    }
}
