//! Audio in the form that the mixer reads.

use std::ops::Range;
use std::sync::Arc;

use clangor_formats::{Audio, Samples};

/// Floats are limited to this, 60 dB over full scale, so that no sum of voices can overflow.
const LOUDEST: f32 = 1024.0;
/// Floats under this become 0, so that no gain makes them subnormal, which is slow.
const QUIETEST: f32 = 1e-20;

/// A sample that is held in memory. Clones share the audio.
#[derive(Clone)]
pub(crate) struct Clip {
    /// Frames a second; never 0.
    pub rate: u32,
    /// 1 or 2.
    pub channels: usize,
    /// At least 1.
    pub frames: usize,
    /// The frames that repeat. The range is not empty, and lies within the clip.
    pub loop_region: Option<Range<usize>>,
    pub data: ClipData,
}

/// Planar samples: channel `c` is `data[c * frames..][..frames]`.
#[derive(Clone, PartialEq)]
pub(crate) enum ClipData {
    /// Full scale is 32,768.
    I16(Arc<[i16]>),
    /// Full scale is 1. Each is 0, or between [`QUIETEST`] and [`LOUDEST`] in size.
    F32(Arc<[f32]>),
}

impl Clip {
    /// Lays decoded audio out for the mixer, or says why it cannot be played.
    pub(super) fn new(audio: &Audio) -> Result<Self, String> {
        let channels = usize::from(audio.channels);
        if channels > 2 {
            return Err(format!(
                "it has {channels} channels, and this version plays only mono and stereo"
            ));
        }
        let data = match &audio.samples {
            Samples::I16(samples) => ClipData::I16(planar(samples, channels).collect()),
            Samples::F32(samples) => ClipData::F32(planar(samples, channels).map(tame).collect()),
        };
        let loop_region = audio.loop_region.as_ref();
        Ok(Self {
            rate: audio.rate,
            channels,
            frames: audio.samples.len() / channels,
            loop_region: loop_region.map(|region| region.start as usize..region.end as usize),
            data,
        })
    }
}

/// Counting from a range gives an exact length, so that collecting allocates once.
fn planar<T: Copy>(interleaved: &[T], channels: usize) -> impl Iterator<Item = T> {
    let frames = interleaved.len() / channels;
    (0..frames * channels).map(move |at| {
        let channel = usize::from(at >= frames);
        interleaved[(at - channel * frames) * channels + channel]
    })
}

fn tame(sample: f32) -> f32 {
    if sample.abs() >= QUIETEST {
        sample.clamp(-LOUDEST, LOUDEST)
    } else {
        0.0
    }
}
