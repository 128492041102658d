//! A Go project's git repository, for the import of declarations.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

const MINORS: usize = 20;
const FILES: usize = 1_500;

/// Makes a bare repository of 15 MB of Go, in which each minor changes a fifth of the files and each
/// patch a hundredth. Returns its tags.
pub fn go_project(folder: &Path) -> Result<Vec<String>> {
    let (mut history, mut tags) = (String::new(), Vec::new());
    for (minor, patch) in (0..MINORS).flat_map(|minor| [(minor, 0), (minor, 1)]) {
        let tag = format!("v1.{minor}.{patch}");
        writeln!(history, "commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata 0")?;
        let every = if tags.is_empty() { 1 } else { [5, 100][patch] };
        let changed = (0..FILES).filter(|file| (file + minor) % every == 0);
        let code = changed.map(|file| (format!("pkg/p{}/f{file}.go", file / 10), code(file, &tag)));
        for (path, text) in code.chain([("pkg/features/features.go".into(), gates(minor))]) {
            writeln!(history, "M 644 inline {path}\ndata {}\n{text}", text.len())?;
        }
        writeln!(history, "reset refs/tags/{tag}\nfrom refs/heads/main\n")?;
        tags.push(tag);
    }
    fs::create_dir(folder)?;
    let stream = folder.with_extension("stream");
    fs::write(&stream, history)?;
    for arguments in ["init -q --bare -b main", "fast-import --quiet", "repack -adfq"] {
        let mut git = Command::new("git");
        git.args(arguments.split(' ')).current_dir(folder).stdin(File::open(&stream)?);
        ensure!(git.status()?.success(), "git {arguments} failed");
    }
    Ok(tags)
}

fn code(file: usize, tag: &str) -> String {
    let function =
        |line| format!("func step{file}x{line}(in string) (string, error) {{ return in, nil }}\n");
    format!("package p // {tag}\n{}", (0..160).map(function).collect::<String>())
}

fn gates(minor: usize) -> String {
    let entry =
        |gate| format!("\"Gate{gate}\": {{Default: true, PreRelease: featuregate.Beta}},\n");
    let entries: String = (minor * 3..minor * 3 + 40).map(entry).collect();
    format!(
        "package features\nvar all = map[featuregate.Feature]featuregate.FeatureSpec{{\n{entries}}}\n"
    )
}
