//! One tolerant parser for each syntax or encoding.

pub mod braces;
pub mod detect;
pub mod outline;
pub mod promql;
pub mod scalar;
pub mod statements;
pub mod template;
pub mod tree;
