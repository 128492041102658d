//! The upstream files that a sync wants, by their paths under the host.

use crate::model::upstream::{DEPENDENCY_LIST, FEATURE_LIST, METRIC_LISTS};
use crate::model::{Format, Minor};

pub const FIRST_CHANGELOG: Minor = Minor::new(1, 2);
const FIRST_METRIC_LIST: Minor = Minor::new(1, 26);
const FIRST_FEATURE_LIST: Minor = Minor::new(1, 33);
const FIRST_DEPENDENCY_LIST: Minor = Minor::new(1, 36);

pub struct WantedFile {
    pub format: Format,
    pub version: Option<Minor>,
    /// The places where it may be, to be tried in order.
    pub paths: Vec<String>,
}

fn digits(version: Minor) -> String {
    format!("{}.{}", version.major, version.minor)
}

pub fn changelog(version: Minor) -> WantedFile {
    let path = format!("kubernetes/kubernetes/master/CHANGELOG/CHANGELOG-{}.md", digits(version));
    WantedFile { format: Format::Changelog, version: Some(version), paths: vec![path] }
}

/// A removed gate vanishes from the lists, so each release branch has to be asked.
pub fn lists(version: Minor) -> impl Iterator<Item = WantedFile> {
    let lists: [(Format, Minor, &[&str]); 3] = [
        (Format::GateDependencies, FIRST_DEPENDENCY_LIST, &[DEPENDENCY_LIST]),
        (Format::FeatureList, FIRST_FEATURE_LIST, &[FEATURE_LIST]),
        (Format::MetricList, FIRST_METRIC_LIST, &METRIC_LISTS),
    ];
    lists.into_iter().filter(move |&(_, first, _)| first <= version).map(
        move |(format, _, paths)| {
            let on_branch =
                |path: &&str| format!("kubernetes/kubernetes/release-{}/{path}", digits(version));
            WantedFile {
                format,
                version: Some(version),
                paths: paths.iter().map(on_branch).collect(),
            }
        },
    )
}

pub fn schedules() -> [WantedFile; 2] {
    ["schedule.yaml", "eol.yaml"].map(|name| WantedFile {
        format: Format::Schedule,
        version: None,
        paths: vec![format!("kubernetes/website/main/data/releases/{name}")],
    })
}
