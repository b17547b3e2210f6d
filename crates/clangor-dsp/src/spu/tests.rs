use clangor_testkit::{Random, Signal, assert_near};

use super::*;
use crate::{BLOCK, Block, Kernels};

const ECHO: u8 = 7;
const DELAY: u8 = 8;

fn preset(mode: u8, timing: Option<(u8, u8)>) -> SpuPreset {
    let preset = SpuPreset::of_mode(mode).unwrap();
    timing.map_or(preset, |(delay, feedback)| preset.timed(delay, feedback))
}

/// The nine presets, and Echo and Delay with other parameters.
fn cases() -> impl Iterator<Item = (u8, Option<(u8, u8)>)> {
    let timings = [(0, 126), (1, 0), (17, 64), (55, 100), (40, 200), (127, 255)];
    let timed = [ECHO, DELAY].into_iter().cycle().zip(timings.map(Some));
    (1..=9).map(|mode| (mode, None)).chain(timed)
}

fn noise(seed: u64, frames: usize, divisor: i16) -> Vec<[i16; 2]> {
    let mut random = Random(seed);
    (0..frames)
        .map(|_| [0; 2].map(|_| random.below(1 << 16) as i16 / divisor))
        .collect()
}

#[test]
fn an_impulse_comes_back_from_each_preset_at_its_known_step_with_its_known_values() {
    let known = [
        (920, [-4136, -598, -87]),
        (180, [-3049, -360, -43]),
        (884, [-3094, -365, -44]),
        (948, [-3362, -438, -58]),
        (992, [-4140, -1035, -259]),
        (1800, [-4962, -79, -2]),
        (16_360, [-16_384, -1, -1]),
        (16_360, [-16_384, -1, -1]),
        (560, [-4445, -524, -63]),
    ];
    for (mode, (first, values)) in (1..).zip(known) {
        let mut network = Network::new(preset(mode, None));
        let left: Vec<_> = (0..first + 3)
            .map(|step| network.step([if step == 0 { 16_384 } else { 0 }, 0])[0])
            .collect();
        assert_eq!(
            left.iter().position(|&wet| wet != 0),
            Some(first),
            "mode {mode}"
        );
        assert_eq!(left[first..], values, "mode {mode}");
    }
}

#[test]
fn the_tables_echo_and_delay_are_the_longest_with_a_feedback_of_128_and_of_0() {
    assert_eq!(
        preset(ECHO, Some((127, 128))).wiring(),
        preset(ECHO, None).wiring()
    );
    assert_eq!(
        preset(DELAY, Some((127, 0))).wiring(),
        preset(DELAY, None).wiring()
    );
}

#[test]
fn wild_modes_and_parameters_are_refused_or_limited() {
    assert_eq!([0, 10, 255].map(SpuPreset::of_mode), [None; 3]);
    assert_eq!(preset(ECHO, Some((255, 9))), preset(ECHO, Some((127, 9))));
    assert_eq!(preset(1, Some((3, 9))), SpuPreset::ROOM);
}

#[test]
fn the_changes_of_rate_delay_by_38_frames() {
    for at in [0, 1] {
        let mut filter = HalfBand::default();
        let through = |frame: usize| {
            let dry = if frame == at { 16_384 } else { 0 };
            if frame % 2 == 1 {
                return filter.between(dry);
            }
            let halved = filter.down(dry);
            filter.up(halved)
        };
        let wet: Vec<_> = (0..100).map(through).collect();
        assert_eq!((0..100).max_by_key(|&frame| wet[frame]), Some(at + 38));
    }
}

#[test]
fn every_preset_gives_the_bits_of_the_plain_twin() {
    let mut chip = Spu::new(SpuPreset::ROOM);
    for (seed, (mode, timing)) in (1..).zip(cases()) {
        // Each is more than a lap of the longest ring. The loud one is held, so that the sums clip.
        let loud = noise(seed, 30_000, 1)
            .into_iter()
            .flat_map(|frame| [frame; 4])
            .collect();
        for (dry, volume) in [(noise(seed, 120_001, 8), 0x3fff), (loud, i16::MIN)] {
            chip.tune(preset(mode, timing));
            let wet: Vec<_> = dry
                .iter()
                .map(|&dry| chip.frame(dry, Some(volume)))
                .collect();
            assert!(wet.iter().any(|frame| frame[0] > 500));
            assert!(
                wet == twin::reverb(mode, timing, volume, &dry),
                "mode {mode}, {timing:?}"
            );
        }
    }
}

/// The seconds from the end of `dry` to silence, and the peak of the last lap or two.
fn ring_out(preset: SpuPreset, dry: &[[i16; 2]]) -> (f64, u16) {
    let mut chip = Spu::new(preset);
    for &dry in dry {
        chip.frame(dry, None);
    }
    let mut peak = 0;
    let frames = (0..1200 * Spu::RATE).find(|_| {
        peak = chip.rest.peak();
        chip.frame([0; 2], None);
        chip.is_silent()
    });
    let frames = frames.expect("it still rings after 20 minutes");
    // Nothing is left to come back with the next sound.
    let mut fresh = Spu::new(preset);
    fresh.is_on_step = chip.is_on_step;
    assert!(
        noise(9, 40_000, 8)
            .into_iter()
            .all(|dry| chip.frame(dry, None) == fresh.frame(dry, None))
    );
    (f64::from(frames) / f64::from(Spu::RATE), peak)
}

#[test]
fn every_preset_comes_to_rest_but_only_once_its_tail_is_down_to_rounding() {
    for (mode, timing) in cases() {
        for dry in [
            noise(3, 48_000, 1),
            vec![[i16::MAX; 2]; 48_000],
            vec![[-9000, 0]],
        ] {
            let (seconds, peak) = ring_out(preset(mode, timing), &dry);
            println!("mode {mode}, {timing:?} rests after {seconds:.1} s, from a peak of {peak}");
            // A wall that loses one part in 128 leaves up to about that many steps of rounding.
            let is_hard = matches!((mode, timing), (ECHO, None) | (_, Some((_, 126))));
            assert!(peak <= if is_hard { 256 } else { 64 });
        }
    }
}

#[test]
fn an_echo_that_loses_nothing_is_faded_out() {
    let (seconds, peak) = ring_out(preset(ECHO, Some((10, 127))), &[[8000; 2]; 4800]);
    assert!(seconds < 30.0 && peak > 4000, "{seconds} s, from {peak}");
}

/// The left of a mix at any rate.
fn mixed(room: SpuRoom, dry: &Signal) -> Signal {
    let mut reverb = SpuReverb::new(Kernels::best(), dry.rate);
    reverb.tune(&room);
    let mut samples = Vec::new();
    for block in dry.samples.as_chunks::<BLOCK>().0 {
        let mut outputs = [Block::SILENT, Block::SILENT];
        reverb.process(&Block(*block), [1.0; 2], &mut outputs);
        samples.extend(outputs[0].0);
    }
    Signal {
        rate: dry.rate,
        samples,
    }
}

#[test]
fn a_delay_has_the_same_time_and_level_at_any_mix_rate() {
    let room = SpuRoom {
        preset: preset(DELAY, Some((17, 0))),
        gain: 0.5,
    };
    for rate in [8_000, 22_050, 44_100, 48_000, 96_000, 384_000] {
        // A raised cosine of 4 ms, which every one of these rates can hold.
        let pulse = |seconds: f64| {
            let turns = (seconds / 0.004).clamp(0.0, 1.0);
            0.25 * (1.0 - (std::f64::consts::TAU * turns).cos())
        };
        let signal = |at: &dyn Fn(f64) -> f64| {
            Signal::from_fn(rate, rate as usize / 4, |frame| {
                at(frame as f64 / f64::from(rate))
            })
        };
        let bridge = if rate == 48_000 {
            0.0
        } else {
            1.0 / f64::from(rate) + 2.0 / 48_000.0
        };
        let delay = (128.0 * 18.0 - 24.0) / 24_000.0 + 38.0 / 48_000.0 + bridge;
        let expected = signal(&|seconds| -0.5 * pulse(seconds - delay));
        let wet = mixed(room, &signal(&pulse));
        let distance = wet
            .during(0.0..0.2)
            .distance_from(&expected.during(0.0..0.2));
        assert_near!(distance, 0.0, 5e-4, "at {rate}");
    }
}

#[test]
fn wild_samples_and_gains_give_finite_output() {
    let wild = [f32::NAN, f32::INFINITY, -1e30, 1e-40, 5.0, -5.0];
    for (gain, rate) in wild.into_iter().zip([44_100, 48_000].into_iter().cycle()) {
        let dry = Signal::from_fn(rate, 9600, |frame| wild[frame / 50 % 6].into());
        let wet = mixed(
            SpuRoom {
                preset: SpuPreset::ROOM,
                gain,
            },
            &dry,
        );
        assert!(
            wet.iter().all(|sample| sample.abs() < 5.0),
            "at a gain of {gain}"
        );
    }
}
