//! A bank's audio: `smpl`, and the extra byte for each frame in `sm24`.

use std::io::{self, ErrorKind};
use std::ops::Range;

use super::chunks::{Chunks, Version};
use super::warning::Warnings;
use crate::input::Input;
use crate::stream::{Opened, Run, Stream};
use crate::{Error, Info, Samples};

const FIRST_WITH_24_BITS: Version = Version { major: 2, minor: 4 };
const FULL_SCALE_24: f32 = 8_388_608.0;
/// The frames that are read at a time.
const BATCH: u32 = 32 * 1024;

/// Where the audio is in the file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Data {
    words: u64,
    low_bytes: Option<u64>,
    /// The frames that are really there, whatever the header claims.
    pub(super) frames: u32,
}

impl Data {
    pub(super) fn find(chunks: &Chunks, version: Version, warnings: &mut Warnings) -> Self {
        let (words, frames) = chunks
            .get("smpl")
            .map_or((0, 0), |smpl| (smpl.body.start, smpl.size() / 2));
        let low_bytes = chunks.get("sm24").and_then(|sm24| {
            let fault = if version < FIRST_WITH_24_BITS {
                "the bank is older than version 2.04"
            } else if ![frames, frames.next_multiple_of(2)].contains(&sm24.size()) {
                "it has not one byte for each frame of `smpl`"
            } else {
                return Some(sm24.body.start);
            };
            let what = format!("the samples are read as 16-bit, because {fault}");
            warnings.add("sm24", sm24.body.start, what);
            None
        });
        Self {
            words,
            low_bytes,
            frames: frames as u32,
        }
    }

    pub(super) fn read_all(&self, input: &mut Input) -> Result<Samples, Error> {
        let mut samples = match self.low_bytes {
            None => Samples::I16(Vec::new()),
            Some(_) => Samples::F32(Vec::new()),
        };
        samples.reserve(self.frames.into())?;
        for first in (0..self.frames).step_by(BATCH as usize) {
            self.append(input, first..self.frames.min(first + BATCH), &mut samples)?;
        }
        Ok(samples)
    }

    fn append(&self, input: &mut Input, frames: Range<u32>, out: &mut Samples) -> io::Result<()> {
        let (first, count) = (u64::from(frames.start), frames.len());
        let low_bytes = match self.low_bytes {
            Some(start) => exactly(input, start + first, count)?.to_vec(),
            None => Vec::new(),
        };
        let (pairs, _) = exactly(input, self.words + 2 * first, 2 * count)?.as_chunks();
        let words = pairs.iter().map(|pair| i16::from_le_bytes(*pair));
        match out {
            Samples::I16(out) => out.extend(words),
            Samples::F32(out) => {
                let join =
                    |(word, low)| (i32::from(word) << 8 | i32::from(low)) as f32 / FULL_SCALE_24;
                out.extend(
                    words
                        .zip(low_bytes.into_iter().chain(std::iter::repeat(0)))
                        .map(join),
                );
            }
        }
        Ok(())
    }
}

fn exactly<'a>(input: &'a mut Input, offset: u64, count: usize) -> io::Result<&'a [u8]> {
    let bytes = Some(input.at(offset, count)?).filter(|bytes| bytes.len() == count);
    bytes.ok_or_else(|| {
        io::Error::new(
            ErrorKind::UnexpectedEof,
            "the bank has lost some of its audio",
        )
    })
}

/// One sample of a bank, which [`Decoder::soundfont`](crate::Decoder::soundfont) reads by itself.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub(super) data: Data,
    pub(super) rate: u32,
    pub(super) frames: Range<u32>,
    /// It lies within `frames`.
    pub(super) loop_region: Option<Range<u32>>,
}

impl Excerpt {
    pub(crate) fn open(&self) -> Opened {
        let from_start = |frame: u32| u64::from(frame - self.frames.start);
        let is_narrow = self.data.low_bytes.is_none();
        let info = Info {
            loop_region: self
                .loop_region
                .clone()
                .map(|region| from_start(region.start)..from_start(region.end)),
            ..Info::new(self.rate, 1, from_start(self.frames.end), is_narrow)
        };
        (info, Box::new(self.clone()))
    }
}

impl Stream for Excerpt {
    fn load(&mut self, input: &mut Input, frame: u64, out: &mut Samples) -> io::Result<Run> {
        let first = self.frames.start + frame as u32;
        self.data
            .append(input, first..self.frames.end.min(first + BATCH), out)?;
        Ok(Run {
            first: frame,
            damage: None,
        })
    }
}
