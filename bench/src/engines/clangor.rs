//! Clangor, as a game drives it, in its default profile.

use std::io::Cursor;

use anyhow::{Result, bail};
use clangor::{Bank, EmitterId, Engine, Interpolation, Play, Renderer, Settings, Simd};
use clangor_formats::{SampleFormat, WavWriter};

use super::locked_version;
use crate::contestant::{Block, Contestant, Grade, Player, Role};
use crate::scene::{FAR, Motion, NEAR, Pcm, RATE, SAMPLE_RATE, Sample, Scene};

const MODES: [(&str, Interpolation, Grade); 3] = [
    ("linear", Interpolation::Linear, Grade::Linear),
    ("cubic", Interpolation::Cubic, Grade::Cubic),
    ("sinc", Interpolation::Sinc, Grade::Sinc),
];

/// Each mode on each path that the processor has. The portable path runs if it is asked for, or is
/// the only one.
pub fn contestants(portable: bool) -> Vec<Contestant> {
    let mut paths = vec![("AVX2", Simd::Avx2), ("AVX512", Simd::Avx512)];
    paths.retain(|(_, simd)| simd.is_available());
    if portable || paths.is_empty() {
        paths.insert(0, ("portable", Simd::Portable));
    }
    let mut all = Vec::new();
    for (mode, interpolation, grade) in MODES {
        for &(path, simd) in &paths {
            let settings = Settings::default().rate(RATE);
            let settings = settings.interpolation(interpolation).simd(simd);
            all.push(Contestant {
                engine: "Clangor",
                version: locked_version("clangor"),
                mode: format!("{mode} {path}"),
                grade,
                role: Role::Subject,
                note: "16-bit samples, limiter on, doppler from velocities that it derives.",
                start: Box::new(move |scene| start(scene, settings.clone())),
            });
        }
    }
    all
}

struct Game {
    engine: Engine,
    renderer: Renderer,
    emitters: Vec<EmitterId>,
}

fn start(scene: &Scene, settings: Settings) -> Result<Box<dyn Player>> {
    let (mut engine, renderer) = Engine::offline(bank(scene)?, settings)?;
    if let Some(problem) = engine.diagnostics().first() {
        bail!("{problem}");
    }
    let mut emitters = Vec::new();
    for voice in &scene.voices {
        let emitter = engine.emitter(voice.position);
        let sound = format!("sound{}", voice.sample);
        engine.play_on(emitter, Play::new(sound.as_str()).pitch(voice.pitch));
        emitters.push(emitter);
    }
    Ok(Box::new(Game {
        engine,
        renderer,
        emitters,
    }))
}

fn bank(scene: &Scene) -> Result<Bank> {
    let (mut loader, mut config) = (Bank::loader(), String::new());
    for (index, sample) in scene.samples.iter().enumerate() {
        loader = loader.file(format!("sample{index}.wav"), wav(sample)?);
        config += &format!(
            r#"Sound() {{
                Name("sound{index}"); Looping(1); Gain({}); MinDistance({NEAR}); MaxDistance({FAR});
                SampleList() {{ Sample("sample{index}"); }}
            }}
            "#,
            scene.gain
        );
    }
    Ok(loader.file("scene.snd", config).load()?)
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

impl Player for Game {
    fn advance(&mut self, moves: &[Motion], out: &mut Block) {
        for (&emitter, motion) in self.emitters.iter().zip(moves) {
            self.engine.move_to(emitter, motion.position);
        }
        self.engine.update();
        self.renderer.render(out);
    }
}
