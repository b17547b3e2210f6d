//! Puts the pure functions together as the engine's law.

use std::f32::consts::FRAC_1_SQRT_2;

use super::chain::{effect_volume, pc_gain, pc_stream_gain, xbox_gain};
use super::distance::{Dropoff, is_stopped, restart_delay, shift};
use super::placement::{five_speakers, spread, two_channels};
use crate::Layout;
use crate::law::{Constants, Emission, Fixing, Heard, Law, Listener, Placement, Reach, modern};

/// 85 feet.
const DEFAULT_RADIUS: f32 = 1020.0;
/// The seconds in one of the game's frames, for its limit on doppler.
const FRAME: f32 = 1.0 / 60.0;
const CURVES: [(&str, Dropoff); 4] = [
    ("standard", Dropoff::Standard),
    ("linear", Dropoff::Linear),
    ("exponential", Dropoff::Exponential),
    ("inv_exponential", Dropoff::InverseExponential),
];

pub(in crate::law) struct Thug {
    is_xbox: bool,
    swaps_rears: bool,
    dropoff: Dropoff,
    radius: f32,
    speed_of_sound: f32,
}

impl Thug {
    pub fn pc(constants: &mut Constants) -> Self {
        Self {
            is_xbox: false,
            swaps_rears: false,
            dropoff: constants.choice("Dropoff", Dropoff::Standard, &CURVES),
            radius: constants.length("DropoffDistance", DEFAULT_RADIUS),
            speed_of_sound: constants.speed_of_sound(),
        }
    }

    pub fn xbox(constants: &mut Constants) -> Self {
        let shared = Self::pc(constants);
        Self {
            is_xbox: true,
            swaps_rears: constants.flag("SwapRears"),
            ..shared
        }
    }

    fn radius(&self, emission: &Emission) -> f32 {
        let (sound, scaled) = (emission.sound, emission.falloff.max_distance);
        if sound.has_max_distance {
            scaled
        } else {
            // Whatever has scaled the language's default scales this one.
            self.radius * sound.clip_scale * (scaled / sound.falloff.max_distance)
        }
    }

    /// The gain of a channel that has `volume` percent, with `buses` for the master volume.
    fn gain(&self, emission: &Emission, volume: f32, buses: f32) -> f32 {
        let (play, authored) = (emission.play_gain, emission.authored_gain);
        let effect = || effect_volume(volume, 100.0 * play, 100.0 * authored, 100.0 * buses);
        let own = volume * play * authored;
        match (self.is_xbox, is_effect(emission)) {
            (true, true) => xbox_gain(effect()),
            (true, false) => xbox_gain(own * buses),
            (false, true) => pc_gain(effect()),
            (false, false) if emission.is_music => own * buses / 100.0,
            (false, false) => pc_stream_gain(own, 100.0 * buses),
        }
    }

    /// The Xbox's five channels on any speakers. Where one is missing, its power goes to its neighbours.
    fn on_speakers(&self, mut gains: [f32; 5], layout: Layout) -> Heard {
        if self.swaps_rears && !layout.ring().is_empty() {
            gains.swap(3, 4);
        }
        let [left, right, centre, rear_left, rear_right] = gains;
        match layout {
            Layout::Surround50 => Heard::speakers(&gains),
            Layout::Surround51 | Layout::Surround71 => {
                let loudest = gains.into_iter().fold(0.0, f32::max);
                Heard::speakers(&[left, right, centre, loudest, rear_left, rear_right])
            }
            Layout::Stereo | Layout::Binaural | Layout::Quad => {
                let front = |side| libm::hypotf(side, centre * FRAC_1_SQRT_2);
                Heard::speakers(&layout.corners([front(left), front(right), rear_left, rear_right]))
            }
            Layout::Mono => Heard::speakers(&[gains.into_iter().fold(0.0, libm::hypotf); 2]),
        }
    }

    fn unplaced(&self, emission: &Emission, listener: &Listener) -> Heard {
        let gain = |volume| self.gain(emission, volume, emission.bus_gain);
        let sides = modern::balance(emission.pan).map(|side| 100.0 * side);
        if self.is_xbox && is_effect(emission) && !listener.layout.ring().is_empty() {
            // Only a point can reach the subwoofer, or have a level of its own in each speaker.
            self.on_speakers(spread(sides).map(gain), listener.layout)
        } else {
            // The profile's `Upmix` spreads it, so that a stereo pair keeps its sides.
            Heard::sides(listener, sides.map(gain))
        }
    }
}

fn is_effect(emission: &Emission) -> bool {
    !emission.sound.kind.is_streamed()
}

fn reach(distance: f32, radius: f32) -> Reach {
    match restart_delay(distance, radius).map(|milliseconds| milliseconds as f32 / 1000.0) {
        None => Reach::Within,
        Some(wait) if is_stopped(distance, radius) => Reach::Beyond(wait),
        Some(wait) => Reach::Margin(wait),
    }
}

impl Law for Thug {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let Some(source) = emission.motion else {
            let send = self.gain(emission, 100.0, 1.0);
            return Some(self.unplaced(emission, listener).send(send));
        };

        let offset = source.position - listener.motion.position;
        let (distance, radius) = (offset.length(), self.radius(emission));
        let volume = self.dropoff.volume(distance, radius);
        let is_tracked = emission.placement == Placement::Emitter;
        if volume == 0.0 && !is_tracked {
            return None;
        }
        let gain = |volume| self.gain(emission, volume, emission.bus_gain);
        let (local, layout) = (listener.facing.local(offset).0, listener.layout);
        let heard = if self.is_xbox {
            self.on_speakers(five_speakers(local, volume).map(gain), layout)
        } else {
            Heard::speakers(&layout.upmix(two_channels(local, volume).map(gain)))
        };
        let mut heard = heard.send(self.gain(emission, volume, 1.0));
        if is_tracked && is_effect(emission) {
            heard.reach = reach(distance, radius);
            if emission.sound.mode_doppler {
                let velocity = source.velocity - listener.motion.velocity;
                let receding = velocity.dot(offset.direction().unwrap_or_default());
                heard.pitch = shift(receding * FRAME, FRAME, self.speed_of_sound).max(0.0);
            }
        }
        Some(heard)
    }

    fn fixes(&self, placement: Placement) -> Fixing {
        match placement {
            Placement::Point => Fixing::Place,
            Placement::Flat | Placement::Emitter => Fixing::Nothing,
        }
    }
}
