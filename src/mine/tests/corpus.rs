//! The miner on real changelogs, with no name known beforehand.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::*;
use crate::input::text;
use crate::read::changelog;

fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("GATES_CORPUS").expect("GATES_CORPUS is set")).join(path)
}

fn entries(folder: &str) -> impl Iterator<Item = PathBuf> {
    corpus(folder).read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn read(path: &Path, fallback: Option<Release>) -> Vec<Document> {
    let (text, series) = (text::load(path).unwrap(), changelog::Series::default());
    changelog::read(&text, &path.to_string_lossy(), fallback, &series).unwrap().documents
}

fn all_claims(documents: &[Document]) -> Vec<Claim> {
    let miner = Miner::new(&[], documents);
    let notes = documents.iter().flat_map(|document| {
        document.notes.iter().map(|note| (document.source.id.release.unwrap(), note))
    });
    let claims = notes.flat_map(|(release, note)| miner.claims(release, note));
    claims.filter(|claim| claim.event().is_some()).collect()
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn finds_known_lifecycles_in_every_era() {
    let drafts = entries("kubernetes/release-notes").flat_map(|folder| {
        let version = folder.to_string_lossy().rsplit('-').next().unwrap().parse().ok();
        read(&folder.join("release-notes-draft.md"), version)
    });
    let changelogs = entries("kubernetes/changelogs").flat_map(|path| read(&path, None));
    let documents: Vec<Document> = changelogs.chain(drafts).collect();
    let sources: BTreeSet<_> = documents.iter().map(|document| &document.source.id).collect();
    assert_eq!(sources.len(), documents.len());

    let claims = all_claims(&documents);
    let history = |name: &str, since: u16| {
        let own = claims.iter().filter(|claim| claim.subject.name == name);
        let recent = own.filter(|claim| claim.minor() >= Some(Minor::new(1, since)));
        let steps: BTreeSet<String> = recent
            .map(|claim| {
                let step =
                    summary(std::slice::from_ref(claim)).replacen(&format!("{name} "), "", 1);
                format!(
                    "{} {step} #{}",
                    claim.minor().unwrap(),
                    claim.event().unwrap().pr.unwrap_or(0)
                )
            })
            .collect();
        Vec::from_iter(steps).join(", ")
    };
    for (name, since, expected) in [
        ("ReadWriteOncePod", 0, "v1.27 beta #114494, v1.29 ga #121077, v1.31 removed #124329"),
        ("Sysctls", 12, "v1.21 ga #99158, v1.21 locked #99158"),
        ("pod_cpu_usage_seconds_total", 21, "v1.29 ga #116897"),
        ("scrape_error", 21, "v1.29 deprecated>resource_scrape_error #116897"),
        ("rest_client_certificate_expiration_seconds", 0, "v1.18 added #84382"),
        ("kubelet_running_pod_count", 0, "v1.19 renamed>kubelet_running_pods #92407"),
        ("apiserver_request_total", 19, "v1.21 ga #99788, v1.21 labels_changed #99788"),
        ("etcd_requests_total", 34, "v1.34 labels_changed #131845"),
        ("PublicKeysECDSA", 20, "v1.37 kubeadm:removed #136016"),
    ] {
        assert_eq!(history(name, since), expected, "{name}");
    }
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn noise_gives_no_claim() {
    assert_eq!(all_claims(&read(&corpus("fragments/noise.txt"), Some(release()))), []);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    name: String,
    versioned_specs: Vec<Spec>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    pre_release: String,
    version: Minor,
}

/// For each change of stage, the events that tell it rightly.
fn changes(list: &[Listed]) -> BTreeMap<(&str, Minor), Vec<Event>> {
    let mut changes = BTreeMap::new();
    for gate in list {
        let stages = gate.versioned_specs.chunk_by(|a, b| a.pre_release == b.pre_release);
        for (index, specs) in stages.enumerate() {
            let stage = specs[0].pre_release.to_lowercase().parse().unwrap();
            let events = [stage].into_iter().chain((index == 0).then_some(Event::Added));
            changes.insert((gate.name.as_str(), specs[0].version), events.collect());
        }
    }
    changes
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn agrees_with_kueues_feature_list() {
    let list = text::load(&corpus("kueue/versioned_feature_list.yaml")).unwrap();
    let list: Vec<Listed> = serde_saphyr::from_str(&list).unwrap();
    let documents: Vec<_> = entries("kueue/CHANGELOG").flat_map(|path| read(&path, None)).collect();
    let notes_of = |version| {
        documents
            .iter()
            .find(|document| document.source.id.release == Some(Release::first(version)))
    };
    let mut changes = changes(&list);
    changes.retain(|&(_, version), _| notes_of(version).is_some());
    let is_named = |&&(name, version): &&(&str, Minor)| {
        let mut notes = notes_of(version).unwrap().notes.iter();
        notes.any(|note| note.text.split(|c: char| !c.is_alphanumeric()).any(|word| word == name))
    };

    let claims = all_claims(&documents);
    let found: BTreeSet<_> = claims
        .iter()
        .filter(|claim| claim.release.is_some_and(|release| !release.is_patch()))
        .map(|claim| {
            ((claim.subject.name.as_str(), claim.minor().unwrap()), claim.event().unwrap().event)
        })
        .filter(|((name, _), event)| {
            (*event == Event::Added || event.stage().is_some())
                && list.iter().any(|it| it.name == *name)
        })
        .collect();
    let right =
        found.iter().filter(|(key, event)| changes.get(key).is_some_and(|it| it.contains(event)));
    let told: BTreeSet<_> = right.clone().map(|(key, _)| *key).collect();

    let share = |what: &str, part: usize, whole: usize| {
        println!("{what}: {part} of {whole}");
        part as f64 / whole as f64
    };
    assert!(share("precision", right.count(), found.len()) >= 0.9);
    assert!(share("recall", told.len(), changes.len()) >= 0.4);
    let named = changes.keys().filter(is_named).count();
    assert!(share("recall of named gates", told.iter().filter(is_named).count(), named) >= 0.7);
}
