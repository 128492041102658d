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
mod init;
mod inventory;
mod kustomize;
mod layout;
mod live;
mod request;
mod strays;

pub use checkout::{CheckedIn, Checkout};
pub use cluster::{Cluster, Fleet};
pub use config::{Config, FILE_NAME};
pub use goal::{Asked, Goal};
pub use init::first_config;
pub use layout::{read, scanner};
pub use request::Request;
