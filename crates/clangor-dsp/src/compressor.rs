//! The compressor on a bus. It works in decibels, once for each slice of frames.

use crate::{BLOCK, Block};

/// Frames between updates of the gain, which moves in a straight line across them.
const SLICE: usize = 32;
/// Peaks are held for this part of the release time, so that the gain does not follow the cycles
/// of a low note.
const HOLD: f32 = 0.125;
/// The limits of the hold, in frames. The least outlasts half a cycle of 100 Hz at 48 kHz.
const HOLDS: [f32; 2] = [256.0, 2048.0];
/// The hold is made of so many spans, each of which remembers its own peak.
const SPANS: usize = 8;
/// A cut of under so many decibels is over, so that the gain comes back to exactly 1.
const ARRIVED: f32 = 1e-3;
/// Decibels in a factor of two.
const OCTAVE: f32 = 6.020_6;

/// The settings of a [`Compressor`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compression {
    /// The amplitude at the middle of the knee.
    pub threshold: f32,
    /// Decibels of input over the threshold for each decibel of output over it. At least 1.
    pub ratio: f32,
    /// The time constant of turning down, in frames.
    pub attack: f32,
    /// The time constant of recovery, in frames.
    pub release: f32,
    /// The width of the knee, in decibels.
    pub knee: f32,
}

/// Turns a bus down while its peaks are over a threshold, with no delay. One gain serves all
/// channels, so the image does not shift. Audio that stays under the knee passes bit for bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Compressor {
    /// The greatest cut asked for in the present span and in each before it, in decibels.
    held: [f32; SPANS + 1],
    /// Frames since the present span began.
    age: f32,
    /// It rises at once to the greatest cut that is held, and falls at the pace of the release.
    wanted: f32,
    /// The cut in force, in decibels. It follows `wanted`, at the pace of the attack when rising.
    cut: f32,
}

impl Compressor {
    /// Compresses one block in place. The level is the peak of the first `keyed` channels, times
    /// `scale`.
    pub fn process(
        &mut self,
        settings: &Compression,
        scale: f32,
        keyed: usize,
        channels: &mut [Block],
    ) {
        let curve = Curve::new(settings);
        let (attack, release) = (pace(settings.attack), pace(settings.release));
        let hold = within(settings.release * HOLD, HOLDS);
        let mut gain = self.reduction();
        for slice in 0..BLOCK / SLICE {
            let peak = peak(channels.iter().take(keyed), slice) * scale.abs();
            self.follow(curve.cut(peak), hold, [attack, release]);
            let from = std::mem::replace(&mut gain, self.reduction());
            if from < 1.0 || gain < 1.0 {
                for channel in channels.iter_mut() {
                    turn_down(&mut channel.as_chunks_mut().0[slice], from, gain);
                }
            }
        }
    }

    /// The gain at the end of the last block. It is 1 when nothing is turned down.
    pub fn reduction(&self) -> f32 {
        if self.cut == 0.0 {
            return 1.0;
        }
        libm::exp2f(self.cut * (-1.0 / OCTAVE))
    }

    fn follow(&mut self, asked: f32, hold: f32, [attack, release]: [f32; 2]) {
        if self.age >= hold / SPANS as f32 {
            self.held.copy_within(..SPANS, 1);
            (self.held[0], self.age) = (0.0, 0.0);
        }
        self.age += SLICE as f32;
        self.held[0] = self.held[0].max(asked);
        let held = greatest(self.held);
        self.wanted = if held == 0.0 && self.wanted < ARRIVED {
            0.0
        } else {
            held.max(self.wanted + (held - self.wanted) * release)
        };
        self.cut = (self.cut + (self.wanted - self.cut) * attack).min(self.wanted);
    }
}

/// From a level to the cut that it asks for.
struct Curve {
    /// The amplitude at which the knee begins.
    foot: f32,
    knee: f32,
    slope: f32,
}

impl Curve {
    fn new(settings: &Compression) -> Self {
        let knee = within(settings.knee, [0.0, 96.0]);
        // The order takes a threshold of NaN for one that is never reached.
        let threshold = -within(-settings.threshold, [f32::MIN, -1e-6]);
        Self {
            foot: threshold * libm::exp2f(-knee / 2.0 / OCTAVE),
            knee,
            slope: 1.0 - 1.0 / settings.ratio.max(1.0),
        }
    }

    /// In decibels. A level that is not finite asks for none.
    fn cut(&self, peak: f32) -> f32 {
        let ratio = peak / self.foot;
        if ratio <= 1.0 || !ratio.is_finite() {
            return 0.0;
        }
        let over = libm::log2f(ratio) * OCTAVE;
        if over < self.knee {
            self.slope * over * over / (2.0 * self.knee)
        } else {
            self.slope * (over - self.knee / 2.0)
        }
    }
}

/// Clamps, and takes NaN for the least.
fn within(value: f32, [least, most]: [f32; 2]) -> f32 {
    value.max(least).min(most)
}

/// The part of the way that is covered in one slice, for a time constant in frames.
fn pace(frames: f32) -> f32 {
    -libm::expm1f(-(SLICE as f32) / within(frames, [0.1, 1e7]))
}

fn peak<'a>(channels: impl Iterator<Item = &'a Block>, slice: usize) -> f32 {
    let slices = channels.map(|channel| greatest(channel.as_chunks::<SLICE>().0[slice]));
    slices.fold(0.0, f32::max)
}

/// The greatest magnitude.
fn greatest<const LEN: usize>(values: [f32; LEN]) -> f32 {
    // Positive floats order as their bits do, and an integer maximum vectorises.
    let bits = values
        .iter()
        .map(|value| value.abs().to_bits().cast_signed());
    f32::from_bits(bits.fold(0, i32::max).cast_unsigned())
}

fn turn_down(slice: &mut [f32; SLICE], from: f32, to: f32) {
    let slope = (to - from) / SLICE as f32;
    for (frame, sample) in slice.iter_mut().enumerate() {
        *sample *= from + slope * (frame + 1) as f32;
    }
}

#[cfg(test)]
mod tests {
    use clangor_testkit::{Signal, assert_near, decibels};

    use super::*;

    const RATE: u32 = 48_000;
    /// Four to one above -20 dB, with an attack of 10 ms and a release of 100 ms.
    const USUAL: Compression = Compression {
        threshold: 0.1,
        ratio: 4.0,
        attack: 480.0,
        release: 4800.0,
        knee: 0.0,
    };

    /// The compressed input, and the gain on a loud channel that is not keyed.
    fn render(settings: Compression, scale: f32, input: &Signal) -> (Signal, Signal) {
        let mut compressor = Compressor::default();
        let (mut output, mut gain) = (input.clone(), input.clone());
        let gains = gain.samples.as_chunks_mut().0;
        for (frames, gain) in output.samples.as_chunks_mut().0.iter_mut().zip(gains) {
            let mut channels = [Block::SILENT, Block(*frames), Block([1.0; BLOCK])];
            compressor.process(&settings, scale, 2, &mut channels);
            (*frames, *gain) = (channels[1].0, channels[2].0);
            assert_near!(compressor.reduction().into(), gain[BLOCK - 1].into(), 1e-6);
        }
        (output, gain)
    }

    /// What a steady sine at `level` decibels settles to.
    fn settled(settings: Compression, scale: f32, hertz: f64, level: f64) -> Signal {
        let input = Signal::tone(RATE, hertz, 10f64.powf(level / 20.0), 0.8);
        render(settings, scale, &input).0.during(0.6..0.8)
    }

    #[test]
    fn a_sine_settles_undistorted_at_the_level_that_the_ratio_says() {
        for (attack, release) in [
            (0.0, 0.0),
            (48.0, 480.0),
            (2400.0, 480.0),
            (480.0, 48_000.0),
        ] {
            for (ratio, level) in [(2.0, -10.0), (4.0, -15.0), (f32::INFINITY, -20.0)] {
                for hertz in [100.0, 997.0, 9137.0] {
                    let settings = Compression {
                        ratio,
                        attack,
                        release,
                        ..USUAL
                    };
                    let output = settled(settings, 1.0, hertz, 0.0);
                    assert_near!(
                        decibels(output.level_of(hertz)),
                        level,
                        0.05,
                        "{settings:?}"
                    );
                    let thd_n = output.thd_n(hertz);
                    assert!(thd_n < -60.0, "{thd_n} at {hertz} with {settings:?}");
                }
            }
        }
    }

    #[test]
    fn the_knee_bends_from_no_cut_to_the_ratio() {
        let soft = Compression {
            knee: 12.0,
            ..USUAL
        };
        // At the threshold, the cut is an eighth of the knee times (1 - 1 / ratio).
        for (input, output) in [(-26.0, -26.0), (-20.0, -21.125), (-14.0, -18.5)] {
            let level = settled(soft, 1.0, 997.0, input).level_of(997.0);
            assert_near!(decibels(level), output, 0.02);
        }
    }

    #[test]
    fn the_scale_counts_towards_the_level_but_is_not_applied() {
        let level = settled(USUAL, 10.0, 997.0, -20.0).level_of(997.0);
        assert_near!(decibels(level), -35.0, 0.02);
    }

    #[test]
    fn attack_and_release_take_their_time_constants_and_end_at_exactly_one() {
        let step = |frame| if frame < 24_000 { 1.0 } else { 0.05 };
        let gain = render(USUAL, 1.0, &Signal::from_fn(RATE, 96_000, step)).1;
        let left = (-1.0f64).exp();
        assert_near!(decibels(gain.at(0.01)), -15.0 * (1.0 - left), 0.1);
        // The release begins after a hold of about an eighth of its time.
        assert_near!(decibels(gain.at(0.6125)), -15.0 * left, 0.2);
        assert!(gain.largest_step() < 0.004);
        assert_eq!(gain.at(1.9), 1.0);
    }

    #[test]
    fn audio_under_the_knee_passes_bit_for_bit() {
        let input = Signal::tone(RATE, 440.0, 0.05, 0.16);
        assert_eq!(
            render(
                Compression {
                    knee: 12.0,
                    ..USUAL
                },
                1.0,
                &input
            )
            .0,
            input
        );
    }

    #[test]
    fn bad_settings_and_samples_leave_the_gain_between_zero_and_one() {
        for bad in [
            f32::NAN,
            f32::INFINITY,
            f32::NEG_INFINITY,
            f32::MAX,
            -1.0,
            0.0,
        ] {
            let mut input = Signal::tone(RATE, 440.0, 1.0, 0.16);
            input.samples[300] = bad;
            for (settings, scale) in [
                (
                    Compression {
                        threshold: bad,
                        ..USUAL
                    },
                    1.0,
                ),
                (
                    Compression {
                        ratio: bad,
                        knee: bad,
                        ..USUAL
                    },
                    1.0,
                ),
                (
                    Compression {
                        attack: bad,
                        release: bad,
                        ..USUAL
                    },
                    1.0,
                ),
                (USUAL, bad),
            ] {
                let gain = render(settings, scale, &input).1;
                assert!(
                    gain.iter().all(|gain| (0.0..=1.0).contains(gain)),
                    "{settings:?}"
                );
            }
        }
        Compressor::default().process(&USUAL, 1.0, 3, &mut []);
    }
}
