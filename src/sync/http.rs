//! One download, with its limits: time, size, redirects and retries.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail};
use chrono::{DateTime, Utc};
use flate2::read::MultiGzDecoder;
use ureq::http::{Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use super::proxy;
use crate::input::text::read_within;

const MAX_BYTES: u64 = 32 << 20;
const MAX_REDIRECTS: usize = 10;
const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A body may take this many times as long as the first byte.
const BODY_PATIENCE: u32 = 4;

pub struct Client(Agent);

pub enum Reply {
    Body(ResponseBody),
    NotModified,
    NotFound,
}

pub struct ResponseBody {
    pub bytes: Vec<u8>,
    pub etag: Option<String>,
    /// False when the server marked the end only by hanging up, as a cut would too.
    pub is_whole: bool,
}

/// A failure that may pass, so that asking again makes sense.
#[derive(Debug)]
enum PassingFailure {
    Busy { status: StatusCode, wait: Option<Duration> },
    Dropped,
}

impl std::fmt::Display for PassingFailure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Busy { status, .. } => write!(out, "HTTP {status}"),
            Self::Dropped => write!(out, "the connection dropped and the download was cut short"),
        }
    }
}

impl std::error::Error for PassingFailure {}

pub fn is_rate_limit(error: &Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(PassingFailure::Busy { status: StatusCode::TOO_MANY_REQUESTS, .. })
    )
}

impl Client {
    pub fn new(timeout: Duration) -> Self {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds quickly")]
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .user_agent(concat!("gates/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("gzip")
            .tls_config(tls.build())
            .timeout_connect(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_global(Some(timeout * BODY_PATIENCE))
            // Each address that a redirect leads to needs its own choice of proxy.
            .max_redirects(0)
            // A server may close an idle connection just as it is reused.
            .max_idle_connections(0);
        Self(config.build().into())
    }

    /// A body without a marked end is fetched until it has come the same twice.
    pub fn get(&self, url: &Url, etag: Option<&str>) -> Result<Reply> {
        let mut unconfirmed = None;
        let mut attempt = 0;
        loop {
            attempt += 1;
            let error = match self.follow(url, etag) {
                Ok(Reply::Body(ResponseBody { bytes, is_whole: false, .. }))
                    if unconfirmed.as_ref() != Some(&bytes) =>
                {
                    unconfirmed = Some(bytes);
                    if attempt < ATTEMPTS {
                        continue;
                    }
                    PassingFailure::Dropped.into()
                }
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            let pause = match error.downcast_ref() {
                None => return Err(error),
                Some(PassingFailure::Busy { wait: Some(wait), .. }) => *wait,
                Some(_) => FIRST_PAUSE * 2_u32.pow(attempt - 1),
            };
            if pause > LONGEST_PAUSE {
                let seconds = pause.as_secs();
                return Err(error.context(format!("asked to wait for {seconds} seconds")));
            } else if attempt == ATTEMPTS {
                return Err(error.context(format!("failed {ATTEMPTS} times in a row")));
            }
            std::thread::sleep(pause);
        }
    }

    fn follow(&self, url: &Url, etag: Option<&str>) -> Result<Reply> {
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send(&url, etag)?;
            match (response.status(), header_text(&response, header::LOCATION)) {
                (StatusCode::OK, _) => return content(response).map(Reply::Body),
                (StatusCode::NOT_MODIFIED, _) if etag.is_some() => return Ok(Reply::NotModified),
                (StatusCode::NOT_FOUND, _) => return Ok(Reply::NotFound),
                (status, Some(location)) if status.is_redirection() => {
                    url = redirected(&url, &location)?;
                }
                (status, _)
                    if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() =>
                {
                    let wait = header_text(&response, header::RETRY_AFTER)
                        .and_then(|text| retry_after(&text, Utc::now()));
                    bail!(PassingFailure::Busy { status, wait })
                }
                (status, _) => bail!("HTTP {status}"),
            }
        }
        bail!("redirected more than {MAX_REDIRECTS} times")
    }

    fn send(&self, url: &Url, etag: Option<&str>) -> Result<Response<Body>> {
        let (proxy, variable) = proxy::route(url)?.map(|it| (it.proxy, it.variable)).unzip();
        let mut request = self.0.get(url.as_str()).config().proxy(proxy).build();
        if let Some(etag) = etag {
            request = request.header(header::IF_NONE_MATCH, etag);
        }
        request.call().map_err(|error| match variable {
            Some(variable) => explain(error).context(format!("through the proxy in {variable}")),
            None => explain(error),
        })
    }
}

/// A relative location keeps the mirror's password, and another host does not get it.
fn redirected(from: &Url, location: &str) -> Result<Url> {
    let to = from.join(location).context("redirected to something that is no URL")?;
    if to.scheme() != "https" && to.scheme() != from.scheme() {
        bail!("redirected from {} to {}, which is not followed", from.scheme(), to.scheme());
    }
    Ok(to)
}

fn explain(error: ureq::Error) -> Error {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    match error {
        ureq::Error::Timeout(_) => {
            anyhow!("timed out waiting for the server; --timeout allows it longer")
        }
        ureq::Error::Io(cause)
            if matches!(
                cause.kind(),
                BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
            ) =>
        {
            PassingFailure::Dropped.into()
        }
        other if other.to_string().contains("UnknownIssuer") => anyhow!(
            "{other}; add the certificate's authority to the system's store, or on Linux name its file in SSL_CERT_FILE"
        ),
        other => other.into(),
    }
}

fn header_text(response: &Response<Body>, name: header::HeaderName) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.trim().to_owned())
}

/// `Retry-After` holds either seconds or a date.
fn retry_after(text: &str, now: DateTime<Utc>) -> Option<Duration> {
    let until = || {
        Some((DateTime::parse_from_rfc2822(text).ok()?.to_utc() - now).to_std().unwrap_or_default())
    };
    text.parse().ok().map(Duration::from_secs).or_else(until)
}

fn content(response: Response<Body>) -> Result<ResponseBody> {
    let says = |name: header::HeaderName, word: &str| {
        header_text(&response, name).is_some_and(|text| text.to_lowercase().contains(word))
    };
    let (etag, length) = (header_text(&response, header::ETAG), response.body().content_length());
    let is_packed = says(header::CONTENT_ENCODING, "gzip");
    let is_whole = length.is_some() || is_packed || says(header::TRANSFER_ENCODING, "chunked");
    let body = response.into_body().into_reader();
    let body: Box<dyn io::Read> =
        if is_packed { Box::new(MultiGzDecoder::new(body)) } else { Box::new(body) };
    // The limit is on what comes out of decompression.
    let bytes = read_within(body, length.unwrap_or(0), MAX_BYTES)
        .map_err(|error| explain(error.into()))?
        .with_context(|| {
            format!("larger than the limit of {} MiB for one download", MAX_BYTES >> 20)
        })?;
    Ok(ResponseBody { bytes, etag, is_whole })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2030-03-04T10:00:00Z".parse().unwrap();
        assert_eq!(retry_after("7", now), Some(Duration::from_secs(7)));
        assert_eq!(
            retry_after("Mon, 04 Mar 2030 10:00:30 GMT", now),
            Some(Duration::from_secs(30))
        );
        assert_eq!(retry_after("Mon, 04 Mar 2030 09:00:00 GMT", now), Some(Duration::ZERO));
        assert_eq!(retry_after("soon", now), None);
    }
}
