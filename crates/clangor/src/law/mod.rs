//! Laws turn where a sound is into how each speaker plays it. A profile names one.
//!
//! The parts of each law are pure functions, which a port can call without an engine.
//!
//! | Module | `Law(...)` | In brief |
//! |---|---|---|
//! | [`modern`] | `"modern"` | SoundFL roll-off, constant-power pan and physical doppler |
//! | [`battlefront`] | `"battlefront"` | Star Wars Battlefront: a steeper roll-off, linear pan and its own doppler |
//! | [`battletech`] | `"battletech"` | The BattleTech pod: squared volume, a cutoff that follows distance, and four speakers |
//! | [`asheron`] | `"asheron"` | Asheron's Call: whole decibels, fixed when the sound starts |
//! | [`dothack`] | `"dothack"` | .hack on the PS2: a velocity that falls in a line, and its driver's messages |
//! | [`thug`] | `"thug"`, `"thug-xbox"` | Tony Hawk's Underground: four drop-off curves, on two channels or five speakers |
//!
//! [`ps2`] is no law, but has the PS2's reverb in the same form.
//!
//! A game can bring a [`Law`] of its own.

mod answer;
pub mod asheron;
pub mod battlefront;
pub mod battletech;
mod constants;
pub mod dothack;
pub mod modern;
pub mod ps2;
mod question;
mod registry;
pub mod thug;
mod unpanned;

pub(crate) use self::answer::Reach;
pub use self::answer::{Fixing, Heard};
pub use self::constants::Constants;
pub use self::question::{Emission, Listener, Placement};
pub(crate) use self::registry::{Laws, Registry};

/// From where a sound is to how it is heard. [`Settings::law`](crate::Settings::law) gives one a name for profiles.
///
/// It runs on the audio thread, for every sound in every block. So it must not allocate, lock or panic, and for
/// renders to repeat its answer must depend on nothing but the question.
///
/// ```
/// use clangor::law::{Emission, Heard, Law, Listener};
///
/// /// Full level within a range, and silence beyond.
/// struct Cliff(f32);
///
/// impl Law for Cliff {
///     fn hear(&self, sound: &Emission, listener: &Listener) -> Option<Heard> {
///         let [x, _, z] = listener.locate(sound).unwrap_or_default();
///         let gain = sound.sound_gain() * sound.play_gain() * sound.bus_gain();
///         (x * x + z * z <= self.0 * self.0).then(|| Heard::sides(listener, [gain; 2]))
///     }
/// }
///
/// let settings = clangor::Settings::default()
///     .law("cliff", |constants| Cliff(constants.number("Range", 30.0, 0.0..=1e6)));
/// ```
pub trait Law: Send + Sync {
    /// How the sound is heard, or `None` if it is out of range.
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard>;

    /// What holds for as long as a sound plays. If anything does, even a loop is refused when it starts out of range.
    fn fixes(&self, placement: Placement) -> Fixing {
        let _ = placement;
        Fixing::Nothing
    }
}
