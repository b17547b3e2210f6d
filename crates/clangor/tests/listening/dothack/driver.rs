//! The pure functions, and the driver's bytes.

use super::rig::*;
use crate::trials::WILD;

const STEP: Effect = Effect::new(5, 2, 60, 96, 256);
const AHEAD: [f32; 3] = [50.0, 0.0, 0.0];

#[test]
fn velocity_falls_in_a_line_and_only_a_one_shot_is_capped() {
    for (written, decay, distance, looped, once) in [
        (127, 256, 0.0, Some(127), Some(127)),
        (127, 256, 5000.0, Some(63), Some(63)),
        (127, 256, 5490.0, Some(1), Some(1)),
        (127, 256, 5495.0, None, None),
        (96, 256, 1000.0, Some(127), Some(96)),
        (96, 256, 5000.0, Some(48), Some(48)),
        (100, 64, 1000.0, Some(37), Some(37)),
    ] {
        assert_eq!(dothack::velocity(written, decay, distance), looped);
        let (mut driver, effect) = (driver(), Effect::new(0, 0, 60, written, decay));
        driver.play_at(effect, [distance, 0.0, 0.0]);
        assert_eq!(driver.messages().last().map(|note| note[5]), once);
        driver.start_loop(effect, [0.0, 0.0, distance]);
        assert_eq!(driver.messages().last().map(|note| note[5]), looped);
    }
    assert_eq!([256, 64].map(dothack::reach), [5500.0, 1375.0]);
}

#[test]
fn angles_and_pans_are_the_worked_ones() {
    for ([x, y], angle, pan, is_behind) in [
        ([50.0, 0.0], 0, 63, false),
        ([100.0, 50.0], 4836, 34, false),
        ([50.0, 50.0], 8191, 18, false),
        ([50.0, -50.0], 57_344, 107, false),
        ([-50.0, 50.0], 24_575, 18, true),
        ([-50.0, -50.0], 40_960, 107, true),
    ] {
        assert_eq!(camera().angle([x, y, 7.0]), angle);
        assert_eq!(
            (dothack::pan(angle), dothack::is_behind(angle)),
            (pan, is_behind)
        );
    }
    assert_eq!([16_384, 32_768, 49_152].map(dothack::pan), [0, 63, 126]);
    let edges = [16_384, 16_385, 49_151, 49_152];
    assert_eq!(edges.map(dothack::is_behind), [false, true, true, false]);
}

#[test]
fn the_first_person_camera_centres_what_lies_along_x() {
    let north = Camera::new([0.0; 3], [0.0, 9.0, 0.0]);
    assert_eq!(dothack::pan(north.angle(AHEAD)), 126);
    assert_eq!(north.first_person().angle(AHEAD), 0);
    let other = [50.0, 1.0, 0.0];
    assert_eq!(north.first_person().angle(other), north.angle(other));
}

#[test]
fn arithmetic_rounds_towards_zero() {
    // The root of 5 is nearer to the float above it.
    let (source, root) = ([1.0, 2.0, 0.0], 5_f32.sqrt());
    assert_eq!(camera().distance(source, Game::Mutation), root);
    assert_eq!(camera().distance(source, Game::Outbreak), root.next_down());
    // Rounded to the nearest, 5,500 less this would still be 5,500, and give 11.
    assert_eq!(dothack::velocity(2, 256, 0.0), Some(11));
    assert_eq!(dothack::velocity(2, 256, 1e-20), Some(10));
}

#[test]
fn each_call_sends_its_bytes() {
    assert_eq!(Effect::from_bytes([5, 0, 2, 60, 96, 127, 0, 1]), STEP);
    let mut driver = Driver::new(Game::Infection);
    driver.play_at(STEP, [1e6; 3]);
    assert_eq!(
        sent(&mut driver),
        "C2 05 F9 01 02 3F 00 FD 10 02 3C 00 60 00"
    );
    driver.play(STEP);
    assert_eq!(sent(&mut driver), "C2 05 92 3C 60");

    driver.set_camera(Some(camera()));
    driver.start_loop(STEP, AHEAD);
    assert_eq!(
        sent(&mut driver),
        "C2 05 F9 01 02 3F 00 FD 10 02 3C 00 7F 00"
    );
    driver.start_loop(STEP, [-50.0, 50.0, 0.0]);
    let behind = "C2 05 F9 01 02 12 00 F9 02 02 78 3F FD 10 02 3C 01 7F 00";
    assert_eq!(sent(&mut driver), behind);
    driver.stop_loop(1);
    assert_eq!(sent(&mut driver), "FD 10 02 3C 01 00 00");
}

#[test]
fn only_infection_sends_a_negative_program() {
    let effect = Effect::new(-1, 0, 60, 96, 256);
    let mut driver = Driver::new(Game::Infection);
    driver.play(effect);
    assert_eq!(sent(&mut driver), "C0 7F 90 3C 60");
    let mut driver = Driver::new(Game::Mutation);
    driver.play(effect);
    driver.play_at(effect, AHEAD);
    assert_eq!(
        (driver.start_loop(effect, AHEAD), &*sent(&mut driver)),
        (None, "")
    );
}

#[test]
fn a_loop_takes_the_lowest_of_eight_slots_and_steals_none() {
    let mut driver = driver();
    assert_eq!(driver.start_loop(STEP, [6000.0, 0.0, 0.0]), None);
    for slot in 0..8 {
        assert_eq!(driver.start_loop(STEP, AHEAD), Some(slot));
    }
    sent(&mut driver);
    driver.start_hum();
    assert_eq!(
        (driver.start_loop(STEP, AHEAD), &*sent(&mut driver)),
        (None, "")
    );
    driver.stop_loop(6);
    driver.stop_loop(3);
    assert_eq!(driver.start_loop(STEP, AHEAD), Some(3));
    driver.load_area();
    assert_eq!(driver.start_loop(STEP, AHEAD), Some(0));
}

#[test]
fn wild_arguments_make_only_well_formed_messages() {
    let numbers = [&WILD[..], &[1e-42, 1e20]].concat();
    let wild = |random: &mut Random| numbers[random.below(numbers.len())];
    let (mut port, mut random) = (Port::new(&[(0, flat()), (31, flat())]), Random(8));
    for _ in 0..3000 {
        let [eye, view_point, source] = [0; 3].map(|_| [0; 3].map(|_| wild(&mut random)));
        let effect = Effect::from_bytes([0; 8].map(|_| random.below(256) as u8));
        port.driver.set_camera(Some(Camera::new(eye, view_point)));
        port.driver.play(effect);
        port.driver.play_at(effect, source);
        port.driver.start_loop(effect, source);
        port.driver.stop_loop(random.below(256) as u8);
        port.driver.start_hum();
        port.driver.update_hum(source, wild(&mut random));
        port.send(&[]).rig.run(0.002).audio.update();
        let mut events = std::iter::from_fn(|| port.rig.audio.next_event());
        assert!(events.all(|event| !matches!(event, Event::Ignored(_))));
    }
    assert!(port.rig.output.iter().all(|sample| sample.is_finite()));
    assert!((0..=u16::MAX).all(|angle| dothack::pan(angle) <= 126));
    assert_eq!(dothack::velocity(127, 256, f32::NAN), None);
    assert_eq!(dothack::hum_volume(0.0, f32::NAN), 0);
}
