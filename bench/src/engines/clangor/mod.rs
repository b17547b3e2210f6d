//! Clangor, as a game drives it, in its default profile.
//!
//! This file chooses its modes and plays scenes. `project` writes their sounds, and `crowded` plays those
//! that have a crowd.

mod crowded;
mod project;

use anyhow::{Result, bail};
use clangor::{
    EmitterId, Engine, InstanceId, Interpolation, Layout, Play, Renderer, Settings, Simd, Target,
};

use self::crowded::Crowded;
use super::locked_version;
use crate::contestant::{Contestant, Grade, Player, Role};
use crate::scene::{Demand, Motion, Output, RATE, Scene};

/// The name of the path for AVX2.
pub const AVX2: &str = "AVX2";
/// The name of the path for AVX-512.
pub const AVX512: &str = "AVX-512";

const STOP_SECONDS: f64 = 0.005;

const MODES: [(&str, Interpolation, Grade); 3] = [
    ("linear", Interpolation::Linear, Grade::Linear),
    ("cubic", Interpolation::Cubic, Grade::Cubic),
    ("sinc", Interpolation::Sinc, Grade::Sinc),
];

/// Each mode on each path that the processor has. The portable path runs if it is asked for, or is
/// the only one.
pub fn contestants(portable: bool) -> Vec<Contestant> {
    let mut paths = vec![(AVX2, Simd::Avx2), (AVX512, Simd::Avx512)];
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
                role: Role::Subject(path),
                note: "16-bit samples, limiter on, doppler from velocities that it derives.",
                meets: &[
                    Demand::Loops,
                    Demand::Effects,
                    Demand::Binaural,
                    Demand::Notes,
                    Demand::More,
                ],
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
    loops: Vec<InstanceId>,
    pitches: std::vec::IntoIter<Vec<f32>>,
}

/// Loads a scene into a fresh engine, and starts its voices.
pub fn start(scene: &Scene, settings: Settings) -> Result<Box<dyn Player>> {
    let settings = settings.layout(match scene.output {
        Output::Stereo => Layout::Stereo,
        Output::Binaural => Layout::Binaural,
        Output::Surround71 => Layout::Surround71,
    });
    let settings = settings.profile(project::PROFILE);
    let (mut engine, renderer) = Engine::offline(project::bank(scene)?, settings)?;
    if let Some(problem) = engine.diagnostics().first() {
        bail!("{problem}");
    }
    let emitters: Vec<_> = (scene.voices.iter())
        .map(|voice| engine.emitter(voice.position))
        .collect();
    // Last to first, so that the nearest of a crowd have to win their voices from the rest.
    let loops = scene
        .voices
        .iter()
        .zip(&emitters)
        .rev()
        .map(|(voice, &emitter)| {
            let sound = project::looping(voice.sample);
            engine.play_on(emitter, Play::new(sound.as_str()).pitch(voice.pitch))
        });
    let mut loops: Vec<_> = loops.collect();
    loops.reverse();
    if let Some(chord) = &scene.chord {
        let synthesizer = engine.play(project::SYNTHESIZER);
        for message in &chord.messages {
            engine.midi(synthesizer, message);
        }
    }
    let game = Game {
        engine,
        renderer,
        emitters,
        loops,
        pitches: scene.pitches.clone().into_iter(),
    };
    Ok(match &scene.crowd {
        Some(crowd) => Box::new(Crowded::new(game, crowd)),
        None => Box::new(game),
    })
}

impl Game {
    fn move_all(&mut self, moves: &[Motion]) {
        for (&emitter, motion) in self.emitters.iter().zip(moves) {
            self.engine.move_to(emitter, motion.position);
        }
    }
}

impl Player for Game {
    fn steer(&mut self, moves: &[Motion]) {
        self.move_all(moves);
        for (&sound, pitch) in self
            .loops
            .iter()
            .zip(self.pitches.next().unwrap_or_default())
        {
            self.engine.set_pitch(sound, pitch);
        }
        self.engine.update();
    }

    fn render(&mut self, out: &mut [f32]) {
        self.renderer.render(out);
    }

    fn voices(&self) -> Option<usize> {
        Some(self.engine.voices())
    }

    fn stop(&mut self) {
        // With no fade of its own, a stop would let notes play their release.
        self.engine.over(STOP_SECONDS).stop(Target::ALL);
        self.engine.update();
    }
}
