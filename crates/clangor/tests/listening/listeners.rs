use crate::rig::*;

fn rig() -> Rig {
    Rig::new(&sound(
        "it",
        "flat",
        "Looping(1); MinDistance(10); MaxDistance(50);",
    ))
}

#[test]
fn a_sound_is_heard_once_by_the_nearest_of_four_listeners_as_that_one_faces() {
    let mut rig = rig();
    let others = [100.0, 200.0, 300.0].map(|x| rig.audio.emitter([x, 0.0, 0.0]));
    others
        .into_iter()
        .for_each(|other| rig.audio.add_listener(other));
    rig.audio
        .turn_along(others[1], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]);
    let emitter = rig.audio.emitter([0.0; 3]);
    rig.audio.play_on(emitter, "it");
    let places = [
        (30.0, [0.0, 0.5]),
        (80.0, [0.75, 0.0]),
        (210.0, [1.0, 0.0]),
        (340.0, [0.0, 0.25]),
    ];
    for ((x, gains), turn) in places.into_iter().zip(1..) {
        rig.audio.teleport(emitter, [x, 0.0, 0.0]);
        assert_gains(
            rig.run(0.1).mix().gains_at(0.1 * f64::from(turn) - 0.01),
            gains,
        );
    }
    assert!(rig.mix().left.during(0.01..0.39).largest_step() < LEVEL / 200.0);
}

#[test]
fn a_fifth_listener_is_refused_and_a_removed_one_hears_nothing() {
    let mut rig = rig();
    let others = [100.0, 200.0, 300.0, 400.0].map(|x| rig.audio.emitter([x, 0.0, 0.0]));
    others
        .into_iter()
        .for_each(|other| rig.audio.add_listener(other));
    assert!(
        matches!(rig.audio.next_event(), Some(Event::Ignored(text)) if text.contains("4 listeners"))
    );
    [105.0, 205.0, 405.0]
        .into_iter()
        .for_each(|x| _ = rig.audio.play_at([x, 0.0, 0.0], "it"));
    rig.run(0.1).audio.remove_listener(others[0]);
    rig.run(0.1).audio.remove_emitter(others[1]);
    rig.run(0.1).audio.add_listener(others[3]);
    let mix = rig.run(0.1).mix();
    assert_eq!(
        [0.09, 0.19, 0.29, 0.39].map(|time| mix.gains_at(time)[1]),
        [2.0, 1.0, 0.0, 1.0]
    );
}
