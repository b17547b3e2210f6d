//! A scene's sounds, as a designer would write them.

use anyhow::Result;
use clangor::Bank;

use crate::sample::{Pcm, SAMPLE_RATE, Sample};
use crate::scene::{
    CUTOFF, DECAY, DECAY_HF_RATIO, FAR, NEAR, REFLECTIONS_DELAY, REFLECTIONS_GAIN, Scene,
    TAIL_DELAY,
};

/// The name of the profile: the default one, with higher limits if the scene needs them.
pub const PROFILE: &str = "scene";
/// The name of the `Midi` that plays a chord.
pub const SYNTHESIZER: &str = "synthesizer";
/// The default profile's `Voices`.
const USUAL_VOICES: usize = 256;
/// Its `Instances`.
const USUAL_INSTANCES: usize = 16_384;
/// Instances that are kept free for one-shots.
const SPARE_INSTANCES: usize = 1_024;
/// The name of a crowd's one-shot.
pub const ONE_SHOT: &str = "shot";

/// The name of the sound that loops one of the scene's samples.
pub fn looping(sample: usize) -> String {
    format!("loop{sample}")
}

/// A sound for each sample, and the room.
pub fn bank(scene: &Scene) -> Result<Bank> {
    let mut shared = format!(
        "Gain({}); MinDistance({NEAR}); MaxDistance({FAR});",
        scene.gain
    );
    let mut config = profile(scene);
    if scene.is_filtered {
        shared += &format!("LowPass({CUTOFF});");
    }
    if let Some(send) = scene.send {
        shared += &format!("ReverbGain({send});");
        config += &room();
    }
    let loops = scene.samples.iter().enumerate();
    let loops = loops.map(|(index, sample)| (looping(index), sample, 1));
    let shot = (scene.crowd.iter()).map(|crowd| (ONE_SHOT.into(), &crowd.one_shot, 0));
    let mut loader = Bank::loader();
    for (name, sample, looping) in loops.chain(shot) {
        loader = loader.sample(&name, in_memory(sample));
        config += &format!(
            r#"Sound() {{
                Name("{name}"); Looping({looping}); {shared}
                SampleList() {{ Sample("{name}"); }}
            }}
            "#
        );
    }
    if let Some(chord) = &scene.chord {
        loader = loader.file("font.sf2", std::fs::read(&chord.sound_font)?);
        config += &format!(
            r#"Midi() {{
                Name("{SYNTHESIZER}"); SoundFont("font"); Gain({});
                Reverb(""); ReverbGain(0); ChorusGain(0);
            }}
            "#,
            scene.gain
        );
    }
    Ok(loader.file("scene.snd", config).load()?)
}

fn profile(scene: &Scene) -> String {
    let voices = scene.audible().max(USUAL_VOICES);
    let instances = (scene.voices.len() + SPARE_INSTANCES).max(USUAL_INSTANCES);
    format!(
        r#"Profile() {{ Name("{PROFILE}"); Inherit("modern"); Voices({voices}); Instances({instances}); }}
        "#
    )
}

fn room() -> String {
    format!(
        r#"I3DL2ReverbPreset() {{
            Name("room"); RoomGain(1); RoomHFGain(1); DecayTime({DECAY}); DecayHFRatio({DECAY_HF_RATIO});
            ERGain({REFLECTIONS_GAIN}); ERDelay({REFLECTIONS_DELAY}); ReverbGain(1); ReverbDelay({TAIL_DELAY});
        }}
        Space() {{ Name("Default"); I3DL2ReverbPreset("room"); RoomGain(1); RoomHFGain(1); }}
        "#
    )
}

fn in_memory(sample: &Sample) -> clangor::Sample {
    match &sample.pcm {
        Pcm::I16(frames) => clangor::Sample::from_i16(frames, SAMPLE_RATE, sample.channels.into()),
        Pcm::F32(frames) => clangor::Sample::from_f32(frames, SAMPLE_RATE, sample.channels.into()),
    }
}
