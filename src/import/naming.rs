//! What a file's path says of it.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::input::text;
use crate::model::{Project, Release};
use crate::regexes::pattern;

const NOTES: &str = "change[-_ ]?logs?|changes|history|news|releases?(?:[-_ ]?notes?)?|relnotes";

/// The version in the file's name, else in the nearest folder's: `release-1.30/notes.md`.
pub fn release_in_path(path: &Path, project: &Project) -> Option<Release> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?:^|[-_ ])v?([0-9]+\.[0-9]+(?:\.[0-9]+)?(?:-(?:alpha|beta|rc)\.[0-9]+)?)(?:$|[-_ ]|\.[A-Za-z])",
        )
    });
    let in_name = |name: &OsStr| VERSION.captures(name.to_str()?)?[1].parse::<Release>().ok();
    if text::is_stdin(path) {
        return None;
    }
    // Only the last three names count: `/home/ann/work-2.0/` further up is no release.
    let path = std::path::absolute(path).ok()?;
    path.iter()
        .rev()
        .take(3)
        .filter_map(in_name)
        .find(|release| project.profile.only_major.is_none_or(|only| release.minor.major == only))
}

/// `CHANGELOG.md`, `release-notes-1.4.md` or `releases/v1.4.0.md`, but not `release.md`, which
/// tells how to make one, or `releases/upgrading-1.3-1.4.md`.
pub fn is_named_as_changelog(path: &Path) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let version = r"v?[0-9]+(?:\.[0-9x]+){0,2}(?:-(?:alpha|beta|rc)\.?[0-9]*)?";
        let names = [
            "change[-_ ]?log(?:[-_.][^/]*)?|changes|history|news|release[-_ ]?notes".to_owned(),
            format!("(?:{NOTES})[-_ ]{version}|{version}[-_ ](?:{NOTES})"),
            format!("(?:{NOTES})/(?:[^/]*/)?{version}(?:/(?:_?index|readme|notes))?"),
        ];
        let ending = r"(?:\.(?:md|mdx|markdown|txt|rst))?";
        pattern(&format!("(?:^|/)(?:{}){ending}$", names.join("|")))
    });
    let path = path.to_string_lossy().to_lowercase().replace('\\', "/");
    let is_other_type = |ending: &str| {
        ending.starts_with(char::is_alphabetic)
            && !matches!(ending, "md" | "mdx" | "markdown" | "txt" | "rst" | "x")
    };
    let name = path.rsplit('/').next().unwrap_or(&path);
    NAME.is_match(&path) && !name.rsplit_once('.').is_some_and(|(_, ending)| is_other_type(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_changelogs_by_their_names() {
        let is_changelog = |path: &str| is_named_as_changelog(Path::new(path));
        for path in [
            "CHANGELOG",
            "CHANGELOG/CHANGELOG-0.x.md",
            "NEWS.txt",
            "docs/release-notes/release-notes-1.4.md",
            "CHANGELOG/v1.4.0-rc.1.md",
            "site/releases/v1/1.4/index.md",
        ] {
            assert!(is_changelog(path), "{path}");
        }
        for path in
            ["RELEASE.md", "CHANGELOG/README.md", "changelog.go", "releases/upgrading-1.3-1.4.md"]
        {
            assert!(!is_changelog(path), "{path}");
        }
    }
}
