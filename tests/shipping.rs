//! What ships beside the binary: man pages, completions, the commit hook and the GitHub Action.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{BINARY, Run, Sandbox, assert_has, repository};
use crate::mirror::Mirror;
use serde_json::Value;

const BROKEN: &str = "kube-apiserver --feature-gates=NodeSwap=false\n";

/// A program that finds `gates` on its path.
fn beside_gates(sandbox: &Sandbox, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut command = sandbox.program(program);
    command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    command
}

fn tool(name: &str) -> String {
    format!("{}/{name}", std::env::var("GATES_TOOLS").expect("GATES_TOOLS must name a folder"))
}

fn yaml(path: &str) -> Value {
    serde_saphyr::from_str(&fs::read_to_string(repository(path)).unwrap()).unwrap()
}

#[test]
fn each_command_has_a_man_page() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["man", "new/man1"]);
    let page = |name| fs::read_to_string(sandbox.path(&format!("new/man1/{name}.1"))).unwrap();
    assert_has(&page("gates"), &[".TH gates 1", r"gates\-check(1)"]);
    assert_has(&page("gates-check"), &[r"\-\-fail\-on", r"\-\-db", "Example"]);
}

#[test]
fn bash_completes_commands_options_and_names() {
    let sandbox = Sandbox::new();
    let script = r#"eval "$(gates completions bash)"; COMP_WORDS=(gates "$@"); COMP_CWORD=$#
        _gates gates "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[*]}""#;
    for (typed, completed) in [
        ("hist", "history"),
        ("import --no-b", "--no-builtin"),
        ("history ReadWriteOnceP", "ReadWriteOncePod"),
        ("history NodeSwap etcd_object_c", "etcd_object_counts"),
        ("check . --ignore NodeSw", "NodeSwap"),
    ] {
        let mut bash = beside_gates(&sandbox, "bash");
        let run = Run::of(bash.args(["-c", script, "bash"]).args(typed.split(' ')));
        assert_eq!(run.exits(0).stdout.trim(), completed);
    }
}

#[test]
#[ignore = "needs GATES_TOOLS"]
fn fish_completes_names_and_zsh_reads_its_script() {
    let sandbox = Sandbox::new();
    let fish = "gates completions fish | source; complete -C 'gates history ReadWriteOnceP'";
    let run = Run::of(beside_gates(&sandbox, tool("fish")).args(["-c", fish])).exits(0);
    assert_eq!(run.stdout.trim(), "ReadWriteOncePod");
    let zsh =
        "autoload compinit; compinit -u; source <(gates completions zsh); which $_comps[gates]";
    let run = Run::of(beside_gates(&sandbox, tool("zsh")).args(["-fc", zsh])).exits(0);
    assert_has(&run.stdout, &["ReadWriteOncePod"]);
}

/// Runs a step of action.yml as a runner would, with `${{ ... }}` filled in from `values`.
fn action_step(mut bash: Command, step: usize, values: &[(&str, &str)]) -> Run {
    let action = yaml("action.yml");
    let step = &action["runs"]["steps"][step];
    for (variable, template) in step["env"].as_object().unwrap() {
        let key = template.as_str().unwrap().trim_matches(['$', '{', '}', ' ']);
        let default = key.strip_prefix("inputs.").map(|input| {
            action["inputs"].get(input).expect("a declared input")["default"].as_str().unwrap_or("")
        });
        let given = values.iter().find(|(name, _)| *name == key).map(|(_, value)| *value);
        bash.env(variable, given.or(default).unwrap());
    }
    bash.env("GITHUB_ACTION_PATH", repository("")).env("GITHUB_OUTPUT", "outputs");
    Run::of(bash.args(["-ec", step["run"].as_str().unwrap()]))
}

#[test]
fn the_action_annotates_fails_and_keeps_its_inputs_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("my $(touch ran) app/start.sh", BROKEN).write("-other/a.yaml", "a: b\n");
    let check = |values: &[_]| action_step(beside_gates(&sandbox, "bash"), 1, values);
    let (to, paths) = (("inputs.to", "1.34"), ("inputs.paths", "my $(touch ran) app\n-other\n"));
    let run = check(&[to, paths, ("inputs.sarif-file", "out.sarif")]).exits(1);
    assert_has(&run.stdout, &["::error file=my $(touch ran) app/start.sh,line=1", "Read 2 files"]);
    assert!(!sandbox.path("ran").exists());
    assert_has(&fs::read_to_string(sandbox.path("out.sarif")).unwrap(), &["locked-gate"]);
    fs::remove_file(sandbox.path("out.sarif")).unwrap();
    check(&[to, ("inputs.args", "--ignore\nNodeSwap")]).exits(0);
    check(&[("inputs.to", "soon")]).exits(2);
    let outputs = fs::read_to_string(sandbox.path("outputs")).unwrap();
    assert_eq!(outputs, "exit-code=1\nexit-code=0\nexit-code=2\n");
}

#[test]
#[ignore = "needs curl and shasum, and no gates on the path"]
fn the_action_installs_a_packaged_release_if_its_checksum_is_right() {
    let (sandbox, server, archive) = (Sandbox::new(), Mirror::start(), "gates-Linux-X64.tar.gz");
    Run::of(sandbox.program("bash").args([&repository(".ci/package"), BINARY, archive])).exits(0);
    let sums = Run::of(sandbox.program("shasum").args(["-a", "256", archive])).exits(0).stdout;
    let release = "example/gates/releases/download/v1.0.0";
    server.put(&format!("{release}/{archive}"), fs::read(sandbox.path(archive)).unwrap());
    for (sums, code) in [(format!("{}  {archive}\n", "0".repeat(64)), 1), (sums, 0)] {
        server.put(&format!("{release}/SHA256SUMS"), sums);
        let mut bash = sandbox.program("bash");
        bash.envs([
            ("RUNNER_OS", "Linux"),
            ("RUNNER_ARCH", "X64"),
            ("GITHUB_SERVER_URL", &server.url),
        ]);
        bash.env("RUNNER_TEMP", sandbox.path("temp")).env("GITHUB_PATH", sandbox.path("path"));
        let values =
            [("github.action_repository", "example/gates"), ("github.action_ref", "v1.0.0")];
        action_step(bash, 0, &values).exits(code);
        assert_eq!(sandbox.path("temp/gates/bin/gates").exists(), code == 0);
    }
    let folder = fs::read_to_string(sandbox.path("path")).unwrap();
    let mut installed = sandbox.program(Path::new(folder.trim()).join("gates"));
    assert_has(&Run::of(installed.arg("--version")).exits(0).stdout, &["gates"]);
    assert!(sandbox.path("temp/gates/share/man/man1/gates-check.1").exists());
}

/// The hooks run the binary under test. `.ci/try-install` lets pre-commit build one.
#[test]
#[ignore = "needs GATES_TOOLS"]
fn pre_commit_stops_a_broken_file_and_lets_others_through() {
    let sandbox = Sandbox::new();
    let shell = |script: &str| {
        let mut bash = beside_gates(&sandbox, "bash");
        Run::of(bash.env("PRE_COMMIT", tool("pre-commit")).args(["-ec", script]))
    };
    let hooks = fs::read(repository(".pre-commit-hooks.yaml")).unwrap();
    sandbox.write("hooks/.pre-commit-hooks.yaml", hooks);
    shell(
        "git init -q work; cd hooks; git init -q; git add .
         git -c user.name=test -c user.email=test@example.com commit -qm hooks; git tag v1",
    )
    .exits(0);
    let hook = |id| format!("{{id: {id}, language: system, args: [--to, '1.34']}}");
    let (repo, ids) = (sandbox.path("hooks"), ["gates", "gates-clusters"].map(hook).join(", "));
    let config = format!("repos: [{{repo: {repo:?}, rev: v1, hooks: [{ids}]}}]");
    sandbox.write("work/.pre-commit-config.yaml", config);
    sandbox.write("work/start.sh", BROKEN).write("work/.gitkeep", "");
    let run = |args: &str| shell(&format!("cd work; git add .; \"$PRE_COMMIT\" run {args}"));
    assert_has(&run("gates").exits(1).stdout, &["locked-gate", "start.sh"]);
    sandbox.write("work/-notes.txt", "nothing");
    run("gates --files .gitkeep ./-notes.txt").exits(0);
    let cluster = "[[cluster]]\nname = 'one'\nversion = '1.33'\npaths = ['start.sh']\n";
    sandbox.write("work/gates.toml", format!("exclude = ['data']\n{cluster}"));
    sandbox.write("work/data/old.sh", BROKEN);
    run("gates --files data/old.sh").exits(0);
    assert_has(&run("gates-clusters --files .gitkeep").exits(1).stdout, &["locked-gate"]);
}
