//! Tests of WAV reading and writing.
//!
//! | Module | Job |
//! |---|---|
//! | `codecs` | Every encoding, against ffmpeg, sox and worked examples |
//! | `containers` | Files that are odd but playable, and loops |
//! | `errors` | Files that are not playable |
//! | `incremental` | Reading and seeking piece by piece |
//! | `writing` | Written files, as other programs read them |
//! | `corpus` | Real files |

mod codecs;
mod containers;
mod corpus;
mod errors;
mod incremental;
mod writing;
