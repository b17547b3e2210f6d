//! Audio at the rate that a list's `-resample` asks for, band-limited, from any frame.

use std::io;
use std::ops::Range;

use clangor_dsp::{BLOCK, Interpolation, Kernels, Pace, Position, Resampler, Sink, Step};
use clangor_formats::Error;

use super::clip::tame;
use super::decode::{Derived, FileDecoder, Recipe, floats};

/// The most that one pass changes the rate by. The stock lists go from 44,100 Hz down to 320.
const WIDEST_RATIO: u32 = 32;

/// `source` at `rate`, which is not 0.
pub(super) fn resample(mut source: FileDecoder, rate: u32) -> Result<FileDecoder, Error> {
    let own = source.info().rate;
    if rate / WIDEST_RATIO > own {
        let cause = format!("{rate} Hz is more than {WIDEST_RATIO} times its own rate of {own} Hz");
        return Err(io::Error::other(cause).into());
    }
    while source.info().rate != rate {
        let next = source.info().rate.div_ceil(WIDEST_RATIO).max(rate);
        source = pass(source, next);
    }
    Ok(source)
}

fn pass(source: FileDecoder, rate: u32) -> FileDecoder {
    let mut info = source.info().clone();
    let own = std::mem::replace(&mut info.rate, rate);
    let scale = |frames: u64| (u128::from(frames) * u128::from(rate)).div_ceil(own.into()) as u64;
    info.frames = scale(info.frames);
    let region = info
        .loop_region
        .map(|region| scale(region.start)..scale(region.end));
    info.loop_region = region.filter(|region| !region.is_empty());
    let pass = Pass {
        channels: info.channels.into(),
        source: [source],
        step: Step::from_ratio(f64::from(own) / f64::from(rate)),
        resampler: None,
        held: Vec::new(),
        held_from: 0,
    };
    Derived::open(pass, info, Vec::new())
}

struct Pass {
    source: [FileDecoder; 1],
    channels: usize,
    step: Step,
    /// Made at the first read, since a load opens most streams only for their headers.
    resampler: Option<Resampler>,
    /// The source's latest frames, so that overlapping windows never make it go back.
    held: Vec<f32>,
    held_from: u64,
}

impl Pass {
    fn held_to(&self) -> u64 {
        self.held_from + (self.held.len() / self.channels) as u64
    }

    /// Holds as many of these frames as the source has.
    fn hold(&mut self, frames: Range<u64>) -> Result<(), Error> {
        if (self.held_from..self.held_to()).contains(&frames.start) {
            self.held
                .drain(..(frames.start - self.held_from) as usize * self.channels);
        } else {
            self.held.clear();
        }
        self.held_from = frames.start;
        let next = self.held_to();
        let more = floats(
            &mut self.source[0],
            next,
            frames.end.saturating_sub(next) as usize,
        )?;
        self.held.extend(more.into_iter().map(tame));
        Ok(())
    }
}

impl Recipe for Pass {
    fn make(&mut self, first: u64, out: &mut [f32]) -> Result<(), Error> {
        let (step, channels) = (self.step, self.channels);
        let reach = Resampler::reach(step);
        let mut start = Position::at(0).after(step, first);
        for block in out.chunks_mut(BLOCK * channels) {
            let plane = &mut [0.0; BLOCK][..block.len() / channels];
            let pace = Pace::line([step; 2], BLOCK - plane.len());
            let end = pace.carry(start);
            self.hold(
                start.frames_played().saturating_sub(reach)..end.frames_played() + reach + 1,
            )?;
            let resampler = self
                .resampler
                .get_or_insert_with(|| Resampler::new(Kernels::best()));
            for channel in 0..channels {
                let fetch = |from: i64, window: &mut [f32]| {
                    for (frame, sample) in (from - self.held_from as i64..).zip(window) {
                        let held = usize::try_from(frame).ok();
                        let held = held.and_then(|frame| self.held.get(frame * channels + channel));
                        *sample = held.copied().unwrap_or(0.0);
                    }
                };
                resampler.read(
                    Interpolation::Sinc,
                    start,
                    &pace,
                    Sink::Frames(plane),
                    fetch,
                );
                for (frame, sample) in block.chunks_exact_mut(channels).zip(&*plane) {
                    frame[channel] = *sample;
                }
            }
            start = end;
        }
        Ok(())
    }

    fn sources(&self) -> &[FileDecoder] {
        &self.source
    }
}
