//! The optional stages of a voice that plays a note: two envelopes, two LFOs and a resonant filter.
//!
//! They are looked at on five *knots* in each block: on the frame before it, and then after each [`TICK`].

use std::array;

use clangor_dsp::{BLOCK, Block, Resonance, TICK};

use super::adsr::Adsr;
use super::envelope::{Envelope, Lfo};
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
    pub volume: Volume,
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

/// A note's volume envelope.
#[derive(Clone, Copy)]
pub(crate) enum Volume {
    Smooth(Envelope),
    /// A note that has this has no tremolo.
    Stepped(Adsr),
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
    pub fn spreads(&self, steerings: [&Steering; 2]) -> [Spread; 2] {
        [0, 1].map(|end| {
            steerings[end]
                .spread(&self.placings[end].route)
                .scaled(self.level(end))
        })
    }

    /// Whether it feeds a rack and is not routed to any speaker.
    pub fn is_only_wet(&self) -> bool {
        (self.placings.iter()).any(|it| it.rack.is_some() && it.route.share_of_point == 0.0)
    }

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
            if let (Volume::Smooth(old), Volume::Smooth(new)) = (&mut old.volume, &new.volume) {
                old.release = new.release;
            }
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
    pub fn next_block(&mut self, now: u64, levels: &mut Block) -> Contour {
        let (note, first) = (&self.articulation, self.age(now));
        let ages: [f64; KNOTS] = array::from_fn(|knot| first + (knot * TICK) as f64 - 1.0);
        let sample = |depths: &[f32], at: &dyn Fn(f64) -> f32| {
            if depths.iter().all(|&depth| depth == 0.0) {
                [0.0; KNOTS]
            } else {
                ages.map(at)
            }
        };
        let sweep = sample(&[note.to_pitch[0], note.to_cutoff[0]], &|age| {
            note.modulation.depth(age.max(0.0), note.released)
        });
        let wobble = sample(
            &[note.to_pitch[1], note.to_cutoff[1], note.to_volume],
            &|age| note.lfos[0].at(age),
        );
        let vibrato = sample(&[note.to_pitch[2]], &|age| note.lfos[1].at(age));

        let cents: [f32; KNOTS] = array::from_fn(|knot| {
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
        let cutoffs: [f32; KNOTS] = array::from_fn(|knot| {
            let base = from.cutoff + (cutoff - from.cutoff) * part(knot);
            (base + sweep[knot] * note.to_cutoff[0] + wobble[knot] * note.to_cutoff[1])
                .clamp(LOWEST_CUTOFF, OPEN_CUTOFF)
        });
        // A filter that has once closed stays in, so that a sweep does not switch it on and off.
        settled.is_filtered = from.is_filtered
            || note.damping < std::f32::consts::SQRT_2
            || cutoffs.iter().any(|&cents| cents < OPEN_CUTOFF);
        let resonance = settled.is_filtered.then(|| Resonance {
            cutoffs: ratios(cutoffs).map(|ratio| (ratio * self.zero_cents).min(NEARLY_NYQUIST)),
            damping: [from.damping, note.damping],
            is_on: [from.is_filtered || self.last.is_none(), true],
        });

        // A decibel is so many cents of amplitude.
        let tremolo = ratios(wobble.map(|wobble| wobble * note.to_volume * 199.315_69));
        let (placing, released) = (note.placing, note.released);
        let levels = match &mut self.articulation.volume {
            Volume::Smooth(envelope) => smooth_levels(envelope, released, &ages, &tremolo, levels),
            Volume::Stepped(adsr) => adsr.block(first, released, levels).map(|level| [level; 2]),
        };
        let contour = Contour {
            bends: (cents != [0.0; KNOTS]).then(|| ratios(cents)),
            resonance,
            levels,
            placings: [from.placing, placing],
        };
        self.last = Some(settled);
        contour
    }
}

impl Articulation {
    /// The age from which it is silent for good, which may be infinite.
    pub fn end(&self) -> f64 {
        match self.volume {
            Volume::Smooth(envelope) => envelope.end(self.released),
            Volume::Stepped(adsr) => adsr.end(self.released),
        }
    }
}

/// The level at both ends of a block, if it goes in a straight line. Otherwise writes each frame's.
fn smooth_levels(
    envelope: &Envelope,
    released: f64,
    ages: &[f64; KNOTS],
    tremolo: &[f32; KNOTS],
    levels: &mut Block,
) -> Option<[f32; 2]> {
    let (amplitude, span) = (
        |age| envelope.amplitude(age, released),
        ages[0]..=ages[KNOTS - 1],
    );
    if envelope
        .corners(released)
        .iter()
        .any(|corner| span.contains(corner))
    {
        join(tremolo, levels);
        for (level, frame) in levels.iter_mut().zip(1..) {
            *level *= amplitude(ages[0] + f64::from(frame));
        }
        return None;
    }
    let ends = [ages[0], ages[KNOTS - 1]].map(amplitude);
    let knots = array::from_fn(|knot| {
        tremolo[knot]
            * if ends[0] == ends[1] {
                ends[0]
            } else {
                amplitude(ages[knot])
            }
    });
    if is_straight(&knots) {
        return Some([knots[0], knots[KNOTS - 1]]);
    }
    join(&knots, levels);
    None
}

/// How far through the block a knot is.
pub(super) fn part(knot: usize) -> f32 {
    knot as f32 / (KNOTS - 1) as f32
}

pub(super) fn is_straight(knots: &[f32; KNOTS]) -> bool {
    let (first, change) = (knots[0], knots[KNOTS - 1] - knots[0]);
    (1..KNOTS - 1)
        .all(|knot| (first + change * part(knot) - knots[knot]).abs() <= STRAIGHT * knots[knot])
}

fn ratios(cents: [f32; KNOTS]) -> [f32; KNOTS] {
    let ratio = |cents: f32| {
        if cents == 0.0 {
            1.0
        } else {
            libm::exp2f(cents / 1200.0)
        }
    };
    if cents == [cents[0]; KNOTS] {
        [ratio(cents[0]); KNOTS]
    } else {
        cents.map(ratio)
    }
}

/// Draws straight lines between the knots.
fn join(knots: &[f32; KNOTS], block: &mut Block) {
    for (tick, ends) in block
        .as_chunks_mut::<TICK>()
        .0
        .iter_mut()
        .zip(knots.windows(2))
    {
        let slope = (ends[1] - ends[0]) / TICK as f32;
        *tick = array::from_fn(|frame| ends[0] + slope * (frame + 1) as f32);
    }
}
