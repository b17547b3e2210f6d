use crate::rig::*;

#[test]
fn with_a_stalled_renderer_the_last_value_wins_and_no_stop_is_lost() {
    let mut rig = Rig::new(
        &(sound("left", "flat", "Looping(1);") + &sound("right", "flat", "Looping(1); Pan(1);")),
    );
    let emitter = rig.audio.emitter([5.0, 0.0, 0.0]);
    let (left, right) = (rig.audio.play_on(emitter, "left"), rig.audio.play("right"));
    rig.run(0.1);
    for frame in 0..=20_000 {
        rig.audio.set_gain(left, frame as f32 / 40_000.0);
        rig.audio
            .teleport(emitter, [frame as f32 / -20_000.0, 0.0, 0.0]);
        if frame == 777 {
            rig.audio.stop(right);
        }
        rig.audio.update();
    }
    assert_gains(rig.game(0.2, |_, _| {}).mix().gains_at(0.29), [0.5, 0.0]);
}

#[test]
fn a_burst_too_big_for_one_block_is_spread_over_the_next_in_order() {
    let mut rig = Rig::new(
        &(sound("it", "flat", "Looping(1); Gain(0.001);") + &sound("last", "flat", "Pan(1);")),
    );
    let plays: Vec<_> = (0..16_000).map(|_| rig.audio.play("it")).collect();
    plays.iter().for_each(|&play| rig.audio.stop(play));
    rig.audio.play("last");
    let mix = rig.game(0.2, |_, _| {}).mix();
    assert!(mix.gains_at(0.0)[0] > 0.0);
    assert_gains(mix.gains_at(0.1), [0.0, 1.0]);
    assert_eq!(
        (rig.audio.count(Reason::Stopped), rig.audio.instances()),
        (16_000, 1)
    );
}
