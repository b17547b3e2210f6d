//! Whatever a file holds, reading it ends with definitions that keep their promises.

use clangor_script::{
    Deed, Part, Platform, Rule, Sequence, Sink, Sound, Step, Watchers, hash, read_sample_list,
};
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
    "Patch(\"a\", 0, 0)", "Note(60, 9)", "ClipScale(0)", "Speaker(\"rear\")", "Constant(\"a\", 1)", "Reverb(\"a\")",
    "Sequence()", "Sound(\"a\")", "Length(0)", "Looping(1)", "Set(\"Tempo\", 0)", "Play(\"a\")", "Midi()", "Midi(\"a\")",
    "Song(\"a\")", "SoundFont(\"a\")", "Watchers()", "Match(\"a\", 1)", "State(\"a\")", "Enter(1)", "Trigger(\"a\", 0)",
    "Rise()", "Delta(\"a\")", "Scale(\"a\", 0, 1)", "MotionScale(\"a\", \"x\", 0, 0)", "Drive(\"a\", \"a\", 0, 1)",
    "Set(\"a\", \"Gain\", -1)", "Splitter(\"a\")", "Mixer(\"a\")", "Input(\"a\")", "To(\"a\")", "To(\"a\", \"a\")",
];

const BEATS: &[f64] = &[0.0, 1e-12, 0.0001, 0.1, 1.0 / 3.0, 0.9999, 1.0, 3.0, 1e5];

fn count_parts(sounds: &[Sound], sound: &Sound, depth: usize) -> usize {
    assert!(depth <= 8);
    let under = |part: &Part| 1 + count_parts(sounds, &sounds[part.sound], depth + 1);
    sound.parts.iter().map(under).sum()
}

fn check_sequence(sequence: &Sequence, parts: usize) {
    assert!(sequence.length >= 0.001 && sequence.length.is_finite() && sequence.tempo >= 1.0);
    assert!(sequence.steps.is_sorted_by_key(|(time, _)| *time));
    for (time, step) in sequence.steps.iter() {
        assert!(match step {
            Step::Strike { part, .. } => *part < parts && (0.0..sequence.length).contains(time),
            Step::Release { part, .. } => *part < parts && (0.0..=sequence.length).contains(time),
            Step::Set(control, value) => control.range().contains(value) && *time < sequence.length,
        });
    }
}

fn check_watchers(all: &Watchers, parts: usize) {
    let exists = |sink: &Sink| match *sink {
        Sink::Control(part, _) => part < parts,
        Sink::Input(mixer, input) => input < all.mixers[mixer].inputs.len(),
    };
    let is_sound = |deed: &Deed| match deed {
        Deed::Play(part) | Deed::PlayAt(part, _) | Deed::Stop(part, _) => *part < parts,
        Deed::Set(sink, _) => exists(sink),
    };
    for watcher in &all.watchers {
        assert!(match &watcher.rule {
            Rule::Match(_, deeds)
            | Rule::Enter(_, deeds)
            | Rule::Leave(_, deeds)
            | Rule::Delta(_, deeds) => deeds.iter().all(is_sound),
            Rule::Trigger { rise, fall, .. } => rise.iter().chain(&**fall).all(is_sound),
            Rule::Scale { range, drives, .. } =>
                range[0] != range[1] && drives.iter().all(|(sink, _)| exists(sink)),
        });
    }
    for (index, mixer) in all.mixers.iter().enumerate() {
        let feeds_back = |sink: &Sink| matches!(sink, Sink::Input(fed, _) if *fed <= index);
        assert!(!mixer.inputs.is_empty());
        assert!(
            mixer
                .outputs
                .iter()
                .all(|sink| exists(sink) && !feeds_back(sink))
        );
    }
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
        assert!(sound.patch.is_none() || sound.samples.is_empty());
        if let Some(sequence) = &sound.sequence {
            check_sequence(sequence, sound.parts.len());
        }
        if let Some(watchers) = &sound.watchers {
            check_watchers(watchers, sound.parts.len());
        }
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
    fn any_wiring_holds_up(junctions in prop::collection::vec((any::<bool>(), prop::collection::vec(0..9, 0..4)), 0..8)) {
        let mut text = String::from(r#"Sound() { Name("7"); } Watchers() { Name("w");
            Delta("v") { Play("0"); Set("1", "Gain", 1); } Scale("v", 0, 1) { Drive("0", "Gain", 0, 1); }"#);
        for (index, (is_mixer, targets)) in junctions.into_iter().enumerate() {
            let (keyword, input, control) = match is_mixer {
                true => ("Mixer", r#"Input("Gain");"#, r#", "Gain""#),
                false => ("Splitter", "", ""),
            };
            let wires: String = targets.iter().map(|to| format!(r#"To("{to}"{control});"#)).collect();
            text += &format!(r#"{keyword}("{index}") {{ {input} {wires} }}"#);
        }
        holds_up((text + "}").as_bytes());
    }

    #[test]
    fn any_timing_holds_up(loops: bool, length in select(BEATS), notes in prop::collection::vec([select(BEATS), select(BEATS), select(BEATS)], 0..6)) {
        let at = |[beat, held, tempo]: &[f64; 3]| format!(r#"At({beat}) {{ Play("a", {held}); Set("Tempo", {tempo}); }}"#);
        let (loops, steps) = (u8::from(loops), String::from_iter(notes.iter().map(at)));
        holds_up(format!(r#"Sound() {{ Name("a"); }} Sequence() {{ Name("q"); Looping({loops}); Length({length}); {steps} }}"#).as_bytes());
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
