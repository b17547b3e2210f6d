//! Tests of every format.
//!
//! | Module | Job |
//! |---|---|
//! | `wav`, `bink`, `vag`, `raw`, `thug` | Each of those |
//! | `compressed` | Vorbis, Opus, FLAC and MP3, against ffmpeg |
//! | `loops` | Loop tags, and copies that keep them |
//! | `damage` | Compressed files that are cut, mutated or untruthful |
//! | `streaming` | Memory, the cost of opening, and sources that fail |
//! | `missing` | Builds that leave a codec out |
//! | `riff`, `bik`, `pages` | Build and alter files, for the above |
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

mod bik;
mod bink;
#[cfg(all(
    feature = "flac",
    feature = "mp3",
    feature = "opus",
    feature = "vorbis"
))]
mod compressed;
#[cfg(all(
    feature = "flac",
    feature = "mp3",
    feature = "opus",
    feature = "vorbis"
))]
mod damage;
#[cfg(all(
    feature = "flac",
    feature = "mp3",
    feature = "opus",
    feature = "vorbis"
))]
mod loops;
#[cfg(not(any(
    feature = "flac",
    feature = "mp3",
    feature = "opus",
    feature = "vorbis"
)))]
mod missing;
mod pages;
mod raw;
mod reference;
mod riff;
mod seeking;
#[cfg(all(
    feature = "flac",
    feature = "mp3",
    feature = "opus",
    feature = "vorbis"
))]
mod streaming;
mod thug;
mod vag;
mod wav;
