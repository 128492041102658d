//! Just enough English to tell which words of a note belong to which name.

mod boundary;
mod clause;
mod ellipsis;
mod group;
mod lexer;
mod markup;
mod mention;
mod mood;
mod parenthesis;
mod passage;
mod pattern;
mod reference;
mod respectively;
mod run;
mod shape;
mod word;

pub use clause::{Clause, Role, Topic, clauses};
pub use ellipsis::restore_verbs;
pub use group::{Group, Vocabulary};
pub use mood::{Mood, mood};
pub use passage::Passage;
pub use pattern::{Match, Pattern};
pub use shape::{Head, Shape, has_metric_ending};
pub use word::{Class, Token, stem};
