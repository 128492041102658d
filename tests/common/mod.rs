//! Runs the binary as a user would, in a folder of its own and away from any real database.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gates");

pub type Row = BTreeMap<String, String>;

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A path in the corpus, for tests that are ignored without it.
pub fn corpus(path: &str) -> String {
    let root = std::env::var("GATES_CORPUS").expect("GATES_CORPUS must name the corpus");
    fs::canonicalize(Path::new(&root).join(path)).unwrap().display().to_string()
}

/// A path in the repository.
pub fn repository(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).display().to_string()
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Where the database goes when no option names one.
    pub fn database(&self) -> PathBuf {
        let data = if cfg!(target_os = "macos") {
            "home/Library/Application Support"
        } else {
            "home/.local/share"
        };
        self.path(data).join("gates/gates.db")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Any program, with nothing of the user's environment but `PATH`.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_clear().env("HOME", self.path("home"));
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self
            .command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).exits(0).stdout
    }

    /// The error of a command that must exit with 2.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> String {
        self.run(args).exits(2).stderr
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.ok(&[args, &["-o", "json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn rows(&self, args: &[&str]) -> Vec<Row> {
        let text = self.ok(&[args, &["-o", "csv"]].concat());
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// The given columns of each row, joined by spaces.
    #[track_caller]
    pub fn cells(&self, args: &[&str], columns: &[&str]) -> Vec<String> {
        let pick = |row: &Row| {
            columns
                .iter()
                .map(|column| row[*column].as_str())
                .collect::<Vec<_>>()
                .join(" ")
                .trim_end()
                .to_owned()
        };
        self.rows(args).iter().map(pick).collect()
    }

    /// All four exports, to compare databases by.
    pub fn exports(&self) -> Vec<String> {
        ["timelines", "transitions", "states", "claims"]
            .map(|what| self.ok(&["export", what]))
            .into()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The text of a file in `tests/fixtures`.
pub fn fixture(path: &str) -> String {
    fs::read_to_string(repository(&format!("tests/fixtures/{path}"))).unwrap()
}

/// A database of one small file in each format, with no built-in facts.
pub fn with_sample_sources() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&["import", "--no-builtin", &repository("tests/fixtures/sources")]);
    sandbox
}

/// A changelog of one release, whose notes are numbered from PR 1.
pub fn changelog(tag: &str, notes: &[&str]) -> String {
    let note = |(pr, text): (u32, &&str)| {
        format!(
            "- {text} ([#{pr}](https://github.com/kubernetes/kubernetes/pull/{pr}), [@example](https://github.com/example))\n"
        )
    };
    format!("# {tag}\n\n## Changes by Kind\n\n{}", (1..).zip(notes).map(note).collect::<String>())
}
