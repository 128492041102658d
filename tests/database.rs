//! The database under faults: it is whole, with the old content or the new.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Instant;

use crate::common::{BINARY, Run, Sandbox, assert_has, changelog, repository, with_sample_sources};
use rusqlite::Connection;

fn write_big_changelog(sandbox: &Sandbox, name: &str, tag: &str) {
    let notes: Vec<String> = (0..400)
        .map(|number| {
            format!(
                "Added the alpha feature gate `Thing{number}Cache`. {}",
                "Some filler. ".repeat(20)
            )
        })
        .collect();
    sandbox.write(name, changelog(tag, &notes.iter().map(String::as_str).collect::<Vec<_>>()));
}

fn start_import(sandbox: &Sandbox, name: &str) -> Child {
    sandbox.command(&["import", "--no-builtin", name]).stdout(Stdio::null()).spawn().unwrap()
}

fn sql(sandbox: &Sandbox, query: &str) -> String {
    Connection::open(sandbox.database()).unwrap().query_row(query, [], |row| row.get(0)).unwrap()
}

#[track_caller]
fn assert_whole(sandbox: &Sandbox) {
    assert_eq!(sql(sandbox, "PRAGMA integrity_check"), "ok");
    assert_eq!(sql(sandbox, "SELECT '' || count(*) FROM pragma_foreign_key_check"), "0");
}

/// Imports with a limit on the size of files, in blocks. The shell's trap decides whether the
/// kernel kills the process at the limit, or fails its write as a full disk does.
fn import_with_limit(sandbox: &Sandbox, blocks: u64, trap: &str) -> Run {
    let script = format!("{trap} ulimit -f {blocks}; exec \"$0\" import big.md");
    Run::of(sandbox.program("sh").args(["-c", &script, BINARY]))
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_content_or_the_new() {
    let sandbox = with_sample_sources();
    write_big_changelog(&sandbox, "big.md", "v1.32.0");
    let (file, old) = (fs::read(sandbox.database()).unwrap(), sandbox.ok(&["export", "states"]));
    let started = Instant::now();
    sandbox.ok(&["import", "big.md"]);
    let (duration, new) = (started.elapsed(), sandbox.ok(&["export", "states"]));
    for twelfths in 1..=12 {
        fs::write(sandbox.database(), &file).unwrap();
        let mut import = start_import(&sandbox, "big.md");
        std::thread::sleep(duration * twelfths / 12);
        import.kill().unwrap();
        import.wait().unwrap();
        let found = sandbox.ok(&["export", "states"]);
        assert!(found == old || found == new);
        assert_whole(&sandbox);
    }
}

#[test]
fn a_kill_or_a_full_disk_in_the_middle_of_the_commit_leaves_the_old_content() {
    let sandbox = with_sample_sources();
    write_big_changelog(&sandbox, "big.md", "v1.32.0");
    let (old, size) = (sandbox.exports(), fs::metadata(sandbox.database()).unwrap().len() / 512);
    for blocks in [4, size / 2, size + 8] {
        assert_eq!(import_with_limit(&sandbox, blocks, "").code, None, "killed by the signal");
        assert_eq!(sandbox.exports(), old);
        assert_has(
            &import_with_limit(&sandbox, blocks, "trap '' XFSZ;").exits(2).stderr,
            &["gates.db", "full", "as it was"],
        );
        assert_eq!(sandbox.exports(), old);
        assert_whole(&sandbox);
    }
}

#[test]
fn a_first_import_that_is_killed_leaves_the_built_in_facts_usable() {
    let sandbox = Sandbox::new();
    write_big_changelog(&sandbox, "big.md", "v1.32.0");
    assert_eq!(import_with_limit(&sandbox, 64, "").code, None);
    assert_has(&sandbox.ok(&["history", "ReadWriteOncePod"]), &["removed in v1.31"]);
}

#[test]
fn two_imports_at_once_both_land() {
    let sandbox = Sandbox::new();
    write_big_changelog(&sandbox, "a.md", "v1.32.0");
    write_big_changelog(&sandbox, "b.md", "v1.33.0");
    for mut import in [start_import(&sandbox, "a.md"), start_import(&sandbox, "b.md")] {
        assert!(import.wait().unwrap().success());
    }
    assert_eq!(
        sandbox.cells(&["sources", "--all"], &["id"]),
        ["changelog:v1.32.0", "changelog:v1.33.0"]
    );
    assert_whole(&sandbox);
}

#[test]
fn readers_work_during_an_import() {
    let sandbox = with_sample_sources();
    write_big_changelog(&sandbox, "big.md", "v1.32.0");
    let old = sandbox.ok(&["export", "states"]);
    let mut import = start_import(&sandbox, "big.md");
    let mut seen = vec![sandbox.ok(&["export", "states"])];
    while import.try_wait().unwrap().is_none() {
        seen.push(sandbox.ok(&["export", "states"]));
    }
    let new = sandbox.ok(&["export", "states"]);
    assert!(new != old && seen.iter().all(|found| *found == old || *found == new));

    let writer = Connection::open(sandbox.database()).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE; DELETE FROM claim").unwrap();
    assert_eq!(sandbox.ok(&["export", "states"]), new);
}

#[test]
fn a_read_only_database_can_be_queried_but_not_imported_into() {
    let sandbox = with_sample_sources();
    write_big_changelog(&sandbox, "big.md", "v1.32.0");
    fs::create_dir(sandbox.path("shelf")).unwrap();
    fs::copy(sandbox.database(), sandbox.path("shelf/gates.db")).unwrap();
    // Root ignores permissions, so it runs as nobody, who may not be able to reach the build folder.
    assert!(sandbox.program("cp").args([BINARY, "gates"]).status().unwrap().success());
    let set_mode =
        |path, mode| fs::set_permissions(sandbox.path(path), Permissions::from_mode(mode)).unwrap();
    [("", 0o755), ("shelf/gates.db", 0o444), ("shelf", 0o555)]
        .into_iter()
        .for_each(|(path, mode)| set_mode(path, mode));
    let run = |args: [&str; 2]| {
        let mut command = sandbox.program(sandbox.path("gates"));
        if fs::metadata(sandbox.path("")).unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        Run::of(command.args(["--db", "shelf/gates.db"]).args(args))
    };
    assert_has(&run(["search", "cafe"]).exits(0).stdout, &["#301"]);
    assert_has(&run(["import", "big.md"]).exits(2).stderr, &["shelf/gates.db", "read-only"]);
    set_mode("shelf", 0o755);
}

#[test]
fn other_files_are_refused_by_name_and_left_untouched() {
    let sandbox = with_sample_sources();
    let good = fs::read(sandbox.database()).unwrap();
    sandbox
        .write("text.db", "Dear diary, this is no database.\n")
        .write("byte.db", "x")
        .write("cut.db", &good[..good.len() / 2])
        .write("newer.db", &good);
    Connection::open(sandbox.path("newer.db"))
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    Connection::open(sandbox.path("other.db"))
        .unwrap()
        .execute_batch("CREATE TABLE recipes (name)")
        .unwrap();
    let changelog = repository("tests/fixtures/sources/CHANGELOG-1.30.md");
    for (name, cause) in [
        ("text.db", "not a gates database"),
        ("byte.db", "not a gates database"),
        ("cut.db", "corrupt"),
        ("newer.db", "newer version"),
        ("other.db", "another program"),
    ] {
        let before = fs::read(sandbox.path(name)).unwrap();
        for command in [["history", "WidgetCache"], ["import", &changelog]] {
            assert_has(&sandbox.fails(&[&["--db", name], &command[..]].concat()), &[name, cause]);
        }
        assert!(fs::read(sandbox.path(name)).unwrap() == before, "{name}");
    }
}

#[test]
fn an_import_refuses_a_file_with_a_damaged_page_anywhere() {
    let sandbox = with_sample_sources();
    let page: usize =
        sql(&sandbox, "SELECT '' || rootpage FROM sqlite_schema WHERE name = 'download'")
            .parse()
            .unwrap();
    let mut bytes = fs::read(sandbox.database()).unwrap();
    bytes[(page - 1) * 4096..][..4096].fill(0xAA);
    fs::write(sandbox.database(), &bytes).unwrap();
    sandbox.write("next.md", changelog("v1.32.0", &["Tidied up."]));
    assert_has(&sandbox.fails(&["import", "next.md"]), &["gates.db", "corrupt"]);
    assert!(fs::read(sandbox.database()).unwrap() == bytes);
}

#[test]
fn a_stored_database_of_each_format_opens_whole() {
    ["format-1.db", "format-2.db", "format-3.db", "format-4.db"]
        .into_iter()
        .for_each(assert_opens_whole);
}

fn assert_opens_whole(fixture: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(
        sandbox.database().to_str().unwrap(),
        fs::read(repository(&format!("tests/fixtures/{fixture}"))).unwrap(),
    );
    for _ in ["before an import", "after one"] {
        assert_eq!(
            sandbox.cells(&["history", "GadgetSync"], &["version", "event", "pr"]).last().unwrap(),
            "v1.31 removed 312"
        );
        assert_eq!(sandbox.cells(&["search", "cafe"], &["pr"]), ["301"]);
        assert_eq!(sandbox.json(&["history", "WidgetCache"])[0]["kep"], 4242);
        sandbox.write("next.md", changelog("v1.32.0", &["Tidied up."])).ok(&["import", "next.md"]);
    }
    assert_eq!(
        sql(&sandbox, "SELECT stage FROM states WHERE name = 'WidgetCache' AND version = 'v1.32'"),
        "beta"
    );
}

#[test]
fn an_old_copy_hides_no_built_in_fact() {
    let sandbox = Sandbox::new();
    sandbox.write("next.md", changelog("v1.36.1", &["Tidied up."])).ok(&["import", "next.md"]);
    let count = |view: &str| sql(&sandbox, &format!("SELECT '' || count(*) FROM {view}"));
    let counts = ["states", "transitions", "claims"]
        .map(|view| (view, sandbox.rows(&["export", view]).len().to_string()));
    counts.iter().for_each(|(view, rows)| assert_eq!(&count(view), rows));

    // As if an older binary, which knew less, had written the file.
    let older = "DELETE FROM builtin_claim WHERE name = 'NodeSwap'; DELETE FROM subject WHERE name = 'NodeSwap';
        UPDATE setting SET builtin_digest = 'older'; UPDATE project SET pack_digest = 'older'; DELETE FROM pack";
    Connection::open(sandbox.database()).unwrap().execute_batch(older).unwrap();
    assert_has(&sandbox.ok(&["history", "NodeSwap"]), &["GA since v1.34"]);
    sandbox.ok(&["import", "next.md"]);
    counts.iter().for_each(|(view, rows)| assert_eq!(&count(view), rows));
}

#[test]
fn another_builds_timelines_are_not_read_and_the_next_import_replaces_them() {
    let sandbox = with_sample_sources();
    sandbox.write("next.md", changelog("v1.32.0", &["Tidied up."])).ok(&["import", "next.md"]);
    let (exports, pack) = (sandbox.exports(), "SELECT group_concat(hex(bytes)) FROM pack");
    let packed = sql(&sandbox, pack);
    let other = "UPDATE project SET pack_digest = 'other'; UPDATE pack SET bytes = x'00'";
    Connection::open(sandbox.database()).unwrap().execute_batch(other).unwrap();
    assert!(sandbox.exports() == exports);
    assert_has(&sandbox.ok(&["import", "next.md"]), &["1 unchanged"]);
    assert!(sql(&sandbox, pack) == packed);
}

#[test]
fn a_damaged_or_missing_timeline_is_an_error_and_never_a_shorter_answer() {
    let sandbox = with_sample_sources();
    let whole = fs::read(sandbox.database()).unwrap();
    for damage in ["DELETE FROM pack", "UPDATE pack SET bytes = substr(bytes, 1, 9)"] {
        for part in [0, 1] {
            fs::write(sandbox.database(), &whole).unwrap();
            let database = Connection::open(sandbox.database()).unwrap();
            database.execute_batch(&format!("{damage} WHERE part = {part}")).unwrap();
            assert_has(&sandbox.fails(&["list"]), &["gates.db", "cannot be read"]);
        }
    }
}

#[test]
fn format_3_keeps_every_row_and_then_takes_the_tables_of_fields() {
    let sandbox = Sandbox::new();
    let old = fs::read(repository("tests/fixtures/format-3.db")).unwrap();
    sandbox.write(sandbox.database().to_str().unwrap(), old);
    let rows = "SELECT count(*) || group_concat(name || kind || line) FROM claims
        WHERE format NOT IN ('changelog')";
    let (claims, exports) = (sql(&sandbox, rows), sandbox.exports());
    let table = "release,component,setting,old,new\nv1.31,kubelet,sackSize,1,2\n";
    sandbox.write("defaults.csv", table).ok(&["import", "defaults.csv"]);
    assert_eq!(sql(&sandbox, "SELECT '' || user_version FROM pragma_user_version"), "4");
    assert!((sql(&sandbox, rows), sandbox.exports()) == (claims, exports));
    assert_eq!(sql(&sandbox, "SELECT cells FROM table_row"), "kubelet\tsackSize\t1\t2");
    assert_has(&sandbox.ok(&["import", "defaults.csv"]), &["1 unchanged"]);
    assert_whole(&sandbox);
}

/// Formats 1 and 2 kept their copy of the built-in facts among the imports.
#[test]
fn an_older_formats_built_in_copy_is_not_taken_for_an_import() {
    for fixture in ["format-1.db", "format-2.db"] {
        let sandbox = Sandbox::new();
        let old = fs::read(repository(&format!("tests/fixtures/{fixture}"))).unwrap();
        sandbox.write(sandbox.database().to_str().unwrap(), old);
        let before = (sandbox.exports(), sandbox.cells(&["sources", "--all"], &["id"]));
        let copy = "INSERT INTO source (id, project, builtin, format, release, path)
                VALUES (900, 'kubernetes', 1, 'changelog', 'v1.30.0', 'built-in.md');
            INSERT INTO note (id, source, line, section, text, sigs, action_required)
                VALUES (900, 900, 1, '', '', '', 1);
            INSERT INTO note_search (rowid, text) VALUES (900, '');
            INSERT INTO claim (source, name, kind, says, line, release, event, rule, confidence)
                VALUES (900, 'Copied', 'gate', 'event', 1, 'v1.30.0', 'beta', 'a', 'confident')";
        Connection::open(sandbox.database()).unwrap().execute_batch(copy).unwrap();
        assert!((sandbox.exports(), sandbox.cells(&["sources", "--all"], &["id"])) == before);

        sandbox.write("next.md", changelog("v1.32.0", &["Tidied up."])).ok(&["import", "next.md"]);
        let kept = "SELECT source || ' ' || builtin FROM claims WHERE name = 'Copied'";
        assert_eq!(sql(&sandbox, kept), "built-in.md 1");
        let index = "INSERT INTO note_search (note_search, rank) VALUES ('integrity-check', 1)";
        Connection::open(sandbox.database()).unwrap().execute_batch(index).unwrap();
        assert_whole(&sandbox);
    }
}

/// SQLite 3.40, which Debian 12 has, checks such a table's columns against the wrong constraints.
#[test]
fn no_table_without_a_rowid_has_a_column_in_front_of_its_key() {
    let misplaced = "SELECT coalesce(group_concat(t.name || '.' || c.name), '')
        FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.wr AND c.pk NOT IN (0, c.cid + 1)";
    assert_eq!(sql(&with_sample_sources(), misplaced), "");
}
