//! The example cockpit: its project is clean, and each of its sounds is heard when and how it should be.

#[path = "../examples/cockpit/font.rs"]
mod font;
#[path = "../examples/cockpit/game.rs"]
mod game;
#[path = "../examples/cockpit/recording.rs"]
mod recording;
#[path = "../examples/cockpit/samples.rs"]
mod samples;
#[path = "../examples/cockpit/synthesis.rs"]
mod synthesis;

use std::ops::Range;
use std::sync::LazyLock;

use clangor::tools::Performance;
use clangor::tools::{self, Take};
use clangor::{Audit, Bank, Engine, Layout, Settings};
use clangor_testkit::{Signal, assert_near, decibels};

static BANK: LazyLock<Bank> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    recording::write_project(folder.path()).unwrap();
    Bank::load(folder.path()).unwrap()
});

// The speakers of a quad layout.
const FRONT_LEFT: usize = 0;
const FRONT_RIGHT: usize = 1;
const REAR_LEFT: usize = 2;
const REAR_RIGHT: usize = 3;

/// One bus alone, on four speakers.
fn solo(bus: &str) -> Vec<Signal> {
    let settings = Settings::default()
        .profile("battletech")
        .layout(Layout::Quad);
    let (mut audio, mut renderer) = Engine::offline(BANK.clone(), settings).unwrap();
    audio.solo_bus(bus, true);
    recording::record(&mut audio, &mut renderer)
}

/// The stretches of time in which a signal is above a level, with no gap as long as 20 ms.
fn bursts(signal: &Signal, level: f32) -> Vec<Range<f64>> {
    let loud: Vec<_> = (0..signal.len())
        .filter(|&frame| signal[frame].abs() > level)
        .collect();
    let runs = loud.chunk_by(|a, b| b - a < 960);
    runs.map(|run| run[0] as f64 / 48_000.0..run[run.len() - 1] as f64 / 48_000.0)
        .collect()
}

fn onsets(signal: &Signal) -> Vec<f64> {
    bursts(signal, 1e-6)
        .iter()
        .map(|burst| burst.start)
        .collect()
}

/// Each may be late by a tick of the game and the limiter's delay.
#[track_caller]
fn assert_times(measured: &[f64], expected: &[f64]) {
    assert_eq!(measured.len(), expected.len(), "{measured:?}");
    for (measured, expected) in measured.iter().zip(expected) {
        assert_near!(measured - expected, 0.01, 0.011, "at {expected}");
    }
}

/// The loudest whole number of hertz in a range.
fn strongest(signal: &Signal, hertz: Range<u32>) -> f64 {
    let levels = hertz
        .map(f64::from)
        .map(|hertz| (signal.level_of(hertz), hertz));
    levels.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

/// Rises with the share of high frequencies.
fn brightness(signal: &Signal) -> f64 {
    let slopes = Signal::from_fn(signal.rate, signal.len() - 1, |at| {
        (signal[at + 1] - signal[at]).into()
    });
    slopes.rms() / signal.rms()
}

#[track_caller]
fn assert_complete(audit: &Audit) {
    assert!(
        audit.coverage() == 1.0 && audit.findings().is_empty(),
        "{audit}"
    );
}

#[test]
fn the_game_covers_a_clean_project_under_both_profiles() {
    for profile in ["battletech", "audiomr"] {
        let settings = Settings::default().profile(profile);
        let (mut audio, mut renderer) = Engine::offline(BANK.clone(), settings).unwrap();
        assert!(audio.diagnostics().is_empty(), "{}", audio.diagnostics()[0]);
        for side in recording::record(&mut audio, &mut renderer) {
            assert!((0.3..1.0).contains(&side.peak()), "{}", side.peak());
        }
        assert_complete(&audio.audit());
    }
}

#[test]
fn the_scene_covers_it_too() {
    let scene = tools::inspect(&BANK).0.scenes.remove(0);
    let mut take = Take::new(
        BANK.clone(),
        Settings::default().profile("battletech"),
        scene,
    )
    .unwrap();
    while take.next_audio().unwrap().is_some() {}
    assert_complete(&take.audit());
}

#[test]
fn the_beeps_get_closer_together_until_the_missile_bursts() {
    let front = &solo("lock")[FRONT_LEFT];
    let beeps = onsets(front);
    assert_times(&beeps[..1], &[12.0]);
    assert_near!(beeps[beeps.len() - 1], 17.45, 0.06);
    let gaps: Vec<_> = beeps.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        gaps.is_sorted_by(|earlier, later| *later < earlier + 1e-4),
        "{gaps:?}"
    );
    // The tempo starts at 10 and rises by about 125 a second, so the first beat takes 0.9 seconds.
    assert_near!(gaps[0], 0.9, 0.03);
    assert_near!(gaps[gaps.len() - 1], 60.0 / 600.0, 1e-3);
    assert_near!(front.during(12.01..12.05).frequency(), 1480.0, 2.0);
}

#[test]
fn three_horns_take_turns_until_the_last_leak_is_mended() {
    let front = &solo("coolant")[FRONT_LEFT];
    let horns = bursts(front, 1e-3);
    // The second leak begins two laps after the first, so their horns are in step.
    let beats: Vec<_> = (0..14).map(|beat| 19.0 + 0.375 * f64::from(beat)).collect();
    assert_times(
        &horns.iter().map(|horn| horn.start).collect::<Vec<_>>(),
        &beats,
    );
    for (horn, hertz) in horns.iter().zip([466.0, 392.0, 312.0].repeat(5)) {
        assert_near!(
            strongest(&front.during(horn.start..horn.start + 0.1), 290..490),
            hertz,
            2.0
        );
    }
}

#[test]
fn the_laser_fires_and_then_reloads_with_a_clunk_and_a_blip() {
    let front = &solo("weapons")[FRONT_RIGHT];
    assert_times(&onsets(front), &[7.0, 8.6]);
    let (clunk, blip) = (front.during(8.6..8.85), front.during(8.91..8.97));
    assert!(
        strongest(&clunk, 50..400) < 200.0 && clunk.level_of(1320.0) < 0.1 * blip.level_of(1320.0)
    );
    assert_near!(strongest(&blip, 1200..1400), 1320.0, 2.0);
}

#[test]
fn the_servo_behind_the_pilot_follows_the_torso_and_stops_with_a_clunk() {
    let speakers = solo("torso");
    assert_eq!(speakers[FRONT_LEFT].peak(), 0.0);
    let rear = &speakers[REAR_LEFT];
    // The speed is a half sine of 2.4 seconds, which passes 0.25 after 0.193.
    assert_times(&onsets(rear), &[3.193]);
    for (start, cents) in [(3.25, -200.0), (4.13, 200.0), (5.04, -200.0)] {
        let hertz = strongest(&rear.during(start..start + 0.14), 260..370);
        assert_near!(hertz, 310.0 * f64::exp2(cents / 1200.0), 2.0);
    }
    assert!(rear.during(5.21..5.3).peak() > 1.3 * rear.during(5.1..5.2).peak());
    assert_eq!(rear.during(6.5..29.0).peak(), 0.0);
}

#[test]
fn steps_come_sooner_louder_and_brighter_with_speed() {
    let front = &solo("legs")[FRONT_LEFT];
    let steps = onsets(front);
    // In 9 seconds at a speed of 1.8 t, strides of 1.5 + 0.72 t come to 13.8. The first foot is down at 0.4.
    assert_eq!(steps.len(), 14, "{steps:?}");
    assert!(steps[0] > 2.5 && steps[13] < 11.0);
    let gaps = steps.windows(2).map(|pair| pair[1] - pair[0]);
    assert!(gaps.is_sorted_by(|earlier, later| *later < earlier + 0.02));
    let [slow, fast] = [steps[0], steps[13]].map(|step| front.during(step..step + 0.2));
    let volume = |time: f64| 0.5 + 0.4 * 1.8 * (time - 2.0) / 16.0 + 0.2 * 1.8 / 10.0;
    assert_near!(
        decibels(fast.rms() / slow.rms()),
        2.0 * decibels(volume(steps[13]) / volume(steps[0])),
        0.7
    );
    assert!(brightness(&fast) > 1.2 * brightness(&slow));
}

#[test]
fn an_impact_is_on_the_side_that_was_struck_and_is_harder_at_speed() {
    let speakers = solo("hull");
    let during = |speaker: usize, start: f64| speakers[speaker].during(start..start + 0.1);
    assert_times(&onsets(&speakers[FRONT_LEFT])[..1], &[6.0]);
    let (scrape, crash) = (during(FRONT_LEFT, 6.0), during(FRONT_RIGHT, 11.0));
    assert!(scrape.rms() > 3.0 * during(FRONT_RIGHT, 6.0).rms());
    assert!(crash.rms() > 3.0 * during(FRONT_LEFT, 11.0).rms());
    // Speeds of 7.2 and 16.2 give velocities of 100 and 114.
    assert_near!(
        decibels(crash.rms() / scrape.rms()),
        2.0 * decibels(1.14),
        0.3
    );
    assert!(brightness(&crash) > 1.1 * brightness(&scrape));
}

#[test]
fn the_missile_comes_from_the_front_left_and_bursts_behind_on_the_right() {
    let speakers = solo("sky");
    let loudest = |seconds: Range<f64>| {
        let levels = speakers
            .iter()
            .map(|speaker| speaker.during(seconds.clone()).rms());
        levels
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap()
    };
    let (far, near, burst) = (
        loudest(12.5..13.0),
        loudest(16.0..16.5),
        loudest(17.52..17.7),
    );
    assert_eq!(loudest(0.0..12.0).1, 0.0);
    assert_eq!(
        [far.0, near.0, burst.0],
        [FRONT_LEFT, FRONT_LEFT, REAR_RIGHT]
    );
    assert!(near.1 > 8.0 * far.1 && burst.1 > 2.0 * near.1);
    // It closes at 148 units a second, which raises its whistle of 1,500 Hz by 223 cents.
    assert_near!(
        strongest(&speakers[FRONT_LEFT].during(14.0..14.4), 1450..1800),
        1706.0,
        25.0
    );
}

#[test]
fn the_cook_off_siren_whoops_in_one_corner_while_it_is_armed() {
    let speakers = solo("ammunition");
    let rear = &speakers[REAR_RIGHT];
    assert_times(&onsets(rear), &[25.0, 25.4, 25.8, 26.2, 26.6, 27.0]);
    let [low, high] =
        [25.02, 25.27].map(|start| strongest(&rear.during(start..start + 0.03), 500..1050));
    assert_near!(high / low, f64::exp2(0.25 / 0.3), 0.03);
    assert!(
        speakers[..REAR_RIGHT]
            .iter()
            .all(|speaker| speaker.peak() == 0.0)
    );
}

#[test]
fn each_step_of_the_zoom_blips() {
    assert_times(&onsets(&solo("panel")[FRONT_LEFT]), &[1.0, 1.35, 1.7]);
}
