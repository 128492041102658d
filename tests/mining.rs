//! From a changelog to exported claims.

use crate::common::Sandbox;

const CHANGELOG: &str = include_str!("fixtures/mining/CHANGELOG-1.30.md");
const CLAIMS: &str = include_str!("fixtures/mining/claims.txt");

fn claims(sandbox: &Sandbox) -> Vec<String> {
    let columns = ["release", "kind", "name", "event", "pr", "line"];
    let mut claims = sandbox.cells(&["export", "claims"], &columns);
    claims.sort();
    claims
}

#[test]
fn a_changelog_gives_its_claims_however_it_was_saved() {
    let untidy = CHANGELOG.trim_end().replace("\n  ", "\n\t").replace('\n', " \r\n");
    for text in [CHANGELOG, &untidy] {
        let sandbox = Sandbox::new();
        sandbox.write("notes.md", text).ok(&["import", "--no-builtin", "notes.md"]);
        assert_eq!(claims(&sandbox), CLAIMS.lines().collect::<Vec<_>>());
    }
}

#[test]
fn a_name_from_one_import_is_found_in_an_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.write("newer.md", "# v1.31.0\n- Brooms graduates to GA. (#2, @ann)\n");
    sandbox.write("older.md", "# v1.30.0\n- Added the `Brooms` feature gate. (#1, @ann)\n");
    sandbox.ok(&["import", "--no-builtin", "newer.md"]);
    assert_eq!(claims(&sandbox), [""; 0]);
    sandbox.ok(&["import", "older.md"]);
    assert_eq!(claims(&sandbox), ["v1.30.0 gate Brooms added 1 2", "v1.31.0 gate Brooms ga 2 2"]);
}
