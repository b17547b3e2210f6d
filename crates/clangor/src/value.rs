//! Named values: what the game tells sounds about its own state.

use crate::geometry::Vec3;
use crate::{EmitterId, InstanceId, Name};

/// A number, such as a speed; a word, such as the surface underfoot; or a vector. See [`Engine::set`](crate::Engine::set).
///
/// Numbers, `bool`s, names and `[f32; 3]` convert into one. Graphs read numbers, switches read words too, and
/// watchers read all three.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value(pub(crate) Datum);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Datum {
    Number(f32),
    /// The hash of a name.
    Word(u32),
    Vector([f32; 3]),
}

impl Datum {
    /// Infinite between different words, or values of different kinds.
    pub fn distance_to(self, other: Self) -> f32 {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a - b).abs(),
            (Self::Vector(a), Self::Vector(b)) => (Vec3(a) - Vec3(b)).length(),
            _ if self == other => 0.0,
            _ => f32::INFINITY,
        }
    }
}

impl Value {
    pub(crate) fn is_finite(self) -> bool {
        match self.0 {
            // With room for the difference of two, which a glide takes.
            Datum::Number(number) => number.abs() <= f32::MAX / 4.0,
            Datum::Word(_) => true,
            Datum::Vector(vector) => Vec3(vector).length().is_finite(),
        }
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self(Datum::Number(number))
    }
}

impl From<[f32; 3]> for Value {
    fn from(vector: [f32; 3]) -> Self {
        Self(Datum::Vector(vector))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        (number as f32).into()
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        (number as f32).into()
    }
}

impl From<bool> for Value {
    fn from(is_on: bool) -> Self {
        f32::from(is_on).into()
    }
}

impl From<Name<'_>> for Value {
    fn from(word: Name) -> Self {
        Self(Datum::Word(word.key.hash))
    }
}

impl From<&str> for Value {
    fn from(word: &str) -> Self {
        Name::new(word).into()
    }
}

/// Whose value it is. An [`EmitterId`] converts into one, and so does an [`InstanceId`].
///
/// A sound looks for a value in its instance, then in its emitter, and then among the global ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(pub(crate) Owner);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Global,
    Emitter(EmitterId),
    Instance(InstanceId),
    /// The play that follows in the batch.
    NextPlay,
}

impl Scope {
    /// For every sound and bus.
    pub const GLOBAL: Self = Self(Owner::Global);
}

impl From<EmitterId> for Scope {
    fn from(emitter: EmitterId) -> Self {
        Self(Owner::Emitter(emitter))
    }
}

impl From<InstanceId> for Scope {
    fn from(instance: InstanceId) -> Self {
        Self(Owner::Instance(instance))
    }
}

impl From<&String> for Value {
    fn from(word: &String) -> Self {
        word.as_str().into()
    }
}
