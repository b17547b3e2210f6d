//! Patches and MIDI, and the properties that came with them.

use clangor_script::{Config, Cycle, Platform, SoundKind, Speaker};

use crate::{load, load_as_game, load_sound};

const PATCH: &str = r#"Patch("pod", 2, 5);"#;
const SAMPLES: &str = r#"SampleList() { Sample("s"); }"#;

#[test]
fn a_patch_is_struck_as_written_or_else_hard_at_middle_c() {
    let strike = |text: &str| {
        let loaded = load_sound(&format!("{PATCH} {text}")).clean();
        let patch = loaded.sound("a").patch.clone().unwrap();
        assert_eq!(
            (patch.font.text(), patch.bank, patch.program),
            ("pod", 2, 5)
        );
        let times = [patch.attack_time, patch.note_length];
        (
            patch.note,
            patch.velocity,
            times,
            loaded.sound("a").max_cutoff,
        )
    };
    assert_eq!(strike(""), (60, 1.0, [None, None], None));
    assert_eq!(
        strike("Note(36); Velocity(0.5); AttackTime(2); NoteLength(3); MaxCutoff(90);"),
        (36, 0.5, [Some(2.0), Some(3.0)], Some(90))
    );
    load_sound(r#"Patch("pod", 16384, 128);"#).reports(&[
        "warning: the bank of `Patch` must be a whole number from 0 to 16383",
        "warning: the program of `Patch` must be a whole number from 0 to 127",
    ]);
}

#[test]
fn the_nearer_of_a_patch_and_a_list_wins_under_either_rules() {
    let text = format!(
        r#"Sound() {{ Name("list"); {SAMPLES} }}
        Sound() {{ Name("patch"); Inherit("list"); {PATCH} }}
        Sound() {{ Name("still_patch"); Inherit("patch"); Note(40); }}
        Sound() {{ Name("list_again"); Inherit("still_patch"); {SAMPLES} }}
        Sound() {{ Name("still_list"); Inherit("list_again"); }}"#
    );
    for loaded in [load(&text).clean(), load_as_game(&text).clean()] {
        for sound in &loaded.definitions.sounds {
            let is_patch = sound.name.text().contains("patch");
            let found = (sound.patch.is_some(), sound.samples.is_empty());
            assert_eq!(found, (is_patch, is_patch), "{}", sound.name);
        }
    }
}

#[test]
fn a_patch_wins_over_a_list_in_the_same_text() {
    let text = format!(
        r#"Sound() {{ Name("a"); {PATCH} {SAMPLES} }} Sound() {{ Name("b"); Inherit("a"); }}"#
    );
    for loaded in [load(&text), load_as_game(&text)] {
        let loaded = loaded.reports(&["warning: `a` has both a `Patch` and a `SampleList`"]);
        for sound in &loaded.definitions.sounds {
            assert!(sound.patch.is_some() && sound.samples.is_empty());
        }
    }
}

#[test]
fn a_strike_needs_a_patch_unless_it_is_in_a_template() {
    for property in ["Note", "Velocity", "AttackTime", "NoteLength"] {
        load_sound(&format!("{property}(1);")).clean();
        load_sound(&format!("{property}(1); {SAMPLES}")).reports(&[&format!(
            "warning: `{property}` has no effect without a `Patch`"
        )]);
    }
}

#[test]
fn a_patch_has_nothing_that_belongs_to_a_file() {
    #[rustfmt::skip]
    let lines = [
        "Looping(1)", "LoopStart(1)", "LoopEnd(9)", "RandomPlayPos(1)", "CyclePlayback(2)", "Tempo(90)",
        "BeatsPerBar(3)", r#"Marker("m", 1)"#,
    ];
    for line in lines {
        let property = line.split('(').next().unwrap();
        let loaded = load_sound(&format!("{PATCH} {line};")).reports(&[&format!(
            "warning: `{property}` has no effect with a `Patch`"
        )]);
        let sound = loaded.sound("a");
        assert!(!sound.looping && !sound.is_endless && !sound.random_play_pos);
        assert_eq!((sound.loop_start, sound.loop_end), (None, None));
        assert_eq!((sound.cycle, sound.tempo), (Cycle::Random, None));
        assert!(sound.markers.is_empty());
    }
}

#[test]
fn a_patch_is_judged_as_audio() {
    load_as_game(format!(
        r#"Sound() {{ Name("a"); {PATCH} Mode3D(1); }} Sound() {{ Name("b"); Inherit("a"); Mode3D(0); }}"#
    ))
    .reports(&["warning: this 3D sound is silent beyond 1, the game's default `MaxDistance`"]);
    for (text, names_audio) in [
        (r#"Sound() { Name("a"); Patch("f", 0, 0); }"#, true),
        (r#"Midi() { Name("a"); Song("s"); }"#, true),
        (r#"Midi() { Name("a"); SoundFont("f"); }"#, true),
        (r#"Sound() { Name("a"); Note(3); }"#, false),
    ] {
        let config = Config::read("a.snd", text.as_bytes(), Platform::Pc, &mut Vec::new());
        assert_eq!(config.names_audio(), names_audio, "{text}");
    }
}

#[test]
fn every_source_has_a_brightness_a_speaker_and_a_clip_scale() {
    for start in [
        "Sound() {",
        "SoundStream() {",
        "Playlist() {",
        r#"Midi() { SoundFont("f");"#,
    ] {
        let loaded = load(format!(
            r#"{start} Name("a"); Brightness(0.5); Speaker("Rear_Left"); ClipScale(2); MuteDistance(40); }}"#
        ))
        .clean();
        let sound = loaded.sound("a");
        assert_eq!(
            (sound.brightness, sound.speaker, sound.clip_scale),
            (Some(0.5), Some(Speaker::RearLeft), 2.0)
        );
        let falloff = sound.falloff;
        assert_eq!(
            [
                falloff.min_distance,
                falloff.mute_distance,
                falloff.max_distance
            ],
            [1.0, 80.0, 200.0]
        );
    }
    load_sound(r#"Speaker("rear"); Mode3D(1);"#)
        .reports(&["warning: `Speaker` has no effect on a 3D sound"]);
    load_sound("ClipScale(0); MinDistance(0);")
        .reports(&["warning: `ClipScale` must be from 0.001 to 1000"]);
    load_sound("MinDistance(60); ClipScale(0.5);")
        .reports(&["warning: `MinDistance` (60) is beyond `MaxDistance` (50), after `ClipScale`"]);
}

#[test]
fn a_midi_has_its_fonts_its_song_and_its_own_effects() {
    let loaded = load(
        r#"Bus() { Name("music"); }
        I3DL2ReverbPreset() { Name("cave"); RoomGain(1); ERGain(1); DecayTime(5); }
        Midi() { Name("keys"); SoundFont("gm"); SoundFont("user", 1); Bus("music"); }
        Midi() { Name("once"); Inherit("keys"); Song("s"); Reverb("cave"); ReverbGain(3); ChorusGain(0); }
        Midi() { Name("loop"); Inherit("once"); Looping(1); Reverb(""); }"#,
    )
    .clean();
    let facts = |name| {
        let sound = loaded.sound(name);
        let midi = sound.midi.as_ref().unwrap();
        assert_eq!(format!("{:?}", midi.fonts), r#"[("gm", 0), ("user", 1)]"#);
        assert_eq!(
            (sound.bus, sound.reverb_gain, sound.has_streams),
            (1, 0.0, false)
        );
        let decay = midi.reverb.map(|preset| preset.decay_time);
        let gains = [midi.reverb_gain, midi.chorus_gain];
        (midi.song.is_some(), decay, gains, sound.is_endless)
    };
    assert_eq!(facts("keys"), (false, Some(1.8), [1.0, 1.0], true));
    assert_eq!(facts("once"), (true, Some(5.0), [3.0, 0.0], false));
    assert_eq!(facts("loop"), (true, None, [3.0, 0.0], true));
}

#[test]
fn a_midi_needs_a_font_unless_it_is_a_template() {
    load(r#"Midi() { Name("a"); Song("s"); Reverb("BuiltInHal"); }"#).reports(&[
        "error: `a` has no `SoundFont`",
        "error: no reverb preset named `BuiltInHal` -> BuiltInHall",
    ]);
    load(r#"Midi() { Name("a"); } Midi() { Name("b"); Inherit("a"); SoundFont("f"); }"#).clean();
}

#[test]
fn graphs_that_scale_nothing_in_a_midi_are_reported() {
    load(
        r#"ParameterGraph() { Name("g"); ControlPoint(0, 1); }
        Midi() { Name("a"); SoundFont("f"); Brightness(0);
            ParameterGraph("v", "g", "ReverbGain"); ParameterGraph("v", "g", "Brightness"); }"#,
    )
    .reports(&[
        "warning: a graph cannot scale the `ReverbGain` of `a`",
        "warning: this scales `Brightness`, which is 0 or unused in `a`",
    ]);
}

#[test]
fn music_can_be_a_midi() {
    let text = |more: &str| {
        format!(
            r#"Bus() {{ Name("music"); }} SoundStream() {{ Name("s"); }}
            Music() {{ Name("piece"); Midi("m"); {more} }}
            Midi() {{ Name("m"); SoundFont("f"); Song("s"); Bus("music"); }}"#
        )
    };
    let both = load(text(r#"SoundStream("s");"#))
        .reports(&["warning: `piece` has both a `Midi` and a `SoundStream`"]);
    for loaded in [load(text("")).clean(), load_as_game(text("")).clean(), both] {
        let piece = loaded.sound("piece");
        let player = &loaded.definitions.sounds[piece.parts[0].sound];
        assert_eq!((player.kind, piece.bus), (SoundKind::Midi, 1));
    }
}
