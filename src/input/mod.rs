//! Files as text, for `import` and for the scan.

pub mod text;
