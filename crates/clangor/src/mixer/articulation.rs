//! The optional stages of a voice that plays a note: two envelopes, two LFOs and a resonant filter.
//!
//! They are looked at on five *knots* in each block: on the frame before it, and then after each [`TICK`].


use clangor_dsp::{BLOCK, Block, Resonance, TICK};

use super::envelope::{Envelope, Lfo, exp2};
use super::racks::RackId;
use super::steering::{Spread, Steering};
use crate::layout::Route;

pub(super) const KNOTS: usize = BLOCK / TICK + 1;
/// Cutoffs are in cents above this many hertz.
pub(crate) const ZERO_CENTS: f32 = 8.175_799;
/// At this cutoff and with no resonance, there is no filter.
pub(crate) const OPEN_CUTOFF: f32 = 13_500.0;
const LOWEST_CUTOFF: f32 = 1500.0;
/// The highest cutoff as a fraction of the rate.
const NEARLY_NYQUIST: f32 = 0.45;
/// A curve that strays less than this part from a straight line across a block is taken as that line.
const STRAIGHT: f32 = 1e-4;

/// How a note is played.
#[derive(Clone, Copy)]
pub(crate) struct Articulation {
    pub volume: Envelope,
    pub modulation: Envelope,
    /// For modulation, and for vibrato.
    pub lfos: [Lfo; 2],
    /// Cents, at the peaks of the modulation envelope and of each LFO.
    pub to_pitch: [f32; 3],
    /// Cents, at the peaks of the modulation envelope and of the first LFO.
    pub to_cutoff: [f32; 2],
    /// Decibels, at the peak of the first LFO.
    pub to_volume: f32,
    pub cutoff: f32,
    /// The reciprocal of Q.
    pub damping: f32,
    pub placing: Placing,
    /// The age at which it was released, which is infinite while it is held.
    pub released: f64,
}

/// A note's own level and pan, and what it sends to a rack.
#[derive(Clone, Copy)]
pub(crate) struct Placing {
    pub route: Route,
    /// To the chorus, and to the reverb.
    pub effects: [f32; 2],
    pub rack: Option<RackId>,
}

/// What a note's brightness does to its cutoff, in cents.
#[derive(Clone, Copy)]
pub(crate) enum Brightness {
    AtMost(f32),
    Exactly(f32),
}

impl Brightness {
    pub const UNTOUCHED: Self = Self::AtMost(f32::INFINITY);
}

/// A note under way.
pub(super) struct Performance {
    articulation: Articulation,
    pub brightness: Brightness,
    /// The frame on which its age is 0.
    born: u64,
    /// [`ZERO_CENTS`] as a fraction of the rate.
    zero_cents: f32,
    /// Where the last block left off.
    last: Option<Settled>,
}

#[derive(Clone, Copy)]
struct Settled {
    placing: Placing,
    cutoff: f32,
    damping: f32,
    is_filtered: bool,
}

/// What a note does in one block.
pub(super) struct Contour {
    /// Factors of pitch at the knots, unless all are 1.
    pub bends: Option<[f32; KNOTS]>,
    pub resonance: Option<Resonance>,
    /// Its level at both ends, if it goes in a straight line. Otherwise each frame's has been written out.
    pub levels: Option<[f32; 2]>,
    /// At both ends.
    pub placings: [Placing; 2],
}

impl Contour {
    /// Where the note goes at both ends, with its level unless that has been written out.
    #[inline(always)]
    pub fn spreads(&self, [from, to]: [&Steering; 2]) -> [Spread; 2] {
        [
            from.spread(&self.placings[0].route).scaled(self.level(0)),
            to.spread(&self.placings[1].route).scaled(self.level(1)),
        ]
    }

    #[inline(always)]
    pub fn level(&self, end: usize) -> f32 {
        self.levels.map_or(1.0, |levels| levels[end])
    }
}

impl Performance {
    pub fn new(articulation: Articulation, born: u64, rate: f32) -> Self {
        Self {
            articulation,
            brightness: Brightness::UNTOUCHED,
            born,
            zero_cents: ZERO_CENTS / rate,
            last: None,
        }
    }

    /// Takes all that can change in a note that is sounding. The stages up to its release keep their times.
    pub fn change(&mut self, new: &Articulation, now: u64) {
        let (age, old) = (self.age(now), &mut self.articulation);
        if old.released.is_infinite() {
            old.volume.release = new.volume.release;
            old.modulation.release = new.modulation.release;
        }
        for (lfo, new) in old.lfos.iter_mut().zip(&new.lfos) {
            lfo.keep_up_with(new, age);
        }
        *old = Articulation {
            volume: old.volume,
            modulation: old.modulation,
            lfos: old.lfos,
            ..*new
        };
    }

    fn age(&self, frame: u64) -> f64 {
        frame.wrapping_sub(self.born) as i64 as f64
    }

    /// Works out the block that starts on frame `now`.
    #[inline(always)]
    pub fn next_block(&mut self, now: u64, levels: &mut Block) -> Contour {
        let (note, first) = (&self.articulation, self.age(now));
        let ages = at_knots(|knot| first + (knot * TICK) as f64 - 1.0);
        let [mut sweep, mut wobble, mut vibrato] = [[0.0; KNOTS]; 3];
        if note.to_pitch[0] != 0.0 || note.to_cutoff[0] != 0.0 {
            for (depth, age) in sweep.iter_mut().zip(ages) {
                *depth = note.modulation.depth(age.max(0.0), note.released);
            }
        }
        if note.to_pitch[1] != 0.0 || note.to_cutoff[1] != 0.0 || note.to_volume != 0.0 {
            wobble = at_knots(|knot| note.lfos[0].at(ages[knot]));
        }
        if note.to_pitch[2] != 0.0 {
            vibrato = at_knots(|knot| note.lfos[1].at(ages[knot]));
        }

        let cents = at_knots(|knot| {
            sweep[knot] * note.to_pitch[0]
                + wobble[knot] * note.to_pitch[1]
                + vibrato[knot] * note.to_pitch[2]
        });
        let cutoff = match self.brightness {
            Brightness::AtMost(cents) => note.cutoff.min(cents),
            Brightness::Exactly(cents) => cents,
        };
        let mut settled = Settled {
            placing: note.placing,
            cutoff,
            damping: note.damping,
            is_filtered: false,
        };
        let from = self.last.unwrap_or(settled);
        let cutoffs = at_knots(|knot| {
            let base = from.cutoff + (cutoff - from.cutoff) * part(knot);
            (base + sweep[knot] * note.to_cutoff[0] + wobble[knot] * note.to_cutoff[1])
                .clamp(LOWEST_CUTOFF, OPEN_CUTOFF)
        });
        // A filter that has once closed stays in, so that a sweep does not switch it on and off.
        settled.is_filtered = from.is_filtered
            || note.damping < std::f32::consts::SQRT_2
            || cutoffs.iter().any(|&cents| cents < OPEN_CUTOFF);
        let mut resonance = None;
        if settled.is_filtered {
            let ratios = ratios(cutoffs);
            resonance = Some(Resonance {
                cutoffs: at_knots(|knot| (ratios[knot] * self.zero_cents).min(NEARLY_NYQUIST)),
                damping: [from.damping, note.damping],
                is_on: [from.is_filtered || self.last.is_none(), true],
            });
        }
        // A decibel is so many cents of amplitude.
        let tremolo = ratios(at_knots(|knot| wobble[knot] * note.to_volume * 199.315_69));
        let contour = Contour {
            bends: if cents == [0.0; KNOTS] { None } else { Some(ratios(cents)) },
            resonance,
            levels: note.levels(&ages, &tremolo, levels),
            placings: [from.placing, note.placing],
        };
        self.last = Some(settled);
        contour
    }
}

impl Articulation {
    #[inline(always)]
    fn levels(
        &self,
        ages: &[f64; KNOTS],
        tremolo: &[f32; KNOTS],
        levels: &mut Block,
    ) -> Option<[f32; 2]> {
        let (amplitude, span) = (
            #[inline(always)]
            |age| self.volume.amplitude(age, self.released),
            ages[0]..=ages[KNOTS - 1],
        );
        if self
            .volume
            .corners(self.released)
            .iter()
            .any(|corner| span.contains(corner))
        {
            join(tremolo, levels);
            for (level, frame) in levels.iter_mut().zip(1..) {
                *level *= amplitude(ages[0] + f64::from(frame));
            }
            return None;
        }
        let mut amplitudes = [amplitude(ages[0]); KNOTS];
        amplitudes[KNOTS - 1] = amplitude(ages[KNOTS - 1]);
        if amplitudes[0] != amplitudes[KNOTS - 1] {
            for knot in 1..KNOTS - 1 {
                amplitudes[knot] = amplitude(ages[knot]);
            }
        }
        let knots = at_knots(|knot| tremolo[knot] * amplitudes[knot]);
        if is_straight(&knots) {
            return Some([knots[0], knots[KNOTS - 1]]);
        }
        join(&knots, levels);
        None
    }
}

/// How far through the block a knot is.
#[inline(always)]
pub(super) fn part(knot: usize) -> f32 {
    knot as f32 / (KNOTS - 1) as f32
}

#[inline(always)]
pub(super) fn is_straight(knots: &[f32; KNOTS]) -> bool {
    let (first, change) = (knots[0], knots[KNOTS - 1] - knots[0]);
    (1..KNOTS - 1)
        .all(|knot| (first + change * part(knot) - knots[knot]).abs() <= STRAIGHT * knots[knot])
}

/// `array::from_fn`, but always inlined, so that it has the kernels' instructions.
#[inline(always)]
fn at_knots<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; KNOTS] {
    let mut values = [T::default(); KNOTS];
    for (knot, slot) in values.iter_mut().enumerate() {
        *slot = value(knot);
    }
    values
}

#[inline(always)]
fn ratios(cents: [f32; KNOTS]) -> [f32; KNOTS] {
    let mut ratios = [1.0; KNOTS];
    if cents != [0.0; KNOTS] {
        for (ratio, cents) in ratios.iter_mut().zip(cents) {
            *ratio = exp2(cents * (1.0 / 1200.0));
        }
    }
    ratios
}

/// Draws straight lines between the knots.
#[inline(always)]
fn join(knots: &[f32; KNOTS], block: &mut Block) {
    for (tick, ends) in block
        .as_chunks_mut::<TICK>()
        .0
        .iter_mut()
        .zip(knots.windows(2))
    {
        let slope = (ends[1] - ends[0]) / TICK as f32;
        for (level, frame) in tick.iter_mut().zip(1i32..) {
*level = ends[0] + slope * frame as f32;
}
    }
}
