//! A component's `/metrics`, which reports every gate with its value.

use crate::model::Minor;
use crate::scan::owner::Program;
use crate::scan::owner::context::Context;
use crate::scan::usage::{Form, GateList, Setting, Usages, Value};

/// A metric that only one component serves, by the start of its name.
const TELLTALES: [(&str, Program); 5] = [
    ("apiserver_request_total", Program::KubeApiserver),
    ("kubelet_", Program::Kubelet),
    ("kubeproxy_", Program::KubeProxy),
    ("scheduler_", Program::KubeScheduler),
    ("node_collector_", Program::KubeControllerManager),
];

pub fn scan(text: &str, context: Context) -> Usages {
    let mut settings = Vec::new();
    let (mut program, mut built, mut emulated) = (None, None::<Minor>, None);
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let version = |name: &str| label(line, name)?.1.parse().ok();
        match line.split('{').next().unwrap_or("").trim() {
            "kubernetes_feature_enabled" => settings.extend(sample(line, start)),
            "kubernetes_build_info" => built = version("git_version").or(version("gitVersion")),
            "version_info" => emulated = version("emulation").or(emulated),
            name if program.is_none() => {
                let telltale = TELLTALES.iter().find(|(prefix, _)| name.starts_with(prefix));
                program = telltale.map(|(_, program)| *program);
            }
            _ => {}
        }
        start += line.len();
    }
    // Other programs built on Kubernetes' libraries serve the same metric.
    let named = Some(context.owner.program).filter(|program| *program != Program::Unknown);
    let owner = program.or(named).unwrap_or(Program::Kubernetes).surely();
    GateList { settings, ..GateList::new(owner, Form::Scrape(emulated.or(built))) }.into()
}

fn sample(line: &str, line_start: usize) -> Option<Setting> {
    let (offset, name) = label(line, "name")?;
    let value: f64 = line.rsplit_once('}')?.1.split_whitespace().next()?.parse().ok()?;
    let start = line_start + offset;
    Some(Setting::new(start..start + name.len(), name, Value::Bool(value != 0.0)))
}

/// A label's value, and where in the line it starts.
fn label<'l>(line: &'l str, name: &str) -> Option<(usize, &'l str)> {
    let opening = format!("{name}=\"");
    let mut places = line.match_indices(&opening).map(|(at, _)| at);
    let start = places.find(|at| line[..*at].ends_with(['{', ',', ' ']))? + opening.len();
    Some((start, line[start..].split('"').next()?))
}
