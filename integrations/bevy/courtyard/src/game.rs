//! The game and all its audio, with no window. It is seen from above, in metres, with +Y up the screen.

use bevy::prelude::*;
use bevy_clangor::clangor::{Axes, Settings};
use bevy_clangor::prelude::*;

use super::recordings;

/// Half the yard's width and depth.
pub const YARD: Vec2 = Vec2::new(11.0, 6.5);
/// The ground is wooden from here to the right.
pub const DECK_EDGE: f32 = 4.0;
pub const TRACK_RADIUS: f32 = 5.0;
const WALKING_SPEED: f32 = 4.0;
const STRIDE: f32 = 1.4;

/// What the player asks for. The two buttons are cleared when they have been acted on.
#[derive(Resource, Default)]
pub struct Controls {
    pub walk: Vec2,
    pub rings_bell: bool,
    pub switches_cart: bool,
}

#[derive(Component, Default)]
pub struct Player {
    since_step: f32,
}

#[derive(Component)]
pub struct Fountain;

#[derive(Component)]
pub struct Bell;

#[derive(Component, Default)]
pub struct Cart {
    angle: f32,
}

/// The ears face up the screen.
pub fn settings() -> Settings {
    Settings::default().axes(Axes::Z_UP_RIGHT_HANDED)
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .add_systems(Startup, lay_out)
        .add_systems(Update, (walk, ring_bell, switch_cart, drive_cart));
}

fn lay_out(mut commands: Commands, assets: Res<AssetServer>) {
    let bank = assets.load_bank_with("courtyard.snd", recordings::loader().watch(true));
    commands.spawn(SoundBank(bank));
    commands.spawn((Player::default(), SoundListener, SoundValues::default()));
    commands.spawn((Bell, Transform::from_xyz(8.0, 4.0, 0.0)));
    commands.spawn((
        Fountain,
        Transform::from_xyz(-7.5, 0.0, 0.0),
        SoundEmitter,
        SoundPlayer::new("fountain"),
    ));
}

fn walk(
    mut commands: Commands,
    controls: Res<Controls>,
    time: Res<Time>,
    player: Single<(Entity, &mut Player, &mut Transform, &mut SoundValues)>,
) {
    let (entity, mut player, mut transform, mut values) = player.into_inner();
    let from = transform.translation.truncate();
    let step = controls.walk.normalize_or_zero() * WALKING_SPEED * time.delta_secs();
    let to = (from + step).clamp(-YARD, YARD);
    transform.translation = to.extend(0.0);
    player.since_step += from.distance(to);
    if player.since_step >= STRIDE {
        player.since_step = 0.0;
        values.set("surface", if to.x > DECK_EDGE { "wood" } else { "gravel" });
        commands.trigger(PlaySound::new("footstep").on(entity));
    }
}

fn ring_bell(
    mut commands: Commands,
    mut controls: ResMut<Controls>,
    bell: Single<Entity, With<Bell>>,
) {
    if std::mem::take(&mut controls.rings_bell) {
        commands.trigger(PlaySound::new("bell").on(*bell));
    }
}

/// The motor starts with the entity, and fades out when that is despawned.
fn switch_cart(
    mut commands: Commands,
    mut controls: ResMut<Controls>,
    cart: Option<Single<Entity, With<Cart>>>,
) {
    if !std::mem::take(&mut controls.switches_cart) {
        return;
    }
    if let Some(cart) = cart {
        commands.entity(*cart).despawn();
    } else {
        commands.spawn((
            Cart::default(),
            Transform::from_xyz(TRACK_RADIUS, 0.0, 0.0),
            SoundValues::default().with("speed", 0.0),
            SoundPlayer::new("cart"),
        ));
    }
}

fn drive_cart(time: Res<Time>, cart: Single<(&mut Cart, &mut Transform, &mut SoundValues)>) {
    let (mut cart, mut transform, mut values) = cart.into_inner();
    // The track slopes, so the cart is fastest at the bottom of the screen.
    let speed = 7.0 - 4.0 * cart.angle.sin();
    cart.angle += speed / TRACK_RADIUS * time.delta_secs();
    transform.translation = (Vec2::from_angle(cart.angle) * TRACK_RADIUS).extend(0.0);
    values.set("speed", speed);
}
