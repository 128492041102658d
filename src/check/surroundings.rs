//! What the other files of a cluster add to the judgement of one.

use std::collections::{HashMap, HashSet};

use crate::model::Project;
use crate::scan::ScannedFile;
use crate::scan::owner::Program;
use crate::scan::usage::Form;

#[derive(Default)]
pub struct Surroundings<'s> {
    recorded: HashSet<&'s str>,
    /// For each gate that some file sets, for whom and to what.
    settings: HashMap<&'s str, HashSet<(Program, Option<bool>)>>,
}

impl<'s> Surroundings<'s> {
    pub fn of(files: &'s [&'s ScannedFile], project: &'s Project) -> Self {
        let mut all = Self::default();
        for usages in files.iter().map(|file| &file.usages) {
            all.recorded.extend(usages.recorded.iter().map(String::as_str));
            for list in
                usages.gates_of(project).filter(|list| !matches!(list.form, Form::Scrape(_)))
            {
                for setting in &list.settings {
                    let known = all.settings.entry(&setting.name).or_default();
                    known.insert((list.owner.program, setting.value.as_bool()));
                }
            }
        }
        all
    }

    pub fn records(&self, series: &str) -> bool {
        self.recorded.contains(series)
    }

    pub fn sets(&self, gate: &str) -> bool {
        let mut settings = self.settings.get(gate).into_iter().flatten();
        settings.any(|(program, _)| *program != Program::Unknown)
    }

    /// True when another list may give `program` this value too. A kubelet merges its file with
    /// its flags, and an installer merges its shared list with each component's.
    pub fn may_also_set(&self, program: Program, gate: &str, value: bool) -> bool {
        let merges = |other: Program| {
            !program.is_component()
                || !other.is_component()
                || (program == other && program == Program::Kubelet)
        };
        let mut settings = self.settings.get(gate).into_iter().flatten();
        settings.any(|(other, given)| merges(*other) && *given != Some(!value))
    }
}
