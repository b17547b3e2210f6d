//! Offline, a stream is the same as a resident sound. `live_streams` has the worker thread.

use std::process::Command;

use clangor::{Interpolation, Layout, Name, Sample};
use clangor_formats::thug::track_key;
use clangor_testkit::{pcm_wav, with_loop};

use crate::rig::*;

/// What ffmpeg makes of a WAV file, given the name of the new file and its options.
fn encode(wav: &[u8], name: &str, options: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.wav"), folder.path().join(name));
    std::fs::write(&input, wav).unwrap();
    let status = Command::new("ffmpeg")
        .args(["-v", "error", "-i"])
        .arg(input)
        .args(options)
        .arg(&output)
        .status();
    assert!(status.expect("ffmpeg is needed").success());
    std::fs::read(output).unwrap()
}

/// Loops, seeks to everywhere, pauses, changes of pitch and a spell out of range.
fn ordeal(mut rig: Rig) -> Signal {
    assert!(
        rig.audio.diagnostics().is_empty(),
        "{}",
        rig.audio.diagnostics()[0]
    );
    let emitter = rig.audio.emitter([0.0, 0.0, -1.0]);
    let it = rig.audio.at(0.0011).play(Play::new("it").on(emitter));
    for (time, to) in [
        (0.3, 0.0),
        (0.4001, 0.77),
        (0.4003, 0.2),
        (0.6, 1.5 - 1.0 / 44_100.0),
        (0.8, 40.3),
    ] {
        rig.audio.at(time).seek(it, to);
    }
    rig.audio.at(1.0).over(0.3).set_pitch(it, 9.0);
    rig.audio.at(1.4052).pause(it);
    rig.audio.at(1.4071).resume(it);
    rig.audio.at(1.6).set_pitch(it, 0.3);
    rig.audio.at(1.7).set_pitch(it, 2.5);
    rig.run(1.8).audio.teleport(emitter, [0.0, 0.0, -500.0]);
    rig.run(0.7).audio.teleport(emitter, [-1.0, 0.0, 0.0]);
    rig.audio.at(2.9043).stop(it);
    let left = rig.run(0.5).mix().left;
    assert!(left.during(2.6..2.9).rms() > 0.01 && left.during(1.9..2.4).peak() == 0.0);
    left
}

fn music() -> Vec<u8> {
    let chirp = |rise: f64| {
        Signal::from_fn(44_100, 66_150, move |frame| {
            0.3 * (frame as f64 * (0.05 + rise * frame as f64)).sin()
        })
    };
    pcm_wav(&[&chirp(1e-6), &chirp(3e-6)])
}

#[test]
fn streamed_equals_resident_byte_for_byte_in_every_format() {
    let wav = music();
    let files = [
        ("wav", wav.clone()),
        ("looped wav", with_loop(wav.clone(), 30_000..30_021)),
        ("adpcm", encode(&wav, "it.wav", &["-c:a", "adpcm_ms"])),
        ("flac", encode(&wav, "it.flac", &[])),
        (
            "vorbis",
            encode(
                &wav,
                "it.ogg",
                &["-c:a", "libvorbis", "-metadata", "LOOPSTART=12345"],
            ),
        ),
        ("mp3", encode(&wav, "it.mp3", &[])),
    ];
    for (format, file) in files {
        let streamed = ordeal(Rig::streaming(
            file.clone(),
            "Looping(1);",
            Settings::default(),
        ));
        assert!(
            streamed == ordeal(Rig::playing(file, "Looping(1);", Settings::default())),
            "{format}"
        );
    }
}

#[test]
fn streamed_opus_is_within_60_db_of_resident() {
    let file = encode(&music(), "it.opus", &[]);
    let streamed = ordeal(Rig::streaming(
        file.clone(),
        "Looping(1);",
        Settings::default(),
    ));
    let resident = ordeal(Rig::playing(file, "Looping(1);", Settings::default()));
    assert!(
        decibels(streamed.distance_from(&resident)) < -60.0,
        "{}",
        streamed.distance_from(&resident)
    );
}

#[test]
fn every_property_of_a_sound_does_the_same_to_a_stream() {
    let properties = [
        "",
        "Gain(0.5); GainDev(0.3);",
        "Pitch(0.7); PitchDev(0.2);",
        "Mode3D(0); Pan(-0.4);",
        "Bus(\"b\"); } Bus() { Name(\"b\"); Gain(0.3); } Sound() { Name(\"unused\");",
        "MinDistance(2); MaxDistance(30); RollOff(3);",
        "MuteDistance(3);",
        "RollInDistance(8); MinDistance(8); RollIn(2);",
        "ModeDoppler(0);",
        "PlayProbability(0.4);",
        "PlayInterval(0.06); PlayIntervalDev(0.03);",
        "RandomPlayPos(1);",
        "Looping(1);",
        "Looping(1); LoopStart(100); LoopEnd(900);",
        "CyclePlayback(2);",
        "Group(\"g\");",
        "Bias(1); Priority(0);",
    ];
    let render = |[kind, list, entry]: [&str; 3], properties: &str| {
        let text = format!(
            r#"{kind}() {{ Name("it"); {list}() {{ {entry}("x", 1); {entry}("y", 2, 0.05, 0.01); }} {properties} }}"#
        );
        let loader = loader(
            &(text + &sound("rival", "tone", "Bias(1); Priority(0.1);") + &profile("Voices(1);")),
        );
        let loader = loader
            .file("x.wav", pcm_wav(&[&noise(32_000, 1000, 1)]))
            .file("y.wav", pcm_wav(&[&noise(22_050, 800, 2)]));
        let mut rig = Rig {
            decodes: true,
            ..Rig::with(loader.load().unwrap(), Settings::default().profile("test"))
        };
        rig.audio
            .set_velocity(rig.audio.listener(), [20.0, 0.0, 0.0]);
        (0..8).for_each(|play| {
            _ = rig
                .audio
                .at(0.04 * f64::from(play))
                .play(Play::new("it").at([4.0, 0.0, -3.0]))
        });
        rig.audio.at(0.1).stop(Target::group("g"));
        rig.audio.at(0.2).play("rival");
        rig.run(0.4).output.clone()
    };
    let mut heard: Vec<Vec<f32>> = Vec::new();
    for properties in properties {
        let streamed = render(["SoundStream", "SegmentList", "Segment"], properties);
        assert!(
            streamed == render(["Sound", "SampleList", "Sample"], properties),
            "{properties} differs"
        );
        assert!(!heard.contains(&streamed), "{properties} changes nothing");
        heard.push(streamed);
    }
}

#[test]
fn a_one_shot_stream_ends_on_its_frame_and_a_seek_past_its_end_finishes_it() {
    for interpolation in [Interpolation::Sinc, Interpolation::Linear] {
        for (seek, end) in [
            (0.0, 1.6),
            (1.5 - 1.0 / 44_100.0, 0.1 + 2.0 / 48_000.0),
            (7.0, 0.1),
        ] {
            let play = |mut rig: Rig| {
                let it = rig.audio.play("it");
                rig.audio.at(0.1).seek(it, seek);
                let last = rig.run(1.7).events().pop().unwrap();
                assert_eq!(last.outcome(), Outcome::Ended(Reason::Finished));
                assert_near!(last.time(), end, 1.1 / 48_000.0);
                rig.output
            };
            let settings = || Settings::default().interpolation(interpolation);
            assert!(
                play(Rig::streaming(music(), "", settings()))
                    == play(Rig::playing(music(), "", settings()))
            );
        }
    }
}

#[test]
fn an_eight_channel_stream_equals_the_resident_sound() {
    let channels: Vec<_> = (0..8)
        .map(|channel| noise(48_000, 30_000, channel))
        .collect();
    let wav = pcm_wav(&channels.iter().collect::<Vec<_>>());
    let play = |make: fn(Vec<u8>, &str, Settings) -> Rig| {
        let mut rig = make(
            wav.clone(),
            "Looping(1); Pitch(7);",
            Settings::default().layout(Layout::Surround71),
        );
        rig.audio.play("it");
        rig.run(0.3).output.clone()
    };
    assert!(play(Rig::streaming) == play(Rig::playing));
}

#[test]
fn loop_points_give_the_same_audio_however_they_are_spelt() {
    let signal = noise(RATE, 9000, 0);
    let wav = pcm_wav(&[&signal]);
    let tagged = |tags: &[&str]| {
        encode(
            &wav,
            "it.flac",
            &tags
                .iter()
                .flat_map(|&tag| ["-metadata", tag])
                .collect::<Vec<_>>(),
        )
    };
    let spellings = [
        (with_loop(wav.clone(), 1000..4000), ""),
        (tagged(&["LOOPSTART=1000", "LOOPLENGTH=3000"]), ""),
        (tagged(&["LOOP_START=1000", "LOOPEND=4000"]), ""),
        (wav.clone(), "LoopStart(1000); LoopEnd(4000);"),
        (with_loop(wav.clone(), 1000..8000), "LoopEnd(4000);"),
    ];
    let expected = Signal::from_fn(RATE, 14_400, |frame| {
        signal[if frame < 1000 {
            frame
        } else {
            1000 + (frame - 1000) % 3000
        }]
        .into()
    });
    for (file, points) in spellings {
        for make in [Rig::playing, Rig::streaming] {
            let mut rig = make(
                file.clone(),
                &format!("Looping(1); {points}"),
                Settings::default(),
            );
            rig.audio.play("it");
            assert!(
                rig.run(0.31).mix().left.during(0.0..0.3) == expected,
                "{points}"
            );
        }
    }
}

#[test]
fn at_the_stream_limit_the_more_important_are_heard_and_the_other_returns_in_its_place() {
    let text = stream("a", "slope", "Gain(0.5); Pan(1);")
        + &stream("b", "b", "Pan(-1);")
        + &profile("Streams(1);");
    let mut rig = Rig::new(&text);
    let a = rig.audio.play("a");
    let b = rig.audio.at(0.2).play("b");
    rig.audio.at(0.6).stop(b);
    let events = rig.run(0.9).events();
    let mix = rig.mix();
    assert_eq!(
        outcomes(&events, a),
        [
            Outcome::Started,
            Outcome::Virtual(Reason::StreamLimit),
            Outcome::Audible
        ]
    );
    assert_near!(mix.left.during(0.2..0.6).level_of(700.0), LEVEL, 1e-4);
    assert_eq!(mix.right.during(0.21..0.59).peak(), 0.0);
    assert_gains(mix.gains_at(0.8), [0.0, 0.4]);
}

#[test]
fn a_sound_wins_a_shared_name_and_a_prefix_chooses_the_stream() {
    let mut rig = Rig::new(&(stream("it", "b", "") + &sound("it", "a", "")));
    rig.audio.play("it");
    rig.audio.at(0.2).play("Stream:it");
    rig.audio.at(0.4).stop("sound:it");
    let left = rig.run(0.7).mix().left;
    assert_eq!(
        [0.0, 0.2, 0.45].map(|from| tones(left.during(from..from + 0.2))),
        [
            [true, false, false],
            [true, true, false],
            [false, true, false]
        ]
    );
}

#[test]
fn a_stream_plays_straight_through_a_new_bank_that_leaves_it_alone() {
    let text = stream("it", "slope", "Pitch(0.9);");
    let render = |swaps: bool| {
        let mut rig = Rig::new(&text);
        rig.audio.play("it");
        rig.run(0.32);
        if swaps {
            rig.audio
                .set_bank(bank(&(sound("new", "a", "") + &text)))
                .unwrap();
        }
        rig.run(0.3).mix().left
    };
    assert!(render(true) == render(false) && render(true).peak() > 0.1);
}

#[test]
fn files_named_by_checksum_and_archive_entries_play_by_name_or_by_checksum() {
    let tone = |hertz| pcm_wav(&[&Signal::tone(RATE, hertz, LEVEL, 0.2)]);
    let entry = tone(700.0);
    let index = [1, track_key("crowd"), 2048, entry.len() as u32]
        .map(u32::to_le_bytes)
        .concat();
    let wad = [vec![0; 2048], entry, vec![7; 100]].concat();
    for template in ["Sound", "SoundStream"] {
        let text = format!("{template}() {{ Name(\"any\"); Gain(0.5); }}")
            + &stream("listed", "Crowd", "Gain(0.5);");
        let files = Bank::loader()
            .file("port.snd", text)
            .file("cc12115e.bik", tone(400.0))
            .file("plain.wav", tone(1300.0));
        let bank = files
            .file("pcm.dat", index.clone())
            .file("pcm.wad", wad.clone())
            .files_as("any")
            .load()
            .unwrap();
        let names = [
            (Name::new("music\\Song"), 400.0),
            (Name::new("0xCC12115E"), 400.0),
            (Name::checksum(0xcc12_115e), 400.0),
            (Name::new("crowd"), 700.0),
            (Name::checksum(track_key("crowd")), 700.0),
            (Name::new("listed"), 700.0),
            (Name::new("plain"), 1300.0),
        ];
        for (name, hertz) in names {
            let mut rig = Rig {
                decodes: true,
                ..Rig::with(bank.clone(), Settings::default())
            };
            rig.audio.play(name);
            assert_near!(
                rig.run(0.2).mix().left.level_of(hertz),
                0.5 * LEVEL,
                1e-4,
                "for {name}"
            );
        }
    }
}

#[test]
fn samples_from_memory_play_with_their_loop_points() {
    let pcm = Sample::from_i16(&[8192, 8192, 4096, -4096, 0], RATE, 1).loop_region(2..4);
    // Each IMA block opens on its first sample, and a step of 0 leaves it there.
    let block = [&[0x00, 0x10, 0, 0][..], &[0; 32]].concat();
    let adpcm = Sample::from_bytes(block, clangor::Encoding::XboxAdpcm, RATE, 1);
    let text = sound("pcm", "pcm", "Looping(1); Pan(-1);") + &sound("adpcm", "adpcm", "Pan(1);");
    let bank = Bank::loader()
        .file("it.snd", text)
        .sample("pcm", pcm)
        .sample("adpcm", adpcm)
        .load()
        .unwrap();
    let mut rig = Rig::with(bank, Settings::default());
    rig.audio.play("pcm");
    rig.audio.play("adpcm");
    let mix = rig.run(0.01).mix();
    assert_eq!(
        mix.left[..7],
        [0.25, 0.25, 0.125, -0.125, 0.125, -0.125, 0.125]
    );
    assert_eq!((mix.right.sounding(), mix.right[63]), (0..64, 0.125));
}

#[test]
fn the_stream_property_picks_between_segments_of_one_name() {
    for (folder, hertz) in [("act1", 400.0), ("act2", 700.0)] {
        let wav = |hertz| float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 0.5)]);
        let text = stream("it", "intro", &format!("Stream(\"{folder}\");"));
        let files = Bank::loader()
            .file("it.snd", text)
            .file("act1/intro.wav", wav(400.0))
            .file("act2/intro.wav", wav(700.0));
        let mut rig = Rig {
            decodes: true,
            ..Rig::with(files.load().unwrap(), Settings::default())
        };
        rig.audio.play("it");
        let level = rig.run(0.4).mix().left.during(0.1..0.3).level_of(hertz);
        assert_near!(level, LEVEL, 1e-3, "{folder}");
    }
}
