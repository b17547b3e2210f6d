//! Plays whatever has been loaded.

use clangor::tools::{self, Performance, Take};
use clangor::{Bank, Diagnostic, Layout, Play, Scope, Settings, Target};

use crate::stage::Stage;

/// A profile may have a million instances, which would only make each run slow.
const MOST_INSTANCES: u32 = 20_000;
const MOST_VOICES: u32 = 256;

/// Every problem can be shown, and names its file.
pub fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let (shown, path) = (diagnostic.to_string(), diagnostic.path().to_string_lossy());
        assert!(!shown.contains('\x1b'), "{shown:?}");
        assert!(
            shown.contains(&*path) || path.contains(|letter: char| !letter.is_ascii_graphic()),
            "{shown}"
        );
    }
}

/// Checks a bank as `clangor check` does, and then plays its last few sounds and its last scene.
///
/// It mixes by `profile`, unless the bank's last profile is one of its own.
pub fn hear(bank: &Bank, profile: &str) {
    let (definitions, diagnostics) = tools::inspect(bank);
    show(&diagnostics);
    show(&tools::check_unused_audio(bank));
    definitions
        .objects()
        .for_each(|object| _ = object.properties());

    let own = definitions
        .profiles
        .last()
        .filter(|it| !it.name.text().starts_with("tight-"));
    let own = own.filter(|it| it.instances <= MOST_INSTANCES && it.voices <= MOST_VOICES);
    let layout =
        [Layout::Stereo, Layout::Binaural, Layout::Surround51][definitions.sounds.len() % 3];
    let settings = Settings::default()
        .profile(own.map_or(profile, |it| it.name.text()))
        .layout(layout);
    let Some(mut stage) = Stage::open(bank.clone(), settings.clone(), false) else {
        return;
    };
    let emitter = stage.audio.emitter([1.0, 0.0, -2.0]);
    for (index, sound) in definitions.sounds.iter().rev().take(8).enumerate() {
        let name = format!("{}:{}", sound.kind.word(), sound.name);
        let play = Play::new(&name);
        let play = stage.audio.play(if index % 2 == 0 {
            play.on(emitter)
        } else {
            play
        });
        stage.follow(play);
    }
    for step in 0..6_u8 {
        stage.run(256);
        let audio = &mut stage.audio;
        audio.move_to(emitter, [f32::from(step).powi(3), 0.0, -2.0]);
        for value in ["v", "speed"] {
            audio.set(emitter, value, f32::from(step % 3));
            audio.set(Scope::GLOBAL, value, f32::from(step % 3));
        }
        match step {
            0 => audio.midi(Target::ALL, &[0x90, 60, 127]),
            2 => audio.seek(Target::ALL, 0.05),
            4 => audio.stop(Target::ALL),
            _ => {}
        }
    }
    assert!((0.0..=1.0).contains(&stage.audio.audit().coverage()));

    if let Some(scene) = definitions.scenes.last() {
        perform(
            Take::new(bank.clone(), settings, scene.clone())
                .expect("an engine has opened with these"),
            12,
        );
    }
}

/// The first blocks of a scene or a replay are finite.
pub fn perform(mut performance: impl Performance, blocks: usize) {
    for _ in 0..blocks {
        let Ok(Some(audio)) = performance.next_audio() else {
            break;
        };
        assert!(audio.iter().all(|sample| sample.is_finite()));
        while performance.next_event().is_some() {}
    }
    assert!((0.0..=1.0).contains(&performance.audit().coverage()));
}
