//! Tests of every format.
//!
//! | Module | Job |
//! |---|---|
//! | `wav`, `bink`, `vag`, `raw`, `thug`, `munged`, `soundfont`, `sony`, `midi` | Each of those |
//! | `every_codec` | The tests that need all four optional codecs |
//! | `missing` | Builds that leave a codec out |
//! | `riff` | Builds files, for the above |
//! | `reference`, `seeking` | Run other programs, and check seeks |

// Some of the builders serve only the tests that need every codec.
#![cfg_attr(
    not(all(
        feature = "flac",
        feature = "mp3",
        feature = "opus",
        feature = "vorbis"
    )),
    allow(dead_code)
)]

mod bink;
#[cfg(all(
    feature = "flac",
    feature = "mp3",
    feature = "opus",
    feature = "vorbis"
))]
mod every_codec;
mod midi;
#[cfg(not(any(
    feature = "flac",
    feature = "mp3",
    feature = "opus",
    feature = "vorbis"
)))]
mod missing;
mod munged;
mod raw;
mod reference;
mod riff;
mod seeking;
mod sony;
mod soundfont;
mod thug;
mod vag;
mod wav;
