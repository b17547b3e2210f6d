use crate::rig::*;

/// The level of a sound this far straight ahead.
fn level(properties: &str, distance: f64) -> f64 {
    gains(properties, |play| play.at([0.0, 0.0, -distance as f32]))[0] / CENTRE
}

#[test]
fn level_follows_the_roll_off_formula() {
    for k in [-0.9, 0.0, 1.0, 3.5, 60.0] {
        let properties = format!("MinDistance(5); MaxDistance(400); RollOff({k});");
        for distance in [0.0, 3.0, 5.0, 6.0, 50.0, 200.0, 399.0] {
            let (e, r) = (f64::max(distance - 5.0, 0.0), 395.0);
            assert_near!(
                level(&properties, distance),
                (r - e) / (r + k * e),
                1e-4,
                "k {k} at {distance}"
            );
        }
    }
}

#[test]
fn by_default_level_falls_in_a_line_from_1_to_100() {
    assert_near!(level("", 1.0), 1.0, 1e-5);
    assert_near!(level("", 50.5), 0.5, 1e-5);
    assert_eq!(level("", 100.0), 0.0);
}

#[test]
fn mute_distance_cuts_the_curve_short_and_defaults_to_max_distance() {
    let muted = "MinDistance(0); MuteDistance(50); MaxDistance(200);";
    assert_near!(level(muted, 49.0), 0.755, 1e-5);
    assert_eq!(level(muted, 50.0), 0.0);
    assert_near!(
        level("MinDistance(0); MaxDistance(200);", 150.0),
        0.25,
        1e-5
    );
}

#[test]
fn roll_in_shapes_the_rise_inside_roll_in_distance() {
    for k in [-0.99, 0.0, 5.0] {
        let properties = format!("RollIn({k}); RollInDistance(40); MinDistance(50); RollOff(2);");
        for d in [0.0, 4.0, 20.0, 39.0] {
            assert_near!(
                level(&properties, d),
                d / (40.0 + k * (40.0 - d)),
                1e-4,
                "k {k} at {d}"
            );
        }
        assert_near!(level(&properties, 45.0), 1.0, 1e-5);
    }
}

#[test]
fn mode_3d_decides_whether_a_place_matters() {
    let far_right = |play: Play<'static>| play.at([50.5, 0.0, 0.0]);
    assert_gains(gains("", far_right), [0.0, 0.5]);
    assert_gains(gains("Mode3D(0);", far_right), [1.0, 1.0]);
    assert_gains(gains("", |play| play), [1.0, 1.0]);
    assert_gains(gains("Mode3D(1);", |play| play), [CENTRE, CENTRE]);
}

#[test]
fn distance_is_from_the_listener_and_in_the_games_unit() {
    let mut rig = Rig::with(
        bank(&sound("it", "flat", "")),
        Settings::default().unit(0.01),
    );
    rig.audio
        .listen_from([700.0, 300.0, 1000.0], [0.0, 0.0, 0.0, 1.0]);
    rig.audio.play_at([700.0, 300.0, -4050.0], "it");
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [0.5 * CENTRE; 2]);
}

#[test]
fn no_law_gets_louder_again_far_away() {
    let curves = [
        "RollOff(-0.99);",
        "RollOff(8);",
        "MuteDistance(900);",
        "MinDistance(100);",
    ];
    for (law, curve) in ["modern", "asheron"]
        .into_iter()
        .flat_map(|law| curves.map(|curve| (law, curve)))
    {
        let mut rig =
            Rig::new(&(sound("it", "flat", curve) + &profile(&format!("Law(\"{law}\");"))));
        for step in 0..100 {
            rig.audio.stop(Target::ALL);
            rig.audio.play_at([0.0, 0.0, -1.1f32.powi(step)], "it");
            rig.run(0.016);
        }
        let mix = rig.mix();
        let levels: Vec<f64> = (0..100)
            .map(|step| mix.left.at(0.016 * f64::from(step) + 0.01))
            .collect();
        assert!(
            levels.is_sorted_by(|near, far| near >= far),
            "{law} {curve}: {levels:?}"
        );
        assert!(levels[0] > 0.1 && levels[99] == 0.0);
    }
}

#[test]
fn a_one_shot_out_of_range_is_refused_but_a_loop_waits() {
    let mut rig = Rig::new(&(sound("shot", "flat", "") + &sound("hum", "flat", "Looping(1);")));
    let far = rig.audio.emitter([0.0, 0.0, -500.0]);
    let (shot, hum) = (
        rig.audio.play_on(far, "shot"),
        rig.audio.play_on(far, "hum"),
    );
    rig.run(0.1);
    assert_eq!(rig.audio.status(hum), Status::Virtual);
    rig.audio.teleport(far, [0.0, 0.0, -1.0]);
    let events = rig.run(0.1).events();
    assert_eq!(
        outcomes(&events, shot),
        [Outcome::Refused(Reason::OutOfRange)]
    );
    assert_eq!(
        outcomes(&events, hum),
        [
            Outcome::Started,
            Outcome::Virtual(Reason::OutOfRange),
            Outcome::Audible
        ]
    );
    assert_gains(rig.mix().gains_at(0.05), [0.0; 2]);
    assert_gains(rig.mix().gains_at(0.15), [CENTRE; 2]);
}
