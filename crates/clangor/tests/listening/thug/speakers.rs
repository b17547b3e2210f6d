//! Which speakers play a sound.

use clangor::Layout::{self, Mono, Quad, Stereo, Surround50, Surround51, Surround71};

use super::vectors::BEARINGS;
use super::*;

/// The Xbox rounds towards full level by up to a hundredth of a decibel.
const ROUNDING: f64 = 0.0012;

/// A sound that is a hair from the camera and, on the Xbox, at full level.
fn placed(profile: &str, layout: Layout, properties: &str, degrees: f32) -> Vec<f64> {
    let project = sound(
        "it",
        "flat",
        &format!("Gain(2); MaxDistance(1000000); {properties}"),
    );
    hear(profile, layout, &project, it().at(towards(degrees, 1.0)))
}

#[test]
fn the_pc_spreads_two_channels_over_five() {
    for profile in ["thug", "thug-remastered"] {
        let heard = hear(
            profile,
            Surround50,
            &sound("it", "flat", ""),
            it().at(ahead(510.0)),
        );
        assert_all_near(
            &heard,
            &[0.105469, 0.105469, 0.105469, 0.052734, 0.052734],
            1e-5,
        );
    }
    let (left, right) = (0.4375 / 2.0, 0.9375 / 2.0);
    let (centre, rears) = ((left + right) / 2.0, [left / 2.0, right / 2.0]);
    for (layout, expected) in [
        (Mono, vec![centre]),
        (Stereo, vec![left, right]),
        (Quad, vec![left, right, rears[0], rears[1]]),
        (Surround50, vec![left, right, centre, rears[0], rears[1]]),
        (
            Surround51,
            vec![left, right, centre, 0.0, rears[0], rears[1]],
        ),
    ] {
        assert_all_near(&placed("thug", layout, "", 30.0), &expected, 1e-5);
        assert_all_near(&placed("thug", layout, "", 150.0), &expected, 1e-5);
    }
}

#[test]
fn stereo_music_streams_and_effects_are_spread_too() {
    let songs = r#"Playlist() { Name("it"); TrackList() { Track("pair"); } }"#;
    for (profile, project, gain) in [
        ("thug", songs.to_owned(), 1.0),
        ("thug-remastered", songs.to_owned(), 1.0),
        ("thug-xbox", songs.to_owned(), 1.0),
        ("thug", stream("it", "pair", ""), 0.5),
        ("thug", sound("it", "pair", ""), EFFECT),
    ] {
        let expected = [1.0, 0.4, 0.7, 0.5, 0.2].map(|share| share * gain);
        assert_all_near(&hear(profile, Surround50, &project, it()), &expected, 1e-5);
    }
    let panned = hear("thug", Surround50, &sound("it", "flat", ""), it().pan(0.5));
    assert_all_near(
        &panned,
        &[0.5, 1.0, 0.75, 0.25, 0.5].map(|share| share * EFFECT),
        1e-5,
    );
}

#[test]
fn the_xbox_shares_a_sound_between_five_speakers() {
    for profile in ["thug-xbox", "thug-xbox-remastered"] {
        for (degrees, percentages) in BEARINGS {
            let heard = placed(profile, Surround50, "", degrees);
            assert_all_near(&heard, &percentages.map(|it| it / 100.0), ROUNDING);
        }
    }
}

#[test]
fn direction_is_from_the_camera_and_height_narrows_only_the_pcs_pan() {
    let heard = |profile| {
        let mut rig = under(
            profile,
            Surround50,
            &sound("it", "flat", "Gain(2); MaxDistance(1000000);"),
        );
        rig.audio
            .listen_along([5.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
        rig.audio.play_at([5.0, 3f32.sqrt(), 1.0], "it");
        speakers(&mut rig)
    };
    assert_all_near(&heard("thug")[..2], &[0.4375 / 2.0, 0.9375 / 2.0], 1e-5);
    assert_all_near(
        &heard("thug-xbox"),
        &[0.0, 0.4999, 0.0, 0.0, 0.8661],
        ROUNDING,
    );
}

#[test]
fn the_xboxs_subwoofer_has_an_effects_loudest_channel() {
    let six = [0.0, 0.4999, 0.0, 0.8661, 0.0, 0.8661];
    assert_all_near(&placed("thug-xbox", Surround51, "", 90.0), &six, ROUNDING);
    assert_all_near(
        &placed("thug-xbox", Surround71, "", 90.0),
        &[&six[..], &[0.0; 2]].concat(),
        ROUNDING,
    );
    let unplaced = hear("thug-xbox", Surround51, &sound("it", "flat", ""), it());
    assert_all_near(&unplaced, &[0.5, 0.5, 0.5, 0.5, 0.25, 0.25], ROUNDING);
}

#[test]
fn the_xboxs_rears_are_exchanged_only_on_request() {
    let swap = r#"Constant("SwapRears", 1);"#;
    assert_all_near(
        &placed("thug-xbox", Surround50, swap, 90.0),
        &[0.0, 0.4999, 0.0, 0.8661, 0.0],
        ROUNDING,
    );
    assert_all_near(
        &placed("thug-xbox", Stereo, swap, 90.0),
        &[0.0, 1.0],
        ROUNDING,
    );
}

#[test]
fn the_xbox_keeps_its_power_on_fewer_speakers() {
    assert_all_near(
        &placed("thug-xbox", Stereo, "", 0.0),
        &[CENTRE; 2],
        ROUNDING,
    );
    assert_all_near(
        &placed("thug-xbox", Quad, "", 15.0),
        &[0.5, 0.866, 0.0, 0.0],
        ROUNDING,
    );
    for layout in [Mono, Stereo, Quad] {
        for degrees in [10.0, 75.0, 170.0, 290.0] {
            let power: f64 = placed("thug-xbox", layout, "", degrees)
                .iter()
                .map(|gain| gain * gain)
                .sum();
            assert_near!(power.sqrt(), 1.0, ROUNDING, "{layout:?} at {degrees}");
        }
    }
}
