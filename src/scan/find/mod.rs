//! What is found without a component's settings: metrics in queries, and names in any text.

pub mod name_pattern;
pub mod net;
pub mod promql;
pub mod relabel;
pub mod scrape;
