//! The `thug` and `thug-xbox` profiles, and `law::thug`.

mod level;
mod songs;
mod speakers;
mod tracking;
mod transcription;
mod vectors;
mod voices;

use clangor::Layout;

use crate::rig::*;

/// What is left of an effect at full volume on the PC.
const EFFECT: f64 = 0.25;

/// The project also has `pair`, a stereo sample that is flat at 1 on the left and 0.4 on the right.
fn under(profile: &str, layout: Layout, project: &str) -> Rig {
    let [left, right] =
        [1.0, 0.4].map(|gain| Signal::from_fn(RATE, RATE as usize, |_| gain * LEVEL));
    let bank = loader(project).file("pair.wav", float_wav(&[&left, &right]));
    let settings = Settings::default().profile(profile).layout(layout);
    let mut rig = Rig::with(bank.load().unwrap(), settings);
    rig.decodes = project.contains("SoundStream()") || project.contains("Playlist()");
    if let Some(problem) = rig.audio.diagnostics().first() {
        panic!("{problem}");
    }
    rig
}

fn pc(project: &str) -> Rig {
    under("thug", Layout::Stereo, project)
}

/// Runs on a little, and gives the gain of a flat sample in each speaker.
fn speakers(rig: &mut Rig) -> Vec<f64> {
    let channels = rig.run(0.032).renderer.channels();
    let last = &rig.output[rig.output.len() - channels..];
    last.iter()
        .map(|&sample| f64::from(sample) / LEVEL)
        .collect()
}

fn hear(profile: &str, layout: Layout, project: &str, play: Play) -> Vec<f64> {
    let mut rig = under(profile, layout, project);
    rig.audio.play(play);
    speakers(&mut rig)
}

fn it() -> Play<'static> {
    Play::new("it")
}

fn ahead(inches: f32) -> [f32; 3] {
    [0.0, 0.0, -inches]
}

/// A place so many degrees to the right of ahead.
fn towards(degrees: f32, inches: f32) -> [f32; 3] {
    let (right, forward) = degrees.to_radians().sin_cos();
    [inches * right, 0.0, -inches * forward]
}

#[track_caller]
fn assert_all_near<T: Copy + Into<f64>>(measured: &[T], expected: &[f64], tolerance: f64) {
    let measured: Vec<f64> = measured.iter().map(|&it| it.into()).collect();
    let is_near = |(measured, expected): (&f64, &f64)| (measured - expected).abs() <= tolerance;
    assert!(
        measured.len() == expected.len() && measured.iter().zip(expected).all(is_near),
        "measured {measured:?}, expected {expected:?}"
    );
}
