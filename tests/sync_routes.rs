//! How `gates sync` reaches a server: TLS, proxies and redirects.

use crate::common::{Run, assert_has, changelog, with_sample_sources};
use crate::mirror::tls::Authority;
use crate::mirror::upstream::{Upstream, changelog_path};
use crate::mirror::{Fault, Mirror};

fn sync(url: &str, trusted: &str, variables: &[(&str, &str)]) -> Run {
    let sandbox = with_sample_sources();
    let mut command =
        sandbox.write("ca.pem", trusted).command(&["sync", "--base-url", url, "--since", "1.36"]);
    Run::of(command.env("SSL_CERT_FILE", "ca.pem").envs(variables.iter().copied()))
}

#[cfg(target_os = "linux")]
#[test]
fn a_certificate_must_be_from_a_trusted_authority_and_for_the_host() {
    let (ours, theirs) = (Authority::new("ours"), Authority::new("theirs"));
    let good = Upstream::on(Mirror::with_tls(ours.server("127.0.0.1"))).mirror;
    assert_has(&sync(&good.url, &theirs.pem(), &[]).exits(2).stderr, &["SSL_CERT_FILE"]);
    assert!(good.answered(200).is_empty());
    sync(&good.url, &ours.pem(), &[]).exits(0);
    assert_eq!(good.answered(200).len(), 6);

    let misnamed = Mirror::with_tls(ours.server("other.test"));
    assert_has(&sync(&misnamed.url, &ours.pem(), &[]).exits(2).stderr, &["not valid for"]);
}

#[cfg(target_os = "linux")]
#[test]
fn https_takes_its_own_proxy_and_no_redirect_to_http() {
    let authority = Authority::new("ours");
    let secure = || Upstream::on(Mirror::with_tls(authority.server("127.0.0.1")));
    let (origin, proxy, wrong) = (secure(), secure().mirror, Mirror::start());
    let variables = [
        ("HTTPS_PROXY", &*proxy.as_proxy("http")),
        ("http_proxy", &*wrong.url),
        ("ALL_PROXY", &*wrong.url),
    ];
    sync(&origin.mirror.url, &authority.pem(), &variables).exits(0);
    assert!(origin.mirror.heads().is_empty() && proxy.answered(200).len() == 6);

    origin.mirror.fail(&changelog_path(&origin.new), Fault::Redirect(wrong.url.clone()), 1);
    let error = sync(&origin.mirror.url, &authority.pem(), &variables[1..2]).exits(2).stderr;
    assert_has(&error, &["from https to http"]);
    assert!(wrong.heads().is_empty());
}

#[test]
fn http_goes_through_the_proxy_that_curl_would_pick() {
    let [origin, proxy] = [(); 2].map(|()| Upstream::start().mirror);
    let (http, socks) = (&*proxy.url, &*proxy.as_proxy("socks5h"));
    let cases: [(&[(&str, &str)], bool); 8] = [
        (&[("http_proxy", http)], true),
        (&[("HTTP_PROXY", &http["http://".len()..])], true),
        (&[("http_proxy", ""), ("ALL_PROXY", socks)], true),
        (&[("http_proxy", http), ("no_proxy", "10.0.0.0/8,localhost")], true),
        (&[("https_proxy", http)], false),
        (&[("http_proxy", http), ("no_proxy", "example.com, 127.0.0.1")], false),
        (&[("all_proxy", socks), ("NO_PROXY", "127.0.0.0/8")], false),
        (&[("http_proxy", http), ("NO_PROXY", "*")], false),
    ];
    for (variables, is_proxied) in cases {
        [&origin, &proxy].into_iter().for_each(Mirror::clear_log);
        sync(&origin.url, "", variables).exits(0);
        let used = (!proxy.heads().is_empty(), !origin.heads().is_empty());
        assert_eq!(used, (is_proxied, !is_proxied), "{variables:?}");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_never_bypassed() {
    let origin = Upstream::start().mirror;
    // It takes connections, and hangs up on each.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    for scheme in ["socks5", "socks4a", "http", "gopher", "no such"] {
        let proxy = format!("{scheme}://user:hunter2@{address}");
        let error = sync(&origin.url, "", &[("all_proxy", &proxy)]).exits(2).stderr;
        assert!(error.contains("all_proxy") && !error.contains("hunter2"), "{error}");
    }
    assert!(origin.heads().is_empty());
}

#[test]
fn a_redirect_takes_no_password_to_another_server() {
    let (origin, other) = (Upstream::start(), Mirror::start());
    other.put("moved", changelog(&format!("v{}.0", origin.new), &["Tidied up."]));
    let moved = Fault::Redirect(format!("{}/moved", other.url));
    origin.mirror.fail(&changelog_path(&origin.new), moved, 1);
    sync(&origin.mirror.url.replace("://", "://user:hunter2@"), "", &[]).exits(0);
    assert!(origin.mirror.heads().iter().all(|head| head.contains("authorization: basic")));
    assert!(other.answered(200) == ["moved"] && !other.heads()[0].contains("authorization"));
}
