//! A version as the user gave it.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::version::{Minor, Release, VersionError};

/// A full tag means that patch. A bare minor means its newest known patch, so it sorts after all
/// of its tags. A vendor's suffix is noticed, and plays no part in comparisons.
#[derive(Clone, Copy, Debug)]
pub struct Version {
    release: Release,
    vendor_build: bool,
}

impl Version {
    pub fn minor(self) -> Minor {
        self.release.minor
    }

    /// `None` for a bare minor.
    pub fn tag(self) -> Option<Release> {
        Some(self.release).filter(|release| !release.is_branch())
    }

    /// It was written like `v1.30.2-eks-1552ad0` or `1.30.2+k3s1`.
    pub fn is_vendor_build(self) -> bool {
        self.vendor_build
    }

    /// The version for people to read, marked while its minor is in alpha, beta or rc.
    pub fn label(self, prerelease: bool) -> String {
        self.tag().map_or_else(|| self.minor().label(prerelease), |tag| tag.to_string())
    }

    /// A pre-release is taken for the release that it leads up to.
    pub fn includes(self, release: Release) -> bool {
        release <= self.release.finished()
    }
}

impl From<Release> for Version {
    fn from(release: Release) -> Self {
        Self { release, vendor_build: false }
    }
}

impl From<Minor> for Version {
    fn from(minor: Minor) -> Self {
        Release::branch(minor).into()
    }
}

impl FromStr for Version {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        let release: Release = text.parse()?;
        let text = text.trim();
        let (numbers, suffix) = text.split_at(text.find(['-', '+', '_']).unwrap_or(text.len()));
        let is_bare = numbers.matches('.').count() == 1 && !release.is_prerelease();
        // `1.30.2-1.1` is the revision of upstream's own packages.
        let is_revision = suffix.starts_with('-') && !suffix.contains(char::is_alphabetic);
        Ok(Self {
            release: if is_bare { Release::branch(release.minor) } else { release },
            vendor_build: suffix.len() > 1 && !is_revision && !release.is_prerelease(),
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tag() {
            Some(tag) => tag.fmt(out),
            None => self.minor().fmt(out),
        }
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.release == other.release
    }
}

impl Eq for Version {}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.release.cmp(&other.release)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_bare_minor_a_tag_and_a_vendors_build_apart() {
        for (text, shown, vendor_build) in [
            ("1.30", "v1.30", false),
            ("1.30+", "v1.30", false),
            ("v1.30.x", "v1.30", false),
            ("1.30.0", "v1.30.0", false),
            ("1.30.2-1.1", "v1.30.2", false),
            ("1.30.0-rc.1", "v1.30.0-rc.1", false),
            ("v1.30.2-eks-1552ad0", "v1.30.2", true),
            ("1.30.2-gke.100", "v1.30.2", true),
            ("v1.30.2+k3s1", "v1.30.2", true),
            ("1.30.1_1530", "v1.30.1", true),
        ] {
            let version: Version = text.parse().unwrap();
            assert_eq!((&*version.to_string(), version.is_vendor_build()), (shown, vendor_build));
        }
    }

    #[test]
    fn a_bare_minor_sorts_after_its_tags() {
        let versions = ["1.30.0", "1.30.14", "1.30", "1.31.0"].map(|it| it.parse::<Version>());
        assert!(versions.map(Result::unwrap).is_sorted());
    }
}
