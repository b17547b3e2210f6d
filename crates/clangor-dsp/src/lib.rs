//! Clangor's signal processing kernels. This crate is internal: its API may change in any release.
//!
//! Every kernel gives the same bits on every instruction set. Phase and ramps are defined per frame,
//! lanes never mix, and multiply-add is fused on all paths. The tests hold a plain scalar twin of each.
//!
//! | Module | Job |
//! |---|---|
//! | `simd` | Which instruction set runs the kernels |
//! | `block` | The fixed unit of mixing |
//! | `phase` | Playheads and rates in fixed point |
//! | `resample` | Sinc, cubic, linear and Gaussian interpolation at any rate |
//! | `modulation` | What envelopes and LFOs do to a note through a block |
//! | `mix` | Sample conversion, products, and accumulation with ramped gains |
//! | `transpose` | Rows into lanes and back, for recursive filters |
//! | `filter` | Resonant low-pass, low-pass, high-pass and shelf, for sixteen channels at a time |
//! | `binaural` | A moving fractional delay, and convolution |
//! | `reverb` | Early reflections and a feedback delay network, with I3DL2's controls |
//! | `spu` | The reverb of the PS2's sound chip |
//! | `any_reverb` | Either of those two, chosen when it is tuned |
//! | `chorus` | A stereo chorus from four drifting delays |
//! | `compressor` | The compressor on a bus |
//! | `limiter` | The look-ahead limiter on the output |

mod any_reverb;
mod binaural;
mod block;
mod chorus;
mod compressor;
mod filter;
mod limiter;
mod mix;
mod modulation;
mod phase;
mod resample;
mod reverb;
mod simd;
mod spu;
mod transpose;

pub use any_reverb::{AnyReverb, AnyRoom};
pub use binaural::{DELAY_REACH, DELAY_SLEW, TAP_GROUP};
pub use block::{BLOCK, Block};
pub use chorus::Chorus;
pub use compressor::{Compression, Compressor};
pub use filter::{FilterBank, FilterState, Resonance, TICK, Tone};
pub use limiter::Limiter;
pub use modulation::{Curves, Factors, KNOTS, Modulation, Triangle};
pub use phase::{Position, Step};
pub use resample::{GAUSSIAN_TABLE, Interpolation, Pace, Pair, Resampler, Sink};
pub use reverb::{Reverb, Room};
pub use simd::{Kernels, Path};
pub use spu::{Spu, SpuPreset, SpuRoom};
