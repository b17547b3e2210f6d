//! The PS2's interpolation and reverb, and the profile that has both.

mod gaussian;
mod mapping;
mod profile;
mod reverb;

use clangor::law::ps2::{Preset, Reverb};

use crate::rig::*;

/// One step of 16-bit audio.
const LSB: f64 = 1.0 / 32_768.0;

/// A reverb and a space of one name, both at full level. Later properties replace these.
fn room(name: &str, preset: &str, space: &str) -> String {
    format!(
        r#"I3DL2ReverbPreset() {{ Name("{name}"); RoomGain(1); {preset} }}
        Space() {{ Name("{name}"); I3DL2ReverbPreset("{name}"); RoomGain(1); {space} }}"#
    )
}

/// `click` is 0.5 on its second frame, which passes whole through the centre tap of both changes of rate.
/// It and `noise` are 2D and only on the left, so the right has nothing but reverb.
fn project(text: &str, settings: Settings) -> Rig {
    let click = Signal::from_fn(RATE, 100, |frame| f64::from(frame == 1) / 2.0);
    let sounds = sound("click", "click", "Pan(-1); ReverbGain(1);")
        + &sound("noise", "noise", "Pan(-1); ReverbGain(1); Looping(1);");
    let files = loader(&(sounds + text))
        .file("click.wav", float_wav(&[&click]))
        .file("noise.wav", float_wav(&[&noise(RATE, 16_381, 0)]));
    Rig::with(files.load().unwrap(), settings)
}

/// A profile, but with an interpolation that leaves the click as it is.
fn undulled(profile: &str) -> Settings {
    Settings::default()
        .profile(profile)
        .interpolation(clangor::Interpolation::Linear)
}

fn clicked(text: &str, settings: Settings, seconds: f64) -> Mix {
    let mut rig = project(text, settings);
    rig.audio.play("click");
    rig.run(seconds).mix()
}

/// Checks that `wet` is what the reverb alone makes of the click on its right, times a gain.
#[track_caller]
fn assert_plays(wet: &Signal, preset: Preset, gain: f64) {
    let mut frames = vec![[0; 2]; wet.len()];
    frames[1] = [16_384; 2];
    // The only return volume that rounds nothing is -1.
    Reverb::new(preset, i16::MIN).process(&mut frames);
    let expected = Signal::from_fn(RATE, wet.len(), |frame| {
        -gain * f64::from(frames[frame][1]) * LSB
    });
    assert!(expected.peak() > 0.02 * gain);
    assert_near!(wet.distance_from(&expected) / LSB, 0.0, 1.01, "{preset:?}");
}
