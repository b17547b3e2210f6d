use clangor_script::Output;

/// A property of sounds that the game can [scale](crate::Engine::scale_group) for a whole group. Each
/// is named as it is in the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// The level.
    Gain,
    /// The playback rate.
    Pitch,
    /// The balance of a 2D sound.
    Pan,
    /// Where the fall with distance begins.
    MinDistance,
    /// Where the sound is cut off.
    MuteDistance,
    /// Where the fall reaches silence.
    MaxDistance,
    /// The shape of the fall.
    RollOff,
    /// The level sent to the reverb.
    ReverbGain,
    /// The shape of the rise from the source.
    RollIn,
    /// Where that rise ends.
    RollInDistance,
    /// The low-pass cutoff, which is 20 kHz for a sound that has none.
    LowPass,
    /// The high-pass cutoff, which is 10 Hz for a sound that has none.
    HighPass,
    /// The brightness, which is 1 for a sound that has none.
    Brightness,
}

impl Property {
    pub(crate) fn output(self) -> Output {
        match self {
            Self::Gain => Output::Gain,
            Self::Pitch => Output::Pitch,
            Self::Pan => Output::Pan,
            Self::MinDistance => Output::MinDistance,
            Self::MuteDistance => Output::MuteDistance,
            Self::MaxDistance => Output::MaxDistance,
            Self::RollOff => Output::RollOff,
            Self::ReverbGain => Output::ReverbGain,
            Self::RollIn => Output::RollIn,
            Self::RollInDistance => Output::RollInDistance,
            Self::LowPass => Output::LowPass,
            Self::HighPass => Output::HighPass,
            Self::Brightness => Output::Brightness,
        }
    }
}
