use proptest::prelude::*;

use super::*;

fn fragments() -> impl Strategy<Value = String> {
    const PIECES: &str = "--feature-gates=~featureGates:~feature_gates = ~--emulated-version=~expr: ~__name__~kubelet~OldThing~old_total~old_(~\\n~<!--~[a]\n~data:,~%20~ZmVhdHVyZUdhdGVzOiB7T2xkR2F0ZTogdHJ1ZX0~Aa=true~a_b~,~\n~\n  ~\n- ~ ~\t~\"~'~`~\\~{~}~[~]~(~)~{{~}}~{% if a %}~{{ end }}~<<E\n~\nE\n~|~>~#~&a ~*a~$~${~=~:~;~/*~|||~ or ~ by ~é~\u{1f600}~---\n~sed 's/~ --set ~jq '~$(~<<-E\n~ExecStart=~variable \"a\" {~merge(~extraArgs:~--runtime-config=~${A:=~/a/-~&&~\r~\\u12~kubernetes_feature_enabled{name=\"A\"} 1";
    let pieces: Vec<&str> = PIECES.split('~').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

#[test]
fn spans_point_into_the_files_own_bytes() {
    let text = "\u{feff}a:\u{a0}b\r\nkubelet:\r\n  featureGates:\r\n    \"Aa\":\u{a0}'true' # c\r\n\
        args: [\"--feature-gates=kube:Bb=f,Cc=\\\"t\\\"\"]\r\n\
        x: &x\r\n  featureGates:\r\n  - {name: Dd, enabled: no}\r\ny: *x\r\n";
    let decoded = crate::input::text::Decoded::new(text.into()).unwrap();
    let scan = crate::scan::Scanner::new(&[]).text("a.yaml", decoded).unwrap();
    let mut found = std::collections::BTreeSet::new();
    scan.files[0].usages.clone().visit(|site| {
        let spans = [site.name.clone(), site.value.clone().unwrap(), site.entry.clone()];
        found.insert((spans.map(|span| &text[span]), site.aliased));
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            (["Aa", "true", "\"Aa\":\u{a0}'true'"], false),
            (["Bb", "f", "kube:Bb=f"], false),
            (["Cc", "t", "Cc=\\\"t\\\""], false),
            (["Dd", "no", "{name: Dd, enabled: no}"], true),
        ]
    );
}

#[test]
fn another_programs_gates_keep_their_owner() {
    let usages = scan("a.sh", "cert-manager --feature-gates=Aa=true");
    assert_eq!(usages.gates().next().unwrap().owner.program.to_string(), "cert-manager");
}

#[test]
fn nesting_that_adds_up_over_long_keys_is_refused() {
    let text = format!(
        "{}{{featureGates: {{Aa: true}}}}{}",
        "{a.b.d.e.f.g.i: ".repeat(100),
        "}".repeat(100)
    );
    assert!(scan("a.yaml", &text).gaps.iter().any(|gap| gap.refused));
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn every_span_lies_inside_the_text(text in fragments()) {
        for path in ["a.yaml", "a.sh", "a.tf", "a.promql", "a.toml", "a.py", "a.service", "a.nix", "a.json", "Makefile", "a"] {
            let mut usages = scan(path, &text);
            let mut spans: Vec<_> = usages.gaps.iter().map(|gap| gap.offset..gap.offset).collect();
            usages.visit(|site| spans.extend([site.name.clone(), site.entry.clone()].into_iter().chain(site.value.clone())));
            for span in spans {
                prop_assert!(span.start <= span.end && span.end <= text.len(), "{path}: {span:?}");
            }
        }
    }
}
