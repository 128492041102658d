//! From offsets in a derived text to offsets in its source.

pub struct Offsets {
    /// Where each stretch that was copied unchanged starts: (in the derived text, in the source). A
    /// CRLF file has one for each line, so they are kept small.
    stretches: Vec<(u32, u32)>,
    end: usize,
}

impl Offsets {
    pub fn new(end: usize) -> Self {
        Self { stretches: Vec::new(), end }
    }

    pub fn reserve(&mut self, marks: usize) {
        self.stretches.reserve_exact(marks);
    }

    pub fn mark(&mut self, inner: usize, outer: usize) {
        let (inner, outer) = (inner as u32, outer as u32);
        match self.stretches.last_mut() {
            Some(last) if last.0 == inner => last.1 = outer,
            Some(last) if last.1 + inner == outer + last.0 => {}
            _ => self.stretches.push((inner, outer)),
        }
    }

    pub fn outer(&self, offset: usize) -> usize {
        let after = self.stretches.partition_point(|&(inner, _)| inner as usize <= offset);
        let (inner, outer) = after.checked_sub(1).map_or((0, 0), |index| self.stretches[index]);
        (outer as usize + offset - inner as usize).min(self.end.saturating_sub(1))
    }
}
