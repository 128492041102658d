//! The command line: arguments, and one short file per command.

mod caniuse;
mod caniuse_files;
mod check;
mod clusters;
mod completions;
mod conflicts;
mod diff;
mod dispatch;
mod dump_facts;
mod export;
mod fixing;
mod history;
mod import;
mod init;
mod list;
mod man;
mod output;
mod plan;
mod probe;
mod report;
mod rule;
mod search;
mod settings;
mod sources;
mod stats;
mod sync;
mod verdict;
mod versions;

pub use dispatch::run;
use settings::Settings;
use verdict::Verdict;
