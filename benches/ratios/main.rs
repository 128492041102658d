//! Times `gates` beside tools that do a part of the same work, in one run, and prints the ratios.
//! Fails when one misses its limit.
//! Needs `sqlite3`, `git`, `rg`, `kubent` and GNU `time`.
//! With `GATES_CORPUS` set it imports the real changelogs.

mod inputs;
mod measure;
mod repository;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use comfy_table::Table;

use measure::{Cost, Job, race};

const GATES: &str = env!("CARGO_BIN_EXE_gates");
const INDEX: &str = "CREATE VIRTUAL TABLE t USING fts5(body); INSERT INTO t SELECT CAST(data AS TEXT) FROM fsdir('logs1') WHERE name GLOB '*.md'";
const START: &str = "sqlite3 'select 1'";

const ONE_FILE: &str =
    "kube-apiserver --feature-gates=NodeSwap=false,CPUManager=true --profiling=false\n";
/// Each with its limit, as a ratio to the start of `sqlite3`.
const QUERIES: [(&str, f64); 4] = [
    ("check start.sh --from 1.33 --to 1.35", 5.0),
    ("list", 10.0),
    ("diff 1.33 1.35", 10.0),
    ("plan --from 1.33 --to 1.35 start.sh", 10.0),
];

struct Results {
    table: Table,
    missed: Vec<String>,
}

impl Results {
    fn time(&mut self, what: &str, ours: Cost, against: &str, theirs: Cost, limit: f64) {
        let figures = |cost: Cost| format!("{:.1} ms", cost.millis);
        self.add(
            [
                what,
                &format!("{}, {:.0} MB", figures(ours), ours.megabytes),
                against,
                &figures(theirs),
            ],
            ours.millis / theirs.millis,
            limit,
        );
    }

    fn growth(&mut self, what: &str, large: Cost, small: Cost) {
        self.time(&format!("{what}, 10x input"), large, "1x input", small, 12.0);
        let size = |cost: Cost| format!("{:.0} MB", cost.megabytes);
        self.add(
            [&format!("{what}, 10x input: memory"), &size(large), "1x input", &size(small)],
            large.megabytes / small.megabytes,
            12.0,
        );
    }

    /// Against 100 MB and five times the largest file.
    fn memory(&mut self, what: &str, cost: Cost, largest_file: usize) {
        let allowed = 100.0 + 5.0 * largest_file as f64 / f64::from(1 << 20);
        let [used, most] = [cost.megabytes, allowed].map(|size| format!("{size:.0} MB"));
        self.add(
            [what, &used, "100 MB + 5x the largest file", &most],
            cost.megabytes / allowed,
            1.0,
        );
    }

    fn add(&mut self, cells: [&str; 4], ratio: f64, limit: f64) {
        let verdict = format!("{limit}{}", if ratio > limit { " (missed)" } else { "" });
        self.missed.extend((ratio > limit).then(|| cells[0].to_owned()));
        self.table
            .add_row(cells.map(str::to_owned).into_iter().chain([format!("{ratio:.2}"), verdict]));
    }
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let root: &Path = folder.path();
    let gates = |args: &[&str]| Job::new(root, GATES, args);
    let (origin, bytes) = inputs::changelogs(&root.join("logs1"), 1)?;
    inputs::changelogs(&root.join("logs10"), 10)?;
    inputs::mixed_files(&root.join("files1"), 5_000)?;
    inputs::mixed_files(&root.join("files10"), 50_000)?;
    let timelines = gates(&["export", "timelines"]).output()?;
    let names: Vec<&str> =
        timelines.lines().skip(1).filter_map(|line| line.split(',').nth(2)).collect();
    fs::write(root.join("names"), names.join("\n"))?;

    let mut results = Results { table: Table::new(), missed: Vec::new() };
    results
        .table
        .load_style(comfy_table::presets::ASCII_MARKDOWN)
        .set_header(["Command", "Cost", "Beside", "Its cost", "Ratio", "Limit"]);

    let import =
        |database: &str, logs: &str| gates(&["--db", database, "import", logs]).removing(database);
    let [small, fts, large] = race(
        5,
        [
            import("1.db", "logs1"),
            Job::new(root, "sqlite3", &["fts.db", INDEX]).removing("fts.db"),
            import("10.db", "logs10"),
        ],
    )?;
    results.time("import", small, "sqlite3 into FTS5", fts, 3.0);
    results.growth("import", large, small);

    let tags = repository::go_project(&root.join("mill.git"))?;
    let grep = ["-C", "mill.git", "grep", "-c", "FeatureSpec"];
    let grep: Vec<&str> = grep.into_iter().chain(tags.iter().map(String::as_str)).collect();
    let import = gates(&["--db", "mill.db", "--project", "mill", "import", "mill.git"]);
    let [import, grep] = race(3, [import.removing("mill.db"), Job::new(root, "git", &grep)])?;
    results.time("import, 20 minors of a Go project", import, "git grep over its tags", grep, 3.0);

    if let Some(corpus) = inputs::corpus() {
        gates(&["--db", "1.db", "import", &corpus.display().to_string()]).output()?;
    }
    let history = |database: &[&str]| gates(&[database, &["history", "ReadWriteOncePod"]].concat());
    let jobs = [
        history(&[]),
        history(&["--db", "1.db"]),
        history(&["--db", "10.db"]),
        Job::new(root, "sqlite3", &[":memory:", "select 1"]),
        Job::new(root, "rg", &["ReadWriteOncePod", "logs1"]),
    ];
    let [built_in, full, large, sqlite, rg] = race(200, jobs)?;
    for (what, cost) in [("history, built-in", built_in), ("history, full database", full)] {
        results.time(what, cost, START, sqlite, 2.0);
        results.time(what, cost, "rg over the changelogs", rg, 1.0);
    }
    results.growth("history", large, full);

    fs::write(root.join("start.sh"), ONE_FILE)?;
    for (command, limit) in QUERIES {
        let words: Vec<&str> = command.split(' ').collect();
        let [built_in, full, sqlite] = race(
            50,
            [
                gates(&words),
                gates(&[&["--db", "1.db"], &words[..]].concat()),
                Job::new(root, "sqlite3", &[":memory:", "select 1"]),
            ],
        )?;
        results.time(&format!("{command}, built-in"), built_in, START, sqlite, limit);
        results.time(&format!("{command}, full database"), full, START, sqlite, limit);
    }

    let check = |files: &str| gates(&["check", files, "--to", "1.34"]);
    let [small, rg, large] = race(
        9,
        [check("files1"), Job::new(root, "rg", &["-F", "-f", "names", "files1"]), check("files10")],
    )?;
    results.time("check, 5,000 files", small, "rg -F -f", rg, 1.5);
    results.growth("check", large, small);

    let files = inputs::workloads(&root.join("workloads"), 5_000)?;
    let mut options = vec!["--cluster=false", "--helm3=false", "--target-version=1.30.0"];
    options.extend(files.iter().flat_map(|file| ["--filename", file]));
    let ours = gates(&["check", "workloads", "--to", "1.30"]);
    let [ours, kubent] = race(3, [ours, Job::new(root, "kubent", &options)])?;
    results.time("check, 5,000 workloads", ours, "kubent", kubent, 0.2);

    let settings = |name: fn(usize) -> String| {
        let line = |number| format!("kubelet --feature-gates={}=true\n", name(number));
        (0..10_000).map(line).collect::<String>()
    };
    fs::write(root.join("unknown.sh"), settings(|number| format!("NodeVolumeCache{number}")))?;
    fs::write(root.join("removed.sh"), settings(|_| "CPUManager".to_owned()))?;
    let rows = |file: &str| gates(&["check", file, "--to", "1.34", "-o", "csv"]);
    let [unknown, removed] = race(5, [rows("unknown.sh"), rows("removed.sh")])?;
    results.time("check, 10,000 unknown gates", unknown, "one removed gate as often", removed, 3.0);

    let script = |lines| "kubelet --v=2 --feature-gates=CPUManager=true\n".repeat(lines);
    fs::write(root.join("few.sh"), script(1_000))?;
    fs::write(root.join("many.sh"), script(10_000))?;
    for option in ["--output=csv", "--diff"] {
        let fixes = |file: &str| gates(&["check", file, "--to", "1.34", option]);
        let [few, many] = race(5, [fixes("few.sh"), fixes("many.sh")])?;
        results.growth(&format!("check {option}, 1,000 fixes in a file"), many, few);
    }

    let wide = format!("echo {}\n", "x".repeat(94));
    for (what, files, line, lines) in [
        ("60 files of 5 MB", 60, wide.as_str(), 50_000),
        ("20 million lines", 1, "\r\n", 20_000_000),
    ] {
        let script = ONE_FILE.to_owned() + &line.repeat(lines);
        fs::create_dir(root.join("large"))?;
        (0..files)
            .try_for_each(|file| fs::write(root.join(format!("large/{file}.sh")), &script))?;
        let [cost] = race(1, [check("large")])?;
        results.memory(&format!("check, {what}: memory"), cost, script.len());
        fs::remove_dir_all(root.join("large"))?;
    }

    // In a folder of its own, since `check` looks for stray files beside a configuration.
    inputs::fleet(&root.join("fleet"), "../files1", 200)?;
    let check = |config: &str| gates(&["check", "--config", config]);
    let [many, one] = race(9, [check("fleet/many.toml"), check("fleet/one.toml")])?;
    results.time("check, 200 clusters that share those files", many, "one cluster", one, 3.0);

    println!(
        "{:.1} MB of {origin} changelogs; {} names; median times\n\n{}",
        bytes as f64 / 1e6,
        names.len(),
        results.table
    );
    ensure!(results.missed.is_empty(), "missed the limit: {}", results.missed.join("; "));
    Ok(())
}
