//! Sets of speakers, and which of them plays each channel of a source.

use std::f32::consts::FRAC_1_SQRT_2;

/// The most channels that a source or the output may have.
pub(crate) const MAX_CHANNELS: usize = 8;

/// A gain for each speaker that is mixed, in the order of the output.
pub(crate) type Gains = [f32; MAX_CHANNELS];

// Speakers are known by their bits in a WAV file's channel mask.
const LEFT: u32 = 0x1;
const RIGHT: u32 = 0x2;
const CENTRE: u32 = 0x4;
const LFE: u32 = 0x8;
const REAR_LEFT: u32 = 0x10;
const REAR_RIGHT: u32 = 0x20;
const REAR_CENTRE: u32 = 0x100;
const SIDE_LEFT: u32 = 0x200;
const SIDE_RIGHT: u32 = 0x400;
/// The speakers between and above the front ones, and above the rear ones, on the left and the right.
const NEAR_FRONT: [u32; 2] = [0x40 | 0x1000, 0x80 | 0x4000];
const NEAR_REAR: [u32; 2] = [0x8000, 0x2_0000];
const FRONTS: u32 = LEFT | RIGHT;
const QUAD: u32 = FRONTS | REAR_LEFT | REAR_RIGHT;
const SIDES: u32 = SIDE_LEFT | SIDE_RIGHT;

/// The speakers to mix for. Channels come in the order given here, which is that of WAV files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// One speaker.
    Mono,
    /// Left and right.
    #[default]
    Stereo,
    /// Front left and right at 45°, then rear left and right at 135°.
    Quad,
    /// Front left and right at 30°, centre, then rear left and right at 110°.
    Surround50,
    /// As 5.0, with the low-frequency channel after the centre.
    Surround51,
    /// As 5.1 but with the rears at 150°, and then side left and right at 90°.
    Surround71,
    /// Left and right, for headphones. 3D sounds are heard through an [`Hrtf`](crate::Hrtf), and 2D sounds as in stereo.
    Binaural,
}

impl Layout {
    /// Samples in each frame.
    pub fn channels(self) -> usize {
        self.channel_mask().count_ones() as usize
    }

    /// The speakers, as a WAV file's header names them.
    pub fn channel_mask(self) -> u32 {
        match self {
            Self::Mono => CENTRE,
            Self::Stereo | Self::Binaural => FRONTS,
            Self::Quad => QUAD,
            Self::Surround50 => QUAD | CENTRE,
            Self::Surround51 => QUAD | CENTRE | LFE,
            Self::Surround71 => QUAD | CENTRE | LFE | SIDES,
        }
    }

    /// Mono is mixed as stereo, and its sides are then averaged.
    fn mixed_mask(self) -> u32 {
        if self == Self::Mono {
            FRONTS
        } else {
            self.channel_mask()
        }
    }

    pub(crate) fn mixed_speakers(self) -> usize {
        self.channels().max(2)
    }

    /// The speakers that surround the listener, clockwise from behind: each one's bearing in degrees,
    /// and its channel. Empty for a layout that does not surround.
    pub(crate) fn ring(self) -> &'static [(f32, usize)] {
        match self {
            Self::Mono | Self::Stereo | Self::Binaural => &[],
            Self::Quad => &[(-135.0, 2), (-45.0, 0), (45.0, 1), (135.0, 3)],
            Self::Surround50 => &[(-110.0, 3), (-30.0, 0), (0.0, 2), (30.0, 1), (110.0, 4)],
            Self::Surround51 => &[(-110.0, 4), (-30.0, 0), (0.0, 2), (30.0, 1), (110.0, 5)],
            Self::Surround71 => &[
                (-150.0, 4),
                (-90.0, 6),
                (-30.0, 0),
                (0.0, 2),
                (30.0, 1),
                (90.0, 7),
                (150.0, 5),
            ],
        }
    }

    /// Gives each speaker the gain of its side. One in the middle gets the mean of the two.
    pub(crate) fn by_side(self, [left, right]: [f32; 2]) -> Gains {
        let mut gains = Gains::default();
        for (gain, speaker) in gains.iter_mut().zip(bits(self.mixed_mask())) {
            *gain = match speaker {
                LEFT | REAR_LEFT | SIDE_LEFT => left,
                RIGHT | REAR_RIGHT | SIDE_RIGHT => right,
                _ => (left + right) / 2.0,
            };
        }
        gains
    }

    /// Gives the front pair their sides, the centre their mean, and the rears half of each.
    pub(crate) fn upmix(self, [left, right]: [f32; 2]) -> Gains {
        let mut gains = Gains::default();
        for (gain, speaker) in gains.iter_mut().zip(bits(self.mixed_mask())) {
            *gain = match speaker {
                LEFT => left,
                RIGHT => right,
                CENTRE => (left + right) / 2.0,
                REAR_LEFT => left / 2.0,
                REAR_RIGHT => right / 2.0,
                _ => 0.0,
            };
        }
        gains
    }

    /// Gains for the front left, front right, rear left and rear right. With two speakers, the powers of each side add.
    pub(crate) fn corners(
        self,
        [front_left, front_right, rear_left, rear_right]: [f32; 4],
    ) -> Gains {
        let mut gains = Gains::default();
        if self.ring().is_empty() {
            gains[..2].copy_from_slice(&[
                libm::hypotf(front_left, rear_left),
                libm::hypotf(front_right, rear_right),
            ]);
        } else {
            let corners = [front_left, front_right, rear_left, rear_right];
            bits(QUAD)
                .zip(corners)
                .for_each(|(speaker, gain)| self.place(speaker, gain, &mut gains));
        }
        gains
    }

    /// How one channel of a source is mixed.
    fn route(self, channel: usize, channels: usize, channel_mask: u32) -> Route {
        let mask = if channel_mask.count_ones() as usize == channels {
            channel_mask
        } else {
            usual_mask(channels)
        };
        let mut direct = Gains::default();
        if channels == 1 {
            direct[..2].fill(1.0);
            return Route {
                direct,
                share_of_point: 1.0,
            };
        }
        let speaker = bits(mask).nth(channel).unwrap_or(CENTRE);
        self.place(speaker, 1.0, &mut direct);
        let share_of_point = f32::from(speaker != LFE) / (mask & !LFE).count_ones() as f32;
        Route {
            direct,
            share_of_point,
        }
    }

    /// Adds `gain` to a speaker or, if there is none in that place, to those that stand in for it.
    fn place(self, speaker: u32, gain: f32, gains: &mut Gains) {
        if let Some(index) = bits(self.mixed_mask()).position(|present| present == speaker) {
            gains[index] += gain;
            return;
        }
        let (stand_ins, share) = match speaker {
            LFE => return,
            CENTRE => (FRONTS, FRAC_1_SQRT_2),
            REAR_LEFT => (LEFT, FRAC_1_SQRT_2),
            REAR_RIGHT => (RIGHT, FRAC_1_SQRT_2),
            REAR_CENTRE => (REAR_LEFT | REAR_RIGHT, FRAC_1_SQRT_2),
            _ if speaker & (SIDE_LEFT | NEAR_REAR[0]) != 0 => (REAR_LEFT, 1.0),
            _ if speaker & (SIDE_RIGHT | NEAR_REAR[1]) != 0 => (REAR_RIGHT, 1.0),
            _ if speaker & NEAR_FRONT[0] != 0 => (LEFT, 1.0),
            _ if speaker & NEAR_FRONT[1] != 0 => (RIGHT, 1.0),
            _ => (CENTRE, 1.0),
        };
        bits(stand_ins).for_each(|stand_in| self.place(stand_in, gain * share, gains));
    }
}

/// The speakers, and whether mono and stereo are spread over more of them than the front pair.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Outlay {
    pub layout: Layout,
    pub upmixes: bool,
}

impl Outlay {
    pub fn route(self, channel: usize, channels: usize, channel_mask: u32) -> Route {
        let mut route = self.layout.route(channel, channels, channel_mask);
        if self.upmixes && channels <= 2 && !self.layout.ring().is_empty() {
            route.direct = self.layout.upmix([route.direct[0], route.direct[1]]);
        }
        route
    }
}

/// How one channel of a source is mixed.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    /// Its gain in each speaker, when channels keep their places.
    pub direct: Gains,
    /// Its share, when they are all folded to one point.
    pub share_of_point: f32,
}

/// What a file that does not say means by so many channels.
fn usual_mask(channels: usize) -> u32 {
    match channels {
        3 => FRONTS | CENTRE,
        4 => QUAD,
        5 => QUAD | CENTRE,
        6 => QUAD | CENTRE | LFE,
        7 => FRONTS | CENTRE | LFE | REAR_CENTRE | SIDES,
        8 => QUAD | CENTRE | LFE | SIDES,
        _ => FRONTS,
    }
}

/// The set bits of a mask, lowest first.
fn bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
