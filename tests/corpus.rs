//! The real changelogs and references.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::common::{BINARY, Run, Sandbox, corpus, repository};

/// Each source's facts, without the paths and lines that differ between copies of a file.
fn facts_by_source(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let mut sources: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for file in fs::read_dir(folder).unwrap() {
        let mut source = String::new();
        for line in fs::read_to_string(file.unwrap().path()).unwrap().lines().skip(1) {
            let fact = line
                .split('\t')
                .filter(|field| !["path=", "line="].iter().any(|name| field.starts_with(name)))
                .collect::<Vec<_>>()
                .join(" ");
            if line.starts_with("@source") {
                source.clone_from(&fact);
            }
            sources.entry(source.clone()).or_default().insert(fact);
        }
    }
    sources
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn the_built_in_facts_are_not_stale() {
    let sandbox = Sandbox::new();
    let mut regenerate = sandbox.program(repository("data/regenerate"));
    Run::of(regenerate.args([BINARY, "facts"]).env("GATES_CORPUS", corpus("."))).exits(0);
    let built_in = facts_by_source(Path::new(&repository("data/facts")));
    let fresh = facts_by_source(&sandbox.path("facts"));
    let stale: Vec<&String> =
        fresh.keys().filter(|source| built_in.get(*source) != fresh.get(*source)).collect();
    assert!(stale.is_empty(), "regenerate the facts as data/README.md says: {stale:#?}");
}

fn notes_only(files: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files {
        sandbox.ok(&["import", "--no-builtin", file]);
    }
    sandbox
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn the_changelogs_alone_give_timelines_in_any_order() {
    let mut folders = vec![corpus("kubernetes/changelogs"), corpus("kubernetes/release-notes")];
    let sandbox = notes_only(&folders);
    let steps = sandbox.cells(&["export", "transitions"], &["name", "event", "version", "pr"]);
    let expected = [
        "ReadWriteOncePod beta v1.27 114494",
        "ReadWriteOncePod ga v1.29 121077",
        "ReadWriteOncePod removed v1.31 124329",
        "Sysctls ga v1.21 99158",
        "scrape_error deprecated v1.29 116897",
    ];
    for step in expected {
        assert!(steps.contains(&step.to_owned()), "{step}");
    }
    assert_eq!(steps.iter().filter(|step| step.ends_with(" ga v1.29 116897")).count(), 8);
    assert!(
        steps
            .iter()
            .any(|step| step.starts_with("rest_client_certificate_expiration_seconds added v1.18"))
    );
    folders.reverse();
    assert!(notes_only(&folders).exports() == sandbox.exports());
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn every_scraped_metric_is_served_in_its_release() {
    let served: BTreeSet<String> = Sandbox::new()
        .cells(&["export", "states"], &["name", "version", "served"])
        .into_iter()
        .collect();
    for file in fs::read_dir(corpus("kubernetes/scrapes")).unwrap() {
        let path = file.unwrap().path();
        let tag = path.file_stem().unwrap().to_str().unwrap().rsplit('-').next().unwrap();
        let version = tag.rsplit_once('.').unwrap().0;
        for name in fs::read_to_string(&path)
            .unwrap()
            .lines()
            .filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next())
        {
            assert!(served.contains(&format!("{name} {version} true")), "{name} in {version}");
        }
    }
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn kueue_gets_its_own_timelines_and_changes_no_kubernetes_answer() {
    let sandbox = Sandbox::new();
    let before = sandbox.exports();
    sandbox.ok(&["import", "--project", "kueue", &corpus("kueue")]);
    let history = ["--project", "kueue", "history", "AdmissionFairSharing"];
    assert_eq!(
        sandbox.cells(&history, &["version", "event", "date"])[..2],
        ["v0.12 alpha", "v0.15 beta"]
    );
    assert!(sandbox.ok(&history).contains("https://github.com/kubernetes-sigs/kueue/pull/"));
    assert!(sandbox.exports() == before);
}
