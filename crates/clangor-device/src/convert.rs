//! Converts the feed to a device's own rate and speakers.

use std::f32::consts::FRAC_1_SQRT_2;
use std::time::Duration;

use clangor_dsp::{BLOCK, Interpolation, Kernels, Pace, Position, Resampler, Sink, Step};

use super::speakers::Speaker;

/// One side of a conversion.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub(super) rate: u32,
    pub(super) channels: usize,
    /// The speakers of the first channels. Any further channels are silent.
    pub(super) speakers: &'a [Speaker],
}

/// Only [`Converter::new`] allocates.
pub(super) struct Converter {
    rate_change: Option<RateChange>,
    routes: Vec<Route>,
    from_channels: usize,
    to_channels: usize,
    /// A block at the device's rate, with the feed's channels.
    block: Vec<f32>,
}

impl Converter {
    pub(super) fn new(from: Shape, to: Shape) -> Self {
        Self {
            rate_change: (from.rate != to.rate).then(|| RateChange::new(from, to.rate)),
            routes: routes(from.speakers, to.speakers),
            from_channels: from.channels,
            to_channels: to.channels,
            block: vec![0.0; BLOCK * from.channels],
        }
    }

    /// How far ahead of its output the converter reads the feed, at most.
    pub(super) fn delay(&self) -> Duration {
        self.rate_change
            .as_ref()
            .map_or(Duration::ZERO, |change| change.delay)
    }

    /// Fills any number of the device's frames, with what `pull` gives of the feed's.
    pub(super) fn fill(&mut self, out: &mut [f32], mut pull: impl FnMut(&mut [f32])) {
        out.fill(0.0);
        for out in out.chunks_mut(BLOCK * self.to_channels) {
            let block = &mut self.block[..out.len() / self.to_channels * self.from_channels];
            match &mut self.rate_change {
                Some(change) => change.fill(block, &mut pull),
                None => pull(block),
            }
            let frames = block
                .chunks(self.from_channels)
                .zip(out.chunks_mut(self.to_channels));
            for (from, to) in frames {
                for route in &self.routes {
                    to[route.to] += from[route.from] * route.gain;
                }
            }
        }
    }
}

/// A share of one channel in another.
struct Route {
    from: usize,
    to: usize,
    gain: f32,
}

fn routes(from: &[Speaker], to: &[Speaker]) -> Vec<Route> {
    let pairs = (0..from.len()).flat_map(|from| (0..to.len()).map(move |to| (from, to)));
    let routes = pairs.map(|(i, o)| Route {
        from: i,
        to: o,
        gain: share(from[i], to[o], to),
    });
    routes.filter(|route| route.gain != 0.0).collect()
}

/// How loudly `speaker`, one of `present`, plays the channel that is meant for `wanted`.
fn share(wanted: Speaker, speaker: Speaker, present: &[Speaker]) -> f32 {
    use Speaker::*;
    if present.contains(&wanted) {
        return if speaker == wanted { 1.0 } else { 0.0 };
    }
    let stereo = [Left, Right];
    match (wanted, speaker) {
        (_, Mono) => stereo
            .map(|side| share(wanted, side, &stereo) / 2.0)
            .iter()
            .sum(),
        (Mono, Left | Right) => 1.0,
        (SideLeft, RearLeft) | (SideRight, RearRight) => 1.0,
        (SideLeft | SideRight, _) if present.contains(&RearLeft) => 0.0,
        (Centre | RearLeft | SideLeft, Left) | (Centre | RearRight | SideRight, Right) => {
            FRAC_1_SQRT_2
        }
        _ => 0.0,
    }
}

/// Gives the resampler, which reads windows, a feed that can only be read once.
struct RateChange {
    resampler: Resampler,
    step: Step,
    position: Position,
    channels: usize,
    delay: Duration,
    /// The feed's frames from `oldest` on, interleaved.
    history: Vec<f32>,
    oldest: u64,
}

impl RateChange {
    fn new(from: Shape, rate: u32) -> Self {
        let step = Step::from_ratio(f64::from(from.rate) / f64::from(rate));
        let reach = Resampler::reach(step);
        let longest_window =
            Position::at(1).after(step, BLOCK as u64).frames_played() + 2 * reach + 1;
        Self {
            resampler: Resampler::new(Kernels::best()),
            step,
            position: Position::at(0),
            channels: from.channels,
            delay: Duration::from_secs(reach) / from.rate.max(1),
            history: Vec::with_capacity(longest_window as usize * from.channels),
            oldest: 0,
        }
    }

    /// Fills a block or less.
    fn fill(&mut self, out: &mut [f32], pull: &mut impl FnMut(&mut [f32])) {
        let Self {
            resampler, history, ..
        } = self;
        let (channels, start) = (self.channels, self.position);
        let oldest = start
            .frames_played()
            .saturating_sub(Resampler::reach(self.step));
        history.drain(..(oldest - self.oldest) as usize * channels);
        self.oldest = oldest;

        let row = &mut [0.0; BLOCK][..out.len() / channels];
        let pace = Pace::line([self.step; 2], BLOCK - row.len());
        for channel in 0..channels {
            let fetch = |first: i64, window: &mut [f32]| {
                let first = first - oldest as i64;
                let (held, needed) = (
                    history.len(),
                    (first + window.len() as i64) as usize * channels,
                );
                if needed > held {
                    history.resize(needed, 0.0);
                    pull(&mut history[held..]);
                }
                // Before the feed's first frame there is silence.
                for (sample, frame) in window.iter_mut().zip(first..) {
                    let frame = usize::try_from(frame);
                    *sample = frame.map_or(0.0, |frame| history[frame * channels + channel]);
                }
            };
            self.position =
                resampler.read(Interpolation::Sinc, start, &pace, Sink::Frames(row), fetch);
            for (frame, sample) in out.chunks_mut(channels).zip(&*row) {
                frame[channel] = *sample;
            }
        }
    }
}
