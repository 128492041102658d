//! A mirror with a little of each kind of file.

use super::Mirror;
use crate::common::{Run, Sandbox, changelog, fixture};

/// A mirror of the newest built-in release and the one after it.
pub struct Upstream {
    pub mirror: Mirror,
    pub old: String,
    pub new: String,
}

pub fn changelog_path(version: &str) -> String {
    format!("kubernetes/kubernetes/master/CHANGELOG/CHANGELOG-{version}.md")
}

pub fn list_path(version: &str) -> String {
    format!(
        "kubernetes/kubernetes/release-{version}/test/compatibility_lifecycle/reference/versioned_feature_list.yaml"
    )
}

pub fn listed(name: &str, stage: &str, version: &str) -> String {
    format!(
        "- name: {name}\n  versionedSpecs:\n  - {{default: true, lockToDefault: false, preRelease: {stage}, version: \"{version}\"}}\n"
    )
}

impl Upstream {
    pub fn start() -> Self {
        Self::on(Mirror::start())
    }

    pub fn on(mirror: Mirror) -> Self {
        let newest: u16 = Sandbox::new().cells(&["sources"], &["version"]).pop().unwrap()
            ["v1.".len()..]
            .parse()
            .unwrap();
        let (old, new) = (format!("1.{newest}"), format!("1.{}", newest + 1));
        mirror.put(&changelog_path(&old), changelog(&format!("v{old}.0"), &["Tidied up."]));
        mirror.put(
            &changelog_path(&new),
            changelog(&format!("v{new}.0"), &["Promoted the `WidgetCache` feature gate to beta."]),
        );
        mirror.put(&list_path(&old), listed("GadgetSync", "GA", &old));
        mirror.put(&list_path(&new), listed("WidgetCache", "Beta", &new));
        mirror.put(&format!("kubernetes/kubernetes/release-{new}/test/instrumentation/documentation/documentation-list.yaml"), fixture("lists/documentation-list.yaml"));
        mirror.put(
            "kubernetes/website/main/data/releases/schedule.yaml",
            format!("schedules:\n- release: \"{new}\"\n  releaseDate: \"2031-02-03\"\n"),
        );
        Self { mirror, old, new }
    }

    pub fn sync(&self, sandbox: &Sandbox) -> Run {
        self.mirror.clear_log();
        sandbox.run(&["sync", "--base-url", &self.mirror.url])
    }
}
