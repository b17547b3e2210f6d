//! Finds a WAV file's chunks, whatever their order, padding or stated lengths.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use crate::codec::pcm::ByteOrder;
use crate::container::read_at;

const FILE_HEADER: u64 = 12;
const CHUNK_HEADER: u64 = 8;

/// The most that is read of any chunk but the audio: room for the longest ADPCM table.
const LONGEST_BODY: u64 = 2048;

/// Fewer stray bytes than this after the audio are taken for padding to a disk sector.
const SECTOR: u64 = 4096;

/// The start of a chunk's body. Each getter gives `None` past its end.
pub(super) struct Chunk {
    /// Where the body is in the file.
    pub(super) offset: u64,
    pub(super) order: ByteOrder,
    body: Vec<u8>,
}

impl Chunk {
    pub(super) fn bytes<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.body.get(at..)?.first_chunk().copied()
    }

    pub(super) fn u16(&self, at: usize) -> Option<u16> {
        Some(u16::from_le_bytes(self.order.to_little(self.bytes(at)?)))
    }

    pub(super) fn u32(&self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes(self.order.to_little(self.bytes(at)?)))
    }
}

/// The first of each kind of chunk that matters.
#[derive(Default)]
pub(super) struct Chunks {
    pub(super) format: Option<Chunk>,
    pub(super) fact: Option<Chunk>,
    pub(super) sampler: Option<Chunk>,
    /// Where the audio is. All of it is within the file.
    pub(super) data: Option<Range<u64>>,
    pub(super) file_length: u64,
    sizes_64: Option<Chunk>,
}

impl Chunks {
    /// Walks the file whose RIFF header is at `start`, to its real end.
    pub(super) fn find(
        source: &mut (impl Read + Seek),
        start: u64,
        warnings: &mut Vec<String>,
    ) -> io::Result<Self> {
        let length = source.seek(SeekFrom::End(0))?;
        let order = match read_at(source, start, 4)?.as_slice() {
            b"RIFX" => ByteOrder::Big,
            _ => ByteOrder::Little,
        };
        let mut file = File {
            source,
            order,
            length,
        };
        let riff_end = file.header(start)?.map_or(length, |riff| riff.end());
        let mut chunks = Self {
            file_length: length,
            ..Self::default()
        };

        let mut next = file.header(start + FILE_HEADER)?;
        while let Some(mut header) = next {
            let slot = match &header.id {
                b"fmt " => Some(&mut chunks.format),
                b"fact" => Some(&mut chunks.fact),
                b"smpl" => Some(&mut chunks.sampler),
                b"ds64" => Some(&mut chunks.sizes_64),
                _ => None,
            };
            if let Some(slot @ None) = slot {
                *slot = Some(file.chunk(header.body, header.size.min(LONGEST_BODY))?);
            } else if &header.id == b"data" && chunks.data.as_ref().is_none_or(Range::is_empty) {
                if header.size == u64::from(u32::MAX)
                    && let Some(size) = chunks.sizes_64.as_ref().and_then(|sizes| sizes.bytes(8))
                {
                    header.size = u64::from_le_bytes(size);
                }
                header.size = file.audio_size(header, riff_end, warnings)?;
                chunks.data = Some(header.body..header.end());
            }
            next = file.after(header)?;
            if next.is_none() && (chunks.format.is_none() || chunks.data.is_none()) {
                next = file.search(header, &chunks, warnings)?;
            }
        }
        Ok(chunks)
    }
}

#[derive(Clone, Copy)]
struct Header {
    id: [u8; 4],
    /// Where the body begins.
    body: u64,
    size: u64,
}

impl Header {
    fn end(self) -> u64 {
        self.body.saturating_add(self.size)
    }

    fn is_well_known(self) -> bool {
        matches!(
            &self.id,
            b"fmt " | b"data" | b"fact" | b"smpl" | b"LIST" | b"cue "
        )
    }
}

struct File<'a, R> {
    source: &'a mut R,
    order: ByteOrder,
    length: u64,
}

impl<R: Read + Seek> File<'_, R> {
    fn chunk(&mut self, offset: u64, size: u64) -> io::Result<Chunk> {
        let body = read_at(self.source, offset, size)?;
        Ok(Chunk {
            offset,
            order: self.order,
            body,
        })
    }

    /// The eight bytes at `offset` as a header, if the file has them.
    fn header(&mut self, offset: u64) -> io::Result<Option<Header>> {
        if offset >= self.length {
            return Ok(None);
        }
        let bytes = self.chunk(offset, CHUNK_HEADER)?;
        Ok(bytes.bytes(0).zip(bytes.u32(4)).map(|(id, size)| Header {
            id,
            body: offset + CHUNK_HEADER,
            size: size.into(),
        }))
    }

    /// The chunk that follows `header`'s, if what is there looks like one.
    fn after(&mut self, header: Header) -> io::Result<Option<Header>> {
        // A chunk of odd length should be followed by a byte of padding, but often is not.
        let end = header.end();
        let unpadded = self.header(end)?;
        let padded = match header.size % 2 {
            0 => None,
            _ => self.header(end.saturating_add(1))?,
        };
        let plausible = |next: &Header| {
            let printable = next.id.iter().all(|byte| (b' '..=b'~').contains(byte));
            next.is_well_known() || (printable && next.end() <= self.length)
        };
        let candidates = [unpadded, padded].into_iter().flatten().filter(plausible);
        Ok(candidates.max_by_key(|next| next.is_well_known()))
    }

    /// Looks a little way past the start of a chunk whose length led nowhere, for one still needed.
    fn search(
        &mut self,
        lost_at: Header,
        found: &Chunks,
        warnings: &mut Vec<String>,
    ) -> io::Result<Option<Header>> {
        const REACH: u64 = 64 * 1024;
        let wanted = if found.format.is_none() {
            b"fmt "
        } else {
            b"data"
        };
        let bytes = read_at(self.source, lost_at.body, REACH)?;
        let Some(at) = bytes.windows(4).position(|id| id == wanted) else {
            return Ok(None);
        };
        let (name, offset) = (lost_at.id.escape_ascii(), lost_at.body - CHUNK_HEADER);
        warnings.push(format!(
            "the `{name}` chunk at byte {offset} has the wrong length"
        ));
        self.header(lost_at.body + at as u64)
    }

    /// How many bytes of audio the `data` chunk really has.
    fn audio_size(
        &mut self,
        data: Header,
        riff_end: u64,
        warnings: &mut Vec<String>,
    ) -> io::Result<u64> {
        let (stated, present) = (data.size, self.length.saturating_sub(data.body));
        if stated > present {
            // A program that writes to a pipe cannot know the length, and gives one near a limit.
            let unknown = matches!(stated, 0x7FFF_0000..=0x8000_0000 | 0xFFFF_0000..=0xFFFF_FFFF);
            if !unknown {
                warnings.push(format!(
                    "the file is cut off: it has {present} of its {stated} bytes of audio"
                ));
            }
            return Ok(present);
        }
        if stated == present || self.after(data)?.is_some() {
            return Ok(stated);
        }
        // A recorder that is interrupted leaves the lengths that it last wrote: zero, or those of
        // a shorter file that ended with the audio.
        let tail = read_at(self.source, data.end(), 3)?;
        let tagged = matches!(tail.as_slice(), b"ID3" | b"TAG" | b"APE");
        let stale = riff_end <= data.end() + 1 && present - stated >= SECTOR && !tagged;
        if stated == 0 || stale {
            warnings.push(format!(
                "the header gives {stated} bytes of audio but {present} follow; all are used"
            ));
            return Ok(present);
        }
        Ok(stated)
    }
}
