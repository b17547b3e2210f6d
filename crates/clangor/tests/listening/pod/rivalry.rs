//! Stealing and ducking, which go by volume and so favour what is near.

use super::rig::Source::{Moving, Static};
use super::rig::*;

#[test]
fn the_farthest_sound_loses_its_voice_whatever_the_order() {
    let text = ["a", "b", "c"].map(|name| sound(name, name, "")).concat();
    for distances in [
        [400.0, 200.0, 30.0],
        [30.0, 400.0, 200.0],
        [200.0, 30.0, 400.0],
    ] {
        let mut rig = Pod::new(&text).profile("Voices(2);").rig();
        for (name, distance) in ["a", "b", "c"].into_iter().zip(distances) {
            Moving(ahead(distance)).play(&mut rig.audio, name.into());
            rig.run(0.1);
        }
        let heard = tones(rig.run(0.3).mix().left.during(0.3..0.5));
        assert_eq!(heard, distances.map(|distance| distance < 400.0));
    }
}

/// `hum` is a constant on the left, and `it` ducks it.
fn ducking(attenuation: f64, bus_gain: f64) -> Pod {
    let buses = format!(
        r#"Bus() {{ Name("engines"); }}
        Bus() {{ Name("battle"); Gain({bus_gain}); AttenuateBus("engines"); Attenuation({attenuation});
            AttenuationLeadIn(0.2); AttenuationLeadOut(0.4); }}"#
    );
    Pod::new(
        sound(
            "hum",
            "flat",
            r#"Looping(1); Bus("engines"); Speaker("front_left");"#,
        ) + &sound("it", "flat", r#"Looping(1); Bus("battle");"#)
            + &buses,
    )
}

fn to_the_right(distance: f32) -> Source {
    Static([distance, 0.0, 0.0])
}

#[test]
fn a_bus_ducks_by_the_volume_of_its_loudest_sound_whatever_its_own_gain() {
    for (distances, presence) in [
        (&[60.0][..], 1.0),
        (&[450.0], 0.4221),
        (&[450.0, 300.0, 450.0], 0.6586),
        (&[500.0], 0.0),
    ] {
        for bus_gain in [1.0, 0.25] {
            let mut rig = ducking(0.8, bus_gain).rig();
            rig.audio.play("hum");
            for &distance in distances {
                to_the_right(distance).play(&mut rig.audio, it());
            }
            let hum = rig.run(0.4).mix().left.at(0.35) / LEVEL;
            assert_near!(hum, 1.0 - 0.8 * presence, 1e-3, "{distances:?}");
        }
    }
}

#[test]
fn a_shallow_duck_has_the_slopes_of_a_whole_one() {
    let mut rig = ducking(0.8, 1.0).rig();
    rig.audio.play("hum");
    let play = to_the_right(10.0).play(&mut rig.audio, it().gain(0.5));
    rig.audio.at(0.5).stop(play);
    let left = rig.run(1.0).mix().left;
    for (seconds, expected) in [(0.05, 0.8), (0.11, 0.6), (0.6, 0.8), (0.72, 1.0)] {
        assert_near!(left.at(seconds) / LEVEL, expected, 0.015, "at {seconds}");
    }
}

#[test]
fn a_duck_lifts_when_a_new_bank_takes_its_attenuation_away() {
    let mut rig = ducking(0.8, 1.0).rig();
    rig.audio.play("hum");
    to_the_right(10.0).play(&mut rig.audio, it());
    rig.run(0.3)
        .audio
        .set_bank(ducking(0.0, 1.0).bank())
        .unwrap();
    let left = rig.run(0.6).mix().left;
    assert_gains(
        [0.25, 0.8].map(|seconds| left.at(seconds) / LEVEL),
        [0.2, 1.0],
    );
}
