use clangor_dsp::{BLOCK, Block, FilterState, Pace, Pair, Position, Resampler, Sink, Step};

use super::articulation::{Articulation, Brightness, Performance};
use super::course::{self, Ears};
use super::desk::{Desk, Finish, Line, Outlets};
use super::{Run, Steering, Style};
use crate::layout::{Gains, MAX_CHANNELS};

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
    /// Whether `steering` has a filter, and whether `target` has.
    has_tone: [bool; 2],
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
            has_tone: [!steering.tone.is_flat(); 2],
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
        self.has_tone = [!self.steering.tone.is_flat(), !self.target.tone.is_flat()];
    }

    /// Changes only the gains and the rate that it is to reach at the end of this block.
    #[inline(always)]
    pub fn trim(&mut self, speakers: Gains, send: f32, step: Step, now: u64) {
        (self.target.speakers, self.target.send, self.target.step) = (speakers, send, step);
        if self.rise.start >= now {
            self.arrive();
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
    #[inline(always)]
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
            return false;
        }
        if !style.ramps {
            self.arrive();
        }
        if !self.is_plain {
            return self.render_lines::<false>(slot, desk, outlets, now, style);
        }
        let is_dry = self.has_tone == [false; 2]
            && !self.is_filtered
            && self.steering.send == 0.0
            && self.target.send == 0.0;
        if is_dry
            && self.rise.end() <= now
            && self.fall.is_none()
            && let Some(speakers) = outlets.pair(self.target.bus as usize)
        {
            self.render_to_pair(desk, speakers, now, style)
        } else {
            self.render_lines::<true>(slot, desk, outlets, now, style)
        }
    }

    /// The commonest case, in which frames are panned as they are made.
    #[inline(always)]
    fn render_to_pair(
        &mut self,
        desk: &mut Desk,
        speakers: &mut [Block; 2],
        now: u64,
        style: Style,
    ) -> bool {
        let pace = Pace::line([self.steering.step, self.target.step], 0);
        for (channel, route) in self.run.source.routes.iter().enumerate() {
            let (from, to) = (self.steering.pair(route), self.target.pair(route));
            if from != [0.0; 2] || to != [0.0; 2] {
                desk.resampler.read(
                    style.interpolation,
                    self.position,
                    &pace,
                    Sink::Pair(Pair { speakers, from, to }),
                    #[inline(always)]
                    |first, window| self.run.fetch(desk.kernels, channel, first, window),
                );
            }
        }
        self.end_block(&pace, 0, now)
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
        let (from, to) = (&self.steering, &self.target);
        let delay = self.rise.start.saturating_sub(now).min(BLOCK as u64) as usize;
        let is_fading = self.rise.end() > now && self.rise.frames > 0 || self.fall.is_some();
        let mut contour = match &mut self.note {
            Some(note) if !IS_PLAIN => Some(note.next_block(desk.kernels, now, &mut desk.levels)),
            _ => None,
        };
        let ears = self
            .ears
            .as_mut()
            .filter(|_| !IS_PLAIN)
            .map(|ears| ears.next_block(to.step));
        let is_filtered = self.has_tone != [false; 2]
            || contour.as_ref().is_some_and(|it| it.resonance.is_some());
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

        let bends = contour.as_ref().map(|contour| &contour.bends);
        let pace = course::pace([from.step, to.step], bends, delay);
        let ears_each = 1 + usize::from(ears.is_some());
        for number in 0..self.run.source.channels() * ears_each {
            let (channel, ear) = (number >> (ears_each - 1), number & (ears_each - 1));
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
                finish: contour.as_ref().map(
                    #[inline(always)]
                    |contour| Finish::of(contour, [from, to], ears_each),
                ),
            };
            let block = if is_filtered {
                desk.rows.filters.next_row()
            } else {
                &mut desk.dry
            };
            if delay > 0 {
                block[..delay].fill(0.0);
            }
            let (start, own) = match ears {
                Some(ears) => course::behind(self.position, &pace, ears[ear]),
                None => (self.position, pace),
            };
            desk.resampler.read(
                style.interpolation,
                start,
                &own,
                Sink::Frames(&mut block[delay..]),
                #[inline(always)]
                |first, window| self.run.fetch(desk.kernels, channel, first, window),
            );
            if is_fading && contour.is_none() {
                self.fade(&mut block[..], now);
            }
            if is_filtered {
                let resonance = contour
                    .as_ref()
                    .and_then(|contour| contour.resonance.as_ref());
                desk.rows.add(
                    &line,
                    [&from.tone, &to.tone],
                    self.has_tone != [false; 2],
                    resonance,
                    &desk.levels,
                    &self.filters[number],
                );
            } else {
                if line.has_levels() {
                    desk.kernels.scale(&mut desk.dry, &desk.levels);
                }
                line.mix(desk.kernels, &desk.dry, &desk.dry, outlets);
            }
        }
        let latest_ear = ears.map_or(0, |ears| ears[0][1].max(ears[1][1]) as u64 + 1);
        self.end_block(&pace, latest_ear, now)
    }

    #[inline(always)]
    fn arrive(&mut self) {
        (self.steering, self.has_tone[0]) = (self.target, self.has_tone[1]);
    }

    /// `latest_ear` is how many frames of the source an ear is behind. Returns false once the voice is spent.
    #[inline(always)]
    fn end_block(&mut self, pace: &Pace, latest_ear: u64, now: u64) -> bool {
        self.position = pace.carry(self.position);
        self.arrive();
        let has_faded = || {
            self.fall
                .is_some_and(|fall| fall.end() <= now + BLOCK as u64)
        };
        let has_rung_out =
            |end| self.position >= Position::at(end + latest_ear + Resampler::reach(pace.top()));
        self.is_spent = !self.is_owned && (has_faded() || self.run.end().is_some_and(has_rung_out));
        !self.is_spent || self.is_filtered
    }

    fn fade(&self, block: &mut [f32], now: u64) {
        for (sample, frame) in block.iter_mut().zip(now..) {
            let fallen = self.fall.map_or(0.0, |fall| fall.progress(frame));
            // A difference, not a product: the fades of voices that follow one another closely then sum to 1.
            *sample *= (self.rise.progress(frame) - fallen).max(0.0);
        }
    }
}
