//! Whatever a file holds, reading it ends with definitions that keep their promises.

use clangor_script::{Part, Platform, Sound, hash, read_sample_list};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{Loaded, load, load_as_game, manual};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "{", "}", ",", ";", "\"", "'", "“", "’", "\n", "\r", " ", "\t", "\u{a0}", "\u{feff}", "//", "/*", "*/",
    "\\", ".", "-", "−", "é", "声", "0", "1e38", "0,5", "#", "#ifplatform ", "#endifplatform", "pc", "ps2",
    "Sound()", "Bus()", "Scene()", "Profile()", "At(1)", "SampleList", "Name(\"a\")", "Name(\"Root\")",
    "Inherit(\"a\")", "Parent(\"a\")", "Law()", "Voices(0)", "a.wav", "-alias", "-resample",
    "SoundLayered()", "SoundParameterized()", "SoundLayered(\"a\")", "Layer(\"a\", \"a\")", "Layer()", "Switch()",
    "Case(1, \"a\")", "Default(\"a\")", "Snapshot()", "Space()", "Name(\"Default\")", "Stop(\"a/a\")", "/",
    "Music()", "SoundStream()", "SoundStream(\"a\")", "Group()", "Region()", "Group(\"a\")", "FoleyFXGroup()",
    "FoleyFXSoldier()", "FoleyFX(\"a\")", "Jump(\"a\")", "Gain(2)", "Sample(\"a\", 1, 2)", "Loader(\"battlefront\")",
];

fn count_parts(sounds: &[Sound], sound: &Sound, depth: usize) -> usize {
    assert!(depth <= 8);
    let under = |part: &Part| 1 + count_parts(sounds, &sounds[part.sound], depth + 1);
    sound.parts.iter().map(under).sum()
}

fn holds_up(bytes: &[u8]) {
    keeps_promises(load(bytes), bytes);
    keeps_promises(load_as_game(bytes), bytes);
}

fn keeps_promises(mut loaded: Loaded, bytes: &[u8]) {
    let definitions = &loaded.definitions;
    for (index, bus) in definitions.buses.iter().enumerate() {
        assert!(bus.parent.map_or(index == 0, |parent| parent < index));
    }
    for sound in &definitions.sounds {
        assert!(
            sound.bus < definitions.buses.len()
                && sound.falloff.mute_distance <= sound.falloff.max_distance
        );
        assert!(sound.gain.is_finite() && sound.pitch > 0.0 && sound.falloff.roll_off > -1.0);
    }
    for sound in &definitions.sounds {
        assert!(count_parts(&definitions.sounds, sound, 0) <= 1024);
        definitions.errors_touching(sound.kind.word(), sound.name.text());
    }
    assert_eq!(definitions.spaces[0].name.hash(), hash("Default"));
    for profile in &definitions.profiles {
        assert!((1..=profile.instances).contains(&profile.voices));
    }
    for scene in &definitions.scenes {
        assert!(scene.cues.is_sorted_by_key(|cue| cue.time));
    }
    for object in definitions.objects() {
        assert!(object.properties().iter().all(|(key, _)| *key != "Name"));
    }
    read_sample_list("a.sfx", bytes, Platform::Pc, &mut loaded.diagnostics);
    for diagnostic in &loaded.diagnostics {
        let shown = diagnostic.to_string();
        assert!(shown.contains(&*diagnostic.path().to_string_lossy()) && !shown.contains('\x1b'));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes_hold_up(bytes: Vec<u8>) {
        holds_up(&bytes);
    }

    #[test]
    fn jumbled_pieces_of_the_language_hold_up(pieces in prop::collection::vec(select(PIECES), 0..80)) {
        holds_up(pieces.concat().as_bytes());
    }

    #[test]
    fn damaged_examples_hold_up(edits in prop::collection::vec((any::<Index>(), 0..12_usize, select(PIECES)), 1..12)) {
        let mut bytes = manual::examples("snd").concat().into_bytes();
        for (at, length, piece) in edits {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), piece.bytes());
        }
        holds_up(&bytes);
    }
}
