//! Sounds that only move take a shorter way through the director, which must not change what is heard.

use clangor::{Layout, Property};
use clangor_testkit::Random;

use crate::fonts::*;
use crate::rig::*;

/// A cone does nothing on an emitter that has never been turned, but it keeps a sound on the long way.
const CONE: &str = "ConeInnerAngle(90); ConeOuterAngle(180);";
const SOUNDS: [&str; 8] = [
    "hum", "shot", "dull", "plain", "menu", "note", "both", "tune",
];

fn project(extra: &str, louder: f32) -> Loader {
    let with =
        |name, sample, properties: &str| sound(name, sample, &format!("{properties} {extra}"));
    let text = [
        with("hum", "a", &format!(r#"Looping(1); Gain({louder}); PitchDev(0.3); MaxDistance(40); Group("g"); ReverbGain(0.3);"#)),
        with("shot", "b", r#"GainDev(0.3); MaxDistance(60); RollOff(3); Priority(0.7); Bias(0.2); Bus("fx");"#),
        with("dull", "c", r#"Looping(1); LowPass(2000); RollInDistance(3); MinDistance(5); MuteDistance(20); Bus("fx");"#),
        with("plain", "tone", "Looping(1); ModeDoppler(0); FadeInTime(0.1); FadeOutTime(0.2);"),
        with("menu", "tone", r#"Looping(1); Mode3D(0); Gain(0.1); Pan(0.3); Group("g"); Bus("fx");"#),
        format!(r#"Sound() {{ Name("note"); Patch("font", 0, 0); NoteLength(0.6); MaxDistance(50); {extra} }}"#),
        format!(r#"Sound() {{ Name("key"); Patch("font", 0, 0); Mode3D(0); Gain(0.2); {extra} }}"#),
        r#"Sequence() { Name("tune"); Sound("key"); At(0) { Note(60, 1); } At(0.5) { Note(64, 1); } }"#.into(),
        layered("both", r#"Layer("x", "hum"); Layer("y", "shot", 0.1);"#),
        r#"Bus() { Name("fx"); }
        I3DL2ReverbPreset() { Name("r"); RoomGain(1); ReverbGain(1); }
        Space() { Name("Default"); I3DL2ReverbPreset("r"); RoomGain(1); }"#.into(),
        profile("Voices(20);"),
    ];
    let zones = vec![looped(TONE, &[(RELEASE, timecents(0.5))])];
    loader(&text.concat()).file("font.sf2", font(vec![(0, 0, zones)]).bytes())
}

/// The audio, the events and the playheads of a game in which sixty emitters circle, and now and then something
/// else happens.
fn game(extra: &str, layout: Layout, seed: u64) -> (Vec<u32>, Vec<String>) {
    let settings = Settings::default().profile("test").layout(layout);
    let mut rig = Rig::with(project(extra, 0.5).load().unwrap(), settings);
    let emitters: Vec<_> = (0..60).map(|_| rig.audio.emitter([0.0; 3])).collect();
    let (mut random, mut plays, mut log) = (Random(seed), Vec::new(), Vec::new());
    rig.game(4.0, |audio, time| {
        for (&emitter, n) in emitters.iter().zip(1..) {
            let (n, time) = (f64::from(n), time + f64::from(n));
            let distance = n * (1.0 + 0.6 * (2.0 * time).sin());
            audio.move_to(
                emitter,
                [distance * time.sin(), n % 3.0, distance * time.cos()].map(|it| it as f32),
            );
        }
        audio.listen_along(
            [time as f32, 0.0, 0.0],
            [time.sin() as f32, 0.0, -1.0],
            [0.0, 1.0, 0.0],
        );
        let emitter = emitters[random.below(emitters.len())];
        plays.push(audio.play_on(emitter, SOUNDS[random.below(SOUNDS.len())]));

        let (play, value) = (
            plays[random.below(plays.len())],
            random.below(100) as f32 / 60.0,
        );
        let seconds = f64::from(value) / 8.0;
        match random.below(40) {
            0..4 => audio.set_gain(play, value),
            4..7 => audio.over(seconds).set_pitch(play, value),
            7..9 => audio.pause(play),
            9..12 => audio.over(seconds).resume(Target::ALL),
            12..14 => audio.over(seconds).stop(play),
            14 => audio.seek(play, seconds),
            15 => audio.set_bus_gain("fx", value),
            16 => audio.over(seconds).set_bus_pitch("fx", value),
            17 => audio.mute_bus("fx", value < 0.3),
            18 => audio.set_occlusion(emitter, value / 2.0),
            19 => audio.set_pan(play, value / 2.0),
            20 => audio.set_note(play, 70),
            21 if time > 2.0 => audio
                .set_bank(project(extra, value).load().unwrap())
                .unwrap(),
            22 if time > 3.0 => audio.scale_group("g", Property::Gain, value),
            _ => {}
        }
        log.extend(
            plays
                .iter()
                .map(|&play| format!("{:?}", audio.playhead(play))),
        );
    });
    log.extend(rig.events().iter().map(|event| format!("{event:?}")));
    for reason in ["VoiceLimit", "OutOfRange", "Audible", "Finished"] {
        assert!(
            log.iter().any(|line| line.contains(reason)),
            "nothing was {reason}"
        );
    }
    (
        rig.output.iter().map(|sample| sample.to_bits()).collect(),
        log,
    )
}

#[test]
fn the_short_way_gives_the_same_bytes_events_and_playheads_as_the_long_one() {
    let layouts = [
        Layout::Stereo,
        Layout::Stereo,
        Layout::Stereo,
        Layout::Mono,
        Layout::Surround71,
        Layout::Binaural,
    ];
    for (layout, seed) in layouts.into_iter().zip(1..) {
        let (short, long) = (game("", layout, seed), game(CONE, layout, seed));
        let first_difference = short.0.iter().zip(&long.0).position(|(a, b)| a != b);
        assert_eq!(first_difference, None, "in {layout:?} with seed {seed}");
        assert!(short.1 == long.1, "in {layout:?} with seed {seed}");
    }
}
