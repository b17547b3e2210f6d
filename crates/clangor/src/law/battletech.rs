//! The BattleTech pod: two AWE32 cards on four speakers, driven by MIDI.
//!
//! Level, cutoff and doppler follow a port's published account of the original, and have not been compared with a
//! pod. That account does not give the pan, the delay between the ears or the range of the pitch bend, so those are ours.

use clangor_script::{Profile, Speaker};

use super::{Constant, Emission, Heard, Law, Listener, modern};
use crate::layout::{Gains, Layout};

const KNEE: Constant = Constant::length("Knee", 60.0);
const SCALE: Constant = Constant::length("DistanceScale", 0.003);
const EXPONENT: Constant = Constant::new("Exponent", 2.0, 0.1..=10.0);
const CLIPPING_RADIUS: Constant = Constant::length("ClippingRadius", 450.0);
const HF_KNEE: Constant = Constant::length("HFKnee", 60.0);
const HF_SCALE: Constant = Constant::length("HFDistanceScale", 0.0035);
const HF_EXPONENT: Constant = Constant::new("HFExponent", 2.0, 0.1..=10.0);
const DOPPLER_RANGE: Constant = Constant::new("DopplerRange", 600.0, 0.0..=12_000.0);
const BEND_RANGE: Constant = Constant::new("BendRange", 2400.0, 0.0..=12_000.0);
const REVERB: Constant = Constant::new("ReverbScale", 0.3, 0.0..=1.0);
const CULL: Constant = Constant::new("Cull", 0.3, 0.0..=1.0);
const EAR_DISTANCE: Constant = Constant::new("EarDistance", 2.0, 0.001..=1e6);
const EAR_DELAY: Constant = Constant::new("EarDelay", 0.0015, 0.0..=0.003);

pub(super) const CONSTANTS: &[Constant] = &[
    KNEE,
    SCALE,
    EXPONENT,
    CLIPPING_RADIUS,
    HF_KNEE,
    HF_SCALE,
    HF_EXPONENT,
    DOPPLER_RANGE,
    BEND_RANGE,
    REVERB,
    CULL,
    EAR_DISTANCE,
    EAR_DELAY,
];

/// A source counts as leaving at no more than this share of the speed of sound, where the formula would divide by 0.
const FASTEST_RETREAT: f32 = 0.99;

/// The share of volume, or of cutoff, that is left at a distance.
///
/// The pod has a knee of 60 and an exponent of 2. Its scale is 0.003 for volume and 0.0035 for cutoff.
pub fn roll_off(distance: f32, knee: f32, scale: f32, exponent: f32) -> f32 {
    1.0 / (1.0 + libm::powf(scale * (distance - knee).max(0.0), exponent))
}

/// The value of a MIDI controller, such as the volume, for a scale from 0 to 1.
pub fn controller(scale: f32) -> u8 {
    (scale.clamp(0.0, 1.0) * 127.0 + 0.5) as u8
}

/// The amplitude that the card makes of a MIDI volume.
pub fn amplitude(volume: u8) -> f32 {
    let share = f32::from(volume) / 127.0;
    share * share
}

/// The shift in cents, given how fast the distance grows. The pod has a range of 600 and a speed of sound of 250.
pub fn doppler(receding: f32, range: f32, speed_of_sound: f32) -> f32 {
    let speed = receding
        .max(-speed_of_sound)
        .min(FASTEST_RETREAT * speed_of_sound);
    range * (1.0 - speed_of_sound / (speed_of_sound - speed))
}

/// Gains of constant power for the front left, front right, rear left and rear right.
///
/// `side` and `ahead` are how far a unit vector to the source points to the right and forwards.
pub fn quadrants(side: f32, ahead: f32) -> [f32; 4] {
    let ([left, right], [rear, front]) = (modern::pan(side), modern::pan(ahead));
    [front * left, front * right, rear * left, rear * right]
}

/// Gains for a sound in the cockpit. The card's pan is a straight line, and its centre is 63.
fn cockpit(speaker: Speaker, pan: f32, layout: Layout) -> Gains {
    let (side, is_rear) = speaker.place();
    let right = (127.0 * ((side + pan).clamp(-1.0, 1.0) + 1.0) / 2.0).floor() / 127.0;
    if is_rear {
        layout.corners([0.0, 0.0, 1.0 - right, right])
    } else if speaker == Speaker::Front {
        layout.by_side([1.0 - right, right])
    } else {
        layout.corners([1.0 - right, right, 0.0, 0.0])
    }
}

pub(super) struct Battletech {
    /// Each is a knee, a scale and an exponent.
    volume: [f32; 3],
    cutoff: [f32; 3],
    clipping_radius: f32,
    doppler_range: f32,
    speed_of_sound: f32,
    /// The greatest ratio of pitch.
    bend: f32,
    wet: f32,
    cull: f32,
    head_radius: f32,
    ear_delay: f32,
}

impl Battletech {
    pub fn new(profile: &Profile) -> Self {
        Self {
            volume: [KNEE, SCALE, EXPONENT].map(|constant| constant.of(profile)),
            cutoff: [HF_KNEE, HF_SCALE, HF_EXPONENT].map(|constant| constant.of(profile)),
            clipping_radius: CLIPPING_RADIUS.of(profile),
            doppler_range: DOPPLER_RANGE.of(profile),
            speed_of_sound: profile.speed_of_sound,
            bend: libm::exp2f(BEND_RANGE.of(profile) / 1200.0),
            wet: f32::from(controller(REVERB.of(profile))) / 127.0,
            cull: CULL.of(profile),
            head_radius: EAR_DISTANCE.of(profile) / 2.0,
            ear_delay: EAR_DELAY.of(profile),
        }
    }

    /// What to multiply a sound's own pitch by, for a shift that keeps the total within the bend's range.
    fn bent(&self, own: f32, cents: f32) -> f32 {
        let own = own.max(f32::MIN_POSITIVE);
        (own * libm::exp2f(cents / 1200.0)).clamp(self.bend.recip(), self.bend) / own
    }
}

impl Law for Battletech {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        // The buses come after the card, so the player's volume is not squared and culls nothing.
        let heard = |volume: f32, speakers: Gains| {
            let level = amplitude(controller(volume));
            Heard {
                speakers: speakers.map(|gain| gain * level * emission.bus_gain),
                pitch: self.bent(emission.pitch, 0.0),
                audibility: volume.min(1.0) * emission.bus_gain,
                is_faint: volume < self.cull,
                ..Heard::SILENT
            }
        };
        let own_volume = emission.authored_gain * emission.play_gain;
        let Some(source) = emission.motion else {
            let speaker = emission.sound.speaker.unwrap_or(Speaker::Front);
            return Some(Heard {
                // In front, a stereo pair keeps its sides and any further channels their speakers.
                is_point: speaker != Speaker::Front,
                ..heard(own_volume, cockpit(speaker, emission.pan, listener.layout))
            });
        };

        let offset = source.position - listener.motion.position;
        let distance = offset.length();
        if distance > self.clipping_radius * emission.sound.clip_scale {
            return None;
        }
        let curve = |[knee, scale, exponent]: [f32; 3]| roll_off(distance, knee, scale, exponent);
        // Between the ears the vector shrinks, which blends the speakers and fades the doppler.
        let direction = offset * distance.max(self.head_radius).recip();
        let (side, volume) = (
            direction.dot(listener.facing.right),
            own_volume * curve(self.volume),
        );
        let corners = quadrants(side, direction.dot(listener.facing.forward));
        let outside = Heard {
            is_point: true,
            send: amplitude(controller(volume)),
            least_reverb_gain: self.wet,
            brightness: Some(1.0),
            ..heard(volume, listener.layout.corners(corners))
        };
        if !emission.is_on_emitter {
            return Some(outside);
        }
        let receding = (source.velocity - listener.motion.velocity).dot(direction);
        let shift = doppler(receding, self.doppler_range, self.speed_of_sound);
        // In one speaker, the two ears would make a comb filter.
        let has_ears = self.ear_delay > 0.0 && listener.layout != Layout::Mono;
        Some(Heard {
            pitch: self.bent(
                emission.pitch,
                if emission.sound.mode_doppler {
                    shift
                } else {
                    0.0
                },
            ),
            brightness: Some(curve(self.cutoff)),
            lag: has_ears.then_some(side * self.ear_delay),
            ..outside
        })
    }
}
