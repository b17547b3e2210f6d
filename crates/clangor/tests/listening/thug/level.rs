//! Distance, the gain chain and pitch, in rendered audio.

use clangor::{Layout, Property};

use super::vectors::CURVES;
use super::*;
use crate::trials::project_on;

/// The share of its volume that a sound straight ahead has on the PC.
fn volume(of_profile: &str, of_sound: &str, inches: f32) -> f64 {
    let profile = format!(r#"Profile() {{ Name("test"); Inherit("thug"); {of_profile} }}"#);
    let project = profile + &sound("it", "flat", of_sound);
    hear("test", Layout::Stereo, &project, it().at(ahead(inches)))[0] / (0.75 * EFFECT)
}

#[test]
fn a_profile_or_a_sound_chooses_the_curve() {
    assert_near!(volume("", "", 510.0), 0.5625, 1e-5);
    for (word, _, percentages) in CURVES {
        let curve = format!(r#"Constant("Dropoff", "{word}");"#);
        for (of_profile, of_sound) in [
            (&*curve, ""),
            (r#"Constant("Dropoff", "linear");"#, &*curve),
        ] {
            let heard =
                [255.0, 510.0, 765.0].map(|inches| 100.0 * volume(of_profile, of_sound, inches));
            assert_all_near(&heard, &percentages, 1e-3);
        }
    }
}

#[test]
fn the_radius_is_the_sounds_own_or_else_the_constant() {
    let wide = r#"Constant("DropoffDistance", 4000);"#;
    assert_near!(volume(wide, "", 2000.0), 0.5625, 1e-5);
    assert_near!(volume(wide, "MaxDistance(100);", 50.0), 0.5625, 1e-5);
    assert_near!(volume("", "ClipScale(2);", 1020.0), 0.5625, 1e-5);
    assert!(volume("", "", 1019.0) > 0.0 && volume("", "", 1020.0) == 0.0);

    let mut rig = pc(&sound("it", "flat", r#"Group("far");"#));
    rig.audio.scale_group("far", Property::MaxDistance, 4.0);
    rig.audio.play_at(ahead(2040.0), "it");
    assert_all_near(&speakers(&mut rig), &[0.105469; 2], 1e-5);
}

#[test]
fn effects_streams_and_music_each_have_their_own_chain_and_the_remasters_keep_them() {
    let project = |gain: f32| {
        let own = format!("Gain({gain});");
        sound("effect", "flat", &own)
            + &stream("voice", "flat", &own)
            + &format!(r#"Playlist() {{ Name("songs"); {own} TrackList() {{ Track("flat"); }} }}"#)
            + r#"Music() { Name("piece"); SoundStream("voice"); FadeInTime(0); }"#
    };
    let xbox = |hundredths: f64| 10f64.powf(hundredths / 2000.0);
    // The play and the master are at a half each.
    for (profile, name, gain, expected) in [
        ("thug", "effect", 1.0, 0.0625),
        ("thug", "effect", 6.0, 0.375),
        ("thug", "effect", 10.0, 0.5),
        ("thug", "voice", 1.0, 0.125),
        ("thug", "songs", 1.0, 0.25),
        ("thug", "piece", 1.0, 0.25),
        ("thug-xbox", "effect", 1.0, xbox(-1806.0)),
        ("thug-xbox", "effect", 10.0, 1.0),
        ("thug-xbox", "effect", 0.001, xbox(-6400.0)),
        ("thug-xbox", "effect", 0.0, 0.0),
        ("thug-xbox", "voice", 1.0, xbox(-1204.0)),
        ("thug-xbox", "songs", 1.0, xbox(-1204.0)),
    ] {
        for form in ["", "-remastered"] {
            let mut rig = under(&format!("{profile}{form}"), Layout::Stereo, &project(gain));
            rig.audio.set_bus_gain("root", 0.5);
            rig.audio.play(Play::new(name).gain(0.5));
            assert_near!(
                speakers(&mut rig)[0],
                expected,
                2e-6,
                "{name} under {profile}{form}"
            );
        }
    }
}

#[test]
fn the_sum_is_not_limited_and_a_gain_changes_in_one_step() {
    let mut rig = pc(&sound("it", "flat", "Gain(2);"));
    (0..12).for_each(|_| _ = rig.audio.play("it"));
    rig.run(0.1).audio.set_bus_gain("root", 0.5);
    let left = rig.run(0.1).mix().left;
    assert_near!(left.peak(), 1.5, 1e-5);
    assert_near!(left.largest_step(), 0.75, 1e-5);
}

#[test]
fn doppler_follows_the_change_of_distance_for_a_tracked_effect_that_asks_for_it() {
    let hertz = |kind: fn(&str, &str, &str) -> String, flag, own: f32, listeners: f32| {
        let mut rig = pc(&kind("it", "tone", &format!("ModeDoppler({flag});")));
        let (emitter, camera) = (rig.audio.emitter(ahead(500.0)), rig.audio.listener());
        rig.audio.set_velocity(emitter, ahead(own));
        rig.audio.set_velocity(camera, ahead(listeners));
        rig.audio.play_on(emitter, "it");
        rig.run(0.3).mix().left.during(0.1..0.25).frequency()
    };
    // 600 inches a second is 10 in each frame.
    assert_near!(hertz(sound, 1, -600.0, 0.0), 1048.70, 0.05);
    assert_near!(hertz(sound, 1, 600.0, 0.0), 951.30, 0.05);
    assert_near!(hertz(sound, 1, 0.0, 600.0), 1048.70, 0.05);
    assert_near!(hertz(sound, 1, 24_000.0, 0.0), 1000.0, 0.05);
    assert_near!(hertz(sound, 0, 600.0, 0.0), 1000.0, 0.05);
    assert_near!(hertz(stream, 1, 600.0, 0.0), 1000.0, 0.05);
}

#[test]
fn the_pcs_rate_has_sixteen_bits_of_fraction() {
    let playhead = |profile| {
        let mut rig = under(profile, Layout::Stereo, &sound("it", "slope", "Gain(2);"));
        rig.audio.play(it().pitch(0.0157));
        let left = rig.run(2.1).mix().left;
        48_000.0 * left.at(2.0) / LEVEL
    };
    // 0.0157 is 1028.9 steps.
    assert_near!(playhead("thug"), 0.5 * 96_000.0 * 1028.0 / 65_536.0, 0.02);
    assert_near!(playhead("thug-remastered"), 0.5 * 96_000.0 * 0.0157, 0.05);
}

#[test]
fn the_project_on_the_page_plays_under_both_profiles() {
    let page = include_str!("../../../../../docs/thug.md");
    let samples = ["ollie", "tram", "taunt", "song_1", "song_2"];
    for (profile, play, expected) in [
        ("thug", Play::new("ollie").at(ahead(510.0)), 0.105469),
        (
            "thug",
            Play::new("tram").at(ahead(1200.0)),
            0.25 * 0.75 * EFFECT,
        ),
        ("thug", Play::new("taunt"), 0.5),
        ("thug", Play::new("songs"), 0.5),
        ("thug-xbox", Play::new("ollie"), 0.5),
    ] {
        let mut rig = project_on(page, &samples, Settings::default().profile(profile));
        rig.decodes = true;
        rig.audio.play(play);
        assert_all_near(&speakers(&mut rig), &[expected; 2], 1e-4);
    }
}
