//! Versions, read as people paste them and always written with a leading `v`.

use std::fmt;
use std::str::FromStr;

use borsh::{BorshDeserialize, BorshSerialize};

/// A minor version such as `v1.30`: the unit in which states are resolved.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub struct Minor {
    pub major: u16,
    pub minor: u16,
}

/// A release tag such as `v1.30.2` or `v1.31.0-rc.1`, or a whole branch (`v1.30.x`).
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub struct Release {
    pub minor: Minor,
    patch: Patch,
    maturity: Maturity,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
enum Patch {
    Number(u16),
    /// The tip of a release branch, which is newer than any of its tags.
    Tip,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
enum Maturity {
    Alpha(Option<u16>),
    Beta(Option<u16>),
    Candidate(Option<u16>),
    Final,
}

#[derive(Debug, PartialEq, Eq)]
pub struct VersionError(String);

/// A misread `1.2024` would create a state for each of two thousand minors.
const LARGEST_PART: u16 = 999;

impl Minor {
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor }
    }

    /// The version for people to read, marked while it is in alpha, beta or rc.
    pub fn label(self, prerelease: bool) -> String {
        format!("{self}{}", if prerelease { " (pre-release)" } else { "" })
    }

    /// Without the leading `v`, as file names and YAML have it.
    pub fn digits(self) -> String {
        format!("{}.{}", self.major, self.minor)
    }

    /// What YAML or a spreadsheet may have turned into this version: 1.30 for 1.3.
    pub fn with_zero(self) -> Option<Self> {
        Some(Self::new(self.major, self.minor.checked_mul(10)?)).filter(|&it| it != self)
    }

    pub fn plus(self, minors: u16) -> Self {
        Self::new(self.major, self.minor.saturating_add(minors))
    }

    /// A number to sort and compare by: 1033 for v1.33.
    pub fn position(self) -> u32 {
        u32::from(self.major) * 1000 + u32::from(self.minor)
    }

    pub fn next(self) -> Self {
        self.plus(1)
    }

    pub fn previous(self) -> Option<Self> {
        Some(Self::new(self.major, self.minor.checked_sub(1)?))
    }
}

impl Release {
    /// The `x.y.0` release of a minor.
    pub fn first(minor: Minor) -> Self {
        Self { minor, patch: Patch::Number(0), maturity: Maturity::Final }
    }

    /// The tip of a minor's release branch.
    pub fn branch(minor: Minor) -> Self {
        Self { patch: Patch::Tip, ..Self::first(minor) }
    }

    pub fn is_prerelease(self) -> bool {
        self.maturity != Maturity::Final
    }

    /// True for `x.y.1` and later, where changes are backports.
    pub fn is_patch(self) -> bool {
        self.patch != Patch::Number(0)
    }

    pub fn is_branch(self) -> bool {
        self.patch == Patch::Tip
    }

    /// `v1.30.3` for `v1.30.2`. A branch, `v1.30.x`, stays as it is.
    pub fn next_patch(self) -> Self {
        match self.patch {
            Patch::Number(patch) => Self { patch: Patch::Number(patch + 1), ..self.finished() },
            Patch::Tip => self,
        }
    }

    /// Marks the release as not out yet, for notes that a changelog lists ahead of it.
    pub fn unfinished(self) -> Self {
        if self.is_prerelease() { self } else { Self { maturity: Maturity::Alpha(None), ..self } }
    }

    /// The release that a pre-release leads up to.
    pub fn finished(self) -> Self {
        Self { maturity: Maturity::Final, ..self }
    }
}

fn number(digits: &str) -> Option<u16> {
    let all_digits = digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|&part| all_digits && part <= LARGEST_PART)
}

/// Any other suffix is a vendor's build (`-eks-1552ad0`, `-gke.100`) of a final release.
fn maturity(suffix: &str) -> Maturity {
    let suffix = suffix.to_ascii_lowercase();
    let (word, rest) =
        suffix.split_at(suffix.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(suffix.len()));
    let count = rest.trim_start_matches('.').split(['.', '-']).next().and_then(number);
    match word {
        "alpha" => Maturity::Alpha(count),
        "beta" => Maturity::Beta(count),
        "rc" => Maturity::Candidate(count),
        _ => Maturity::Final,
    }
}

fn parse_release(text: &str) -> Option<Release> {
    let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
    if text.contains(char::is_whitespace) {
        return None;
    }
    let text = text.split(['+', '_']).next()?;
    let (numbers, suffix) = text.split_once('-').unwrap_or((text, ""));
    let mut parts = numbers.split('.');
    let minor = Minor::new(number(parts.next()?)?, number(parts.next()?)?);
    let patch = match parts.next() {
        None => Patch::Number(0),
        Some("x") => Patch::Tip,
        Some(digits) => Patch::Number(number(digits)?),
    };
    parts.next().is_none().then(|| Release { minor, patch, maturity: maturity(suffix) })
}

impl FromStr for Release {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        parse_release(text.trim()).ok_or_else(|| VersionError(text.to_owned()))
    }
}

impl FromStr for Minor {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        text.parse().map(|release: Release| release.minor)
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "v{}.{}", self.major, self.minor)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.patch {
            Patch::Number(patch) => write!(out, "{}.{patch}", self.minor)?,
            Patch::Tip => write!(out, "{}.x", self.minor)?,
        }
        let (word, count) = match self.maturity {
            Maturity::Alpha(count) => ("alpha", count),
            Maturity::Beta(count) => ("beta", count),
            Maturity::Candidate(count) => ("rc", count),
            Maturity::Final => return Ok(()),
        };
        write!(out, "-{word}")?;
        count.map_or(Ok(()), |count| write!(out, ".{count}"))
    }
}

impl fmt::Display for VersionError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} is not a version; write it like 1.30 or v1.30.2", self.0)
    }
}

impl std::error::Error for VersionError {}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_versions_as_people_paste_them() {
        for text in [
            "1.30",
            "v1.30.2",
            "V1.30",
            " 1.30.x\n",
            "v1.30.2-eks-1552ad0",
            "v1.30.2+k3s1",
            "1.30+",
            "1.30.1_1530",
        ] {
            assert_eq!(text.parse(), Ok(Minor::new(1, 30)), "{text}");
            assert!(!text.parse::<Release>().unwrap().is_prerelease(), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_version() {
        for text in
            ["", "1", "1.", "1,30", "latest", "1.30.2.1", "2024.01", "1.+3", "1.30 - 1.31", "1.-1"]
        {
            assert!(text.parse::<Minor>().is_err(), "{text}");
        }
    }

    #[test]
    fn sorts_as_numbers_with_prereleases_first() {
        let tags = [
            "v1.9.3",
            "v1.10.0-alpha.2",
            "v1.10.0-beta.0",
            "v1.10.0-rc.1",
            "v1.10.0",
            "v1.10.11",
            "v1.10.x",
        ];
        let releases: Vec<Release> = tags.iter().map(|tag| tag.parse().unwrap()).collect();
        assert!(releases.is_sorted());
        assert_eq!(releases.iter().map(Release::to_string).collect::<Vec<_>>(), tags);
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn what_parses_survives_being_written(text in r"v?[0-9]{1,4}\.[0-9x.]{1,6}(-(alpha|rc|é|eks)[.0-9-]{0,4})?\PC{0,2}") {
            if let Ok(release) = text.parse::<Release>() {
                prop_assert_eq!(release.to_string().parse(), Ok(release));
            }
        }
    }
}
