//! How much one file may grow while it is read. A few bytes can stand for gigabytes.

use std::cell::Cell;

pub struct Budget {
    /// Bytes that YAML aliases repeat.
    pub aliased: Allowance,
    /// Bytes out of gzip and tar.
    pub unpacked: Allowance,
}

pub struct Allowance {
    what: &'static str,
    mebibytes: usize,
    spent: Cell<usize>,
}

impl Default for Budget {
    fn default() -> Self {
        let allow = |what, mebibytes| Allowance { what, mebibytes, spent: Cell::new(0) };
        Self { aliased: allow("YAML aliases repeat", 2), unpacked: allow("it unpacks to", 64) }
    }
}

impl Allowance {
    pub fn left(&self) -> usize {
        (self.mebibytes << 20).saturating_sub(self.spent.get())
    }

    pub fn spend(&self, bytes: usize) -> Result<(), String> {
        let fits = bytes <= self.left();
        self.spent.set(self.spent.get().saturating_add(bytes));
        let complaint = || format!("{} more than the limit of {} MiB", self.what, self.mebibytes);
        fits.then_some(()).ok_or_else(complaint)
    }
}
