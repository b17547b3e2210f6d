use clangor_dsp::{BLOCK, FilterState, Position, Resampler, Step};

use super::articulation::{Articulation, Brightness, Performance};
use super::course::{Course, Ears};
use super::desk::{Desk, Finish, Line, Outlets};
use super::{Run, Steering, Style};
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
    /// Whether it has neither `ears` nor a `note`. These come last, since most voices never touch them.
    is_plain: bool,
    ears: Option<Ears>,
    note: Option<Performance>,
    /// For each channel, and within that each ear.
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
            is_plain: true,
            ears: None,
            note: None,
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

    /// Makes it a note, which began on frame `born`.
    pub fn strike(&mut self, articulation: Articulation, born: u64, rate: f32) {
        (self.note, self.is_plain) = (Some(Performance::new(articulation, born, rate)), false);
    }

    /// Changes its note from the block at `now` on.
    pub fn articulate(&mut self, articulation: &Articulation, now: u64) {
        if let Some(note) = &mut self.note {
            note.change(articulation, now);
        }
    }

    /// Sets its note's brightness, and the frames by which the left ear is later than the right.
    #[inline(always)]
    pub fn colour(&mut self, brightness: Brightness, lag: Option<f32>) {
        if self.is_plain && lag.is_none() {
            return;
        }
        if let Some(note) = &mut self.note {
            note.brightness = brightness;
        }
        if 2 * self.run.source.channels() <= MAX_CHANNELS && (lag.is_some() || self.ears.is_some())
        {
            self.ears.get_or_insert_default().lag = lag.unwrap_or(0.0);
            self.is_plain = false;
        }
    }

    /// Goes on from its place in the loop to the end of the source.
    pub fn leave_loop(&mut self) {
        self.position = self.run.leave_loop(self.position);
    }

    /// How many readings it makes of each block.
    #[inline]
    pub(super) fn lines(&self) -> usize {
        self.run.source.channels() << usize::from(!self.is_plain && self.ears.is_some())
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
    /// have a row for each line. Returns false once the voice is spent.
    #[inline]
    pub(super) fn render(
        &mut self,
        slot: usize,
        desk: &mut Desk,
        outlets: &mut Outlets,
        now: u64,
        style: Style,
    ) -> bool {
        if self.is_spent && (self.note.is_some() || self.filters.iter().all(FilterState::is_quiet))
        {
            false
        } else if self.is_plain {
            self.render_lines::<true>(slot, desk, outlets, now, style)
        } else {
            self.render_lines::<false>(slot, desk, outlets, now, style)
        }
    }

    #[inline(always)]
    fn render_lines<const IS_PLAIN: bool>(
        &mut self,
        slot: usize,
        desk: &mut Desk,
        outlets: &mut Outlets,
        now: u64,
        style: Style,
    ) -> bool {
        let (from, to) = (
            if style.ramps {
                &self.steering
            } else {
                &self.target
            },
            &self.target,
        );
        let delay = self.rise.start.saturating_sub(now).min(BLOCK as u64) as usize;
        let is_fading = self.rise.end() > now && self.rise.frames > 0 || self.fall.is_some();
        let note = self.note.as_mut().filter(|_| !IS_PLAIN);
        let mut contour = note.map(|note| note.next_block(now, &mut desk.levels));
        let ears = self
            .ears
            .as_mut()
            .filter(|_| !IS_PLAIN)
            .map(|ears| ears.next_block(to.step));
        let resonance = contour.as_ref().and_then(|contour| contour.resonance);
        let is_filtered = !(from.tone.is_flat() && to.tone.is_flat()) || resonance.is_some();
        if std::mem::replace(&mut self.is_filtered, is_filtered) && !is_filtered {
            self.filters = Default::default();
        }
        if let Some(contour) = &mut contour {
            contour.placings[1]
                .rack
                .inspect(|&rack| outlets.racks.hold(rack));
            // A note's own filter would ring for seconds, and a fade must take that away too.
            if is_fading {
                if let Some([first, last]) = contour.levels.take() {
                    let slope = (last - first) / BLOCK as f32;
                    desk.levels.0 = std::array::from_fn(|frame| first + slope * (frame + 1) as f32);
                }
                self.fade(&mut desk.levels[..], now);
            }
        }

        let bends = contour.as_ref().and_then(|contour| contour.bends.as_ref());
        let course = Course::new(self.position, [from.step, to.step], bends);
        let ears_each = 1 + usize::from(ears.is_some());
        let mut end = None;
        for number in 0..self.run.source.channels() * ears_each {
            let (channel, ear) = (number / ears_each, number % ears_each);
            let route = &self.run.source.routes[channel];
            let mut spreads = match &contour {
                Some(contour) => contour.spreads([from, to]),
                None => [from.spread(route), to.spread(route)],
            };
            if ears.is_some() {
                spreads
                    .iter_mut()
                    .for_each(|spread| spread.keep_half(&desk.sides[ear]));
            }
            if spreads[0].is_silent()
                && spreads[1].is_silent()
                && !contour.as_ref().is_some_and(|it| it.is_only_wet())
            {
                self.filters[number] = FilterState::default();
                continue;
            }
            let line = Line {
                voice: slot,
                number,
                bus: to.bus as usize,
                spreads,
                finish: contour
                    .as_ref()
                    .map(|contour| Finish::of(contour, [from, to], ears_each)),
            };
            let block = if is_filtered {
                desk.rows.add(
                    &line,
                    [&from.tone, &to.tone],
                    resonance.as_ref(),
                    &desk.levels,
                    &self.filters[number],
                )
            } else {
                &mut desk.dry
            };
            if delay > 0 {
                block[..delay].fill(0.0);
            }
            let mut fetch =
                |first, window: &mut [f32]| self.run.fetch(desk.kernels, channel, first, window);
            let own = ears.map_or(course, |ears| course.behind(ears[ear], BLOCK - delay));
            let reached = own.follow(delay, |start, steps, frames| {
                desk.resampler.read(
                    style.interpolation,
                    start,
                    steps,
                    &mut block[frames],
                    &mut fetch,
                )
            });
            end = ears.is_none().then_some(reached);
            if is_fading && contour.is_none() {
                self.fade(&mut block[..], now);
            }
            if !is_filtered {
                if line.has_levels() {
                    desk.kernels.scale(&mut desk.dry, &desk.levels);
                }
                line.mix(desk.kernels, &desk.dry, &desk.dry, outlets);
            }
        }
        self.position = end.unwrap_or_else(|| {
            course.follow(delay, |start, steps, frames| {
                Resampler::skip(start, steps, frames.len())
            })
        });
        self.steering = self.target;

        let has_faded = || {
            self.fall
                .is_some_and(|fall| fall.end() <= now + BLOCK as u64)
        };
        let latest_ear = ears.map_or(0, |ears| ears[0][1].max(ears[1][1]) as u64 + 1);
        let has_rung_out = |end| {
            self.position >= Position::at(end + latest_ear + Resampler::reach(course.steps[1]))
        };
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
