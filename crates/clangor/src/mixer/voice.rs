use std::sync::Arc;

use clangor_dsp::{BLOCK, Position, Resampler, Step};

use super::{Desk, MAX_CHANNELS, SPEAKERS, Source, Style};

/// What a voice should sound like at the end of a block.
#[derive(Clone, Copy)]
pub(crate) struct Steering {
    /// From each channel of the source to each speaker.
    pub gains: [[f32; SPEAKERS]; MAX_CHANNELS],
    /// Source frames for each output frame.
    pub ratio: f64,
}

/// A straight line from silence to full level, or back, that begins on an exact frame.
#[derive(Clone, Copy)]
struct Edge {
    start: u64,
    frames: u32,
}

impl Edge {
    fn end(self) -> u64 {
        self.start + u64::from(self.frames)
    }

    fn progress(self, frame: u64) -> f32 {
        let done = (frame + 1).saturating_sub(self.start);
        (done as f32 / (self.frames + 1) as f32).min(1.0)
    }
}

/// One unbroken reading of a source. To pause or seek, its owner releases it and starts another.
pub(crate) struct Voice {
    source: Arc<Source>,
    looping: bool,
    position: Position,
    steering: Steering,
    target: Steering,
    rise: Edge,
    fall: Option<Edge>,
    is_owned: bool,
}

impl Voice {
    /// A voice that plays `position` on frame `start`, fading in over `rise` frames.
    pub fn new(
        source: Arc<Source>,
        looping: bool,
        position: Position,
        steering: Steering,
        start: u64,
        rise: u32,
    ) -> Self {
        let rise = Edge {
            start,
            frames: rise,
        };
        Self {
            source,
            looping,
            position,
            steering,
            target: steering,
            rise,
            fall: None,
            is_owned: true,
        }
    }

    /// The playhead at the start of the next block.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Heads for `target`, to reach it on frame `arrival`. A voice that starts in this block is on its
    /// target from its first frame.
    pub fn steer(&mut self, target: Steering, now: u64, arrival: u64) {
        self.target = target;
        if self.rise.start >= now {
            self.steering = target;
        } else if arrival > now + BLOCK as u64 {
            let part = BLOCK as f32 / (arrival - now) as f32;
            let held = self.steering.gains.as_flattened();
            for (gain, &held) in self.target.gains.as_flattened_mut().iter_mut().zip(held) {
                *gain = held + (*gain - held) * part;
            }
            let held = self.steering.ratio;
            self.target.ratio = held + (target.ratio - held) * f64::from(part);
        }
    }

    /// Gives the voice up, to fade over `frames` from frame `start`. Returns false if it would never
    /// be heard.
    pub(super) fn release(&mut self, start: u64, frames: u32) -> bool {
        self.is_owned = false;
        self.fall = Some(Edge { start, frames });
        start > self.rise.start
    }

    /// Gives the voice up, to play to the end of its source.
    pub fn let_ring(&mut self) {
        self.is_owned = false;
    }

    /// Adds the block at frame `now` to the speakers. Returns false once the voice is spent.
    pub(super) fn render(&mut self, desk: &mut Desk, now: u64, style: Style) -> bool {
        let (from, to) = (
            if style.ramps {
                &self.steering
            } else {
                &self.target
            },
            &self.target,
        );
        let steps = [from.ratio, to.ratio].map(Step::from_ratio);
        let delay = self.rise.start.saturating_sub(now).min(BLOCK as u64) as usize;
        let end = now + BLOCK as u64;

        for channel in 0..self.source.channels() {
            let (from, to) = (&from.gains[channel], &to.gains[channel]);
            if from.iter().chain(to).all(|&gain| gain == 0.0) {
                continue;
            }
            let (before, playing) = desk.dry.split_at_mut(delay);
            before.fill(0.0);
            desk.resampler.read(
                style.interpolation,
                self.position,
                steps,
                playing,
                &mut |first, window| {
                    self.source
                        .fetch(desk.kernels, channel, self.looping, first, window);
                },
            );
            if self.rise.end() > now && self.rise.frames > 0 || self.fall.is_some() {
                self.fade(&mut desk.dry[..], now);
            }
            desk.kernels.spread(&desk.dry, from, to, &mut desk.speakers);
        }
        self.position = Resampler::skip(self.position, steps, BLOCK - delay);
        self.steering = self.target;

        let has_faded = self.fall.is_some_and(|fall| fall.end() <= end);
        let has_rung_out =
            || self.position.frame() >= self.source.frames() + Resampler::reach(steps[1]);
        self.is_owned || !(has_faded || !self.looping && has_rung_out())
    }

    fn fade(&self, block: &mut [f32], now: u64) {
        for (sample, frame) in block.iter_mut().zip(now..) {
            let fallen = self.fall.map_or(0.0, |fall| fall.progress(frame));
            // A difference, not a product: the fades of voices that follow one another closely then sum to 1.
            *sample *= (self.rise.progress(frame) - fallen).max(0.0);
        }
    }
}
