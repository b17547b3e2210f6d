//! The optional stages of a voice that plays a note: two envelopes, two LFOs and a resonant filter.

use clangor_dsp::{BLOCK, Block, Factors, KNOTS, Kernels, Modulation, Resonance, TICK};

use super::adsr::Adsr;
use super::envelope::{Envelope, Lfo};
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
    pub bends: Factors,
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
    pub fn next_block(&mut self, kernels: Kernels, now: u64, block: &mut Block) -> Contour {
        let (note, age) = (&self.articulation, self.age(now));
        let (first, last) = (age - 1.0, age + (BLOCK - 1) as f64);
        let mut sweep = [0.0; KNOTS];
        if note.to_pitch[0] != 0.0 || note.to_cutoff[0] != 0.0 {
            for (knot, depth) in sweep.iter_mut().enumerate() {
                *depth = note
                    .modulation
                    .depth((first + (knot * TICK) as f64).max(0.0), note.released);
            }
        }
        // Between its corners, both the rise and the fall of an envelope are straight.
        let (mut ends, mut turning) = ([[1.0, 0.0]; 2], None);
        if let Volume::Smooth(envelope) = &note.volume {
            let is_near = |is_near, corner| is_near | (first <= corner) & (corner <= last);
            if envelope.is_sustained([first, last], note.released) {
                ends = [[1.0, envelope.sustain as f32]; 2];
            } else if envelope
                .corners(note.released)
                .into_iter()
                .fold(false, is_near)
            {
                turning = Some(envelope);
            } else {
                ends = [
                    envelope.progress(first, note.released),
                    envelope.progress(last, note.released),
                ];
            }
        }
        let mut settled = Settled {
            placing: note.placing,
            cutoff: match self.brightness {
                Brightness::AtMost(cents) => note.cutoff.min(cents),
                Brightness::Exactly(cents) => cents,
            },
            damping: note.damping,
            is_filtered: false,
        };
        let from = self.last.as_ref().unwrap_or(&settled);
        let curves = kernels.modulate(&Modulation {
            sweep,
            lfos: [note.lfos[0].from(first), note.lfos[1].from(first)],
            to_pitch: note.to_pitch,
            to_cutoff: note.to_cutoff,
            to_volume: note.to_volume,
            cutoff: [from.cutoff, settled.cutoff],
            cutoff_range: [LOWEST_CUTOFF, OPEN_CUTOFF],
            rise: [ends[0][0], ends[1][0]],
            fall: [ends[0][1], ends[1][1]],
        });

        let mut contour = Contour {
            bends: curves.bends,
            resonance: None,
            levels: None,
            placings: [from.placing, note.placing],
        };
        // A filter that has once closed stays in, so that a sweep does not switch it on and off.
        if from.is_filtered || note.damping < std::f32::consts::SQRT_2 || curves.closes {
            let mut cutoffs = [0.0; KNOTS];
            for (cutoff, ratio) in cutoffs.iter_mut().zip(curves.cutoffs) {
                *cutoff = (ratio * self.zero_cents).min(NEARLY_NYQUIST);
            }
            contour.resonance = Some(Resonance {
                cutoffs,
                damping: [from.damping, note.damping],
                is_on: [from.is_filtered || self.last.is_none(), true],
            });
            settled.is_filtered = true;
        }
        let released = note.released;
        if let Some(envelope) = turning {
            kernels.join(&curves.levels, block);
            follow_corner(kernels, envelope, age, released, block);
        } else if let Volume::Stepped(adsr) = &mut self.articulation.volume {
            contour.levels = adsr.block(age, released, block).map(|level| [level; 2]);
        } else if curves.levels.is_straight {
            contour.levels = Some(curves.levels.ends());
        } else {
            kernels.join(&curves.levels, block);
        }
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

/// Multiplies each frame of the block that starts at `age` by an envelope.
#[inline(never)]
fn follow_corner(
    kernels: Kernels,
    envelope: &Envelope,
    age: f64,
    released: f64,
    block: &mut Block,
) {
    let (mut rises, mut falls) = (Block::SILENT, Block::SILENT);
    for ((rise, fall), frame) in rises.iter_mut().zip(falls.iter_mut()).zip(0..) {
        [*rise, *fall] = envelope.progress(age + f64::from(frame), released);
    }
    kernels.envelop(block, &rises, &falls);
}
