//! Paths as a code host knows them: from the repository's root, with no link and no `..`.

use std::fmt;
use std::path::{Path, PathBuf};

pub struct Checkout {
    /// The repository around the working folder, or else that folder.
    root: PathBuf,
}

pub struct CheckedIn {
    /// Absolute if the file is in no repository, and outside the working folder.
    pub path: String,
    /// What is meant in the file, if that is an archive.
    pub member: Option<String>,
}

impl Checkout {
    pub fn here() -> std::io::Result<Self> {
        let here = Path::new(".").canonicalize()?;
        Ok(Self { root: repository_of(&here).unwrap_or(&here).to_owned() })
    }

    /// What is no file, such as `<stdin>`, stays as it is.
    pub fn locate(&self, label: &str) -> CheckedIn {
        let in_archive = label.match_indices("!/").map(|(at, _)| (&label[..at], &label[at + 2..]));
        let mut readings = in_archive.map(|(file, member)| (file, Some(member.to_owned())));
        let (file, member) =
            readings.find(|(file, _)| Path::new(file).is_file()).unwrap_or((label, None));
        let Ok(real) = Path::new(file).canonicalize() else {
            return CheckedIn { path: label.to_owned(), member: None };
        };
        let mut roots = [self.root.as_path()].into_iter().chain(repository_of(&real));
        let path = roots.find_map(|root| real.strip_prefix(root).ok()).unwrap_or(&real);
        CheckedIn { path: path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), member }
    }
}

fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

impl fmt::Display for CheckedIn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.path)?;
        self.member.iter().try_for_each(|member| write!(out, "!/{member}"))
    }
}
