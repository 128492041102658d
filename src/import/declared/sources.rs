//! Finds the Go files of a tree that bear on gates. What was learnt of a file or a folder is kept
//! by its id, so each further tag costs only what changed.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::Result;
use memchr::memmem;
use regex::bytes::Regex;

use crate::input::tree::{Item, Tree};
use crate::model::{KUBERNETES, Kind, Minor};
use crate::query::Catalog;
use crate::read::feature_list::gate_of_identifier;
use crate::read::go::{self, Declared, GoFile, Scope};

/// What these hold is not in the programs that a project ships, or is not its own.
const LEFT_OUT: &str = "vendor third_party thirdparty node_modules test tests testdata testing e2e \
    example examples sample samples sample-apiserver hack";

pub struct GoSources<'t, T> {
    tree: &'t mut T,
    kubernetes_gates: HashSet<String>,
    surveys: HashMap<OsString, Rc<Survey>>,
    listings: HashMap<OsString, Rc<[Item]>>,
    /// The files in which a constant was looked for.
    texts: HashMap<OsString, Rc<str>>,
    parsed: HashMap<OsString, Rc<GoFile>>,
}

pub struct Found {
    pub declared: Declared,
    /// How many files were parsed for declarations.
    pub files: usize,
    /// It has Go files, and none of them so much as mentions a feature gate.
    pub has_no_gates: bool,
}

/// What a file or a folder holds. Paths start from it.
#[derive(Default)]
struct Survey {
    candidates: Vec<(String, Rc<GoFile>)>,
    /// The path of each `go.mod`, and the module that it names.
    modules: Vec<(String, String)>,
    missing: Vec<String>,
    has_go: bool,
    mentions_gates: bool,
}

/// One tree, as the lookup of a constant sees it.
struct Packages<'s, 't, T> {
    sources: &'s mut GoSources<'t, T>,
    top: &'s Item,
    modules: &'s [(String, String)],
}

impl<'t, T: Tree> GoSources<'t, T> {
    pub fn new(tree: &'t mut T) -> Result<Self> {
        let kubernetes = Catalog::new(None, KUBERNETES)?;
        let gates = kubernetes.subjects().iter().filter(|subject| subject.kind == Kind::Gate);
        Ok(Self {
            tree,
            kubernetes_gates: gates.map(|gate| gate.name.clone()).collect(),
            surveys: HashMap::new(),
            listings: HashMap::new(),
            texts: HashMap::new(),
            parsed: HashMap::new(),
        })
    }

    /// The declarations under the folder `product`, or in the whole tree if it has no such folder.
    pub fn read(&mut self, top: &Item, product: &str, version: Option<Minor>) -> Result<Found> {
        let survey = self.survey(top)?;
        let within = match self.folder(top, product)? {
            Some(_) if !product.is_empty() => format!("{product}/"),
            _ => String::new(),
        };
        let mut files = survey.candidates.clone();
        files.retain(|(path, _)| path.starts_with(&within));
        let mut packages = Packages { sources: self, top, modules: &survey.modules };
        let mut declared = go::declared(&files, version, &mut packages)?;
        let missing = survey.missing.iter().filter(|path| path.starts_with(&within));
        declared.note_missing(&Vec::from_iter(missing.cloned()));
        let has_no_gates = survey.has_go && !survey.mentions_gates;
        Ok(Found { declared, files: files.len(), has_no_gates })
    }

    fn survey(&mut self, item: &Item) -> Result<Rc<Survey>> {
        if let Some(known) = self.surveys.get(&item.id) {
            return Ok(known.clone());
        }
        let survey = if item.is_folder { self.survey_folder(item) } else { self.survey_file(item) };
        let survey = Rc::new(survey?);
        self.surveys.insert(item.id.clone(), survey.clone());
        Ok(survey)
    }

    fn survey_folder(&mut self, folder: &Item) -> Result<Survey> {
        let mut all = Survey::default();
        for item in self.tree.list(folder)?.iter().filter(|item| is_shipped(item)) {
            let own = self.survey(item)?;
            let path = |inner: &str| join(&item.name, inner);
            all.candidates.extend(own.candidates.iter().map(|(at, file)| (path(at), file.clone())));
            all.modules.extend(own.modules.iter().map(|(at, module)| (path(at), module.clone())));
            all.missing.extend(own.missing.iter().map(|at| path(at)));
            all.has_go |= own.has_go;
            all.mentions_gates |= own.mentions_gates;
        }
        Ok(all)
    }

    fn survey_file(&mut self, file: &Item) -> Result<Survey> {
        static MENTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i-u)feature[-_ ]?(?:gate|flag)").expect("a valid pattern")
        });
        let mut survey = Survey::default();
        match self.tree.read(file)? {
            None => survey.missing.push(String::new()),
            Some(bytes) if file.name == "go.mod" => {
                let text = String::from_utf8_lossy(&bytes);
                let line = text.lines().find_map(|line| line.trim().strip_prefix("module "));
                let module = line.and_then(|line| line.split_whitespace().next());
                survey
                    .modules
                    .extend(module.map(|it| (String::new(), it.trim_matches('"').into())));
            }
            Some(bytes) => {
                (survey.has_go, survey.mentions_gates) = (true, MENTION.is_match(&bytes));
                if go::may_declare_gates(&bytes) {
                    let parsed = self.parse(file, &String::from_utf8_lossy(&bytes));
                    survey.candidates.push((String::new(), parsed));
                }
            }
        }
        Ok(survey)
    }

    fn parse(&mut self, file: &Item, text: &str) -> Rc<GoFile> {
        self.parsed.entry(file.id.clone()).or_insert_with(|| Rc::new(GoFile::parse(text))).clone()
    }

    /// What the folder at `path` holds.
    fn folder(&mut self, top: &Item, path: &str) -> Result<Option<Rc<[Item]>>> {
        let mut items = self.listing(top)?;
        for name in path.split_terminator('/') {
            match items.iter().find(|item| item.is_folder && item.name == name).cloned() {
                Some(folder) => items = self.listing(&folder)?,
                None => return Ok(None),
            }
        }
        Ok(Some(items))
    }

    fn listing(&mut self, folder: &Item) -> Result<Rc<[Item]>> {
        if !self.listings.contains_key(&folder.id) {
            self.listings.insert(folder.id.clone(), self.tree.list(folder)?.into());
        }
        Ok(self.listings[&folder.id].clone())
    }

    fn text(&mut self, file: &Item) -> Result<Rc<str>> {
        if !self.texts.contains_key(&file.id) {
            let bytes = self.tree.read(file)?.unwrap_or_default();
            self.texts.insert(file.id.clone(), String::from_utf8_lossy(&bytes).into());
        }
        Ok(self.texts[&file.id].clone())
    }
}

impl<T: Tree> Scope for Packages<'_, '_, T> {
    fn files_with(&mut self, folder: &str, word: &str) -> Result<Vec<Rc<GoFile>>> {
        let mut files = Vec::new();
        let items = self.sources.folder(self.top, folder)?.unwrap_or_default();
        for file in items.iter().filter(|item| !item.is_folder && is_go_source(&item.name)) {
            let text = self.sources.text(file)?;
            if memmem::find(text.as_bytes(), word.as_bytes()).is_some() {
                files.push(self.sources.parse(file, &text));
            }
        }
        Ok(files)
    }

    fn folder_of(&mut self, import_path: &str) -> Result<Option<String>> {
        let in_module = |(go_mod, module): &(String, String)| {
            let inside = import_path.strip_prefix(module.as_str())?;
            let inside = if inside.is_empty() { inside } else { inside.strip_prefix('/')? };
            Some(join(go_mod.rsplit_once('/').unwrap_or_default().0, inside))
        };
        let mut folders: Vec<String> = self.modules.iter().filter_map(in_module).collect();
        folders.push(join("vendor", import_path));
        if self.modules.is_empty() {
            // Before modules, nothing in a repository said which import path was its own.
            let endings = import_path.match_indices('/').map(|(at, _)| &import_path[at + 1..]);
            folders.extend(endings.map(str::to_owned));
        }
        for folder in folders {
            if self.sources.folder(self.top, &folder)?.is_some() {
                return Ok(Some(folder));
            }
        }
        Ok(None)
    }

    fn known_gate(&self, import_path: &str, identifier: &str) -> Option<String> {
        let gate = self.sources.kubernetes_gates.get(gate_of_identifier(identifier));
        gate.filter(|_| import_path.starts_with("k8s.io/")).cloned()
    }
}

/// Go itself passes over names that start with a dot or an underscore.
fn is_shipped(item: &Item) -> bool {
    let name = item.name.as_str();
    let is_wanted = match item.is_folder {
        true => LEFT_OUT.split(' ').all(|it| it != name),
        false => name == "go.mod" || is_go_source(name),
    };
    is_wanted && !name.starts_with(['.', '_'])
}

fn is_go_source(name: &str) -> bool {
    name.ends_with(".go") && !name.ends_with("_test.go")
}

fn join(folder: &str, inner: &str) -> String {
    format!("{folder}/{inner}").trim_matches('/').to_owned()
}
