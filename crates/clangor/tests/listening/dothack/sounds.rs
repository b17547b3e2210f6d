//! Ordinary sounds under the profile.

use super::plain;
use super::rig::*;

fn facing_x(text: &str, settings: Settings) -> Rig {
    let mut rig = project(text, &[(0, flat().own(6, 100))], settings);
    rig.audio.listen_along([0.0; 3], [1.0, 0.0, 0.0], UP);
    rig
}

fn placed(properties: &str, position: [f32; 3]) -> [i32; 2] {
    let mut rig = facing_x(&sound("it", "flat", properties), settings());
    rig.audio.play_at(position, "it");
    volumes(&mut rig)
}

#[test]
fn direction_lowers_the_far_side() {
    for ([x, y], sides) in [
        ([50.0, 0.0], [128, 125]),
        ([100.0, 50.0], [128, 67]),
        ([50.0, 50.0], [128, 34]),
        ([50.0, -50.0], [40, 128]),
        ([-50.0, 50.0], [128, 34]),
        ([-50.0, -50.0], [40, 128]),
        ([0.0, 0.0], [128, 125]),
    ] {
        assert_eq!(placed("", [x, y, 0.0]), sides.map(|side| side * FULL / 128));
    }
}

#[test]
fn gain_is_the_velocity_and_only_a_one_shot_is_held_to_it() {
    let near = [1000.0, 0.0, 0.0];
    assert_eq!(placed("Gain(0.756);", near), [12_002, 11_720]);
    assert_eq!(placed("Gain(0.756); Looping(1);", near)[0], FULL);
    let short = r#"Gain(0.787); Constant("Decay", 64);"#;
    assert_eq!(placed(short, near), plain::volumes(37, 127, 63));
}

#[test]
fn a_sound_with_no_place_is_in_the_middle_and_mono_has_no_pan() {
    let mut rig = facing_x(&sound("it", "flat", ""), settings());
    rig.audio.play("it");
    assert_eq!(volumes(&mut rig), [FULL; 2]);
    let mut rig = facing_x(&sound("it", "flat", ""), settings().layout(Layout::Mono));
    rig.audio.play_at([0.0, 50.0, 0.0], "it");
    assert_eq!(volumes(&mut rig), [FULL; 2]);
}

#[test]
fn a_placed_sound_keeps_its_place_but_follows_the_sliders() {
    let mut rig = facing_x(&sound("it", "flat", "Looping(1);"), settings());
    let emitter = rig.audio.emitter([50.0, 50.0, 0.0]);
    let playing = rig.audio.play_on(emitter, "it");
    let first = volumes(&mut rig);
    rig.audio.move_to(emitter, [0.0, -9000.0, 0.0]);
    rig.audio.listen_along([70.0; 3], [-1.0, 0.0, 0.0], UP);
    assert_eq!((first, volumes(&mut rig)), ([FULL, 4217], first));
    rig.audio.set_gain(playing, 0.5);
    rig.audio.set_bus_gain("Root", 0.5);
    assert_eq!(volumes(&mut rig), [FULL / 4, 4217 / 4]);
}

#[test]
fn a_loop_out_of_reach_or_after_the_eighth_is_refused() {
    let mut rig = facing_x(&sound("it", "flat", "Looping(1);"), settings());
    let far = rig.audio.play_at([5495.0, 0.0, 0.0], "it");
    let loops = [0; 9].map(|_| rig.audio.play_at([5000.0, 0.0, 0.0], "it"));
    let one = plain::volumes(63, 127, 63)[0];
    assert!((volumes(&mut rig)[0] - 8 * one).abs() <= 2);
    let events = rig.events();
    assert_eq!(
        outcomes(&events, far),
        [Outcome::Refused(Reason::OutOfRange)]
    );
    assert_eq!(
        outcomes(&events, loops[8]),
        [Outcome::Refused(Reason::LoopLimit)]
    );
    rig.audio.stop(loops[2]);
    rig.audio.play_at([5000.0, 0.0, 0.0], "it");
    assert!((volumes(&mut rig)[0] - 8 * one).abs() <= 2);
}

#[test]
fn a_patch_plays_a_program_of_a_ps2_bank() {
    let mut rig = facing_x(r#"Sound() { Name("it"); Patch("se", 0, 0); }"#, settings());
    let playing = rig.audio.play_at([50.0, 50.0, 0.0], "it");
    assert_eq!(
        volumes(&mut rig),
        [FULL, 4217].map(|it| (it * 100 + 40) / 127)
    );
    rig.audio.stop(playing);
    assert_eq!(
        (volumes(&mut rig), rig.audio.status(playing)),
        ([0, 0], Status::Ended)
    );
}

#[test]
fn a_wild_position_affects_only_its_own_sound() {
    let mut rig = facing_x(&sound("it", "flat", ""), settings());
    for wild in [f32::NAN, f32::INFINITY, f32::MAX, 1e14] {
        rig.audio.play_at([wild, -wild, 0.0], "it");
    }
    rig.audio.play("it");
    assert_eq!(volumes(&mut rig), [FULL; 2]);
}

#[test]
fn the_documented_config_plays() {
    let page = include_str!("../../../../../docs/dothack.md");
    let blocks = page.split("```snd\n").skip(1);
    let text = String::from_iter(blocks.map(|block| block.split("```").next().unwrap()));
    let [hd, bd] = files(&[(5, flat()), (31, flat())]);
    let loader = Bank::loader().file("game.snd", text).file("se.hd", hd);
    let bank = loader.file("se.bd", bd).load().unwrap();
    let mut rig = Rig::with(bank, settings().profile("dothack"));
    assert!(
        rig.audio.diagnostics().is_empty(),
        "{:?}",
        rig.audio.diagnostics()
    );

    let (port, mut driver) = (rig.audio.play("effects"), driver());
    driver.play_at(Effect::new(5, 2, 60, 96, 256), [50.0, 0.0, 0.0]);
    driver.messages().for_each(|it| rig.audio.midi(port, &it));
    // The Gaussian passes a little less than all of a constant.
    assert_near!(f64::from(volumes(&mut rig)[0]) / 12_002.0, 0.998, 0.003);
    rig.audio.stop(port);
    let traveller = rig.audio.emitter([0.0, 6500.0, 0.0]);
    rig.audio.play_on(traveller, Play::new("hum").gain(0.5));
    let expected = f64::from(plain::volumes(127, 32, 63)[0]);
    assert_near!(f64::from(volumes(&mut rig)[0]) / expected, 0.998, 0.003);
}
