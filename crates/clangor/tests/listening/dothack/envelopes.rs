//! The sound chip's envelope, read back from a constant sample.

use super::plain;
use super::rig::*;

/// The level on each tick, to the nearest of 32,768, of a note that starts within a block.
fn levels(registers: [u16; 2], released: usize, ticks: usize) -> Vec<i32> {
    const START: usize = 100;
    let mut port = Port::new(&[(0, flat().envelope(registers))]);
    for (tick, velocity) in [(START, 127), (START + released, 0)] {
        let at = port.rig.audio.at(tick as f64 / 48_000.0);
        at.midi(port.id, &[0x90, 60, velocity]);
    }
    port.rig.run((DELAY + START + ticks) as f64 / 48_000.0);
    let left = port.rig.output.iter().step_by(2).skip(DELAY + START);
    let full = LEVEL * f64::from(FULL) / 16_384.0;
    (left.map(|&sample| (f64::from(sample) / full * 32_768.0).round() as i32)).collect()
}

#[test]
fn each_phase_takes_its_worked_time() {
    let first = |levels: &[i32], test: fn(i32) -> bool| levels.iter().position(|&it| test(it));
    for (attack, ticks) in [(0, 3), (0x2800, 2341), (0xA800, 4094), (0x3100, 10_924)] {
        let levels = levels([attack | 15, 0x1FC0], 12_000, 12_000);
        assert_eq!(first(&levels, |it| it == 0x7FFF), Some(ticks));
    }
    let decay = levels([0x0087, 0x1FC0], 1000, 1000);
    assert_eq!(first(&decay[3..], |it| it <= 0x4000), Some(351));
    for (release, ticks) in [(0x1FCA, 2048), (0x1FEA, 6923), (0x1FE1, 34)] {
        let levels = levels([15, release], 500, 8000);
        assert_eq!(first(&levels[500..], |it| it == 0), Some(ticks));
    }
}

#[test]
fn every_level_equals_that_of_the_plain_rules() {
    let mut random = Random(2);
    for case in 0..300 {
        let mut registers = [0; 2].map(|_| random.below(1 << 16) as u16);
        // Most have shifts under 16, since slower phases barely move in half a second.
        if case % 5 > 0 {
            registers = [registers[0] & !0x4000, registers[1] & !0x1010];
        }
        let released = 1 + random.below(16_000);
        let expected = plain::envelope(registers, released, 24_000);
        let heard = levels(registers, released, 24_000);
        let wrong = (0..24_000).find(|&tick| heard[tick] != expected[tick]);
        assert_eq!(wrong, None, "{registers:04X?}, released at {released}");
    }
}

#[test]
fn the_slowest_rate_creeps_and_all_ones_freezes() {
    for registers in [[0x7E0F, 0], [0x7F0F, 0], [15, 0x5F9F], [15, 0x5FDE]] {
        let expected = plain::envelope(registers, 70_000, 140_000);
        assert!(
            levels(registers, 70_000, 140_000) == expected,
            "{registers:04X?}"
        );
    }
}

#[test]
fn a_note_ends_when_its_envelope_does() {
    let mut port = Port::new(&[(0, flat().envelope([15, 0x4A00]))]);
    let events = port.send(&[&[0x90, 60, 127]]).rig.run(0.1).events();
    let last = events.last().unwrap();
    assert_eq!(last.outcome(), Outcome::Ended(Reason::Finished));
    assert_near!(last.time() * 48_000.0, 3.0 + 2048.0, 1.5);
}

#[test]
fn a_note_that_has_had_no_voice_comes_in_at_its_age() {
    let text = r#"Profile() { Name("one"); Inherit("test"); VoicePolicy("importance"); Voices(1); }
        Sound() { Name("it"); Patch("se", 0, 0); Gain(0.5); }"#
        .to_owned()
        + &sound("loud", "flat", "");
    let registers = [0xB0A9, 0xCF00];
    let programs = [(0, flat().envelope(registers))];
    let mut rig = project(&text, &programs, settings().profile("one"));
    let loud = rig.audio.play("loud");
    let note = rig.audio.play("it");
    assert_eq!(rig.run(0.5).audio.status(note), Status::Virtual);
    rig.audio.stop(loud);
    let level = rig.run(0.2).mix().gains_at(0.6)[0];
    let envelope = f64::from(plain::envelope(registers, usize::MAX, 28_801)[28_800]) / 32_768.0;
    let volume = f64::from(plain::volumes(64, 127, 64)[0]) / 16_384.0;
    assert!(envelope > 0.1);
    assert_near!(level, envelope * volume, 1e-6);
}

#[test]
fn times_hold_at_another_mix_rate() {
    let programs = [(0, flat().envelope([0x310F, 0x1FC0]))];
    let mut port = Port::of(project(
        &midi("port", ""),
        &programs,
        settings().rate(32_000),
    ));
    let mix = port.send(&[&[0x90, 60, 127]]).rig.run(0.3).mix();
    let halfway = mix.gains_at(10_924.0 / 2.0 / 48_000.0)[0];
    assert_near!(halfway / mix.gains_at(0.28)[0], 0.5, 1e-3);
}
