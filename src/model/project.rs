//! Whose gates and metrics these are.

use super::convention::Conventions;

pub const KUBERNETES: &str = "kubernetes";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub name: String,
    /// The GitHub `owner/name` that its notes link their pull requests to.
    pub repository: Option<String>,
    pub conventions: Conventions,
}

impl Project {
    pub fn new(name: &str, repository: Option<String>) -> Self {
        let repository =
            if name == KUBERNETES { Some("kubernetes/kubernetes".to_owned()) } else { repository };
        let conventions = Conventions::built_in(name, repository.as_deref());
        Self { name: name.to_owned(), repository, conventions }
    }

    pub fn is_kubernetes(&self) -> bool {
        self.name == KUBERNETES
    }

    pub fn pr_url(&self, pr: u32) -> Option<String> {
        Some(format!("https://github.com/{}/pull/{pr}", self.repository.as_ref()?))
    }

    pub fn kep_url(&self, kep: u32) -> Option<String> {
        self.is_kubernetes().then(|| format!("https://kep.k8s.io/{kep}"))
    }
}
