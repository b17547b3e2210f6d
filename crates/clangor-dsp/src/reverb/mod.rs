//! The reverb, with the controls of I3DL2.
//!
//! ```text
//! input ─ colour ─ delay ─┬─ 24 taps for each side ──────────────────────┬─ sides
//!                         └─ 16 taps ─ diffuser ─ diffuser ─┬────────────┘
//!                                                           ▲            ▼
//!                                                           mix ─ damp ─ 16 lines
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `room` | The settings and their ranges |
//! | `colour` | The filter on the input, and the design of shelves |
//! | `line` | Delay lines |
//! | `early` | The pattern of early reflections |
//! | `layout` | The tail's delays and gains |
//! | `tail` | The diffusers and the feedback delay network |
//! | `scatter` | The vector kernels |

mod colour;
mod early;
mod layout;
pub(crate) mod line;
#[cfg(test)]
mod measure;
mod room;
mod scatter;
mod tail;
#[cfg(test)]
mod tests;

use fearless_simd::dispatch;

use crate::{BLOCK, Block, Kernels};
use colour::Colour;
pub(crate) use colour::usable;
use early::{REFLECTIONS, Reflections};
use layout::{Layout, TAPS, largest};
use line::{Line, tap_each};
pub use room::Room;
use scatter::{LINES, add_taps};
use tail::Tail;

/// Uncorrelated signals that the reverb can make: one for each output, and one that they share.
const SIDES: usize = 8;
/// The correlation between outputs with no diffusion.
const NARROWEST: f32 = 0.7;
/// A reverb that has stayed under this level clears itself.
const SILENCE: f32 = 1e-6;

/// A reverb with one input and up to seven outputs.
///
/// For white noise, and with no loss of high frequencies, the power of all the outputs together is
/// that of the input times `2 × gain² × (early_gain² + late_gain²)`, whatever else the room says.
pub struct Reverb {
    kernels: Kernels,
    rate: f32,
    room: Room,
    colour: Colour,
    delay: Line,
    early: [Reflections; SIDES],
    tail: Tail,
    /// The longest that a signal can stay in the delays unheard, in frames.
    memory: usize,
    /// The peak in the present stretch of `memory` frames, and in the one before.
    peaks: [f32; 2],
    /// Frames since the present stretch began.
    age: usize,
    is_silent: bool,
}

impl Reverb {
    /// A reverb for 8,000 to 384,000 frames a second. It makes no sound until it is tuned.
    pub fn new(kernels: Kernels, rate: u32) -> Self {
        let rate = rate.clamp(8_000, 384_000) as f32;
        let room = Room::MUTE.clamped(rate);
        let onset = (Room::LONGEST_EARLY_DELAY + Room::LONGEST_LATE_DELAY) * rate;
        let taps = (TAPS[LINES - 1] * largest(rate)).max(early::SPAN * rate);
        Self {
            kernels,
            rate,
            room,
            colour: Colour::default(),
            // The margin is for rounding.
            delay: Line::new((onset + taps) as usize + 4),
            early: Default::default(),
            tail: Tail::new(kernels, rate, Layout::new(&room, rate, [0; 2])),
            memory: 0,
            peaks: [0.0; 2],
            age: 0,
            is_silent: true,
        }
    }

    /// Silences it, and sets it up as `room`.
    pub fn tune(&mut self, room: &Room) {
        self.silence();
        let (room, rate) = (room.clamped(self.rate), self.rate);
        let frames = |seconds: f32| (seconds * rate + 0.5) as usize;
        let early = frames(room.early_delay);
        let layout = Layout::new(&room, rate, [early, early + frames(room.late_delay)]);
        self.room = room;
        self.colour = Colour::new(&room, rate);
        self.early = std::array::from_fn(|side| Reflections::new(&room, rate, early, side));
        let last_reflection = early + frames(early::SPAN) + 1;
        self.delay.fit(last_reflection.max(layout.taps[LINES - 1]));
        self.memory = last_reflection.max(layout.longest()) + BLOCK;
        self.tail.fit(layout);
    }

    /// Adds the wet signal for `input` to each of the first seven `outputs`, times a gain that
    /// moves in a straight line from `gains[0]` to `gains[1]`.
    pub fn process(&mut self, input: &Block, gains: [f32; 2], outputs: &mut [Block]) {
        let room = &self.room;
        let arriving = peak(self.kernels, input) * room.gain * room.early_gain.max(room.late_gain);
        if self.is_silent && arriving < SILENCE {
            return;
        }
        self.is_silent = false;
        self.colour
            .process(self.kernels, input, self.delay.advance());
        if room.late_gain > 0.0 {
            self.tail.advance(&self.delay);
        }

        let count = outputs.len().min(SIDES - 1);
        let outputs = &mut outputs[..count];
        let narrowness = 1.0 - room.diffusion / 100.0;
        let shared = if count > 1 {
            NARROWEST * narrowness * narrowness
        } else {
            0.0
        };
        let ramp = |part: f32| {
            let scale = (2.0 * part / count.max(1) as f32).sqrt();
            gains.map(|gain| [usable(gain) * scale; SIDES])
        };
        let mut wet = Block::SILENT;
        if shared > 0.0 {
            self.render(SIDES - 1, &mut wet);
            let [from, to] = ramp(shared);
            self.kernels.spread(&wet, &from, &to, outputs);
        }
        let [from, to] = ramp(1.0 - shared);
        for (side, output) in outputs.chunks_mut(1).enumerate() {
            self.render(side, &mut wet);
            self.kernels.spread(&wet, &from, &to, output);
        }
        // Any side hears all the lines, so one will do.
        self.watch(arriving.max(peak(self.kernels, &wet)));
    }

    /// Whether all its state is exactly zero. It clears itself once all is under about -120 dB,
    /// and then costs next to nothing until there is input.
    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// Roughly the peak of what is ringing or still to come, before the gains of `process`.
    pub fn level(&self) -> f32 {
        self.peaks[0].max(self.peaks[1])
    }

    fn render(&self, side: usize, wet: &mut Block) {
        wet.fill(0.0);
        if self.room.early_gain > 0.0 {
            let Reflections { delays, weights } = &self.early[side];
            let taps: [_; REFLECTIONS] = tap_each(|tap| (&self.delay, delays[tap]));
            add_taps(self.kernels, &taps, weights, wet);
        }
        if self.room.late_gain > 0.0 {
            self.tail.add_side(side, wet);
        }
    }

    fn watch(&mut self, peak: f32) {
        if self.age >= self.memory {
            (self.peaks, self.age) = ([0.0, self.peaks[0]], 0);
        }
        self.age += BLOCK;
        self.peaks[0] = self.peaks[0].max(peak);
        if self.level() < SILENCE {
            self.silence();
        }
    }

    fn silence(&mut self) {
        if !self.is_silent {
            self.colour.clear();
            self.delay.clear();
            self.tail.clear();
            (self.peaks, self.age, self.is_silent) = ([0.0; 2], 0, true);
        }
    }
}

fn peak(kernels: Kernels, block: &Block) -> f32 {
    // Positive floats order as their bits do, and an integer maximum vectorises.
    let bits = block
        .iter()
        .map(|&sample| usable(sample).abs().to_bits().cast_signed());
    f32::from_bits(dispatch!(kernels.level, _ => bits.fold(0, i32::max)).cast_unsigned())
}
