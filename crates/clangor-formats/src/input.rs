//! Buffered reading from any place in a file.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// The least that is asked of the source at a time.
const READ_AHEAD: usize = 16 * 1024;

/// Anything that a file can be read from.
pub(crate) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// The part of a file that was read last.
#[derive(Debug)]
pub(crate) struct Window {
    file_length: u64,
    start: u64,
    bytes: Vec<u8>,
}

impl Window {
    pub(crate) fn new(source: &mut impl Seek) -> io::Result<Self> {
        Ok(Self {
            file_length: source.seek(SeekFrom::End(0))?,
            start: 0,
            bytes: Vec::new(),
        })
    }

    pub(crate) fn on<'a>(&'a mut self, source: &'a mut dyn Source) -> Input<'a> {
        Input {
            source,
            window: self,
        }
    }
}

/// A file, read through a [`Window`].
pub(crate) struct Input<'a> {
    pub(crate) source: &'a mut dyn Source,
    window: &'a mut Window,
}

impl Input<'_> {
    pub(crate) fn length(&self) -> u64 {
        self.window.file_length
    }

    /// The `count` bytes at `offset`: fewer where the file ends first.
    pub(crate) fn at(&mut self, offset: u64, count: usize) -> io::Result<&[u8]> {
        let window = &mut *self.window;
        let left = window.file_length.saturating_sub(offset);
        let left = usize::try_from(left).unwrap_or(usize::MAX);
        let count = count.min(left);
        if count == 0 {
            return Ok(&[]);
        }
        let held_to = window.start + window.bytes.len() as u64;
        if offset < window.start || offset + count as u64 > held_to {
            // Taken out, so that a failed read leaves the window empty.
            let mut bytes = std::mem::take(&mut window.bytes);
            let kept = match (window.start..held_to).contains(&offset) {
                true => (held_to - offset) as usize,
                false => 0,
            };
            let unwanted = bytes.len() - kept;
            bytes.copy_within(unwanted.., 0);
            let size = count.max(kept + READ_AHEAD).min(left);
            bytes.reserve_exact(size.saturating_sub(bytes.len()));
            bytes.resize(size, 0);
            self.source.seek(SeekFrom::Start(offset + kept as u64))?;
            self.source.read_exact(&mut bytes[kept..])?;
            (window.start, window.bytes) = (offset, bytes);
        }
        Ok(&window.bytes[(offset - window.start) as usize..][..count])
    }

    /// The part of `bytes` that the file has.
    pub(crate) fn range(&mut self, bytes: &Range<u64>) -> io::Result<&[u8]> {
        self.at(bytes.start, (bytes.end - bytes.start) as usize)
    }

    /// Where `byte` first occurs within `bytes`.
    pub(crate) fn find(&mut self, mut bytes: Range<u64>, byte: u8) -> io::Result<Option<u64>> {
        const STRIDE: u64 = 1024;
        while bytes.start < bytes.end.min(self.length()) {
            let piece = self.range(&(bytes.start..bytes.end.min(bytes.start + STRIDE)))?;
            if let Some(at) = piece.iter().position(|other| *other == byte) {
                return Ok(Some(bytes.start + at as u64));
            }
            bytes.start += STRIDE;
        }
        Ok(None)
    }

    /// The `N` bytes at `offset`, if the file has them.
    pub(crate) fn array<const N: usize>(&mut self, offset: u64) -> io::Result<Option<[u8; N]>> {
        Ok(self.at(offset, N)?.first_chunk().copied())
    }
}

/// The `N` bytes at `at`, which the caller knows to be within `bytes`.
pub(crate) fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[at + index])
}
