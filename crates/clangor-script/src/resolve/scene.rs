//! What a scene holds once its names are looked up.

use super::{Boundary, Control, Output, Value};
use crate::Symbol;

/// A timeline of what a game would do.
#[derive(Clone, Debug, PartialEq)]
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
    /// The music's boundary that it waits for from then. Moves, turns and removals never wait.
    pub on: Option<Boundary>,
    /// What happens.
    pub action: Action,
}

/// The playing sounds that an action applies to. A written name is tried in this order.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Those on the emitter at this index of [`Scene::emitters`].
    Emitter(usize),
    /// Every play of a sound of any kind. The name may have a [prefix](crate::split_kind).
    Sound(Symbol),
    /// Every play of the sounds in a group.
    Group(Symbol),
    /// Every play under a bus.
    Bus(Symbol),
    /// The layers of this name within a target, which is not itself a layer: `"target/layer"`.
    Layer(Box<Target>, Symbol),
}

/// What a game can change about a bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BusControl {
    /// A factor of amplitude.
    Gain,
    /// A ratio of playback rates.
    Pitch,
    /// In hertz; infinite for none.
    LowPass,
    /// In hertz; 0 for none.
    HighPass,
    /// 0 or 1.
    Mute,
    /// 0 or 1.
    Solo,
    /// 0 or 1.
    Pause,
}

/// One thing that a game does. Each is written in a scene under the same name, unless it says.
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
    /// Plays a sound on an emitter, or at the listener: `Play`, `PlayQueued` and `PlayNote`. Asks for a `Music`.
    Play {
        /// The sound, which may not exist.
        sound: Symbol,
        /// An index into [`Scene::emitters`].
        emitter: Option<usize>,
        /// Whether it waits for a place where a limit or a stream is full.
        is_queued: bool,
        /// The key and the velocity that `PlayNote` gives.
        note: Option<(u8, f32)>,
    },
    /// Mixes by another profile.
    SwitchProfile {
        /// A profile that exists.
        profile: Symbol,
    },
    /// Says whether the game's window has the focus.
    Focus {
        /// Whether it has.
        is_on: bool,
    },
    /// Sets a control of sounds.
    Control {
        /// What it acts on.
        target: Target,
        /// Which.
        control: Control,
        /// It is within the control's range.
        value: f32,
    },
    /// Sends a MIDI message.
    Message {
        /// What it acts on.
        target: Target,
        /// A status, and up to two bytes of data.
        bytes: Vec<u8>,
    },
    /// Sets a named vector.
    SetVector {
        /// An index into [`Scene::emitters`].
        emitter: usize,
        /// The value's name.
        name: Symbol,
        /// What it becomes.
        vector: [f32; 3],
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
    /// Stops sounds, or withdraws the request for a `Music`.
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
    /// Scales a property of every sound in a group.
    ScaleGroup {
        /// A group that exists.
        group: Symbol,
        /// The property.
        output: Output,
        /// What a graph would give for it.
        factor: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Changes a bus: `FadeBus`, `PitchBus`, `MuteBus` and the others that end in `Bus`.
    SetBus {
        /// A bus that exists.
        bus: Symbol,
        /// What changes.
        control: BusControl,
        /// Its new value.
        value: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Blends a snapshot in or out.
    Snapshot {
        /// A snapshot that exists.
        snapshot: Symbol,
        /// From 0 to 1.
        weight: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Sets a named value: `Set` and `SetGlobal`.
    Set {
        /// An index into [`Scene::emitters`], or `None` for a global value.
        emitter: Option<usize>,
        /// The value's name.
        name: Symbol,
        /// What it becomes.
        value: Value,
        /// How long a number takes to get there, if the scene says.
        seconds: Option<f64>,
    },
    /// Takes a named value away: `Unset` and `UnsetGlobal`.
    Unset {
        /// An index into [`Scene::emitters`], or `None` for a global value.
        emitter: Option<usize>,
        /// The value's name.
        name: Symbol,
    },
    /// Turns an emitter.
    Aim {
        /// An index into [`Scene::emitters`].
        emitter: usize,
        /// The bearing: clockwise from -Z, seen from above.
        degrees: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Makes an emitter a further listener, or ends that.
    Listen {
        /// An index into [`Scene::emitters`].
        emitter: usize,
        /// Whether it listens.
        is_on: bool,
    },
    /// Names the space that something is in: `Enter` and `Leave`.
    Enter {
        /// A space that exists, or `None` to let the place decide again.
        space: Option<Symbol>,
        /// An index into [`Scene::emitters`], or `None` for the listener.
        emitter: Option<usize>,
    },
    /// Says how far a wall shuts an emitter off.
    Occlude {
        /// An index into [`Scene::emitters`].
        emitter: usize,
        /// From 0 to 1.
        amount: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Says how far an obstacle stands in an emitter's direct path.
    Obstruct {
        /// An index into [`Scene::emitters`].
        emitter: usize,
        /// From 0 to 1.
        amount: f32,
        /// How long it takes, if the scene says.
        seconds: Option<f64>,
    },
    /// Plays what a class of soldier sounds like on a surface.
    Foley {
        /// A surface that exists.
        surface: Symbol,
        /// The class of one of its members.
        class: Symbol,
        /// The name of an event's property, such as `Jump`.
        event: Symbol,
        /// An index into [`Scene::emitters`].
        emitter: Option<usize>,
    },
    /// Keeps the player inside a trigger region.
    Region {
        /// A region that exists.
        region: Symbol,
        /// `Alliance`, `Empire`, `Republic` or `CIS`.
        side: Symbol,
        /// The share of reinforcements that is left, from 0 to 1.
        reinforcements: f32,
        /// Where its sounds play.
        centre: [f32; 3],
        /// How long the player stays inside.
        seconds: f64,
    },
    /// Switches a trigger group on or off.
    EnableGroup {
        /// A trigger group that exists.
        group: Symbol,
        /// Whether regions may pick it.
        is_on: bool,
    },
}
