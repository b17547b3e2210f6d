//! Plays, their events, and what is left when an entity goes.

use bevy::prelude::*;
use bevy_clangor::clangor::Outcome::{Ended, Refused, Started};
use bevy_clangor::clangor::{Event, Reason, Settings};
use bevy_clangor::{AudioRenderer, prelude::*};
use clangor_testkit::{Signal, assert_near};

use crate::rig::{HIGH, LEVEL, LOW, RATE, Rig, SOUNDS};

/// Where a sound has half its level, all on the right.
const RIGHT: Transform = Transform::from_xyz(60.0, 0.0, 0.0);

#[test]
fn an_event_plays_with_its_choices() {
    let mut rig = Rig::with("");
    let sound = PlaySound::new(String::from("hum")).adjust(|play| play.gain(0.5).pan(0.5));
    rig.play(sound.adjust(|play| play.pitch(2.0)));
    let mix = rig.listen();
    assert_near!(mix.left.level_of(2.0 * LOW), 0.25 * LEVEL, 0.001);
    assert_near!(mix.right.level_of(2.0 * LOW), 0.5 * LEVEL, 0.001);
}

#[test]
fn an_event_plays_at_a_place_or_follows_an_entity() {
    let mut rig = Rig::with("");
    let entity = rig.spawn(RIGHT);
    rig.play(PlaySound::new("hum").at(Vec3::NEG_X * 35.0));
    rig.play(PlaySound::new("whine").on(entity));
    let mix = rig.listen();
    assert_near!(mix.left.level_of(LOW), 0.75 * LEVEL, 0.001);
    assert_near!(mix.right.level_of(HIGH), 0.5 * LEVEL, 0.001);

    let left = Transform::from_xyz(-5.0, 0.0, 0.0);
    rig.entity(entity).insert(left).trigger(Teleported);
    assert_near!(rig.listen().left.level_of(HIGH), LEVEL, 0.001);
    assert_eq!(rig.outcomes("hum"), [(Started, None)]);
    assert_eq!(rig.outcomes("whine"), [(Started, Some(entity))]);
}

#[test]
fn a_player_sounds_until_it_is_replaced_or_removed() {
    let mut rig = Rig::with("");
    let entity = rig.spawn(SoundPlayer::new("hum").adjust(|play| play.gain(0.5)));
    assert_near!(rig.listen().left.level_of(LOW), 0.5 * LEVEL, 0.001);

    rig.entity(entity).insert(SoundPlayer::new("whine"));
    let mix = rig.listen();
    assert_near!(mix.left.level_of(LOW), 0.0, 0.001);
    assert_near!(mix.left.level_of(HIGH), LEVEL, 0.001);
    let player = rig.world().get::<SoundPlayer>(entity);
    assert_eq!(player.map(SoundPlayer::sound), Some("whine"));

    rig.entity(entity).remove::<SoundPlayer>();
    assert_eq!(rig.listen().left.peak(), 0.0);
    assert_eq!(rig.audio().engine().instances(), 0);
}

#[test]
fn a_player_is_removed_when_its_sound_ends() {
    let mut rig = Rig::with("");
    let entity = rig.spawn(SoundPlayer::new("beep"));
    rig.run(0.48);
    assert!(rig.entity(entity).contains::<SoundPlayer>());
    rig.run(0.08);
    assert!(!rig.entity(entity).contains::<SoundPlayer>());
    assert_eq!(rig.audio().instance_of(entity), None);
    let outcomes = [Started, Ended(Reason::Finished)].map(|outcome| (outcome, Some(entity)));
    assert_eq!(rig.outcomes("beep"), outcomes);
}

#[test]
fn a_despawn_ends_loops_and_lets_one_shots_finish() {
    let mut rig = Rig::with("");
    let parent = rig.spawn(RIGHT);
    let entity = rig.spawn((ChildOf(parent), SoundEmitter, SoundPlayer::new("hum")));
    let emitter = rig.audio().emitter_of(entity).unwrap();
    rig.play(PlaySound::new("hum").on(entity));
    rig.play(PlaySound::new("beep").on(entity));
    assert_near!(rig.listen().right.level_of(LOW), LEVEL, 0.001);

    rig.entity(parent).despawn();
    let mix = rig.listen();
    assert_near!(mix.right.level_of(LOW), 0.0, 0.001);
    assert_near!(mix.right.level_of(HIGH), 0.5 * LEVEL, 0.001);
    rig.listen();
    assert_eq!(rig.audio().engine().instances(), 0);
    assert!(!rig.audio().engine().has_emitter(emitter));
    assert_eq!(rig.log(), [""; 0]);
}

#[test]
fn removing_an_emitter_ends_its_loop() {
    let mut rig = Rig::with("");
    let entity = rig.spawn((RIGHT, SoundEmitter, SoundPlayer::new("hum")));
    assert_near!(rig.listen().right.level_of(LOW), 0.5 * LEVEL, 0.001);
    rig.entity(entity).remove::<SoundEmitter>();
    assert_eq!(rig.listen().right.peak(), 0.0);
    assert_eq!(rig.audio().emitter_of(entity), None);
    assert!(!rig.entity(entity).contains::<SoundPlayer>());
}

#[test]
fn a_one_shot_is_heard_where_its_entity_was_despawned_in_the_same_frame() {
    let mut rig = Rig::with(r#"Switch() { Name("cry"); Value("kind"); Case("bird", "beep"); }"#);
    let entity = rig.spawn((RIGHT, SoundValues::default().with("kind", "bird")));
    rig.play(PlaySound::new("cry").on(entity));
    rig.play(PlaySound::new("hum").on(entity));
    rig.entity(entity).insert(SoundPlayer::new("whine"));
    rig.entity(entity).despawn();
    let mix = rig.listen();
    assert_near!(mix.right.level_of(HIGH), 0.5 * LEVEL, 0.001);
    assert_near!(mix.right.level_of(LOW), 0.0, 0.001);
    assert_near!(mix.left.peak(), 0.0, 0.001);

    rig.play(PlaySound::new("beep").on(entity));
    rig.listen();
    assert_eq!(rig.log(), ["`beep` was not played: its entity is gone"]);
}

#[test]
fn an_unknown_sound_is_refused_and_logged_once() {
    let mut rig = Rig::with("");
    let entity = rig.spawn(SoundPlayer::new("humm"));
    rig.play(PlaySound::new("humm"));
    rig.listen();
    let refused = Refused(Reason::UnknownSound);
    let outcomes = [(refused, Some(entity)), (refused, None)];
    assert_eq!(rig.outcomes("humm"), outcomes);
    assert_eq!(rig.log(), ["`humm` was refused: unknown sound"]);
    assert!(!rig.entity(entity).contains::<SoundPlayer>());
}

#[test]
fn markers_and_layers_name_their_entity() {
    let mut rig = Rig::with(
        r#"Sound() { Name("line"); Inherit("beep"); Marker("word", 0.1); }
           SoundLayered() { Name("both"); Layer("a", "line"); Layer("b", "hum"); }"#,
    );
    let entity = rig.spawn(SoundPlayer::new("both"));
    rig.run(0.64);
    let is_marker = |message: &&AudioEvent| matches!(message.event, Event::Marker(_));
    let markers: Vec<_> = rig.events.iter().filter(is_marker).collect();
    assert_eq!(markers.len(), 1);
    assert!(rig.events.iter().all(|one| one.entity == Some(entity)));
    assert!(rig.entity(entity).contains::<SoundPlayer>(), "one plays on");
}

#[test]
fn the_resource_acts_on_what_components_have_made() {
    let mut rig = Rig::with("");
    let entity = rig.spawn((RIGHT, SoundEmitter, SoundPlayer::new("hum")));
    let emitter = rig.audio().emitter_of(entity).unwrap();
    rig.audio().engine().play_on(emitter, "whine");
    assert_near!(rig.listen().right.level_of(HIGH), 0.5 * LEVEL, 0.001);

    let instance = rig.audio().instance_of(entity).unwrap();
    rig.audio().engine().set_gain(instance, 0.5);
    assert_near!(rig.listen().right.level_of(LOW), 0.25 * LEVEL, 0.001);
}

#[test]
fn the_renderer_can_be_taken_to_another_thread() {
    let mut rig = Rig::new(ClangorPlugin::with_renderer(Settings::default()), |_, _| {});
    rig.write("sounds.snd", SOUNDS);
    rig.load("sounds.snd");
    let renderer = rig.world().remove_resource::<AudioRenderer>().unwrap();
    rig.play(PlaySound::new("hum"));
    rig.app.update();
    let callback = std::thread::spawn(|| {
        let mut samples = vec![0.0; 2 * 9_600];
        renderer.into_inner().render(&mut samples);
        samples
    });
    let left = &Signal::split(RATE, 2, &callback.join().unwrap())[0];
    assert_near!(left.during(0.1..0.2).level_of(LOW), LEVEL, 0.001);
}
