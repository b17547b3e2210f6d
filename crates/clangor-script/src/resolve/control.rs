//! What can be changed about one play of a sound.

use std::ops::RangeInclusive;

/// Something about one play that a game, a watcher or a sequence can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Control {
    /// Multiplies the level.
    Gain,
    /// Multiplies the playback rate.
    Pitch,
    /// Adds to the balance.
    Pan,
    /// Raises the pitch, on top of `Pitch`.
    Cents,
    /// The key that a patch plays, which is rounded.
    Note,
    /// How hard a patch is struck, from 0 to 1.
    Velocity,
    /// The seconds that a patch takes to rise, in place of its own.
    AttackTime,
    /// From dull at 0 to open at 1.
    Brightness,
    /// The beats a minute of a sequence or a song.
    Tempo,
}

impl Control {
    /// Each is at the index that `as usize` gives it.
    pub const ALL: [Self; 9] = [
        Self::Gain,
        Self::Pitch,
        Self::Pan,
        Self::Cents,
        Self::Note,
        Self::Velocity,
        Self::AttackTime,
        Self::Brightness,
        Self::Tempo,
    ];

    pub(crate) const WORDS: &[&str] = &[
        "Gain",
        "Pitch",
        "Pan",
        "Cents",
        "Note",
        "Velocity",
        "AttackTime",
        "Brightness",
        "Tempo",
    ];

    /// Its name in the language.
    pub const fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    /// The values that it can have.
    pub const fn range(self) -> RangeInclusive<f32> {
        match self {
            Self::Gain | Self::Pitch => 0.0..=1e4,
            Self::Pan => -2.0..=2.0,
            Self::Cents => -12_000.0..=12_000.0,
            Self::Note => 0.0..=127.0,
            Self::Velocity | Self::Brightness => 0.0..=1.0,
            Self::AttackTime => 0.0..=60.0,
            Self::Tempo => 0.0..=10_000.0,
        }
    }
}

/// A value for each [`Control`] that has been given one, by `as usize`.
pub type ControlValues = [Option<f32>; Control::ALL.len()];
