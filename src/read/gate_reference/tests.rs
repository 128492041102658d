use super::*;
use crate::model::Reach;

/// Each claim as `Name from-through stage default`, with `+` for an introduction and `!` for a removal.
fn claims(text: &str) -> Vec<String> {
    let reference = GateReference::parse(text).unwrap().unwrap();
    let documents = reference.documents("gates.md", "1.9".parse().ok()).unwrap();
    let claims = documents.iter().flat_map(|document| &document.claims);
    let describe = |claim: &crate::model::Claim| {
        let seen = claim.observation().unwrap();
        let mut text = format!("{} {}", claim.subject.name, claim.minor().unwrap());
        if let Reach::Through(last) = seen.reach {
            text += &format!("-{last}");
        }
        text.extend(seen.stage.map(|stage| format!(" {stage}")));
        text.extend(seen.default.map(|default| format!(" {default}")));
        text.extend(seen.introduces.then_some(" +"));
        text.extend(seen.then_removed.then_some(" !"));
        text
    };
    claims.map(describe).collect()
}

#[test]
fn reads_a_row_for_each_stage() {
    let text = "Feature | Default | Stage | Since | Until\n--|--|--|--|--\n\
        OilCan | `true` | **Beta** | 1.3 | 1.5\nOilCan | false | Alpha | v1.1.0 | 1.2\n\
        OilCan (old) | | Removed | 1.6 |\n[Sieve](#sieve) | on | GA | 1.8 | -\n\
        Broom | off | Alpha | 1.2 | 1.4\nMop | | Removed | 1.4 | TBD";
    assert_eq!(
        claims(text),
        [
            "Broom v1.2-v1.4 alpha false + !",
            "Mop v1.3-v1.3 !",
            "OilCan v1.1-v1.2 alpha false +",
            "OilCan v1.3-v1.5 beta true !",
            "Sieve v1.8-v1.9 ga true",
        ]
    );
}

#[test]
fn until_is_excluded_where_the_next_stage_starts_at_it() {
    let text = "| Gate | Stage | Since | Until |\n|-|-|-|-|\n| Mop | Alpha | 1.1 | 1.3 |\n| Mop | Beta | 1.3 | 1.6 |";
    assert_eq!(claims(text), ["Mop v1.1-v1.2 alpha +", "Mop v1.3-v1.5 beta !"]);
}

#[test]
fn reads_a_column_for_each_stage() {
    let text = "| Feature Name | Default | Stage | Alpha Release | Beta Release | GA Release |\n|-|-|-|-|-|-|\n\
        | `OilCan` | `true` | Beta | v0.8 | v1.2 | v2.0 (planned) |\n| `Sieve` | `false` | Deprecated | v1.4 | N/A | N/A |";
    assert_eq!(
        claims(text),
        [
            "OilCan v0.8-v1.1 alpha +",
            "OilCan v1.2-v1.9 beta",
            "OilCan v1.9 beta true",
            "Sieve v1.4-v1.4 alpha +",
            "Sieve v1.9 deprecated false",
        ]
    );
}

#[test]
fn a_stage_beside_a_first_version_is_todays() {
    let table = "| Feature Gate | Stage | From Version | To Version |\n|-|-|-|-|\n\
        | `mill.oilCan` | stable | v1.2.0 | v1.12.0 |";
    let yaml = "type: mill\nfeature_gates:\n  - id: mill.oilCan\n    stage: stable\n    \
        from_version: v1.2.0\n    to_version: v1.12.0";
    for text in [table, yaml] {
        assert_eq!(claims(text), ["mill.oilCan v1.2-v1.9 +", "mill.oilCan v1.9 ga"]);
    }
}

#[test]
fn leaves_other_tables() {
    for text in [
        "Feature gates aside:\n\n| Name | Default |\n|-|-|\n| verbose | false |",
        "| Name | Stage | Since |\n|-|-|-|\n| Widget | beta | 1.2 |",
        "| Feature | Default | Stage |\n|-|-|-|\n| Oiling of mills | true | beta |",
        "```\n| Feature | Default | Stage |\n|-|-|-|\n| OilCan | true | beta |\n```",
    ] {
        assert!(GateReference::parse(text).unwrap().is_none(), "{text}");
    }
}

#[test]
fn tells_of_each_row_that_it_leaves_out() {
    let text = "| Gate | Stage | Since |\n|-|-|-|\n| OilCan | beta | spring |\n| Mop | ripe | 1.2 |\n| Sieve | ga | 1.2 |";
    let warnings = GateReference::parse(text).unwrap().unwrap().warnings;
    assert!(warnings[0].starts_with("line 3: left out a row: \"spring\" is not a version"));
    assert!(warnings[1].starts_with("line 4: left out a row: \"ripe\" is not a stage"));
}
