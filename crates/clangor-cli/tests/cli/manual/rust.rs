//! Each block of Rust, with the page's own sounds where it gives any.

#![expect(
    clippy::let_and_return,
    reason = "`example!` hands back a block's last variable"
)]

use std::fs;

use clangor::law::dothack::{Camera, Driver, Effect, Game};
use clangor::{
    Bank, Boundary, Engine, Error, Hrtf, Layout, Loader, Play, Renderer, Settings, Target,
};
use clangor_manual::{blocks, example};
use clangor_testkit::soundfont::{BankFile, zone};
use clangor_testkit::{Signal, assert_near, float_wav, midi, sony};

use super::commands::{KEMAR, two_banks};
use super::{is_apart, run_apart};
use crate::desk::Desk;

/// A page's first config, with a tone of so many hertz for each name.
fn project(page: &str, tones: &[(&str, f64)]) -> Loader {
    with_tones(blocks(page, "snd")[0], tones)
}

fn with_tones(text: &str, tones: &[(&str, f64)]) -> Loader {
    let add = |loader: Loader, &(name, hertz): &(&str, f64)| {
        loader.file(format!("{name}.wav"), tone(hertz))
    };
    tones
        .iter()
        .fold(Bank::loader().file("page.snd", text), add)
}

/// Four seconds at a level of 0.2.
fn tone(hertz: f64) -> Vec<u8> {
    float_wav(&[&Signal::tone(48_000, hertz, 0.2, 4.0)])
}

fn open(loader: Loader) -> (Engine, Renderer) {
    Engine::offline(loader.load().unwrap(), Settings::default()).unwrap()
}

/// The left side of the next so many seconds.
fn hear(audio: &mut Engine, renderer: &mut Renderer, seconds: usize) -> Signal {
    let mut output = vec![0.0; 2 * 48_000 * seconds];
    audio.update();
    renderer.render(&mut output);
    Signal::split(48_000, 2, &output).swap_remove(0)
}

#[test]
fn the_readme_and_the_rust_page_play_a_sound_on_the_right() -> Result<(), Error> {
    if is_apart() {
        return match fs::exists("assets/audio/boom_1.wav").unwrap() {
            true => example!("readme", 1),
            false => example!("rust", 1),
        };
    }
    let (readme, page) = (Desk::new(), Desk::new());
    readme.write("assets/audio/a.snd", blocks("readme", "snd")[0]);
    for name in ["boom_1", "boom_2"] {
        readme.write(
            &format!("assets/audio/{name}.wav"),
            float_wav(&[&Signal::tone(48_000, 500.0, 0.5, 0.5)]),
        );
    }
    page.run("init assets/audio", 0);
    for desk in [readme, page] {
        let (_, heard) = run_apart(
            &desk,
            "rust::the_readme_and_the_rust_page_play_a_sound_on_the_right",
        );
        assert!(heard[1].peak() > 0.05 && heard[1].peak() > 1.2 * heard[0].peak());
    }
    Ok(())
}

#[test]
fn what_needs_files_or_a_device_works() -> Result<(), Error> {
    if is_apart() {
        let _harbour = example!("banks", 1);
        example!("devices", 1);
        let (_, renderer) = Engine::offline(example!("live", 1), example!("binaural", 1))?;
        assert_eq!(renderer.channels(), 2);
        Engine::offline(Bank::load("p")?, example!("live", 2))?;
        return Ok(());
    }
    let desk = Desk::new();
    two_banks(&desk);
    desk.run("build sounds/common -o common.bank", 0);
    desk.run("build sounds/harbour --base common.bank -o harbour.bank", 0);
    desk.write("assets/audio/a.snd", r#"Bus() { Name("music"); }"#);
    fs::copy(KEMAR, desk.path("my_ears.sofa")).unwrap();
    let (said, _) = run_apart(&desk, "rust::what_needs_files_or_a_device_works");
    assert!(said.text().contains("speakers: "), "{}", said.text());
    assert!(desk.read("run.capture").starts_with(b"CLANG"));
    Ok(())
}

#[test]
fn music_changes_on_the_bar() {
    let tones = [
        ("calm", 200.0),
        ("strings", 400.0),
        ("drums", 600.0),
        ("hit", 800.0),
    ];
    let (mut audio, mut renderer) = open(project("music", &tones));
    audio.play("calm");
    hear(&mut audio, &mut renderer, 1);
    let _chase = example!("music", 1);
    // A bar lasts two seconds, so the next is one second away.
    let left = hear(&mut audio, &mut renderer, 7);
    let levels = |from: f64| {
        tones.map(|(_, hertz)| (left.during(from..from + 0.1).level_of(hertz) * 50.0).round())
    };
    assert_eq!(
        [0.7, 1.95, 6.0].map(levels),
        [
            [10.0, 0.0, 0.0, 10.0],
            [0.0, 10.0, 5.0, 10.0],
            [0.0, 10.0, 0.0, 0.0]
        ]
    );
}

#[test]
fn a_queue_plays_in_turn() {
    let tones = [("intro", 200.0), ("verse", 400.0), ("outro", 600.0)];
    let stream = |(name, _)| {
        format!(r#"SoundStream() {{ Name("{name}"); SegmentList() {{ Segment("{name}"); }} }}"#)
    };
    let (mut audio, mut renderer) = open(with_tones(&tones.map(stream).concat(), &tones));
    let _verse = example!("streaming", 1);
    let left = hear(&mut audio, &mut renderer, 9);
    for (from, hertz, level) in [
        (3.8, 200.0, 0.2),
        (4.1, 400.0, 0.2),
        (6.95, 600.0, 0.2 * 0.5f64.sqrt()),
    ] {
        assert_near!(left.during(from..from + 0.1).level_of(hertz), level, 0.002);
    }
}

#[test]
fn a_watcher_sounds_the_alarm() {
    let (mut audio, mut renderer) = open(project("watchers", &[("alarm", 400.0)]));
    let (mech, heat) = (audio.emitter([0.0; 3]), 1.0);
    example!("watchers", 1);
    let pitch = hear(&mut audio, &mut renderer, 1)
        .during(0.2..0.9)
        .frequency();
    assert_near!(pitch, 400.0 * 2f64.powf(7.0 / 12.0), 0.1);
}

#[test]
fn instruments_play_their_notes() {
    // One cycle of 441 Hz, looped, as middle C.
    let cycle = (0..50)
        .map(|frame| (8000.0 * (std::f64::consts::TAU * f64::from(frame) / 50.0).sin()) as i16);
    let mut font = BankFile::new(2);
    font.add_sample("sine", &cycle.collect::<Vec<_>>(), [0, 50]);
    font.instruments.push(vec![zone(&[(54, 1), (53, 0)])]);
    font.presets
        .extend([0, 14].map(|program| (0, program, vec![zone(&[(41, 0)])])));
    let song = midi::file(0, 96, &[midi::Track::default().note(0..384, 0, 48, 127)]);
    let (mut audio, mut renderer) = open(
        project("instruments", &[])
            .file("gm.sf2", font.bytes())
            .file("theme.mid", song),
    );
    let tower = [0.0, 0.0, -1.0];
    let _chime = example!("instruments", 1);
    let left = hear(&mut audio, &mut renderer, 1);
    let has = |from: f64, key: f64| {
        left.during(from..from + 0.2)
            .level_of(441.0 * 2f64.powf((key - 60.0) / 12.0))
            > 0.015
    };
    // At 180 beats a minute, the chime's second note comes after a third of a second.
    assert_eq!(
        [0.1, 0.4].map(|from| [48.0, 67.0, 76.0, 72.0].map(|key| has(from, key))),
        [[true, true, true, false], [true, true, false, true]]
    );
}

#[test]
fn the_dothack_driver_reaches_its_port() {
    let waves = [(48_000, sony::wave(&[4; 56], Some(0)))];
    let [hd, bd] = sony::bank(&[(5, sony::Program::of_wave(0))], &waves);
    let (mut audio, mut renderer) = open(
        project("dothack", &[])
            .file("se.hd", hd)
            .file("se.bd", bd)
            .profile("dothack"),
    );
    let se_data = [[5, 0, 2, 60, 96, 127, 0, 1]; 13];
    let (eye, view_point, position) = ([0.0; 3], [1.0, 0.0, 0.0], [100.0, 0.0, 0.0]);
    let _driver = example!("dothack", 1);
    assert!(hear(&mut audio, &mut renderer, 1).at(0.5) > 0.01);
}

#[test]
fn the_rest_do_as_they_say() -> Result<(), Error> {
    let (mut audio, _renderer) = open(project("profiles", &[]));
    example!("profiles", 1);
    assert_eq!(audio.profile(), "asheron-remastered");
    assert_eq!(example!("ps2", 1), [[0; 2]; 256]);
    assert!(example!("studio", 1).ip().is_loopback());
    Ok(())
}
