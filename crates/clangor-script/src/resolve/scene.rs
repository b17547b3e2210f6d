//! What a scene holds once its names are looked up.

use crate::Symbol;

/// A timeline of what a game would do.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Its name.
    pub name: Symbol,
    /// Its length in seconds, at most a day, if it gives one.
    pub duration: Option<f64>,
    /// The emitters that it names. Each stands at the origin until it is placed.
    pub emitters: Vec<Symbol>,
    /// Its actions by time, and in written order at one time.
    pub cues: Vec<Cue>,
}

/// An action and its time.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// Seconds from the start of the scene.
    pub time: f64,
    /// What happens.
    pub action: Action,
}

/// The playing sounds that an action applies to. A written name is tried in this order.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Those on the emitter at this index of [`Scene::emitters`].
    Emitter(usize),
    /// Every play of a sound, stream or playlist. The name may have a [prefix](crate::split_kind).
    Sound(Symbol),
    /// Every play of the sounds in a group.
    Group(Symbol),
}

/// One thing that a game does. Each is written in a scene under the same name.
///
/// The names of sounds and playlists are as written, with any [prefix](crate::split_kind).
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Puts the listener at a place.
    Listener {
        /// The place.
        position: [f32; 3],
    },
    /// Moves the listener in a straight line.
    MoveListener {
        /// Where the move ends.
        to: [f32; 3],
        /// How long it takes.
        seconds: f64,
    },
    /// Turns the listener.
    Face {
        /// The bearing: clockwise from -Z, seen from above.
        degrees: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Puts an emitter at a place.
    Place {
        /// An index into [`Scene::emitters`].
        emitter: usize,
        /// The place.
        position: [f32; 3],
    },
    /// Moves an emitter in a straight line, from the origin if it has no place yet.
    Move {
        /// An index into [`Scene::emitters`].
        emitter: usize,
        /// Where the move ends.
        to: [f32; 3],
        /// How long it takes.
        seconds: f64,
    },
    /// Takes an emitter away.
    Remove {
        /// An index into [`Scene::emitters`].
        emitter: usize,
    },
    /// Plays a sound on an emitter, or at the listener.
    Play {
        /// The sound, which may not exist.
        sound: Symbol,
        /// An index into [`Scene::emitters`].
        emitter: Option<usize>,
    },
    /// Plays a sound at a fixed place.
    PlayAt {
        /// The sound, which may not exist.
        sound: Symbol,
        /// The place.
        position: [f32; 3],
    },
    /// Plays a sound when the scene's latest play of another ends, and where that one is.
    Queue {
        /// The sound, which may not exist.
        sound: Symbol,
        /// A sound that the scene has already played or queued.
        after: Symbol,
        /// The length of the crossfade, if the scene gives one.
        seconds: Option<f64>,
    },
    /// Goes on to the next track or queued sound.
    Skip {
        /// What it acts on.
        target: Target,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Switches a track on or off.
    SwitchTrack {
        /// A playlist that exists, even where a sound or stream shares its name.
        playlist: Symbol,
        /// One of its tracks.
        track: Symbol,
        /// Whether the track is to be played.
        is_on: bool,
    },
    /// Stops sounds.
    Stop {
        /// What it acts on.
        target: Target,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Pauses sounds.
    Pause {
        /// What it acts on.
        target: Target,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Resumes sounds.
    Resume {
        /// What it acts on.
        target: Target,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Moves the playhead of sounds.
    Seek {
        /// What it acts on.
        target: Target,
        /// Seconds into the sample.
        position: f64,
    },
    /// Changes the gain of sounds.
    Gain {
        /// What it acts on.
        target: Target,
        /// A factor of amplitude.
        value: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Changes the pitch of sounds.
    Pitch {
        /// What it acts on.
        target: Target,
        /// A ratio of playback rates.
        value: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Changes the pan of sounds.
    Pan {
        /// What it acts on.
        target: Target,
        /// From -1 (left) to 1 (right).
        value: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Changes a bus's gain.
    FadeBus {
        /// A bus that exists.
        bus: Symbol,
        /// A factor of amplitude.
        gain: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
}
