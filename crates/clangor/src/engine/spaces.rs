use super::{Engine, Timed};
use crate::capture::Step;
use crate::channel::{Change, Order};
use crate::{EmitterId, Name, Shape};

/// Saying what lies between sounds and listeners.
impl Engine {
    /// Says which `Space` an emitter or a listener is in, wherever it stands. `Default` is outside them all.
    pub fn enter<'a>(&mut self, emitter: EmitterId, space: impl Into<Name<'a>>) {
        self.at_once().enter(emitter, space);
    }

    /// Goes back to finding an emitter's space from where it stands.
    pub fn leave(&mut self, emitter: EmitterId) {
        self.at_once().leave(emitter);
    }

    /// Gives a `Space` its extent, besides the shapes that are written for it, and in place of any that an
    /// earlier call gave.
    pub fn set_shapes<'a>(
        &mut self,
        space: impl Into<Name<'a>>,
        shapes: impl IntoIterator<Item = Shape>,
    ) {
        let (call, space) = ("set_shapes", space.into());
        if self
            .expect_name(call, "space", space, |plan| &plan.space_indices)
            .is_none()
        {
            return;
        }
        match shapes
            .into_iter()
            .map(|shape| shape.mapped(&self.settings))
            .collect::<Option<Vec<_>>>()
        {
            Some(shapes) => {
                self.record(|recorder| recorder.step(Step::Shapes(space.key.hash, shapes.clone())));
                self.outbox.set_shapes(space.key.hash, shapes);
            }
            None => self.ignore(call, "a shape is not finite, or has a negative radius"),
        }
    }

    /// Puts a wall between an emitter and the listeners, from 0 (none) to 1. It muffles the emitter's 3D
    /// sounds and their reverb: at 1, high frequencies by 40 dB and low ones by 10.
    pub fn set_occlusion(&mut self, emitter: EmitterId, amount: f32) {
        self.at_once().set_occlusion(emitter, amount);
    }

    /// Puts an obstacle in the way, from 0 (none) to 1. It muffles only the direct sound: at 1, high
    /// frequencies by 30 dB and low ones by 3.
    pub fn set_obstruction(&mut self, emitter: EmitterId, amount: f32) {
        self.at_once().set_obstruction(emitter, amount);
    }
}

impl Timed<'_> {
    /// See [`Engine::enter`]. The change takes half a second, whatever [`over`](Self::over) says.
    pub fn enter<'a>(self, emitter: EmitterId, space: impl Into<Name<'a>>) {
        let space = space.into();
        if self
            .engine
            .expect_name("enter", "space", space, |plan| &plan.space_indices)
            .is_some()
        {
            self.change("enter", emitter, Change::Enter(Some(space.key.hash)));
        }
    }

    /// See [`Engine::leave`].
    pub fn leave(self, emitter: EmitterId) {
        self.change("leave", emitter, Change::Enter(None));
    }

    /// See [`Engine::set_occlusion`].
    pub fn set_occlusion(self, emitter: EmitterId, amount: f32) {
        if let Some(amount) = self.engine.checked("set_occlusion", amount, 0.0..=1.0) {
            self.change("set_occlusion", emitter, Change::Occlude(amount));
        }
    }

    /// See [`Engine::set_obstruction`].
    pub fn set_obstruction(self, emitter: EmitterId, amount: f32) {
        if let Some(amount) = self.engine.checked("set_obstruction", amount, 0.0..=1.0) {
            self.change("set_obstruction", emitter, Change::Obstruct(amount));
        }
    }

    pub(super) fn change(self, call: &str, emitter: EmitterId, change: Change) {
        if self.engine.knows_emitter(call, emitter) {
            self.send(call, Order::Emitter(emitter, change));
        }
    }
}
