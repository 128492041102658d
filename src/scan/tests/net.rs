use super::*;

/// What became of each known name.
fn fates(path: &str, text: &str) -> String {
    let usages = scan(path, text);
    let mark = |conditional: bool| if conditional { "?" } else { "" };
    let mut fates = Vec::new();
    for list in usages.gates() {
        for it in &list.settings {
            let value = it.value.as_bool().map_or("$".to_owned(), |value| value.to_string());
            let (owner, mark) = (list.owner.program, mark(it.site.conditional));
            fates.push(format!("{owner} {}={value}{mark}", it.name));
        }
    }
    for it in usages.metrics.iter().filter(|it| it.series.starts_with("old_")) {
        let how = match &it.keep_list {
            Some(list) if list.keeps("new_total") => "kept with new",
            Some(_) => "kept",
            None => "queried",
        };
        fates.push(format!("{how}{}{}", it.labels.concat(), mark(it.site.conditional)));
    }
    let sightings = usages.sightings.iter().filter(|it| it.subject.name != "new_total");
    fates.extend(sightings.map(|it| it.aside.map_or("unclaimed".into(), |why| format!("{why:?}"))));
    fates.join("; ")
}

#[track_caller]
fn assert_fates(cases: &[(&str, &str, &str)]) {
    let differs = |(path, text, wanted): &(&str, &str, &str)| {
        let found = fates(path, text);
        (found != *wanted).then(|| format!("{path}: {text}\n  found: {found}\n wanted: {wanted}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn gates_in_any_syntax() {
    assert_fates(&[
        (
            "a.nix",
            "{ kubelet.featureGates = {\n  Aa = true;\n  Bb = false;\n}; }",
            "kubelet Aa=true; kubelet Bb=false",
        ),
        (
            "a.nix",
            "services.kubernetes.featureGates.OldThing = lib.mkForce true;",
            "kubernetes OldThing=true",
        ),
        ("a.cue", "kubelet: config: featureGates: Aa: true\nb: 1", "kubelet Aa=true"),
        (
            "a.toml",
            "a = 1\n[kubelet.feature-gates] # why\nAa = true\n[other]\nBb = true",
            "kubelet Aa=true",
        ),
        ("a.toml", "[[kubelet.featureGates]]\nname = \"Aa\"\nenabled = false", "kubelet Aa=false"),
        ("a.ini", "[kubelet.featureGates]\n\nOldThing=False", "kubelet OldThing=false"),
        (
            "a.dhall",
            "{ kubelet = { featureGates = toMap { OldThing = True } } }",
            "kubelet OldThing=true",
        ),
        (
            "a.pp",
            "class { 'kubelet':\n  kubelet_feature_gates => {\n    'OldThing' => true,\n  },\n}",
            "kubelet OldThing=true",
        ),
        (
            "a.xml",
            "<kubelet>\n <featureGates>\n  <OldThing>true</OldThing>\n </featureGates>\n</kubelet>",
            "kubelet OldThing=true; OtherMeaning",
        ),
        ("a.py", "c['kubelet']['featureGates']['OldThing'] = True", "kubelet OldThing=true?"),
        (
            "a.go",
            "k.FeatureGates = make(map[string]bool)\nk.FeatureGates[\"OldThing\"] = false",
            "unknown OldThing=false?",
        ),
        (
            "a.yaml",
            "env:\n- name: FEATURE_GATES\n  value: '{\"OldThing\":true}'",
            "unknown OldThing=true",
        ),
        ("a.sh", "for g in OldThing; do\n  x=\"--feature-gates=$g=true\"\ndone", "unclaimed"),
        (
            "a.sh",
            "kubelet --feature-gates=${MORE:=Aa=true,Bb=f}",
            "kubelet Aa=true?; kubelet Bb=false?",
        ),
        (
            "a.sh",
            "up --kubernetes-feature-gates=Aa,+Bb,-Cc",
            "kubernetes Aa=true; kubernetes Bb=true; kubernetes Cc=false",
        ),
        ("a.sh", "kubelet --feature-gates=+OldThing", "kubelet OldThing=$"),
        (
            "a.sh",
            "otelcol --feature-gates=+a.b,-c.d,e.f",
            "opentelemetry a.b=true; opentelemetry c.d=false; opentelemetry e.f=true",
        ),
        (
            "a.yaml",
            "- {name: STRIMZI_FEATURE_GATES, value: \"+Aa, -Bb\"}",
            "strimzi Aa=true; strimzi Bb=false",
        ),
        ("a.sh", "n=$((1<<BITS))\nkubelet --feature-gates=Aa=true", "kubelet Aa=true"),
        (
            "a.ps1",
            "$f = @(\"--feature-gates=Aa=true\")\n& C:\\k\\kubelet.exe `\n  @f",
            "kubelet Aa=true",
        ),
        (
            "a.yaml",
            "kind: KubeletConfiguration\nfeatureGates:\n  Aa:\n  Bb: tRUE",
            "kubelet Aa=false; kubelet Bb=$",
        ),
        (
            "a.patch",
            " featureGates:\n-  DryRun: true\n+  OldThing: true",
            "unknown OldThing=true; Removal",
        ),
        ("a.pp", "kubernetes_feature_gates = settings.Gates", ""),
        (
            "a.erb",
            "kubelet:\n  featureGates:\n<% if @a %>\n    Aa: true\n<% end %>\n    Bb: <%= @b %>",
            "kubelet Aa=true?; kubelet Bb=$",
        ),
        ("a.sh", "FEATURE_GATE_OldThing=true", "unknown OldThing=true"),
        ("a.env", "app_featuregates__OldThing=false\nMODE_DryRun=true", "unknown OldThing=false"),
        ("a.conf", "VeryLongOldThing=true\nOldThing=true", "unknown VeryLongOldThing=true"),
    ]);
}

#[test]
fn metrics_by_what_the_text_is() {
    assert_fates(&[
        ("a.yaml", "total:\n  metric: old_total{verb=\"GET\"}", "queriedverb"),
        (
            "a.yaml",
            "check: |\n  sum by (verb) (\n    rate(old_total[5m])\n  )\nb: c",
            "queriedverb",
        ),
        ("a.json", r#"{"title":"a, b","q":"max(old_total{verb=\"GET\"})"}"#, "queriedverb"),
        ("a.py", "panel('Load', f'sum(old_total{{verb=\"{v}\"}})')", "queriedverb?"),
        ("a.xml", "<rule><description>a</description><q>old_total > 1</q></rule>", "queried"),
        ("a.yaml", "include:\n  metric_names:\n  - old_total\n  - new_.*\nb: c", "kept with new"),
        ("a.yaml", "metrics:\n- old_total: mine\nother: new_total", "kept"),
        ("a.yaml", "data:\n  keep-list: |-\n    kubelet = \"a_b|old_(total|sum)\"", "kept"),
        ("allow-lists/a.yaml", "---\n- old_total\n- new_total", "kept with new"),
        ("a.yaml", "alert:\n  rule: max(old_total) > 1", "queried"),
        ("a.yaml", "alert: max(old_total) > 1", "queried"),
        ("a.yaml", "cpu_alert: |\n  old_total{verb=\"GET\"} > 1", "queriedverb"),
        ("a.yaml", "alert: High old_total", "Prose"),
        (
            "a.html",
            "<p>sum(old_total)</p>\n<SCRIPT>\nask('sum(old_total)');\nwords = ['old_total'];\n</SCRIPT>",
            "queried?; Prose; Prose",
        ),
        ("a.sql", "SELECT 1 WHERE m = 'old_total' AND a is not null", "unclaimed"),
        ("a.sh", "curl -s $URL/metrics | grep old_total", "unclaimed"),
        ("a.txt", "https://example.test/?q=sum%28old_total%29", "unclaimed"),
    ]);
}

#[test]
fn names_are_set_aside_for_a_reason() {
    assert_fates(&[
        (
            "a.lua",
            "-- old_total\nx = 1 // old_total\n/* a\n old_total */",
            "Comment; Comment; Comment",
        ),
        ("a.py", "def f():\n    \"\"\"Reads\n    old_total\"\"\"", "Comment"),
        ("a.json", r#"{"a":"b: c\n# old_total\nd: old_total > 1"}"#, "queried; Comment"),
        ("a.md", "--feature-gates=OldThing=true", "Prose"),
        ("a.yaml", "description: |\n  sum(old_total)", "Prose"),
        ("a.txt", "We no longer have old_total here.", "Prose"),
        ("a.yaml", "annotations:\n  a/query: old_total", "Annotation"),
        (
            "a.yaml",
            "expr: up{name=\"old_total\"} + {__name__!~\"old_total\"}",
            "LabelValue; Dropped",
        ),
        ("a.yaml", "- regex: old_(total|sum)\n  action: drop\n- action: keep", "Dropped"),
        ("a.yaml", "exclude:\n  metric_names: [old_total]", "Dropped"),
        ("a.yaml", "- record: old_total\n  expr: job:old_total:sum", "Recorded; Recorded"),
        ("a.txt", "old_total{a=\"b\"} 1", "Sample"),
        (
            "a.yaml",
            "featureGates: {}\nkind: DryRun\nargs: [--enable-admission-plugins=OldThing]",
            "OtherMeaning; OtherMeaning",
        ),
        ("a.yaml", "- op: remove\n  path: /featureGates/OldThing", "Removal"),
        ("a.sh", "e2e --feature-gates=$G --skip='\\[Feature:OldThing\\]'", "LabelValue"),
        ("a.yaml", "- name: Turn off gate OldThing", "Prose"),
        ("a.yaml", "featureGates:\n  OldThing: null\nprofile: DryRun", "Removal; OtherMeaning"),
        ("a.yaml", "- if: '{__name__=\"old_total\"}'\n  action: drop", "Dropped"),
        ("a.sh", "e2e --feature-gates=$G --filter='Feature: containsAny OldThing'", "LabelValue"),
        ("a.sh", "grep -q feature-gates=OldThing=true a", "Removal"),
        ("vendor/a.go", "FeatureGates[\"OldThing\"] = true", "Vendored"),
        ("a.yaml", "mode: DryRun\nOldThing: true", ""),
    ]);
}

#[test]
fn encoded_text_is_read() {
    use base64::Engine;
    use std::io::Write;
    let config =
        "kind: KubeletConfiguration\nfeatureGates:\n  Aa: true\n# padding, so that it wraps";
    let base64 = |bytes: &[u8]| base64::engine::general_purpose::STANDARD.encode(bytes);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(config.as_bytes()).unwrap();
    let (plain, packed) = (base64(config.as_bytes()), base64(&gzip.finish().unwrap()));
    for text in [
        format!("data:\n  config: {plain}"),
        format!("data:\n  twice: {}", base64(plain.as_bytes())),
        format!("content: !!binary |\n  {}\n  {}\nmode: 1", &packed[..64], &packed[64..]),
        format!("source: \"data:;base64,{}\"", packed.replace('=', "%3D")),
        format!("source: data:,{}", config.replace('\n', "%0A").replace(' ', "%20")),
        format!("kubelet:\n  feature-gates: {}", base64(b"Aa=true,$MORE")),
    ] {
        assert_eq!(fates("a.yaml", &text), "kubelet Aa=true", "{text}");
        scan("a.yaml", &text).visit(|site| assert!(site.encoded || site.name.is_empty()));
    }
}
