//! Which of the files under some paths are scanned, and an account of the others.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::input::git::{self, IgnoreRules, Status};
use crate::input::text::label;
use crate::input::walk::{Choice, Entry, walk};
use crate::model::Skipped;

/// Binary formats that hold no configuration. Archives and SVG can, so they are not here.
const MEDIA: &str = "png jpg jpeg gif webp avif heic bmp tif tiff ico icns psd xcf ai eps \
    mp3 mp4 m4a m4v mov avi mkv webm wav ogg flac swf ttf ttc otf woff woff2 eot \
    pdf doc docx xls xlsx ppt pptx odt ods odp graffle sketch \
    exe dll so dylib o a class pyc wasm mo ds_store";

const UNTRACEABLE: &str =
    ".gitignore matches it, and `git ls-files` failed, so it may be tracked all the same";

pub struct Listing {
    pub files: Vec<Entry>,
    /// What might have held a usage.
    pub skipped: Vec<Skipped>,
    pub passed_over: PassedOver,
}

/// What was left alone on purpose, and is only counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PassedOver {
    /// Untracked, and matched by a `.gitignore`.
    pub ignored_files: usize,
    pub ignored_folders: usize,
    /// Images, fonts, recordings, office documents and compiled code.
    pub media_files: usize,
}

impl std::ops::AddAssign for PassedOver {
    fn add_assign(&mut self, other: Self) {
        self.ignored_files += other.ignored_files;
        self.ignored_folders += other.ignored_folders;
        self.media_files += other.media_files;
    }
}

/// `is_excluded` is asked of what the folders hold, and not of the paths themselves.
pub fn find_files(paths: &[PathBuf], is_excluded: impl Fn(&Entry) -> bool) -> Result<Listing> {
    let (mut rules, mut passed_over) = (IgnoreRules::default(), PassedOver::default());
    let mut found = walk(paths, |entry| {
        if !entry.named && is_excluded(entry) {
            return Choice::Leave;
        }
        let count = match rules.status(entry) {
            Status::Ignored if entry.is_folder => &mut passed_over.ignored_folders,
            Status::Ignored => &mut passed_over.ignored_files,
            _ if !entry.is_folder && is_media(&entry.path) => &mut passed_over.media_files,
            Status::Unknown => return Choice::Skip(UNTRACEABLE.to_owned()),
            Status::Wanted => return Choice::Take,
        };
        *count += 1;
        Choice::Leave
    })?;
    let submodules = found.empty_folders.iter().filter(|folder| git::is_submodule(&folder.real));
    found.skipped.extend(submodules.map(|folder| Skipped {
        path: label(&folder.path),
        reason: "an empty submodule; run `git submodule update --init`".to_owned(),
    }));
    Ok(Listing { files: found.files, skipped: found.skipped, passed_over })
}

pub fn is_media(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| MEDIA.split(' ').any(|known| ending.eq_ignore_ascii_case(known)))
}
