//! The envelope of the PlayStation's sound chip, which adds a whole-number step to a 15-bit level every so many ticks.
//!
//! Even an exponential phase keeps one step for a while, so a phase is at most a few hundred straight runs. Skipping
//! from run to run gives the exact level at any age, and a note that has no voice still needs no ticks.

use clangor_dsp::{BLOCK, Block};

const TICKS_PER_SECOND: f64 = 48_000.0;
const FULL: i32 = 0x7FFF;
/// Above this level, an exponential rise is four times slower.
const KNEE: i32 = 0x6000;
/// The shift at which a step is not scaled and comes on every tick.
const UNIT_SHIFT: u32 = 11;
/// The counter has 15 bits, so no step waits more than 2 to this power.
const SLOWEST: u32 = 15;

/// Ages are in frames. Each function takes the age at which the note was released, which is infinite while it is held.
#[derive(Clone, Copy)]
pub(crate) struct Adsr {
    registers: [u16; 2],
    ticks_per_frame: f64,
    /// Where the last block left off. It saves time, and changes no result.
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Attack,
    Decay,
    Sustain,
    Release,
}

#[derive(Clone, Copy, Default)]
struct State {
    phase: Phase,
    level: i32,
    /// The tick of its latest step, or of its release.
    since: u64,
}

/// Steps of one size.
struct Run {
    step: i32,
    /// There are 2 to this power of ticks to a step.
    pace: u32,
    /// How far the level must move for the run to be over. It is at least 1.
    distance: i32,
}

impl Adsr {
    pub fn new(registers: [u16; 2], rate: f64) -> Self {
        Self {
            registers,
            ticks_per_frame: TICKS_PER_SECOND / rate,
            state: State::default(),
        }
    }

    /// As a factor of amplitude.
    pub fn amplitude(mut self, age: f64, released: f64) -> f32 {
        self.seek(age, released)
    }

    /// The age from which its amplitude is 0 for good, which may be infinite.
    pub fn end(mut self, released: f64) -> f64 {
        self.state = State::default();
        self.advance(self.tick(released));
        if self.state.level > 0 || self.run().is_some() {
            self.seek(f64::INFINITY, released);
        }
        match self.state.level {
            0 => (self.state.since as f64 / self.ticks_per_frame).ceil(),
            _ => f64::INFINITY,
        }
    }

    /// The amplitude throughout the block that starts at an age, if it is steady. Otherwise writes each frame's.
    pub(super) fn block(&mut self, first: f64, released: f64, levels: &mut Block) -> Option<f32> {
        let start = self.seek(first, released);
        let mut ahead = *self;
        ahead.seek(first + (BLOCK - 1) as f64, released);
        if (ahead.state.since, ahead.state.level) == (self.state.since, self.state.level) {
            return Some(start);
        }
        for (level, frame) in levels.iter_mut().zip(0..) {
            *level = self.seek(first + f64::from(frame), released);
        }
        None
    }

    fn tick(&self, age: f64) -> u64 {
        (age * self.ticks_per_frame) as u64
    }

    fn seek(&mut self, age: f64, released: f64) -> f32 {
        let (tick, release) = (self.tick(age), self.tick(released));
        let is_held = self.state.phase != Phase::Release;
        if self.state.since > if is_held { tick.min(release) } else { tick } {
            self.state = State::default();
        }
        if tick > release && self.state.phase != Phase::Release {
            self.advance(release);
            (self.state.phase, self.state.since) = (Phase::Release, release);
        }
        self.advance(tick);
        self.state.level as f32 / 32_768.0
    }

    /// Takes every step up to a tick.
    fn advance(&mut self, tick: u64) {
        while let Some(run) = self.run() {
            let steps = match (tick - self.state.since) >> run.pace {
                0 => return,
                1 => 1,
                due => due.min(
                    (run.distance as u32)
                        .div_ceil(run.step.unsigned_abs())
                        .into(),
                ),
            };
            let (floor, state) = (self.sustain_level(), &mut self.state);
            state.since += steps << run.pace;
            state.level = (state.level + run.step * steps as i32).clamp(0, FULL);
            if state.phase == Phase::Attack && state.level == FULL {
                state.phase = Phase::Decay;
            }
            if state.phase == Phase::Decay && state.level <= floor {
                state.phase = Phase::Sustain;
            }
        }
    }

    fn sustain_level(&self) -> i32 {
        (i32::from(self.registers[0] & 15) + 1) * 0x800
    }

    /// What the level does next, unless it stays where it is.
    fn run(&self) -> Option<Run> {
        let [first, second] = self.registers.map(u32::from);
        // A rate is five bits of shift and two of step.
        let (is_exponential, is_falling, rate) = match self.state.phase {
            Phase::Attack => (first >> 15 == 1, false, first >> 8 & 127),
            Phase::Decay => (true, true, (first >> 4 & 15) << 2),
            Phase::Sustain => (second >> 15 == 1, second >> 14 & 1 == 1, second >> 6 & 127),
            Phase::Release if second & 31 == 31 => return None,
            Phase::Release => (second >> 5 & 1 == 1, true, (second & 31) << 2),
        };
        let (level, shift, code) = (self.state.level, rate >> 2, (rate & 3) as i32);
        if rate == 127 || level == if is_falling { 0 } else { FULL } {
            return None;
        }
        let scale = UNIT_SHIFT.saturating_sub(shift);
        let (step, slowing, distance) = if is_falling {
            let size = (8 - code) << scale;
            let floor = match self.state.phase {
                Phase::Decay => self.sustain_level(),
                _ => 0,
            };
            if is_exponential {
                let step = (-size * level) >> 15;
                let next_run = (-step - 1) * 0x8000 / size;
                (step, 0, level - next_run.max(floor))
            } else {
                (-size, 0, level)
            }
        } else {
            let step = (7 - code) << scale;
            match (is_exponential, level > KNEE, shift) {
                (false, ..) => (step, 0, FULL - level),
                (true, false, _) => (step, 0, KNEE + 1 - level),
                (true, true, ..10) => (step / 4, 0, FULL - level),
                (true, true, 10) => (step / 2, 1, FULL - level),
                (true, true, _) => (step, 2, FULL - level),
            }
        };
        Some(Run {
            step,
            pace: (shift.saturating_sub(UNIT_SHIFT) + slowing).min(SLOWEST),
            distance,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HELD: f64 = f64::INFINITY;

    #[test]
    fn each_phase_takes_its_known_ticks() {
        let first_age = |registers, from: u32, test: fn(f32) -> bool| {
            let adsr = Adsr::new(registers, 48_000.0);
            let level = |age: u32| adsr.amplitude((from + age).into(), HELD) * 32_768.0;
            (0..20_000).find(|&age| test(level(age)))
        };
        for (attack, ticks) in [(0, 3), (0x2800, 2341), (0xA800, 4094), (0x3100, 10_924)] {
            let is_full = |level| level == 32_767.0;
            assert_eq!(first_age([attack | 15, 0], 0, is_full), Some(ticks));
        }
        let is_half = |level| level <= 16_384.0;
        assert_eq!(first_age([0x0087, 0x1FC0], 3, is_half), Some(351));
        for (release, ticks) in [(0x000A, 2048.0), (0x002A, 6923.0), (0xC021, 34.0)] {
            assert_eq!(Adsr::new([15, release], 48_000.0).end(3.0), 3.0 + ticks);
        }
    }

    #[test]
    fn a_jump_to_any_age_lands_where_single_ticks_do() {
        let mut random = clangor_testkit::Random(9);
        for _ in 0..400 {
            let registers = [0; 2].map(|_| random.below(1 << 16) as u16 & !0x1010 & !0x4000);
            let registers = [registers[0], registers[1] | (random.below(2) as u16) << 14];
            let (fresh, released) = (Adsr::new(registers, 48_000.0), random.below(9000) as f64);
            let (mut ticked, end) = (fresh, fresh.end(released));
            for age in (0..12_000).map(f64::from) {
                let level = ticked.seek(age, released);
                assert!(age < end || level == 0.0, "{registers:x?} at {age}");
                if random.below(100) == 0 {
                    assert_eq!(fresh.amplitude(age, released), level, "{registers:x?}");
                }
            }
        }
    }
}
