//! What a gate does, whose KEP it is, and when it can go: in history, list and search.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Sandbox, assert_has, changelog, repository};

#[test]
fn nearly_every_live_gate_has_a_summary_and_every_summary_a_gate_and_a_source() {
    let sandbox = Sandbox::new();
    let live = sandbox.rows(&["list", "--kind", "gate"]);
    let summarised = live.iter().filter(|gate| !gate["summary"].is_empty()).count();
    assert!(summarised * 100 >= live.len() * 95, "{summarised} of {}", live.len());

    let mut known: BTreeSet<_> =
        sandbox.cells(&["export", "timelines"], &["kind", "name"]).into_iter().collect();
    let sources = regex::Regex::new(r"^(page|KEP-\d+|#\d+)$").unwrap();
    for line in fs::read_to_string(repository("data/summaries.tsv")).unwrap().lines().skip(1) {
        let [kind, name, source, summary] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("not four fields: {line}");
        };
        assert!(known.remove(&format!("{kind} {name}")), "unknown or repeated: {line}");
        assert!(
            sources.is_match(source) && summary.len() <= 110 && summary.ends_with('.'),
            "{line}"
        );
    }
}

#[test]
fn a_new_gate_shows_its_first_note_and_a_metric_its_newest_help() {
    let sandbox = Sandbox::new();
    let note = "Added the alpha feature gate `MillWheel`, which turns the wheel.";
    let scrape = |help: &str| format!("# HELP mill_turns {help}\n# TYPE mill_turns gauge\n");
    sandbox.write("next.md", changelog("v1.38.0", &[note]));
    sandbox.write("v1.37.0.prom", scrape("[ALPHA] Turns."));
    sandbox.write("v1.38.0.prom", scrape("[ALPHA] (Deprecated since 1.38.0) Turns of the wheel."));
    sandbox.ok(&["import", "next.md", "v1.38.0.prom", "v1.37.0.prom"]);
    let told = sandbox.json(&["history", "MillWheel", "mill_turns"]);
    assert_eq!(told[0]["summary"], note.replace('`', ""));
    assert_eq!(told[1]["summary"], "Turns of the wheel.");
    assert_eq!([&told[0]["summary_source"], &told[1]["summary_source"]], ["note", "help"]);
    sandbox.ok(&["dump-facts", "facts"]);
    assert!(!fs::read_to_string(sandbox.path("facts/scrape.tsv")).unwrap().contains("Turns"));
}

#[test]
fn another_projects_gate_does_not_borrow_a_summary_or_an_outlook() {
    let sandbox = Sandbox::new();
    let note = "Promoted the `NodeSwap` feature gate to GA, and locked it to true.";
    sandbox.write("log.md", changelog("v0.2.0", &[note]));
    sandbox.ok(&["--project", "warp", "import", "log.md"]);
    let told = &sandbox.json(&["--project", "warp", "history", "NodeSwap"])[0];
    assert!(told["summary_source"] != "built-in" && told["removable_from"].is_null(), "{told}");
}

#[test]
fn search_needs_no_import_and_adds_the_notes_once_there_are_any() {
    let sandbox = Sandbox::new();
    for (text, name) in [
        ("user namespace", "UserNamespacesSupport"),
        ("\"direct server return\"", "WinDSR"),
        ("forensic", "ContainerCheckpoint"),
        ("KEP-2485", "ReadWriteOncePod"),
        ("apiserver_request_duration_seconds_bucket", "apiserver_request_duration_seconds"),
    ] {
        assert_eq!(sandbox.cells(&["search", text], &["name"])[0], name, "{text}");
    }
    assert!(sandbox.rows(&["search", "user namespace", "--to", "1.4"]).is_empty());
    assert!(sandbox.rows(&["search", "forensic", "--sig", "apps"]).is_empty());
    assert_has(&sandbox.run(&["search", "qqqq"]).exits(0).stderr, &["notes were not searched"]);
    assert!(!sandbox.database().exists());

    sandbox.write("next.md", changelog("v1.36.1", &["Sped up forensic work."]));
    sandbox.ok(&["import", "next.md"]);
    assert_has(&sandbox.ok(&["search", "forensic"]), &["ContainerCheckpoint", "Sped up"]);
    assert_eq!(sandbox.cells(&["search", "forensic"], &["text"]), ["Sped up forensic work."]);
    assert_eq!(sandbox.rows(&["search", "forensic", "--in", "all"]).len(), 2);
}

#[test]
fn a_kep_gives_its_gates() {
    let sandbox = Sandbox::new();
    for typed in ["KEP-2485", "2485", "ReadWriteOncePod=true"] {
        assert_has(&sandbox.ok(&["history", typed]), &["ReadWriteOncePod (", "KEP: 2485 ("]);
    }
    let gates = sandbox.json(&["history", "kep-4193"]);
    assert_eq!(gates.as_array().unwrap().len(), 4);
    assert_has(&sandbox.run(&["history", "KEP-99999"]).exits(1).stderr, &["KEP-99999"]);
}

#[test]
fn a_locked_gate_can_go_three_releases_later_unless_it_is_gone() {
    let told = Sandbox::new().json(&["history", "NodeSwap", "ReadWriteOncePod", "QOSReserved"]);
    assert_eq!(told[0]["removable_from"], "v1.37");
    assert!(told[1]["removable_from"].is_null() && told[2]["removable_from"].is_null());
    assert_has(&Sandbox::new().ok(&["history", "NodeSwap"]), &["can be removed from v1.37"]);
}

#[test]
fn the_first_line_gives_each_date_the_basis_that_the_table_does() {
    let sandbox = Sandbox::new();
    let names = sandbox.cells(&["list", "--kind", "gate", "--at", "1.29"], &["name"]);
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let since =
        regex::Regex::new(r"since (v[\d.]+\d)(?: \((inferred|mined|documented|verified)\))?");
    let (since, stated) = (since.unwrap(), regex::Regex::new(r"; (\w+)\)").unwrap());
    for told in sandbox.json(&[&["history"], &names[..]].concat()).as_array().unwrap() {
        let status = told["status"].as_str().unwrap();
        for date in since.captures_iter(status) {
            let basis = date.get(2).or(stated.captures(status).unwrap().get(1)).unwrap().as_str();
            let agrees = |step: &serde_json::Value| {
                (step["version"] == date[1] || step["patch"] == date[1]) && step["basis"] == basis
            };
            assert!(told["transitions"].as_array().unwrap().iter().any(agrees), "{status}");
        }
    }
}

#[test]
fn history_says_not_served_and_where_its_count_of_days_ends() {
    let told = Sandbox::new().ok(&["history", "etcd_object_counts", "QOSReserved"]);
    assert_has(&told, &["not served since", "days, up to v1."]);
}

#[test]
fn a_finding_says_what_a_gate_does_only_where_behaviour_changes_and_the_outlook_is_no_error() {
    let sandbox = Sandbox::new();
    sandbox.write("on.sh", "kubelet --feature-gates=NodeSwap=true\n");
    sandbox.write("off.sh", "kubelet --feature-gates=NodeSwap=false\n");
    let kept = sandbox.ok(&["check", "on.sh", "--to", "1.37"]);
    assert_has(&kept, &["warning[ga-gate]", "can be removed from v1.37"]);
    assert!(!kept.contains("swap memory"));
    let changed = sandbox.run(&["check", "off.sh", "--to", "1.34"]).exits(1).stdout;
    assert_has(&changed, &["what it does: ", "swap memory"]);
}

#[test]
fn a_plan_explains_its_flips_and_ends_with_the_outlook() {
    let sandbox = Sandbox::new();
    sandbox.write("on.sh", "kubelet --feature-gates=NodeSwap=true\n");
    let plan = ["plan", "on.sh", "--from", "1.33", "--to", "1.34"];
    let text = sandbox.ok(&plan);
    let (hops, outlook) = text.split_once("Outlook").unwrap();
    assert_has(hops, &["pressure stall information"]);
    assert_has(outlook, &["NodeSwap, which your files set, can be removed from v1.37"]);
    let plan = sandbox.json(&plan);
    assert!(
        plan["hops"][0]["flips"].as_array().unwrap().iter().any(|it| it["summary"].is_string())
    );
    assert!(plan["outlook"].as_array().unwrap().iter().any(|it| it["is_set"] == true));
}
