//! What the other files of a cluster add to the judgement of one.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::effective::{is_addition, is_in_view};
use super::readers::Reader;
use super::runtime_config::{Served, entries, serves};
use super::topology::Topology;
use crate::model::{Minor, Project};
use crate::scan::ScannedFile;
use crate::scan::invocation::{Layer, SHOW_HIDDEN_FIELD, SHOW_HIDDEN_METRICS};
use crate::scan::owner::Program;
use crate::scan::usage::{Form, GateList, Usages};

/// All that a rule can learn of the other files. Where two clusters give the same answers, a file
/// that they share is judged once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Records { series: String },
    MayAlsoSet { program: Program, is_flag: bool, replaces: bool, gate: String, value: bool },
    LeavesOff { program: Program, gate: String, switch: &'static str },
    HidesGatesOf { program: Program },
    MaySet { program: Program, gate: String, value: bool },
    IsOnElsewhere { gate: String },
    GivesFlag { program: Program, flag: &'static str, value: Option<&'static str> },
    Reports { program: Program, gate: String, value: bool },
    Emulates { program: Program, version: Minor },
    MayEnableApi { api: String, in_parts_only: bool },
    ShowsHiddenMetrics { version: String, components: Vec<String> },
}

/// The files of one cluster.
pub struct ClusterFiles<'s> {
    pub files: &'s [&'s ScannedFile],
    project: &'s Project,
    is_one_cluster: bool,
    topology: Option<&'s Topology>,
    recorded: OnceCell<HashSet<&'s str>>,
    gates: OnceCell<GateSettings<'s>>,
}

#[derive(Default)]
struct GateSettings<'s> {
    /// For each gate that is set, how, and in which files.
    settings: HashMap<&'s str, Vec<(SettingPlace, Vec<&'s str>)>>,
    /// The programs that are configured, and whether a variable may give them more gates.
    programs: HashMap<Program, bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct SettingPlace {
    program: Program,
    is_flag: bool,
    /// It takes the place of the list for all components.
    replaces: bool,
    value: Option<bool>,
    /// How many folders deep the file is.
    depth: usize,
}

/// A cluster as one of its files sees it.
pub struct Surroundings<'s> {
    cluster: &'s ClusterFiles<'s>,
    path: &'s str,
    /// The clusters that read this file, one for each version that they run.
    pub readers: &'s [Reader],
    answers: RefCell<HashMap<Question, bool>>,
}

impl<'s> ClusterFiles<'s> {
    pub fn new(files: &'s [&'s ScannedFile], project: &'s Project, is_one_cluster: bool) -> Self {
        Self {
            files,
            project,
            is_one_cluster,
            topology: None,
            recorded: OnceCell::new(),
            gates: OnceCell::new(),
        }
    }

    pub(super) fn of(self, topology: &'s Topology) -> Self {
        Self { topology: Some(topology), ..self }
    }

    pub fn around(&'s self, path: &'s str, readers: &'s [Reader]) -> Surroundings<'s> {
        Surroundings { cluster: self, path, readers, answers: RefCell::default() }
    }

    pub fn sets(&self, gate: &str) -> bool {
        self.settings(gate).iter().any(|(shape, _)| shape.program != Program::Unknown)
    }

    pub fn answer(&self, question: &Question, path: &str) -> bool {
        match question {
            Question::HidesGatesOf { program } => {
                let reaches = |other: &Program| other == program || *other == Program::Kubernetes;
                self.gates().programs.iter().any(|(other, is_open)| *is_open && reaches(other))
            }
            Question::MaySet { program, gate, value } => {
                self.settings(gate).iter().any(|(it, _)| {
                    let is_shared = matches!(
                        it.program,
                        Program::Kubernetes | Program::Minikube | Program::Unknown
                    );
                    (it.program == *program || is_shared) && it.value != Some(!value)
                })
            }
            Question::IsOnElsewhere { gate } => {
                self.topology.is_some_and(|it| it.gates_on_elsewhere.contains(gate))
            }
            Question::GivesFlag { program, flag, value } => {
                let lines = self.files.iter().flat_map(|file| &file.usages.invocations);
                lines
                    .filter(|line| line.owner.program == *program)
                    .flat_map(|line| &line.flags)
                    .any(|it| {
                        it.name == *flag && (value.is_none() || it.value.as_deref() == *value)
                    })
            }
            Question::Reports { program, gate, value } => {
                let scrapes =
                    self.lists_of(*program).filter(|it| matches!(it.form, Form::Scrape(_)));
                scrapes
                    .flat_map(|it| &it.settings)
                    .any(|it| it.name == *gate && it.value.as_bool() == Some(*value))
            }
            Question::Emulates { program, version } => self
                .lists_of(*program)
                .any(|it| it.emulation.as_ref().and_then(|it| it.version) == Some(*version)),
            Question::MayEnableApi { api, in_parts_only } => {
                let lines = self.files.iter().flat_map(|file| &file.usages.invocations);
                lines.filter(|line| !in_parts_only || is_addition(line)).any(|line| {
                    matches!(serves(&entries([line]), api), Served::Yes | Served::Maybe)
                })
            }
            Question::ShowsHiddenMetrics { version, components } => {
                let mut showing =
                    self.files.iter().flat_map(|it| showing_hidden(&it.usages, version));
                showing.any(|program| {
                    components.is_empty() || components.contains(&program.to_string())
                })
            }
            Question::Records { series } => {
                let all = self.files.iter().flat_map(|file| &file.usages.recorded);
                self.recorded.get_or_init(|| all.map(String::as_str).collect()).contains(&**series)
            }
            Question::MayAlsoSet { program, is_flag, replaces, gate, value } => {
                let own = SettingPlace {
                    program: *program,
                    is_flag: *is_flag,
                    replaces: *replaces,
                    value: None,
                    depth: depth(path),
                };
                self.settings(gate).iter().any(|(other, paths)| {
                    other.value != Some(!value) && self.may_merge(own, path, *other, paths)
                })
            }
            Question::LeavesOff { program, gate, switch } => {
                let programs = &self.gates().programs;
                let reaches = |other: Program| {
                    other == *program || !other.is_component() && other != Program::Kubeadm
                };
                let mut settings = self.settings(gate).iter().chain(self.settings(switch));
                programs.contains_key(program)
                    && !programs.iter().any(|(other, is_open)| *is_open && reaches(*other))
                    && !settings.any(|(it, _)| reaches(it.program) && it.value != Some(false))
            }
        }
    }

    /// A kubelet merges its file with its flags, and an installer its shared list with each
    /// component's. Like lists in files side by side, as of dev/ and prod/, are alternatives.
    fn may_merge(
        &self,
        own: SettingPlace,
        path: &str,
        other: SettingPlace,
        paths: &[&str],
    ) -> bool {
        if own.program != other.program {
            let is_shared = !own.program.is_component() || !other.program.is_component();
            return is_shared && !own.replaces;
        } else if own.program.is_component() && own.program != Program::Kubelet {
            return false;
        }
        let is_drop_in =
            Path::new(path).parent().and_then(Path::extension).is_some_and(|it| it == "d");
        let may_be_layers = self.is_one_cluster || is_drop_in || own.depth != other.depth;
        own.is_flag != other.is_flag || (!own.is_flag && may_be_layers) || paths.contains(&path)
    }

    fn lists_of(&self, program: Program) -> impl Iterator<Item = &GateList> {
        self.files
            .iter()
            .flat_map(|file| file.usages.gates())
            .filter(move |it| it.owner.program == program)
    }

    fn settings(&self, gate: &str) -> &[(SettingPlace, Vec<&'s str>)] {
        self.gates().settings.get(gate).map_or(&[], Vec::as_slice)
    }

    fn gates(&self) -> &GateSettings<'s> {
        self.gates.get_or_init(|| {
            let mut gates = GateSettings::default();
            for file in self.files {
                let lists = file.usages.gates_of(self.project);
                lists
                    .filter(|it| !matches!(it.form, Form::Scrape(_)))
                    .for_each(|it| gates.add(it, &file.path));
                let lines = file.usages.invocations.iter().map(|it| (it.owner, !is_in_view(it)));
                let configs =
                    file.usages.documents.iter().map(|it| (it.owner, it.open || it.is_side_file));
                // Settings that a template or another file adds to do not show that a gate is off.
                for (owner, _) in lines.chain(configs).filter(|(owner, open)| owner.sure && !open) {
                    gates.programs.entry(owner.program).or_default();
                }
            }
            gates
        })
    }
}

impl<'s> GateSettings<'s> {
    fn add(&mut self, list: &'s GateList, path: &'s str) {
        let (program, is_flag, depth) = (list.owner.program, list.form == Form::Flag, depth(path));
        *self.programs.entry(program).or_default() |= list.open;
        for setting in &list.settings {
            let replaces = list.layer == Layer::Replaces;
            let shape =
                SettingPlace { program, is_flag, replaces, value: setting.value.as_bool(), depth };
            let known = self.settings.entry(&setting.name).or_default();
            match known.iter_mut().find(|(other, _)| *other == shape) {
                Some((_, paths)) => paths.push(path),
                None => known.push((shape, vec![path])),
            }
        }
    }
}

/// The components that are told to show the metrics which were hidden after this version.
fn showing_hidden<'u>(usages: &'u Usages, version: &'u str) -> impl Iterator<Item = Program> {
    let by_flag = usages.invocations.iter().filter(move |it| {
        it.flags_named(SHOW_HIDDEN_METRICS).any(|flag| flag.value.as_deref() == Some(version))
    });
    let by_field = usages.documents.iter().filter(move |it| {
        it.fields.iter().any(|it| it.name == SHOW_HIDDEN_FIELD && it.value.text() == Some(version))
    });
    by_flag.map(|it| it.owner.program).chain(by_field.map(|it| it.owner.program))
}

fn depth(path: &str) -> usize {
    path.bytes().filter(|byte| b"/\\".contains(byte)).count()
}

impl Surroundings<'_> {
    /// Each question that was asked, with its answer.
    pub fn into_answers(self) -> Vec<(Question, bool)> {
        self.answers.into_inner().into_iter().collect()
    }

    fn ask(&self, question: Question) -> bool {
        let mut answers = self.answers.borrow_mut();
        *answers.entry(question).or_insert_with_key(|it| self.cluster.answer(it, self.path))
    }

    /// Whether a variable or a template may give the program gates.
    pub fn hides_gates_of(&self, program: Program) -> bool {
        self.ask(Question::HidesGatesOf { program })
    }

    /// Whether any file may give the program's gate this value.
    pub fn may_set(&self, program: Program, gate: &str, value: bool) -> bool {
        self.ask(Question::MaySet { program, gate: gate.to_owned(), value })
    }

    /// Whether these files belong to no one cluster, and another file may turn the gate on.
    pub fn is_on_elsewhere(&self, gate: &str) -> bool {
        self.ask(Question::IsOnElsewhere { gate: gate.to_owned() })
    }

    /// Whether any file gives the program this flag: with this value, or with any.
    pub fn gives_flag(
        &self,
        program: Program,
        flag: &'static str,
        value: Option<&'static str>,
    ) -> bool {
        self.ask(Question::GivesFlag { program, flag, value })
    }

    /// Whether a scrape of the running program shows the gate with this value.
    pub fn reports(&self, program: Program, gate: &str, value: bool) -> bool {
        self.ask(Question::Reports { program, gate: gate.to_owned(), value })
    }

    pub fn emulates(&self, program: Program, version: Minor) -> bool {
        self.ask(Question::Emulates { program, version })
    }

    /// Whether some `--runtime-config` may turn the API on. A whole command line is added to only
    /// by parts of one, such as patches and variables.
    pub fn may_enable_api(&self, api: &str, in_parts_only: bool) -> bool {
        self.ask(Question::MayEnableApi { api: api.to_owned(), in_parts_only })
    }

    /// Whether one of the components is told to serve what was hidden after this version.
    pub fn shows_hidden_metrics(&self, version: String, components: &[String]) -> bool {
        self.ask(Question::ShowsHiddenMetrics { version, components: components.to_vec() })
    }

    pub fn records(&self, series: &str) -> bool {
        self.ask(Question::Records { series: series.to_owned() })
    }

    /// Whether a list that is merged with this one may give the gate this value.
    pub fn may_also_set(&self, list: &GateList, gate: &str, value: bool) -> bool {
        let (program, is_flag) = (list.owner.program, list.form == Form::Flag);
        let replaces = list.layer == Layer::Replaces;
        self.ask(Question::MayAlsoSet { program, is_flag, replaces, gate: gate.to_owned(), value })
    }

    /// Whether the files configure this component, and neither the gate nor its switch is on there.
    pub fn leaves_off(&self, program: Program, gate: &str, switch: &'static str) -> bool {
        self.ask(Question::LeavesOff { program, gate: gate.to_owned(), switch })
    }
}
