//! The manual's table, from a room's properties to a preset.

use clangor::law::ps2::{self, Preset, Room};

use super::*;

fn wet(preset: &str, space: &str) -> Signal {
    clicked(
        &room("Default", preset, space),
        undulled("battlefront-ps2"),
        0.7,
    )
    .right
}

#[test]
fn each_row_plays_its_preset() {
    for (properties, preset) in [
        (
            "Diffusion(99); ERGain(0.9); ReverbDelay(0.049); ERDelay(0.16);",
            Preset::Delay {
                delay: 29,
                feedback: 0,
            },
        ),
        (
            "Diffusion(99); ERGain(0.5); ReverbDelay(0.05); ERDelay(0.08);",
            Preset::Echo {
                delay: 14,
                feedback: 63,
            },
        ),
        ("DecayTime(4.01); DecayHFRatio(0.51);", Preset::Space),
        ("DecayTime(4.01); DecayHFRatio(0.5);", Preset::Hall),
        ("DecayTime(4); DecayHFRatio(1.01);", Preset::Hall),
        ("DecayTime(4); DecayHFRatio(1);", Preset::StudioC),
        ("DecayTime(3.01);", Preset::StudioC),
        ("DecayTime(3); ERGain(1);", Preset::StudioB),
        (
            "DecayTime(2.01); ERGain(1); Diffusion(10);",
            Preset::StudioB,
        ),
        ("DecayTime(2); DecayHFRatio(0.51);", Preset::Room),
        ("DecayTime(2); DecayHFRatio(0.5);", Preset::StudioA),
    ] {
        assert_plays(&wet(properties, ""), preset, 1.0);
    }
}

#[test]
fn the_row_for_pipe_needs_a_gain_that_the_loader_clamps() {
    assert_plays(
        &wet("DecayTime(2.5); ERGain(1.5);", ""),
        Preset::StudioB,
        1.0,
    );

    let mut room = Room::default();
    (room.room_gain, room.decay_time, room.er_gain) = (1.0, 2.5, 1.5);
    assert_plays(
        &wet(r#"SpuPreset("pipe");"#, ""),
        ps2::preset(&room).unwrap(),
        1.0,
    );
}

#[test]
fn the_two_room_gains_scale_it_and_either_turns_it_off() {
    assert_plays(
        &wet("RoomGain(0.5);", "RoomGain(0.6);"),
        Preset::StudioA,
        0.3,
    );
    assert_eq!(wet("RoomGain(0); ReverbGain(1);", "").peak(), 0.0);
    assert_eq!(wet("ReverbGain(1);", "RoomGain(0);").peak(), 0.0);
    assert_eq!(ps2::preset(&Room::default()), None);
}

#[test]
fn an_echo_comes_after_its_er_delay_and_repeats_by_its_er_gain() {
    let echoes = wet(
        "Diffusion(60); ERGain(0.6); ERDelay(0.2); ReverbDelay(0.07);",
        "",
    );
    assert_near!(echoes.during(0.0..0.196).peak(), 0.0, 0.0);
    let peaks = [0.196..0.204, 0.39..0.41, 0.585..0.615].map(|time| echoes.during(time).peak());
    // Half of the click lies above what the reverb keeps.
    assert_near!(peaks[0], 0.25, 1e-3);
    assert_near!(peaks[1] / peaks[0], 0.6, 0.008);
    assert_near!(peaks[2] / peaks[1], 0.6, 0.008);
}

#[test]
fn wild_values_give_a_delay_and_a_feedback_in_range() {
    for (wild, delay) in [(f32::NAN, 0), (f32::INFINITY, 127), (-1e30, 0)] {
        let mut room = Room::default();
        (room.room_gain, room.diffusion, room.er_gain) = (1.0, 0.0, -5.0);
        (room.er_delay, room.decay_time, room.reverb_delay) = (wild, wild, 0.1);
        assert_eq!(
            ps2::preset(&room),
            Some(Preset::Echo { delay, feedback: 0 })
        );
        room.room_gain = f32::NAN;
        assert_eq!(ps2::preset(&room), None);
    }
}
