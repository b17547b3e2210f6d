//! A bank and a capture of each format version, which every later version must go on reading.
//!
//! Never change a file in `tests/stored`. For a new format, add its number here, and run with `CLANGOR_STORE_FORMATS=1`,
//! which writes only the files that are absent.

use std::fs;
use std::path::{Path, PathBuf};

use clangor::tools::{Build, Changes};
use clangor::{Boundary, Encoding, Property, Sample, Scope, Shape};
use clangor_testkit::midi::{Track, file};
use clangor_testkit::pcm_wav;
use clangor_testkit::soundfont::{BankFile, zone};

use crate::replaying::{Tape, replay};
use crate::rig::*;

const VERSIONS: [u8; 1] = [1];

const TEXT: &str = r#"
Language() { Name("en"); } Language() { Name("fr"); }
Bus() { Name("world"); Gain(0.5); }
Snapshot() { Name("soft"); Bus() { Name("world"); Gain(0.5); } }
Space() { Name("shed"); DirectGain(0.5); }
ParameterGraph() { Name("up"); ControlPoint(0, 1); ControlPoint(1, 1.5); }
Sound() { Name("hum"); Bus("world"); Group("hums"); Looping(1); MinDistance(9); ParameterGraph("speed", "up", "Pitch");
    SampleList() { Sample("low"); } }
Sound() { Name("buzz"); Looping(1); SampleList() { Sample("square"); } }
SoundStream() { Name("line"); Looping(1); Tempo(600); SegmentList() { Segment("hello"); } }
Playlist() { Name("radio"); Looping(1); TrackList() { Track("low"); Track("hello"); } }
Midi() { Name("song"); Song("tune"); SoundFont("organ"); }
"#;

fn project() -> Loader {
    let tone = |hertz| pcm_wav(&[&Signal::tone(8000, hertz, LEVEL, 0.05)]);
    let mut font = BankFile::of_one_zone(2, zone(&[]), zone(&[(54, 1)]));
    for (word, frame) in font.words[..1000].iter_mut().zip(0..) {
        *word = if frame % 50 < 25 { 8192 } else { -8192 };
    }
    Bank::loader()
        .file("all.snd", TEXT)
        .file("low.wav", tone(400.0))
        .file("en/hello.wav", tone(700.0))
        .file("fr/hello.wav", tone(1300.0))
        .file("organ.sf2", font.bytes())
        .file(
            "tune.mid",
            file(
                0,
                480,
                &[Track::default().note(0..960, 0, 60, 127).end(960)],
            ),
        )
        .sample(
            "square",
            Sample::from_bytes([160, 160, 160, 160, 96, 96, 96, 96], Encoding::U8, 8000, 1),
        )
}

fn stored(name: String, version: u8, make: impl FnOnce() -> Vec<u8>) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/stored")
        .join(name);
    if std::env::var_os("CLANGOR_STORE_FORMATS").is_some() && !path.exists() {
        fs::write(&path, make()).unwrap();
    }
    assert_eq!(fs::read(&path).unwrap()[8], version);
    path
}

#[test]
fn a_bank_of_each_format_opens_whole() {
    for version in VERSIONS {
        let path = stored(format!("format-{version}.bank"), version, || {
            let mut bytes = Vec::new();
            Build::new(&project()).unwrap().write(&mut bytes).unwrap();
            bytes
        });
        let heard = |loader: Loader, language, name| {
            let mut rig = Rig {
                decodes: true,
                ..Rig::with(
                    loader.language(language).load().unwrap(),
                    Settings::default(),
                )
            };
            assert!(
                rig.audio.diagnostics().is_empty(),
                "{}",
                rig.audio.diagnostics()[0]
            );
            rig.audio.play(name);
            rig.run(0.2).mix().left
        };
        for (language, name, hertz, level) in [
            ("en", "hum", 400.0, 0.5),
            ("en", "line", 700.0, 1.0),
            ("fr", "line", 1300.0, 1.0),
        ] {
            let left = heard(Bank::loader().path(&path), language, name);
            assert_near!(
                left.during(0.05..0.15).level_of(hertz),
                level * LEVEL,
                1e-3,
                "{name}"
            );
        }
        for name in ["buzz", "radio", "song"] {
            let [old, new] =
                [Bank::loader().path(&path), project()].map(|loader| heard(loader, "en", name));
            assert!(
                old.peak() > 0.05 && old.distance_from(&new) == 0.0,
                "{name}"
            );
        }
    }
}

/// A hum by itself, and then one call of every kind.
fn game(rig: &mut Rig) {
    let hum = rig.audio.play("hum");
    rig.run(0.2);
    let audio = &mut rig.audio;
    let cart = audio.emitter([2.0, 0.0, -1.0]);
    let song = audio.play("song");
    audio.play_on(cart, Play::new("hum").pitch(1.25).with("speed", 0.5));
    audio.play_at(
        [-3.0, 0.0, 0.0],
        Play::new("buzz").gain(0.5).priority(0.5).from_time(0.0005),
    );
    audio.play("line");
    audio.play(Play::new("radio").pan(0.5));
    audio.play("nothing");
    let (_, mut feeder) = audio.play_pushed("buzz", 8000, 1);
    feeder.push(&[0.125; 400]);
    drop(feeder);
    let calls: [&dyn Fn(&mut Engine); 18] = [
        &|audio| audio.move_to(cart, [2.0, 0.0, -1.1]),
        &|audio| audio.listen_along([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
        &|audio| audio.over(0.05).set_gain(hum, 0.5),
        &|audio| audio.set(Scope::GLOBAL, "speed", 1.0),
        &|audio| audio.set_bus_low_pass("world", 900.0),
        &|audio| audio.set_snapshot("soft", 0.5),
        &|audio| audio.scale_group("hums", Property::Pitch, 0.75),
        &|audio| audio.set_shapes("shed", [Shape::sphere([0.0; 3], 1.0)]),
        &|audio| audio.set_occlusion(cart, 0.5),
        &|audio| audio.midi(song, &[0xE0, 0, 96]),
        &|audio| audio.switch_track("radio", "low", false),
        &|audio| audio.skip("radio"),
        &|audio| audio.seek("line", 0.01),
        &|audio| audio.at_next(Boundary::Beat).pause(Target::group("hums")),
        &|audio| audio.set_profile("battlefront").unwrap(),
        &|audio| {
            _ = audio.add_bank(
                Bank::loader()
                    .file("more.snd", r#"Bus() { Name("Root"); Gain(0.5); }"#)
                    .load()
                    .unwrap(),
            )
        },
        &|audio| audio.remove_emitter(cart),
        &|audio| audio.over(0.01).stop(Target::ALL),
    ];
    for call in calls {
        call(&mut rig.run(0.04).audio);
    }
    rig.run(0.1);
}

#[test]
fn a_capture_of_each_format_replays_whole() {
    let (tape, produced) = Tape::of(project().load().unwrap(), |settings| settings, game);
    for version in VERSIONS {
        let path = stored(format!("format-{version}.capture"), version, || {
            fs::read(tape.path()).unwrap()
        });
        let (old, new) = (
            Mix::new(RATE, &replay(&path, Changes::default()).audio),
            Mix::new(RATE, &produced),
        );
        assert_near!(
            old.left.during(0.05..0.15).level_of(400.0),
            0.5 * LEVEL,
            1e-3
        );
        assert_eq!(old.left.len(), new.left.len());
        assert!(
            old.left.distance_from(&new.left) < 1e-4 && old.right.distance_from(&new.right) < 1e-4
        );
    }
}
