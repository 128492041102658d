use proptest::prelude::*;

use super::*;

fn fragments() -> impl Strategy<Value = String> {
    const PIECES: &str = "--feature-gates=~featureGates:~feature_gates = ~--emulated-version=~expr: ~__name__~kubelet~Aa=true~a_b~,~\n~\n  ~\n- ~ ~\t~\"~'~`~\\~{~}~[~]~(~)~{{~}}~{% if a %}~{{ end }}~<<E\n~\nE\n~|~>~#~&a ~*a~$~${~=~:~;~/*~|||~ or ~ by ~é~\u{1f600}~---\n~sed 's/~\\u12~kubernetes_feature_enabled{name=\"A\"} 1";
    let pieces: Vec<&str> = PIECES.split('~').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn every_span_lies_inside_the_text(text in fragments()) {
        static OWNERS: std::sync::LazyLock<Owners> =
            std::sync::LazyLock::new(|| Owners::new(&Project::new("kubernetes", None)));
        for path in ["a.yaml", "a.sh", "a.tf", "a.promql", "a"] {
            let mut usages = crate::scan::text::scan(path, &text, &OWNERS);
            let mut spans: Vec<_> = usages.gaps.iter().map(|gap| gap.offset..gap.offset).collect();
            usages.visit(|span, _| spans.push(span.clone()));
            for span in spans {
                prop_assert!(span.start <= span.end && span.end <= text.len(), "{path}: {span:?}");
            }
        }
    }
}
