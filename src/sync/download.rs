//! One sync: finds the newest release, fetches from there backwards, and hands over all or nothing.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Error, Result, anyhow, bail};
use indicatif::ProgressBar;

use super::fetch::{BaseUrl, Fetched, Fetcher};
use super::files::{self, WantedFile};
use super::kept::{Answer, Kept};
use crate::import::Batch;
use crate::model::{Download, Format, Minor};

pub const UPSTREAM: &str = "https://raw.githubusercontent.com/";
/// A server that answers every path must not keep a sync going for ever.
const MOST_NEW_RELEASES: u16 = 60;
const FAILED: &str = "sync failed, and the database is as it was";

pub struct SyncRequest<'a> {
    pub base_url: &'a BaseUrl,
    pub timeout: Duration,
    /// The oldest release to fetch.
    pub since: Option<Minor>,
    /// Up to this release, a missing changelog is a gap and not the end.
    pub newest_known: Minor,
    pub database: &'a Path,
    /// What earlier syncs downloaded, and the database still holds.
    pub downloads: &'a [Download],
}

/// Gives `import` everything that changed upstream. Until that succeeds, what arrived is kept.
pub fn sync<T>(
    request: &SyncRequest<'_>,
    progress: &ProgressBar,
    import: impl FnOnce(Batch) -> Result<T>,
) -> Result<T> {
    let SyncRequest { base_url, timeout, downloads, newest_known, .. } = *request;
    let kept = Kept::beside(request.database, base_url.shown(""));
    let fetcher = Fetcher::new(base_url, timeout, downloads, &kept, progress);
    let oldest = request.since.unwrap_or(files::FIRST_CHANGELOG).max(files::FIRST_CHANGELOG);

    let (mut wanted, mut results) = (Vec::new(), Vec::new());
    let mut next = newest_known.next().max(oldest);
    loop {
        wanted.push(files::changelog(next));
        results.extend(fetcher.fetch_all(&wanted[results.len()..]));
        if matches!(results.last(), Some(None | Some((Answer::Missing, _)))) {
            break;
        } else if wanted.len() > MOST_NEW_RELEASES.into() {
            kept.forget(&wanted);
            let url = base_url.shown("");
            bail!("{url}: the server has a changelog for every version, so it is no mirror");
        }
        next = next.next();
    }
    wanted.extend(files::schedules());
    for version in (oldest.minor..next.minor).rev().map(|minor| Minor::new(oldest.major, minor)) {
        wanted.extend((version <= newest_known).then(|| files::changelog(version)));
        wanted.extend(files::lists(version));
    }
    results.extend(fetcher.fetch_all(&wanted[results.len()..]));

    let unconfirmed = fetcher.unconfirmed.load(Ordering::Relaxed);
    if results.iter().any(Option::is_none) {
        return Err(unfinished(fetcher.into_failure(), &wanted, &kept, newest_known));
    }
    let fetched = wanted.iter().zip(results.into_iter().flatten());
    let mut batch =
        collect(fetched, base_url, next, oldest).inspect_err(|_| kept.forget(&wanted))?;
    if unconfirmed > 0 {
        batch.warnings.push(format!(
            "the server takes no more requests (HTTP 429); {unconfirmed} of the files count as an earlier, unfinished sync found them"
        ));
    }
    let outcome = import(batch)?;
    kept.forget(&wanted);
    Ok(outcome)
}

/// Says what failed, what is kept, and how to import the releases that are complete.
fn unfinished(failure: Option<Error>, wanted: &[WantedFile], kept: &Kept, known: Minor) -> Error {
    let failure = failure.unwrap_or_else(|| anyhow!("a download stopped")).context(FAILED);
    let answers: Vec<_> = wanted.iter().map(|file| (file, kept.get(file))).collect();
    let arrived = answers.iter().filter(|(_, it)| matches!(it, Some(Answer::Arrived(_)))).count();
    if arrived == 0 {
        return failure;
    }
    let lacking = answers.iter().filter(|(_, answer)| answer.is_none());
    let newest_lacking = lacking.map(|(file, _)| file.version.unwrap_or(known)).max();
    let sooner = newest_lacking.filter(|&version| version < known).map(|version| {
        format!(", or add `--since {}` to import the releases that are complete", version.next())
    });
    anyhow!(
        "{failure:#}\nWhat arrived ({arrived} of the files) is kept in {}. Run sync again to fetch the rest{}.",
        kept.folder.display(),
        sooner.unwrap_or_default()
    )
}

/// One batch, with warnings of what is missing. `end` is the first release that is not out.
fn collect<'a>(
    fetched: impl Iterator<Item = (&'a WantedFile, Fetched)>,
    base_url: &BaseUrl,
    end: Minor,
    oldest: Minor,
) -> Result<Batch> {
    let mut batch = Batch::default();
    let (mut gaps, mut unmarked, mut has_changelog) = (Vec::new(), 0, false);
    for (file, (answer, content)) in fetched {
        let is_changelog = file.format == Format::Changelog;
        has_changelog |= is_changelog && !matches!(answer, Answer::Missing);
        match answer {
            Answer::Arrived(file) => unmarked += usize::from(!file.is_whole),
            Answer::Unchanged => batch.unchanged_files += 1,
            Answer::Missing if is_changelog => {
                gaps.extend(file.version.filter(|&version| version < end || version == oldest));
            }
            Answer::Missing => {
                let urls: Vec<String> = file.paths.iter().map(|it| base_url.shown(it)).collect();
                let urls = urls.join(" or ");
                batch.warnings.push(format!("{urls}: not found (HTTP 404); going on without it"));
            }
        }
        batch.absorb(content);
    }
    gaps.sort_unstable();
    if let Some(&last) = gaps.last() {
        let url = base_url.shown(&files::changelog(last).paths[0]);
        // Asking only for a release that is not out yet is no fault of the mirror.
        if !has_changelog && (last < end || batch.files + batch.unchanged_files == 0) {
            bail!(
                "{FAILED}: {url}: not found (HTTP 404), and neither is any other changelog; a mirror must be laid out like {UPSTREAM}"
            );
        }
        let versions: Vec<String> = gaps.iter().map(Minor::to_string).collect();
        let versions = versions.join(", ");
        batch
            .warnings
            .push(format!("no changelog was found (HTTP 404) for {versions}, such as {url}"));
    }
    if unmarked > 0 {
        batch.warnings.push(format!(
            "the server declared no length for {unmarked} of the files, so they may be cut short: no name counts as removed for being absent from them, and the next sync fetches them again"
        ));
    }
    Ok(batch)
}
