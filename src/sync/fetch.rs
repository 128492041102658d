//! Asks the server for wanted files, a few at a time, and for no more once one has failed.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Error, Result};
use indicatif::ProgressBar;
use url::Url;

use super::files::WantedFile;
use super::http::{self, Client, Reply, ResponseBody};
use super::kept::{Answer, FetchedFile, Kept};
use super::parse;
use crate::import::Batch;
use crate::input::text;
use crate::model::Download;

const AT_ONCE: usize = 4;

/// The upstream host or a mirror of it.
#[derive(Clone)]
pub struct BaseUrl(Url);

impl std::str::FromStr for BaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.starts_with("https://") && !text.starts_with("http://") {
            return Err(
                "it must start with https:// or http://; for a folder, use `gates import`".into()
            );
        }
        text.parse().map(Self).map_err(|error| error.to_string())
    }
}

impl BaseUrl {
    fn join(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{path}", self.0.path().trim_end_matches('/')));
        url
    }

    /// Without a user, password or token, for messages and for the database.
    pub fn shown(&self, path: &str) -> String {
        format!("{}{}", self.0.origin().ascii_serialization(), self.join(path).path())
    }
}

pub struct Fetcher<'a> {
    base_url: &'a BaseUrl,
    /// What earlier syncs downloaded, and the database still holds.
    downloads: &'a [Download],
    kept: &'a Kept,
    progress: &'a ProgressBar,
    client: Client,
    failure: OnceLock<Error>,
    /// How many kept files were imported without a check of their ETag, because of a rate limit.
    pub unconfirmed: AtomicUsize,
}

/// An answer, with what it adds to the import.
pub type Fetched = (Answer, Batch);

impl<'a> Fetcher<'a> {
    pub fn new(
        base_url: &'a BaseUrl,
        timeout: Duration,
        downloads: &'a [Download],
        kept: &'a Kept,
        progress: &'a ProgressBar,
    ) -> Self {
        let (client, failure, unconfirmed) = (Client::new(timeout), OnceLock::new(), 0.into());
        Self { base_url, downloads, kept, progress, client, failure, unconfirmed }
    }

    pub fn into_failure(self) -> Option<Error> {
        self.failure.into_inner()
    }

    /// The results in the order given, with `None` where a failure left none. Files that have no
    /// kept answer go first, so that every run gets further than the last under a rate limit.
    pub fn fetch_all(&self, wanted: &[WantedFile]) -> Vec<Option<Fetched>> {
        self.progress.inc_length(wanted.len() as u64);
        let mut results: Vec<Option<Fetched>> = wanted.iter().map(|_| None).collect();
        let mut jobs: Vec<_> =
            wanted.iter().map(|file| (file, self.kept.get(file))).zip(&mut results).collect();
        jobs.sort_by_key(|((_, kept), _)| kept.is_some());
        let queue = Mutex::new(jobs.into_iter());
        let next = || queue.lock().ok()?.next();
        std::thread::scope(|scope| {
            for _ in 0..AT_ONCE {
                scope.spawn(|| {
                    while let Some(((file, kept), result)) = next() {
                        *result = self.fetch(file, kept);
                        self.progress.inc(1);
                    }
                });
            }
        });
        results
    }

    fn fetch(&self, wanted: &WantedFile, kept: Option<Answer>) -> Option<Fetched> {
        if self.failure.get().is_none() {
            match self.ask(wanted, kept.as_ref()) {
                Ok(fetched) => return Some(fetched),
                Err(error) => _ = self.failure.set(error),
            }
        }
        if !self.failure.get().is_some_and(http::is_rate_limit) {
            return None;
        }
        let answer = kept?;
        self.unconfirmed.fetch_add(1, Ordering::Relaxed);
        self.read(wanted, answer).ok()
    }

    fn ask(&self, wanted: &WantedFile, kept: Option<&Answer>) -> Result<Fetched> {
        let fetched = self.read(wanted, self.request(wanted, kept)?)?;
        // If this cannot be written, neither can the database beside it, and the import says so.
        let _ = self.kept.put(wanted, &fetched.0);
        Ok(fetched)
    }

    fn request(&self, wanted: &WantedFile, kept: Option<&Answer>) -> Result<Answer> {
        // The ETag to send for a path, and the answer that a 304 then stands for.
        let known = |path: &str| match kept {
            Some(Answer::Arrived(file)) if file.path == path => {
                Some((file.etag.as_deref()?, kept?))
            }
            _ => {
                let url = self.base_url.shown(path);
                let download = self.downloads.iter().find(|download| download.url == url)?;
                Some((download.etag.as_str(), &Answer::Unchanged))
            }
        };
        let mut paths: Vec<_> = wanted.paths.iter().map(|path| (path, known(path))).collect();
        paths.sort_by_key(|(_, known)| known.is_none());
        for (path, known) in paths {
            let (etag, unchanged) = known.unzip();
            let shown = || self.base_url.shown(path);
            match self.client.get(&self.base_url.join(path), etag).with_context(shown)? {
                Reply::NotFound => {}
                Reply::NotModified => return Ok(unchanged.cloned().unwrap_or(Answer::Unchanged)),
                Reply::Body(ResponseBody { bytes, etag, is_whole }) => {
                    let text = text::decode(bytes).with_context(shown)?;
                    // With its ETag, a cut file would pass for current until upstream changed it.
                    let etag = if is_whole { etag } else { None };
                    return Ok(Answer::Arrived(FetchedFile {
                        path: path.clone(),
                        text,
                        etag,
                        is_whole,
                    }));
                }
            }
        }
        Ok(Answer::Missing)
    }

    fn read(&self, wanted: &WantedFile, answer: Answer) -> Result<Fetched> {
        let mut batch = Batch::default();
        if let Answer::Arrived(file) = &answer {
            let (path, url) = (file.path.clone(), self.base_url.shown(&file.path));
            batch.files = 1;
            batch.documents = parse::documents(wanted, file).with_context(|| url.clone())?;
            batch.downloads.extend(file.etag.clone().map(|etag| Download { path, url, etag }));
        }
        Ok((answer, batch))
    }
}
