//! The manual says what the binary does.

#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::common::{BINARY, Run, Sandbox, assert_has, repository};
use regex::Regex;

fn pages() -> Vec<String> {
    let manual = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths
        .chain([repository("README.md").into()])
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// `...` stands for any text, and on a line of its own for any lines.
fn pattern(expected: &str) -> Regex {
    let line = |line: &str| match line {
        "..." => r"(?:.*\n)*?".to_owned(),
        _ => regex::escape(line).replace(r"\.\.\.", ".*") + r"\r?\n",
    };
    Regex::new(&format!("^{}$", expected.lines().map(line).collect::<String>())).unwrap()
}

#[test]
fn the_examples_print_what_they_show() {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut examples = 0;
    for page in pages() {
        let sandbox = Sandbox::new();
        for example in format!("\n{}", blocks(&page, "console").concat()).split("\n$ ").skip(1) {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let script = format!("PATH='{folder}':$PATH; {command}");
            let run = Run::of(sandbox.program("sh").args(["-c", &script]).env("COLUMNS", "100"));
            assert!(matches!(run.code, Some(0 | 1)), "{command}\n{}", run.stderr);
            assert!(pattern(expected).is_match(&run.stdout), "{command}\n{}", run.stdout);
            examples += 1;
        }
    }
    assert!(examples > 0);
}

#[test]
fn the_sql_examples_find_rows() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["import", &repository("tests/fixtures/sources/CHANGELOG-1.30.md")]);
    let database = rusqlite::Connection::open(sandbox.database()).unwrap();
    let page = fs::read_to_string(repository("docs/schema.md")).unwrap();
    assert!(!blocks(&page, "sql").is_empty());
    for query in blocks(&page, "sql") {
        assert!(database.prepare(query).unwrap().exists([]).unwrap(), "{query}");
    }
}

/// The options that stand whole, as code, among the global ones, in the command's section of the
/// reference, or on a page that the section links to.
fn documented_options(reference: &str, command: &str) -> BTreeSet<String> {
    let heading = Regex::new(&format!("^# .*`gates {command}[ `]")).unwrap();
    let mut sections = reference.split("\n#");
    let global = sections.next().unwrap();
    let own = sections.find(|section| heading.is_match(section));
    let own = own.unwrap_or_else(|| panic!("{command} is undocumented"));
    let mut texts = vec![global.to_owned(), own.to_owned()];
    for link in Regex::new(r"\]\(([a-z-]+\.md)").unwrap().captures_iter(own) {
        texts.push(fs::read_to_string(repository(&format!("docs/{}", &link[1]))).unwrap());
    }
    let code = texts.iter().flat_map(|text| text.split('`').skip(1).step_by(2));
    let words = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '-'));
    words.filter(|word| word.starts_with("--")).map(str::to_owned).collect()
}

#[test]
fn every_command_and_option_is_documented_and_has_an_example() {
    let sandbox = Sandbox::new();
    let reference = fs::read_to_string(repository("docs/commands.md")).unwrap();
    let help = sandbox.ok(&["--help"]);
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let commands: Vec<&str> = Regex::new(r"(?m)^  ([a-z-]+)")
        .unwrap()
        .find_iter(listed)
        .map(|found| found.as_str().trim())
        .collect();
    assert!(commands.contains(&"history"));
    let option = Regex::new(r"(?m)^ +(?:-., )?(--[a-z-]+)").unwrap();
    let mut lacking = Vec::new();
    for command in commands.into_iter().filter(|&command| command != "help") {
        let documented = documented_options(&reference, command);
        let help = sandbox.ok(&[command, "--help"]);
        let last_paragraph = help.trim_end().rsplit("\n\n").next().unwrap();
        assert!(
            last_paragraph.starts_with("Example") && last_paragraph.contains("gates "),
            "{help}"
        );
        for (_, [name]) in option.captures_iter(&help).map(|found| found.extract()) {
            if name != "--help" && !documented.contains(name) {
                lacking.push(format!("{command} {name}"));
            }
        }
    }
    assert!(lacking.is_empty(), "undocumented: {lacking:?}");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Sandbox::new().ok(&["completions", shell]), &["history", "no-builtin"]);
    }
}

fn with_plugin() -> Sandbox {
    let sandbox = Sandbox::new();
    symlink(BINARY, sandbox.path("kubectl-gates")).unwrap();
    sandbox
}

#[test]
fn linked_as_a_plugin_it_calls_itself_kubectl_gates() {
    let sandbox = with_plugin();
    let run = Run::of(sandbox.program(sandbox.path("kubectl-gates")).arg("--help")).exits(0);
    assert_has(&run.stdout, &["Usage: kubectl gates"]);
}

#[test]
#[ignore = "needs GATES_KUBECTL"]
fn kubectl_runs_it_as_a_plugin() {
    let sandbox = with_plugin();
    sandbox.write("kubeconfig", "apiVersion: v1\nkind: Config\n");
    let mut kubectl = sandbox.program(std::env::var("GATES_KUBECTL").unwrap());
    kubectl.env("PATH", sandbox.path("")).env("KUBECONFIG", sandbox.path("kubeconfig"));
    assert_has(
        &Run::of(kubectl.args(["gates", "history", "ReadWriteOncePod"])).exits(0).stdout,
        &["removed in v1.31"],
    );
}
