use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::{CONDITIONAL, Problem};
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{self, UNSURE_OWNER};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Format, Kind, Minor, Strictness, Subject};
use crate::query::fields::{ConfigField, ConfigFields, Presence};
use crate::scan::document::{Document, members};
use crate::scan::invocation::{Item, ItemValue};
use crate::scan::usage::Usages;
use crate::slips::slips;

pub static RULE: Rule = Rule {
    name: "config-field",
    severity: Severity::Error,
    help: "The target lacks this field of a configuration file, or takes another shape for it. It \
        is a warning where the component goes on.",
    example: Example(include_str!("examples/config-field.diff")),
};

/// For a component that starts all the same.
static TOLERATED: Rule = Rule { severity: Severity::Warning, ..RULE };

/// Each item has a `name`, and `args` of the kind `NAMEArgs`.
const SCHEDULER_PLUGIN: &str = "profiles[].pluginConfig[]";

/// Fields of one kind: a whole file's, or a scheduler plugin's arguments.
struct Schema<'a> {
    document: &'a Document,
    kind: &'a str,
    /// Of the kind's fields within the document.
    prefix: &'a str,
    tables: &'a ConfigFields,
    facts: &'a Facts<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    List,
    Map,
    Scalar,
}

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for document in start_up::configs(usages, facts) {
        let tables = facts.catalog.config_fields()?;
        Schema { document, kind: document.kind, prefix: "", tables, facts }
            .check(&document.fields, &mut problems);
    }
    Ok(problems)
}

impl Schema<'_> {
    fn check(&self, fields: &[Item], problems: &mut Vec<Problem>) {
        // A version that the target does not read is a finding of `config-version`.
        if self.presence("kind").at(self.facts.to).is_some_and(|it| it.value) {
            self.check_members(fields, problems);
        }
    }

    fn check_members(&self, fields: &[Item], problems: &mut Vec<Problem>) {
        for (field, inner) in members(fields) {
            let path = &field.name[self.prefix.len()..];
            let is_item = path.ends_with("[]");
            if let Some(problem) = (!is_item).then(|| self.absence(field, path)).flatten() {
                problems.push(problem);
                continue;
            }
            let shapes = self.shapes(path);
            if let Some(problem) = self.wrong_shape(field, &shapes) {
                problems.push(problem);
            } else if shapes.iter().any(|it| *it == "object" || it.starts_with("list<")) {
                self.check_members(inner, problems);
            }
            if path == SCHEDULER_PLUGIN {
                self.check_plugin(inner, problems);
            }
        }
    }

    fn check_plugin(&self, fields: &[Item], problems: &mut Vec<Problem>) {
        let member = |key: &str| {
            members(fields).find(|(it, _)| it.name == format!("{SCHEDULER_PLUGIN}.{key}"))
        };
        let name = member("name").and_then(|(it, _)| it.value.text());
        if let Some((name, (args, inner))) = name.zip(member("args")) {
            let (kind, prefix) = (&format!("{name}Args"), &format!("{}.", args.name));
            let is_map = matches!(args.value, ItemValue::Collection { is_list: false, .. });
            Schema { kind, prefix, ..*self }.check(if is_map { inner } else { &[] }, problems);
        }
    }

    fn api(&self) -> Option<&str> {
        self.document.api_version.as_ref().map(|it| it.name.as_str())
    }

    /// Without an `apiVersion`, an installer chooses one, so those of all versions.
    fn rows(&self, path: &str) -> impl Iterator<Item = &ConfigField> {
        self.tables
            .named(self.kind, path)
            .iter()
            .filter(|it| self.api().is_none_or(|api| api == it.api))
    }

    fn presence(&self, path: &str) -> Presence {
        self.tables.presence(&self.component(), self.rows(path))
    }

    fn component(&self) -> String {
        self.document.owner.program.to_string()
    }

    /// What the field may be in the target, such as `list<string>`; for an item of that, `string`.
    fn shapes(&self, path: &str) -> Vec<&str> {
        if let Some(list) = path.strip_suffix("[]") {
            let lists = self.shapes(list).into_iter();
            return lists.filter_map(|it| it.strip_prefix("list<")?.strip_suffix('>')).collect();
        }
        let table = self.tables.table_for(&self.component(), self.facts.to);
        let here =
            self.rows(path).filter(|it| table.is_some_and(|table| it.releases.contains(table)));
        here.map(|row| row.shape.as_str()).collect()
    }

    fn absence(&self, field: &Item, path: &str) -> Option<Problem> {
        let elsewhere = self.tables.named(self.kind, path).last();
        // A template's key, a patch's `$patch`, or one of an installer's own.
        let key = path.rsplit('.').next().unwrap_or(path);
        let is_ours = key.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        if !is_ours || elsewhere.is_none() && self.api().is_none() {
            return None;
        }
        let (presence, to) = (self.presence(path), self.facts.to);
        let basis = presence.at(to).filter(|it| !it.value)?.basis;
        let running = presence.at(self.facts.running).is_some_and(|it| it.value);
        let when = When::at_the_latest_with(!running);
        let (fact, advice) = match (presence.removal(to), presence.arrival(to), elsewhere) {
            (Some(gone), ..) => {
                let word = if gone.basis == Basis::Inferred { "by" } else { "in" };
                (format!("was removed {word} {}", gone.value), "delete it".to_owned())
            }
            (_, Some(first), _) => (
                format!("arrives in {first}"),
                format!("leave it out until the component runs {first}"),
            ),
            (.., Some(other)) => (
                format!("belongs to `{}`, and not to this file's version", other.api),
                "delete it, or write what took its place".to_owned(),
            ),
            (None, None, None) => {
                let meant = self.respelling(path).map(|it| format!("did you mean `{it}`?"));
                (
                    "does not exist".to_owned(),
                    meant.unwrap_or("delete it, or check its indentation".to_owned()),
                )
            }
        };
        let (rule, effect) = match self.tables.strictness(self.document.kind, to) {
            Some(Strictness::Refused) => (&RULE, "refuses the file"),
            Some(Strictness::Logged) => (&TOLERATED, "logs it and goes on without it"),
            Some(Strictness::Ignored) => (&TOLERATED, "ignores it"),
            None => (&TOLERATED, "may refuse the file"),
        };
        let message = format!(
            "the field `{path}` of {} {fact}; in {to} {} {effect}",
            self.kind,
            self.component()
        );
        let problem = self.problem(rule, field, presence.refused_since(to), basis);
        Some(problem.saying(message, Fix::advice(advice, when)))
    }

    fn respelling(&self, path: &str) -> Option<&str> {
        let own = self.tables.all().map(|rows| &rows[0]).filter(|it| it.kind == self.kind);
        let near = own.filter_map(|it| Some((slips(path, &it.path, 2)?, it.path.as_str())));
        near.filter(|(_, it)| !self.shapes(it).is_empty()).min().map(|(_, it)| it)
    }

    fn wrong_shape(&self, field: &Item, shapes: &[&str]) -> Option<Problem> {
        let written = Shape::of_value(&field.value)?;
        let wanted = Shape::of_type(shapes.first()?)?;
        if shapes.iter().any(|it| Shape::of_type(it).is_none_or(|it| it == written)) {
            return None;
        }
        // What an installer takes under its own key, it may convert.
        let api = self.api()?;
        let (wanted, written) = (wanted.words(), written.words());
        let message = format!(
            "in `{api}` the field `{}` is {wanted}, and {} refuses {written}",
            field.name,
            self.component()
        );
        let is_arguments =
            field.name.to_lowercase().ends_with("extraargs") && shapes[0] == "list<object>";
        let example = if is_arguments { ", with a `name` and a `value` in each item" } else { "" };
        let fix = Fix::advice(format!("write it as {wanted}{example}"), When::Before);
        Some(self.problem(&RULE, field, self.facts.to, Basis::Verified).saying(message, fix))
    }

    fn problem(&self, rule: &'static Rule, field: &Item, since: Minor, basis: Basis) -> Problem {
        let (component, document) = (self.component(), self.document);
        let name = format!("{}.{}", self.kind, &field.name[self.prefix.len()..]);
        let subject = Subject::of_component(Kind::Field, &component, name);
        let table = self.tables.table_for(&component, self.facts.to);
        let patched = document.installer.and_then(|it| it.patched_version(self.facts.to));
        let is_dropped = patched.zip(self.api()).is_some_and(|(wanted, api)| {
            wanted != api && wanted.split('/').next() == api.split('/').next()
        });
        Problem {
            component: Some(component),
            ..Problem::new(rule, subject, field.site.clone(), since, basis)
        }
        .citing(table.map(|table| format!("{}:{table}", Format::ConfigFields)))
        .doubted_if(!document.owner.sure, UNSURE_OWNER)
        .doubted_if(field.site.conditional, CONDITIONAL)
        .doubted_if(is_dropped, "the installer drops a patch for this version")
    }
}

impl Shape {
    /// `None` for a field that takes anything.
    fn of_type(name: &str) -> Option<Self> {
        match name.split('<').next()? {
            "any" => None,
            "list" => Some(Self::List),
            "map" | "object" => Some(Self::Map),
            _ => Some(Self::Scalar),
        }
    }

    /// `None` for nothing, and for what a template fills in.
    fn of_value(value: &ItemValue) -> Option<Self> {
        match value {
            ItemValue::Collection { is_list: true, .. } => Some(Self::List),
            ItemValue::Collection { is_list: false, .. } => Some(Self::Map),
            _ => value.text().filter(|it| !is_placeholder(it)).map(|_| Self::Scalar),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::List => "a list",
            Self::Map => "a map",
            Self::Scalar => "a single value",
        }
    }
}

/// What `sed` or a person replaces: `__dns__`, `@dns@`, `#dns#`, `DNS_SERVERS`, `...`.
fn is_placeholder(text: &str) -> bool {
    let is_shouted = text.contains(char::is_alphabetic) && !text.contains(char::is_lowercase);
    is_shouted
        || text.contains("__")
        || !text.starts_with(|it: char| it.is_alphanumeric() || it == '/')
}
