//! Decoding any supported file, piece by piece or whole.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use crate::codec::Track;
use crate::container::{self, Container};
use crate::{Audio, Error, Info, Samples, wav};

/// Roughly how many bytes of the file are read and decoded at a time.
const BATCH_BYTES: u64 = 16 * 1024;

/// Decodes a whole file, which is recognised by its content.
///
/// # Errors
///
/// Fails if the file is malformed, is of an unsupported kind, holds no audio, or will not fit in
/// memory. Lesser faults become [`Audio::warnings`].
pub fn decode(bytes: &[u8]) -> Result<Audio, Error> {
    Decoder::new(Cursor::new(bytes))?.read_all()
}

/// Decodes a file piece by piece, in memory that does not depend on the file's length.
///
/// It reads in batches of its own, so the source needs no buffering. Any sequence of reads and
/// seeks gives the same samples as [`decode`].
#[derive(Debug)]
pub struct Decoder<R> {
    source: R,
    info: Info,
    track: Track,
    warnings: Vec<String>,
    warned_of_damage: bool,
    position: u64,
    bytes: Vec<u8>,
    batch: Samples,
    /// The frames that `batch` holds.
    batch_frames: Range<u64>,
}

impl<R: Read + Seek> Decoder<R> {
    /// Reads the headers of the file that is the whole of `source`.
    ///
    /// # Errors
    ///
    /// Fails if the file is malformed, is of an unsupported kind, holds no audio, or cannot be read.
    pub fn new(mut source: R) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let (info, track) = match container::identify(&mut source)? {
            Container::Wav { start } => wav::open(&mut source, start, &mut warnings)?,
        };
        Ok(Self {
            source,
            info,
            batch: track.codec.empty_samples(),
            track,
            warnings,
            warned_of_damage: false,
            position: 0,
            bytes: Vec::new(),
            batch_frames: 0..0,
        })
    }

    /// What the file holds.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// What has been found wrong with the file so far, and what was done about it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The frame that the next read begins with.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Makes the next read begin with exactly `frame`, or at the end if that is past it.
    pub fn seek(&mut self, frame: u64) {
        self.position = frame.min(self.info.frames);
    }

    /// Appends up to `frames` frames to `out`, converted to its kind of sample, and returns how
    /// many. It returns fewer only at the end of the audio.
    ///
    /// # Errors
    ///
    /// Fails if the source does. The frames before [`position`](Self::position) are then in `out`,
    /// and the read may be tried again.
    pub fn read(&mut self, frames: usize, out: &mut Samples) -> Result<usize, Error> {
        let start = self.position;
        let end = start.saturating_add(frames as u64).min(self.info.frames);
        let channels = usize::from(self.info.channels);
        while self.position < end {
            if !self.batch_frames.contains(&self.position) {
                self.load_batch()?;
            }
            let stop = end.min(self.batch_frames.end);
            let index = |frame: u64| (frame - self.batch_frames.start) as usize * channels;
            out.append(&self.batch, index(self.position)..index(stop));
            self.position = stop;
        }
        Ok((end - start) as usize)
    }

    /// Decodes the whole file, wherever the position is.
    ///
    /// # Errors
    ///
    /// Fails if the source does, or if the audio will not fit in memory.
    pub fn read_all(mut self) -> Result<Audio, Error> {
        let mut samples = self.track.codec.empty_samples();
        samples.reserve(self.info.frames.saturating_mul(self.info.channels.into()))?;
        self.seek(0);
        self.read(usize::MAX, &mut samples)?;
        Ok(Audio {
            rate: self.info.rate,
            channels: self.info.channels,
            samples,
            loop_region: self.info.loop_region,
            warnings: self.warnings,
        })
    }

    /// Decodes a run of blocks, from the one that holds the position.
    fn load_batch(&mut self) -> Result<(), Error> {
        let track = &self.track;
        let block_bytes = track.block_bytes as u64;
        let block = self.position / track.block_frames();
        let offset = track.bytes.start + block * block_bytes;
        let length = BATCH_BYTES.next_multiple_of(block_bytes);
        let length = length.min(track.bytes.end - offset);

        self.bytes.resize(length as usize, 0);
        self.source.seek(SeekFrom::Start(offset))?;
        self.source.read_exact(&mut self.bytes)?;

        let damage = track.decode(&self.bytes, &mut self.batch);
        let first = block * track.block_frames();
        self.batch_frames = first..first + track.frames_in(length);
        if let Some(damage) = damage.filter(|_| !self.warned_of_damage) {
            self.warned_of_damage = true;
            self.warnings
                .push(format!("{damage} were replaced with silence"));
        }
        Ok(())
    }
}
