//! Who gives way when a port, or the whole chip, is full.

use super::plain;
use super::rig::*;

/// Program 0 is heard on the left and 1 on the right. Both ring on when they are released.
/// 2 and 3 are on the right too: one has a higher priority, and the other sustains at a sixteenth.
fn chip() -> (Rig, [InstanceId; 3]) {
    let side = |routing| flat().envelope([15, 0x1FDF]).sample(41, routing);
    let programs = [
        (0, side(1)),
        (1, side(2)),
        (2, side(2).sample(15, 1)),
        (3, side(2).envelope([0x0040, 0x1FDF])),
    ];
    let text =
        midi("effects", "Priority(0.25);") + &midi("music", "Priority(0.0625); PortVoices(32);");
    let mut rig = project(&text, &programs, settings());
    let ports = ["effects", "music", "music"].map(|name| rig.audio.play(name));
    (rig, ports)
}

fn strike(rig: &mut Rig, port: InstanceId, program: u8, keys: std::ops::Range<u8>) {
    rig.audio.midi(port, &[0xC0, program]);
    keys.for_each(|key| rig.audio.midi(port, &[0x90, key, 127]));
}

/// How many full notes are on each side.
fn count(rig: &mut Rig) -> [i32; 2] {
    volumes(rig).map(|sum| (sum + FULL - 100) / FULL)
}

#[test]
fn a_full_port_cuts_its_oldest_notes() {
    let (mut rig, [effects, music, _]) = chip();
    strike(&mut rig, effects, 1, 0..3);
    strike(&mut rig, effects, 0, 3..16);
    assert_eq!(count(&mut rig), [13, 3]);
    strike(&mut rig, effects, 0, 16..18);
    assert_eq!(count(&mut rig), [15, 1]);
    strike(&mut rig, music, 1, 0..40);
    assert_eq!(count(&mut rig), [15, 33]);
}

#[test]
fn notes_of_one_frame_are_cut_in_their_order() {
    let (mut rig, [effects, ..]) = chip();
    strike(&mut rig, effects, 0, 0..16);
    strike(&mut rig, effects, 1, 16..20);
    assert_eq!(count(&mut rig), [12, 4]);
}

#[test]
fn a_full_port_cuts_a_released_note_first_and_within_34_frames() {
    let (mut rig, [effects, ..]) = chip();
    strike(&mut rig, effects, 0, 0..15);
    count(&mut rig);
    strike(&mut rig, effects, 1, 15..16);
    count(&mut rig);
    rig.audio.midi(effects, &[0x80, 15, 0]);
    assert_eq!(count(&mut rig), [15, 1]);
    strike(&mut rig, effects, 0, 16..17);
    assert_eq!(count(&mut rig), [16, 0]);
    assert_eq!(rig.mix().right.sounding().end, 3 * 512 + 34);
}

#[test]
fn a_note_cannot_take_from_a_sample_of_higher_priority() {
    let (mut rig, [effects, ..]) = chip();
    strike(&mut rig, effects, 2, 0..15);
    strike(&mut rig, effects, 0, 15..20);
    assert_eq!(count(&mut rig), [1, 15]);
    strike(&mut rig, effects, 2, 20..21);
    strike(&mut rig, effects, 0, 21..22);
    assert_eq!(count(&mut rig), [0, 16]);
    let last = rig.events().last().map(SoundEvent::outcome);
    assert_eq!(last, Some(Outcome::Refused(Reason::VoiceLimit)));
}

#[test]
fn of_48_voices_effects_take_from_music_and_never_the_reverse() {
    let (mut rig, [effects, first, second]) = chip();
    strike(&mut rig, first, 0, 0..30);
    strike(&mut rig, second, 0, 0..30);
    assert_eq!(count(&mut rig), [48, 0]);
    strike(&mut rig, effects, 1, 0..10);
    assert_eq!(count(&mut rig), [38, 10]);
    strike(&mut rig, second, 0, 30..90);
    assert_eq!(count(&mut rig), [38, 10]);
}

#[test]
fn a_full_chip_takes_released_then_pedalled_then_the_lowest_envelope() {
    let (mut rig, [effects, first, second]) = chip();
    strike(&mut rig, first, 0, 0..32);
    strike(&mut rig, second, 0, 0..13);
    strike(&mut rig, second, 3, 13..14);
    strike(&mut rig, second, 1, 14..15);
    rig.audio.midi(second, &[0xB1, 64, 127]);
    rig.audio.midi(second, &[0xC1, 1]);
    rig.audio.midi(second, &[0x91, 60, 64]);
    rig.run(0.032);
    rig.audio.midi(second, &[0x81, 60, 0]);
    rig.audio.midi(second, &[0x80, 14, 0]);
    let sustained = FULL * plain::envelope([0x0040, 0x1FDF], usize::MAX, 999)[998] / 32_767;
    let pedalled = plain::volumes(64, 127, 64)[0];
    for (key, left_over) in (0..).zip([pedalled + sustained, sustained, 0]) {
        strike(&mut rig, effects, 0, key..key + 1);
        assert_near!(f64::from(volumes(&mut rig)[1]), f64::from(left_over), 1.5);
    }
}

#[test]
fn the_drivers_eight_loops_sound_and_each_stops_by_its_slot() {
    let (mut port, effect) = (Port::new(&[(0, flat())]), Effect::new(0, 2, 60, 127, 256));
    for loop_number in 0..9 {
        let side = if loop_number == 5 { 50.0 } else { -50.0 };
        port.driver.start_loop(effect, [0.0, side, 0.0]);
    }
    let [left, right] = [0, 126].map(|pan| plain::volumes(127, 127, pan));
    assert_near!(
        f64::from(port.volumes()[0]),
        f64::from(left[0] + 7 * right[0]),
        1.0
    );
    port.driver.stop_loop(5);
    assert_eq!(port.volumes(), right.map(|it| 7 * it));
    port.driver.load_area();
    assert_eq!(port.volumes(), [0, 0]);
}
