use clangor_dsp::{BLOCK, Position, Resampler, Step};

use super::{Desk, Run, Style};
use crate::layout::{Gains, Route};

/// What a voice should sound like at the end of a block.
#[derive(Clone, Copy)]
pub(crate) struct Steering {
    pub speakers: Gains,
    /// Whether the source's channels are folded to one point. Otherwise each keeps its place.
    pub is_point: bool,
    /// Source frames for each output frame.
    pub ratio: f64,
}

impl Steering {
    /// From one channel of the source to each speaker.
    fn gains(&self, route: &Route) -> Gains {
        let shares = if self.is_point {
            [route.share_of_point; _]
        } else {
            route.direct
        };
        std::array::from_fn(|speaker| self.speakers[speaker] * shares[speaker])
    }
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

/// One unbroken reading of a run. To pause or seek, its owner releases it and starts another.
pub(crate) struct Voice {
    run: Run,
    position: Position,
    steering: Steering,
    target: Steering,
    rise: Edge,
    fall: Option<Edge>,
    is_owned: bool,
}

impl Voice {
    /// A voice that plays `position` on frame `start`, fading in over `rise` frames.
    pub fn new(run: Run, position: Position, steering: Steering, start: u64, rise: u32) -> Self {
        let rise = Edge {
            start,
            frames: rise,
        };
        Self {
            run,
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

    /// The fastest that it will read in this block.
    pub fn top_step(&self) -> Step {
        Step::from_ratio(self.steering.ratio.max(self.target.ratio))
    }

    /// Heads for `target`, to reach it on frame `arrival`. A voice that starts in this block is on its
    /// target from its first frame.
    pub fn steer(&mut self, target: Steering, now: u64, arrival: u64) {
        self.target = target;
        if self.rise.start >= now {
            self.steering = target;
        } else if arrival > now + BLOCK as u64 {
            let part = BLOCK as f32 / (arrival - now) as f32;
            for (gain, held) in self.target.speakers.iter_mut().zip(self.steering.speakers) {
                *gain = held + (*gain - held) * part;
            }
            let held = self.steering.ratio;
            self.target.ratio = held + (target.ratio - held) * f64::from(part);
        }
    }

    /// Leaves its loop on this frame of the run.
    pub fn cut(&mut self, frame: u64) {
        self.run.cut = Some(frame);
    }

    /// Gives the voice up, to fade over `frames` from frame `start`. Returns false if it would never
    /// be heard.
    pub(super) fn release(&mut self, start: u64, frames: u32) -> bool {
        self.is_owned = false;
        // It keeps its rate, since a stream may have no frames for a faster one.
        self.target.ratio = self.steering.ratio;
        self.fall = Some(Edge { start, frames });
        start > self.rise.start
    }

    /// Gives the voice up, to play to the end of its run.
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
        let is_fading = self.rise.end() > now && self.rise.frames > 0 || self.fall.is_some();

        for (channel, route) in self.run.source.routes.iter().enumerate() {
            let (from, to) = (from.gains(route), to.gains(route));
            if from
                .iter()
                .chain(&to)
                .fold(0, |bits, gain| bits | gain.abs().to_bits())
                == 0
            {
                continue;
            }
            let (before, playing) = desk.dry.split_at_mut(delay);
            before.fill(0.0);
            let mut fetch =
                |first, window: &mut [f32]| self.run.fetch(desk.kernels, channel, first, window);
            desk.resampler.read(
                style.interpolation,
                self.position,
                steps,
                playing,
                &mut fetch,
            );
            if is_fading {
                self.fade(&mut desk.dry[..], now);
            }
            desk.kernels
                .spread(&desk.dry, &from, &to, &mut desk.speakers);
        }
        self.position = Resampler::skip(self.position, steps, BLOCK - delay);
        self.steering = self.target;

        let has_faded = || {
            self.fall
                .is_some_and(|fall| fall.end() <= now + BLOCK as u64)
        };
        let has_rung_out = |end| self.position >= Position::at(end + Resampler::reach(steps[1]));
        self.is_owned || !(has_faded() || self.run.end().is_some_and(has_rung_out))
    }

    fn fade(&self, block: &mut [f32], now: u64) {
        for (sample, frame) in block.iter_mut().zip(now..) {
            let fallen = self.fall.map_or(0.0, |fall| fall.progress(frame));
            // A difference, not a product: the fades of voices that follow one another closely then sum to 1.
            *sample *= (self.rise.progress(frame) - fallen).max(0.0);
        }
    }
}
