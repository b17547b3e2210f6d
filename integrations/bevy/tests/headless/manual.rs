//! The code of `docs/bevy.md`, and tests that run it.

use bevy::prelude::*;
use bevy_clangor::prelude::*;

#[cfg(feature = "device")]
#[expect(dead_code, reason = "it would open a sound device")]
fn main() {
    App::new()
        .add_plugins((DefaultPlugins, ClangorPlugin::default()))
        .add_systems(Startup, set_up)
        .run();
}

#[derive(Component)]
struct Car;

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(SoundBank(assets.load_bank("audio")));
    commands.spawn(SoundListener); // Usually with the camera.
    commands.spawn((
        Car,
        Transform::from_xyz(1.0, 0.0, 0.0),
        SoundEmitter,
        SoundPlayer::new("engine"),
    ));
}

fn honk(mut commands: Commands, car: Single<Entity, With<Car>>) {
    let horn = PlaySound::new("horn").adjust(|play| play.gain(0.5));
    commands.trigger(horn.on(*car));
}

fn restart(mut commands: Commands, car: Single<Entity, With<Car>>) {
    commands
        .entity(*car)
        .insert(Transform::from_xyz(-1.0, 0.0, 0.0))
        .insert(SoundValues::default().with("speed", 5.0))
        .trigger(Teleported);
}

fn speed_up(mut values: Single<&mut SoundValues, With<Car>>) {
    values.set("speed", 10.0);
}

use bevy_clangor::clangor::{Axes, Settings};

fn from_above() -> Settings {
    Settings::default()
        .axes(Axes::Z_UP_RIGHT_HANDED)
        .unit(1.0 / 32.0)
}

fn slow_down(mut audio: ResMut<Audio>, car: Single<Entity, With<Car>>) {
    if let Some(motor) = audio.instance_of(*car) {
        audio.engine().over(0.05).set_pitch(motor, 0.5);
    }
}

use bevy_clangor::clangor::Event;

fn scrap_after_horn(mut commands: Commands, mut messages: MessageReader<AudioEvent>) {
    for message in messages.read() {
        if let (Event::Sound(sound), Some(car)) = (&message.event, message.entity)
            && sound.sound() == "horn"
            && sound.outcome().is_final()
        {
            commands.entity(car).try_despawn();
        }
    }
}

use bevy_clangor::AudioRenderer;

/// One frame of a game that runs at 60 a second, as stereo at 48 kHz.
fn record_frame(app: &mut App) -> Vec<f32> {
    app.update();
    let mut samples = vec![0.0; 2 * 800];
    let mut renderer = app.world_mut().resource_mut::<AudioRenderer>();
    renderer.get_mut().render(&mut samples);
    samples
}

use bevy_ecs::system::RunSystemOnce;
use clangor_testkit::{Signal, assert_near};

use crate::rig::{LEVEL, LOW, RATE, Rig, tone};

const PAGE: &str = include_str!("../../../../docs/bevy.md");

/// Bevy's own is in the `bevy` crate, and has these among others.
#[cfg(feature = "device")]
struct DefaultPlugins;

#[cfg(feature = "device")]
impl Plugin for DefaultPlugins {
    fn build(&self, app: &mut App) {
        let (tasks, assets) = (TaskPoolPlugin::default(), AssetPlugin::default());
        app.add_plugins((tasks, assets, TransformPlugin));
    }
}

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language))
}

fn start(settings: Settings) -> Rig {
    let mut rig = Rig::new(ClangorPlugin::offline(settings), |_, _| {});
    rig.write("audio/motor.wav", tone(LOW));
    rig.write("audio/sounds.snd", blocks("snd").next().unwrap());
    rig.app.add_systems(Startup, set_up);
    rig.run_until("it has loaded", Rig::has_loaded);
    assert_eq!(rig.log(), [""; 0]);
    rig
}

#[test]
fn this_file_has_all_the_pages_code() {
    let lines = include_str!("manual.rs").lines();
    let is_extra = |line: &&str| line.starts_with("#[cfg") || line.starts_with("#[expect");
    let code = lines
        .filter(|line| !is_extra(line))
        .collect::<Vec<_>>()
        .join("\n");
    assert!(blocks("rust").count() > 0);
    for block in blocks("rust") {
        assert!(code.contains(block), "{block}");
    }
}

#[test]
fn the_car_does_what_the_page_says() {
    let mut rig = start(Settings::default());
    assert_near!(rig.listen().right.level_of(LOW), LEVEL, 0.001);
    rig.world().run_system_once(restart).unwrap();
    assert_near!(rig.listen().left.level_of(1.5 * LOW), LEVEL, 0.001);
    rig.world().run_system_once(speed_up).unwrap();
    assert_near!(rig.listen().left.level_of(2.0 * LOW), LEVEL, 0.001);
    rig.world().run_system_once(slow_down).unwrap();
    assert_near!(rig.listen().left.level_of(LOW), LEVEL, 0.001);

    rig.app.add_systems(Update, scrap_after_horn);
    rig.world().run_system_once(honk).unwrap();
    let samples: Vec<_> = (0..24).flat_map(|_| record_frame(&mut rig.app)).collect();
    let left = &Signal::split(RATE, 2, &samples)[0];
    let horn = left.during(0.05..0.15).level_of(3.0 * LOW);
    assert_near!(horn, 0.5 * LEVEL, 0.001);
    assert_eq!(left.during(0.3..0.4).peak(), 0.0);
}

#[test]
fn a_game_seen_from_above_measures_in_pixels() {
    let mut rig = start(from_above());
    let mut cars = rig.world().query_filtered::<Entity, With<Car>>();
    let car = cars.single(rig.world()).unwrap();
    // Halfway from the default `MinDistance` of 1 to the `MaxDistance` of 100.
    rig.entity(car)
        .insert(Transform::from_xyz(50.5 * 32.0, 0.0, 0.0));
    assert_near!(rig.listen().right.level_of(LOW), 0.5 * LEVEL, 0.001);
}
