use super::Engine;
use crate::EmitterId;
use crate::channel::{Change, Command, Order};
use crate::director::MAX_LISTENERS;
use crate::geometry::{Facing, Vec3};

/// Placing emitters and listeners, in the game's own [axes](crate::Settings::axes) and
/// [unit](crate::Settings::unit).
impl Engine {
    /// A new emitter. There is no limit on their number.
    pub fn emitter(&mut self, position: impl Into<[f32; 3]>) -> EmitterId {
        self.vector("emitter", position.into())
            .map_or(EmitterId::NONE, |position| self.emitters.add(position))
    }

    /// Removes an emitter. Its loops and paused sounds end, and its one-shots finish where it was.
    pub fn remove_emitter(&mut self, emitter: EmitterId) {
        self.remove_emitter_at(emitter, 0);
    }

    /// `frame` must be in the block that applies this batch, since the next may reuse the emitter's slot.
    pub(crate) fn remove_emitter_at(&mut self, emitter: EmitterId, frame: u64) {
        self.listeners.retain(|&listener| listener != emitter);
        match self.emitters.remove(emitter) {
            Some(true) => self.push(Command {
                at: frame,
                ..Command::at_once(Order::Emitter(emitter, Change::Remove))
            }),
            Some(false) => {}
            None => self.ignore(
                "remove_emitter",
                "that is the listener, or is already removed",
            ),
        }
    }

    /// The listener, as an emitter. It can be moved, teleported and given a velocity like any other.
    pub fn listener(&self) -> EmitterId {
        EmitterId::LISTENER
    }

    /// Makes an emitter a further listener, as for a split screen. There may be four in all.
    ///
    /// Each sound is heard once, by the listener nearest to it. The reverb is that of the first.
    pub fn add_listener(&mut self, emitter: EmitterId) {
        if emitter == EmitterId::LISTENER || self.listeners.contains(&emitter) {
            return;
        }
        if 1 + self.listeners.len() == MAX_LISTENERS {
            self.ignore(
                "add_listener",
                format_args!("there are already {MAX_LISTENERS} listeners"),
            );
        } else if self.knows_emitter("add_listener", emitter) {
            self.listeners.push(emitter);
            self.push(Command::at_once(Order::Emitter(
                emitter,
                Change::Listen(true),
            )));
        }
    }

    /// Makes a further listener an ordinary emitter again.
    pub fn remove_listener(&mut self, emitter: EmitterId) {
        if self.listeners.contains(&emitter) {
            self.listeners.retain(|&listener| listener != emitter);
            self.push(Command::at_once(Order::Emitter(
                emitter,
                Change::Listen(false),
            )));
        } else {
            self.ignore(
                "remove_listener",
                "that emitter was not added as a listener",
            );
        }
    }

    /// Turns an emitter by a quaternion given as `[x, y, z, w]`. It points the cones of its sounds, or its
    /// ears if it is a listener. The sounds of an emitter that has never been turned have no cones.
    pub fn turn(&mut self, emitter: EmitterId, rotation: impl Into<[f32; 4]>) {
        self.face("turn", emitter, self.settings.axes.rotated(rotation.into()));
    }

    /// Turns an emitter to point along `forward`. Neither direction need have unit length.
    pub fn turn_along(
        &mut self,
        emitter: EmitterId,
        forward: impl Into<[f32; 3]>,
        up: impl Into<[f32; 3]>,
    ) {
        self.face(
            "turn_along",
            emitter,
            self.settings.axes.facing(forward.into(), up.into()),
        );
    }

    /// Moves an emitter, smoothly, and with the doppler that its speed implies.
    #[inline]
    pub fn move_to(&mut self, emitter: EmitterId, position: impl Into<[f32; 3]>) {
        if let Some(position) = self.vector("move_to", position.into()) {
            let moved = self.emitters.move_to(emitter, position);
            self.expect_emitter("move_to", moved);
        }
    }

    /// Moves an emitter at once, with no doppler.
    pub fn teleport(&mut self, emitter: EmitterId, position: impl Into<[f32; 3]>) {
        if let Some(position) = self.vector("teleport", position.into()) {
            let moved = self.emitters.teleport(emitter, position);
            self.expect_emitter("teleport", moved);
        }
    }

    /// Gives the velocity that doppler uses from now on, in units a second. It does not move the emitter.
    pub fn set_velocity(&mut self, emitter: EmitterId, velocity: impl Into<[f32; 3]>) {
        if let Some(velocity) = self.vector("set_velocity", velocity.into()) {
            let set = self.emitters.set_velocity(emitter, Some(velocity));
            self.expect_emitter("set_velocity", set);
        }
    }

    /// Goes back to working out an emitter's velocity from its moves.
    pub fn derive_velocity(&mut self, emitter: EmitterId) {
        let set = self.emitters.set_velocity(emitter, None);
        self.expect_emitter("derive_velocity", set);
    }

    /// Moves the listener, and turns it by a quaternion given as `[x, y, z, w]`.
    pub fn listen_from(&mut self, position: impl Into<[f32; 3]>, rotation: impl Into<[f32; 4]>) {
        let facing = self.settings.axes.rotated(rotation.into());
        self.listen("listen_from", position.into(), facing);
    }

    /// Moves the listener, and turns it to look along `forward`. Neither direction need have unit length.
    pub fn listen_along(
        &mut self,
        position: impl Into<[f32; 3]>,
        forward: impl Into<[f32; 3]>,
        up: impl Into<[f32; 3]>,
    ) {
        let facing = self.settings.axes.facing(forward.into(), up.into());
        self.listen("listen_along", position.into(), facing);
    }

    fn listen(&mut self, call: &str, position: [f32; 3], facing: Option<Facing>) {
        let Some(position) = self.vector(call, position) else {
            return;
        };
        if facing.is_some() {
            self.emitters.move_to(EmitterId::LISTENER, position);
        }
        self.face(call, EmitterId::LISTENER, facing);
    }

    fn face(&mut self, call: &str, emitter: EmitterId, facing: Option<Facing>) {
        match facing {
            Some(facing) => self.at_once().change(call, emitter, Change::Turn(facing)),
            None => self.ignore(call, "its directions are zero, parallel or not finite"),
        }
    }

    pub(super) fn knows_emitter(&mut self, call: &str, emitter: EmitterId) -> bool {
        let found = self.emitters.has_plays(emitter);
        self.expect_emitter(call, found).is_some()
    }

    #[inline(always)]
    fn vector(&mut self, call: &str, vector: [f32; 3]) -> Option<Vec3> {
        let mapped = self.settings.axes.vector(vector, self.settings.unit);
        if mapped.is_none() {
            self.ignore_vector(call, vector);
        }
        mapped
    }

    #[cold]
    fn ignore_vector(&mut self, call: &str, vector: [f32; 3]) {
        self.ignore(
            call,
            format_args!("{vector:?} is not finite, or is too large"),
        );
    }

    #[inline]
    pub(super) fn expect_emitter<T>(&mut self, call: &str, found: Option<T>) -> Option<T> {
        if found.is_none() {
            self.ignore(call, "its emitter has been removed");
        }
        found
    }
}
