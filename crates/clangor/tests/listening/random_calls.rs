//! Any run of calls leaves the output finite, gives each play one last event, and leaks nothing. A capture of it
//! replays to the same bytes.

use clangor::tools::Changes;
use clangor::{Boundary, Property, Scope};
use clangor_testkit::midi::{Track, file};

use crate::capture::{Tape, replay};
use crate::fonts::*;
use crate::rig::*;

const NAMES: [&str; 8] = [
    "shot", "hum", "radio", "pair", "pick", "nest", "song", "piece",
];

/// Sounds with parts, limits and a tempo, and somewhere to play them.
const CONTAINERS: &str = r#"
    Bus() { Name("b"); MaxInstances(3); Steal("quietest"); AttenuateBus("c"); Attenuation(0.5); Compressor(0.1, 4); }
    Bus() { Name("c"); LowPass(900); }
    SoundGroup() { Name("g"); MaxInstances(2); Steal("oldest"); }
    Sound() { Name("tick"); Bus("b"); Pitch(16); MaxInstances(1); Steal("farthest"); FadeOutTime(0.01); ReverbGain(1);
        ParameterGraph("v", "up", "LowPass"); SampleList() { Sample("c"); } }
    Sound() { Name("song"); Bus("c"); Looping(1); Pitch(4); Tempo(900); StartOn("bar"); Marker("m", 0.1); SampleList() { Sample("b"); } }
    ParameterGraph() { Name("up"); ControlPoint(0, 100); ControlPoint(2, 30000); }
    SoundLayered() { Name("pair"); Group("g"); Layer("x", "tick", 0.004); Layer("y", "tick"); Layer("x", "hum", 0.01, 0.01, 0.02); }
    Switch() { Name("pick"); Value("v"); MaxInstances(2); Steal("oldest"); Case(0, "pair"); Case(1, "shot"); }
    SoundLayered() { Name("nest"); FadeInTime(0.01); Layer("x", "pick", 0.01); Layer("y", "song"); Layer("z", "radio", 0, 0, 0.05); }
    I3DL2ReverbPreset() { Name("r"); RoomGain(1); ReverbGain(0.1); DecayTime(0.01); ERDelay(0); ReverbDelay(0); }
    Space() { Name("room"); I3DL2ReverbPreset("r"); RoomGain(1); OcclusionHFGain(0.1); Sphere(0, 0, 0, 40); }"#;

/// Four versions of a project, in which `shot` and `hum` are written by `kind`.
fn banks(kind: fn(&str, &str, &str) -> String, extra: &str) -> [Bank; 4] {
    let project = |edit: &str, containers: &str| {
        let hard = "Profile() { Name(\"hard\"); Law(\"asheron\"); Smoothing(0); Voices(2); Instances(5); Streams(1); OneShots(2); }";
        let sounds = kind("shot", "a", &format!("Pitch(16); Group(\"g\"); {edit}"))
            + &kind("hum", "slope", "Looping(1);");
        bank(
            &(sounds
                + &profile("Voices(3); Instances(12); Streams(4);")
                + hard
                + extra
                + containers),
        )
    };
    [
        project("", CONTAINERS),
        project("Looping(1);", CONTAINERS),
        project(
            "",
            &CONTAINERS
                .replace(r#"Layer("y", "tick");"#, "")
                .replace("Case(0", "Case(2")
                .replace("(3)", "(1)")
                .replace(r#"Name("nest")"#, r#"Name("shot")"#),
        ),
        bank(&(profile("") + &kind("hum", "b", ""))),
    ]
}

fn play_at_random(banks: &[Bank; 4], seed: u64, decodes: bool) {
    let mut state = seed;
    let mut draw = move |below: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let tape = seed.is_multiple_of(5).then(Tape::new);
    let settings = tape.as_ref().map_or_else(Settings::default, Tape::settings);
    let mut rig = Rig {
        decodes,
        ..Rig::with(banks[0].clone(), settings.profile("test"))
    };
    let (mut emitters, mut plays) = (vec![rig.audio.listener()], vec![rig.audio.play("hum")]);
    let mut feeders = Vec::new();
    for _ in 0..600 {
        let emitter = emitters[emitters.len() - 1 - draw(emitters.len().min(4))];
        let recent = plays[plays.len() - 1 - draw(plays.len().min(8))];
        let (place, name) = ([draw(150) as f32, 0.0, 0.0], NAMES[draw(NAMES.len())]);
        let target = [
            recent.into(),
            recent.into(),
            emitter.into(),
            name.into(),
            Target::group("g"),
            Target::ALL,
            Target::bus("b"),
            Target::from(recent).layer("x"),
            Target::ALL.layer("y"),
        ][draw(9)];
        let time = [0.0, rig.audio.time() + draw(900) as f64 / 48_000.0][draw(2)];
        let call = rig.audio.at(time);
        let call = if draw(3) == 0 {
            call.over(draw(900) as f64 / 48_000.0)
        } else {
            call
        };
        let call = if draw(8) == 0 {
            call.at_next([Boundary::Beat, Boundary::Marker][draw(2)])
        } else {
            call
        };
        let scope = [Scope::GLOBAL, emitter.into(), recent.into()][draw(3)];
        match draw(42) {
            38 => call.midi(
                target,
                &[
                    [0x90, 0x90, 0x80, 0xB0][draw(4)],
                    [60, 64, 120, 123][draw(4)],
                    [0, 127][draw(2)],
                ],
            ),
            39 => call.set_tempo(target, [0.0, 100.0, 10_000.0][draw(3)]),
            40 => call.set_note(target, draw(128) as u8),
            41 => call.set_brightness(target, draw(3) as f32 / 2.0),
            27 | 28 => call.set(scope, "v", draw(3) as f32),
            29 => call.unset(scope, "v"),
            30 => call.pause_bus(["b", "c", "root"][draw(3)]),
            31 | 32 => call.resume_bus(["b", "c", "root"][draw(3)]),
            33 => call.set_occlusion(emitter, draw(3) as f32 / 2.0),
            34 => call.scale_group(
                "g",
                [Property::Pitch, Property::MaxDistance][draw(2)],
                draw(3) as f32,
            ),
            35 => rig.audio.add_listener(emitter),
            37 => plays.push(call.play(Play::new(name).queued())),
            36 => plays.push(call.play(Play::new(name).with("v", 0))),
            0..=2 => plays.push(call.play(Play::new(name).on(emitter))),
            3 => plays.push(call.play(Play::new(name).at(place).gain(draw(3) as f32).paused())),
            4 | 5 => plays.push(
                call.play(
                    Play::new(name)
                        .after(recent)
                        .from_time(draw(2) as f64 / 2.0),
                ),
            ),
            6 => call.stop(target),
            7 => call.pause(target),
            8 | 9 => call.resume(target),
            10 => call.seek(target, draw(12) as f64 / 10.0),
            11 => call.skip(target),
            12 => call.switch_track("radio", ["a", "b"][draw(2)], draw(3) > 0),
            13 => call.set_gain(target, draw(4) as f32),
            14 => call.set_pitch(target, draw(5) as f32),
            15 => {
                let (play, feeder) = call.play_pushed(Play::new(name).on(emitter), 44_100, 2);
                plays.push(play);
                feeders.insert(0, feeder);
                feeders.truncate(2);
            }
            16 => feeders
                .iter_mut()
                .for_each(|feeder| _ = feeder.push(&[0.1; 1500])),
            17 => emitters.push(rig.audio.emitter(place)),
            18 => rig.audio.remove_emitter(emitter),
            19 => rig.audio.move_to(emitter, place),
            20 if draw(4) == 0 => _ = rig.audio.set_bank(banks[draw(4)].clone()),
            20 if draw(4) == 0 => _ = rig.audio.set_profile(["test", "hard", "modern"][draw(3)]),
            _ => _ = rig.run(draw(700) as f64 / 48_000.0),
        }
    }
    rig.run(0.05).audio.stop(Target::ALL);
    NAMES.into_iter().for_each(|name| rig.audio.stop(name));
    // A pause that was waiting for the music comes now, and would hold the releases of notes.
    rig.run(0.02);
    ["b", "c", "root"]
        .into_iter()
        .for_each(|bus| rig.audio.resume_bus(bus));
    let events = rig.run(0.4).events();
    let parts = events
        .iter()
        .filter(|event| event.parent().is_some())
        .map(SoundEvent::instance);
    for play in plays.into_iter().chain(parts) {
        let life = outcomes(&events, play);
        let is_whole = life.split_last().is_some_and(|(last, rest)| {
            last.is_final() && !rest.iter().any(|step| step.is_final())
        });
        let is_in_order = matches!(
            life[..],
            [Outcome::Refused(_)] | [Outcome::Started, .., Outcome::Ended(_) | Outcome::Stolen(_)]
        );
        assert!(is_whole && is_in_order, "seed {seed}: {life:?}");
    }
    assert_eq!(
        (rig.audio.instances(), rig.audio.voices()),
        (0, 0),
        "seed {seed}"
    );
    assert!(
        rig.output.iter().all(|sample| sample.abs() < 1.0),
        "seed {seed}"
    );
    assert!(rig.output.ends_with(&[0.0; 2000]), "seed {seed}");

    if let Some(tape) = tape {
        drop(rig.audio);
        assert!(
            replay(&tape.path(), Changes::default()).audio == rig.output,
            "seed {seed}"
        );
        // Sounds that last longer than they did keep the slots that the game went on to use again.
        let bank = Some(banks[1].clone());
        let edited = replay(
            &tape.path(),
            Changes {
                bank,
                ..Changes::default()
            },
        );
        assert!(
            edited.audio.len() == rig.output.len()
                && edited.audio.iter().all(|sample| sample.is_finite()),
            "seed {seed}"
        );
    }
}

#[test]
fn on_resident_sounds() {
    let banks = banks(sound, "");
    (0..150).for_each(|seed| play_at_random(&banks, seed, false));
}

#[test]
fn on_streams_and_playlists() {
    let radio = r#"Playlist() { Name("radio"); Looping(1); Shuffle(1); Pitch(16); CrossFade(0.01); TrackList() { Track("a"); Track("b"); } }
        Music() { Name("piece"); SoundStream("hum"); FadeInTime(0.01); FadeOutTime(0.01); MaxPlaybackTime(0.05); }"#;
    for (seeds, radio) in [
        (0..30, radio.into()),
        (
            30..60,
            radio
                .replace("0.01", "0")
                .replace("Looping(1)", "Looping(0)"),
        ),
    ] {
        let banks = banks(stream, &radio);
        seeds.for_each(|seed| play_at_random(&banks, seed, true));
    }
}

/// The same names, as patches, sequences, songs and watchers.
const INSTRUMENTS: &str = r#"
    Bus() { Name("b"); MaxInstances(3); Steal("oldest"); AttenuateBus("c"); Attenuation(0.5); } Bus() { Name("c"); }
    Sound() { Name("shot"); Patch("font", 0, 0); Bus("b"); Group("g"); NoteLength(0.01); }
    Sound() { Name("hum"); Patch("font", 0, 0); MaxInstances(2); Steal("quietest"); }
    Sequence() { Name("radio"); Sound("hum"); Tempo(1000); Looping(1); FadeOutTime(0.01);
        At(0) { Note(60, 0.1); Play("pair", 0.3); } At(0.2) { Set("Gain", 0.5); Play("song", 0.5); } }
    SoundLayered() { Name("pair"); Layer("x", "shot", 0.004); Layer("y", "hum", 0, 0, 0.02); }
    Midi() { Name("song"); SoundFont("font"); Song("song"); Looping(1); Bus("c"); ReverbGain(0); }
    Midi() { Name("pick"); SoundFont("font"); ReverbGain(0); }
    Music() { Name("piece"); Midi("song"); FadeOutTime(0.01); MaxPlaybackTime(0.05); }
    Watchers() { Name("nest"); Match("v", 1) { Play("radio"); PlayAt("pair"); } Match("v", 0) { Stop("radio"); Stop("pair", 0.01); }
        Scale("v", 0, 2) { Smoothing(0.01); Drive("radio", "Tempo", 100, 5000); Drive("pair", "Note", 50, 70); } }
    Profile() { Name("hard"); Inherit("battletech"); Reverb(""); Smoothing(0); Voices(2); Instances(5); OneShots(2); }"#;

#[test]
fn on_patches_sequences_songs_and_watchers() {
    let zones = vec![
        looped(
            TONE,
            &[
                (CLASS, 1),
                (VIBRATO, 900),
                (RESONANCE, 200),
                (CUTOFF, 8000),
                (CHORUS, 100),
                (RELEASE, timecents(0.05)),
            ],
        ),
        once(STEP, &[(MODE, 3), (KEYS, range(0, 62))]),
    ];
    let font = font(vec![(0, 0, zones)]).bytes();
    let song = file(
        0,
        480,
        &[Track::default()
            .tempo(0, 3000.0)
            .note(0..400, 0, 60, 99)
            .marker(480, "m")
            .note(480..960, 0, 64, 99)
            .end(960)],
    );
    let bank = |text: &str| {
        let text = profile("Voices(4); Instances(24);") + text;
        loader(&text)
            .file("font.sf2", font.clone())
            .file("song.mid", song.clone())
            .load()
            .unwrap()
    };
    let banks = [
        bank(INSTRUMENTS),
        bank(&INSTRUMENTS.replace("Looping(1);", "").replace(
            r#"Patch("font", 0, 0); Max"#,
            r#"SampleList() { Sample("a"); } Max"#,
        )),
        bank(
            &INSTRUMENTS
                .replace(r#"Play("pair", 0.3);"#, "")
                .replace(r#"Match("v", 1) { Play("radio"); PlayAt("pair"); }"#, "")
                .replace(r#"Song("song");"#, ""),
        ),
        bank(&(sound("hum", "b", "") + &layered("nest", r#"Layer("x", "hum");"#))),
    ];
    (0..300).for_each(|seed| play_at_random(&banks, seed, false));
}
