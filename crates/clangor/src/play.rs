//! The arguments of calls that start sounds and act on them.

use clangor_script::Control;

use crate::director::Touch;
use crate::name::Key;
use crate::{EmitterId, InstanceId, Name, Value};

/// How many values a play can bring.
const MAX_VALUES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Nowhere,
    At([f32; 3]),
    On(EmitterId),
}

/// What a play does when one of its limits is full.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum WhenFull {
    /// What the limit says.
    #[default]
    Compete,
    Wait,
    GiveUp,
}

/// A sound to play, with choices for this one playing. A plain name converts into one.
///
/// ```
/// let shot = clangor::Play::new("rifle").at([4.0, 0.0, -9.0]).gain(0.5).pitch(1.2);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Play<'a> {
    pub(crate) sound: Name<'a>,
    pub(crate) place: Place,
    pub(crate) gain: f32,
    pub(crate) pitch: f32,
    pub(crate) pan: f32,
    pub(crate) priority: Option<f32>,
    pub(crate) skip: Option<f64>,
    pub(crate) after: Option<InstanceId>,
    pub(crate) is_paused: bool,
    pub(crate) when_full: WhenFull,
    pub(crate) touch: Touch,
    pub(crate) values: [Option<(Name<'a>, Value)>; MAX_VALUES],
    /// Whether it has been given too many values, or a control that is out of range.
    pub(crate) is_invalid: bool,
}

impl<'a> Play<'a> {
    /// The sound as it is written, at the listener.
    pub fn new(sound: impl Into<Name<'a>>) -> Self {
        let (sound, place) = (sound.into(), Place::Nowhere);
        Self {
            sound,
            place,
            gain: 1.0,
            pitch: 1.0,
            pan: 0.0,
            priority: None,
            skip: None,
            after: None,
            is_paused: false,
            when_full: WhenFull::Compete,
            values: [None; _],
            touch: Touch::default(),
            is_invalid: false,
        }
    }

    /// The sound that it asks for.
    pub fn sound(&self) -> Name<'a> {
        self.sound
    }

    /// At a fixed place.
    pub fn at(self, position: impl Into<[f32; 3]>) -> Self {
        Self {
            place: Place::At(position.into()),
            ..self
        }
    }

    /// Following an emitter.
    pub fn on(self, emitter: EmitterId) -> Self {
        Self {
            place: Place::On(emitter),
            ..self
        }
    }

    /// Multiplies the sound's `Gain`.
    pub fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Multiplies the sound's `Pitch`.
    pub fn pitch(self, ratio: f32) -> Self {
        Self {
            pitch: ratio,
            ..self
        }
    }

    /// Adds to the sound's `Pan`, from -1 (left) to 1 (right). A 3D sound ignores it.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// Replaces the sound's `Priority`, from 0 to 1.
    pub fn priority(self, priority: f32) -> Self {
        Self {
            priority: Some(priority),
            ..self
        }
    }

    /// Replaces the `Note` of a patch, from 0 to 127.
    pub fn note(self, key: u8) -> Self {
        self.control(Control::Note, key.into())
    }

    /// Multiplies the `Velocity` of a patch, by 0 to 1.
    pub fn note_velocity(self, velocity: f32) -> Self {
        self.control(Control::Velocity, velocity)
    }

    /// Replaces the `AttackTime` of a patch, with up to 60 seconds.
    pub fn attack_time(self, seconds: f64) -> Self {
        self.control(Control::AttackTime, seconds as f32)
    }

    /// Multiplies the sound's `Brightness`, by 0 to 1.
    pub fn brightness(self, brightness: f32) -> Self {
        self.control(Control::Brightness, brightness)
    }

    /// Replaces the `Tempo` of a sequence, or the one that a song begins with.
    pub fn tempo(self, beats_per_minute: f32) -> Self {
        self.control(Control::Tempo, beats_per_minute)
    }

    fn control(mut self, control: Control, value: f32) -> Self {
        self.is_invalid |= !control.range().contains(&value);
        self.touch.set(control, value);
        self
    }

    /// Gives this play a [value](crate::Engine::set) of its own. With more than four, it is refused.
    pub fn with(mut self, name: impl Into<Name<'a>>, value: impl Into<Value>) -> Self {
        match self.values.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = Some((name.into(), value.into())),
            None => self.is_invalid = true,
        }
        self
    }

    /// Starts this far into the sample.
    pub fn from_time(self, seconds: f64) -> Self {
        Self {
            skip: Some(seconds),
            ..self
        }
    }

    /// Starts with no gap when another instance ends, and after anything that is already waiting behind
    /// it. A loop is left at the end of its lap. With [`over`](crate::Engine::over), the two crossfade.
    ///
    /// If that instance has already ended this starts as any play does, and if it is stopped this is
    /// cancelled.
    pub fn after(self, instance: InstanceId) -> Self {
        Self {
            after: Some(instance),
            ..self
        }
    }

    /// Where a `MaxInstances` is full, waits for a place and steals nothing, as a line of dialogue might. The
    /// most important goes first, and only the four most important wait for each limit.
    pub fn queued(self) -> Self {
        Self {
            when_full: WhenFull::Wait,
            ..self
        }
    }

    /// Starts paused. Once its [status](crate::Engine::status) is `Paused`, even a stream is ready to be
    /// resumed on an exact frame.
    pub fn paused(self) -> Self {
        Self {
            is_paused: true,
            ..self
        }
    }
}

impl<'a, T: Into<Name<'a>>> From<T> for Play<'a> {
    fn from(sound: T) -> Self {
        Self::new(sound)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aim {
    Instance(InstanceId),
    Emitter(EmitterId),
    Sound(Key),
    Group(u32),
    Bus(u32),
    All,
}

/// The instances that a call acts on.
///
/// An [`InstanceId`] converts into one, and so do an [`EmitterId`] (its sounds) and a sound's name
/// (every instance of it, as a layer too). Only a handle reaches an instance whose start time has not yet come.
/// Only a handle or a name reaches a set of watchers itself; the other targets reach the sounds that it has played.
///
/// ```
/// # fn example(audio: &mut clangor::Engine) {
/// let theme = audio.play("theme");
/// audio.over(2.0).set_gain(clangor::Target::from(theme).layer("drums"), 0.0);
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(crate) aim: Aim,
    pub(crate) layer: Option<u32>,
}

impl Target {
    /// Everything that is playing.
    pub const ALL: Self = Self::new(Aim::All);

    /// Every instance of the sounds that have this `Group`.
    pub fn group<'a>(name: impl Into<Name<'a>>) -> Self {
        Self::new(Aim::Group(name.into().key.hash))
    }

    /// Everything that plays through this bus, or through one under it.
    pub fn bus<'a>(name: impl Into<Name<'a>>) -> Self {
        Self::new(Aim::Bus(name.into().key.hash))
    }

    /// The layers of this name within the same instances, even if their delays have not yet passed.
    /// A layer's gain and pitch multiply those of the whole.
    pub fn layer<'a>(self, name: impl Into<Name<'a>>) -> Self {
        Self {
            layer: Some(name.into().key.hash),
            ..self
        }
    }

    const fn new(aim: Aim) -> Self {
        Self { aim, layer: None }
    }
}

impl From<InstanceId> for Target {
    fn from(instance: InstanceId) -> Self {
        Self::new(Aim::Instance(instance))
    }
}

impl From<EmitterId> for Target {
    fn from(emitter: EmitterId) -> Self {
        Self::new(Aim::Emitter(emitter))
    }
}

impl<'a, T: Into<Name<'a>>> From<T> for Target {
    fn from(sound: T) -> Self {
        Self::new(Aim::Sound(sound.into().key))
    }
}
