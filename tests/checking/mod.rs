//! Runs `gates check` and reads what it says.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::common::{Run, Sandbox};

pub fn folder(files: &[(&str, &str)]) -> Sandbox {
    let root = Sandbox::new();
    for (name, text) in files {
        root.write(name, text);
    }
    root
}

pub fn check(folder: impl AsRef<Path>, arguments: &str) -> Run {
    Run::of(Sandbox::new().command(&["check"]).args(arguments.split(' ')).current_dir(folder))
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}", self.stderr))
    }

    /// The names of the findings of one severity.
    pub fn names(&self, severity: &str) -> BTreeSet<String> {
        let json = self.json();
        let findings = json["findings"].as_array().unwrap().iter();
        findings.filter(|it| it["severity"] == severity).map(|it| text(&it["name"])).collect()
    }

    /// One line for each finding, and for each thing that was not read.
    pub fn digest(&self) -> String {
        let json = self.json();
        let finding = |it: &Value| {
            let [severity, rule, name, path, line, column] =
                ["severity", "rule", "name", "path", "line", "column"].map(|key| text(&it[key]));
            let component =
                if it["kind"] == "metric" { "metric".to_owned() } else { text(&it["component"]) };
            let old = if it["new"] == true { "" } else { " (old)" };
            format!("{severity} {rule} {name} {path}:{line}:{column} {component}{old}\n")
        };
        let findings = json["findings"].as_array().unwrap().iter().map(finding);
        let skipped = json["skipped"].as_array().unwrap().iter();
        findings.chain(skipped.map(|it| format!("skipped {}\n", text(&it["path"])))).collect()
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) if !text.is_empty() => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => "-".to_owned(),
    }
}
