use clangor_testkit::Spectrum;

use super::*;

/// A looping tone of 400 Hz, at full level within 100 m and with no doppler, that follows `path` for a second.
fn flight(path: impl Fn(f32) -> [f32; 3]) -> Mix {
    let text = sound(
        "it",
        "a",
        "Looping(1); MinDistance(100); MaxDistance(200); ModeDoppler(0);",
    );
    let mut rig = Rig::with(bank(&text), binaural());
    let emitter = rig.audio.emitter(path(0.0));
    rig.audio.play_on(emitter, "it");
    rig.game(1.0, |audio, time| audio.move_to(emitter, path(time as f32)));
    rig.mix()
}

/// The decibels, below the tone, of the worst sample that is left when the tone is filtered out. A click or a step in
/// gain is wide in frequency, so it comes through.
fn roughness(mix: &Mix) -> f64 {
    let turn = 2.0 * (std::f64::consts::TAU * 400.0 / f64::from(RATE)).cos();
    let ears = [&mix.left, &mix.right].map(|ear| {
        let ear = ear.during(0.05..0.99);
        assert!(ear.rms() > LEVEL / 5.0);
        let rest =
            |it: &[f32]| (f64::from(it[0]) - turn * f64::from(it[1]) + f64::from(it[2])).abs();
        ear.samples.windows(3).map(rest).fold(0.0, f64::max)
    });
    let roughness = decibels(ears[0].max(ears[1]) / LEVEL);
    println!("roughness {roughness:.1} dB");
    roughness
}

#[test]
fn a_fast_fly_by_has_no_click_and_no_zipper() {
    let mix = flight(|time| [100.0 * (time - 0.5), 0.5, -1.0]);
    assert!(roughness(&mix) < -55.0);
    assert!(mix.left.during(0.1..0.4).rms() > 1.2 * mix.right.during(0.1..0.4).rms());
    assert!(mix.right.during(0.6..0.9).rms() > 1.2 * mix.left.during(0.6..0.9).rms());
    let spectrum = Spectrum::of(&[mix.left.during(0.4..0.6), mix.right.during(0.4..0.6)]);
    let splatter = 10.0 * (spectrum.power(1500.0..24_000.0) / spectrum.power(0.0..1500.0)).log10();
    println!("splatter {splatter:.1} dB");
    assert!(splatter < -65.0);
}

#[test]
fn an_orbit_over_both_poles_is_smooth() {
    assert!(roughness(&flight(|time| towards(500.0 * time, 720.0 * time))) < -55.0);
}

#[test]
fn a_sound_can_pass_through_the_head_or_jump_across_it_without_a_click() {
    assert!(roughness(&flight(|time| [time - 0.5, 0.0, 0.0])) < -55.0);
    assert!(roughness(&flight(|time| [(time - 0.5).signum(), 0.0, 0.0])) < -50.0);
}

#[test]
fn a_sound_that_trembles_at_the_listener_stays_in_the_middle() {
    let mix = flight(|time| towards(9000.0 * time, 0.0).map(|part| part * 1e-4));
    assert!(roughness(&mix) < -80.0);
    assert!(mix.left.distance_from(&mix.right) < 0.01 * LEVEL);

    let still = flight(|_| [0.0; 3]);
    assert_eq!(still.left.samples, still.right.samples);
    assert_near!(
        decibels(still.left.level_of(400.0) / (LEVEL * CENTRE)),
        0.0,
        4.0
    );
}

#[test]
fn turning_the_head_is_the_same_as_moving_the_sound() {
    let heard = |place, forward, up| {
        let mut rig = Rig::playing(float_wav(&[&noise(RATE, 2000, 0)]), "", binaural());
        rig.audio.listen_along([0.0; 3], forward, up);
        rig.audio.play_at(place, "it");
        rig.run(0.05).mix()
    };
    let moved = heard([0.6, 0.0, -0.8], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]);
    // Lying face up, with the top of the head to the rear.
    let turned = heard([0.6, 0.8, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    assert!(moved.right.rms() > 2.0 * moved.left.rms());
    assert!(moved.left.distance_from(&turned.left) < 1e-5);
    assert!(moved.right.distance_from(&turned.right) < 1e-5);
}
