//! Safe fixes, as other people's programs see them. The generator is in `oracles/`.

use crate::common::{BINARY, Run, Sandbox, repository};

#[test]
#[ignore = "needs GATES_TOOLS and systemd-analyze"]
fn a_safe_fix_takes_away_the_dead_entry_alone() {
    let tools = std::env::var("GATES_TOOLS").expect("GATES_TOOLS must name a folder");
    let sandbox = Sandbox::new();
    let mut python = sandbox.program(format!("{tools}/python3"));
    python.env("PATH", format!("{tools}:{}", std::env::var("PATH").unwrap()));
    let run = Run::of(python.args(["-B", &repository("tests/oracles/main.py"), BINARY, "250"]));
    assert_eq!(run.code, Some(0), "{}{}", run.stdout, run.stderr);
}
