//! Pictures of audio, and the levels that caption them.
//!
//! | Module | Job |
//! |---|---|
//! | `performance` | [`Plot`]: takes audio and events as they come, and lays out the picture of a render |
//! | `waveform`, `spectrogram`, `timeline` | Its three panels |
//! | `voices` | What each sound did, gathered from events |
//! | `columns` | A summary of a signal of unknown length, in bounded memory |
//! | `levels` | [`Meter`]: peak and loudness |
//! | `difference` | The picture that `clangor diff` draws |
//! | `axes` | Scales, ticks and legends |
//! | `canvas`, `lettering`, `colours` | Pixels and the PNG file, text, and the colour scheme |

mod axes;
mod canvas;
mod colours;
mod columns;
pub mod difference;
mod lettering;
mod levels;
mod performance;
mod spectrogram;
mod timeline;
mod voices;
mod waveform;

pub use levels::Meter;
pub use performance::Plot;
