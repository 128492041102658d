//! `gates probe`, on scripts that act as components and on the real ones.

#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::{Sandbox, assert_has, corpus};

/// It logs its arguments beside itself.
const SERVER: &str = r#"#!/bin/sh
echo "$*" >> "$0.log"
case "$*" in
--help) cat <<HELP
Usage:
  kube-apiserver [flags]

      --loom-count int   How many looms there are.
      --old-loom         The first loom. (DEPRECATED: Count them.)
      --enable-admission-plugins strings   more than these (Warp). All of them: Warp, Weft. In any order.
      --feature-gates map   Options are:
                 kube:AllAlpha=true|false (ALPHA - default=false)
                 kube:Shuttle=true|false (ALPHA - default=false)
                 kube:Treadle=true|false (BETA - default=true)
HELP
;;
--version) echo Kubernetes v1.40.2 ;;
--kubelet-port=*) echo "Flag --kubelet-port has been deprecated, for good" ;;
*--help) echo "Error: unknown flag"; exit 1 ;;
*Treadle=false*) echo "cannot set feature gate Treadle to false, feature is locked to true"; exit 1 ;;
*Shuttle*) ;;
*=NodeSwap=false*) echo "cannot set feature gate NodeSwap to false, feature is locked to true"; exit 1 ;;
*=NodeSwap=true*) echo "Setting GA feature gate NodeSwap=true." ;;
*=KMSv1=*) echo "Setting deprecated feature gate KMSv1=true." ;;
*) echo "unrecognized feature gate"; exit 1 ;;
esac
"#;

fn with_program(name: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, script);
    fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox
}

#[test]
fn a_binary_is_only_asked_and_its_answers_can_be_imported() {
    let sandbox = with_program("bin/kube-apiserver", SERVER);
    sandbox.write("bin/mounter", "not to be run");
    let run = sandbox.run(&["probe", "bin", "--out", "tables"]).exits(0);
    assert_has(&run.stderr, &["not learned", "the default of KMSv1"]);
    let log = fs::read_to_string(sandbox.path("bin/kube-apiserver.log")).unwrap();
    assert!(log.lines().all(|line| line.ends_with("--help") || line.ends_with("--version")));

    sandbox.ok(&["import", "--no-builtin", "tables"]);
    let listed =
        |kind| sandbox.cells(&["list", "--kind", kind], &["name", "stage", "default", "locked"]);
    assert_eq!(
        listed("gate"),
        [
            "KMSv1 deprecated  false",
            "NodeSwap ga true true",
            "Shuttle alpha false false",
            "Treadle beta true true"
        ]
    );
    assert_eq!(listed("admission-plugin"), ["Warp  true", "Weft  false"]);
    assert_eq!(
        listed("flag"),
        [
            "--enable-admission-plugins",
            "--feature-gates",
            "--kubelet-port deprecated",
            "--loom-count",
            "--old-loom deprecated"
        ]
        .map(|name| format!("'{name}"))
    );
}

#[test]
fn what_gives_no_answer_is_named_with_the_cause() {
    for (script, cause) in [
        ("#!/bin/sh\nexec sleep 30\n", "no answer to --help in 1 s"),
        ("#!/bin/sh\necho 'Usage: loom'\n", "not that of a Kubernetes component"),
        ("#!/bin/sh\necho 'Usage: kubelet'\n", "pass --release"),
        (
            "#!/bin/sh\nprintf 'Kubernetes v1.40.0\\nUsage: kubelet\\n  --a b\\n'\n",
            "does not refuse an unknown flag",
        ),
    ] {
        let sandbox = with_program("kubelet", script);
        assert_has(
            &sandbox.fails(&["probe", "kubelet", "--out", "tables", "--timeout", "1"]),
            &[cause],
        );
        assert!(!sandbox.path("tables").exists());
    }
    assert_has(&Sandbox::new().fails(&["probe", ".", "--out", "tables"]), &["holds none of"]);
}

/// The chosen cells of the rows of one release, from any of the files.
fn rows(files: &[String], tag: &str, columns: &[usize]) -> BTreeSet<String> {
    let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let cells = |line: &str| {
        columns.iter().map(|&at| line.split(',').nth(at).unwrap()).collect::<Vec<_>>().join(" ")
    };
    text.lines().filter(|line| line.starts_with(tag)).map(cells).collect()
}

#[test]
#[ignore = "needs GATES_CORPUS and real Kubernetes binaries"]
fn real_binaries_give_the_tables_of_the_corpus() {
    let servers = std::env::var_os("GATES_KUBE_APISERVERS").expect("see .ci/install-kubernetes");
    for server in std::env::split_paths(&servers).skip(1) {
        let sandbox = Sandbox::new();
        let tables =
            sandbox.rows(&["probe", server.parent().unwrap().to_str().unwrap(), "--out", "."]);
        let tag = &tables[0]["release"];
        for (format, known, columns) in [
            ("gate-table", format!("gate-tables/{tag}.csv"), &[1, 2, 3, 5][..]),
            ("flag-table", format!("flag-tables/{tag}.csv"), &[1, 2, 3]),
            ("admission-plugins", "start-up/admission-plugins.csv".to_owned(), &[1, 2]),
        ] {
            let written = tables.iter().filter(|table| table["format"] == format);
            let files: Vec<String> =
                written.map(|table| sandbox.path(&table["path"]).display().to_string()).collect();
            let (ours, theirs) = (
                rows(&files, tag, columns),
                rows(&[corpus(&format!("kubernetes/{known}"))], tag, columns),
            );
            let differences: Vec<_> = ours.symmetric_difference(&theirs).collect();
            assert!(
                differences.is_empty() && ours.len() > 30,
                "{format} of {tag}: {differences:?}"
            );
        }
    }
}
