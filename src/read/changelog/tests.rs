use proptest::prelude::*;

use super::*;

const LINKS: &str = "([#41](https://github.com/acme/mill/pull/41), [@ann](https://github.com/ann))";

fn notes(text: &str) -> Vec<Note> {
    let changelog =
        read(&text.replace("LINKS", LINKS), "notes.md", "1.30".parse().ok(), &Series::default())
            .unwrap();
    changelog.documents.into_iter().flat_map(|document| document.notes).collect()
}

fn texts(text: &str) -> Vec<(String, Option<u32>)> {
    notes(text).into_iter().map(|note| (note.text, note.pr)).collect()
}

fn sources(text: &str, fallback: Option<Release>) -> Vec<String> {
    let documents = read(text, "notes.md", fallback, &Series::default()).unwrap().documents;
    documents.iter().map(|it| format!("{} {}", it.source.id, it.notes.len())).collect()
}

fn error(text: &str) -> String {
    format!("{:#}", read(text, "-", None, &Series::default()).err().unwrap())
}

#[test]
fn fills_every_field() {
    let text = "# v1.30.0\n## Urgent Upgrade Notes\n### Read me\n\n\
        - Oiled the mill. LINKS [SIG API Machinery, Node and Testing]\n\
        ## Other\n### SIG Cluster Lifecycle\n* Swept. No action required. (#7, @bob)\n\
        * ACTION REQUIRED: duck.\n";
    let found = notes(text);
    let expected = Note {
        line: 5,
        section: "Read me".into(),
        text: "Oiled the mill.".into(),
        pr: Some(41),
        sigs: vec!["api-machinery".into(), "node".into(), "testing".into()],
        action_required: true,
        keps: Vec::new(),
    };
    assert_eq!(found[0], expected);
    assert_eq!((found[1].pr, found[1].action_required), (Some(7), false));
    assert_eq!(found[1].sigs, ["cluster-lifecycle"]);
    assert!(found[2].action_required);
}

#[test]
fn keeps_the_links_with_a_badly_indented_note() {
    for (text, body) in [
        ("- One\ntwo LINKS", "One\ntwo"),
        ("- One\n\nTwo\n\nThree LINKS", "One\n\nTwo\n\nThree"),
        ("- One:\n- a\n- b LINKS", "One:\n- a\n- b"),
        ("* One: LINKS\n\n    * a\n        * b", "One:\n- a\n  - b"),
        ("- One\n  - a\n\n  LINKS", "One\n- a"),
        ("- One\n```\n# two\n- three\n```\nLINKS", "One\n```\n# two\n- three\n```"),
        ("- One ([41](https://example.com/pull/41) [ann](https://example.com/ann))", "One"),
        ("- One ([#4](https://example.com/pull/41), @ann)", "One"),
        ("- Mended. (#9) LINKS", "Mended. (#9)"),
        ("- Mended (#9, @bob) (#41, @ann)", "Mended (#9, @bob)"),
        ("- See (#9) for more. (#41 #42, @ann @bob)", "See (#9) for more."),
    ] {
        assert_eq!(texts(text), [(body.to_owned(), Some(41))], "{text}");
    }
}

#[test]
fn parts_notes_that_credit_different_pull_requests() {
    for text in [
        "- One (#1, @a)\n - Two (#2, @a)",
        "* Area\n    * One (#1, @a)\n    * Two (#2, @a)",
        "- One (#1, @a)\n  ```\n- Two (#2, @a)",
    ] {
        let prs: Vec<_> = notes(text).iter().map(|note| note.pr).collect();
        assert_eq!(prs, [Some(1), Some(2)], "{text}");
    }
}

#[test]
fn leaves_out_what_is_no_note() {
    let text = "---\ntitle: Mill\n---\n<!-- contents\nfollow -->\n- [v1.2.1](#v121)\n\n\
        Older notes are elsewhere.\n\n# v1.2.1\n[Documentation](https://example.com)\n\
        ## Downloads for v1.2.1\nfile | hash\n--- | ---\n### Container Images\nPull them.\n\
        ## Dependencies\n### Added\n- example.com/cog: v1\n\
        # v1.2.0\nChanges since `v1.1.0`:\n### Dependency\n- Newer cogs.\n### Added\n- A wheel.";
    assert_eq!(sources(text, "1.2".parse().ok()), ["changelog:v1.2.0 2", "changelog:v1.2.1 0"]);
}

#[test]
fn notes_under_no_version_need_a_fallback() {
    let text = "- Oiled. (#1, @a)\n\n# v1.11.2";
    assert_eq!(
        sources(text, "1.29".parse().ok()),
        ["release-notes:v1.29.0 1", "changelog:v1.11.2 0"]
    );
    assert!(error(text).contains("--release"));
}

#[test]
fn reads_other_projects_bullets_and_credits() {
    let link = "https://github.com/acme/mill/pull/41";
    for note in [
        format!("- [Oiled the mill]({link})"),
        format!("* Oiled the mill by @ann in {link}"),
        format!("1. Oiled the mill ([`#41`]({link}), [`@ann`](https://github.com/ann))"),
        "• Oiled the mill (#41)".to_owned(),
        "- Oiled the mill (#41, #9)\n  It squeaked, as #7 tells.".to_owned(),
        "2) Oiled the mill (#41, `@ann`)".to_owned(),
    ] {
        let found = notes(&format!("{note}\n{note}\n\n[@ann]: https://github.com/ann"));
        assert_eq!(found.iter().map(|it| it.pr).collect::<Vec<_>>(), [Some(41); 2], "{note}");
    }
    assert_eq!(notes("- Oiled as #7 asks.")[0].pr, None);
}

#[test]
fn headings_give_the_calendar_and_unreleased_notes_are_told_of() {
    let text = "# Changelog\n## [Unreleased]\n- Soon.\n## [1.3.1] - 2024-03-09\n- Late.\n\
        ## [1.3.0] - 2024-03-01\n### Go 1.22.1\n- Now.\n\n1.2.0\n-----\n_5 May 2023_\n\n- Then.";
    assert_eq!(
        sources(text, None),
        ["changelog:v1.2.0 1", "changelog:v1.3.0 1", "changelog:v1.3.1 1"]
    );
    let changelog = read(text, "-", None, &Series::default()).unwrap();
    let dates = changelog.documents.iter().flat_map(|it| &it.dates);
    let dates: Vec<_> =
        dates.map(|it| format!("{} {}", it.version, it.released.unwrap())).collect();
    assert_eq!(dates, ["v1.2 2023-05-05", "v1.3 2024-03-01"]);
    assert_eq!(changelog.warnings, ["line 3: left out the notes that are unreleased (1)"]);
}

#[test]
fn the_prose_that_opens_one_releases_file_is_its_notes() {
    let text = "---\ntitle: Release 1.4\n---\n## Themes\nOil.\n## `v1.4.1`\n- More oil.";
    assert_eq!(sources(text, None), ["release-notes:v1.4.0 1", "changelog:v1.4.1 1"]);
}

#[test]
fn two_versions_in_a_heading_are_never_guessed_at() {
    let text = "## v1.5.0/v0.99.0\n- One.\n## v0.98.0/v1.4.0\n- Two.";
    assert_eq!(
        error(text),
        "line 1: the heading names v1.5.0 and v0.99.0; pass --series 0 or --series 1"
    );
    let known = Series { in_references: [0].into(), in_headings: [1].into(), chosen: None };
    for (series, first, reason) in [
        (Series { chosen: Some(1), ..known.clone() }, "v1.4.0", "--series"),
        (Series { in_references: [0, 1].into(), ..known.clone() }, "v1.4.0", "other headings"),
        (known, "v0.98.0", "other sources"),
    ] {
        let Changelog { documents, warnings } = read(text, "-", None, &series).unwrap();
        assert_eq!(documents[0].source.id.release, first.parse().ok());
        assert!(warnings[0].contains("ambiguous (2 in all)") && warnings[0].contains(reason));
    }
    let both = sources("## v1.5.1, v1.4.7\n- One.", None);
    assert_eq!(both, ["changelog:v1.4.7 1", "changelog:v1.5.1 1"]);
}

#[test]
fn blanks_do_not_change_the_result() {
    let clean = "## v0.3.0\n\n- One two\n    - three\n\n    four (#1, @a)\n";
    let untidy = "##\tv0.3.0 \n \n-\tOne\ttwo  \n\t- three\n\t\n\tfour (#1,\t@a) ";
    assert_eq!(notes(clean), notes(untidy));
}

#[test]
fn refuses_an_oversized_note() {
    let text = format!("# v1.2.0\n- {}", "long ".repeat(MAX_NOTE_BYTES));
    let error = error(&text);
    assert_eq!(error, "line 2: a note is longer than the limit of 64 KiB");
}

#[test]
fn recognises_changelogs_only() {
    for text in [
        "## v0.1.0\n\nChanges since `v0.0.9`:\n\n- First.",
        "## Changes by Kind\n\nSome\nwords\nfirst.\n- Oiled. (#1, @a)",
        "- Oiled. (#1, @a)",
        "# Changelog\n## 0.1.0\nFirst.",
        "## 0.2.0\n1. Second.\n## 0.1.0\n1. First.",
    ] {
        assert!(recognises(text), "{text}");
    }
    for text in ["", "# Mill\n\n- grinds\n- sifts (#1)\n\nRun it.\nOften.", "# v1.2.3\n- name: x"] {
        assert!(!recognises(text), "{text}");
    }
}

#[test]
fn finds_the_repository() {
    let releases = "https://github.com/acme/kiln/releases/tag/v1 ".repeat(2);
    assert_eq!(repository(&format!("{releases}{LINKS}")).as_deref(), Some("acme/mill"));
    assert_eq!(repository(&releases).as_deref(), Some("acme/kiln"));
    assert_eq!(repository("https://github.com/ann"), None);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn every_note_lies_inside_the_input(
        text in r"(\n|\n {0,5}[-*] |\n#{1,3} |v1\.2\.3|\(\[?#[0-9]{1,11}|, @a\)|\[SIG|```|<!--|:|\PC{1,4}){0,40}"
    ) {
        recognises(&text);
        repository(&text);
        for note in notes(&text) {
            prop_assert!((1..=text.lines().count()).contains(&(note.line as usize)));
            prop_assert!(!note.text.is_empty());
        }
    }
}
