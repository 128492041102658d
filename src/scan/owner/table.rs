//! Whose gates are these? Many programs have a `--feature-gates` flag, and some share names with
//! Kubernetes. `data/owners.csv` says which names point to which program.

use std::collections::HashMap;

use strum::{Display, EnumString};

use super::words::{squash, words};
use crate::model::Project;
use crate::scan::vocabulary::WORDS;

const TABLE: &str = include_str!("../../../data/owners.csv");

/// No name in the table is made of more words.
const LONGEST_NAME: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Program {
    KubeApiserver,
    KubeControllerManager,
    KubeScheduler,
    Kubelet,
    KubeProxy,
    /// Several components, or one that is not named.
    Kubernetes,
    /// Sorts the gates that it is given into kubeadm's and the components'.
    Minikube,
    Kubeadm,
    /// A program of the project with this name, which is not Kubernetes.
    #[strum(to_string = "{0}")]
    Project(&'static str),
    /// Not Kubernetes, and in no row of the table.
    Other,
    /// A scrape job whose name is in no row of the table.
    Unlisted,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner {
    pub program: Program,
    /// False when only a file's or an object's name points to the program.
    pub sure: bool,
}

/// How a row of the table is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum MatchBy {
    /// The whole name of an executable or an image.
    Program,
    /// Words anywhere in a key, a variable or another name.
    Words,
    /// A whole key.
    Key,
    /// A key such as `scheduler`, which means a component only in a cluster's configuration.
    Role,
    /// A key whose children describe a cluster.
    Scope,
    /// The end of an API group.
    Group,
    /// The `kind` of an object that has no `apiVersion`.
    Kind,
    /// The start of a metric that many programs serve.
    Metric,
}

#[derive(Debug)]
pub struct Owners {
    rows: HashMap<MatchBy, HashMap<String, Program>>,
}

impl Program {
    pub fn is_component(self) -> bool {
        self.has_versioned_flags() || matches!(self, Self::Kubelet | Self::KubeProxy)
    }

    /// The programs that gained `--emulated-version` and the `kube:` prefix.
    pub fn has_versioned_flags(self) -> bool {
        matches!(self, Self::KubeApiserver | Self::KubeControllerManager | Self::KubeScheduler)
    }

    pub fn is_kubernetes(self) -> bool {
        !matches!(self, Self::Project(_) | Self::Other | Self::Unlisted | Self::Unknown)
    }

    /// True when its gates and metrics are known not to be the project's.
    pub fn is_foreign_to(self, project: &Project) -> bool {
        match self {
            Self::Project(name) => squash(name) != squash(&project.name),
            Self::Other => true,
            _ => self.is_kubernetes() && !project.is_kubernetes(),
        }
    }

    pub fn surely(self) -> Owner {
        Owner { program: self, sure: self != Self::Unknown }
    }

    pub fn likely(self) -> Owner {
        Owner { program: self, sure: false }
    }
}

impl Owner {
    pub const UNKNOWN: Self = Self { program: Program::Unknown, sure: false };

    pub fn is_known(self) -> bool {
        self.program != Program::Unknown
    }
}

impl Owners {
    /// The table, and each of `projects` under its own name.
    pub fn new<'p>(projects: impl Iterator<Item = &'p Project>) -> Self {
        let mut owners = Self { rows: HashMap::new() };
        for (how, name, program) in TABLE.lines().skip(1).filter_map(row) {
            owners.add(how, name, program);
        }
        for project in projects.filter(|project| !project.is_kubernetes()) {
            // A run names a few projects, and owners stay cheap to copy.
            let name = project.name.clone().leak();
            owners.add(MatchBy::Words, name, Program::Project(name));
        }
        owners
    }

    fn add(&mut self, how: MatchBy, name: &str, program: Program) {
        let literal = matches!(how, MatchBy::Group | MatchBy::Metric);
        let name = if literal { name.to_owned() } else { squash(name) };
        self.rows.entry(how).or_default().insert(name, program);
    }

    fn get(&self, how: MatchBy, name: &str) -> Option<Program> {
        self.rows.get(&how)?.get(name).copied()
    }

    pub fn whole(&self, how: MatchBy, name: &str) -> Option<Program> {
        self.get(how, &squash(name))
    }

    /// Like [`Self::whole`], for a key that may go on to say "arguments" or "gates".
    pub fn stem(&self, how: MatchBy, key: &str) -> Option<Program> {
        let mut words = words(key);
        words.retain(|word| !WORDS.names.filler.has(word));
        self.get(how, &words.concat())
    }

    /// The last program that a name mentions: `karpenter_kubelet_args` are the kubelet's.
    pub fn mentioned(&self, name: &str) -> Option<Program> {
        let words = words(name);
        let (mut start, mut found) = (0, None);
        while start < words.len() {
            let mut ends = (start + 1..=words.len().min(start + LONGEST_NAME)).rev();
            let longest = ends.find_map(|end| {
                Some((end, self.get(MatchBy::Words, &words[start..end].concat())?))
            });
            found = longest.map(|(_, program)| program).or(found);
            start = longest.map_or(start + 1, |(end, _)| end);
        }
        found
    }

    /// The program that a name mentions, unless it is part of Kubernetes.
    pub fn outsider(&self, name: &str) -> Option<Program> {
        self.mentioned(name).filter(|program| !program.is_kubernetes())
    }

    /// The program behind an executable's path or an image reference.
    pub fn executable(&self, reference: &str) -> Option<Program> {
        let name = reference.rsplit(['/', '\\']).next()?.split([':', '@']).next()?;
        let platforms = [".exe", "-amd64", "-arm64"];
        let name = platforms.iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
        self.whole(MatchBy::Program, name)
    }

    pub fn group(&self, group: &str) -> Option<Program> {
        let mut endings = std::iter::successors(Some(group), |rest| Some(rest.split_once('.')?.1));
        endings.find_map(|ending| self.get(MatchBy::Group, ending)).or_else(|| self.outsider(group))
    }

    /// What a file's name and its nearest folders say of the gates in it.
    pub fn path(&self, path: &str) -> Option<Owner> {
        let mut parts = path.rsplit(['/', '\\']);
        let file = parts.next()?;
        // `kubelet.service.d`, or kubeadm's patch `kube-apiserver0+merge.yaml`.
        let component = |name: &str| {
            let stem = name.split(|c: char| ".+".contains(c) || c.is_ascii_digit()).next()?;
            self.executable(stem).filter(|program| program.is_component())
        };
        let by_folder = || {
            let outsider = || parts.clone().take(3).find_map(|folder| self.outsider(folder));
            component(parts.clone().next()?).or_else(outsider).map(Program::likely)
        };
        component(file).map(Program::surely).or_else(|| self.name(file)).or_else(by_folder)
    }

    /// What the name of a file or an object says. A name such as `values-minikube`
    /// tells where something runs, not what it is, so only components and outsiders count.
    pub fn name(&self, name: &str) -> Option<Owner> {
        let program = self.mentioned(name)?;
        (program.is_component() || !program.is_kubernetes()).then(|| program.likely())
    }

    pub fn is_shared_metric(&self, name: &str) -> bool {
        let prefixes = self.rows.get(&MatchBy::Metric);
        prefixes.is_some_and(|prefixes| prefixes.keys().any(|prefix| name.starts_with(prefix)))
    }
}

/// A row names either one of Kubernetes' programs or another project.
fn row(line: &'static str) -> Option<(MatchBy, &'static str, Program)> {
    let [how, name, program, project] = line.split(',').collect::<Vec<_>>()[..] else {
        return None;
    };
    let program = match (program, project) {
        (program, "") => program.parse().ok()?,
        ("", project) => Program::Project(project),
        _ => return None,
    };
    Some((how.parse().ok()?, name, program))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_is_usable() {
        let mut seen = std::collections::HashSet::new();
        for line in TABLE.lines().skip(1) {
            let (how, name, program) = row(line).unwrap_or_else(|| panic!("bad row: {line}"));
            assert!((1..=LONGEST_NAME).contains(&words(name).len()), "{line}");
            assert!(seen.insert((how, squash(name))), "said twice: {line}");
            let is_ours = |project: &str| project.parse::<Program>().is_ok();
            assert!(!matches!(program, Program::Project(name) if is_ours(name)), "{line}");
        }
        for bad in ["words,a,kubelt,", "word,a,kubelet,", "words,a,,", "words,a,kubelet,b", "a,b"] {
            assert!(row(bad).is_none(), "{bad}");
        }
    }

    #[test]
    fn a_name_is_matched_by_whole_words_and_the_longest_wins() {
        let owners = Owners::new([].iter());
        for (name, program) in [
            ("extraKubeAPIServerArgs", Some(Program::KubeApiserver)),
            ("karpenter_kubelet_args", Some(Program::Kubelet)),
            ("kubelet-csr-approver", Some(Program::Project("kubelet-csr-approver"))),
            ("kube-rbac-proxy", None),
            ("capital", None),
        ] {
            assert_eq!(owners.mentioned(name), program, "{name}");
        }
    }
}
