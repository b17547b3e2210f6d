//! Clangor's speed and quality, measured beside other mixers. Start it with `bench/run`.
//!
//! # Method
//!
//! **The work.** Every contestant renders the same scene offline through its public API: 10 s of
//! 48 kHz stereo, on one thread, 512 frames at a time. Samples, pitches and paths are the same for all.
//! Loading and the arithmetic of the paths are outside the timing; position updates are inside it.
//!
//! **The figures.** A round times each contestant once on each workload, with a fresh engine, and
//! each round starts one contestant later. Time is the thread's processor time, so waiting for a core
//! does not count. A figure is the median of the rounds. Machines drift, so trust the ratios, which are
//! to OpenAL Soft's mode of matching quality in the same run.
//!
//! **Every voice is heard.** Each voice has a tone of its own. An untimed first round renders the very
//! scenes that are timed, and the run fails unless every tone is in the spectrum of both halves.
//!
//! **The effects act.** In W2 the tones round 5 kHz must be 3 dB lower, within 1 dB, than in the same
//! scene with no filter, and those under 1.5 kHz the same. Then the voices are stopped, and a tail must
//! follow whose decay time is within a quarter of 1.5 s. The tail's level is that of the 0.2 s that begin
//! 0.1 s after the stop, against the mix before it.
//!
//! **The crowd is all there.** Only Clangor has virtual voices, so only it plays W5. Its time includes
//! the moves, the plays and reading every event, and is divided by the 256 voices. It is compared with
//! OpenAL Soft's linear mode on W1 moving, so run the two together: `--work W5 --work moving`. The tones
//! of the 224 nearest loops must be in the output, and so must farther loops and one-shots. By the
//! engine's own account, 256 sounds must have voices after every block, voices must change hands, every
//! one-shot must start, and every loop must be alive at the end.
//!
//! **Quality** is measured with one still voice and float samples. THD+N is all that comes out beside
//! a 1 kHz or a 10 kHz sine taken from 44.1 to 48 kHz. The alias is all that comes out of a 15 kHz sine
//! at pitch 2, against the level of the 1 kHz sine.
//!
//! **Decoding** is of a whole file from memory to floats, beside `ffmpeg -benchmark`, whose own figure
//! for processor time leaves out its start-up and the opening of the file. Rounds take turns likewise.
//!
//! **Where the engines differ.**
//!
//! | | Clangor | OpenAL Soft | Kira |
//! |---|---|---|---|
//! | Set-up | The `modern` profile | Loopback, plain stereo, sends only in W2 | A spatial track for each voice |
//! | Samples | 16-bit | 16-bit | The same values as stereo floats, its only format |
//! | Moves | Positions | Positions and velocities, deferred | Positions |
//! | Doppler | From derived velocities | From the given velocities | None |
//! | Limiter | On | On | None; it clamps |
//! | Fall with distance | Straight | Straight | Straight in decibels |
//! | Low-pass | Two-pole Butterworth | A two-pole shelf, its only kind | Two-pole Butterworth |
//! | Send | After the filter | Unfiltered, which costs it least | After the filter |
//! | Reverb | I3DL2 | EFX's standard one, with the same settings | Freeverb, with no reflections |
//!
//! # The source
//!
//! | Module | Job |
//! |---|---|
//! | `scene` | What an engine is asked to play |
//! | `workloads` | The scenes that are timed, a file for each |
//! | `contestant` | What an engine must offer |
//! | `engines` | The engines, a file for each |
//! | `race` | The rounds, and their medians |
//! | `census`, `effects`, `crowd`, `quality`, `spectrum` | Listening to the output |
//! | `decoding` | Decoders beside ffmpeg's |
//! | `report` | The tables and the verdicts |

mod census;
mod contestant;
mod crowd;
mod decoding;
mod effects;
mod engines;
mod quality;
mod race;
mod report;
mod scene;
mod spectrum;
mod workloads;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;

/// Measures Clangor beside other mixers, and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "bench/run")]
struct Options {
    /// Run only the contestants whose names have all the words of one of these, such as "clangor sinc"
    filters: Vec<String>,
    /// How many times each contestant is timed
    #[arg(long, default_value = "5")]
    rounds: NonZeroUsize,
    /// Run only the workloads whose names have these words, such as "moving"
    #[arg(long, value_name = "FILTER")]
    work: Vec<String>,
    /// Include Clangor's portable path, which is slow
    #[arg(long)]
    portable: bool,
    /// Time only decoding: of generated Bink files, and of any audio files given here
    #[arg(long, value_name = "FILE", num_args = 0..)]
    decode: Option<Vec<PathBuf>>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(files) = &options.decode {
        print!("{}", decoding::compare(files, options.rounds)?);
        return Ok(());
    }
    let contestants = engines::all(options.portable)?;
    let contestants = choose(contestants, &options.filters, |each| each.name())?;
    let workloads = choose(workloads::all(), &options.work, |each| each.name.into())?;
    let standings = race::run(contestants, &workloads, options.rounds)?;
    print!("{}", report::write(&standings, options.rounds));
    if options.filters.is_empty() && options.work.is_empty() {
        print!("\n{}", decoding::compare(&[], options.rounds)?);
    }
    Ok(())
}

/// Keeps the items whose names have all the words of any filter. With no filter, it keeps them all.
fn choose<T>(mut items: Vec<T>, filters: &[String], name: impl Fn(&T) -> String) -> Result<Vec<T>> {
    let matches = |item: &T, filter: &str| {
        let (name, filter) = (name(item).to_lowercase(), filter.to_lowercase());
        filter.split_whitespace().all(|word| name.contains(word))
    };
    for filter in filters {
        ensure!(
            items.iter().any(|item| matches(item, filter)),
            "`{filter}` matches none of these:\n  {}",
            items.iter().map(&name).collect::<Vec<_>>().join("\n  ")
        );
    }
    items.retain(|item| filters.is_empty() || filters.iter().any(|filter| matches(item, filter)));
    Ok(items)
}
