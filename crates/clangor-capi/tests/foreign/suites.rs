//! Runs the tests that are written in C.

use clangor::tools::{Capture, Changes, Performance, Replay};
use clangor_testkit::soundfont::{BankFile, zone};
use clangor_testkit::{Signal, munged, pcm_wav};

use crate::site::*;

fn pass(site: &Site, suite: &str, runner: &str) -> String {
    site.compile(&format!("$CRATE/tests/c/{suite}.c"), "");
    site.run(&format!("{runner} ./program"))
}

#[test]
fn misuse_gives_errors_and_structs_can_grow() {
    pass(&Site::new(), "misuse", VALGRIND);
}

#[test]
fn sounds_are_played_and_acted_on() {
    let (site, mut font) = (Site::new(), BankFile::new(2));
    let sine = Signal::tone(22_050, 441.0, 16_384.0, 0.1).samples;
    font.add_sample(
        "sine",
        &Vec::from_iter(sine.iter().map(|&it| it as i16)),
        [500, 1500],
    );
    let (instrument, sample, loop_mode) = (41, 53, 54);
    font.presets.push((0, 0, vec![zone(&[(instrument, 0)])]));
    font.instruments
        .push(vec![zone(&[(loop_mode, 1), (sample, 0)])]);
    site.write("font.sf2", font.bytes());
    pass(&site, "playing", "");
}

#[test]
fn sounds_have_places_and_a_game_has_its_own_law() {
    pass(&Site::new(), "world", "");
}

#[test]
fn banks_are_loaded_and_a_capture_replays() {
    let site = Site::new();
    let flat = Signal::from_fn(RATE, 2 * RATE as usize, |_| 0.25);
    site.write("pack/music/cc12115e.wav", pcm_wav(&[&flat]));
    let samples = munged::bank("test", 2, &[munged::Entry::pcm("hidden_name", &flat)]);
    site.write("munged.lvl", munged::file(&[samples]));
    pass(&site, "loading", "");

    let capture = Capture::open(&site.path("run.capture")).unwrap();
    let (mut replay, mut audio) = (
        Replay::new(capture, Changes::default(), Default::default()).unwrap(),
        Vec::new(),
    );
    while let Some(more) = replay.next_audio().unwrap() {
        audio.extend_from_slice(more);
    }
    assert_near(Signal::split(RATE, 2, &audio)[0].at(0.05), 0.125, 1e-4);
}

#[test]
fn each_games_pure_functions_follow_its_formulas() {
    pass(&Site::new(), "laws", "");
}

#[test]
fn a_device_is_chosen_from_the_list() {
    let mut site = Site::new();
    site.server.start(RATE);
    site.server.add_sink("headset", RATE, 2);
    assert_eq!(pass(&site, "devices", "").trim(), env!("CARGO_PKG_VERSION"));
}

#[test]
#[cfg(target_env = "gnu")]
fn the_renders_never_allocate_or_free() {
    pass(&Site::new(), "realtime", "");
}
