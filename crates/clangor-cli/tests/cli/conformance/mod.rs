//! `clangor midi`, against the SoundFont standard and FluidSynth. `docs/conformance.md` has the results, which
//! `--nocapture` prints.
//!
//! A number in a test's name is that of S. Christian Collins's SoundFont-Spec-Test. Times are those of his songs, and
//! what is expected is worked out from the generators in his banks.
//!
//! | Module | Covers |
//! |---|---|
//! | `players` | The fixture: songs, as each player renders them |
//! | `volume` | Envelope, tremolo, attenuation, velocity and exclusive classes |
//! | `pitch` | Envelope, vibrato, scale and bend |
//! | `filter` | Cutoff and resonance, and the AWE32's NRPNs for them |
//! | `samples` | Offsets and interpolation |
//! | `sends` | Reverb, chorus and pan |
//! | `general_midi` | Every program of a real bank |

mod filter;
mod general_midi;
mod pitch;
mod players;
mod samples;
mod sends;
mod volume;

/// The sine that most of the tests play: 128 frames at 48 kHz, with a correction of -23 cents.
const SINE: f64 = 370.051;
/// The velocities of tests 13 and 14.
const VELOCITIES: [f64; 8] = [127.0, 111.0, 95.0, 79.0, 63.0, 47.0, 31.0, 15.0];

/// Asserts that no error is over the tolerance, and prints the largest.
#[track_caller]
fn assert_within(what: &str, tolerance: f64, errors: impl IntoIterator<Item = f64>) {
    let errors = errors.into_iter().map(f64::abs).enumerate();
    let (place, worst) = errors
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .expect("nothing was measured");
    println!("{what}: within {worst:.4}");
    assert!(worst <= tolerance, "{what}: item {place} is out by {worst}");
}

/// Pairs each item with a time, so many seconds after the last.
fn every<T>(
    seconds: f64,
    first: f64,
    items: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = (f64, T)> {
    (0..)
        .map(move |index| first + seconds * f64::from(index))
        .zip(items)
}

fn cents(ratio: f64) -> f64 {
    1200.0 * ratio.log2()
}

fn ratio(cents: f64) -> f64 {
    (cents / 1200.0).exp2()
}

/// The frequency of so many absolute cents.
fn hertz(cents: f64) -> f64 {
    440.0 * ratio(cents - 6900.0)
}

/// An LFO at the tests' rate of about 4 Hz, so many seconds into a note.
fn lfo(seconds: f64) -> f64 {
    use std::f64::consts::{FRAC_PI_2, TAU};
    (TAU * hertz(-1238.0) * seconds).sin().asin() / FRAC_PI_2
}
