use crate::check::facts::Facts;
use crate::check::finding::Diagnosis;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::target::Target;
use crate::check::topology::RequestedApi;
use crate::model::{Basis, Kind, Subject};
use crate::scan::owner::Program;

pub static RULE: Rule = Rule {
    name: "requested-api",
    severity: Severity::Warning,
    help: "A client of the live cluster has used an API version that the target removes. The audit \
        log says which; move it.",
    example: Example(include_str!("examples/requested-api.diff")),
};

pub fn check(target: &Target, facts: &Facts) -> Vec<Diagnosis> {
    let served = target.topology.served_at(facts.to);
    let diagnosis = |RequestedApi { api, resource, removed_in, place }: &RequestedApi| {
        let message =
            format!("a client uses {resource} of `{api}`, which is removed in {removed_in}");
        let advice = "move it to a newer version; `k8s.io/deprecated` marks it in the audit log";
        let subject = Subject::new(Kind::Api, api);
        let mut problem =
            Problem::new(&RULE, subject, Default::default(), *removed_in, Basis::Verified)
                .saying(message, Fix::advice(advice, When::Before))
                .citing(Some("apiserver_requested_deprecated_apis".to_owned()));
        problem.component = facts.component(Program::KubeApiserver);
        Diagnosis::at(place, problem, true)
    };
    let requested = target.topology.requested_apis.iter();
    requested.filter(|it| it.removed_in <= served).map(diagnosis).collect()
}
