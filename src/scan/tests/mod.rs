mod command_lines;
mod documents;
mod installers;
mod memory;
mod net;
mod spans;

use std::sync::LazyLock;

use crate::model::{Kind, Project, Subject};
use crate::scan::budget::Budget;
use crate::scan::names::KnownNames;
use crate::scan::owner::Owners;
use crate::scan::owner::context::Context;
use crate::scan::usage::{Usages, Value};

fn scan(path: &str, text: &str) -> Usages {
    static OWNERS: LazyLock<Owners> = LazyLock::new(|| Owners::new([].iter()));
    static NAMES: LazyLock<KnownNames> = LazyLock::new(|| {
        let gates =
            ["DryRun", "OldThing", "VeryLongOldThing"].map(|name| Subject::new(Kind::Gate, name));
        let metrics = ["old_total", "new_total"].map(|name| Subject::new(Kind::Metric, name));
        KnownNames::new(gates.iter().chain(&metrics))
    });
    let budget = Budget::default();
    super::text::scan(
        path,
        text,
        &[],
        Context::new(&OWNERS, &NAMES, &budget, &super::installer::INSTALLERS, path),
        &Default::default,
    )
}

/// Each setting as `owner name=value`, with `?` after a conditional one.
fn gates(path: &str, text: &str) -> String {
    let mut found = Vec::new();
    for list in scan(path, text).gates_of(&Project::new("kubernetes", None)) {
        for setting in &list.settings {
            assert_eq!(text[setting.site.name.clone()], setting.name, "{text}");
            let value = match &setting.value {
                Value::Bool(value) => value.to_string(),
                Value::Invalid(text) => format!("bad({text})"),
                Value::Missing => String::new(),
                Value::Unknown => "$".to_owned(),
            };
            let mark = if setting.site.conditional { "?" } else { "" };
            found.push(format!("{} {}={value}{mark}", list.owner.program, setting.name));
        }
    }
    found.join("; ")
}

#[track_caller]
fn assert_all(path: &str, cases: &[(&str, &str)]) {
    let differs = |(text, wanted): &(&str, &str)| {
        let found = gates(path, text);
        (found != *wanted).then(|| format!("{text}\n  found: {found}\n wanted: {wanted}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn queries() {
    let series = |query: &str| {
        let found = scan("a.promql", query).metrics.into_iter();
        let describe = found.map(|it| {
            [vec![it.series], it.labels, it.alternatives.iter().map(|way| way.join("+")).collect()]
                .concat()
                .join(" ")
        });
        describe.collect::<Vec<_>>().join("; ")
    };
    assert_eq!(series("sum by (x_y) (rate(a_b{c=\"d_e\"}[$__rate_interval])) # f_g"), "a_b c x_y");
    assert_eq!(series("sum(a_b) by (x) / on (y) group_left (z_z) job:c_d:sum"), "a_b x y");
    assert_eq!(series("sum without (x_y) (a_b or c_d) + e_f"), "a_b c_d; c_d a_b; e_f");
    assert_eq!(
        series("{__name__=~\"a_(b|c)|d_.*\"} + {__name__!=\"e_f\"}"),
        "a_b __name__; a_c __name__"
    );
    assert_eq!(
        series("(a_b and c_d) or (e_f unless g_h)"),
        "a_b e_f; c_d e_f; e_f a_b+c_d; g_h a_b+c_d"
    );
    assert_eq!(series("${prefix}_a_b + c_d$suffix"), "");
}
