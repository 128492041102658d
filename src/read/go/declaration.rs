//! The gates that a tree's files declare.

use std::rc::Rc;

use anyhow::Result;

use super::expression::{Expression, Name};
use super::file::GoFile;
use super::lookup::{Lookup, Place, Scope, Spec};
use crate::model::{Minor, Subject};

#[derive(Default)]
pub struct Declared {
    pub gates: Vec<Gate>,
    pub dependencies: Vec<Dependency>,
    /// Each says `path:line: what`.
    pub not_understood: Vec<String>,
    /// A gate may be missing from `gates`, so that absence proves nothing.
    pub may_lack_gates: bool,
    /// The newest version that any spec names.
    pub newest: Option<Minor>,
}

pub struct Gate {
    pub name: String,
    /// The constant that holds the name.
    pub identifier: Option<String>,
    pub path: String,
    pub line: u32,
    /// `None` when it was not understood.
    pub spec: Option<Spec>,
}

pub struct Dependency {
    pub name: String,
    pub requires: Vec<String>,
    pub path: String,
    pub line: u32,
}

/// `files` have their paths from the tree's root. Of a gate's versioned specs, the one for `version`
/// counts; without a version, the newest does.
pub fn declared(
    files: &[(String, Rc<GoFile>)],
    version: Option<Minor>,
    scope: &mut impl Scope,
) -> Result<Declared> {
    let mut found = Declared::default();
    let mut histories = Vec::new();
    let mut lookup = Lookup(scope);
    for (path, file) in files {
        let place = Place::new(path, file);
        if let Some(line) = file.fault.filter(|_| is_about_gates(path)) {
            found.complain(path, line, "this is not valid Go", true);
        }
        let entries = file.entries.iter().map(|entry| (entry, false));
        for (entry, is_assigned) in entries.chain(file.assignments.iter().map(|it| (it, true))) {
            let key = entry.key.as_ref().unwrap_or(&Expression::Other);
            let specs = lookup.specs(&entry.value, &place)?;
            let Some(name) = lookup.name(key, &place)? else {
                // With neither part spelt out, it is code that copies gates from map to map.
                let is_imported = matches!(key, Expression::Name(Name { package: Some(_), .. }));
                if specs.is_some() || is_imported && !is_assigned {
                    let key = key.identifier().map_or("a gate".to_owned(), |it| format!("`{it}`"));
                    let what = format!("the name of {key} is no constant in this repository");
                    found.complain(path, entry.line, &what, true);
                }
                continue;
            };
            if !Subject::is_switch(&name) {
                let identifier = key.identifier().map(str::to_owned);
                let gate =
                    Gate { name, identifier, path: path.clone(), line: entry.line, spec: None };
                histories.push((is_assigned, gate, specs));
            }
        }
        for entry in &file.dependencies {
            match lookup.dependency(entry, &place)? {
                Some((name, requires)) => {
                    let (path, line) = (path.clone(), entry.line);
                    found.dependencies.push(Dependency { name, requires, path, line });
                }
                None => found.complain(path, entry.line, "a dependency names no known gate", false),
            }
        }
    }
    let all_specs = histories.iter().flat_map(|(.., specs)| specs.iter().flatten());
    found.newest = all_specs.filter_map(|spec| spec.since).max();
    histories.sort_by_key(|&(is_assigned, ..)| is_assigned);
    for (is_assigned, mut gate, specs) in histories {
        // To assign to a declared gate is to override it at run time, under some condition.
        if is_assigned && found.gates.iter().any(|it| it.name == gate.name) {
            continue;
        }
        match specs.map(|specs| in_force(&specs, version.or(found.newest))) {
            Some(Some(spec)) if spec.stage.is_some() => gate.spec = Some(spec),
            Some(_) => continue,
            None => {
                let what = format!("the stage and default of {} are not spelt out", gate.name);
                found.complain(&gate.path, gate.line, &what, false);
            }
        }
        found.gates.push(gate);
    }
    Ok(found)
}

fn is_about_gates(path: &str) -> bool {
    ["feature", "gate"].iter().any(|word| path.contains(word))
}

/// By default a program stays compatible with the minor before its own.
fn in_force(specs: &[Spec], version: Option<Minor>) -> Option<Spec> {
    let applies = |spec: &&Spec| {
        spec.since <= version && spec.least_compatibility.is_none_or(|least| Some(least) < version)
    };
    specs.iter().filter(applies).max_by_key(|spec| (spec.since, spec.least_compatibility)).copied()
}

impl Declared {
    fn complain(&mut self, path: &str, line: u32, what: &str, hides_gates: bool) {
        self.not_understood.push(format!("{path}:{line}: {what}"));
        self.may_lack_gates |= hides_gates;
    }

    /// Notes Go files that the repository names and does not hold. Some mirrors leave out the few
    /// largest, which are generated.
    pub fn note_missing(&mut self, paths: &[String]) {
        const FEW: usize = 5;
        let telling = paths.iter().find(|path| is_about_gates(path));
        self.may_lack_gates |= telling.is_some() || paths.len() > FEW;
        self.not_understood.extend(telling.or(paths.first()).map(|path| {
            format!("{path}: the repository lacks this file's content; is it a partial clone?")
        }));
    }
}
