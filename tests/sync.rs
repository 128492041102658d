//! `gates sync`, against a mirror that each test starts.

use std::fs;

use crate::common::{Sandbox, assert_has, changelog, with_sample_sources};
use crate::mirror::upstream::{Upstream, changelog_path, list_path, listed};
use crate::mirror::{Fault, Framing, Mirror};

const KUBELET: &str = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nfeatureGates:\n  GadgetSync: true\n";

#[test]
fn a_first_sync_adds_a_release_and_a_second_fetches_no_body() {
    let (upstream, sandbox) = (Upstream::start(), Sandbox::new());
    let Upstream { mirror, old, new } = &upstream;
    let check = ["check", "kubelet.yaml", "--from", old, "--to", new];
    assert_has(&sandbox.write("kubelet.yaml", KUBELET).fails(&check), &["gates sync"]);

    let first = upstream.sync(&sandbox).exits(0);
    assert_has(&first.stdout, &[&format!("New releases: v{new}.")]);
    assert_has(
        &first.stderr,
        &[&format!("warning: {}/{}: not found", mirror.url, list_path("1.33"))],
    );
    assert_eq!(
        sandbox.cells(&["history", "WidgetCache"], &["version", "date", "event", "basis", "pr"])[0],
        format!("v{new} 2031-02-03 beta verified 1")
    );
    assert_has(&sandbox.ok(&["history", "kubelet_widget_hits_total"]), &["phase, shape"]);
    assert_has(&sandbox.run(&check).exits(1).stdout, &["GadgetSync", "removed"]);

    let before = fs::read(sandbox.database()).unwrap();
    assert_has(&upstream.sync(&sandbox).exits(0).stdout, &["up to date"]);
    assert_eq!((mirror.answered(200).len(), mirror.answered(304).len()), (0, 6));
    assert!(fs::read(sandbox.database()).unwrap() == before);
}

#[test]
fn only_a_changed_or_forgotten_file_is_fetched_again() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    let Upstream { mirror, old, new } = &upstream;
    upstream.sync(&sandbox).exits(0);
    mirror.put(
        &changelog_path(old),
        changelog(&format!("v{old}.1"), &["Mended."])
            + &changelog(&format!("v{old}.0"), &["Tidied up."]),
    );
    assert_has(&upstream.sync(&sandbox).exits(0).stdout, &[&format!("v{old}.1")]);
    assert_eq!(mirror.answered(200), [changelog_path(old)]);

    sandbox.ok(&["sources", "--forget", &format!("changelog:v{new}.0")]);
    upstream.sync(&sandbox).exits(0);
    assert_eq!(mirror.answered(200), [changelog_path(new)]);
}

#[test]
fn any_failure_names_the_url_and_leaves_the_database_as_it_was() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    let before = fs::read(sandbox.database()).unwrap();
    let faults = [
        (Fault::Cut, "cut short"),
        (Fault::Body("<!DOCTYPE html><html><body>Sign in</body></html>"), "HTML page"),
        (Fault::Body(""), "0 bytes"),
        (Fault::Body("upstream connect error"), "is not a"),
        (Fault::Status("403 Forbidden"), "403"),
        (Fault::Status("503 Unavailable\r\nRetry-After: 0"), "4 times"),
        (Fault::Status("429 Slow down\r\nRetry-After: 3600"), "3600 seconds"),
        (Fault::Status("200 OK\r\nContent-Length: 99999999999"), "limit of 32 MiB"),
    ];
    for path in [changelog_path(&upstream.new), list_path(&upstream.new)] {
        for (fault, cause) in &faults {
            upstream.mirror.fail(&path, fault.clone(), 9);
            assert_has(
                &upstream.sync(&sandbox).exits(2).stderr,
                &[&format!("{}/{path}", upstream.mirror.url), cause],
            );
            assert!(upstream.mirror.answered(503).len() <= 4);
        }
        upstream.mirror.fail(&path, Fault::Cut, 0);
    }
    assert!(fs::read(sandbox.database()).unwrap() == before);
}

#[test]
fn a_busy_server_is_asked_again() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    upstream.mirror.fail(
        &changelog_path(&upstream.new),
        Fault::Status("429 Slow down\r\nRetry-After: 1"),
        1,
    );
    upstream.mirror.fail(&list_path(&upstream.new), Fault::Status("502 Bad Gateway"), 2);
    upstream.sync(&sandbox).exits(0);
    assert_eq!(upstream.mirror.answered(200).len(), 6);
}

#[test]
fn a_silent_server_times_out_and_an_empty_one_is_no_mirror() {
    let (mirror, sandbox) = (Mirror::start(), Sandbox::new());
    let with_password = mirror.url.replace("://", "://user:secret@");
    let error = sandbox.fails(&["sync", "--base-url", &with_password]);
    assert!(error.contains("laid out like") && !error.contains("secret"), "{error}");
    mirror.fail(&changelog_path("1.2"), Fault::Silence, 1);
    assert_has(
        &sandbox.fails(&["sync", "--base-url", &mirror.url, "--timeout", "1"]),
        &["timed out"],
    );
    assert!(!sandbox.database().exists());
}

#[test]
fn a_release_candidate_is_marked_until_it_is_out() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    let Upstream { mirror, new, .. } = &upstream;
    for (tag, prerelease) in [(format!("v{new}.0-rc.1"), true), (format!("v{new}.0"), false)] {
        mirror.put(&changelog_path(new), changelog(&tag, &["Tidied up."]));
        assert_eq!(upstream.sync(&sandbox).exits(0).stdout.contains("(pre-release)"), prerelease);
        assert_eq!(
            sandbox.cells(&["list", "--at", new, "WidgetCache"], &["prerelease"]),
            [prerelease.to_string()]
        );
    }
}

#[test]
fn under_a_rate_limit_the_newest_come_first_and_each_run_gets_further() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    let Upstream { mirror, new, .. } = &upstream;
    let before = fs::read(sandbox.database()).unwrap();
    mirror.allow(Some(25));
    let error = upstream.sync(&sandbox).exits(2).stderr;
    assert_has(&error, &["429", "(6 of the files) is kept", "--since v1."]);
    assert!(fs::read(sandbox.database()).unwrap() == before);

    let last = (0..5)
        .map(|_| {
            mirror.allow(Some(25));
            let run = upstream.sync(&sandbox);
            assert_eq!(mirror.answered(200), [""; 0]);
            run
        })
        .find(|run| run.code == Some(0))
        .unwrap();
    assert_has(&last.stdout, &[&format!("v{new}")]);
    assert_has(&last.stderr, &["unfinished sync"]);
    assert!(!sandbox.database().with_added_extension("sync").exists());
}

#[test]
fn a_kept_file_gives_way_to_a_newer_one() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    let Upstream { mirror, new, .. } = &upstream;
    mirror.fail(&changelog_path("1.5"), Fault::Status("403 Forbidden"), 1);
    upstream.sync(&sandbox).exits(2);
    mirror.put(&changelog_path(new), changelog(&format!("v{new}.1"), &["Mended."]));
    assert_has(&upstream.sync(&sandbox).exits(0).stdout, &[&format!("v{new}")]);
    assert_eq!(mirror.answered(200), [changelog_path(new)]);
    assert_eq!(sandbox.rows(&["search", "mended", "--from", new]).len(), 1);
}

#[test]
fn since_asks_for_nothing_older() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    let Upstream { mirror, old, new } = &upstream;
    let since = |version| sandbox.run(&["sync", "--base-url", &mirror.url, "--since", version]);
    assert_has(&since(new).exits(0).stdout, &[&format!("v{new}")]);
    assert!(mirror.heads().len() <= 8);
    assert!(!mirror.heads().concat().contains(&format!("-{old}")));
    assert_has(&since("1.90").exits(0).stderr, &["no changelog was found", "v1.90"]);
    assert_has(&since("2.0").exits(2).stderr, &["not a Kubernetes release"]);
}

#[test]
fn a_dropped_connection_is_retried_in_every_framing() {
    for framing in [Framing::Length, Framing::Chunks, Framing::Gzip, Framing::Unmarked] {
        let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
        let Upstream { mirror, new, .. } = &upstream;
        mirror.frame(framing);
        mirror.fail(&changelog_path(new), Fault::HangUp, 1);
        mirror.fail(&list_path(new), Fault::Cut, 1);
        let is_doubted = upstream.sync(&sandbox).exits(0).stderr.contains("declared no length");
        assert_eq!(is_doubted, matches!(framing, Framing::Unmarked));
        assert_eq!(sandbox.cells(&["list", "--at", new, "WidgetCache"], &["stage"]), ["beta"]);
    }
}

#[test]
fn a_list_that_is_always_cut_in_silence_removes_nothing_and_is_fetched_again() {
    let (upstream, sandbox) = (Upstream::start(), with_sample_sources());
    let Upstream { mirror, old, new } = &upstream;
    // The names are of one length, so half of the file is a valid list.
    let both = listed("Alfa", "Beta", old) + &listed("Zulu", "Beta", old);
    mirror.put(&list_path(old), &both);
    mirror.put(&list_path(new), &both);
    mirror.frame(Framing::Unmarked);
    mirror.fail(&list_path(new), Fault::Cut, 9);
    assert_has(&upstream.sync(&sandbox).exits(0).stderr, &["may be cut short"]);
    assert_eq!(
        sandbox.cells(&["history", "Zulu"], &["event"]).iter().find(|it| *it == "removed"),
        None
    );

    mirror.frame(Framing::Length);
    mirror.fail(&list_path(new), Fault::Cut, 0);
    upstream.sync(&sandbox).exits(0);
    assert!(mirror.answered(200).contains(&list_path(new)));
    assert_eq!(sandbox.cells(&["list", "--at", new, "Zulu"], &["basis"]), ["verified"]);
}
