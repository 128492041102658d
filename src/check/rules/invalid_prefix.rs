use crate::check::emulation::VERSIONED_FLAGS;
use crate::check::fix::{Fix, Remedy, When};
use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::Basis;
use crate::scan::owner::Program;

pub static RULE: Rule = Rule {
    name: "invalid-prefix",
    severity: Severity::Error,
    help: "The prefix before the gate is refused. Only `kube:` is valid: on the control plane, \
        from v1.31, and not beside bare names.",
    example: Example(include_str!("examples/invalid-prefix.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    let (prefix, program) = (gate.setting.prefix.as_deref()?, gate.list.owner.program);
    let cause = match program {
        Program::Unknown | Program::Project(_) => return None,
        Program::Kubelet | Program::KubeProxy | Program::Kubeadm => {
            format!("{program} takes no prefix")
        }
        _ if gate.facts.to < VERSIONED_FLAGS => format!("prefixes arrive in {VERSIONED_FLAGS}"),
        _ if prefix != "kube" => "the only component is `kube`".to_owned(),
        _ if gate.list_has_bare_names => "other gates on this command line have none".to_owned(),
        _ => return None,
    };
    let message = format!("the prefix of `{prefix}:{}` is refused: {cause}", gate.name());
    let problem = gate.problem(&RULE, gate.facts.to, Basis::Verified);
    Some(problem.saying(message, Fix::new(Remedy::DropPrefix(prefix.to_owned()), When::Before)))
}
