//! Input that `check` did not read cannot pass for clean.

#![cfg(unix)]

use std::os::unix::fs::symlink;

use crate::common::{Run, Sandbox, assert_has};

const BROKEN: &str = "kubelet --feature-gates=CPUManager=true\n";

fn git(sandbox: &Sandbox, args: &[&str]) {
    Run::of(sandbox.program("git").args(args)).exits(0);
}

fn paths(run: &Run, list: &str) -> Vec<String> {
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let items = report[list].as_array().unwrap().iter();
    items.filter_map(|item| Some(item["path"].as_str()?.to_owned())).collect()
}

fn check(sandbox: &Sandbox, path: &str) -> Run {
    sandbox.run(&["check", path, "--to", "1.33", "-o", "json"])
}

fn repository_with_ignored_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "*.env\nout/\ncache/\n").write("app/.gitignore", "!ours.env\n");
    for file in
        ["app/kept.env", "app/local.env", "app/ours.env", "out/a/kept", "out/a/b", "cache/c"]
    {
        sandbox.write(file, BROKEN);
    }
    git(&sandbox, &["init", "-q"]);
    git(&sandbox, &["add", "-f", "app/kept.env", "out/a/kept"]);
    sandbox
}

#[test]
fn what_git_tracks_is_read_even_where_gitignore_matches() {
    let sandbox = repository_with_ignored_files();
    let found = |path| paths(&check(&sandbox, path), "findings");
    assert_eq!(found("."), ["app/kept.env", "app/ours.env", "out/a/kept"]);
    assert_eq!(found("app"), ["app/kept.env", "app/ours.env"]);
    assert_eq!(found("cache"), ["cache/c"]);
}

#[test]
fn without_git_what_gitignore_matches_is_listed() {
    let sandbox = repository_with_ignored_files();
    let run =
        Run::of(sandbox.command(&["check", ".", "--to", "1.33", "-o", "json"]).env("PATH", ""));
    assert_eq!(paths(&run, "skipped"), ["app/kept.env", "app/local.env", "cache", "out"]);
}

#[test]
fn an_empty_submodule_is_named_and_another_empty_folder_is_not() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitmodules", "[submodule \"base\"]\n\tpath = lib/base\n").write("lib/a", "a");
    for folder in ["lib/base", "lib/empty"] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
    }
    for path in [".", "lib"] {
        assert_eq!(paths(&check(&sandbox, path), "skipped"), ["lib/base"]);
    }
}

#[test]
fn a_file_that_links_lead_to_is_read_once_under_its_own_name() {
    let sandbox = Sandbox::new();
    sandbox.write("z/start.sh", BROKEN);
    symlink("z", sandbox.path("a")).unwrap();
    symlink("z/start.sh", sandbox.path("b.sh")).unwrap();
    let run = check(&sandbox, ".");
    assert_eq!(paths(&run, "findings"), ["z/start.sh"]);
    assert_eq!(paths(&run, "skipped"), [""; 0]);
}

#[test]
fn an_empty_standard_input_fails_beside_other_files_too() {
    let sandbox = Sandbox::new();
    sandbox.write("fine.yaml", "a: b\n");
    for input in ["", " \n"] {
        let run = sandbox.run_with_input(&["check", "fine.yaml", "-", "--to", "1.33"], input);
        assert_has(&run.exits(2).stderr, &["<stdin>", "empty"]);
    }
}

#[test]
fn ignored_files_and_images_are_counted_and_fail_nothing() {
    let sandbox = repository_with_ignored_files();
    sandbox.write("logo.PNG", "\0").write("fonts/a.woff2", "\0");
    symlink(".", sandbox.path("loop")).unwrap();
    let strict = ["check", ".", "--to", "1.33", "--ignore", "CPUManager", "--fail-on-unread"];
    let counts = "Passed over 2 git-ignored files, 1 git-ignored folder, 2 media files.";
    assert_has(&sandbox.ok(&strict), &[counts, "; 1 not read"]);
    assert_eq!(sandbox.json(&strict)["passed_over"]["media_files"], 2);

    for (name, content) in [("backup.zip", "PK\0"), ("start.sh", "kubelet --feature-gates=$GATES")]
    {
        sandbox.write(name, content).ok(&strict[..6]);
        assert_has(&sandbox.run(&strict).exits(1).stdout, &[&format!("not read: {name}")]);
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
}
