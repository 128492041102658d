//! Texts that are left on disk, to keep a large repository out of memory.

use std::fs;

use crate::input::walk::Entry;
use crate::scan::{ScannedFile, Scanner, find_files, scan_file};

const SCRIPT: &str = "kubelet --feature-gates=Old=true\n";

fn scanned(scanner: &Scanner) -> (tempfile::NamedTempFile, ScannedFile) {
    let file = tempfile::Builder::new().suffix(".sh").tempfile().unwrap();
    fs::write(&file, SCRIPT).unwrap();
    let listing = find_files(&[file.path().to_owned()], |_: &Entry| false).unwrap();
    let mut scan = scan_file(&listing.files[0], scanner, |_| ()).unwrap();
    (file, scan.files.remove(0))
}

#[test]
fn once_memory_is_full_a_text_is_read_again_and_must_be_unchanged() {
    let scanner = Scanner::new(&[]);
    let (early_file, early) = scanned(&scanner);
    assert!(!scanner.has_room_for(1 << 30));
    let (late_file, late) = scanned(&scanner);
    assert_eq!(late.content().unwrap().text, SCRIPT);

    for file in [&early_file, &late_file] {
        fs::write(file, SCRIPT.replace("Old", "New")).unwrap();
    }
    assert_eq!(early.content().unwrap().text, SCRIPT);
    let error = format!("{:#}", late.content().unwrap_err());
    assert!(error.contains(&late.path) && error.contains("changed while"), "{error}");
}
