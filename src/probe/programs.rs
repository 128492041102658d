//! From the paths that were given to the components that they are, each with its release.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::binary::Binary;
use super::help;
use super::request::ProbeRequest;
use crate::model::Release;
use crate::model::upstream::{COMPONENTS, KUBEADM};

pub struct ProbedProgram {
    pub binary: Binary,
    pub component: &'static str,
    pub release: Release,
    pub help: String,
}

/// What a binary says of itself.
struct Introduction {
    binary: Binary,
    component: &'static str,
    release: Option<Release>,
    help: String,
}

fn component_called(name: &str) -> Option<&'static str> {
    let name = name.trim_end_matches(".exe");
    COMPONENTS.into_iter().chain([KUBEADM]).find(|component| *component == name)
}

pub fn identify(request: &ProbeRequest, failures: &mut Vec<String>) -> Result<Vec<ProbedProgram>> {
    let mut found = Vec::new();
    for path in files(request.paths)? {
        match introduce(Binary::new(&path, request.timeout)?) {
            Ok(introduction) => found.push(introduction),
            Err(error) => failures.push(format!("{}: {error:#}", path.display())),
        }
    }
    // kubeadm has no `--version`, and ships in one folder with the components.
    let beside = |it: &Introduction| {
        let neighbours = found.iter().filter(|other| other.binary.folder() == it.binary.folder());
        let mut releases = neighbours.filter_map(|other| other.release);
        releases.next().filter(|first| releases.all(|other| other == *first))
    };
    let releases: Vec<_> =
        found.iter().map(|it| it.release.or(request.release).or_else(|| beside(it))).collect();
    let mut programs: Vec<ProbedProgram> = Vec::new();
    for (Introduction { binary, component, help, .. }, release) in found.into_iter().zip(releases) {
        let label = binary.label();
        let Some(release) = release else {
            failures.push(format!("{label}: it does not say its release; pass --release"));
            continue;
        };
        match programs.iter().find(|it| (it.component, it.release) == (component, release)) {
            Some(twin) if twin.binary.label() == label => {}
            Some(twin) => bail!(
                "{label} and {} are both {component} {release}; give each its own --out",
                twin.binary.label()
            ),
            None => programs.push(ProbedProgram { binary, component, release, help }),
        }
    }
    Ok(programs)
}

/// In a folder, only the files that are named as a component are run.
fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let unreadable = || format!("cannot read {}", path.display());
        if !path.metadata().with_context(unreadable)?.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = path.read_dir().with_context(unreadable)?.map(|entry| Ok(entry?.path()));
        let mut inside = entries.collect::<Result<Vec<_>>>().with_context(unreadable)?;
        let is_component = |file: &Path| component_called(file.file_name()?.to_str()?);
        inside.retain(|file| is_component(file).is_some() && file.is_file());
        if inside.is_empty() {
            bail!("{} holds none of {} and {KUBEADM}", path.display(), COMPONENTS.join(", "));
        }
        inside.sort();
        files.extend(inside);
    }
    Ok(files)
}

fn introduce(binary: Binary) -> Result<Introduction> {
    let help = binary.help(None)?.text;
    let component = help::program(&help)
        .and_then(component_called)
        .context("its --help is not that of a Kubernetes component")?;
    let version = binary.version(None)?.text;
    let said = version.lines().find_map(|line| line.strip_prefix("Kubernetes ")?.parse().ok());
    // A build that was not stamped calls itself v0.0.0-master.
    let release = said.filter(|release: &Release| release.minor.major > 0);
    Ok(Introduction { binary, component, release, help })
}
