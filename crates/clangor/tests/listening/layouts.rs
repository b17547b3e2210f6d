use std::f64::consts::FRAC_PI_2;

use clangor::Layout::{self, Mono, Quad, Stereo, Surround50, Surround51, Surround71};
use clangor_formats::{SampleFormat, WavWriter};

use crate::rig::*;

/// Each channel's bearing in degrees, with none for the low-frequency channel.
const BEARINGS: [(Layout, &[Option<f64>]); 4] = [
    (Quad, &[Some(-45.0), Some(45.0), Some(-135.0), Some(135.0)]),
    (
        Surround50,
        &[
            Some(-30.0),
            Some(30.0),
            Some(0.0),
            Some(-110.0),
            Some(110.0),
        ],
    ),
    (
        Surround51,
        &[
            Some(-30.0),
            Some(30.0),
            Some(0.0),
            None,
            Some(-110.0),
            Some(110.0),
        ],
    ),
    (
        Surround71,
        &[
            Some(-30.0),
            Some(30.0),
            Some(0.0),
            None,
            Some(-150.0),
            Some(150.0),
            Some(-90.0),
            Some(90.0),
        ],
    ),
];

fn channels(rig: &Rig) -> Vec<Signal> {
    let count = rig.renderer.channels();
    Signal::split(RATE, count, &rig.output[count * DELAY..])
}

/// The gain in each channel of `flat`, for each of these plays in turn.
fn gains_of(layout: Layout, plays: impl IntoIterator<Item = Play<'static>>) -> Vec<Vec<f64>> {
    let mut rig = Rig::with(
        bank(&sound("it", "flat", "MinDistance(9);")),
        Settings::default().layout(layout),
    );
    let hear = |play| {
        rig.audio.stop(Target::ALL);
        rig.audio.play(play);
        let last = rig
            .run(0.016)
            .output
            .rchunks(layout.channels())
            .next()
            .unwrap();
        last.iter()
            .map(|&sample| f64::from(sample) / LEVEL)
            .collect()
    };
    plays.into_iter().map(hear).collect()
}

fn at_bearing(degrees: f64, height: f32) -> Play<'static> {
    let (side, ahead) = degrees.to_radians().sin_cos();
    Play::new("it").at([3.0 * side as f32, height, -3.0 * ahead as f32])
}

#[track_caller]
fn assert_all_near(measured: &[f64], expected: &[f64]) {
    let is_near = measured.len() == expected.len()
        && measured
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_near, "measured {measured:?}, expected {expected:?}");
}

#[test]
fn a_sound_is_shared_at_constant_power_by_the_speakers_on_each_side_of_it() {
    for (layout, speakers) in BEARINGS {
        let bearings = || (-180..180).step_by(5).map(f64::from);
        for (bearing, gains) in bearings().zip(gains_of(
            layout,
            bearings().map(|bearing| at_bearing(bearing, 0.0)),
        )) {
            let nearest = |way: f64| {
                speakers
                    .iter()
                    .flatten()
                    .map(|speaker| (way * (speaker - bearing)).rem_euclid(360.0))
                    .fold(360.0, f64::min)
            };
            let (ahead, behind) = (nearest(1.0), nearest(-1.0));
            let expected = speakers.iter().map(|speaker| {
                match speaker.map(|speaker| (speaker - bearing).rem_euclid(360.0)) {
                    Some(0.0) => 1.0,
                    Some(angle) if angle == ahead => (FRAC_PI_2 * ahead / (ahead + behind)).cos(),
                    Some(angle) if 360.0 - angle == behind => {
                        (FRAC_PI_2 * behind / (ahead + behind)).cos()
                    }
                    _ => 0.0,
                }
            });
            assert_all_near(&gains, &expected.collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_sound_overhead_or_on_the_listener_spreads_evenly_and_keeps_its_power() {
    let even = 0.2f64.sqrt();
    let gains = gains_of(
        Surround51,
        [
            Play::new("it").at([0.0, 5.0, 0.0]),
            Play::new("it").at([0.0; 3]),
            at_bearing(0.0, 3.0),
        ],
    );
    assert_all_near(&gains[0], &[even, even, even, 0.0, even, even]);
    assert_all_near(&gains[1], &gains[0]);
    assert_all_near(&gains[2], &[0.1, 0.1, 0.6, 0.0, 0.1, 0.1].map(f64::sqrt));
}

#[test]
fn in_mono_a_sound_is_as_loud_wherever_it_is() {
    let gains = gains_of(
        Mono,
        [
            at_bearing(0.0, 0.0),
            at_bearing(90.0, 0.0),
            Play::new("it"),
            Play::new("it").pan(1.0),
        ],
    );
    assert_all_near(&gains.concat(), &[1.0, 1.0, 1.0, 0.5]);
}

#[test]
fn a_2d_mono_sound_plays_from_the_front_pair() {
    assert_all_near(
        &gains_of(Surround71, [Play::new("it").pan(0.25)])[0],
        &[0.75, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    );
}

/// The gain from each channel of a file with this mask to each channel of the output.
fn matrix(mask: u32, layout: Layout, play: Play) -> Vec<Vec<f64>> {
    let hertz = |channel: u32| 500.0 + 300.0 * f64::from(channel);
    let tones: Vec<_> = (0..mask.count_ones())
        .map(|channel| Signal::tone(44_100, hertz(channel), 0.1, 0.12))
        .collect();
    let interleaved: Vec<f32> = (0..tones[0].len())
        .flat_map(|frame| tones.iter().map(move |tone| tone[frame]))
        .collect();
    let file = std::io::Cursor::new(Vec::new());
    let mut wav = WavWriter::with_channel_mask(file, 44_100, mask, SampleFormat::F32).unwrap();
    wav.write(&interleaved).unwrap();
    let mut rig = Rig::playing(
        wav.finish().unwrap().into_inner(),
        "",
        Settings::default().layout(layout),
    );
    rig.audio.play(play);
    let output = channels(rig.run(0.11));
    (0..mask.count_ones())
        .map(|channel| {
            output
                .iter()
                .map(|out| out.level_of(hertz(channel)) / 0.1)
                .collect()
        })
        .collect()
}

#[test]
fn channels_keep_their_speakers_where_the_layout_has_them() {
    for (mask, layout, places) in [
        (0x63f, Surround71, &[0, 1, 2, 3, 4, 5, 6, 7][..]),
        (0x3, Surround51, &[0, 1]),
        (0x33, Surround51, &[0, 1, 4, 5]),
        (0x37, Surround71, &[0, 1, 2, 4, 5]),
        // 5.1 is often written with sides in place of rears.
        (0x60f, Surround51, &[0, 1, 2, 3, 4, 5]),
        (0x60f, Surround71, &[0, 1, 2, 3, 6, 7]),
    ] {
        let expected = places.iter().flat_map(|&place| {
            (0..layout.channels()).map(move |speaker| f64::from(speaker == place))
        });
        assert_all_near(
            &matrix(mask, layout, "it".into()).concat(),
            &expected.collect::<Vec<_>>(),
        );
    }
}

#[test]
fn missing_speakers_fold_into_their_neighbours_3_db_down_and_the_lfe_is_left_out() {
    let (c, h) = (CENTRE, CENTRE / 2.0);
    let stereo = [
        [1.0, 0.0],
        [0.0, 1.0],
        [c, c],
        [0.0, 0.0],
        [c, 0.0],
        [0.0, c],
        [c, 0.0],
        [0.0, c],
    ];
    assert_all_near(
        &matrix(0x63f, Stereo, "it".into()).concat(),
        &stereo.concat(),
    );
    assert_all_near(
        &matrix(0x3f, Mono, "it".into()).concat(),
        &[0.5, 0.5, c, 0.0, h, h],
    );
    assert_all_near(
        &matrix(0x107, Quad, "it".into())[2..].concat(),
        &[c, c, 0.0, 0.0, 0.0, 0.0, c, c],
    );
}

#[test]
fn pan_balances_a_surround_sound_and_a_place_makes_it_a_point() {
    let balanced = matrix(0x37, Surround50, Play::new("it").pan(0.5));
    assert_all_near(
        &(0..5)
            .map(|channel| balanced[channel][channel])
            .collect::<Vec<_>>(),
        &[0.5, 1.0, 0.75, 0.5, 1.0],
    );
    let placed = matrix(0x3f, Surround51, Play::new("it").at([0.0, 0.0, -1.0]));
    assert_all_near(
        &placed.iter().map(|row| row[2]).collect::<Vec<_>>(),
        &[0.2, 0.2, 0.2, 0.0, 0.2, 0.2],
    );
    assert_near!(placed.concat().iter().sum(), 1.0, 1e-3);
}

#[test]
fn the_limiter_watches_every_channel() {
    let mut rig = Rig::with(
        bank(&sound("it", "tone", "Gain(20); MinDistance(9);")),
        Settings::default().layout(Surround71),
    );
    rig.audio.play(at_bearing(90.0, 0.0));
    assert_near!(channels(rig.run(0.1))[7].peak(), 0.891_251, 1e-6);
}
