//! A game records what it does, and a replay renders that again.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use clangor::law::{Emission, Heard, Law, Listener};
use clangor::tools::{Capture, Changes, Likeness};
use clangor::{Axes, Layout, Shape};

use crate::replaying::{Replayed, Tape, replay};
use crate::rig::*;

fn through(bank: Bank) -> Changes {
    Changes {
        bank: Some(bank),
        ..Changes::default()
    }
}

#[cfg(feature = "watch")]
#[test]
fn a_live_run_with_uneven_frames_streams_pushed_audio_and_reloads_replays_to_the_same_bytes() {
    use crate::reloading::{Folder, tone_file};

    let text = |gain: &str| {
        sound(
            "hum",
            "a",
            &format!("Looping(1); Gain({gain}); PitchDev(0.2);"),
        ) + &stream("song", "b", "Looping(1); Pitch(3);")
            + &stream("line", "c", "Pitch(8); GainDev(0.3);")
            + &sound("chat", "a", "")
    };
    let (folder, tape, is_over) = (Folder::new(&text("1")), Tape::new(), AtomicBool::new(false));
    let (mut audio, mut renderer) = Engine::with_renderer(folder.bank(), tape.settings()).unwrap();
    let (_, mut feeder) = audio.play_pushed("chat", 22_050, 1);
    let nap = |turn: usize, most: usize| {
        thread::sleep(Duration::from_micros((turn * turn * 7919 % most) as u64))
    };
    let mut seen = Vec::new();

    let produced = thread::scope(|scope| {
        let device = scope.spawn(|| {
            let mut output = Vec::new();
            for turn in (0..).take_while(|_| !is_over.load(Relaxed)) {
                // Now and then it asks for more than a tape holds.
                let mut buffer = vec![
                    0.0;
                    2 * if turn % 90 == 50 {
                        30_000
                    } else {
                        turn * 131 % 900
                    }
                ];
                assert_no_alloc::assert_no_alloc(|| renderer.render(&mut buffer));
                output.extend(buffer);
                nap(turn, 3001);
            }
            output
        });
        scope.spawn(|| {
            for turn in (0..).take_while(|_| !is_over.load(Relaxed)) {
                feeder.push(&noise(22_050, 700, turn).samples);
                nap(turn, 20_011);
            }
        });
        let car = audio.emitter([0.0; 3]);
        audio.play_on(car, "hum");
        let song = audio.play("song");
        let edits: [(&str, Vec<u8>); 5] = [
            ("it.snd", text("0.5").into()),
            ("a.wav", tone_file(500.0)),
            ("it.snd", (text("oops") + &sound("new", "c", "")).into()),
            ("b.wav", tone_file(900.0)),
            ("it.snd", text("0.8").into()),
        ];
        let mut turn = 0;
        for (file, bytes) in edits {
            let (start, mut has_reloaded) = (turn, false);
            while !has_reloaded || turn < start + 40 {
                turn += 1;
                if turn == start + 20 {
                    folder.save(file, &bytes);
                }
                audio.move_to(car, [(turn % 50) as f32 * 0.3, 0.0, -2.0]);
                match turn % 13 {
                    3 | 8 => _ = audio.play(["line", "new"][turn % 2]),
                    7 => audio.seek(song, (turn % 10) as f64 / 10.0),
                    _ => {}
                }
                audio.update();
                for event in std::iter::from_fn(|| audio.next_event()) {
                    has_reloaded |= matches!(event, Event::Reloaded(_));
                    seen.push(event);
                }
                nap(turn, 12_007);
                assert!(turn < 10_000, "no reload came");
            }
        }
        is_over.store(true, Relaxed);
        device.join().unwrap()
    });
    drop((audio, folder));

    let replayed = replay(&tape.path(), Changes::default());
    assert_eq!(
        (replayed.likeness, &*replayed.caveats),
        (Likeness::Same, "")
    );
    assert!(replayed.audio == produced);
    // What the run depended on did happen in it.
    let has = |outcome| {
        seen.iter()
            .any(|event| matches!(event, Event::Sound(event) if event.outcome() == outcome))
    };
    assert!(has(Outcome::Virtual(Reason::Underrun)) && has(Outcome::Audible));
    let loudest = |hertz| {
        Mix::new(RATE, &produced)
            .left
            .samples
            .chunks(4800)
            .map(|part| {
                Signal {
                    rate: RATE,
                    samples: part.to_vec(),
                }
                .level_of(hertz)
            })
            .fold(0.0, f64::max)
    };
    assert!(loudest(2100.0) > LEVEL / 2.0 && loudest(2700.0) > LEVEL / 2.0);
}

#[test]
fn the_settings_and_the_shapes_of_spaces_are_captured() {
    let text = sound("it", "tone", "Looping(1); PitchDev(0.2);")
        + r#"Space() { Name("box"); OcclusionHFGain(0.2); }"#;
    let settings = |settings: Settings| {
        let settings = settings
            .rate(32_000)
            .layout(Layout::Binaural)
            .hrtf(Default::default())
            .seed(9);
        settings
            .axes(Axes::Z_UP_LEFT_HANDED)
            .unit(0.01)
            .interpolation(clangor::Interpolation::Linear)
    };
    let game = |radius| {
        Tape::of(bank(&text), settings, |rig| {
            rig.audio.play_at([100.0, 300.0, 0.0], "it");
            let shapes = [Shape::sphere([0.0; 3], radius)];
            rig.run(0.1).audio.set_shapes("box", shapes);
            rig.run(0.2);
        })
    };
    let (tape, produced) = game(900.0);
    assert!(produced != game(100.0).1);
    assert!(replay(&tape.path(), Changes::default()).audio == produced);
}

#[test]
fn a_replay_can_go_through_edited_sounds_or_another_profile() {
    let text = |gain| {
        sound(
            "it",
            "flat",
            &format!("Gain({gain}); MinDistance(10); MaxDistance(100);"),
        )
    };
    let game = |rig: &mut Rig| {
        rig.run(0.1).audio.play_at([0.0, 0.0, -20.0], "it");
        rig.run(0.2);
    };
    let (tape, produced) = Tape::of(bank(&text(1.0)), |settings| settings, game);
    let edited = replay(&tape.path(), through(bank(&text(0.25))));
    assert_eq!(edited.likeness, Likeness::Unknown);
    assert!(
        edited
            .audio
            .iter()
            .map(|sample| 4.0 * sample)
            .eq(produced.iter().copied())
    );

    let mut other = Rig::with(bank(&text(1.0)), Settings::default().profile("asheron"));
    game(&mut other);
    let changes = Changes {
        profile: Some("asheron".into()),
        ..Changes::default()
    };
    assert!(other.output != produced && replay(&tape.path(), changes).audio == other.output);
}

#[test]
fn edited_sounds_that_last_longer_keep_their_handles_and_their_places() {
    let text = |pitch| {
        sound("x", "a", &format!("Pitch({pitch}); MinDistance(9);"))
            + &sound("y", "b", "MinDistance(9);")
    };
    let (tape, _) = Tape::of(
        bank(&text(16)),
        |settings| settings,
        |rig| {
            let left = rig.audio.emitter([-5.0, 0.0, 0.0]);
            rig.audio.play_on(left, "x");
            rig.audio.remove_emitter(left);
            rig.run(0.1).run(0.1).run(0.1);
            let right = rig.audio.emitter([5.0, 0.0, 0.0]);
            let second = rig.audio.play_on(right, "y");
            rig.run(0.3).audio.stop(second);
            rig.run(0.3);
        },
    );
    let mix = Mix::new(RATE, &replay(&tape.path(), through(bank(&text(1)))).audio);
    let heard =
        |from: f64| [&mix.left, &mix.right].map(|side| tones(side.during(from..from + 0.2)));
    assert_eq!(heard(0.35), [[true, false, false], [false, true, false]]);
    assert_eq!(heard(0.65), [[true, false, false], [false; 3]]);
}

fn ticking() -> (Tape, Vec<f32>) {
    let text = sound("tick", "a", "Pitch(16); PitchDev(0.5);") + &stream("late", "b", "");
    Tape::of(
        bank(&text),
        |settings| settings,
        |rig| {
            rig.game(1.0, |audio, time| {
                _ = audio.play(if time > 0.98 { "late" } else { "tick" })
            });
        },
    )
}

#[test]
fn a_capture_that_is_cut_anywhere_replays_up_to_the_cut() {
    let (tape, produced) = ticking();
    let bytes = fs::read(tape.path()).unwrap();
    let mut lengths = Vec::new();
    // Most of the file is the two samples, between which lie the steps.
    for cut in (0..192_000)
        .step_by(9001)
        .chain((192_000..198_000).step_by(101))
        .chain([300_000, bytes.len() - 1])
    {
        fs::write(tape.path(), &bytes[..cut]).unwrap();
        if let Err(error) = Capture::open(&tape.path()) {
            assert!(
                lengths.is_empty() && error.to_string().contains("run.capture"),
                "{error}"
            );
            continue;
        }
        let replayed = replay(&tape.path(), Changes::default());
        assert!(
            produced.starts_with(&replayed.audio) && replayed.caveats.contains("cut short"),
            "{cut}"
        );
        lengths.push(replayed.audio.len());
    }
    lengths.dedup();
    assert!(lengths.is_sorted() && lengths.len() > 20, "{lengths:?}");
    assert!(*lengths.last().unwrap() > produced.len() * 19 / 20);
}

#[test]
fn a_capture_is_written_while_the_game_runs() {
    let tape = Tape::new();
    let mut rig = Rig::with(bank(&sound("it", "tone", "")), tape.settings());
    rig.audio.play("it");
    rig.run(0.512).audio.update();
    let is_all_there =
        || Capture::open(&tape.path()).is_ok_and(|capture| capture.seconds() == 0.512);
    clangor_testkit::wait_until("the capture", is_all_there);
    assert!(replay(&tape.path(), Changes::default()).audio == rig.output);
}

#[test]
fn damage_and_other_files_are_told_apart() {
    let (tape, produced) = ticking();
    let bytes = fs::read(tape.path()).unwrap();
    let with = |at: usize, byte: u8| {
        let mut bytes = bytes.clone();
        bytes[at] ^= byte;
        fs::write(tape.path(), bytes).unwrap();
        Capture::open(&tape.path())
            .err()
            .map(|error| error.to_string())
    };
    assert!(
        with(0, 1)
            .unwrap()
            .ends_with("run.capture`: it is not a capture")
    );
    assert!(
        with(8, 3)
            .unwrap()
            .contains("newer version of Clangor: it is a capture of format 2")
    );
    assert!(with(5000, 1).unwrap().contains("it is damaged at byte"));
    assert_eq!(with(300_000, 1), None);
    let replayed = replay(&tape.path(), Changes::default());
    assert!(replayed.caveats.contains("damaged") && produced.starts_with(&replayed.audio));
}

#[test]
fn only_the_audio_that_was_asked_for_is_captured() {
    let text = sound("x", "a", "")
        + &sound("y", "b", "")
        + &stream("far", "c", "Looping(1); MaxDistance(5);");
    let (tape, produced) = Tape::of(
        bank(&text),
        |settings| settings,
        |rig| {
            rig.audio.play("x");
            rig.audio.play_at([0.0, 0.0, 9.0], "far");
            rig.run(0.2);
        },
    );
    assert!((192_000..194_000).contains(&fs::metadata(tape.path()).unwrap().len()));
    assert!(replay(&tape.path(), Changes::default()).audio == produced);

    // Under these rules a sound is 2D unless it says otherwise.
    let changes = Changes {
        profile: Some("asheron".into()),
        ..Changes::default()
    };
    let events = replay(&tape.path(), changes).events;
    assert!(events.iter().any(
        |event| matches!(event, Event::StreamProblem(why) if why.contains("not in the capture"))
    ));
}

#[test]
fn a_replay_says_what_went_unheard_and_why() {
    let (tape, _) = Tape::of(
        bank(&(sound("x", "a", "") + &sound("never", "b", ""))),
        |settings| settings,
        |rig| {
            rig.audio.play("x");
            rig.audio.play("no_such_sound");
            rig.audio.play(Play::new("x").gain(f32::NAN));
            rig.audio.set(clangor::Scope::GLOBAL, "unread", 1);
            rig.audio.set_bus_gain("no_such_bus", 0.5);
            rig.run(0.1);
        },
    );
    let Replayed { events, audit, .. } = replay(&tape.path(), Changes::default());
    let said = format!("{events:?}");
    assert!(
        [
            "no_such_sound",
            "UnknownSound",
            "InvalidArgument",
            "no_such_bus"
        ]
        .iter()
        .all(|words| said.contains(words)),
        "{said}"
    );
    let names: Vec<_> = audit
        .findings()
        .iter()
        .map(|finding| finding.name())
        .collect();
    assert!(
        names.contains(&"never") && names.contains(&"unread") && !names.contains(&"x"),
        "{names:?}"
    );
}

#[test]
fn a_replay_that_lacks_the_games_own_law_says_from_when_it_differs() {
    let text = sound("it", "tone", "Looping(1);") + &profile(r#"Law("mine");"#);
    let settings = |settings: Settings| settings.law("mine", |_| Silent).profile("test");
    let (tape, _) = Tape::of(bank(&text), settings, |rig| {
        rig.run(0.3).audio.play("it");
        rig.run(0.3);
    });
    let replayed = replay(&tape.path(), Changes::default());
    assert_eq!(
        replayed.likeness,
        Likeness::SameUntil(3.0 * 4096.0 / 48_000.0)
    );
    assert!(replayed.caveats.contains("`mine`"));
}

struct Silent;

impl Law for Silent {
    fn hear(&self, _: &Emission, _: &Listener) -> Option<Heard> {
        None
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_capture_that_cannot_be_written_says_so_and_the_game_goes_on() {
    let bank = bank(&sound("it", "tone", ""));
    let error =
        Engine::offline(bank.clone(), Settings::default().capture("/dev/full")).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("cannot write `/dev/full`: No space")
    );

    // A pipe takes the start of it, and then nothing.
    let (reader, writer) = std::io::pipe().unwrap();
    let path = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&writer));
    let mut rig = Rig::with(bank, Settings::default().capture(&path));
    drop(reader);
    rig.audio.play("it");
    let cause = clangor_testkit::wait_for("the failure", || {
        rig.audio.update();
        std::iter::from_fn(|| rig.audio.next_event()).find_map(|event| {
            if let Event::CaptureFailed(cause) = event {
                Some(cause)
            } else {
                None
            }
        })
    });
    assert!(
        cause.contains(&path) && cause.contains("Broken pipe"),
        "{cause}"
    );
    assert_near!(
        rig.run(0.2).mix().left.during(0.05..0.15).level_of(1000.0),
        LEVEL,
        1e-4
    );
}

#[test]
fn pushed_audio_that_takes_the_place_of_a_stream_leaves_its_fade_whole() {
    let tone = float_wav(&[&Signal::tone(RATE, 400.0, LEVEL, 1.0)]);
    let text = stream("song", "a", "") + &sound("chat", "a", "");
    let bank = Bank::loader().file("it.snd", text).file("a.wav", tone);
    let (tape, produced) = Tape::of(
        bank.load().unwrap(),
        |settings| settings,
        |rig| {
            let song = rig.audio.play("song");
            rig.run(0.1).audio.stop(song);
            let (_, mut feeder) = rig.audio.play_pushed("chat", RATE, 1);
            feeder.push(&[0.125; 2000]);
            rig.run(0.1);
        },
    );
    assert!(replay(&tape.path(), Changes::default()).audio == produced);
}
