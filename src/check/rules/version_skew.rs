use crate::check::facts::Facts;
use crate::check::finding::Diagnosis;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::target::Target;
use crate::check::topology::{Pool, newest_server_for};
use crate::model::{Basis, Kind, Minor, Subject};

pub static RULE: Rule = Rule {
    name: "version-skew",
    severity: Severity::Error,
    help: "Nodes would be ahead of the API server, or more than three minors behind it (two before \
        v1.25).",
    example: Example(include_str!("examples/version-skew.diff")),
};

const POLICY: &str = "https://kubernetes.io/releases/version-skew-policy/";

pub fn check(target: &Target, facts: &Facts) -> Vec<Diagnosis> {
    let skew = |pool| ahead(pool, target).or_else(|| behind(pool, target));
    let diagnosis = |pool: &Pool, Skew { message, fix, since, is_new }| {
        let subject = Subject::new(Kind::Api, &pool.name);
        let mut problem =
            Problem::new(&RULE, subject, Default::default(), since, Basis::Documented)
                .saying(message, fix)
                .citing(Some(POLICY.to_owned()))
                .doubted_if(pool.is_shared, "it may belong to another cluster");
        problem.component = facts.component(pool.program);
        Diagnosis::at(&pool.place, problem, is_new)
    };
    target.topology.pools.iter().filter_map(|pool| Some(diagnosis(pool, skew(pool)?))).collect()
}

struct Skew {
    message: String,
    fix: Fix,
    since: Minor,
    is_new: bool,
}

/// The files may have been raised past `--from` in the very change that is being checked, so
/// the newer of the two counts.
fn ahead(pool: &Pool, Target { versions, topology, .. }: &Target) -> Option<Skew> {
    let declared = topology.control_planes.iter().map(|stated| stated.version);
    let now = declared.chain(versions.from).max().unwrap_or(versions.to).minor();
    let server = topology.served_at(if versions.is_rollback() { versions.to.minor() } else { now });
    let (title, own) = (pool.title(), pool.version);
    (own.minor() > server).then(|| Skew {
        message: format!("{title} runs {own}, which is ahead of the API server's {server}"),
        fix: Fix::advice(
            format!("keep it at {server} until the control plane is newer"),
            When::Before,
        ),
        since: server,
        is_new: own.minor() <= topology.served_at(now),
    })
}

fn behind(pool: &Pool, Target { versions, topology, .. }: &Target) -> Option<Skew> {
    let (server, newest) = (topology.served_at(versions.to.minor()), pool.newest_server());
    if server <= newest {
        return None;
    }
    let older = std::iter::successors(Some(server), |minor| minor.previous());
    let oldest = older.take_while(|node| newest_server_for(*node) >= server).last()?;
    let (title, own) = (pool.title(), pool.version);
    let is_new = versions.from.is_none_or(|from| topology.served_at(from.minor()) <= newest);
    Some(Skew {
        message: format!("{title} runs {own}, which is too far behind an API server of {server}"),
        fix: Fix::advice(
            format!("move it to {oldest} or later; it works with none past {newest}"),
            When::at_the_latest_with(!is_new || oldest <= versions.running.minor()),
        ),
        since: newest.next(),
        is_new,
    })
}
