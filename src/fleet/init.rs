//! A first `gates.toml`, from the versions that the files declare.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::Value;

use super::declared;
use super::globs::tidy;
use super::homes::{Home, Resident, homes};
use super::inventory::{Id, Inventory};
use super::layout::scanner;
use super::provider::Providers;
use super::request::Request;
use super::standing::statements;
use super::words::WORDS;
use crate::model::{Project, Version};
use crate::query::Catalog;

/// Three years of releases. A cluster that is further behind another is most likely gone.
const MOST_MINORS_BEHIND: u16 = 9;

pub struct FirstConfig {
    pub text: String,
    pub clusters: usize,
    /// False when the user has to fill it in.
    pub has_version: bool,
}

/// One `[[cluster]]`. Its paths are relative to the file.
#[derive(Default)]
struct Proposal {
    name: String,
    version: Option<Version>,
    /// The `path:line` that declares the version.
    source: Option<String>,
    is_managed: bool,
    paths: Vec<String>,
    exclude: Vec<String>,
}

/// The file for `folder`. `fallback` is the version to write if no file declares one.
pub fn first_config(
    folder: &Path,
    exclude: &[String],
    fallback: Option<Version>,
    catalog: &Catalog,
) -> Result<FirstConfig> {
    let request =
        Request { paths: vec![folder.to_owned()], exclude: exclude.to_vec(), ..Request::default() };
    let mut inventory = Inventory::new(request.exclusions()?);
    let ids = inventory.list(&request.paths)?;
    inventory.scan(ids.iter().copied(), &scanner(std::slice::from_ref(catalog))?)?;
    inventory.keep_declarations(&catalog.coverage);
    let declaring: &[Id] = if catalog.project.profile.clusters_tell_version { &ids } else { &[] };
    let mut statements = statements(&inventory, declaring, &request.paths);
    if statements.iter().any(|it| it.is_of_a_cluster() && !it.is_local()) {
        statements.retain(|it| !it.is_local());
    }
    let homes = homes(&statements, &request.paths);

    let (root, providers) = (Root::new(folder, &homes), Providers::new(&inventory));
    let clusters = homes.iter().flat_map(|home| home.clusters.iter().map(move |it| (home, it)));
    let mut proposals: Vec<Proposal> =
        clusters.map(|(home, cluster)| root.proposal(home, cluster, &providers)).collect();
    if proposals.is_empty() {
        proposals.push(Proposal { version: fallback, ..Proposal::default() });
    }
    let mut shared = BTreeSet::new();
    if let [only] = &mut proposals[..] {
        (only.name, only.paths, only.exclude) = (".".to_owned(), vec![".".to_owned()], Vec::new());
    } else {
        let (_, rest) = declared::clusters(&homes, &mut inventory, &ids)?;
        let items = rest.iter().map(|&id| &inventory.items[id]);
        let used = items.filter(|item| item.scan.iter().any(|scan| !scan.files.is_empty()));
        shared.extend(used.map(|item| root.widest_around(&item.path)));
    }
    shorten_names(&mut proposals);
    let newest = proposals.iter().filter_map(|it| it.version).max().map(Version::minor);
    let (proposals, leftovers): (Vec<_>, Vec<_>) = proposals.into_iter().partition(|proposal| {
        proposal.version.map(|it| it.minor().plus(MOST_MINORS_BEHIND)) >= newest
    });

    let mut text = String::from("# The clusters that `gates check` and `gates plan` judge.\n");
    if !shared.is_empty() {
        text += "# Each was given every other folder that has a usage today. Take those from the\n\
                 # clusters that do not read them.\n";
    }
    if !exclude.is_empty() {
        text += &format!("exclude = {}\n", Value::from(exclude.to_vec()));
    }
    text.extend(proposals.iter().map(|proposal| proposal.table(&shared, &catalog.project)));
    for leftover in leftovers {
        text += "\n# Years behind the others. Take away the marks if it still runs:";
        text += &leftover.table(&shared, &catalog.project).trim_end().replace('\n', "\n# ");
        text += "\n";
    }
    Ok(FirstConfig { text, clusters: proposals.len(), has_version: proposals[0].version.is_some() })
}

/// The folder of the file, and the clusters' folders as seen from it.
struct Root {
    folder: PathBuf,
    homes: Vec<String>,
}

impl Root {
    fn new(folder: &Path, homes: &[Home]) -> Self {
        let mut root = Self { folder: tidy(folder), homes: Vec::new() };
        root.homes = homes.iter().flat_map(|it| &it.folders).map(|it| root.relative(it)).collect();
        root
    }

    fn relative(&self, path: &Path) -> String {
        let path = tidy(path);
        let path = path.strip_prefix(&self.folder).unwrap_or(&path);
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if path.is_empty() { ".".to_owned() } else { path }
    }

    fn proposal(&self, home: &Home, cluster: &Resident, providers: &Providers) -> Proposal {
        let first = cluster.first();
        let paths: Vec<String> = home.folders.iter().map(|it| self.relative(it)).collect();
        let is_inside = |other: &&String| {
            let holds = |own: &String| own == "." || Path::new(other).starts_with(own);
            !paths.contains(other) && paths.iter().any(holds)
        };
        let rivals = home.rivals_of(cluster).into_iter().map(|rival| self.relative(&rival.path));
        let left_out = self.homes.iter().filter(is_inside).cloned().chain(rivals);
        let name = match (&cluster.label, home.is_shared()) {
            (Some(label), _) => format!("{}/{label}", paths[0]),
            (None, true) => self.relative(&first.path.with_extension("")),
            (None, false) => paths[0].clone(),
        };
        Proposal {
            name,
            version: Some(first.declared.version),
            source: Some(format!("{}:{}", self.relative(&first.path), first.declared.line)),
            is_managed: providers.run(first),
            exclude: left_out.map(|path| format!("./{}", globset::escape(&path))).collect(),
            paths,
        }
    }

    /// The highest folder around a file that holds no cluster, else the file.
    fn widest_around(&self, file: &Path) -> String {
        let file = self.relative(file);
        let is_free =
            |folder: &&Path| !self.homes.iter().any(|it| Path::new(it).starts_with(folder));
        let widest = Path::new(&file).ancestors().take_while(is_free).last();
        widest.map_or_else(|| file.clone(), |folder| folder.to_string_lossy().into_owned())
    }
}

/// Each path is cut to start at the last of its parts that no other has: `eu/prod` for
/// `sites/eu/prod` beside `sites/us/prod`. Equal names get a number.
fn shorten_names(proposals: &mut [Proposal]) {
    let paths: Vec<String> = proposals.iter().map(|it| it.name.clone()).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for part in paths.iter().flat_map(|path| BTreeSet::from_iter(path.split('/'))) {
        *uses.entry(part).or_default() += 1;
    }
    let is_name = |part: &&str| !WORDS.folders.parts.has(part);
    let mut taken = HashSet::new();
    for (proposal, path) in proposals.iter_mut().zip(&paths) {
        let parts = Vec::from_iter(path.split('/').filter(|part| *part != "."));
        let start = parts.iter().rposition(|part| uses[part] == 1 && is_name(part));
        let end = start.and(parts.iter().rposition(is_name)).map_or(parts.len(), |last| last + 1);
        let wanted = match &parts[start.unwrap_or(0)..end] {
            [] => "default".to_owned(),
            kept => kept.join("/"),
        };
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        let mut names = [wanted.clone()].into_iter().chain(numbered);
        proposal.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
}

impl Proposal {
    fn table(&self, shared: &BTreeSet<String>, project: &Project) -> String {
        let mut text = format!("\n[[cluster]]\nname = {}\n", Value::from(self.name.as_str()));
        let source =
            self.source.as_ref().map(|it| format!("  # {}", it.replace(char::is_control, " ")));
        text += &match self.version.map(|version| version.to_string()) {
            Some(version) => {
                format!("version = \"{}\"{}\n", &version[1..], source.unwrap_or_default())
            }
            None => {
                "# No file declares a version. Fill in the one that runs now:\n# version = \"\"\n"
                    .to_owned()
            }
        };
        if self.is_managed {
            text += "managed = true\n";
        }
        let paths: Vec<String> = self.paths.iter().chain(shared).cloned().collect();
        text += &format!("paths = {}\n", Value::from(paths));
        if !self.exclude.is_empty() {
            text += &format!("exclude = {}\n", Value::from(self.exclude.clone()));
        }
        if !project.is_kubernetes() {
            text += &format!("project = {}\n", Value::from(project.name.as_str()));
        }
        text
    }
}
