//! Which speakers play a sound, and what reaches the reverb.

use std::f64::consts::FRAC_PI_4;

use super::rig::Source::{Direct, Moving, Static};
use super::rig::*;

const POSITIONS: [&str; 6] = [
    "front",
    "rear",
    "front_left",
    "front_right",
    "rear_left",
    "rear_right",
];

#[test]
fn f12_a_direct_source_has_six_positions_on_two_cards() {
    let (left, right) = (64.0 / 127.0, 63.0 / 127.0);
    let corners = [
        [left, right, 0.0, 0.0],
        [0.0, 0.0, left, right],
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ];
    for (position, quad) in POSITIONS.into_iter().zip(corners) {
        let stereo = [quad[0] + quad[2], quad[1] + quad[3]];
        for (layout, expected) in [(Layout::Quad, &quad[..]), (Layout::Stereo, &stereo)] {
            for pod in constants(&format!(r#"Speaker("{position}");"#)) {
                assert_speakers(&pod.layout(layout).hear(Direct, it(), 0.06), 0.05, expected);
            }
        }
    }
    for pod in constants("") {
        assert_speakers(
            &pod.layout(Layout::Quad).hear(Direct, it(), 0.06),
            0.05,
            &corners[0],
        );
    }
}

#[test]
fn a_pan_moves_a_direct_source_across_its_card_in_a_straight_line() {
    let [pod, _] = constants(r#"Speaker("rear"); Pan(0.5);"#);
    let heard = pod.layout(Layout::Quad).hear(Direct, it(), 0.06);
    assert_speakers(&heard, 0.05, &[0.0, 0.0, 32.0 / 127.0, 95.0 / 127.0]);
}

#[test]
fn a_direct_source_of_four_channels_keeps_them_all() {
    let channels = [1.0, 0.8, 0.6, 0.4].map(|gain| Signal::from_fn(RATE, 4800, |_| gain * LEVEL));
    let settings = Settings::default()
        .profile("battletech")
        .layout(Layout::Quad);
    let mut rig = Rig::playing(float_wav(&channels.each_ref()), "", settings);
    rig.audio.play("it");
    let (left, right) = (MIDDLE, 1.0 - MIDDLE);
    assert_speakers(
        &speakers(rig.run(0.06)),
        0.05,
        &[left, 0.8 * right, 0.6 * left, 0.4 * right],
    );
}

#[test]
fn under_the_modern_law_a_speaker_is_a_balance_on_one_pair() {
    let corners = [
        [1, 1, 0, 0],
        [0, 0, 1, 1],
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 0, 1],
    ];
    for (position, quad) in POSITIONS.into_iter().zip(corners) {
        let quad = quad.map(|is_on| 0.5 * f64::from(is_on));
        let stereo = [quad[0] + quad[2], quad[1] + quad[3]];
        for (layout, expected) in [(Layout::Quad, &quad[..]), (Layout::Stereo, &stereo)] {
            let text = sound(
                "it",
                "flat",
                &format!(r#"Speaker("{position}"); Gain(0.5);"#),
            );
            let mut rig = Rig::with(bank(&text), Settings::default().layout(layout));
            rig.audio.play("it");
            assert_speakers(&speakers(rig.run(0.06)), 0.05, expected);
        }
    }
}

#[test]
fn the_quadrants_share_a_constant_power_all_round() {
    let pair = |towards: f64| {
        [
            (FRAC_PI_4 * (1.0 + towards)).cos(),
            (FRAC_PI_4 * (1.0 + towards)).sin(),
        ]
    };
    for degrees in (0..360).step_by(15).map(f64::from) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let ([left, right], [rear, front]) = (pair(sin), pair(cos));
        let quad = [front * left, front * right, rear * left, rear * right];
        for source in [Static(bearing(degrees)), Moving(bearing(degrees))] {
            for (layout, expected) in [(Layout::Quad, &quad[..]), (Layout::Stereo, &[left, right])]
            {
                let heard =
                    Pod::new(sound("it", "flat", ""))
                        .layout(layout)
                        .hear(source, it(), 0.06);
                assert_near!(power_at(&heard, 0.05), 1.0, 1e-5, "at {degrees}");
                assert_speakers(&heard, 0.05, expected);
            }
        }
    }
}

#[test]
fn the_quadrants_turn_with_the_listener() {
    let mut rig = Pod::new(sound("it", "flat", "")).layout(Layout::Quad).rig();
    rig.audio
        .listen_along([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    rig.audio.play_at(ahead(10.0), "it");
    assert_speakers(&speakers(rig.run(0.06)), 0.05, &[CENTRE, 0.0, CENTRE, 0.0]);
}

#[test]
fn f11_a_sound_outside_is_wet_and_one_in_the_cockpit_is_dry() {
    let tail = |law: &str, is_patch, properties, source| {
        let pod = match is_patch {
            true => Pod::new(patch("it", 0, properties)).program(0, vec![once(sine(400), &[])]),
            false => Pod::new(sound("it", "click", properties)),
        };
        let pod = pod.profile(&format!(r#"Reverb("BuiltInHall"); Law("{law}");"#));
        pod.hear(source, it(), 0.8)[0].during(0.15..0.7).rms()
    };
    for is_patch in [false, true] {
        let whole = tail(
            "modern",
            is_patch,
            "ReverbGain(1); Brightness(1);",
            Static(ahead(1.0)),
        );
        // A zone of SoundFont 1 sends 28/255 unless it says otherwise, and the modern law adds that.
        let whole = whole / if is_patch { 1.0 + 28.0 / 255.0 } else { 1.0 };
        for (source, send) in [
            (Moving(ahead(10.0)), 38.0 / 127.0),
            (Static(ahead(10.0)), 38.0 / 127.0),
            (Static(ahead(300.0)), 0.4375 * 38.0 / 127.0),
        ] {
            assert_near!(
                tail("battletech", is_patch, "", source) / whole,
                send,
                1e-3,
                "{source:?}"
            );
        }
        let wetter = tail(
            "battletech",
            is_patch,
            "ReverbGain(1);",
            Static(ahead(10.0)),
        );
        assert!(wetter / whole > 0.999);
        assert_eq!(tail("battletech", is_patch, "ReverbGain(1);", Direct), 0.0);
    }
}
