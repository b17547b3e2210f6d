use std::mem;
use std::ops::Range;

use clangor_dsp::Kernels;

use crate::bank::{Clip, ClipData};

/// A sample, as voices read it: an endless run of frames, with silence before frame 0, and after the
/// last frame either silence or the loop over and over.
pub(crate) struct Source {
    clip: Clip,
    region: Range<u64>,
}

impl Source {
    pub fn new(clip: Clip) -> Self {
        let region = clip.loop_region.clone().unwrap_or(0..clip.frames);
        Self { clip, region }
    }

    /// Whether this is `clip`'s audio.
    pub fn plays(&self, clip: &Clip) -> bool {
        let shape = |clip: &Clip| (clip.rate, clip.channels, clip.loop_region.clone());
        shape(&self.clip) == shape(clip) && self.clip.data == clip.data
    }

    pub fn rate(&self) -> f64 {
        self.clip.rate.into()
    }

    pub fn channels(&self) -> usize {
        self.clip.channels
    }

    pub fn frames(&self) -> u64 {
        self.clip.frames
    }

    /// The frame of the sample that is heard at `frame` of the endless run.
    pub fn fold(&self, frame: u64, looping: bool) -> u64 {
        let Range { start, end } = self.region;
        if looping && frame >= end {
            start + (frame - start) % (end - start)
        } else {
            frame
        }
    }

    /// Fills `window` with one channel of the endless run, from frame `first` on.
    pub fn fetch(
        &self,
        kernels: Kernels,
        channel: usize,
        looping: bool,
        first: i64,
        window: &mut [f32],
    ) {
        let early = first.min(0).unsigned_abs().min(window.len() as u64) as usize;
        let (silence, mut window) = window.split_at_mut(early);
        silence.fill(0.0);

        let end = if looping {
            self.region.end
        } else {
            self.frames()
        };
        let mut frame = self.fold(first.max(0) as u64, looping);
        while frame < end && !window.is_empty() {
            let len = (end - frame).min(window.len() as u64) as usize;
            let (part, rest) = mem::take(&mut window).split_at_mut(len);
            let start = channel * self.clip.frames as usize + frame as usize;
            match &self.clip.data {
                ClipData::I16(samples) => kernels.widen(&samples[start..][..len], part),
                ClipData::F32(samples) => part.copy_from_slice(&samples[start..][..len]),
                ClipData::File(_) => part.fill(0.0),
            }
            window = rest;
            frame = if looping { self.region.start } else { end };
        }
        window.fill(0.0);
    }
}
