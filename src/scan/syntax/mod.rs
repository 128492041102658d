//! One tolerant parser for each syntax or encoding.

pub mod archive;
pub mod braces;
pub mod comment;
pub mod condition;
pub mod detect;
pub mod encoded;
pub mod nesting;
pub mod outline;
pub mod promql;
pub mod scalar;
pub mod statements;
pub mod template;
pub mod toml;
pub mod tree;
