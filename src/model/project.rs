//! Whose gates and metrics these are.

use super::convention::Conventions;
use super::profile::Profile;

pub const KUBERNETES: &str = "kubernetes";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub name: String,
    /// The GitHub `owner/name` that its notes link their pull requests to.
    pub repository: Option<String>,
    pub conventions: Conventions,
    pub profile: &'static Profile,
}

impl Project {
    pub fn new(name: &str, repository: Option<String>) -> Self {
        let (repository, profile) = match name {
            KUBERNETES => (Some("kubernetes/kubernetes".to_owned()), &Profile::KUBERNETES),
            _ => (repository, &Profile::OTHER),
        };
        let conventions = Conventions::built_in(name, repository.as_deref());
        Self { name: name.to_owned(), repository, conventions, profile }
    }

    /// The project of the built-in facts, and of `sync`.
    pub fn is_kubernetes(&self) -> bool {
        self.name == KUBERNETES
    }

    pub fn pr_url(&self, pr: u32) -> Option<String> {
        Some(format!("https://github.com/{}/pull/{pr}", self.repository.as_ref()?))
    }

    pub fn kep_url(&self, kep: u32) -> Option<String> {
        Some(format!("{}{kep}", self.profile.kep_site?))
    }
}
