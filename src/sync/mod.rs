//! Downloads upstream's changelogs, lists and schedule. No other code uses the network.

mod download;
mod fetch;
mod files;
mod http;
mod kept;
mod parse;
mod proxy;

pub use download::{SyncRequest, UPSTREAM, sync};
pub use fetch::BaseUrl;
