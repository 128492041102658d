//! The only place that runs a probed program. Every run ends in `--help` or `--version`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result, bail};

const LONGEST_ANSWER: u64 = 8 << 20;
const POLL: Duration = Duration::from_millis(5);

pub struct Binary {
    path: PathBuf,
    timeout: Duration,
}

pub struct Exit {
    pub succeeded: bool,
    /// Standard output and standard error together.
    pub text: String,
}

impl Binary {
    pub fn new(path: &Path, timeout: Duration) -> Result<Self> {
        Ok(Self { path: std::path::absolute(path)?, timeout })
    }

    pub fn label(&self) -> String {
        self.path.display().to_string()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.path.parent()
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.path).context("cannot read it")
    }

    pub fn help(&self, before: Option<&str>) -> Result<Exit> {
        self.run(before, "--help")
    }

    pub fn version(&self, before: Option<&str>) -> Result<Exit> {
        self.run(before, "--version")
    }

    /// It runs in an empty folder, since a flag may name a file to create.
    fn run(&self, before: Option<&str>, question: &str) -> Result<Exit> {
        let scratch = tempfile::tempdir()?;
        let answer = scratch.path().join("answer");
        let out = File::create(&answer)?;
        let mut child = Command::new(&self.path)
            .args(before)
            .arg(question)
            .current_dir(scratch.path())
            .stdin(Stdio::null())
            .stdout(out.try_clone()?)
            .stderr(out.try_clone()?)
            .spawn()
            .context("cannot run it")?;
        let started = Instant::now();
        let status = loop {
            let status = child.try_wait()?;
            let is_endless = out.metadata()?.len() > LONGEST_ANSWER;
            if is_endless || (status.is_none() && started.elapsed() > self.timeout) {
                child.kill()?;
                child.wait()?;
                if is_endless {
                    bail!("its answer to {question} is past {} MiB", LONGEST_ANSWER >> 20);
                }
                bail!("no answer to {question} in {} s; see --timeout", self.timeout.as_secs());
            }
            match status {
                Some(status) => break status,
                None => std::thread::sleep(POLL),
            }
        };
        let mut bytes = Vec::new();
        File::open(answer)?.take(LONGEST_ANSWER).read_to_end(&mut bytes)?;
        Ok(Exit { succeeded: status.success(), text: String::from_utf8_lossy(&bytes).into() })
    }
}

/// The `known` names that the help omits and that the binary's bytes contain. If the bytes lack
/// most `listed` names too, the file is a wrapper script, and every omitted name is returned.
pub fn unlisted<'n>(
    bytes: &[u8],
    known: &[&'n str],
    listed: &[&'n str],
) -> Result<BTreeSet<&'n str>> {
    let names = [known, listed].concat();
    let finder = AhoCorasick::new(&names)?;
    let held: BTreeSet<&str> =
        finder.find_overlapping_iter(bytes).map(|found| names[found.pattern()]).collect();
    let is_wrapper = listed.iter().filter(|name| held.contains(*name)).count() * 2 < listed.len();
    let wanted = |name: &&str| !listed.contains(name) && (is_wrapper || held.contains(name));
    Ok(known.iter().copied().filter(wanted).collect())
}
