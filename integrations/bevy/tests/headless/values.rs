//! Values from a component.

use bevy::prelude::*;
use bevy_clangor::prelude::*;
use clangor_testkit::assert_near;

use crate::rig::{HIGH, LEVEL, LOW, Rig};

const MOTOR: &str = r#"
    ParameterGraph() { Name("revs"); ControlPoint(0, 1); ControlPoint(10, 3); }
    Sound() { Name("motor"); Inherit("hum"); ParameterGraph("speed", "revs", "Pitch"); }
    Switch() { Name("step"); Value("surface"); Case("metal", "beep"); Default("hum"); }
"#;

const RIGHT: Transform = Transform::from_xyz(5.0, 0.0, 0.0);

fn values(rig: &mut Rig, entity: Entity) -> Mut<'_, SoundValues> {
    rig.world().get_mut(entity).unwrap()
}

#[test]
fn a_graph_follows_a_value_until_it_is_unset() {
    let mut rig = Rig::with(MOTOR);
    let speed = SoundValues::default().with("speed", 5.0);
    let car = rig.spawn((RIGHT, speed, SoundPlayer::new("motor")));
    assert_near!(rig.run(0.048).right.frequency(), 2.0 * LOW, 2.0, "at once");

    values(&mut rig, car).set("SPEED", 10.0);
    assert_near!(rig.listen().right.frequency(), 3.0 * LOW, 0.5);
    assert_eq!(values(&mut rig, car).get("speed"), Some(10.0.into()));
    values(&mut rig, car).unset("speed");
    assert_near!(rig.listen().right.frequency(), LOW, 0.5);
}

#[test]
fn values_go_with_their_component_and_stay_with_their_entity() {
    let mut rig = Rig::with(MOTOR);
    let speed = SoundValues::default().with("speed", 5.0);
    let car = rig.spawn((RIGHT, speed.clone(), SoundPlayer::new("motor")));
    let left = Transform::from_xyz(-5.0, 0.0, 0.0);
    rig.spawn((left, SoundEmitter, SoundPlayer::new("motor")));
    let mix = rig.listen();
    assert_near!(mix.right.frequency(), 2.0 * LOW, 0.5);
    assert_near!(mix.left.frequency(), LOW, 0.5);

    rig.entity(car).remove::<SoundValues>();
    assert_near!(rig.listen().right.frequency(), LOW, 0.5);
    rig.entity(car).insert(speed);
    assert_near!(rig.listen().right.frequency(), 2.0 * LOW, 0.5);
}

#[test]
fn a_switch_reads_a_value_that_is_set_later_in_the_frame() {
    let mut rig = Rig::with(MOTOR);
    let feet = rig.spawn((RIGHT, SoundValues::default().with("surface", "grass")));
    rig.listen();
    rig.play(PlaySound::new("step").on(feet));
    values(&mut rig, feet).set("surface", "metal");
    assert_near!(rig.listen().right.level_of(HIGH), LEVEL, 0.001);
}
