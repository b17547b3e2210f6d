//! The `dothack` profile, its driver and the PS2's synthesizer, as `docs/dothack.md` describes them.

mod agreement;
mod banks;
mod driver;
mod envelopes;
mod hum;
mod plain;
mod rig;
mod sounds;
mod synthesizer;
mod voices;
