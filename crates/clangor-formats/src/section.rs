//! Part of a file, as a file of its own.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;

/// A range of another source's bytes, so that a file in an archive can be decoded in place.
#[derive(Clone, Debug)]
pub struct Section<R> {
    source: R,
    start: u64,
    length: u64,
    position: u64,
}

impl<R: Read + Seek> Section<R> {
    /// The part of `bytes` that `source` has.
    ///
    /// # Errors
    ///
    /// Fails if the source does.
    pub fn new(mut source: R, bytes: Range<u64>) -> io::Result<Self> {
        let end = source.seek(SeekFrom::End(0))?.min(bytes.end);
        Ok(Self {
            source,
            start: bytes.start,
            length: end.saturating_sub(bytes.start),
            position: 0,
        })
    }
}

impl<R: Read + Seek> Read for Section<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.length.saturating_sub(self.position);
        if left == 0 {
            return Ok(0);
        }
        self.source
            .seek(SeekFrom::Start(self.start + self.position))?;
        let count = self.source.by_ref().take(left).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<R> Seek for Section<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        let outside = || io::Error::new(ErrorKind::InvalidInput, "the position is out of range");
        self.position = position.ok_or_else(outside)?;
        Ok(self.position)
    }
}
