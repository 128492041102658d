//! What becomes of a place where a name stands.

use crate::scan::sighting::Aside;
use crate::scan::usage::Usages;

pub enum Meaning {
    Usage(Box<Usages>),
    Aside(Aside),
    Unclaimed,
}
