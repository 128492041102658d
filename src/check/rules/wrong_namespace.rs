use crate::check::fix::{Fix, When};
use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::Kind;

pub static RULE: Rule = Rule {
    name: "wrong-namespace",
    severity: Severity::Error,
    help: "A component is given one of kubeadm's gates, or kubeadm a component's. Each refuses the \
        other's.",
    example: Example(include_str!("examples/wrong-namespace.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    gate.namesake.as_ref().filter(|namesake| !namesake.states.is_empty())?;
    if gate.timeline.as_ref().is_some_and(|own| !own.states.is_empty()) {
        return None;
    }
    let name = gate.name();
    let (message, fix) = if gate.subject.kind == Kind::KubeadmGate {
        (
            format!("`{name}` is a gate of the components, and this list is kubeadm's own"),
            "move it to the component's `feature-gates` argument or to the KubeletConfiguration",
        )
    } else {
        (
            format!("`{name}` is a gate of kubeadm, which no component accepts"),
            "move it to the top-level `featureGates` of kubeadm's ClusterConfiguration",
        )
    };
    let basis = gate.basis_of_absence();
    let problem = gate.problem(&RULE, gate.facts.to, basis);
    Some(
        problem
            .saying(message, Fix::advice(fix, When::Before))
            .citing(gate.facts.listing(gate.subject.kind, basis)),
    )
}
