//! The syntaxes that lie between a file and a place in it.

use strum::FromRepr;

/// What [`parse`](super::parse) reads exactly, and so what may be edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Syntax {
    Yaml,
    Json,
    Toml,
    Hcl,
    /// Scripts, environment files and files of bare arguments.
    Shell,
    /// A systemd unit or drop-in.
    Unit,
    /// Arguments in one string: `--a=1 --b '2'`.
    Words,
    /// `a,b,c`.
    Commas,
    /// `name=value`.
    Pair,
}

/// For a gate in a static pod: YAML, the pair `--feature-gates=…`, then commas.
/// It has four bits for each syntax, behind a leading 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route(u64);

impl Route {
    /// Somewhere on the way, the text is no plain data or was not read exactly.
    pub const NONE: Self = Self(0);
    pub const FILE: Self = Self(1);

    pub(super) fn then(self, syntax: Syntax) -> Self {
        let has_room = self != Self::NONE && self.0.leading_zeros() >= 4;
        if has_room { Self(self.0 << 4 | syntax as u64) } else { Self::NONE }
    }

    pub fn unless(self, is_opaque: bool) -> Self {
        if is_opaque { Self::NONE } else { self }
    }

    /// From the file inwards.
    pub fn syntaxes(self) -> Option<Vec<Syntax>> {
        let shifts = (0..self.0.checked_ilog2()?).step_by(4).rev();
        shifts.map(|shift| Syntax::from_repr((self.0 >> shift & 15) as u8)).collect()
    }
}
