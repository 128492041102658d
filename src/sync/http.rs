//! One download, with its limits: time, size and retries.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, Utc};
use ureq::http::{Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::input::text::read_within;

const MAX_BYTES: u64 = 32 << 20;
const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A body may take this many times as long as the first byte.
const BODY_PATIENCE: u32 = 4;

pub struct Client(Agent);

pub enum Reply {
    Body { bytes: Vec<u8>, etag: Option<String> },
    NotModified,
    NotFound,
}

impl Client {
    /// Proxy variables are read from the environment.
    pub fn new(timeout: Duration) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .user_agent(concat!("gates/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_connect(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_global(Some(timeout * BODY_PATIENCE))
            // A server may close an idle connection just as it is reused.
            .max_idle_connections(0);
        Self(config.build().into())
    }

    pub fn get(&self, url: &str, etag: Option<&str>) -> Result<Reply> {
        let mut attempt = 1;
        loop {
            let request = etag
                .into_iter()
                .fold(self.0.get(url), |request, etag| request.header(header::IF_NONE_MATCH, etag));
            let response = request.call().map_err(|error| match error {
                ureq::Error::Timeout(_) => {
                    anyhow::anyhow!("timed out waiting for the server; --timeout allows it longer")
                }
                other => other.into(),
            })?;
            match response.status() {
                StatusCode::OK => return body(response),
                StatusCode::NOT_MODIFIED if etag.is_some() => return Ok(Reply::NotModified),
                StatusCode::NOT_FOUND => return Ok(Reply::NotFound),
                status if status != StatusCode::TOO_MANY_REQUESTS && !status.is_server_error() => {
                    bail!("HTTP {status}")
                }
                status if attempt == ATTEMPTS => bail!("HTTP {status}, {ATTEMPTS} times in a row"),
                status => {
                    let asked = header_text(&response, header::RETRY_AFTER)
                        .and_then(|text| retry_after(&text, Utc::now()));
                    let pause = asked.unwrap_or(FIRST_PAUSE * 2_u32.pow(attempt - 1));
                    if pause > LONGEST_PAUSE {
                        bail!(
                            "HTTP {status}, and the server asks for a wait of {} seconds; try again then",
                            pause.as_secs()
                        );
                    }
                    std::thread::sleep(pause);
                }
            }
            attempt += 1;
        }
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

fn body(response: Response<Body>) -> Result<Reply> {
    let etag = header_text(&response, header::ETAG);
    let announced = response.body().content_length().unwrap_or(0);
    // The limit is on what comes out of decompression.
    let bytes = read_within(response.into_body().into_reader(), announced, MAX_BYTES)
        .context("the download was cut short")?
        .with_context(|| {
            format!("larger than the limit of {} MiB for one download", MAX_BYTES >> 20)
        })?;
    Ok(Reply::Body { bytes, etag })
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
