//! gates.toml and declared versions, to clusters: each a target and the files that it reads.

mod assemble;
mod checkout;
mod cluster;
mod config;
mod configured;
mod declaration;
mod declared;
mod draft;
mod globs;
mod goal;
mod homes;
mod init;
mod inventory;
mod kustomize;
mod layout;
mod live;
mod nodes;
mod provider;
mod request;
mod standing;
mod strays;
mod words;

pub use checkout::{CheckedIn, Checkout};
pub use cluster::{Cluster, Fleet};
pub use config::{Config, FILE_NAME};
pub use goal::{Asked, Goal};
pub use init::{FirstConfig, first_config};
pub use layout::{read, scanner};
pub use request::Request;
