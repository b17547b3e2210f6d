//! What decoding gives: samples, and the facts needed to play them.

use std::ops::Range;

use crate::Error;

/// The 16-bit value that stands for 1.0.
const FULL_SCALE_16: f32 = 32_768.0;

/// A whole file, decoded.
#[derive(Clone, Debug, PartialEq)]
pub struct Audio {
    /// Frames per second; never zero.
    pub rate: u32,
    /// Samples per frame; never zero.
    pub channels: u16,
    /// As for [`Info::channel_mask`].
    pub channel_mask: u32,
    /// At least one frame. Sources of 16 bits or fewer are [`Samples::I16`].
    pub samples: Samples,
    /// The frames that repeat. The range is not empty and lies within the audio.
    pub loop_region: Option<Range<u64>>,
    /// What was wrong with the file, and what was done about it.
    pub warnings: Vec<String>,
}

impl Audio {
    /// The length in frames.
    pub fn frames(&self) -> u64 {
        self.samples.len() as u64 / u64::from(self.channels)
    }
}

/// What a file holds, as known before any of it is decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// Frames per second; never zero.
    pub rate: u32,
    /// Samples per frame; never zero.
    pub channels: u16,
    /// The speakers that the channels are meant for, as WAV's bit mask, or 0 if that is not known.
    /// The channels are in the order of its bits, of which there is one for each.
    pub channel_mask: u32,
    /// The frames that are really there, whatever the header claims; never zero.
    pub frames: u64,
    /// The frames that repeat. The range is not empty and lies within the audio.
    pub loop_region: Option<Range<u64>>,
    /// Whether [`Samples::I16`] holds the audio without loss.
    pub fits_16_bits: bool,
    /// How many tracks the file has; the other fields describe one. Only Bink has more than one.
    pub tracks: usize,
}

impl Info {
    /// One track with no loop, for the usual speakers if it is mono or stereo.
    pub(crate) fn new(rate: u32, channels: u16, frames: u64, fits_16_bits: bool) -> Self {
        let channel_mask = match channels {
            1 => 0x4,
            2 => 0x3,
            _ => 0,
        };
        Self {
            rate,
            channels,
            channel_mask,
            frames,
            loop_region: None,
            fits_16_bits,
            tracks: 1,
        }
    }

    /// An empty buffer of the kind that holds this audio without loss.
    pub fn empty_samples(&self) -> Samples {
        match self.fits_16_bits {
            true => Samples::I16(Vec::new()),
            false => Samples::F32(Vec::new()),
        }
    }
}

/// The part of a loop that lies within audio of `frames` frames, with a warning unless that is all.
pub fn fit_loop(region: Range<u64>, frames: u64, warnings: &mut Vec<String>) -> Option<Range<u64>> {
    let (first, last) = (region.start, region.end.saturating_sub(1));
    let fitted = first..region.end.min(frames);
    if fitted.is_empty() {
        warnings.push(format!(
            "the loop from frame {first} to {last} holds none of the {frames} frames and is ignored"
        ));
        return None;
    }
    if fitted != region {
        warnings.push(format!(
            "the loop ends at frame {last}, past the last frame ({}), and is clamped",
            frames - 1
        ));
    }
    Some(fitted)
}

/// `mask` with a speaker for each channel: spare speakers are dropped, and too few make it 0.
pub(crate) fn fit_mask(mut mask: u32, channels: u16) -> u32 {
    const SPEAKERS: u32 = 0x3_FFFF;
    mask &= SPEAKERS;
    while mask.count_ones() > channels.into() {
        mask ^= 1 << mask.ilog2();
    }
    if mask.count_ones() == channels.into() {
        mask
    } else {
        0
    }
}

/// Interleaved samples.
#[derive(Clone, Debug, PartialEq)]
pub enum Samples {
    /// Full scale is 32,768.
    I16(Vec<i16>),
    /// Full scale is 1. Decoded values may exceed it, but are always finite.
    F32(Vec<f32>),
}

impl Samples {
    /// The number of samples, over all channels.
    pub fn len(&self) -> usize {
        match self {
            Self::I16(samples) => samples.len(),
            Self::F32(samples) => samples.len(),
        }
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes the samples and keeps their memory.
    pub fn clear(&mut self) {
        match self {
            Self::I16(samples) => samples.clear(),
            Self::F32(samples) => samples.clear(),
        }
    }

    /// A copy with a full scale of 1.
    pub fn to_f32(&self) -> Vec<f32> {
        match self {
            Self::I16(samples) => samples.iter().copied().map(widen).collect(),
            Self::F32(samples) => samples.clone(),
        }
    }

    pub(crate) fn reserve(&mut self, count: u64) -> Result<(), Error> {
        let room = usize::try_from(count).unwrap_or(usize::MAX);
        match self {
            Self::I16(samples) => samples.try_reserve_exact(room),
            Self::F32(samples) => samples.try_reserve_exact(room),
        }
        .map_err(|_| Error::TooLarge { samples: count })
    }

    /// Cuts the samples to `count`, or pads them with silence.
    pub(crate) fn resize(&mut self, count: usize) {
        match self {
            Self::I16(samples) => samples.resize(count, 0),
            Self::F32(samples) => samples.resize(count, 0.0),
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Self::I16(_) => true,
            // Not stopping early lets this use vector instructions.
            Self::F32(samples) => samples
                .iter()
                .fold(true, |all, sample| all & sample.is_finite()),
        }
    }

    pub(crate) fn remove_first(&mut self, count: usize) {
        match self {
            Self::I16(samples) => drop(samples.drain(..count)),
            Self::F32(samples) => drop(samples.drain(..count)),
        }
    }

    /// The buffer of a codec that decodes to floats.
    pub(crate) fn floats(&mut self) -> &mut Vec<f32> {
        match self {
            Self::F32(samples) => samples,
            Self::I16(_) => unreachable!("the buffer comes from `Info::empty_samples`"),
        }
    }

    /// Appends part of `source`, converting it if the two are of different kinds.
    pub(crate) fn append(&mut self, source: &Self, part: Range<usize>) {
        match (self, source) {
            (Self::I16(to), Self::I16(from)) => to.extend_from_slice(&from[part]),
            (Self::F32(to), Self::F32(from)) => to.extend_from_slice(&from[part]),
            (Self::F32(to), Self::I16(from)) => to.extend(from[part].iter().copied().map(widen)),
            (Self::I16(to), Self::F32(from)) => to.extend(from[part].iter().copied().map(narrow)),
        }
    }
}

fn widen(sample: i16) -> f32 {
    f32::from(sample) / FULL_SCALE_16
}

/// The nearest 16-bit value. The cast clamps, and turns NaN to zero.
pub(crate) fn narrow(sample: f32) -> i16 {
    (sample * FULL_SCALE_16).round_ties_even() as i16
}
