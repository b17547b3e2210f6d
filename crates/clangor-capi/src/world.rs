//! Emitters, listeners and spaces
//!
//! Places are in the game's own axes and unit. A rotation is a quaternion, as x, y, z and w. Directions need not have
//! unit length.

use clangor::tools::foreign::Id;
use clangor::{EmitterId, Engine, Shape, Timed};

use crate::boundary::*;
use crate::engine::{checked, command};
use crate::handles::*;
use crate::results::*;
use crate::timing::timed;

fn try_place(
    engine: clangor_engine,
    emitter: clangor_emitter,
    body: impl FnOnce(&mut Engine, EmitterId) -> Answer,
) -> clangor_result {
    command(engine, |engine| {
        live_emitter(engine, emitter).and_then(|id| body(engine, id))
    })
}

fn place(
    engine: clangor_engine,
    emitter: clangor_emitter,
    body: impl FnOnce(&mut Engine, EmitterId),
) -> clangor_result {
    try_place(engine, emitter, |engine, id| {
        body(engine, id);
        Ok(())
    })
}

fn change(
    engine: clangor_engine,
    emitter: clangor_emitter,
    body: impl FnOnce(Timed, EmitterId),
) -> clangor_result {
    timed(engine, |engine, pending| {
        live_emitter(engine, emitter).map(|id| body(pending.on(engine), id))
    })
}

/// Makes an emitter. There is no limit on their number.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_add_emitter(
    engine: clangor_engine,
    position: In<[f32; 3]>,
    mut emitter: Out<clangor_emitter>,
) -> clangor_result {
    call(|| {
        let (emitter, position) = (emitter.cleared("emitter")?, position.get("position")?);
        let id = engine.with(|host| checked(&mut host.engine, |it| Ok(it.emitter(position))))?;
        *emitter = Id::Emitter(id).to_bits();
        Ok(())
    })
}

/// Removes an emitter. Its loops and paused sounds end, and its one-shots finish where it was.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_remove_emitter(
    engine: clangor_engine,
    emitter: clangor_emitter,
) -> clangor_result {
    place(engine, emitter, |it, id| it.remove_emitter(id))
}

/// Moves an emitter, smoothly, and with the doppler that its speed implies.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_move_to(
    engine: clangor_engine,
    emitter: clangor_emitter,
    position: In<[f32; 3]>,
) -> clangor_result {
    try_place(engine, emitter, |it, id| {
        position
            .get("position")
            .map(|position| it.move_to(id, position))
    })
}

/// Moves an emitter at once, with no doppler.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_teleport(
    engine: clangor_engine,
    emitter: clangor_emitter,
    position: In<[f32; 3]>,
) -> clangor_result {
    try_place(engine, emitter, |it, id| {
        position
            .get("position")
            .map(|position| it.teleport(id, position))
    })
}

/// Gives the velocity that doppler uses from now on, in units a second. It does not move the emitter.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_velocity(
    engine: clangor_engine,
    emitter: clangor_emitter,
    velocity: In<[f32; 3]>,
) -> clangor_result {
    try_place(engine, emitter, |it, id| {
        velocity
            .get("velocity")
            .map(|velocity| it.set_velocity(id, velocity))
    })
}

/// Goes back to working out an emitter's velocity from its moves.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_derive_velocity(
    engine: clangor_engine,
    emitter: clangor_emitter,
) -> clangor_result {
    place(engine, emitter, |it, id| it.derive_velocity(id))
}

/// Turns an emitter, which points the cones of its sounds, or its ears if it is a listener.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_turn(
    engine: clangor_engine,
    emitter: clangor_emitter,
    rotation: In<[f32; 4]>,
) -> clangor_result {
    try_place(engine, emitter, |it, id| {
        rotation
            .get("rotation")
            .map(|rotation| it.turn(id, rotation))
    })
}

/// Turns an emitter to point along `forward`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_turn_along(
    engine: clangor_engine,
    emitter: clangor_emitter,
    forward: In<[f32; 3]>,
    up: In<[f32; 3]>,
) -> clangor_result {
    try_place(engine, emitter, |it, id| {
        it.turn_along(id, forward.get("forward")?, up.get("up")?);
        Ok(())
    })
}

/// Moves the listener, and turns it.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_listen_from(
    engine: clangor_engine,
    position: In<[f32; 3]>,
    rotation: In<[f32; 4]>,
) -> clangor_result {
    command(engine, |it| {
        it.listen_from(position.get("position")?, rotation.get("rotation")?);
        Ok(())
    })
}

/// Moves the listener, and turns it to look along `forward`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_listen_along(
    engine: clangor_engine,
    position: In<[f32; 3]>,
    forward: In<[f32; 3]>,
    up: In<[f32; 3]>,
) -> clangor_result {
    command(engine, |it| {
        it.listen_along(
            position.get("position")?,
            forward.get("forward")?,
            up.get("up")?,
        );
        Ok(())
    })
}

/// Makes an emitter a further listener, as for a split screen. There may be four in all, and the nearest hears each
/// sound.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_add_listener(
    engine: clangor_engine,
    emitter: clangor_emitter,
) -> clangor_result {
    place(engine, emitter, |it, id| it.add_listener(id))
}

/// Makes a further listener an ordinary emitter again.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_remove_listener(
    engine: clangor_engine,
    emitter: clangor_emitter,
) -> clangor_result {
    place(engine, emitter, |it, id| it.remove_listener(id))
}

/// Says which `Space` an emitter or a listener is in, wherever it stands. "Default" is outside them all. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_enter(
    engine: clangor_engine,
    emitter: clangor_emitter,
    space: Text,
) -> clangor_result {
    timed(engine, |engine, pending| {
        let (id, space) = (live_emitter(engine, emitter)?, space.get("space")?);
        pending.on(engine).enter(id, space);
        Ok(())
    })
}

/// Goes back to finding an emitter's space from where it stands. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_leave(
    engine: clangor_engine,
    emitter: clangor_emitter,
) -> clangor_result {
    change(engine, emitter, |it, id| it.leave(id))
}

/// Puts a wall between an emitter and the listeners, from 0 (none) to 1. It muffles 3D sounds and their reverb. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_occlusion(
    engine: clangor_engine,
    emitter: clangor_emitter,
    amount: f32,
) -> clangor_result {
    change(engine, emitter, |it, id| it.set_occlusion(id, amount))
}

/// Puts an obstacle in the way, from 0 (none) to 1. It muffles only the direct sound. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_obstruction(
    engine: clangor_engine,
    emitter: clangor_emitter,
    amount: f32,
) -> clangor_result {
    change(engine, emitter, |it, id| it.set_obstruction(id, amount))
}

#[derive(PartialEq)]
pub enum ShapeKind {
    Cuboid,
    Sphere,
}

enumeration! {
    /// Which fields of a `clangor_shape` count.
    pub enum clangor_shape_kind: ShapeKind {
        CLANGOR_SHAPE_CUBOID = 0 => ShapeKind::Cuboid,
        CLANGOR_SHAPE_SPHERE = 1 => ShapeKind::Sphere,
    }
}

growable! {
    /// A box between two opposite corners, or a sphere.
    pub struct clangor_shape {
        kind: clangor_shape_kind,
        corner: [f32; 3],
        opposite: [f32; 3],
        /// Turns a box about its centre. All zeros leave it as it is.
        rotation: [f32; 4],
        centre: [f32; 3],
        radius: f32,
    }
}

impl clangor_shape {
    fn get(&self) -> Answer<Shape> {
        let cuboid = Shape::cuboid(self.corner, self.opposite);
        Ok(match self.kind.get()? {
            ShapeKind::Cuboid if self.rotation == [0.0; 4] => cuboid,
            ShapeKind::Cuboid => cuboid.turned(self.rotation),
            ShapeKind::Sphere => Shape::sphere(self.centre, self.radius),
        })
    }
}

/// Gives a `Space` its extent, besides the shapes that are written for it, and in place of any that an earlier call
/// gave.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_shapes(
    engine: clangor_engine,
    space: Text,
    shapes: In<clangor_shape>,
    count: usize,
) -> clangor_result {
    command(engine, |it| {
        // SAFETY: the count is the caller's.
        let shapes = unsafe { shapes.read_all(count, "shapes") }?;
        let shapes: Answer<Vec<_>> = shapes.iter().map(clangor_shape::get).collect();
        it.set_shapes(space.get("space")?, shapes?);
        Ok(())
    })
}
