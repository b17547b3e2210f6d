//! The modern law, and all that follows from its answer, for a batch of sounds at once. Each number has an array
//! with a lane for each sound, so that the compiler turns the loops over them into vectors.

use clangor_dsp::Step;
use clangor_script::{Falloff, Sound};

use super::buses::Mix;
use super::cruise::Gist;
use super::fades::faded;
use super::hearing::{bounded_step, importance};
use super::voicing::HANDICAP;
use crate::Layout;
use crate::geometry::{Motion, Vec3};
use crate::law::Listener;
use crate::law::modern::{self, Bearing, Modern};
use crate::layout::Gains;

/// Sounds that are heard together.
pub(super) const BATCH: usize = 16;

type Row = [f32; BATCH];

#[repr(C, align(64))]
pub(super) struct Lanes {
    position: [Row; 3],
    velocity: [Row; 3],
    falloff: [Row; 6],
    gain: Row,
    bus_gain: Row,
    send_gain: Row,
    pitch: Row,
    fade: Row,
    loudness: Row,
    priority: Row,
    bias: Row,
    has_doppler: [u32; BATCH],
    ratio: [f64; BATCH],

    /// Above 0 for a sound that is in range.
    pub level: Row,
    pub audibility: Row,
    pub importance: Row,
    /// Its importance as a virtual instance that wants a voice.
    pub claim: Row,
    pub send: Row,
    pub step: [Step; BATCH],
    /// Its gain before it is panned or faded, and its gains in two speakers after both.
    unpanned: Row,
    pair: [Row; 2],
    side: Row,
    ahead: Row,
}

impl Lanes {
    pub fn new() -> Self {
        const ROW: Row = [0.0; BATCH];
        Self {
            position: [ROW; _],
            velocity: [ROW; _],
            falloff: [ROW; _],
            gain: ROW,
            bus_gain: ROW,
            send_gain: ROW,
            pitch: ROW,
            fade: ROW,
            loudness: ROW,
            priority: ROW,
            bias: ROW,
            has_doppler: [0; _],
            ratio: [0.0; _],
            level: ROW,
            audibility: ROW,
            importance: ROW,
            claim: ROW,
            send: ROW,
            step: [Step::UNITY; _],
            unpanned: ROW,
            pair: [ROW; _],
            side: ROW,
            ahead: ROW,
        }
    }

    /// `loudness` is a note's, or else 1.
    #[inline(always)]
    pub fn set(
        &mut self,
        lane: usize,
        motion: &Motion,
        gist: &Gist,
        sound: &Sound,
        bus: &Mix,
        loudness: f32,
    ) {
        for axis in 0..3 {
            self.position[axis][lane] = motion.position.0[axis];
            self.velocity[axis][lane] = motion.velocity.0[axis];
        }
        let falloff = &sound.falloff;
        self.falloff[0][lane] = falloff.roll_in;
        self.falloff[1][lane] = falloff.roll_in_distance;
        self.falloff[2][lane] = falloff.min_distance;
        self.falloff[3][lane] = falloff.mute_distance;
        self.falloff[4][lane] = falloff.max_distance;
        self.falloff[5][lane] = falloff.roll_off;
        (self.gain[lane], self.bus_gain[lane]) = (gist.gain, bus.gain);
        self.send_gain[lane] = gist.reverb_gain * bus.send_gain;
        (self.pitch[lane], self.ratio[lane]) = (gist.pitch * bus.pitch, gist.ratio);
        (self.fade[lane], self.loudness[lane]) = (gist.fade, loudness);
        (self.priority[lane], self.bias[lane]) = (gist.priority, sound.bias);
        self.has_doppler[lane] = sound.mode_doppler.into();
    }

    /// `rates` are the profile's least and most.
    #[inline(always)]
    pub fn run(&mut self, law: Modern, listener: Listener, rates: [f32; 2]) {
        for lane in 0..BATCH {
            let vector = |[x, y, z]: &[Row; 3]| Vec3([x[lane], y[lane], z[lane]]);
            let motion = Motion {
                position: vector(&self.position),
                velocity: vector(&self.velocity),
            };
            let falloff = Falloff {
                roll_in: self.falloff[0][lane],
                roll_in_distance: self.falloff[1][lane],
                min_distance: self.falloff[2][lane],
                mute_distance: self.falloff[3][lane],
                max_distance: self.falloff[4][lane],
                roll_off: self.falloff[5][lane],
            };
            let answer = law.reckon(&motion, &falloff, &listener);
            let (level, gain, fade) = (answer.level, self.gain[lane], self.fade[lane]);
            let unpanned = gain * self.bus_gain[lane] * level;
            let audibility = if level > 0.0 {
                unpanned * self.loudness[lane]
            } else {
                0.0
            };
            let doppler = if (level > 0.0) & (self.has_doppler[lane] != 0) {
                answer.doppler
            } else {
                1.0
            };

            (self.level[lane], self.unpanned[lane], self.audibility[lane]) =
                (level, unpanned, audibility);
            self.importance[lane] = importance(audibility, self.priority[lane], self.bias[lane]);
            self.claim[lane] =
                importance(audibility * HANDICAP, self.priority[lane], self.bias[lane]);
            self.send[lane] = faded(modern::send(gain, level) * self.send_gain[lane], fade);
            self.pitch[lane] *= doppler;
            self.pair[0][lane] = faded(answer.bearing.pair[0] * unpanned, fade);
            self.pair[1][lane] = faded(answer.bearing.pair[1] * unpanned, fade);
            (self.side[lane], self.ahead[lane]) = (answer.bearing.side, answer.bearing.ahead);
        }
        // Doubles in the loop above would halve its width.
        for lane in 0..BATCH {
            self.step[lane] = bounded_step(f64::from(self.pitch[lane]) * self.ratio[lane], rates);
        }
    }

    #[inline(always)]
    pub fn speakers(&self, lane: usize, layout: Layout) -> Gains {
        if layout == Layout::Stereo {
            return [
                self.pair[0][lane],
                self.pair[1][lane],
                0.0,
                0.0,
                0.0,
                0.0,
                0.0,
                0.0,
            ];
        }
        let bearing = Bearing {
            side: self.side[lane],
            ahead: self.ahead[lane],
            // Only stereo has a use for it.
            pair: [0.0; 2],
        };
        let mut gains = bearing.gains(layout, self.unpanned[lane]);
        for gain in &mut gains {
            *gain = faded(*gain, self.fade[lane]);
        }
        gains
    }
}
