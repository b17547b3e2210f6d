//! One of several strands of bytes that take turns, a run each, to make a row.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use crate::input::Source;

/// Where one strand's bytes are among them all. A last row that is not full is shared out equally.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weave {
    pub strand: u64,
    /// At least 1.
    pub strands: u64,
    /// The bytes in a run; at least 1.
    pub run: u64,
    /// The bytes of all the strands, as the header gives it.
    pub total: u64,
}

impl Weave {
    pub fn strand_bytes(&self) -> u64 {
        self.total / self.strands
    }

    /// Where the strand's byte at `offset` is, and how many from there on are its own.
    fn locate(&self, offset: u64) -> (u64, u64) {
        let within = offset % self.run;
        let before = offset - within;
        let run = self.run.min(self.strand_bytes() - before);
        (
            before * self.strands + self.strand * run + within,
            run - within,
        )
    }

    /// How many of the strand's bytes are among the first `present` of all.
    pub fn bytes_within(&self, present: u64) -> u64 {
        let rows = present.min(self.total) / (self.run * self.strands);
        let before = rows * self.run;
        if before >= self.strand_bytes() {
            return self.strand_bytes();
        }
        let (start, run) = self.locate(before);
        before + present.saturating_sub(start).min(run)
    }
}

/// A strand, or a strand of a strand, as a file of its own.
pub(super) struct Strand<'a> {
    pub source: &'a mut dyn Source,
    /// From the outside in.
    pub weaves: &'a [Weave],
    /// The bytes of it that the source has.
    pub length: u64,
    pub position: u64,
}

impl Read for Strand<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut offset, mut count) = (self.position, self.length.saturating_sub(self.position));
        if count == 0 {
            return Ok(0);
        }
        for weave in self.weaves.iter().rev() {
            let (outer, run) = weave.locate(offset);
            (offset, count) = (outer, count.min(run));
        }
        self.source.seek(SeekFrom::Start(offset))?;
        let read = Read::take(&mut *self.source, count).read(buffer)?;
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Strand<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
