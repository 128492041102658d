//! In a sample, `«»` mark the entry and `‹›` its name, then its value.

use super::*;
use crate::fix::edit::apply;

fn site(marked: &str) -> (String, Site) {
    let (mut text, mut outer, mut inner) = (String::new(), Vec::new(), Vec::new());
    for c in marked.chars() {
        match c {
            '«' | '»' => outer.push(text.len()),
            '‹' | '›' => inner.push(text.len()),
            _ => text.push(c),
        }
    }
    let mut site = Site::at(outer[0]..outer[1]);
    if let [start, end, ref value @ ..] = inner[..] {
        site.name = start..end;
        site.value = value.first().map(|start| *start..value[1]);
    }
    (text, site)
}

/// Each sample as it is written, and again as Windows saves it.
#[track_caller]
fn assert_changes(change: &TextChange, samples: &[(&str, &str)]) {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut faults = Vec::new();
    for (marked, wanted) in samples {
        let saved = marked.contains('\n').then(|| (windows(marked), windows(wanted)));
        for (marked, wanted) in [(marked.to_string(), wanted.to_string())].into_iter().chain(saved)
        {
            let (text, site) = site(&marked);
            let edited =
                edits(&text, &site, change).map_or("LEFT".to_owned(), |it| apply(&text, &it));
            if edited != wanted && !(edited == "LEFT" && wanted.ends_with("LEFT")) {
                faults.push(format!("{marked:?}\n  gives {edited:?}\n  not   {wanted:?}"));
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_entry_leaves_a_command_line() {
    assert_changes(
        &TextChange::Delete,
        &[
            ("x --feature-gates=«A=t»,B=f -v\n", "x --feature-gates=B=f -v\n"),
            ("x --feature-gates=A=t,«B=f»,C=t\n", "x --feature-gates=A=t,C=t\n"),
            ("x --feature-gates='A=t, «B=f»'\n", "x --feature-gates='A=t'\n"),
            ("x --feature-gates=«A=t» --v=2\n", "x --v=2\n"),
            ("x --feature-gates \"«A=t»\" # why\n", "x # why\n"),
            ("x --feature-gates «A=t»,B=f\n", "x --feature-gates B=f\n"),
            ("x --debug «--old=1»; y\n", "x --debug; y\n"),
            ("x --kubelet-arg=feature-gates=«A=t» a\n", "x a\n"),
            ("x --kubelet-arg 'feature-gates=«A=t»' a\n", "x a\n"),
            ("x --kubelet-extra-args '--feature-gates=«A=t»' a\n", "x a\n"),
            ("x --extra-config=kubelet.feature-gates=«A=t»\n", "x\n"),
            ("x --gates=«+A»,-B\n", "x --gates=-B\n"),
            ("x \\\n  --feature-gates=«A=t» \\\n  --v=2\n", "x \\\n  --v=2\n"),
            ("x \\\n  --v=2 \\\n  --feature-gates=«A=t»\ny\n", "x \\\n  --v=2\ny\n"),
            ("x `\n  --v=2 `\n  --feature-gates=«A=t»\ny\n", "x `\n  --v=2\ny\n"),
            ("x \\\n  --feature-gates=«A=t» --v=2\n", "x \\\n  --v=2\n"),
            ("--a=1\n--feature-gates=«A=t»\n--b=1\n", "--a=1\n--b=1\n"),
        ],
    );
}

#[test]
fn a_variable_is_emptied_and_stays() {
    assert_changes(
        &TextChange::Delete,
        &[
            ("ARGS=--feature-gates=«A=t»\n", "ARGS=\n"),
            ("ARGS=--feature-gates «A=t» --v=2\n", "ARGS=--v=2\n"),
            ("gates=\"«A=t»\"\n", "gates=\"\"\n"),
            ("GATES ?= «A=t»\n", "GATES ?= \n"),
            ("Environment=\"ARGS=--feature-gates=«A=t»\"\n", "Environment=\"ARGS=\"\n"),
            ("E=\"ARGS=--v=2 \\\n  --feature-gates=«A=t»\"\n", "E=\"ARGS=--v=2\"\n"),
            (
                "ARGS=\"--feature-gates=A=t,\\\n«B=t» --v=2\"\n",
                "ARGS=\"--feature-gates=A=t --v=2\"\n",
            ),
            ("x --feature-gates=${GATES:-«A=t»}\n", "x --feature-gates=${GATES:-}\n"),
            ("kube_feature_gates:\n  - «A=t»\nb: 1\n", "kube_feature_gates: []\nb: 1\n"),
            ("env:\n- name: GATES\n  value: «A=t»\n", "env:\n- name: GATES\n  value: \"\"\n"),
            ("locals {\n  feature_gates = [\"«A»\"]\n}\n", "locals {\n  feature_gates = []\n}\n"),
            (
                "variable \"g\" {\n  default = {\n    «A = true»\n  }\n}\n",
                "variable \"g\" {\n  default = {}\n}\n",
            ),
        ],
    );
}

#[test]
fn an_entry_leaves_yaml() {
    assert_changes(
        &TextChange::Delete,
        &[
            ("featureGates:\n  «A: true»\n  B: true\n", "featureGates:\n  B: true\n"),
            ("featureGates:\n  B: true\n  «A: true»\nc: 1\n", "featureGates:\n  B: true\nc: 1\n"),
            ("featureGates:\n  «A»:\n  B: true\n", "featureGates:\n  B: true\n"),
            ("a: 1\nfeatureGates:\n  «\"A\": true»\nc: 1\n", "a: 1\nc: 1\n"),
            (
                "featureGates: # ours\n  # old\n  «A: true» # why\nc: 1\n",
                "# ours\n  # old\n  # why\nc: 1\n",
            ),
            ("api:\n  extraArgs:\n    feature-gates: «A=t»\nc: 1\n", "api: {}\nc: 1\n"),
            ("extraArgs:\n  v: '2'\n  feature-gates: >-\n    «A=t»\n", "extraArgs:\n  v: '2'\n"),
            ("feature-gates: >-\n  B=t,\n  «A=t»\nc: 1\n", "feature-gates: >-\n  B=t\nc: 1\n"),
            ("feature-gates: >-\n  «A=t»,\n  B=t\n", "feature-gates: >-\n  B=t\n"),
            ("command:\n- x\n- --feature-gates\n- «A=t»\nimage: y\n", "command:\n- x\nimage: y\n"),
            ("- args:\n  - \"--feature-gates=«A=t»\"\n  image: y\n", "- image: y\n"),
            ("args: [--feature-gates=«A=t», --v=2]\n", "args: [--v=2]\n"),
            ("args: [--v=2, \"--feature-gates\", \"«A=t»\"]\n", "args: [--v=2]\n"),
            ("extraArgs: {feature-gates: «A=t», v: '2'}\n", "extraArgs: {v: '2'}\n"),
            (
                "extraArgs:\n- name: v\n  value: '2'\n- name: feature-gates\n  value: «A=t»\n",
                "extraArgs:\n- name: v\n  value: '2'\n",
            ),
            (
                "s:\n  extraArgs:\n    - value: \"«A=t»\"\n      name: feature-gates\n---\n",
                "s: {}\n---\n",
            ),
            ("a: 1\nextraArgs:\n  - {name: feature-gates, value: \"«A=t»\"}\n", "a: 1\n"),
            (
                "featureGates:\n  - «name: A\n    enabled: false»\n  - name: B\n",
                "featureGates:\n  - name: B\n",
            ),
            ("nodes:\n- featureGates:\n    «A: true»\n- role: b\n", "nodes:\n- {}\n- role: b\n"),
            ("a: 1\nkube-apiserver-arg+: feature-gates=«A=t»\n", "a: 1\n"),
            (
                "featureGates:\n  «A: true»\n{{- if .b }}\n  B: true\n",
                "featureGates:\n{{- if .b }}\n  B: true\n",
            ),
            ("kubelet: config: featureGates: «A: true»\n", "kubelet: config: {}\n"),
        ],
    );
}

#[test]
fn a_pair_of_brackets_goes_whole_or_not_at_all() {
    let samples = [
        ("- «name: A\n  for: [b, c»]\n- name: B\n", "- name: B\n"),
        ("- «name: A\n  for: [b», c]\n- name: B\n", "LEFT"),
        ("g: [«A]»\n", "LEFT"),
    ];
    assert_changes(&TextChange::Delete, &samples);
}

#[test]
fn an_entry_leaves_braces() {
    assert_changes(
        &TextChange::Delete,
        &[
            ("{\"featureGates\":{«\"A\":true»,\"B\":true}}", "{\"featureGates\":{\"B\":true}}"),
            ("{\"a\":1,\"featureGates\":{«\"A\":true»}}", "{\"a\":1}"),
            ("{\"featureGates\":{«\"A\":true»}}", "{}"),
            (
                "{\n  \"featureGates\": {\n    «\"A\": true»\n  },\n  \"b\": 1\n}\n",
                "{\n  \"b\": 1\n}\n",
            ),
            ("{\n  \"B\": true,\n  «\"A\": true»\n}\n", "{\n  \"B\": true\n}\n"),
            ("{\"args\": [\"--feature-gates=«A=t»\", \"-v\"]}", "{\"args\": [\"-v\"]}"),
            ("{\"feature-gates\": \"«A=t»\", \"v\": \"2\"}", "{\"v\": \"2\"}"),
            ("g = [\n  \"B\", # keep\n  \"«A»\" # old\n]\n", "g = [\n  \"B\" # keep\n  # old\n]\n"),
            ("g = [\n  \"B\",\n  \"«A»\",\n]\n", "g = [\n  \"B\",\n]\n"),
            ("r {\n  a = 1\n  feature_gates = [\"«A»\"]\n}\n", "r {\n  a = 1\n}\n"),
            ("{\n  a = 1;\n  k.featureGates = {\n    «A = true»;\n  };\n}\n", "{\n  a = 1;\n}\n"),
            ("{ B = true; «A = true»; }", "{ B = true; }"),
            ("[k]\na = 1\n[k.featureGates]\n«A = true»\n[b]\n", "[k]\na = 1\n[b]\n"),
            ("[k.featureGates]\n«A = true»\nB = true\n", "[k.featureGates]\nB = true\n"),
            (
                "$f = \"--a\",\n  \"--feature-gates=«A=t»\",\n  \"--b\"\n",
                "$f = \"--a\",\n  \"--b\"\n",
            ),
        ],
    );
}

#[test]
fn an_entry_leaves_a_document_in_a_string() {
    assert_changes(
        &TextChange::Delete,
        &[
            (r#"k: "a: 1\nfeatureGates:\n  «A: true»\nb: 2\n""#, r#"k: "a: 1\nb: 2\n""#),
            (r#""k": "{\"featureGates\":{«\"A\":true»},\"b\":1}""#, r#""k": "{\"b\":1}""#),
            ("v: '{«\"A\":true»}'\n", "v: '{}'\n"),
            ("k: |\n  a: 1\n  featureGates:\n    «A: true»\nb: 1\n", "k: |\n  a: 1\nb: 1\n"),
        ],
    );
}

#[test]
fn a_new_entry_is_written_as_its_neighbour_is() {
    assert_changes(
        &TextChange::Add("N".to_owned(), true),
        &[
            ("--feature-gates=«‹A›=‹false›»\n", "--feature-gates=N=true,A=false\n"),
            ("g:\n  «'‹A›': \"‹false›\"» # c\n", "g:\n  'N': \"true\"\n  'A': \"false\" # c\n"),
            ("{\n  «\"‹A›\": ‹false›»\n}\n", "{\n  \"N\": true,\n  \"A\": false\n}\n"),
            ("g: {«‹A›: ‹false›»}\n", "g: {N: true, A: false}\n"),
            ("{\n  «‹A› = ‹false›»;\n}\n", "{\n  N = true;\n  A = false;\n}\n"),
            (
                "- «name: ‹A›\n  enabled: ‹false›»\n",
                "- name: N\n  enabled: true\n- name: A\n  enabled: false\n",
            ),
            (
                "- {«name: ‹A›, enabled: ‹false›»}\n",
                "- {name: N, enabled: true}\n- {name: A, enabled: false}\n",
            ),
        ],
    );
}

#[test]
fn an_api_is_enabled_in_the_form_that_the_gates_have() {
    assert_changes(
        &TextChange::EnableApi("g/v1".to_owned()),
        &[
            ("x --feature-gates=«A=t»\n", "x --runtime-config=g/v1=true --feature-gates=A=t\n"),
            (
                "x \\\n  --feature-gates=«A=t»\n",
                "x \\\n  --runtime-config=g/v1=true \\\n  --feature-gates=A=t\n",
            ),
            ("- --feature-gates=«A=t»\n", "- --runtime-config=g/v1=true\n- --feature-gates=A=t\n"),
            ("- 'feature-gates=«A=t»'\n", "- 'runtime-config=g/v1=true'\n- 'feature-gates=A=t'\n"),
            (
                "[\"--feature-gates=«A=t»\"]",
                "[\"--runtime-config=g/v1=true\", \"--feature-gates=A=t\"]",
            ),
            (
                "a:\n  feature-gates: «A=t»\n",
                "a:\n  runtime-config: \"g/v1=true\"\n  feature-gates: A=t\n",
            ),
            (
                "- name: feature-gates\n  value: «A=t»\n",
                "- name: runtime-config\n  value: g/v1=true\n- name: feature-gates\n  value: A=t\n",
            ),
            (
                "featureGates:\n  «‹A›: ‹true›»\n",
                "runtimeConfig:\n  g/v1: true\nfeatureGates:\n  A: true\n",
            ),
            (
                "a:\n  runtime-config: h/v1=true\n  feature-gates: «A=t»\n",
                "a:\n  runtime-config: g/v1=true,h/v1=true\n  feature-gates: A=t\n",
            ),
            (
                "runtimeConfig:\n  h/v1: \"true\"\nfeatureGates:\n  «‹A›: ‹true›»\n",
                "runtimeConfig:\n  g/v1: \"true\"\n  h/v1: \"true\"\nfeatureGates:\n  A: true\n",
            ),
            (
                "- name: feature-gates\n  value: «A=t»\n- name: runtime-config\n  value: 'h/v1=true'\n",
                "- name: feature-gates\n  value: A=t\n- name: runtime-config\n  value: 'g/v1=true,h/v1=true'\n",
            ),
            ("GATES=«A=t»\n", "LEFT"),
        ],
    );
}

#[test]
fn a_value_loses_its_quotes_and_a_name_its_prefix() {
    assert_changes(
        &TextChange::SetValue(true),
        &[("«‹A›: \"‹true›\"»", "A: true"), ("«‹A›=‹yes›»", "A=true")],
    );
    assert_changes(&TextChange::DropPrefix("kube".to_owned()), &[("=«kube:‹A›=t»", "=A=t")]);
}

#[test]
fn either_name_is_queried() {
    assert_changes(
        &TextChange::Either("new".to_owned()),
        &[
            ("expr: max(«old») > 1", "expr: max((new or old)) > 1"),
            (
                "expr: «old»{a=\"}\"} offset 1h",
                "expr: (new{a=\"}\"} offset 1h or old{a=\"}\"} offset 1h)",
            ),
            (
                "expr: sum(rate(«old»{a=\"b\"}[5m]))",
                "expr: sum((rate(new{a=\"b\"}[5m]) or rate(old{a=\"b\"}[5m])))",
            ),
            (r#""expr": "«old»{a=\"b\"}""#, r#""expr": "(new{a=\"b\"} or old{a=\"b\"})""#),
            ("query: label_values(«old», job)", "LEFT"),
            ("expr: '{__name__=\"«old»\"}'", "LEFT"),
            ("metric: «old»{a=\"b\"}", "LEFT"),
            ("'sum(«old»{%s})' % selector", "LEFT"),
        ],
    );
}

#[test]
fn a_keep_list_gains_the_successor() {
    assert_changes(
        &TextChange::Keep { old: "a_old".to_owned(), new: "new".to_owned() },
        &[
            ("regex: «a_old»\n", "regex: new|a_old\n"),
            ("regex: '(b|«a_old»)'\n", "regex: '(b|new|a_old)'\n"),
            ("regex: b|a_(?:c|«old»)\n", "regex: new|b|a_(?:c|old)\n"),
            ("names:\n  - «a_old»\n", "names:\n  - new\n  - a_old\n"),
            ("names = [\"b\", \"«a_old»\"]\n", "names = [\"b\", \"new\", \"a_old\"]\n"),
            ("names: \"b,«a_old»\"\n", "names: \"b,new,a_old\"\n"),
        ],
    );
}
