//! The law of an imaginary side-scroller, defined outside the library.
//!
//! Its mixer has 16 steps of volume and three places: left, middle and right. Only the distance along the screen counts.

use clangor::law::{Constants, Emission, Heard, Law, Listener};
use clangor::{Bank, Engine, Sample, Settings};

const PROJECT: &str = r#"
Profile()
{
    Name("scroller");
    Law("scroller");
    Constant("Reach", 320);
    Voices(4);
    VoicePolicy("first_free");
    Interpolation("linear");
    Smoothing(0);
}

Sound() { Name("coin"); SampleList() { Sample("square"); } }
Sound() { Name("boss"); Inherit("coin"); Constant("Reach", 1280); }
"#;

const STEPS: f32 = 15.0;

struct Scroller {
    /// In pixels.
    reach: f32,
    middle: f32,
}

impl Scroller {
    fn new(constants: &mut Constants) -> Self {
        Self {
            reach: constants.number("Reach", 256.0, 1.0..=1e6),
            middle: constants.number("Middle", 64.0, 0.0..=1e6),
        }
    }
}

impl Law for Scroller {
    fn hear(&self, sound: &Emission, listener: &Listener) -> Option<Heard> {
        let [right, ..] = listener.locate(sound).unwrap_or_default();
        let nearness = 1.0 - right.abs() / self.reach;
        let step = (STEPS * nearness * sound.sound_gain() * sound.play_gain()).floor();
        // The slider comes after the rounding, as on a console with a volume knob.
        let gain = step.min(STEPS) / STEPS * sound.bus_gain();
        let sides = [right <= self.middle, right >= -self.middle];
        (step >= 1.0).then(|| Heard::sides(listener, sides.map(|is_on| gain * f32::from(is_on))))
    }
}

/// The peak on each side of a sound played this many pixels to the right.
fn peaks(sound: &str, pixels: f32) -> Result<[f32; 2], clangor::Error> {
    let square = [[0.5; 50], [-0.5; 50]].concat().repeat(10);
    let bank = Bank::loader()
        .file("scroller.snd", PROJECT)
        .sample("square", Sample::from_f32(&square, 48_000, 1))
        .load()?;
    let settings = Settings::default()
        .law("scroller", Scroller::new)
        .profile("scroller");
    let (mut audio, mut renderer) = Engine::offline(bank, settings)?;
    audio
        .diagnostics()
        .iter()
        .for_each(|problem| eprintln!("{problem}"));

    audio.play_at([pixels, 0.0, 0.0], sound);
    audio.update();
    let mut output = [0.0; 1024];
    renderer.render(&mut output);
    Ok([0, 1].map(|side| {
        output
            .iter()
            .skip(side)
            .step_by(2)
            .fold(0.0, |peak, sample| sample.abs().max(peak))
    }))
}

fn main() -> Result<(), clangor::Error> {
    for sound in ["coin", "boss"] {
        for pixels in [-400.0, -100.0, 0.0, 50.0, 200.0] {
            let [left, right] = peaks(sound, pixels)?;
            println!("{sound} at {pixels:4}: left {left:.3}, right {right:.3}");
        }
    }
    Ok(())
}
