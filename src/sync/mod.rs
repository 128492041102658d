//! Downloads upstream's changelogs, lists and schedule. No other code uses the network.

mod files;
mod http;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::import::Batch;
use crate::model::{Document, Download, Format, Minor, Release};
use crate::read;
use files::Wanted;
use http::{Client, Reply};

pub const UPSTREAM: &str = "https://raw.githubusercontent.com/";
const AT_ONCE: usize = 4;
/// A server that answers every path must not keep a sync going for ever.
const MOST_NEW_RELEASES: u16 = 60;

pub struct Request<'a> {
    pub base_url: &'a str,
    pub timeout: Duration,
    /// Up to this release, a missing changelog is a gap and not the end.
    pub newest_known: Minor,
    /// What earlier syncs downloaded, and the database still holds.
    pub downloads: &'a [Download],
}

enum Outcome {
    Fetched(Batch),
    Unchanged,
    Missing,
}

struct Downloader<'a> {
    request: &'a Request<'a>,
    client: Client,
    pool: rayon::ThreadPool,
    progress: &'a ProgressBar,
    failed: AtomicBool,
}

/// Everything that changed upstream, read and ready to import. Any failure fails the whole.
pub fn download(request: &Request<'_>, progress: &ProgressBar) -> Result<Batch> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(AT_ONCE).build()?;
    let downloader = Downloader {
        request,
        client: Client::new(request.timeout),
        pool,
        progress,
        failed: AtomicBool::new(false),
    };
    let mut batch = Batch::default();
    let mut wanted: Vec<Wanted> = files::schedules().into();
    let newest = downloader.changelogs(&mut batch)?;
    wanted.extend(minors(newest).flat_map(files::lists));
    for (file, outcome) in wanted.iter().zip(downloader.fetch_all(&wanted)?) {
        if !absorb(&mut batch, outcome) {
            let urls: Vec<String> =
                file.paths.iter().map(|path| downloader.shown_url(path)).collect();
            batch
                .warnings
                .push(format!("{}: not found (HTTP 404); going on without it", urls.join(" or ")));
        }
    }
    Ok(batch)
}

fn minors(last: Minor) -> impl Iterator<Item = Minor> {
    (files::FIRST_CHANGELOG.minor..=last.minor).map(|minor| Minor::new(1, minor))
}

/// False if the file does not exist.
fn absorb(batch: &mut Batch, outcome: Outcome) -> bool {
    match outcome {
        Outcome::Fetched(file) => batch.absorb(file),
        Outcome::Unchanged => batch.unchanged_files += 1,
        Outcome::Missing => return false,
    }
    true
}

impl Downloader<'_> {
    /// Returns the newest release that has a changelog, or is known to exist.
    fn changelogs(&self, batch: &mut Batch) -> Result<Minor> {
        let known = self.request.newest_known;
        let outcomes = self.fetch_all(&minors(known).map(files::changelog).collect::<Vec<_>>())?;
        let missing: Vec<Minor> = minors(known)
            .zip(outcomes)
            .filter_map(|(version, outcome)| (!absorb(batch, outcome)).then_some(version))
            .collect();
        let mut newest = known;
        while self
            .fetch_all(&[files::changelog(newest.next())])?
            .into_iter()
            .any(|outcome| absorb(batch, outcome))
        {
            newest = newest.next();
            if newest > known.plus(MOST_NEW_RELEASES) {
                bail!(
                    "{}: the server has a changelog for every version, so it is no mirror",
                    self.shown_url("")
                );
            }
        }
        if let Some(&last) = missing.last() {
            let url = self.shown_url(&files::changelog(last).paths[0]);
            if batch.files + batch.unchanged_files == 0 {
                bail!(
                    "{url}: not found (HTTP 404), and neither is any other changelog; a mirror must be laid out like {UPSTREAM}"
                );
            }
            let versions: Vec<String> = missing.iter().map(Minor::to_string).collect();
            batch.warnings.push(format!(
                "no changelog was found (HTTP 404) for {}, such as {url}",
                versions.join(", ")
            ));
        }
        Ok(newest)
    }

    fn fetch_all(&self, wanted: &[Wanted]) -> Result<Vec<Outcome>> {
        self.progress.inc_length(wanted.len() as u64);
        let fetch = |file: &Wanted| {
            // After a failure nothing will be imported, so nothing more is asked for.
            let outcome = if self.failed.load(Ordering::Relaxed) {
                Ok(Outcome::Missing)
            } else {
                self.fetch(file)
            };
            self.failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
            self.progress.inc(1);
            outcome
        };
        self.pool.install(|| wanted.par_iter().with_max_len(1).map(fetch).collect())
    }

    fn fetch(&self, file: &Wanted) -> Result<Outcome> {
        let earlier = |path: &str| {
            self.request.downloads.iter().find(|download| download.url == self.shown_url(path))
        };
        let mut paths: Vec<&String> = file.paths.iter().collect();
        paths.sort_by_key(|path| earlier(path).is_none());
        for path in paths {
            let url = self.shown_url(path);
            let etag = earlier(path).map(|download| download.etag.as_str());
            match self.client.get(&self.url(path), etag).with_context(|| url.clone())? {
                Reply::NotFound => {}
                Reply::NotModified => return Ok(Outcome::Unchanged),
                Reply::Body { bytes, etag } => {
                    let documents = parse(file, path, bytes).with_context(|| url.clone())?;
                    let downloads = etag
                        .map(|etag| Download { path: path.clone(), url, etag })
                        .into_iter()
                        .collect();
                    return Ok(Outcome::Fetched(Batch {
                        files: 1,
                        documents,
                        downloads,
                        ..Batch::default()
                    }));
                }
            }
        }
        Ok(Outcome::Missing)
    }

    fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.request.base_url.trim_end_matches('/'))
    }

    /// The URL without a mirror's user and password, for messages and for the database.
    fn shown_url(&self, path: &str) -> String {
        let url = self.url(path);
        let (scheme, rest) = url.split_once("://").unwrap_or(("", &url));
        let host_starts = rest
            .split('/')
            .next()
            .and_then(|authority| authority.rfind('@'))
            .map_or(0, |at| at + 1);
        format!("{scheme}://{}", &rest[host_starts..])
    }
}

fn parse(file: &Wanted, path: &str, bytes: Vec<u8>) -> Result<Vec<Document>> {
    let text = crate::input::text::decode(bytes)?;
    // A changelog opens with an HTML comment, but never with a tag.
    let start = text.trim_start();
    if start.starts_with('<')
        && (!start.starts_with("<!--") || start.contains("</html>"))
        && read::recognise(&text) != Some(file.format)
    {
        bail!(
            "the server sent an HTML page, such as an error or a login form, in place of the file"
        );
    }
    let branch = file.version.filter(|_| file.format != Format::Changelog).map(Release::branch);
    let documents = read::read(file.format, &text, path, branch);
    let has_content = |document: &Document| {
        file.format == Format::Changelog
            || !document.claims.is_empty()
            || !document.dates.is_empty()
    };
    match documents {
        Ok(documents) if documents.iter().any(has_content) => Ok(documents),
        Err(error) if read::recognise(&text) == Some(file.format) => Err(error),
        _ => bail!("what the server sent ({} bytes) is not a {}", text.len(), file.format),
    }
}
