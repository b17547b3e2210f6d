//! A courtyard to walk about in, with a fountain, a bell and a cart.
//!
//! | Module | Job |
//! |---|---|
//! | `game` | The game and all its audio |
//! | `recordings` | Its samples |
//!
//! This file has the window, the shapes and the keys.

mod game;
mod recordings;

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy_clangor::prelude::*;

use game::{Bell, Cart, Controls, DECK_EDGE, Fountain, Player, TRACK_RADIUS, YARD};

fn main() -> AppExit {
    let window = Window {
        title: "Courtyard: arrows or WASD to walk, Space for the bell, C for the cart".into(),
        resolution: (960, 600).into(),
        ..default()
    };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        }))
        .add_plugins((ClangorPlugin::open(game::settings()), game::plugin))
        .add_systems(Startup, draw_ground)
        .add_systems(PreUpdate, read_keys.after(bevy::input::InputSystems))
        .add_observer(draw::<Player>(0.4, Color::WHITE))
        .add_observer(draw::<Fountain>(1.0, Color::srgb(0.2, 0.5, 0.9)))
        .add_observer(draw::<Bell>(0.6, Color::srgb(0.9, 0.8, 0.2)))
        .add_observer(draw::<Cart>(0.5, Color::srgb(0.9, 0.2, 0.2)))
        .run()
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    use KeyCode::*;
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    *controls = Controls {
        walk: Vec2::new(
            held([ArrowRight, KeyD]) - held([ArrowLeft, KeyA]),
            held([ArrowUp, KeyW]) - held([ArrowDown, KeyS]),
        ),
        rings_bell: keys.just_pressed(Space),
        switches_cart: keys.just_pressed(KeyC),
    };
}

fn draw_ground(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let view = OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin {
            min_width: 2.0 * YARD.x + 2.0,
            min_height: 2.0 * YARD.y + 2.0,
        },
        ..OrthographicProjection::default_2d()
    };
    commands.spawn((Camera2d, Projection::Orthographic(view), Msaa::Off));

    let gravel = Rectangle::from_size(2.0 * YARD);
    let deck = Rectangle::new(YARD.x - DECK_EDGE, 2.0 * YARD.y);
    let track = Annulus::new(TRACK_RADIUS - 0.1, TRACK_RADIUS + 0.1);
    let mut lay = |mesh: Mesh, colour: Color, x: f32, z: f32| {
        commands.spawn((
            Mesh2d(meshes.add(mesh)),
            MeshMaterial2d(materials.add(colour)),
            Transform::from_xyz(x, 0.0, z),
        ));
    };
    let deck_middle = (YARD.x + DECK_EDGE) / 2.0;
    lay(gravel.into(), Color::srgb(0.4, 0.4, 0.38), 0.0, -3.0);
    lay(deck.into(), Color::srgb(0.45, 0.3, 0.18), deck_middle, -2.0);
    lay(track.into(), Color::srgb(0.2, 0.2, 0.2), 0.0, -1.0);
}

type Palette<'w> = (ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<ColorMaterial>>);

/// An observer that shows each `T` as a disc.
fn draw<T: Component>(radius: f32, colour: Color) -> impl Fn(On<Add, T>, Commands, Palette) {
    move |added, mut commands, (mut meshes, mut materials)| {
        commands.entity(added.entity).insert((
            Mesh2d(meshes.add(Circle::new(radius))),
            MeshMaterial2d(materials.add(colour)),
        ));
    }
}
