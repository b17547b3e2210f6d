//! The optional stages of a voice that plays a note: two envelopes, two LFOs and a resonant filter.

use clangor_dsp::{BLOCK, Block, Resonance};

use super::adsr::Adsr;
use super::envelope::{Envelope, Lfo, fallen};
use super::knots::{KNOTS, Knots, at_knots, is_straight, join, part, ratios};
use super::racks::RackId;
use super::steering::{Spread, Steering};
use crate::layout::Route;

/// Cutoffs are in cents above this many hertz.
pub(crate) const ZERO_CENTS: f32 = 8.175_799;
/// At this cutoff and with no resonance, there is no filter.
pub(crate) const OPEN_CUTOFF: f32 = 13_500.0;
const LOWEST_CUTOFF: f32 = 1500.0;
/// The highest cutoff as a fraction of the rate.
const NEARLY_NYQUIST: f32 = 0.45;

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
    pub bends: Option<Knots>,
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

    /// Whether it feeds a rack and is not routed to any speaker.
    pub fn is_only_wet(&self) -> bool {
        (self.placings.iter()).any(|it| it.rack.is_some() && it.route.share_of_point == 0.0)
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
    #[inline(always)]
    pub fn next_block(&mut self, now: u64, levels: &mut Block) -> Contour {
        let (note, first) = (&self.articulation, self.age(now));
        let ages = at_knots(|knot| first + (f64::from(part(knot)) * BLOCK as f64 - 1.0));
        let [mut sweep, mut wobble, mut vibrato] = [Knots::default(); 3];
        if note.to_pitch[0] != 0.0 || note.to_cutoff[0] != 0.0 {
            for knot in 0..KNOTS {
                sweep[knot..].fill(note.modulation.depth(ages[knot].max(0.0), note.released));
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
            || cutoffs != [OPEN_CUTOFF; _];
        let mut resonance = None;
        if settled.is_filtered {
            let ratios = ratios(cutoffs);
let [a, b, c, d, e, ..] = at_knots(|knot| (ratios[knot] * self.zero_cents).min(NEARLY_NYQUIST));
            resonance = Some(Resonance {
                cutoffs: [a, b, c, d, e],
                damping: [from.damping, note.damping],
                is_on: [from.is_filtered || self.last.is_none(), true],
            });
        }
        // A decibel is so many cents of amplitude.
        let tremolo = ratios(at_knots(|knot| wobble[knot] * note.to_volume * 199.315_69));
        let (placing, released) = (note.placing, note.released);
        let levels = match &mut self.articulation.volume {
            Volume::Smooth(envelope) => smooth_levels(envelope, released, [ages[0], ages[KNOTS - 1]], &tremolo, levels),
            Volume::Stepped(adsr) => adsr.block(first, released, levels).map(|level| [level; 2]),
        };
        let contour = Contour {
            bends: if cents == Knots::default() { None } else { Some(ratios(cents)) },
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
#[inline(always)]
fn smooth_levels(envelope: &Envelope, released: f64, [first, last]: [f64; 2], tremolo: &Knots, levels: &mut Block) -> Option<[f32; 2]> {
    let corners = envelope.corners(released);
    if corners.iter().fold(false, |is_near, &corner| is_near | (first <= corner) & (corner <= last)) {
        join(tremolo, levels);
        for (level, frame) in levels.iter_mut().zip(1..) {
            *level *= envelope.amplitude(first + f64::from(frame), released);
        }
        return None;
    }
    // Between corners, both the rise and the fall are straight.
    let (from, to) = (envelope.progress(first, released), envelope.progress(last, released));
    let along = |of: usize, knot: usize| from[of] + (to[of] - from[of]) * part(knot);
    let knots = at_knots(#[inline(always)] |knot| tremolo[knot] * along(0, knot) * fallen(along(1, knot)));
    if is_straight(&knots) {
        return Some([knots[0], knots[KNOTS - 1]]);
    }
    join(&knots, levels);
    None
}
