//! Clangor's C library. `include/clangor.h` is made from these sources by `tests/header`, and is their documentation.
//!
//! | Module | Job |
//! |---|---|
//! | `boundary` | Makes what C passes safe to use, and turns failures and panics into results |
//! | `results`, `handles` | What every call takes and returns |
//! | `files`, `loader`, `banks` | Loading |
//! | `own_law`, `settings`, `engine`, `renderer` | Making an engine, and running it |
//! | `timing`, `values`, `plays`, `feeder`, `sounds` | Playing sounds, and acting on them |
//! | `world`, `buses` | Emitters, listeners and spaces, and the mix |
//! | `events`, `queries` | Asking what happened |
//! | `laws` | Each game's pure functions |
//!
//! Items whose names begin with `clangor_` or `CLANGOR_` go into the header, with their comments. A change may add
//! functions, constants, and fields at the end of a struct. It may alter and remove nothing.

#![allow(non_camel_case_types)]

mod banks;
mod boundary;
mod buses;
mod engine;
mod events;
mod feeder;
mod files;
mod handles;
mod laws;
mod loader;
mod own_law;
mod plays;
mod queries;
mod renderer;
mod results;
mod settings;
mod sounds;
mod timing;
mod values;
mod world;
