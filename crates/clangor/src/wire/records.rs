//! A file is eight bytes that say what it is, a version of four, and records. A record is a kind of one byte, a length of
//! eight, that many bytes, and the CRC-32 of all those. These numbers are little-endian.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use crc32fast::Hasher;

const HEADER: u64 = 12;
/// No format will have more versions than this, so a higher number is damage.
const LAST_VERSION: u32 = 255;
/// A record's kind and length, and its checksum.
pub(super) const HEAD: usize = 9;
pub(super) const TAIL: usize = 4;

/// One kind of file.
pub(crate) struct Format {
    pub magic: [u8; 8],
    /// The newest that can be read, which is the one that is written.
    pub version: u32,
    /// What messages call such a file.
    pub noun: &'static str,
}

impl Format {
    /// Whether a file begins as one of this kind does.
    pub fn is_of(&self, file: &mut (impl Read + ?Sized)) -> bool {
        let mut magic = [0; 8];
        file.read_exact(&mut magic).is_ok() && magic == self.magic
    }
}

pub(crate) struct RecordWriter<W> {
    out: W,
    position: u64,
}

pub(super) fn head(kind: u8, length: u64) -> [u8; HEAD] {
    let mut head = [kind; HEAD];
    head[1..].copy_from_slice(&length.to_le_bytes());
    head
}

impl<W: Write> RecordWriter<W> {
    pub fn new(mut out: W, format: &Format) -> io::Result<Self> {
        out.write_all(&format.magic)?;
        out.write_all(&format.version.to_le_bytes())?;
        Ok(Self {
            out,
            position: HEADER,
        })
    }

    pub fn write(&mut self, kind: u8, bytes: &[u8]) -> io::Result<()> {
        let (head, mut sum) = (head(kind, bytes.len() as u64), Hasher::new());
        for piece in [&head, bytes] {
            sum.update(piece);
            self.out.write_all(piece)?;
        }
        self.position += (HEAD + bytes.len() + TAIL) as u64;
        self.out.write_all(&sum.finalize().to_le_bytes())
    }

    /// The byte at which the next record will begin.
    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Why there is no next record, in a file that does not simply end.
#[derive(Debug)]
pub(crate) enum Fault {
    Cut,
    /// The byte at which the record begins.
    Damaged(u64),
    Io(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Cut,
            _ => Self::Io(error),
        }
    }
}

pub(crate) struct RecordReader<R> {
    input: BufReader<R>,
    position: u64,
    length: u64,
}

impl<R: Read + Seek> RecordReader<R> {
    /// Reads the header, or says in words why the file cannot be read.
    pub fn new(mut input: R, format: &Format) -> Result<Self, String> {
        let Format {
            magic,
            version,
            noun,
        } = format;
        let mut header = Vec::new();
        let length = input.seek(SeekFrom::End(0)).and_then(|length| {
            input.rewind()?;
            input
                .by_ref()
                .take(HEADER)
                .read_to_end(&mut header)
                .map(|_| length)
        });
        let length = length.map_err(|error| error.to_string())?;
        let Some(Ok(found)) = header.strip_prefix(magic).map(<[u8; 4]>::try_from) else {
            return Err(if header.is_empty() {
                "it is empty".into()
            } else {
                format!("it is not a {noun}")
            });
        };
        match u32::from_le_bytes(found) {
            found if !(1..=LAST_VERSION).contains(&found) => {
                Err(format!("it is damaged: its version reads {found}"))
            }
            found if found > *version => Err(format!(
                "it is from a newer version of Clangor: it is a {noun} of format {found}, and this version reads up to {version}"
            )),
            _ => Ok(Self {
                input: BufReader::new(input),
                position: HEADER,
                length,
            }),
        }
    }

    /// Of the whole file.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Goes back to the first record.
    pub fn rewind(&mut self) -> io::Result<()> {
        self.go_to(HEADER)
    }

    /// Goes to the record that begins at this byte.
    pub fn go_to(&mut self, position: u64) -> io::Result<()> {
        self.position = self.input.seek(SeekFrom::Start(position))?;
        Ok(())
    }

    /// Checks the next record, and gives its kind and the byte at which it begins. `bytes` gets its contents if its
    /// kind `is_wanted`.
    pub fn next(
        &mut self,
        is_wanted: impl Fn(u8) -> bool,
        bytes: &mut Vec<u8>,
    ) -> Result<Option<(u8, u64)>, Fault> {
        if self.position == self.length {
            return Ok(None);
        }
        let (mut head, mut tail, mut sum) = ([0; HEAD], [0; TAIL], Hasher::new());
        self.input.read_exact(&mut head)?;
        sum.update(&head);
        let [kind, length @ ..] = head;
        let start = self.position.saturating_add(HEAD as u64);
        let end = start.saturating_add(u64::from_le_bytes(length));
        if end.saturating_add(TAIL as u64) > self.length {
            return Err(Fault::Cut);
        }
        let (step, mut left) = (
            if is_wanted(kind) { u64::MAX } else { 1 << 16 },
            end - start,
        );
        bytes.clear();
        while left > 0 {
            bytes.resize(left.min(step) as usize, 0);
            self.input.read_exact(bytes)?;
            sum.update(bytes);
            left -= bytes.len() as u64;
        }
        self.input.read_exact(&mut tail)?;
        if sum.finalize() != u32::from_le_bytes(tail) {
            return Err(Fault::Damaged(self.position));
        }
        let at = std::mem::replace(&mut self.position, end + TAIL as u64);
        Ok(Some((kind, at)))
    }
}
