//! What the engine holds, measured by the allocator. The tests take turns, since they share it.

use std::alloc::System;
use std::process::Command;
use std::sync::Mutex;

use cap::Cap;
use clangor::{Bank, Engine, Reason, Renderer, Settings};
use clangor_testkit::{Signal, pcm_wav};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);
static TURN: Mutex<()> = Mutex::new(());

const MEGABYTE: usize = 1 << 20;

fn hum(level: f64, frames: usize) -> Bank {
    let text = r#"Sound() { Name("hum"); Looping(1); SampleList() { Sample("hum", 1); } }"#;
    let wav = pcm_wav(&[&Signal::from_fn(48_000, frames, |_| level)]);
    Bank::loader()
        .file("hum.snd", text)
        .file("hum.wav", wav)
        .load()
        .unwrap()
}

/// Runs some game frames, and returns the last sample.
fn run(audio: &mut Engine, renderer: &mut Renderer, frames: usize) -> f32 {
    let mut out = [0.0; 1600];
    for _ in 0..frames {
        audio.update();
        renderer.render(&mut out);
    }
    out[1599]
}

#[test]
fn a_million_plays_against_a_stalled_renderer_take_bounded_memory_and_lose_no_stop() {
    let _turn = TURN.lock();
    let (mut audio, mut renderer) = Engine::offline(hum(0.25, 100), Settings::default()).unwrap();
    let mut held = Vec::new();
    for play in 1..=1_000_000 {
        let emitter = audio.emitter([1.0, 0.0, 0.0]);
        let instance = audio.play_on(emitter, "hum");
        audio.set_gain("hum", 0.5);
        audio.set_bus_gain("root", 1.0);
        audio.pause(emitter);
        audio.stop(instance);
        audio.remove_emitter(emitter);
        if play % 100 == 0 {
            audio.update();
        }
        if play % 100_000 == 0 {
            held.push(ALLOCATOR.allocated());
        }
    }
    assert!(
        held[9] < 64 * MEGABYTE && held[9] < held[1] + MEGABYTE,
        "{held:?}"
    );

    assert_eq!(run(&mut audio, &mut renderer, 60), 0.0);
    assert_eq!(audio.instances(), 0);
    assert!(audio.count(Reason::Stopped) > 16_384);
    assert_eq!(
        audio.count(Reason::Stopped) + audio.count(Reason::Overload),
        1_000_000
    );
}

#[test]
fn a_stream_holds_under_a_megabyte_however_long_its_file_is_and_gives_it_back() {
    let _turn = TURN.lock();
    let folder = tempfile::tempdir().unwrap();
    let formats = ["wav", "flac", "ogg", "mp3", "opus"];
    for format in formats {
        let noise = [
            "-v",
            "error",
            "-f",
            "lavfi",
            "-i",
            "anoisesrc=duration=60:amplitude=0.1",
            "-ac",
            "2",
        ];
        let file = folder.path().join(format!("{format}.{format}"));
        assert!(
            Command::new("ffmpeg")
                .args(noise)
                .arg(file)
                .status()
                .unwrap()
                .success()
        );
    }
    let stream = |name| {
        format!(r#"SoundStream() {{ Name("{name}"); SegmentList() {{ Segment("{name}", 1); }} }}"#)
    };
    std::fs::write(folder.path().join("it.snd"), formats.map(stream).concat()).unwrap();
    let empty = ALLOCATOR.allocated();
    let bank = Bank::load(folder.path()).unwrap();
    assert!(ALLOCATOR.allocated() < empty + MEGABYTE);

    let (mut audio, mut renderer) = Engine::offline(bank, Settings::default()).unwrap();
    // A decoder may build tables on its first use, which are kept for all later streams.
    for (format, is_first_use) in formats.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let idle = ALLOCATOR.allocated();
        let it = audio.play(format);
        for time in [0.0, 58.0, 30.0] {
            audio.seek(it, time);
            assert_ne!(run(&mut audio, &mut renderer, 90), 0.0);
            let held = ALLOCATOR.allocated() - idle;
            println!("{format} holds {} KiB", held / 1024);
            assert!(held < MEGABYTE);
        }
        audio.stop(it);
        run(&mut audio, &mut renderer, 3);
        assert!(is_first_use || ALLOCATOR.allocated() < idle + MEGABYTE / 16);
    }
}

#[test]
fn a_replaced_banks_audio_is_freed_and_16_bit_audio_takes_two_bytes_a_frame() {
    let _turn = TURN.lock();
    let (mut audio, mut renderer) = Engine::offline(hum(0.25, 100), Settings::default()).unwrap();
    audio.play("hum");
    run(&mut audio, &mut renderer, 3);
    let small = ALLOCATOR.allocated();
    for level in [0.125, 0.5, 0.375] {
        audio.set_bank(hum(level, 2 * MEGABYTE)).unwrap();
        assert_eq!(f64::from(run(&mut audio, &mut renderer, 3)), level);
        assert_eq!((ALLOCATOR.allocated() - small + MEGABYTE / 2) / MEGABYTE, 4);
    }
}

#[test]
fn a_removed_banks_audio_is_freed_by_an_update_after_its_sounds_have_faded() {
    let _turn = TURN.lock();
    let (mut audio, mut renderer) = Engine::offline(Bank::default(), Settings::default()).unwrap();
    let empty = ALLOCATOR.allocated();
    let megabytes = || (ALLOCATOR.allocated() + MEGABYTE / 2 - empty) / MEGABYTE;
    let level = audio.add_bank(hum(0.25, 2 * MEGABYTE)).unwrap();
    audio.play("hum");
    assert_eq!(run(&mut audio, &mut renderer, 3), 0.25);
    audio.remove_bank(level).unwrap();
    audio.update();

    let mut out = [0.0; 9600];
    let before = ALLOCATOR.allocated();
    renderer.render(&mut out);
    assert_eq!((out[0], out[9599], megabytes()), (0.25, 0.0, 4));
    assert!(ALLOCATOR.allocated().abs_diff(before) < MEGABYTE / 16);
    audio.update();
    assert_eq!(megabytes(), 0);
}
