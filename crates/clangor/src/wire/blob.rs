//! A blob is a run of records, all full but the last. So any of its bytes can be found at once, and checked without
//! reading the rest.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use crc32fast::Hasher;

use super::records::{HEAD, TAIL, head};
use super::{RecordWriter, wire_struct};

const KIND: u8 = b'B';
/// The bytes in a full record. Each open stream holds one.
const PIECE: u64 = 16 * 1024;
const STRIDE: u64 = PIECE + (HEAD + TAIL) as u64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Blob {
    /// Where its first record begins.
    start: u64,
    length: u64,
    /// The CRC-32 of all of it, which tells it from what another build has in its place.
    sum: u32,
}

wire_struct!(Blob { start, length, sum });

impl Blob {
    /// Copies `length` bytes. The inner error is the source's, and leaves the file whole.
    pub fn write(
        mut source: impl Read,
        length: u64,
        out: &mut RecordWriter<impl Write>,
    ) -> io::Result<io::Result<Self>> {
        let (start, mut sum, mut piece) = (out.position(), Hasher::new(), Vec::new());
        for done in (0..length).step_by(PIECE as usize) {
            piece.resize(PIECE.min(length - done) as usize, 0);
            if let Err(cause) = source.read_exact(&mut piece) {
                return Ok(Err(cause));
            }
            sum.update(&piece);
            out.write(KIND, &piece)?;
        }
        let sum = sum.finalize();
        Ok(Ok(Self { start, length, sum }))
    }

    /// Its bytes, as if they were a file of their own.
    pub fn open<R: Read + Seek>(self, file: R) -> impl Read + Seek {
        Reader {
            file,
            blob: self,
            position: 0,
            held: None,
            record: Vec::new(),
        }
    }
}

struct Reader<R> {
    file: R,
    blob: Blob,
    position: u64,
    /// The number of the piece that `record` holds, which has been checked.
    held: Option<u64>,
    record: Vec<u8>,
}

impl<R: Read + Seek> Reader<R> {
    fn fetch(&mut self, piece: u64) -> io::Result<()> {
        let at = self.blob.start.saturating_add(piece.saturating_mul(STRIDE));
        let length = PIECE.min(self.blob.length - piece * PIECE);
        // Not `UnexpectedEof`, which a decoder would take for the end of its audio.
        let damage = || {
            io::Error::other(format!(
                "its file is damaged at byte {at}, or has changed since it was loaded"
            ))
        };
        self.held = None;
        self.record.resize(HEAD + length as usize + TAIL, 0);
        self.file.seek(SeekFrom::Start(at))?;
        match self.file.read_exact(&mut self.record) {
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => return Err(damage()),
            other => other?,
        }
        let (summed, sum) = self.record.split_at(self.record.len() - TAIL);
        if !summed.starts_with(&head(KIND, length)) || sum != crc32fast::hash(summed).to_le_bytes()
        {
            return Err(damage());
        }
        self.held = Some(piece);
        Ok(())
    }
}

impl<R: Read + Seek> Read for Reader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.blob.length {
            return Ok(0);
        }
        let (piece, offset) = (self.position / PIECE, (self.position % PIECE) as usize);
        if self.held != Some(piece) {
            self.fetch(piece)?;
        }
        let count = (&self.record[HEAD + offset..self.record.len() - TAIL]).read(out)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<R> Seek for Reader<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.blob.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
