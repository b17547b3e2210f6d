use super::{Engine, Timed};
use crate::channel::Order;
use crate::value::Owner;
use crate::{Name, Scope, Value};

/// Telling sounds about the game's state.
impl Engine {
    /// Sets a named value, for parameter graphs, switches and watchers to read. It is kept until it is
    /// [unset](Self::unset), or its emitter or instance is gone.
    ///
    /// ```
    /// # fn example(audio: &mut clangor::Engine, car: clangor::EmitterId) {
    /// audio.set(car, "speed", 0.8);
    /// audio.set(car, "surface", "gravel");
    /// audio.over(10.0).set(clangor::Scope::GLOBAL, "rain", 1.0);
    /// # }
    /// ```
    pub fn set<'a>(
        &mut self,
        scope: impl Into<Scope>,
        name: impl Into<Name<'a>>,
        value: impl Into<Value>,
    ) {
        self.at_once().set(scope, name, value);
    }

    /// Forgets a named value. Graphs of a value that is not set have no effect.
    pub fn unset<'a>(&mut self, scope: impl Into<Scope>, name: impl Into<Name<'a>>) {
        self.at_once().unset(scope, name);
    }
}

impl Timed<'_> {
    /// See [`Engine::set`]. Only a number glides, and only from another number.
    pub fn set<'a>(
        self,
        scope: impl Into<Scope>,
        name: impl Into<Name<'a>>,
        value: impl Into<Value>,
    ) {
        let (name, value) = (name.into(), value.into());
        if value.is_finite() {
            self.store("set", scope.into(), name, Some(value));
        } else {
            self.engine
                .ignore("set", format_args!("`{name}` would not be finite"));
        }
    }

    /// See [`Engine::unset`].
    pub fn unset<'a>(self, scope: impl Into<Scope>, name: impl Into<Name<'a>>) {
        self.store("unset", scope.into(), name.into(), None);
    }

    fn store(self, call: &str, Scope(owner): Scope, name: Name, value: Option<Value>) {
        let exists = match owner {
            Owner::Emitter(emitter) => self.engine.knows_emitter(call, emitter),
            Owner::Instance(instance) => self.engine.handles.gauge(instance).is_some(),
            Owner::Global | Owner::NextPlay => true,
        };
        if exists {
            if value.is_some() {
                self.engine.note_value(name);
            }
            self.send(
                call,
                Order::Value(owner, name.key.hash, value.map(|value| value.0)),
            );
        }
    }
}
