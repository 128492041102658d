//! Bytes to a scan: unpacks them, decodes them, and moves each place back to them.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context as _, Result};

use super::budget::Budget;
use super::chart::{Charts, Files};
use super::installer::{INSTALLERS, Installers};
use super::names::KnownNames;
use super::owner::Owners;
use super::owner::context::Context;
use super::scanned::Scan;
use super::syntax::archive;
use super::variables::Link;
use crate::input::text::{self, Decoded};
use crate::input::walk::{Choice, walk};
use crate::model::{ObjectFields, Project, Subject};

/// The texts of the files with usages stay in memory until they add up to this many bytes.
const MOST_TEXT_KEPT: usize = 16 << 20;

/// Finds usages, for no one project and no version.
pub struct Scanner {
    owners: Owners,
    names: KnownNames,
    pub(super) installers: &'static Installers,
    charts: Charts,
    text_kept: AtomicUsize,
}

impl Scanner {
    /// Takes every project of the run, with the names that it has ever had.
    pub fn new(projects: &[(&Project, &[Subject])]) -> Self {
        Self {
            owners: Owners::new(projects.iter().map(|(project, _)| *project)),
            names: KnownNames::new(projects.iter().flat_map(|(_, subjects)| *subjects)),
            installers: &INSTALLERS,
            charts: Charts::default(),
            text_kept: AtomicUsize::new(0),
        }
    }

    /// Also finds these fields in manifests.
    pub fn with_objects(mut self, objects: Arc<ObjectFields>) -> Self {
        self.names.objects = objects;
        self
    }

    /// Counts a text as kept, and says whether it still fits.
    pub(super) fn has_room_for(&self, bytes: usize) -> bool {
        self.text_kept.fetch_add(bytes, Ordering::Relaxed) + bytes <= MOST_TEXT_KEPT
    }

    /// Scans one text. The path hints at its syntax and at whose it is, and leads to the values of
    /// a chart. It fails only when the text passes a limit.
    pub fn text(&self, path: &str, decoded: Decoded) -> Result<Scan> {
        self.text_with(path, decoded, &[])
    }

    /// Also reads the assignments to variables that other files pass to a program.
    pub(super) fn text_with(&self, path: &str, decoded: Decoded, links: &[Link]) -> Result<Scan> {
        self.scan(
            path,
            decoded,
            links,
            &Budget::default(),
            &Files { load: &load_file, list: &list_folder },
        )
    }

    /// Scans the files in gzip or tar, each as `path!/member`.
    pub fn archive(&self, path: &str, bytes: Vec<u8>) -> Result<Scan> {
        let (budget, mut scan) = (Budget::default(), Scan::default());
        let members = archive::unpack(bytes, &budget)?;
        let path_of = |member: &archive::Member| format!("{path}{}", member.path);
        let load = |wanted: &str| {
            let member = members.iter().find(|it| path_of(it) == wanted);
            member.map_or_else(|| load_file(wanted), |it| text::decode(it.bytes.clone()).ok())
        };
        let list = |folder: &str| {
            members.iter().map(path_of).filter(|it| it.starts_with(folder)).collect()
        };
        let files = Files { load: &load, list: &list };
        for member in &members {
            let path = path_of(member);
            match Decoded::new(member.bytes.clone()) {
                Ok(Decoded { text, .. }) => {
                    let decoded = Decoded { text, is_utf8: false };
                    scan.extend(
                        self.scan(&path, decoded, &[], &budget, &files)
                            .with_context(|| path.clone())?,
                    );
                }
                Err(_) if super::listing::is_media(Path::new(&path)) => {
                    scan.passed_over.media_files += 1
                }
                Err(error) => scan.skip(&path, format!("{error:#}")),
            }
        }
        Ok(scan)
    }

    fn scan(
        &self,
        path: &str,
        decoded: Decoded,
        links: &[Link],
        budget: &Budget,
        files: &Files,
    ) -> Result<Scan> {
        let (plain, offsets) = text::plain(&decoded.text);
        let context = Context::new(&self.owners, &self.names, budget, self.installers, path);
        let usages =
            super::text::scan(path, &plain, links, context, &|| self.charts.values(path, files));
        let usages =
            self.charts.apply(path, &plain, usages, files).relocated(|at| offsets.outer(at));
        // For a CRLF file these are larger than the text, and the index of its lines comes next.
        drop((plain, offsets));
        Scan::of(path, decoded, usages)
    }
}

fn load_file(path: &str) -> Option<String> {
    text::load(Some(Path::new(path)).filter(|it| it.is_file())?).ok()
}

fn list_folder(folder: &str) -> Vec<String> {
    let found = walk(&[folder.into()], |_| Choice::Take).unwrap_or_default();
    found.files.iter().map(|file| text::label(&file.path)).collect()
}
