//! What an expression in a declaration comes to, once its constants are looked up.

use std::rc::Rc;

use anyhow::Result;

use super::expression::{Element, Expression, Name};
use super::file::GoFile;
use crate::model::{Minor, Stage};
use crate::read::value;

/// How many constants may be defined by one another in a row.
const LONGEST_CHAIN: usize = 8;

/// The other files of the tree.
pub trait Scope {
    /// The files of a folder that hold `word`.
    fn files_with(&mut self, folder: &str, word: &str) -> Result<Vec<Rc<GoFile>>>;
    /// The folder of an imported package, if the tree has it.
    fn folder_of(&mut self, import_path: &str) -> Result<Option<String>>;
    /// The gate that a constant stands for, in a package that the tree lacks.
    fn known_gate(&self, import_path: &str, identifier: &str) -> Option<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// `None` is `PreAlpha`, at which a program refuses the gate.
    pub stage: Option<Stage>,
    pub default: bool,
    pub locked: bool,
    pub since: Option<Minor>,
    pub least_compatibility: Option<Minor>,
}

/// Where an expression is written, which decides what its names mean.
#[derive(Clone)]
pub struct Place {
    folder: String,
    file: Rc<GoFile>,
    steps: usize,
}

impl Place {
    pub fn new(path: &str, file: &Rc<GoFile>) -> Self {
        let folder = path.rsplit_once('/').unwrap_or_default().0.to_owned();
        Self { folder, file: file.clone(), steps: 0 }
    }
}

pub struct Lookup<'s, S>(pub &'s mut S);

impl<S: Scope> Lookup<'_, S> {
    /// The expression, or what it is the name of.
    fn value(&mut self, expression: &Expression, place: &Place) -> Result<(Expression, Place)> {
        if let Expression::Name(name) = expression
            && place.steps < LONGEST_CHAIN
            && let Some((value, place)) = self.definition(name, place)?
        {
            return self.value(&value, &place);
        }
        Ok((expression.clone(), place.clone()))
    }

    fn definition(&mut self, name: &Name, place: &Place) -> Result<Option<(Expression, Place)>> {
        let Name { package, identifier } = name;
        let found = |folder: &str, file: &Rc<GoFile>| {
            let at =
                || Place { folder: folder.to_owned(), file: file.clone(), steps: place.steps + 1 };
            file.values.get(identifier).map(|value| (value.clone(), at()))
        };
        if package.is_none() {
            if let Some(here) = found(&place.folder, &place.file) {
                return Ok(Some(here));
            }
            let siblings = self.0.files_with(&place.folder, identifier)?;
            if let Some(beside) = siblings.iter().find_map(|file| found(&place.folder, file)) {
                return Ok(Some(beside));
            }
        }
        let qualifier = package.as_deref().unwrap_or(".");
        // A package need not be named as its folder is, so any import without an alias may be it.
        let imports = &place.file.imports;
        for import in
            imports.iter().filter(|it| it.alias.as_deref().is_none_or(|it| it == qualifier))
        {
            let is_aliased = import.alias.is_some();
            if let Some(folder) = self.0.folder_of(&import.path)? {
                let files = self.0.files_with(&folder, identifier)?;
                let mut of_package =
                    files.iter().filter(|it| is_aliased || it.package == qualifier);
                if let Some(imported) = of_package.find_map(|file| found(&folder, file)) {
                    return Ok(Some(imported));
                }
            } else if (is_aliased || import.path.split('/').any(|part| part == qualifier))
                && let Some(gate) = self.0.known_gate(&import.path, identifier)
            {
                return Ok(Some((Expression::Text(gate), place.clone())));
            }
        }
        Ok(None)
    }

    fn text(&mut self, expression: &Expression, place: &Place) -> Result<Option<String>> {
        let (value, place) = self.value(expression, place)?;
        Ok(match value {
            Expression::Text(text) => Some(text),
            Expression::Call(to, arguments) if to == "Feature" || to == "string" => {
                arguments.first().map_or(Ok(None), |converted| self.text(converted, &place))?
            }
            Expression::Sum(parts) => {
                let (left, right) = (self.text(&parts[0], &place)?, self.text(&parts[1], &place)?);
                left.zip(right).map(|(left, right)| left + &right)
            }
            _ => None,
        })
    }

    pub fn name(&mut self, key: &Expression, place: &Place) -> Result<Option<String>> {
        Ok(self.text(key, place)?.filter(|name| value::is_name(name)))
    }

    pub fn dependency(
        &mut self,
        entry: &Element,
        place: &Place,
    ) -> Result<Option<(String, Vec<String>)>> {
        let name = self.name(entry.key.as_ref().unwrap_or(&Expression::Other), place)?;
        let needed = entry.value.elements().iter().map(|it| self.name(&it.value, place));
        Ok(name.zip(needed.collect::<Result<_>>()?))
    }

    /// One spec, a list of versioned ones, or a struct that embeds a spec as kubeadm's does.
    pub fn specs(&mut self, expression: &Expression, place: &Place) -> Result<Option<Vec<Spec>>> {
        let (value, place) = self.value(expression, place)?;
        let Expression::Composite(elements) = &value else { return Ok(None) };
        if let Some(embedded) = value.field("FeatureSpec").or(value.field("VersionedSpecs")) {
            return self.specs(embedded, &place);
        } else if elements.iter().all(|element| element.key.is_some()) {
            return Ok(self.spec(&value, &place)?.map(|spec| vec![spec]));
        }
        let each = elements.iter().map(|element| self.specs(&element.value, &place));
        Ok(each.collect::<Result<Option<Vec<_>>>>()?.map(|lists| lists.concat()))
    }

    fn spec(&mut self, literal: &Expression, place: &Place) -> Result<Option<Spec>> {
        // What Go gives the fields that are left out. The empty stage is GA.
        let mut spec = Spec {
            stage: Some(Stage::Ga),
            default: false,
            locked: false,
            since: None,
            least_compatibility: None,
        };
        for Element { key, value, .. } in literal.elements() {
            let understood = match key.as_ref().and_then(Expression::identifier) {
                Some("Default") => self.boolean(value, place)?.map(|it| spec.default = it),
                Some("LockToDefault") => self.boolean(value, place)?.map(|it| spec.locked = it),
                Some("PreRelease") => self.stage(value, place)?.map(|it| spec.stage = it),
                Some("Version") => self.version(value, place)?.map(|it| spec.since = Some(it)),
                Some("MinCompatibilityVersion") => {
                    self.version(value, place)?.map(|it| spec.least_compatibility = Some(it))
                }
                _ => Some(()),
            };
            if understood.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(spec))
    }

    fn boolean(&mut self, expression: &Expression, place: &Place) -> Result<Option<bool>> {
        Ok(match self.value(expression, place)?.0 {
            Expression::Bool(value) => Some(value),
            _ => None,
        })
    }

    /// The library's constants are known by name, since few repositories hold the library.
    fn stage(&mut self, expression: &Expression, place: &Place) -> Result<Option<Option<Stage>>> {
        let named = |word: &str| match word {
            "PreAlpha" => Some(None),
            "" => Some(Some(Stage::Ga)),
            word => word.parse().ok().map(Some),
        };
        if let Some(stage) = expression.identifier().and_then(named) {
            return Ok(Some(stage));
        }
        Ok(match self.value(expression, place)?.0 {
            Expression::Text(text) => named(&text),
            other => other.identifier().and_then(named),
        })
    }

    /// `version.MustParse("1.30")` or `version.MajorMinor(1, 30)`.
    fn version(&mut self, expression: &Expression, place: &Place) -> Result<Option<Minor>> {
        let (Expression::Call(_, arguments), place) = self.value(expression, place)? else {
            return Ok(None);
        };
        Ok(match &arguments[..] {
            &[Expression::Number(major), Expression::Number(minor)] => {
                Some(Minor::new(major, minor))
            }
            [text] => self.text(text, &place)?.and_then(|text| text.parse().ok()),
            _ => None,
        })
    }
}
