//! A component's `/metrics`, which reports every gate with its value.

use crate::input::samples::{self, Sample};
use crate::model::Minor;
use crate::scan::owner::Program;
use crate::scan::owner::context::Context;
use crate::scan::usage::{Emulation, Form, GateList, Setting, Site, Usages, Value};

pub fn scan(text: &str, context: Context) -> Usages {
    let (mut settings, mut series) = (Vec::new(), Vec::new());
    let (mut built, mut emulated) = (None::<Minor>, None);
    let (mut emulation, mut end) = (None, 0);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let Ok(sample) = Sample::parse(line) else { continue };
        let version = |name: &str| sample.label(name)?.value.parse().ok();
        match (sample.series, sample.label("name")) {
            ("kubernetes_feature_enabled", Some(gate)) => {
                let site = Site::at(start + gate.offset..start + gate.offset + gate.value.len());
                settings.push(Setting::new(site, gate.value, Value::Bool(sample.value != 0.0)));
            }
            ("kubernetes_build_info", _) => {
                built = version("git_version").or(version("gitVersion"))
            }
            ("version_info", _) if let Some(label) = sample.label("emulation") => {
                let site = Site::at(start + label.offset..start + label.offset + label.value.len());
                emulated = version("emulation");
                let is_earlier = version("binary").is_some_and(|binary| Some(binary) != emulated);
                emulation = is_earlier.then_some(Emulation { site, version: emulated });
            }
            (name, _) => series.push(name),
        }
    }
    let program = samples::component(series.into_iter()).and_then(|name| name.parse().ok());
    // Other programs built on Kubernetes' libraries serve the same metric.
    let named = Some(context.owner.program).filter(|program| *program != Program::Unknown);
    let owner = program.or(named).unwrap_or(Program::Kubernetes).surely();
    GateList { settings, emulation, ..GateList::new(owner, Form::Scrape(emulated.or(built))) }
        .into()
}
