//! The PlayStation 2's synthesizer: from a zone and its controls to a voice's volume and pitch registers.

use clangor_formats::midi::NoteControl;
use clangor_formats::soundfont::Voicing;

/// The volume register that would pass a sample unchanged, and the highest value of either register.
const UNITY_VOLUME: f32 = 16_384.0;
const HIGHEST: u64 = 0x3FFF;
/// The pitch register that plays a sample at this rate.
const UNITY_PITCH: f64 = 4096.0;
const RATE: u32 = 48_000;
pub(crate) const CENTRE: u8 = 64;
const UNBENT: u16 = 8192;
const FULL_PORT: u16 = 256;

/// A zone at full volume in the middle, with no envelope.
pub(crate) const PLAIN: Voicing = Voicing {
    volume: Voicing::FULL_VOLUME,
    curve: 0,
    pan: CENTRE,
    detune: 0,
    bend_range: [256; 2],
    priority: 0,
    adsr: [0; 2],
    dry: [true; 2],
    wet: [true; 2],
};

/// All that a note is played with, besides its key and its zone.
#[derive(Clone, Copy)]
pub(crate) struct Controls {
    pub velocity: u8,
    pub volume: u8,
    pub expression: u8,
    pub pan: u8,
    pub bend: u16,
    /// From 0 to 256.
    pub port_volume: u16,
    pub is_mono: bool,
}

impl Controls {
    /// They leave a zone as it is.
    pub const NEUTRAL: Self = Self {
        velocity: 127,
        volume: 127,
        expression: 127,
        pan: CENTRE,
        bend: UNBENT,
        port_volume: FULL_PORT,
        is_mono: false,
    };

    /// The amplitude on the left and on the right.
    pub fn gains(&self, voicing: &Voicing) -> [f32; 2] {
        self.volumes(voicing)
            .map(|volume| f32::from(volume) / UNITY_VOLUME)
    }

    fn volumes(&self, voicing: &Voicing) -> [u16; 2] {
        let linear = |controller: u8| u64::from(controller) * 128 / 127;
        let struck = (u64::from(voicing.volume) * curved(voicing.curve, self.velocity)) >> 14;
        let controlled = (linear(self.volume) * linear(self.expression) * struck) >> 14;
        let level = controlled * u64::from(self.port_volume) / u64::from(FULL_PORT);
        self.sides(voicing.pan)
            .map(|side| ((side * level) >> 7).min(HIGHEST) as u16)
    }

    /// Each side's share, of 128. Pan only lowers the far side.
    fn sides(&self, zone_pan: u8) -> [u64; 2] {
        let from_centre = |pan: u8| i64::from(pan) - i64::from(CENTRE);
        let pan = from_centre(self.pan).clamp(-63, 63) + from_centre(zone_pan);
        let far = 63_u64.saturating_sub(pan.unsigned_abs()) * 128 / 63;
        match pan {
            _ if self.is_mono => [128; 2],
            1.. => [far, 128],
            _ => [128, far],
        }
    }

    /// The factor of its own `rate` at which a sample plays, so many semitones above its root.
    pub fn pitch(&self, voicing: &Voicing, semitones: i32, rate: u32) -> f32 {
        let ratio = f64::from(self.pitch_register(voicing, semitones, rate)) / UNITY_PITCH;
        let own = f64::from(rate) / f64::from(RATE);
        let factor = (ratio / own) as f32;
        // A profile's `RateSteps` rounds down, so the least shortfall would cost a whole step.
        if f64::from(factor) * own < ratio {
            factor.next_up()
        } else {
            factor
        }
    }

    fn pitch_register(&self, voicing: &Voicing, semitones: i32, rate: u32) -> u16 {
        let range = voicing.bend_range[usize::from(self.bend >= UNBENT)];
        let bend =
            i32::from(range) * (i32::from(self.bend) - i32::from(UNBENT)) / i32::from(UNBENT);
        let fine = 128 * semitones + voicing.detune + bend;
        let (key, fine) = (fine.div_euclid(128), fine.rem_euclid(128));
        let table = |step: i32, steps: f64| (32_768.0 * libm::exp2(f64::from(step) / steps)) as u64;
        let top = (table(key.rem_euclid(12), 12.0) * table(fine, 1536.0)) >> 16;
        // The tables are for two octaves up, and any higher octave plays as that one.
        let down = (2 - key.div_euclid(12)).clamp(0, 32);
        let pitch = (top + (1 << down >> 1)) >> down;
        ((pitch * (u64::from(rate) * 65_536 / u64::from(RATE))) >> 16).min(HIGHEST) as u16
    }
}

/// A port's volume, for MIDI's master volume.
pub(crate) fn port_volume(master: u16) -> u16 {
    (f32::from(master) / 16_383.0 * f32::from(FULL_PORT)).round() as u16
}

fn curved(curve: u8, velocity: u8) -> u64 {
    let (velocity, square) = (u64::from(velocity), |it: u64| (it * it / 127).max(1));
    match curve {
        1 | 7 => 128 - velocity,
        2 | 8 => square(velocity),
        3 | 9 => 128 - square(velocity),
        4 => 128_u64.saturating_sub(square(128 - velocity)),
        5 => square(128 - velocity),
        _ => velocity,
    }
}

/// The controls that one note has in place of its channel's. Each is all ones if it has none, since an `Option` would
/// make every instance larger.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct OwnControls {
    expression: u8,
    pan: u8,
    bend: u16,
}

impl Default for OwnControls {
    fn default() -> Self {
        Self {
            expression: u8::MAX,
            pan: u8::MAX,
            bend: u16::MAX,
        }
    }
}

impl OwnControls {
    pub fn set(&mut self, control: NoteControl) {
        match control {
            NoteControl::Expression(value) => self.expression = value,
            NoteControl::Pan(value) => self.pan = value,
            NoteControl::Bend(value) => self.bend = value,
        }
    }

    pub fn over(self, channel: Controls) -> Controls {
        let pick = |own: u8, other: u8| if own == u8::MAX { other } else { own };
        Controls {
            expression: pick(self.expression, channel.expression),
            pan: pick(self.pan, channel.pan),
            bend: match self.bend {
                u16::MAX => channel.bend,
                own => own,
            },
            ..channel
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn volume_registers_are_the_worked_ones() {
        for (volume, [velocity, expression, pan], port_volume, expected) in [
            (127 * 127 * 127, [127, 127, 64], 256, [15_877, 15_877]),
            (127 * 127 * 127, [96, 127, 63], 256, [12_002, 11_720]),
            (127 * 127 * 127, [127, 101, 18], 256, [12_527, 3327]),
            (100 * 127 * 90, [64, 127, 107], 128, [697, 2232]),
        ] {
            let controls = Controls {
                velocity,
                expression,
                pan,
                port_volume,
                ..Controls::NEUTRAL
            };
            assert_eq!(controls.volumes(&Voicing { volume, ..PLAIN }), expected);
        }
    }

    #[test]
    fn pan_lowers_the_far_side_in_a_line() {
        let pans = [63, 34, 18, 107, 126, 0];
        let neutral = Controls::NEUTRAL;
        assert_eq!(
            pans.map(|pan| Controls { pan, ..neutral }.sides(CENTRE)),
            [
                [128, 125],
                [128, 67],
                [128, 34],
                [40, 128],
                [2, 128],
                [128, 0]
            ]
        );
    }

    #[test]
    fn pitch_registers_are_the_worked_ones() {
        for (key, detune, rate, expected) in [
            (60, 0, 48_000, 4096),
            (60, 0, 44_100, 3763),
            (60, 0, 22_050, 1881),
            (67, 0, 44_100, 5638),
            (48, 0, 11_025, 470),
            (59, 64, 44_100, 3655),
        ] {
            let voicing = Voicing { detune, ..PLAIN };
            let pitch = Controls::NEUTRAL.pitch_register(&voicing, key - 60, rate);
            assert_eq!(pitch, expected);
        }
    }
}
