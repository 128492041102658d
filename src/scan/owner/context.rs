//! Follows a document from its root to a list of gates, and works out on the way whose they are.

use super::table::{MatchBy, Owner, Owners, Program};
use super::words::squash;
use crate::scan::budget::Budget;
use crate::scan::installer::Installers;
use crate::scan::names::KnownNames;
use crate::scan::syntax::detect::is_dynamic;
use crate::scan::syntax::tree::Node;
use crate::scan::vocabulary::WORDS;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub owners: &'a Owners,
    pub names: &'a KnownNames,
    pub budget: &'a Budget,
    pub installers: &'static Installers,
    pub owner: Owner,
    /// How many texts this one lies inside.
    pub embedding: u8,
    pub templated: bool,
    /// The last key was one such as `cluster`, whose children are components.
    in_cluster: bool,
    under_kubernetes: bool,
    /// The current map has an `apiServer` key, so a `scheduler` beside it is Kubernetes' too.
    beside_api_server: bool,
}

impl<'a> Context<'a> {
    pub fn new(
        owners: &'a Owners,
        names: &'a KnownNames,
        budget: &'a Budget,
        installers: &'static Installers,
        path: &str,
    ) -> Self {
        Self {
            owners,
            names,
            budget,
            installers,
            owner: owners.path(path).unwrap_or(Owner::UNKNOWN),
            embedding: 0,
            templated: false,
            in_cluster: false,
            under_kubernetes: false,
            beside_api_server: false,
        }
    }

    pub fn owned_by(self, owner: Option<Owner>) -> Self {
        Self { owner: owner.unwrap_or(self.owner), ..self }
    }

    /// The context of the value of a key.
    pub fn under_key(self, key: &str) -> Self {
        let named = self.owners.whole(MatchBy::Key, key).or_else(|| self.owners.mentioned(key));
        // `kubernetes.featureGates` are every component's.
        let is_shared =
            self.under_kubernetes && !self.owner.is_known() && squash(key) == "featuregates";
        let shared = is_shared.then(|| Program::Kubernetes.likely());
        let owner = named.map(Program::surely).or_else(|| self.role(key)).or(shared);
        let under_kubernetes = key.eq_ignore_ascii_case("kubernetes");
        let in_cluster = self.owners.stem(MatchBy::Scope, key).is_some();
        Self { in_cluster, under_kubernetes, beside_api_server: false, ..self.owned_by(owner) }
    }

    /// The context under `a.b.c` or `/a/b/c`.
    pub fn under_path(self, path: &str) -> Self {
        path.split(['.', '/']).filter(|key| !key.is_empty()).fold(self, Self::under_key)
    }

    /// Operators have a `controllerManager` and a `scheduler` too, so those need more to go on.
    fn role(self, key: &str) -> Option<Owner> {
        let program = self.owners.stem(MatchBy::Role, key)?;
        if self.in_cluster || (self.owner.sure && self.owner.program.is_kubernetes()) {
            return Some(program.surely());
        }
        let suggestive = is_api_server(key) || self.beside_api_server;
        match self.owner.program {
            Program::Other | Program::Project(_) if suggestive && !self.owner.sure => {
                Some(Owner::UNKNOWN)
            }
            Program::Other | Program::Project(_) => None,
            _ => suggestive.then(|| program.likely()),
        }
    }

    /// The context of a map's entries, from what the map says of itself.
    pub fn inside(self, map: &Node) -> Self {
        let beside_api_server = map.entries().iter().any(|entry| is_api_server(&entry.key));
        let object = self.owned_by(self.object(map));
        let owner =
            object.container(map).or_else(|| object.file(map)).or_else(|| object.package(map));
        Self { beside_api_server, ..object.owned_by(owner) }
    }

    fn object(self, map: &Node) -> Option<Owner> {
        let by_kind =
            || self.owners.whole(MatchBy::Kind, map.text_of("kind")?).map(Program::surely);
        let version = map.text_of("apiVersion").or_else(|| map.text_of("api_version"));
        let Some(version) = version.filter(|version| !is_dynamic(version)) else {
            return by_kind();
        };
        let by_group = self.owners.group(version.split('/').next()?).map(Program::surely);
        let by_name = || self.owners.name(map.get("metadata")?.text_of("name")?);
        let inherited = if self.owner.sure { Owner::UNKNOWN } else { self.owner };
        by_group.or_else(by_name).or(Some(inherited))
    }

    /// A container runs what its command says, or else what its image is.
    fn container(self, map: &Node) -> Option<Owner> {
        let command = map.get("command").and_then(|command| command.items().first()?.text());
        let command = command.and_then(|command| command.split_whitespace().next());
        let image = map.get("image").and_then(|image| image.text().or(image.text_of("repository")));
        let runs = ["command", "args", "env"].iter().any(|key| map.get(key).is_some());
        let name = if runs { map.text_of("name") } else { None };
        let programs = || [command, image].into_iter().flatten();
        let known = programs()
            .find_map(|program| self.owners.executable(program))
            .or_else(|| programs().find_map(|program| self.owners.outsider(program)))
            .or_else(|| self.owners.executable(name?).or_else(|| self.owners.outsider(name?)));
        let repository = image.and_then(|image| image.rsplit('/').next()?.split(':').next());
        let unlisted = name.is_some() && repository.is_some_and(|name| !is_dynamic(name));
        known.map(Program::surely).or(unlisted.then(|| Program::Other.surely()))
    }

    fn file(self, map: &Node) -> Option<Owner> {
        let is_patch = map.get("op").is_some();
        let path =
            if is_patch { None } else { WORDS.keys.files.iter().find_map(|key| map.text_of(key)) };
        let target = || self.owners.name(map.get("target")?.text_of("name")?);
        path.and_then(|path| self.owners.path(path)).or_else(target)
    }

    fn package(self, map: &Node) -> Option<Owner> {
        let flux = || map.get("chart")?.get("spec")?.text_of("chart");
        let names = WORDS.keys.packages.iter().filter_map(|key| map.text_of(key)).chain(flux());
        names.filter_map(|name| self.owners.mentioned(name)).map(Program::likely).next()
    }
}

fn is_api_server(key: &str) -> bool {
    let starts = |prefix: &str| {
        key.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    matches!(key, "kube-api" | "kube_api")
        || ["apiserver", "api_server", "api-server"].into_iter().any(starts)
}
