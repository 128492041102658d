//! Finding files, reading them as text and replacing them, for `import` and for the scan.

pub mod git;
pub mod lines;
pub mod offsets;
pub mod repository;
pub mod samples;
pub mod save;
pub mod span;
pub mod text;
pub mod tree;
pub mod walk;
