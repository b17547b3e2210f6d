//! The `battletech` profile. A test whose name starts with a number is for the fault of that number in
//! `docs/battletech.md`.

mod bank;
mod bindings;
mod constants;
mod cutoff;
mod determinism;
mod doppler;
mod ears;
mod level;
mod mech;
mod placement;
mod rig;
mod rivalry;
