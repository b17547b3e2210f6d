//! .hack
//!
//! These take the game's own units and axes, with the ground in X and Y and with +Z up. An effect is a row of its
//! `seData` table, as stored: program, port, channel, note, velocity, a byte that is not read, and decay in two.

use std::collections::VecDeque;

use clangor::law::dothack::{self, Camera, Driver, Effect, Game};

use crate::boundary::*;
use crate::results::*;

enumeration! {
    /// One of the four volumes.
    pub enum clangor_dothack_game: Game {
        CLANGOR_DOTHACK_INFECTION = 0 => Game::Infection,
        CLANGOR_DOTHACK_MUTATION = 1 => Game::Mutation,
        CLANGOR_DOTHACK_OUTBREAK = 2 => Game::Outbreak,
        CLANGOR_DOTHACK_QUARANTINE = 3 => Game::Quarantine,
    }
}

growable! {
    /// What the game hears from.
    pub struct clangor_dothack_camera {
        eye: [f32; 3],
        /// What it looks at.
        view_point: [f32; 3],
        is_first_person: clangor_bool,
    }
}

fn read_camera(camera: In<clangor_dothack_camera>) -> Answer<Camera> {
    let given = camera.read("camera")?;
    let camera = Camera::new(given.eye, given.view_point);
    Ok(if given.is_first_person == 0 {
        camera
    } else {
        camera.first_person()
    })
}

/// How far a source is from the eye.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_distance(
    camera: In<clangor_dothack_camera>,
    source: In<[f32; 3]>,
    game: clangor_dothack_game,
    distance: Out<f32>,
) -> clangor_result {
    realtime(|| {
        let (camera, source) = (read_camera(camera)?, source.get("source")?);
        distance.set("distance", camera.distance(source, game.get()?))
    })
}

/// How far a source is to the left of ahead, with 65,536 to a turn.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_angle(
    camera: In<clangor_dothack_camera>,
    source: In<[f32; 3]>,
    angle: Out<u16>,
) -> clangor_result {
    realtime(|| angle.set("angle", read_camera(camera)?.angle(source.get("source")?)))
}

/// The distance at which an effect with this decay would fall to nothing.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_reach(decay: i16) -> f32 {
    pure(|| dothack::reach(decay))
}

/// The velocity of a loop at a distance, or 0 where it is not played. A one-shot is also held to `written`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_velocity(written: i8, decay: i16, distance: f32) -> u8 {
    pure(|| dothack::velocity(written, decay, distance).unwrap_or(0))
}

/// The expression of the travellers' hum, for a transparency from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_hum_volume(distance: f32, transparency: f32) -> u8 {
    pure(|| dothack::hum_volume(distance, transparency))
}

/// The pan for an angle, from 0 at the left to 126 at the right.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_pan(angle: u16) -> u8 {
    pure(|| dothack::pan(angle))
}

/// Whether a source at an angle is bent down.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_is_behind(angle: u16) -> clangor_bool {
    pure(|| dothack::is_behind(angle).into())
}

/// A driver, and the messages that have not been taken.
pub struct Messages(Driver, VecDeque<Vec<u8>>);

/// An object that is the game's sound driver. Its calls only make messages, for a `Midi` with `Synthesizer("ps2")`.
pub type clangor_dothack_driver = Handle<Messages>;

impl Object for Messages {
    const NAME: &str = "driver";
}

fn drive(driver: clangor_dothack_driver, body: impl FnOnce(&mut Driver)) -> Answer {
    driver.with(|it| {
        body(&mut it.0);
        Ok(())
    })
}

fn read_effect(effect: In<[u8; 8]>) -> Answer<Effect> {
    effect.get("effect").map(Effect::from_bytes)
}

/// Makes a driver, which has no camera yet.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_create(
    game: clangor_dothack_game,
    mut driver: Out<clangor_dothack_driver>,
) -> clangor_result {
    call(|| {
        let driver = driver.cleared("driver")?;
        Handle::new(Messages(Driver::new(game.get()?), VecDeque::new())).map(|made| *driver = made)
    })
}

/// With a null camera, everything is near and straight ahead.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_set_camera(
    driver: clangor_dothack_driver,
    camera: In<clangor_dothack_camera>,
) -> clangor_result {
    call(|| {
        let camera = (!camera.is_null())
            .then(|| read_camera(camera))
            .transpose()?;
        drive(driver, |it| it.set_camera(camera))
    })
}

/// Plays an effect that has no place.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_play(
    driver: clangor_dothack_driver,
    effect: In<[u8; 8]>,
) -> clangor_result {
    call(|| {
        let effect = read_effect(effect)?;
        drive(driver, |it| it.play(effect))
    })
}

/// Plays a one-shot, unless it is out of reach.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_play_at(
    driver: clangor_dothack_driver,
    effect: In<[u8; 8]>,
    position: In<[f32; 3]>,
) -> clangor_result {
    call(|| {
        let (effect, position) = (read_effect(effect)?, position.get("position")?);
        drive(driver, |it| it.play_at(effect, position))
    })
}

/// Starts a loop and gives its slot, or returns `CLANGOR_NONE` if it is out of reach or all eight are taken.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_start_loop(
    driver: clangor_dothack_driver,
    effect: In<[u8; 8]>,
    position: In<[f32; 3]>,
    mut slot: Out<u8>,
) -> clangor_result {
    call(|| {
        let (effect, position) = (read_effect(effect)?, position.get("position")?);
        let slot = slot.cleared("slot")?;
        driver
            .with(|it| it.0.start_loop(effect, position).ok_or(Failure::NONE))
            .map(|it| *slot = it)
    })
}

/// Releases the loop in a slot, and frees the slot.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_stop_loop(
    driver: clangor_dothack_driver,
    slot: u8,
) -> clangor_result {
    call(|| drive(driver, |it| it.stop_loop(slot)))
}

/// Starts the travellers' hum, silently, unless it is running or no slot is free.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_start_hum(
    driver: clangor_dothack_driver,
) -> clangor_result {
    call(|| drive(driver, |it| it.start_hum()))
}

/// Pans the hum and sets its level. The game calls it on each frame in which the transparency is not 0.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_update_hum(
    driver: clangor_dothack_driver,
    position: In<[f32; 3]>,
    transparency: f32,
) -> clangor_result {
    call(|| {
        let position = position.get("position")?;
        drive(driver, |it| it.update_hum(position, transparency))
    })
}

/// The desktop's change of data. The hum takes no more updates, but sounds on.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_change_data(
    driver: clangor_dothack_driver,
) -> clangor_result {
    call(|| drive(driver, |it| it.change_data()))
}

/// Silences every channel and frees every slot.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_load_area(
    driver: clangor_dothack_driver,
) -> clangor_result {
    call(|| drive(driver, |it| it.load_area()))
}

/// Takes the oldest message and gives its length, or returns `CLANGOR_NONE`. Give each one to `clangor_midi`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_dothack_driver_next_message(
    driver: clangor_dothack_driver,
    message: Out<[u8; 8]>,
    mut count: Out<usize>,
) -> clangor_result {
    call(|| {
        let (count, mut bytes) = (count.cleared("count")?, [0; 8]);
        message.set("message", bytes)?;
        let taken = driver.with(|Messages(driver, messages)| {
            messages.extend(driver.messages());
            messages.pop_front().ok_or(Failure::NONE)
        })?;
        bytes[..taken.len()].copy_from_slice(&taken);
        *count = taken.len();
        message.set("message", bytes)
    })
}
