use crate::geometry::Vec3;
use crate::{EmitterId, Engine};

/// A straight line between two moments, in seconds of the scene.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    from: Vec3,
    to: Vec3,
    start: f64,
    end: f64,
    /// Whether the engine has yet to be told where it ends.
    is_active: bool,
}

impl Line {
    pub fn at(&self, time: f64) -> Vec3 {
        if time >= self.end {
            return self.to;
        }
        self.from.towards(
            self.to,
            ((time - self.start) / (self.end - self.start)) as f32,
        )
    }

    pub fn head_for(&mut self, to: [f32; 3], start: f64, seconds: f64) {
        *self = Self {
            from: self.at(start),
            to: Vec3(to),
            start,
            end: start + seconds,
            is_active: true,
        };
    }

    /// Position and velocity at `time`, unless they are what they were at the last call.
    fn next(&mut self, time: f64) -> Option<(Vec3, Vec3)> {
        let was_active = std::mem::replace(&mut self.is_active, time < self.end);
        let pace = if self.is_active {
            (self.end - self.start).recip() as f32
        } else {
            0.0
        };
        was_active.then(|| (self.at(time), (self.to - self.from) * pace))
    }
}

/// Something that a scene moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Actor {
    pub emitter: Option<EmitterId>,
    pub line: Line,
    /// Its first coordinate is the bearing, in degrees.
    pub heading: Line,
}

impl Actor {
    pub fn emitter(&mut self, engine: &mut Engine) -> EmitterId {
        *self
            .emitter
            .get_or_insert_with(|| engine.emitter(self.line.from.0))
    }

    pub fn follow_line(&mut self, engine: &mut Engine, time: f64) {
        if let Some((position, velocity)) = self.line.next(time) {
            let emitter = self.emitter(engine);
            // Each block has its own position and an exact velocity, so there is nothing to smooth or derive.
            engine.teleport(emitter, position.0);
            engine.set_velocity(emitter, velocity.0);
        }
        if let Some((Vec3([degrees, ..]), _)) = self.heading.next(time) {
            let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians());
            let emitter = self.emitter(engine);
            engine.turn_along(emitter, [sine as f32, 0.0, -cosine as f32], [0.0, 1.0, 0.0]);
        }
    }
}
