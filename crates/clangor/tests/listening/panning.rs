use std::f64::consts::FRAC_PI_4;

use clangor::Axes;

use crate::rig::*;

#[test]
fn a_3d_sound_has_constant_power_all_round_the_listener() {
    for degrees in (0..360).step_by(15) {
        let (side, ahead) = f64::from(degrees).to_radians().sin_cos();
        let measured = gains("MinDistance(9); Pan(1);", |play| {
            play.at([5.0 * side as f32, 0.0, -5.0 * ahead as f32])
        });
        let angle = (1.0 + side) * FRAC_PI_4;
        assert_gains(measured, [angle.cos(), angle.sin()]);
    }
    assert_gains(gains("", |play| play.at([0.0, 1.0, 0.0])), [CENTRE; 2]);
}

#[test]
fn a_2d_pan_is_a_balance_to_which_the_plays_own_adds() {
    assert_gains(gains("Pan(0.25);", |play| play), [0.75, 1.0]);
    assert_gains(gains("Pan(-1);", |play| play), [1.0, 0.0]);
    assert_gains(gains("Pan(0.25);", |play| play.pan(-0.75)), [1.0, 0.5]);
}

#[test]
fn gains_multiply_and_may_exceed_one() {
    assert_gains(gains("Gain(0.5);", |play| play.gain(0.5)), [0.25; 2]);
    assert_gains(gains("Gain(3);", |play| play), [3.0; 2]);
}

#[test]
fn a_source_on_the_right_is_louder_there_at_any_distance_in_any_axes() {
    // For each: right, up and forward, and the sign of a quarter turn to the right about up.
    let (x, y, z) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0f32]);
    let conventions = [
        (Axes::Y_UP_RIGHT_HANDED, x, y, [0.0, 0.0, -1.0], -1.0),
        (Axes::Y_UP_LEFT_HANDED, x, y, z, 1.0),
        (Axes::Z_UP_RIGHT_HANDED, x, z, y, -1.0),
        (Axes::Z_UP_LEFT_HANDED, y, z, x, 1.0),
    ];
    let bank = bank(&sound("it", "flat", ""));
    for (axes, right, up, forward, turn) in conventions {
        for distance in [0.001, 0.05, 0.5, 2.0, 90.0] {
            let hear = |direction: [f32; 3], face: &dyn Fn(&mut Engine)| {
                let mut rig = Rig::with(bank.clone(), Settings::default().axes(axes));
                face(&mut rig.audio);
                rig.audio
                    .play_at(direction.map(|part| part * distance), "it");
                rig.run(0.01).mix().gains_at(0.0)
            };
            let [far, near] = hear(right, &|_| {});
            assert!(near > far, "{axes:?} at {distance}");
            // After a quarter turn to the right, what was ahead is on the left.
            let [x, y, z] = up.map(|part| part * turn);
            assert_gains(
                hear(forward, &|audio| {
                    audio.listen_from([0.0; 3], [x, y, z, 1.0])
                }),
                [near, far],
            );
            assert_gains(
                hear(forward, &|audio| audio.listen_along([0.0; 3], right, up)),
                [near, far],
            );
        }
    }
}

fn stereo(left: f64, right: f64) -> Vec<u8> {
    float_wav(&[
        &Signal::tone(44_100, 400.0, left, 0.2),
        &Signal::tone(44_100, 700.0, right, 0.2),
    ])
}

#[test]
fn a_left_only_file_started_on_any_frame_leaves_the_right_silent() {
    let mut rig = Rig::playing(stereo(0.001, 0.0), "", Settings::default());
    for frame in 0..256 {
        rig.audio.at(f64::from(frame) / 48_000.0).play("it");
    }
    let mix = rig.run(0.3).mix();
    assert!(mix.left.peak() > 0.01);
    assert_eq!(mix.right.peak(), 0.0);
}

#[test]
fn a_stereo_sample_keeps_its_sides_in_2d_and_becomes_a_point_in_3d() {
    let levels = |play: Play| {
        let mut rig = Rig::playing(stereo(0.4, 0.2), "", Settings::default());
        rig.audio.play(play);
        let mix = rig.run(0.2).mix();
        [mix.left, mix.right]
            .map(|side| [400.0, 700.0].map(|hertz| side.during(0.0..0.19).level_of(hertz)))
    };
    let [left, right] = levels(Play::new("it").pan(0.5));
    assert_gains(left, [0.2, 0.0]);
    assert_gains(right, [0.0, 0.2]);
    let [left, right] = levels(Play::new("it").at([1.0, 0.0, 0.0]));
    assert_gains(left, [0.0, 0.0]);
    assert_gains(right, [0.2, 0.1]);
}
