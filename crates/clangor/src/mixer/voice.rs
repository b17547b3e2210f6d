use clangor_dsp::{BLOCK, FilterState, Position, Resampler, Step};

use super::desk::{Desk, Line};
use super::{Run, Steering, Strips, Style};
use crate::layout::MAX_CHANNELS;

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
#[repr(C)]
pub(crate) struct Voice {
    run: Run,
    position: Position,
    steering: Steering,
    target: Steering,
    rise: Edge,
    fall: Option<Edge>,
    is_owned: bool,
    /// Whether it had a filter in the last block, and whether only that filter has anything left to give.
    is_filtered: bool,
    is_spent: bool,
    /// Last, since most voices never touch them.
    pub(super) filters: [FilterState; MAX_CHANNELS],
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
            is_filtered: false,
            is_spent: false,
            filters: Default::default(),
        }
    }

    /// The playhead at the start of the next block.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The fastest that it will read in this block.
    pub fn top_step(&self) -> Step {
        self.steering.step.max(self.target.step)
    }

    /// Heads for `target`, to reach it on frame `arrival`. A voice that starts in this block is on its
    /// target from its first frame.
    #[inline(always)]
    pub fn steer(&mut self, target: Steering, now: u64, arrival: u64) {
        self.target = target;
        if self.rise.start >= now {
            self.steering = self.target;
        } else if arrival > now + BLOCK as u64 {
            self.target = self
                .target
                .short_of(&self.steering, BLOCK as f32 / (arrival - now) as f32);
        }
        if target.is_locked {
            (self.steering.step, self.target.step) = (target.step, target.step);
        }
    }

    pub(super) fn channels(&self) -> usize {
        self.run.source.channels()
    }

    pub(super) fn reroute(&mut self, new_bus: impl Fn(usize) -> usize) {
        self.target.bus = new_bus(self.target.bus as usize) as u32;
    }

    /// Leaves its loop on this frame of the run.
    pub fn cut(&mut self, frame: u64) {
        self.run.cut = frame.try_into().ok();
    }

    /// Gives the voice up, to fade over `frames` from frame `start`. Returns false if it would never
    /// be heard.
    pub(super) fn release(&mut self, start: u64, frames: u32) -> bool {
        self.is_owned = false;
        // It keeps its rate, since a stream may have no frames for a faster one.
        self.target.step = self.steering.step;
        self.fall = Some(Edge { start, frames });
        start > self.rise.start
    }

    /// Gives the voice up, to play to the end of its run.
    pub fn let_ring(&mut self) {
        self.is_owned = false;
    }

    /// Adds the block at frame `now` to its bus, or leaves it at the desk to be filtered first. The desk must
    /// have a row for each channel. Returns false once the voice is spent.
    #[inline]
    pub(super) fn render(
        &mut self,
        slot: usize,
        desk: &mut Desk,
        strips: &mut Strips,
        now: u64,
        style: Style,
    ) -> bool {
        if self.is_spent && self.filters.iter().all(FilterState::is_quiet) {
            return false;
        }
        let (from, to) = (
            if style.ramps {
                &self.steering
            } else {
                &self.target
            },
            &self.target,
        );
        let steps = [from.step, to.step];
        let delay = self.rise.start.saturating_sub(now).min(BLOCK as u64) as usize;
        let is_fading = self.rise.end() > now && self.rise.frames > 0 || self.fall.is_some();
        let is_filtered = !(from.tone.is_flat() && to.tone.is_flat());
        if std::mem::replace(&mut self.is_filtered, is_filtered) && !is_filtered {
            self.filters = Default::default();
        }

        let Desk {
            kernels,
            resampler,
            dry,
            rows,
        } = desk;
        let mut end = None;
        for (channel, route) in self.run.source.routes.iter().enumerate() {
            let line = Line {
                voice: slot,
                channel,
                bus: to.bus as usize,
                spreads: [from.spread(route), to.spread(route)],
            };
            if line.spreads[0].is_silent() && line.spreads[1].is_silent() {
                self.filters[channel] = FilterState::default();
                continue;
            }
            let block = if is_filtered {
                rows.add(&line, [&from.tone, &to.tone], &self.filters[channel])
            } else {
                &mut *dry
            };
            let (before, playing) = block.split_at_mut(delay);
            if delay > 0 {
                before.fill(0.0);
            }
            let mut fetch =
                |first, window: &mut [f32]| self.run.fetch(*kernels, channel, first, window);
            end = Some(resampler.read(
                style.interpolation,
                self.position,
                steps,
                playing,
                &mut fetch,
            ));
            if is_fading {
                self.fade(&mut block[..], now);
            }
            if !is_filtered {
                line.mix(*kernels, dry, dry, strips);
            }
        }
        self.position = end.unwrap_or_else(|| Resampler::skip(self.position, steps, BLOCK - delay));
        self.steering = self.target;

        let has_faded = || {
            self.fall
                .is_some_and(|fall| fall.end() <= now + BLOCK as u64)
        };
        let has_rung_out = |end| self.position >= Position::at(end + Resampler::reach(steps[1]));
        self.is_spent = !self.is_owned && (has_faded() || self.run.end().is_some_and(has_rung_out));
        !self.is_spent || is_filtered
    }

    fn fade(&self, block: &mut [f32], now: u64) {
        for (sample, frame) in block.iter_mut().zip(now..) {
            let fallen = self.fall.map_or(0.0, |fall| fall.progress(frame));
            // A difference, not a product: the fades of voices that follow one another closely then sum to 1.
            *sample *= (self.rise.progress(frame) - fallen).max(0.0);
        }
    }
}
