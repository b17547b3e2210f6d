//! Emitters and listeners.

use std::f32::consts::{FRAC_PI_2, PI};
use std::f64::consts::FRAC_1_SQRT_2;

use bevy::prelude::*;
use bevy_clangor::clangor::Settings;
use bevy_clangor::{ClangorSystems, prelude::*};
use clangor_testkit::{Signal, assert_near};

use crate::rig::{HIGH, LEVEL, LOW, Mix, Rig, SOUNDS};

const SPEED_OF_SOUND: f64 = 343.0;

fn at(x: f32, z: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z)
}

fn hum(transform: Transform) -> impl Bundle {
    (transform, SoundEmitter, SoundPlayer::new("hum"))
}

#[track_caller]
fn assert_gains(mix: &Mix, hertz: f64, left: f64, right: f64) {
    assert_near!(mix.left.level_of(hertz) / LEVEL, left, 0.005, "on the left");
    assert_near!(mix.right.level_of(hertz) / LEVEL, right, 0.005);
}

/// The furthest that any cycle is from the hum's pitch, in hertz.
fn waver(signal: &Signal) -> f64 {
    let cycles = signal.cycles();
    assert!(cycles.len() > 20);
    let errors = cycles.iter().skip(2).map(|(_, hertz)| (hertz - LOW).abs());
    errors.fold(0.0, f64::max)
}

#[test]
fn an_emitter_is_heard_from_its_place() {
    let mut rig = Rig::with("");
    let source = rig.spawn(hum(at(60.0, 0.0)));
    assert_gains(&rig.listen(), LOW, 0.0, 0.5);

    // Only a move from rest, which takes a quarter of a second, has no doppler.
    rig.listen();
    // 30 degrees to the left, where the rightward part is -0.5 and the pan's angle 22.5 degrees.
    rig.entity(source).insert(at(-2.5, -2.5 * 3f32.sqrt()));
    let (sine, cosine) = 22.5f64.to_radians().sin_cos();
    assert_gains(&rig.listen(), LOW, cosine, sine);
}

#[test]
fn a_child_is_heard_where_its_parent_puts_it() {
    let mut rig = Rig::with("");
    let turned = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let parent = rig.spawn(turned.with_scale(Vec3::splat(7.0)));
    rig.spawn((hum(at(0.0, -5.0)), ChildOf(parent)));
    assert_gains(&rig.listen(), LOW, 0.75, 0.0);
}

#[test]
fn the_listener_moves_and_turns_with_its_entity() {
    let mut rig = Rig::with("");
    rig.spawn(hum(at(60.0, 0.0)));
    let ears = rig.spawn((SoundListener, at(25.0, 0.0)));
    assert_gains(&rig.listen(), LOW, 0.0, 0.75);
    rig.entity(ears)
        .insert(at(25.0, 0.0).with_rotation(Quat::from_rotation_y(PI)));
    assert_gains(&rig.listen(), LOW, 0.75, 0.0);
}

#[test]
fn a_cone_points_forward() {
    let mut rig = Rig::with(
        r#"Sound() { Name("horn"); Inherit("hum"); ConeInnerAngle(60); ConeOuterAngle(120); ConeOuterGain(0.2); }"#,
    );
    let horn = rig.spawn((at(5.0, 0.0), SoundEmitter, SoundPlayer::new("horn")));
    assert_gains(&rig.listen(), LOW, 0.0, 0.2);
    rig.entity(horn)
        .insert(at(5.0, 0.0).looking_at(Vec3::ZERO, Vec3::Y));
    assert_gains(&rig.listen(), LOW, 0.0, 1.0);
}

#[test]
fn what_is_scaled_to_nothing_is_still_placed() {
    let mut rig = Rig::with("");
    rig.spawn(hum(at(60.0, 0.0).with_scale(Vec3::ZERO)));
    assert_gains(&rig.listen(), LOW, 0.0, 0.5);
    assert_eq!(rig.log(), [""; 0]);
}

#[test]
fn an_approaching_emitter_has_doppler_by_either_clock() {
    for plugin in [ClangorPlugin::offline, ClangorPlugin::with_renderer] {
        let mut rig = Rig::new(plugin(Settings::default()), |_, _| {});
        rig.write("sounds.snd", SOUNDS);
        rig.load("sounds.snd");
        let source = rig.spawn(hum(at(0.0, -50.0)));
        let mix = rig.run_with(0.4, |rig, time| {
            rig.entity(source).insert(at(0.0, 30.0 * time - 50.0));
        });
        let expected = LOW * SPEED_OF_SOUND / (SPEED_OF_SOUND - 30.0);
        assert_near!(mix.left.during(0.2..0.4).frequency(), expected, 0.5);
    }
}

// The jumps below are of 2 metres in a frame, which the engine would take for a speed of 125 metres a second.

#[test]
fn a_new_emitter_or_listener_has_no_doppler() {
    let mut rig = Rig::with("");
    rig.spawn(hum(at(0.0, -2.0)));
    assert!(waver(&rig.run(0.096).left) < 1.0);
    rig.spawn((SoundListener, at(0.0, 2.0)));
    assert!(waver(&rig.run(0.096).left) < 1.0);
}

#[test]
fn an_emitter_spawned_after_transforms_are_propagated_has_no_doppler() {
    let mut rig = Rig::with("");
    let spawn = |mut commands: Commands| _ = commands.spawn(hum(at(0.0, -2.0)));
    let late = spawn.run_if(run_once).after(TransformSystems::Propagate);
    rig.app.add_systems(PostUpdate, late.before(ClangorSystems));
    assert!(waver(&rig.run(0.096).left) < 1.0);
}

#[test]
fn a_teleport_has_no_doppler_for_an_entity_or_its_children() {
    for is_listener in [false, true] {
        let mut rig = Rig::with("");
        let parent = rig.spawn(at(0.0, 0.0));
        let source = rig.spawn(hum(at(0.0, -3.0)));
        let ears = rig.spawn((SoundListener, at(0.0, 3.0)));
        let child = if is_listener { ears } else { source };
        rig.entity(child).insert(ChildOf(parent));
        rig.listen();

        rig.entity(parent).insert(at(0.0, 2.0)).trigger(Teleported);
        assert!(waver(&rig.run(0.096).left) < 1.0);
        rig.entity(parent).insert(at(0.0, 0.0));
        assert!(waver(&rig.run(0.096).left) > 20.0, "a plain move has it");
    }
}

#[test]
fn each_sound_is_heard_by_the_nearest_listener_that_is_left() {
    let mut rig = Rig::with("");
    let first = rig.spawn((SoundListener, at(0.0, 0.0)));
    let second = rig.spawn((SoundListener, at(65.0, 0.0)));
    rig.spawn(hum(at(5.0, 0.0)));
    rig.spawn((at(60.0, 0.0), SoundEmitter, SoundPlayer::new("whine")));
    let mix = rig.listen();
    assert_gains(&mix, LOW, 0.0, 1.0);
    assert_gains(&mix, HIGH, 1.0, 0.0);

    rig.entity(second).remove::<SoundListener>();
    assert_gains(&rig.listen(), HIGH, 0.0, 0.5);

    rig.entity(second).insert(SoundListener);
    rig.listen();
    rig.entity(first).despawn();
    assert_gains(&rig.listen(), LOW, 0.5, 0.0);
    assert_eq!(rig.log(), [""; 0]);
}

#[test]
fn a_sound_on_the_listener_stays_in_the_middle() {
    let mut rig = Rig::with("");
    let ears = rig.spawn((SoundListener, hum(at(40.0, 0.0))));
    let mix = rig.run_with(0.2, |rig, time| {
        rig.entity(ears).insert(at(40.0 + 20.0 * time, 0.0));
    });
    assert!(waver(&mix.left) < 1.0);
    assert_gains(&rig.listen(), LOW, FRAC_1_SQRT_2, FRAC_1_SQRT_2);
}
