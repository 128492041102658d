//! Runs kubectl, within a time limit.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use crate::input::text;

/// Kept here, because `--request-timeout` switches off kubectl's in-cluster configuration.
const TIMEOUT: Duration = Duration::from_secs(30);

const POLL: Duration = Duration::from_millis(2);

/// What it prints; or the last line of its complaint.
pub fn run(arguments: impl Iterator<Item = OsString>) -> Result<String> {
    run_within(Command::new("kubectl").args(arguments), TIMEOUT)
}

fn run_within(kubectl: &mut Command, timeout: Duration) -> Result<String> {
    kubectl.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = kubectl.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("--cluster runs kubectl, which is not on the PATH"),
        _ => anyhow!("cannot run kubectl: {error}"),
    })?;
    let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let deadline = Instant::now() + timeout;
    let too_late = || anyhow!("kubectl gave no answer in {} s", timeout.as_secs());
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if Instant::now() < deadline => std::thread::sleep(POLL),
            None => {
                child.kill()?;
                child.wait()?;
                return Err(too_late());
            }
        }
    };
    // A login plugin can outlive kubectl and keep its pipes open.
    let rest_of = |stream: Receiver<_>| {
        stream
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            .map_err(|_| too_late())
    };
    if status.success() {
        return text::decode(rest_of(stdout)??);
    }
    match String::from_utf8_lossy(&rest_of(stderr)??).lines().rfind(|line| !line.trim().is_empty())
    {
        Some(line) => bail!("kubectl: {}", line.trim()),
        None => bail!("kubectl ended with {status}"),
    }
}

fn drain(stream: Option<impl Read + Send + 'static>) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = stream.map_or(Ok(0), |mut stream| stream.read_to_end(&mut bytes));
        sender.send(read.map(|_| bytes))
    });
    receiver
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn neither_a_hung_kubectl_nor_a_plugin_that_it_leaves_behind_hangs_the_run() {
        for script in ["exec sleep 20", "sleep 20 & echo started"] {
            let outcome =
                run_within(Command::new("sh").args(["-c", script]), Duration::from_secs(1));
            assert_eq!(
                outcome.unwrap_err().to_string(),
                "kubectl gave no answer in 1 s",
                "{script}"
            );
        }
    }
}
