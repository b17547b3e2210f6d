use clangor::{Engine, Settings};
use clangor_testkit::{Signal, assert_near};

use crate::audio::{Audio, common_bank};
use crate::game::{FRAMES_A_SECOND, SECONDS, World};
use crate::recordings::{FAST_HERTZ, METAL_HERTZ, MOTOR_HERTZ, SLOW_HERTZ};

/// The left side of the whole game, with one bus solo, and the time of each subtitle.
fn play(solo: &str) -> (Signal, Vec<f64>) {
    let (engine, mut renderer) =
        Engine::offline(common_bank().unwrap(), Settings::default()).unwrap();
    let mut world = World::new();
    let mut audio = Audio::new(engine, &world).unwrap();
    assert!(audio.engine.diagnostics().is_empty());
    audio.engine.solo_bus(solo, true);
    let (mut output, mut subtitles) = (vec![0.0; 96_000 * SECONDS as usize], Vec::new());
    for (frame, buffer) in (0..).zip(output.chunks_mut(96_000 / FRAMES_A_SECOND as usize)) {
        let happenings = world.advance(frame);
        let subtitle = audio
            .update(&world, &happenings, 1.0 / f64::from(FRAMES_A_SECOND))
            .unwrap();
        subtitles.extend(subtitle.map(|_| f64::from(frame) / f64::from(FRAMES_A_SECOND)));
        renderer.render(buffer);
    }
    (Signal::split(48_000, 2, &output).remove(0), subtitles)
}

#[test]
fn the_music_ducks_changes_on_the_bar_follows_the_menu_and_goes_with_its_level() {
    let (music, subtitles) = play("music");
    let drone = |from: f64, hertz: f32| {
        music.during(from..from + 0.5).level_of(hertz.into()) / (0.25 * 0.5)
    };
    for (from, slow, fast) in [
        (1.0, 1.0, 0.0),
        (3.2, 0.3, 0.0),
        (9.4, 1.0, 0.0),
        (10.5, 0.0, 1.0),
        (19.0, 0.0, 0.25),
    ] {
        assert_near!(drone(from, SLOW_HERTZ), slow, 0.02, "from {from} s");
        assert_near!(drone(from, FAST_HERTZ), fast, 0.02, "from {from} s");
    }
    let top_note = |from: f64| {
        music
            .during(from..from + 0.5)
            .level_of((4.0 * FAST_HERTZ).into())
    };
    assert!(top_note(16.5) < 0.3 * top_note(14.5));
    assert_eq!(music.during(21.2..22.0).peak(), 0.0);

    // The second line was asked for at 2.2 s, and waits for the first.
    assert_eq!(subtitles.len(), 2);
    assert_near!(subtitles[0], 2.0, 0.04);
    assert_near!(subtitles[1], 3.0, 0.04);
}

#[test]
fn the_world_has_its_surfaces_its_rooms_and_its_truck_and_stops_for_the_menu() {
    let (world, _) = play("world");
    let ring = |from: f64| {
        let near = (-4..=4).map(|step| f64::from(METAL_HERTZ) + 10.0 * f64::from(step));
        near.map(|hertz| world.during(from..from + 0.1).level_of(hertz))
            .fold(0.0, f64::max)
    };
    assert!(ring(6.0) > 10.0 * ring(1.0), "{} {}", ring(6.0), ring(1.0));

    // A shot's tail, above the truck and clear of steps and of its shell.
    let tail = |shot: f64| {
        let later = world.during(shot + 0.65..shot + 0.78);
        (0..20)
            .map(|step| later.level_of(4000.0 + 100.0 * f64::from(step)))
            .sum::<f64>()
    };
    assert!(
        tail(7.2) > 20.0 * tail(13.7),
        "{} {}",
        tail(7.2),
        tail(13.7)
    );

    // At rest, and then at half its top speed, as it and the player part at nearly 7 m/s.
    let motor = |from: f64, ratio: f64| {
        world
            .during(from..from + 1.0)
            .level_of(ratio * f64::from(MOTOR_HERTZ))
    };
    let driving = 1.5 * (343.0 - 2.0) / (343.0 + 5.0);
    assert!(
        motor(0.5, 1.0) > 20.0 * motor(0.5, driving)
            && motor(8.5, driving) > 10.0 * motor(8.5, 1.0)
    );

    assert!(world.during(17.5..18.0).peak() < 1e-6 && world.during(15.0..16.0).peak() > 1e-4);
}
