//! A slow reader or a failing disk harms neither the database nor the files that a command writes.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::common::{BINARY, Run, Sandbox, assert_has, changelog, with_sample_sources};

/// Runs with a limit on the size of files, in blocks. With the trap, a write past it fails as on a
/// full disk; without, it kills the process.
fn limited(sandbox: &Sandbox, trap: &str, blocks: u64, args: &str) -> Run {
    let script = format!("{trap} ulimit -f {blocks}; exec \"$0\" {args}");
    Run::of(sandbox.program("sh").args(["-c", &script, BINARY]))
}

#[test]
fn a_pager_that_waits_holds_no_lock() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", changelog("v1.32.0", &["Tidied up."])).ok(&["import", "a.md"]);
    for args in [&["list", "-o", "json"][..], &["export", "states"], &["report", "--out", "-"]] {
        let mut query = sandbox.command(args).stdout(Stdio::piped()).spawn().unwrap();
        let mut pipe = query.stdout.take().unwrap();
        pipe.read_exact(&mut [0]).unwrap();
        let writer = rusqlite::Connection::open(sandbox.database()).unwrap();
        writer.execute_batch("PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE; COMMIT").unwrap();
        assert!(query.try_wait().unwrap().is_none(), "{args:?} fits in the pipe");
        drop(pipe);
        assert!(query.wait().unwrap().success());
    }
}

#[test]
fn a_read_only_user_is_told_of_an_interrupted_import() {
    let sandbox = with_sample_sources();
    fs::create_dir(sandbox.path("shared")).unwrap();
    let size = fs::copy(sandbox.database(), sandbox.path("shared/gates.db")).unwrap();
    sandbox.write("big.md", changelog("v1.32.0", &[&*"Some filler. ".repeat(40); 400]));
    assert_eq!(
        limited(&sandbox, "", size / 512 + 8, "--db shared/gates.db import big.md").code,
        None
    );
    // Root ignores permissions, so it runs as nobody, who may not be able to reach the build folder.
    Run::of(sandbox.program("cp").args([BINARY, "gates"])).exits(0);
    let set_mode =
        |path, mode| fs::set_permissions(sandbox.path(path), Permissions::from_mode(mode)).unwrap();
    let search = ["--db", "shared/gates.db", "search", "cafe"];
    let as_reader = || {
        let mut command = sandbox.program(sandbox.path("gates"));
        if fs::metadata(sandbox.path("")).unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        Run::of(command.args(search))
    };
    set_mode("", 0o755);
    set_mode("shared", 0o555);
    for (database, journal) in [(0o444, 0o444), (0o444, 0o000), (0o666, 0o444), (0o666, 0o666)] {
        set_mode("shared/gates.db", database);
        set_mode("shared/gates.db-journal", journal);
        assert_has(&as_reader().exits(2).stderr, &["import was interrupted", "write access"]);
    }
    set_mode("shared", 0o755);
    sandbox.ok(&search);
    assert_has(&as_reader().exits(0).stdout, &["#301"]);
}

#[test]
fn a_failed_write_leaves_the_old_files_and_no_others() {
    let sandbox = Sandbox::new();
    let old = ["out/changelog.tsv", "out/gate-table.tsv", "out/report.html"];
    for name in old {
        sandbox.write(name, "old");
    }
    for args in ["report --out out/report.html", "dump-facts out"] {
        let error = limited(&sandbox, "trap '' XFSZ;", 200, args).exits(2).stderr;
        assert_has(&error, &["cannot write out/"]);
        assert_eq!(old.map(|name| fs::read_to_string(sandbox.path(name)).unwrap()), ["old"; 3]);
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), old.len());
    }
}

#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    let sandbox = with_sample_sources();
    sandbox.write("site/report.html", "old");
    fs::set_permissions(sandbox.path("site/report.html"), Permissions::from_mode(0o640)).unwrap();
    symlink("site/report.html", sandbox.path("link.html")).unwrap();
    sandbox.ok(&["report", "--out", "link.html"]);
    assert!(sandbox.path("link.html").is_symlink());
    let file = fs::metadata(sandbox.path("site/report.html")).unwrap();
    assert!(file.len() > 1000 && file.mode() & 0o777 == 0o640);
    assert_has(&sandbox.ok(&["report", "--out", "/dev/stdout"]), &["WidgetCache"]);
}
