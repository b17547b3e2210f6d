//! A scene's sounds, as a designer would write them.

use std::io::Cursor;

use anyhow::Result;
use clangor::Bank;
use clangor_formats::{SampleFormat, WavWriter};

use crate::scene::{
    CUTOFF, DECAY, DECAY_HF_RATIO, FAR, NEAR, Pcm, REFLECTIONS_DELAY, REFLECTIONS_GAIN,
    SAMPLE_RATE, Sample, Scene, TAIL_DELAY,
};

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
    let mut config = String::new();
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
        loader = loader.file(format!("{name}.wav"), wav(sample)?);
        config += &format!(
            r#"Sound() {{
                Name("{name}"); Looping({looping}); {shared}
                SampleList() {{ Sample("{name}"); }}
            }}
            "#
        );
    }
    Ok(loader.file("scene.snd", config).load()?)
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

fn wav(sample: &Sample) -> Result<Vec<u8>> {
    let format = match sample.pcm {
        Pcm::I16(_) => SampleFormat::S16,
        Pcm::F32(_) => SampleFormat::F32,
    };
    let mut writer = WavWriter::new(Cursor::new(Vec::new()), SAMPLE_RATE, 1, format)?;
    writer.write(&sample.floats())?;
    Ok(writer.finish()?.into_inner())
}
