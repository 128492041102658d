//! The library behind the `gates` binary. Its interface is the command line.

mod check;
mod cite;
mod cli;
mod fix;
mod fleet;
mod import;
mod input;
mod iter;
mod mine;
mod model;
mod parallel;
mod plan;
mod probe;
mod query;
mod read;
mod regexes;
mod render;
mod resolve;
mod scan;
mod slips;
mod stems;
mod store;
mod sync;

pub use cli::run;

/// Property tests run the same cases every time, so a failure repeats.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x6761_7465),
        failure_persistence: None,
        ..Default::default()
    }
}
