//! The tests that need all four optional codecs.
//!
//! | Module | Job |
//! |---|---|
//! | `compressed` | Vorbis, Opus, FLAC and MP3, against ffmpeg |
//! | `loops` | Loop tags, and copies that keep them |
//! | `damage` | Compressed files that are cut, mutated or untruthful |
//! | `streaming` | Memory, the cost of opening, and sources that fail |

mod compressed;
mod damage;
mod loops;
mod streaming;
