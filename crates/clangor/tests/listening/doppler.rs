use crate::rig::*;

const FAR: &str = "Looping(1); MinDistance(5000); MaxDistance(9000);";

/// The mix of a 1 kHz tone that starts 600 ahead, as it and the listener move forward at these speeds.
fn travel(text: &str, source: f64, listener: f64, play: Play) -> Signal {
    let mut rig = Rig::new(text);
    let emitter = rig.audio.emitter([0.0, 0.0, -600.0]);
    rig.audio.play_on(emitter, play);
    rig.game(0.6, |audio, time| {
        audio.move_to(emitter, [0.0, 0.0, (-600.0 - source * time) as f32]);
        audio.listen_from([0.0, 0.0, (-listener * time) as f32], [0.0, 0.0, 0.0, 1.0]);
    });
    rig.mix().left.during(0.15..0.55)
}

fn pitch(source: f64, listener: f64) -> f64 {
    travel(&sound("it", "tone", FAR), source, listener, "it".into()).frequency() / 1000.0
}

#[test]
fn the_shift_is_physical_for_source_and_listener() {
    for (source, listener) in [
        (-40.0, 0.0),
        (40.0, 0.0),
        (0.0, 40.0),
        (0.0, -40.0),
        (-120.0, 25.0),
    ] {
        assert_near!(
            pitch(source, listener),
            (343.0 + listener) / (343.0 + source),
            1e-4
        );
    }
}

#[test]
fn equal_velocities_give_no_shift_at_any_speed() {
    for speed in [30.0, -150.0, 900.0] {
        assert_near!(pitch(speed, speed), 1.0, 1e-4);
    }
}

#[test]
fn pitch_stays_bounded_past_the_speed_of_sound() {
    for speed in [343.0, 900.0] {
        assert_near!(pitch(-speed, 0.0), 2.0, 1e-3);
        assert_near!(pitch(speed, 0.0), 2.0 / 3.0, 1e-3);
    }
}

#[test]
fn authored_game_and_doppler_pitch_multiply() {
    let text = sound("it", "tone", &format!("{FAR} Pitch(0.8);"));
    let hertz = travel(&text, -40.0, 0.0, Play::new("it").pitch(1.5)).frequency();
    assert_near!(hertz, 1000.0 * 0.8 * 1.5 * 343.0 / 303.0, 0.1);
}

#[test]
fn mode_doppler_turns_it_off_and_the_profile_sets_the_speed_of_sound() {
    let off = sound("it", "tone", &format!("{FAR} ModeDoppler(0);"));
    assert_near!(
        travel(&off, -40.0, 0.0, "it".into()).frequency(),
        1000.0,
        0.01
    );
    let slow = sound("it", "tone", FAR) + &profile("SpeedOfSound(200);");
    assert_near!(
        travel(&slow, -40.0, 0.0, "it".into()).frequency(),
        1250.0,
        0.1
    );
}

#[test]
fn a_given_velocity_holds_until_it_is_derived_again() {
    let mut rig = Rig::new(&sound("it", "tone", FAR));
    let emitter = rig.audio.emitter([30.0, 0.0, -40.0]);
    rig.audio.set_velocity(emitter, [0.0, 0.0, 50.0]);
    rig.audio.play_on(emitter, "it");
    rig.game(0.3, |_, _| {}).audio.derive_velocity(emitter);
    let mix = rig.game(0.3, |_, _| {}).mix();
    // Only the part along the line between them counts: four fifths.
    assert_near!(
        mix.left.during(0.0..0.29).frequency(),
        1000.0 * 343.0 / 303.0,
        0.1
    );
    assert_near!(mix.left.during(0.35..0.59).frequency(), 1000.0, 0.01);
}

#[test]
fn a_teleport_makes_no_doppler_whether_or_not_it_is_declared() {
    for jump in [Engine::teleport, Engine::move_to] as [fn(&mut Engine, _, [f32; 3]); 2] {
        let mut rig = Rig::new(&sound("it", "tone", FAR));
        let emitter = rig.audio.emitter([0.0, 0.0, -600.0]);
        rig.audio.play_on(emitter, "it");
        for z in [-600.0, -100.0, -900.0] {
            jump(&mut rig.audio, emitter, [0.0, 0.0, z]);
            rig.game(if z == -100.0 { 0.1 } else { 0.5 }, |_, _| {});
        }
        assert!(rig.mix().left.thd_n(1000.0) < -100.0);
    }
}

#[test]
fn an_emitter_that_moves_less_often_than_the_game_updates_has_a_steady_pitch_and_then_stops() {
    let mut rig = Rig::new(&sound("it", "tone", FAR));
    let emitter = rig.audio.emitter([0.0, 0.0, -600.0]);
    rig.audio.play_on(emitter, "it");
    rig.game(2.0, |audio, time| {
        let tenths = (time.min(1.0) * 10.0 + 1e-6).floor();
        audio.move_to(emitter, [0.0, 0.0, (4.0 * tenths - 600.0) as f32]);
    });
    let mix = rig.mix();
    for step in 0..20 {
        let start = 0.3 + 0.03 * f64::from(step);
        assert_near!(
            mix.left.during(start..start + 0.03).frequency(),
            1000.0 * 343.0 / 303.0,
            0.2
        );
    }
    assert_near!(mix.left.during(1.5..1.9).frequency(), 1000.0, 0.01);
}

#[test]
fn the_games_own_frame_lengths_keep_pitch_steady_however_audio_is_taken() {
    let mut rig = Rig::new(&sound("it", "tone", FAR));
    let emitter = rig.audio.emitter([0.0, 0.0, -600.0]);
    rig.audio.play_on(emitter, "it");
    let mut time = 0.0;
    for _ in 0..20 {
        for seconds in [0.004, 0.031, 0.015] {
            time += seconds;
            rig.audio
                .move_to(emitter, [0.0, 0.0, (40.0 * time - 600.0) as f32]);
            rig.audio.update_after(seconds);
        }
        rig.render(0.05);
    }
    for start in [0.3, 0.41, 0.52, 0.63] {
        assert_near!(
            rig.mix().left.during(start..start + 0.02).frequency(),
            1000.0 * 343.0 / 303.0,
            0.5
        );
    }
}
