//! How a controller moves a generator. Nothing here allocates or panics.

use super::generator::Generator;

/// Adds `transform(amount * source * amount_source)` to a generator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulator {
    /// What moves it.
    pub source: Source,
    /// What scales it.
    pub amount_source: Source,
    /// What it adds to.
    pub destination: Generator,
    /// In the destination's unit.
    pub amount: f32,
    /// What is done to the product.
    pub transform: Transform,
}

/// A control, mapped to 0 to 1 or to -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// What is read.
    pub control: Control,
    /// The shape of the mapping.
    pub curve: Curve,
    /// Whether it falls as the control rises.
    pub is_negative: bool,
    /// Whether it runs from -1 to 1, with the curve mirrored about the control's centre.
    pub is_bipolar: bool,
}

/// What a [`Source`] reads from [`Controllers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Nothing: the source is always 1.
    None,
    /// The note's velocity.
    Velocity,
    /// The note's key.
    Key,
    /// The pressure on that key.
    KeyPressure,
    /// The pressure on the channel.
    ChannelPressure,
    /// The pitch wheel.
    PitchWheel,
    /// The pitch wheel's range.
    BendRange,
    /// The MIDI controller of this number.
    Midi(u8),
}

/// The shape of a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    /// A straight line.
    Linear,
    /// Slow, then fast. As 96 dB of attenuation, it makes amplitude the square of the control.
    Concave,
    /// Fast, then slow.
    Convex,
    /// A step at the centre.
    Switch,
}

/// What is done to a modulator's product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    /// Nothing.
    Linear,
    /// Its sign is dropped.
    Absolute,
}

/// All that modulators can read. Values run from 0 to 127 unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controllers {
    /// The note's key.
    pub key: u8,
    /// The note's velocity.
    pub velocity: u8,
    /// The pressure on that key.
    pub key_pressure: u8,
    /// The pressure on the channel.
    pub channel_pressure: u8,
    /// From 0 to 16,383, with 8,192 at rest.
    pub pitch_wheel: u16,
    /// The wheel's range in semitones.
    pub bend_range: f32,
    /// The MIDI controllers, by number.
    pub midi: [u8; 128],
}

impl Controllers {
    /// A note on a channel that leaves it as it is: full volume and expression, centred and unbent.
    pub fn for_note(key: u8, velocity: u8) -> Self {
        let mut midi = [0; 128];
        (midi[7], midi[10], midi[11]) = (127, 64, 127);
        Self {
            key,
            velocity,
            key_pressure: 0,
            channel_pressure: 0,
            pitch_wheel: 8192,
            bend_range: 2.0,
            midi,
        }
    }
}

impl Modulator {
    /// What it adds to its destination.
    pub fn value(&self, controllers: &Controllers) -> f32 {
        let product =
            self.amount * self.source.value(controllers) * self.amount_source.value(controllers);
        match self.transform {
            Transform::Linear => product,
            Transform::Absolute => product.abs(),
        }
    }
}

impl Source {
    /// From 0 to 1, or from -1 to 1.
    pub fn value(&self, controllers: &Controllers) -> f32 {
        let seven_bits = |value: u8| (f32::from(value), 127.0, 128.0);
        let (value, top, steps) = match self.control {
            Control::None => return 1.0,
            Control::Velocity => seven_bits(controllers.velocity),
            Control::Key => seven_bits(controllers.key),
            Control::KeyPressure => seven_bits(controllers.key_pressure),
            Control::ChannelPressure => seven_bits(controllers.channel_pressure),
            Control::Midi(number) => seven_bits(controllers.midi[usize::from(number % 128)]),
            Control::PitchWheel => (f32::from(controllers.pitch_wheel), 16_383.0, 16_384.0),
            // Over 127, so that the default modulator's 12,700 cents give whole semitones.
            Control::BendRange => (controllers.bend_range.max(0.0), 127.0, 127.0),
        };
        let value = value.min(top);
        if self.is_bipolar {
            let swing = 2.0 * value / steps - 1.0;
            let size = match self.curve {
                Curve::Linear => swing.abs(),
                Curve::Concave => concave(swing.abs()),
                Curve::Convex => convex(swing.abs()),
                Curve::Switch => 1.0,
            };
            return if (swing < 0.0) == self.is_negative {
                size
            } else {
                -size
            };
        }
        let value = if self.is_negative { top - value } else { value };
        match self.curve {
            Curve::Linear => value / steps,
            Curve::Concave => concave(value / top),
            Curve::Convex => convex(value / top),
            Curve::Switch => f32::from(value >= steps / 2.0),
        }
    }
}

/// The share of 96 dB by which an amplitude of `(1 - x)²` is down.
fn concave(x: f32) -> f32 {
    (-40.0 / 96.0 * libm::log10f(1.0 - x)).min(1.0)
}

fn convex(x: f32) -> f32 {
    1.0 - concave(1.0 - x)
}
