//! What `scripts/check-targets` runs on each target: a moving sound in a room, and a stream that the game's updates decode.

use clangor::{Bank, Engine, Sample, Settings};

const TEXT: &str = r#"
    I3DL2ReverbPreset() { Name("hall"); RoomGain(1); ReverbGain(1); DecayTime(1); }
    Space() { Name("Default"); I3DL2ReverbPreset("hall"); RoomGain(1); }
    Sound() { Name("near"); Looping(1); PitchDev(0.1); LowPass(3000); ReverbGain(0.5); SampleList() { Sample("saw"); } }
    SoundStream() { Name("far"); Looping(1); Pitch(0.7); SegmentList() { Segment("saw"); } }"#;

/// Of a third of a second of output.
#[unsafe(no_mangle)]
pub extern "C" fn checksum() -> u32 {
    let saw = Sample::from_i16(&Vec::from_iter((-50..50).map(|step| 200 * step)), 44_100, 1);
    let bank = Bank::loader()
        .file("it.snd", TEXT)
        .sample("saw", saw)
        .load()
        .unwrap();
    let (mut audio, mut renderer) =
        Engine::with_renderer(bank, Settings::default().seed(1)).unwrap();
    let emitter = audio.emitter([-2.0, 0.0, -1.0]);
    audio.play_on(emitter, "near");
    audio.play("far");
    let (mut out, mut sum) = ([0.0; 1600], 0u32);
    for frame in 0..20 {
        audio.move_to(emitter, [0.2 * frame as f32 - 2.0, 0.0, -1.0]);
        audio.update_after(1.0 / 60.0);
        renderer.render(&mut out);
        sum = out.iter().fold(sum, |sum, sample| {
            sum.wrapping_mul(31).wrapping_add(sample.to_bits())
        });
    }
    assert!(audio.voices() == 2 && out.iter().any(|sample| sample.abs() > 0.1));
    sum
}
