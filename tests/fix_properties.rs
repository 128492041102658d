//! What holds of every fix: on generated files, and on the benchmark's.

use std::fs;
use std::path::{Path, PathBuf};

use crate::checking::{check, folder};
use crate::common::{Run, Sandbox, corpus};
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const REMOVED: [&str; 3] = ["CPUManager", "AppArmor", "PodHostIPs"];
const LIVE: [&str; 3] = ["MemoryQoS", "RotateKubeletServerCertificate", "GracefulNodeShutdown"];

/// A file's extension, its text around `@`, an entry around `@`, and what joins two entries.
const SHAPES: [(&str, &str, &str, &str); 10] = [
    ("sh", "# é\nkubelet --v=2 \\\n  --feature-gates=@ \\\n  --node-ip=::1 # end\n", "@=true", ","),
    ("sh", "kubelet --feature-gates=\"@\"", "@=true", ",\\\n"),
    ("conf", "[Service]\nEnvironment=\"KUBELET_ARGS=@ --v=2\"\n", "--feature-gates=@=true", " "),
    (
        "yaml",
        "kind: KubeletConfiguration # é\nfeatureGates:\n@\nmaxPods:   9\n",
        "    '@': true",
        "\n",
    ),
    ("yaml", "kind: KubeletConfiguration\nfeatureGates: { @ } # end\n", "@: true", ", "),
    ("yaml", "command:\n- kubelet\n@\n# end\n", "- \"--feature-gates=@=true\"", "\n"),
    (
        "yaml",
        "data:\n  c: \"kind: KubeletConfiguration\\nfeatureGates:\\n@\\n\"\n",
        "  @: true",
        "\\n",
    ),
    (
        "json",
        "{\"kind\": \"KubeletConfiguration\",\n \"featureGates\": {\n@\n}}",
        "\t\"@\": true",
        ",\n",
    ),
    ("tf", "kubelet {\n  feature_gates = {\n@\n  }\n}\n", "    @ = true", "\n"),
    ("toml", "[kubelet.featureGates]\n@\n\n[other]\n", "@ = true", "\n"),
];

fn render(shape: usize, gates: &[&str], as_windows: bool) -> String {
    let (_, around, entry, separator) = SHAPES[shape];
    let entries: Vec<String> = gates.iter().map(|gate| entry.replace('@', gate)).collect();
    let text = around.replace('@', &entries.join(separator));
    if as_windows { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text }
}

#[test]
fn only_the_edited_ranges_differ() {
    let gates = (subsequence(&REMOVED, 1..=3), subsequence(&LIVE, 1..=3));
    let gates = gates.prop_map(|(dead, live)| [dead, live].concat()).prop_shuffle();
    let (strategy, mut runner) =
        ((0..SHAPES.len(), gates, any::<bool>()), TestRunner::deterministic());
    let cases: Vec<_> =
        (0..300).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
    let (root, name) = (folder(&[]), |at: usize| format!("{at}.{}", SHAPES[cases[at].0].0));
    for (at, (shape, gates, as_windows)) in cases.iter().enumerate() {
        root.write(&name(at), render(*shape, gates, *as_windows));
    }
    let offered = check(root.path(""), ". --from 1.32 --to 1.33 -o json").json();
    check(root.path(""), ". --from 1.32 --to 1.33 --fix").exits(0);
    for (at, (shape, gates, as_windows)) in cases.iter().enumerate() {
        let without = |is_gone: &dyn Fn(&str) -> bool| {
            let kept: Vec<&str> = gates.iter().copied().filter(|gate| !is_gone(gate)).collect();
            render(*shape, &kept, *as_windows)
        };
        let written = fs::read_to_string(root.path(&name(at))).unwrap();
        assert_eq!(written, without(&|gate| REMOVED.contains(&gate)), "{gates:?}");
        let findings = offered["findings"].as_array().unwrap().iter();
        for finding in findings.filter(|it| it["path"] == name(at) && it["severity"] == "error") {
            let mut text = render(*shape, gates, *as_windows);
            for edit in finding["edits"].as_array().unwrap().iter().rev() {
                let [start, end] =
                    ["start_byte", "end_byte"].map(|it| edit[it].as_u64().unwrap() as usize);
                text.replace_range(start..end, edit["text"].as_str().unwrap());
            }
            assert_eq!(text, without(&|gate| finding["name"] == gate));
        }
    }
}

fn files(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries =
        ignore::WalkBuilder::new(root).standard_filters(false).sort_by_file_path(Path::cmp).build();
    let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths.map(|path| (path.strip_prefix(root).unwrap().into(), fs::read(path).unwrap())).collect()
}

fn is_valid(path: &Path) -> bool {
    let text = fs::read_to_string(path).unwrap();
    match path.extension().and_then(|it| it.to_str()) {
        Some("json" | "ign") => serde_json::from_str::<serde_json::Value>(&text).is_ok(),
        Some("toml") => text.parse::<toml::Table>().is_ok(),
        Some("yaml" | "yml") => serde_saphyr::from_multiple::<serde_json::Value>(&text).is_ok(),
        Some("sh") => Run::of(Sandbox::new().program("bash").arg("-n").arg(path)).code == Some(0),
        _ => true,
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_benchmarks_cases_stay_valid_and_lose_most_dead_gates() {
    let (mut found, mut left) = (0, 0);
    let all = files(Path::new(&corpus("../bench")));
    // The scorer judges the cases that are about fixes.
    let is_case = |path: &Path| path.ends_with("expect.json") && !path.starts_with("fixes");
    for (path, bytes) in all.iter().filter(|(path, _)| is_case(path)) {
        let expect: serde_json::Value = serde_json::from_slice(bytes).unwrap();
        let command = match expect["command"].as_array() {
            Some(words) => {
                words[1..].iter().map(|it| format!("{} ", it.as_str().unwrap())).collect()
            }
            None => format!(". --from {} --to {} ", expect["from"], expect["to"]).replace('"', ""),
        };
        let (case, root) =
            (PathBuf::from(corpus("../bench")).join(path.parent().unwrap()), folder(&[]));
        let inputs: Vec<_> =
            files(&case).into_iter().filter(|it| !it.0.ends_with("expect.json")).collect();
        for (name, bytes) in &inputs {
            root.write(name.to_str().unwrap(), bytes);
        }
        let dead = |options: &str| {
            let digest = check(root.path(""), &format!("{command}{options}-o json")).digest();
            ["error removed-gate", "error locked-gate"]
                .map(|it| digest.matches(it).count())
                .iter()
                .sum::<usize>()
        };
        found += dead("");
        left += dead("--fix --unsafe-fixes ");
        let once = files(&root.path(""));
        dead("--fix --unsafe-fixes ");
        assert!(files(&root.path("")) == once, "{case:?} changed again");
        for (name, _) in &inputs {
            assert_eq!(is_valid(&root.path("").join(name)), is_valid(&case.join(name)), "{case:?}");
        }
    }
    println!("{left} of {found} are left");
    assert!(found > 0 && left * 2 <= found, "{left} of {found} are left");
}
