//! The safety net: no dead name goes unmentioned, whatever state its file is in.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;

use crate::checking::{check, folder};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/check");
const DEAD_GATE: &str = "TTLAfterFinished";
const DEAD_METRIC: &str = "scheduler_binding_duration_seconds";
const BROKEN: &str = "kind: KubeletConfiguration\nfeatureGates:\n  CPUManager: true\n";

/// A fixture's file, with a dead name in the place of one of its usages.
struct Planted {
    path: String,
    text: String,
    name: &'static str,
}

fn planted() -> Vec<Planted> {
    let mut all = Vec::new();
    for case in fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path()) {
        let report = check(case.join("input"), ". --to 1.35 -o json").json();
        for finding in report["findings"].as_array().unwrap() {
            let name = match finding["kind"].as_str().unwrap() {
                "gate" => DEAD_GATE,
                "metric" => DEAD_METRIC,
                _ => continue,
            };
            let Some(path) = finding["path"].as_str() else { continue };
            let Ok(text) = fs::read_to_string(case.join("input").join(path)) else { continue };
            let (old, line) =
                (finding["name"].as_str().unwrap(), finding["line"].as_u64().unwrap());
            let mut lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
            let line = &mut lines[line as usize - 1];
            // A scrape reports gates that nobody set, so a dead one there is no usage.
            if line.contains(old) && !line.contains("kubernetes_feature_enabled") {
                *line = line.replacen(old, name, 1);
                all.push(Planted { path: path.to_owned(), text: lines.concat(), name });
            }
        }
    }
    all.sort_by(|a, b| (&a.path, &a.text).cmp(&(&b.path, &b.text)));
    all
}

/// Where to damage a text, how many characters to take out there, and what to put in.
fn damage() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    let junk = ["", "", "\"", "'", "{", "}", "[", "]", "(", ":", ",", "\\", "\t", "\n", " ", "é"];
    let length = prop_oneof![8 => 0..3_usize, 1 => Just(usize::MAX)];
    prop::collection::vec((any::<Index>(), length, select(junk.to_vec())), 1..4)
}

/// The name with its suffix, the words that speak of gates, the lines that tell whose they are, and comments.
fn context(text: &str, name: &str) -> Vec<String> {
    let kept = format!(r"\W{name}\w*\W|(?i:feature.?gates)|(?:#|//|apiVersion|image:).*\n");
    let (pattern, end) = (regex::Regex::new(&kept).unwrap(), text.find(name).unwrap_or(0));
    let found = pattern.find_iter(text).filter(|found| found.start() <= end);
    found.map(|found| found.as_str().to_owned()).collect()
}

#[test]
fn a_dead_name_in_a_damaged_file_is_never_met_with_silence() {
    let (root, mut runner) = (folder(&[]), TestRunner::deterministic());
    let mut cases = Vec::new();
    for Planted { path, text, name } in planted() {
        for _ in 0..12 {
            let mut chars: Vec<char> = text.chars().collect();
            for (place, length, junk) in damage().new_tree(&mut runner).unwrap().current() {
                let start = place.index(chars.len() + 1);
                chars.splice(start..start.saturating_add(length).min(chars.len()), junk.chars());
            }
            let damaged = String::from_iter(chars);
            if context(&damaged, name) == context(&text, name) {
                let path = format!("{}/{path}", cases.len());
                root.write(&path, &damaged);
                cases.push((path, name, damaged));
            }
        }
    }
    assert!(cases.len() > 300, "{}", cases.len());
    let report = check(root.path(""), ". --to 1.35 -o json").json();
    let findings = report["findings"].as_array().unwrap().iter();
    let said: BTreeSet<_> = findings.map(|it| (it["path"].as_str(), it["name"].as_str())).collect();
    cases.retain(|(path, name, _)| !said.contains(&(Some(path), Some(name))));
    let silent: Vec<_> = cases.iter().map(|(path, _, text)| format!("{path}:\n{text}")).collect();
    assert!(silent.is_empty(), "{} met with silence:\n{}", silent.len(), silent.join("\n\n"));
}

#[test]
fn explain_lists_what_was_set_aside_and_why() {
    let root = folder(&[
        ("a.yaml", "# etcd_object_counts\nlive: apiserver_request_total\n"),
        ("b.sh", "cert-manager --feature-gates=ServerSideApply=true"),
    ]);
    let quiet = check(root.path(""), ". --to 1.34");
    assert!(quiet.code == Some(0) && !quiet.stdout.contains("etcd_object"));
    let explained = check(root.path(""), ". --to 1.34 --explain --fail-on warning");
    assert_eq!(explained.code, Some(0));
    for part in ["a.yaml:1:3", "in a comment", "b.sh:1:30", "another program's"] {
        assert!(explained.stdout.contains(part), "{part}\n{}", explained.stdout);
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_charts_values_decide_its_conditions_packed_or_not() {
    let rule =
        |test: &str| format!("{{{{ if {test} }}}}\nexpr: etcd_object_counts\n{{{{ end }}}}\n");
    let files = [
        ("c/templates/off.yaml", rule(".Values.no")),
        ("c/templates/old.yaml", rule("and .Values.yes (semverCompare \"<1.23\" $version)")),
        ("c/templates/on.yaml", rule("and .Values.yes (not .Values.no)")),
        ("c/values.yaml", "\"yes\": true\n\"no\": false\n".to_owned()),
    ];
    let (root, mut archive) = (folder(&[]), tar::Builder::new(Vec::new()));
    for (path, text) in &files {
        root.write(path, text);
        archive.append_path_with_name(root.path(path), path).unwrap();
    }
    fs::write(root.path("c.tgz"), gzip(&archive.into_inner().unwrap())).unwrap();
    let digest = |path: &str| check(root.path(""), &format!("{path} --to 1.34 -o json")).digest();
    let severities: Vec<_> = digest("c").lines().map(|it| it.starts_with("error")).collect();
    assert_eq!(severities, [false, false, true]);
    assert_eq!(digest("c.tgz").replace("c.tgz!/", ""), digest("c"));
}

#[test]
fn limits_hold_for_the_whole_file() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(10));
    let document = format!("---\nl0: &l0 featureGates\n{}", (1..5).map(level).collect::<String>());
    for (name, bytes, cause) in [
        ("a.yaml", document.repeat(80).into(), "aliases"),
        ("a.gz", gzip(&[b' '; 1 << 20]).repeat(65), "unpacks"),
        ("a.sh", format!("kubelet --feature-gates={}", "Aa=t,".repeat(100_002)).into(), "usages"),
    ] {
        let root = folder(&[]);
        fs::write(root.path(name), bytes).unwrap();
        let run = check(root.path(""), &format!("{name} --to 1.34"));
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{cause}: {}", run.stderr);
    }
}

#[test]
fn what_cannot_be_parsed_is_listed_and_hides_nothing_else() {
    let regex = format!("expr: '{{__name__=~\"a_{}\"}}'\n---\n{BROKEN}", "(a|bb|c_)".repeat(12));
    let json = "{\"kind\": \"KubeletConfiguration\",\n\"featureGates\": {\"CPUManager\": true,}}";
    for (name, text, cause) in
        [("a.yaml", regex.as_str(), "regex"), ("a.json", json, "line 2: not valid JSON")]
    {
        let run = check(folder(&[(name, text)]).path(""), ". --to 1.34 -o json");
        assert_eq!(Vec::from_iter(run.names("error")), ["CPUManager"]);
        assert!(run.json()["skipped"][0]["reason"].as_str().unwrap().contains(cause));
    }
}
