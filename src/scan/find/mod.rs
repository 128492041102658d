//! The finders: from parsed text to usages.

pub mod arguments;
pub mod document;
pub mod flags;
pub mod gate_list;
pub mod gate_map;
pub mod name_pattern;
pub mod net;
pub mod promql;
pub mod relabel;
pub mod scrape;
pub mod shell;
pub mod start_up;
pub mod yaml;
