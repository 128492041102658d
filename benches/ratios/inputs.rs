//! The files that the benchmark runs on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::{Captures, Regex};

pub fn corpus() -> Option<PathBuf> {
    fs::canonicalize(Path::new(&std::env::var_os("GATES_CORPUS")?).join("kubernetes")).ok()
}

fn write(path: &Path, text: &str) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(path, text)?)
}

/// Each changelog with the minor that it is of.
fn real_changelogs(corpus: &Path) -> Result<Vec<(String, String)>> {
    let minor = Regex::new(r"(?:CHANGELOG|notes|release)-(1\.[0-9]+)(?:\.md|/.*\.md)$")?;
    let mut logs = Vec::new();
    for entry in ignore::WalkBuilder::new(corpus).standard_filters(false).build() {
        let path = entry?.into_path();
        if let Some(found) = minor.captures(&path.to_string_lossy()) {
            logs.push((found[1].to_owned(), fs::read_to_string(&path)?));
        }
    }
    Ok(logs)
}

/// About 6 MB, in which one note in twelve tells of a gate or a metric.
fn made_up_changelog(minor: usize) -> (String, String) {
    let note = |number: usize| {
        let (pr, name) = (minor * 1000 + number, minor * 20 + number / 48);
        let text = match number % 48 {
            0 => format!("Added the alpha feature gate `Widget{name}Cache`."),
            12 => format!(
                "Promoted the `Widget{}Cache` feature gate to beta, and enabled it by default.",
                name - 20
            ),
            24 => format!(
                "Removed the `Widget{}Cache` feature gate, whose behaviour is now always on.",
                name - 40
            ),
            36 => {
                format!("Added the metric `kubelet_widget{name}_total`, which counts each widget.")
            }
            _ => format!(
                "Fixed a bug in which controller {number} kept stale `spec.field{pr}` values after a restart, so that pods were slow to start."
            ),
        };
        format!(
            "- {text} ([#{pr}](https://github.com/kubernetes/kubernetes/pull/{pr}), [@example](https://github.com/example)) [SIG Node]\n"
        )
    };
    (
        format!("1.{minor}"),
        format!(
            "# v1.{minor}.0\n\n## Changes by Kind\n\n{}",
            (0..720).map(note).collect::<String>()
        ),
    )
}

/// Writes the changelogs `copies` times, each copy as further patch releases.
/// Returns where they come from, and their size.
pub fn changelogs(folder: &Path, copies: usize) -> Result<(&'static str, usize)> {
    let (origin, logs) = match corpus() {
        Some(corpus) => ("real", real_changelogs(&corpus)?),
        None => ("made-up", (2..=37).map(made_up_changelog).collect()),
    };
    let tag = Regex::new(r"(?m)^(#+ .*?v?1\.[0-9]+\.)([0-9]+)")?;
    for (copy, (index, (minor, text))) in
        (0..copies).flat_map(|copy| logs.iter().enumerate().map(move |log| (copy, log)))
    {
        let shifted = tag.replace_all(text, |found: &Captures<'_>| {
            format!("{}{}", &found[1], found[2].parse().unwrap_or(0) + copy * 100)
        });
        write(&folder.join(format!("release-{minor}.{}/log{index}.md", copy * 100)), &shifted)?;
    }
    Ok((origin, logs.iter().map(|(_, text)| text.len()).sum()))
}

/// A repository of manifests, scripts, code and prose, in which one file in ten sets a gate or
/// queries a metric, and one in a hundred is broken.
pub fn mixed_files(folder: &Path, count: usize) -> Result<()> {
    for number in 0..count {
        let lines = |line: &str| {
            (0..40).map(|index| line.replace('%', &format!("{number}x{index}"))).collect::<String>()
        };
        let gate = if number % 100 == 0 { "CPUManager" } else { "GracefulNodeShutdown" };
        let (name, text) = match (number % 40, number % 4) {
            (0 | 20, _) => (
                "kubelet.yaml",
                format!(
                    "kind: KubeletConfiguration\nfeatureGates:\n  {gate}: true\n{}",
                    lines("setting%: 1\n")
                ),
            ),
            (1, _) => (
                "start.sh",
                format!("{}kube-apiserver --feature-gates={gate}=true\n", lines("echo step %\n")),
            ),
            (2, _) => (
                "rules.yaml",
                format!(
                    "groups:\n- name: api\n  rules:\n{}",
                    lines(
                        "  - alert: A%\n    expr: sum(rate(apiserver_request_total{code=\"500\"}[5m])) > 1\n"
                    )
                ),
            ),
            (_, 0) => (
                "app.yaml",
                format!(
                    "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: example.com/app\n    env:\n{}",
                    lines("    - name: OPTION_%\n      value: \"on\"\n")
                ),
            ),
            (_, 1) => (
                "main.go",
                lines("func step%(input string) (string, error) { return input, nil }\n"),
            ),
            (_, 2) => (
                "data.json",
                format!(
                    "{{{}\"end\": true}}",
                    lines("\"key%\": {\"size\": 12, \"tags\": [\"a\", \"b\"]},\n")
                ),
            ),
            _ => ("README.md", lines("Step % of the runbook says how to roll the service back.\n")),
        };
        write(&folder.join(format!("team{}/{number}-{name}", number / 50)), &text)?;
    }
    Ok(())
}

/// Deployments, each in a file of its own. One in 400 has a field that a gate guards.
pub fn workloads(folder: &Path, count: usize) -> Result<Vec<String>> {
    let workload = |number: usize| {
        let guarded = if number.is_multiple_of(400) { "      hostUsers: false\n" } else { "" };
        let variable = |index| format!("        - name: OPTION_{index}\n          value: \"on\"\n");
        let text = format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app{number}\nspec:\n  \
             selector:\n    matchLabels:\n      app: app{number}\n  template:\n    metadata:\n      \
             labels:\n        app: app{number}\n    spec:\n{guarded}      restartPolicy: Always\n      \
             containers:\n      - name: app\n        image: example.com/app\n        ports:\n        \
             - containerPort: 80\n          protocol: TCP\n        resources:\n          limits:\n            \
             memory: 1Gi\n        env:\n{}",
            (0..10).map(variable).collect::<String>()
        );
        let path = folder.join(format!("team{}/{number}.yaml", number / 50));
        write(&path, &text).map(|()| path.display().to_string())
    };
    (0..count).map(workload).collect()
}

/// Clusters on three versions, each with a file of its own beside `base`. `many.toml` lists them,
/// and `one.toml` gives all the same files to one cluster.
pub fn fleet(root: &Path, base: &str, count: usize) -> Result<()> {
    let cluster = |name: &str, minor: usize, own: &str| {
        format!(
            "[[cluster]]\nname = '{name}'\nversion = '1.{minor}'\npaths = ['{own}', '{base}']\n"
        )
    };
    let mut many = String::new();
    for number in 0..count {
        let own = format!("clusters/{number}");
        fs::create_dir_all(root.join(&own))?;
        fs::write(root.join(&own).join("start.sh"), "kubelet --feature-gates=NodeSwap=true\n")?;
        many += &cluster(&format!("c{number}"), 32 + number % 3, &own);
    }
    fs::write(root.join("many.toml"), many)?;
    Ok(fs::write(root.join("one.toml"), cluster("all", 33, "clusters"))?)
}
