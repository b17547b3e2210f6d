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
//! does not count. A figure is the median of the rounds. Machines drift, so trust the ratios, whose two
//! sides always take turns in one race. A run of over a second plays every second round, and so on,
//! but Clangor and the modes that it is compared with play at least every third.
//!
//! **The worst case** takes each block's least time, by the wall clock, over five or more identical rounds.
//! A workload has 938 blocks, so the 99.9th percentile is near the second slowest; the slowest is given too.
//!
//! **Every voice is heard.** Each voice has a tone of its own, and the run fails unless every tone is in
//! the spectrum of both halves of the first round's output. Clangor and FluidSynth also count their voices,
//! and must have the right number after every block; with 100,000 emitters, within one on average.
//! That count is all that vouches for voices beyond the 256th, for which the spectrum has no room, and for
//! those whose pitch sweeps, which must leave no steady tone.
//!
//! **The output is of the right kind.** In W3 a voice on the right must reach the left ear late, in W4
//! nothing may ring on after the notes, and in 7.1 all seven speakers must play.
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
//! engine's own account, voices must change hands, every one-shot must start, and every loop must be alive
//! at the end.
//!
//! **Quality** is measured with one still voice and float samples. THD+N is all that comes out beside
//! a 1 kHz or a 10 kHz sine taken from 44.1 to 48 kHz. The alias is all that comes out of a 15 kHz sine
//! at pitch 2, against the level of the 1 kHz sine. FluidSynth plays the sines from a SoundFont, in 16 bits,
//! whose own noise is at -92 dB.
//!
//! **Decoding** is of a whole file from memory to floats, beside `ffmpeg -benchmark`, whose own figure
//! for processor time leaves out its start-up and the opening of the file. Rounds take turns likewise.
//!
//! **Banks** have no peer, and are timed by the wall clock with their files in the system's cache. A save is timed
//! from the rename to the update that sends the new plan, with an update each millisecond.
//!
//! **Where the engines differ.** A peer sits out a workload that needs something it lacks.
//!
//! | | Clangor | OpenAL Soft | miniaudio | Firewheel | Kira |
//! |---|---|---|---|---|---|
//! | Set-up | The `modern` profile | Loopback, plain stereo, sends only in W2 | Its engine, with no device | A mono sampler and a spatial node for each voice | A spatial track for each voice |
//! | Samples | 16-bit | 16-bit | The same values as floats | As floats | As stereo floats, its only format |
//! | Moves | Positions | Positions and velocities, deferred | Positions and velocities | Positions | Positions |
//! | Doppler | From derived velocities | From the given velocities | From the given velocities | None | None |
//! | Limiter | On | On | None | None | None; it clamps |
//! | Fall with distance | Straight | Straight | Straight | Straight | Straight in decibels |
//! | Low-pass | Two-pole Butterworth | A two-pole shelf, its only kind | | The spatial node's own one pole | Two-pole Butterworth |
//! | Send | After the filter | Unfiltered, which costs it least | | After the filter, at one level for all | After the filter |
//! | Reverb | I3DL2 | EFX's standard one, with the same settings | None | Freeverb | Freeverb |
//! | HRTF | Built in | Built in, for each voice: its default | None | None | None |
//!
//! # The source
//!
//! | Module | Job |
//! |---|---|
//! | `options` | The command line |
//! | `scene`, `sample` | What an engine is asked to play |
//! | `workloads` | The scenes that are timed |
//! | `contestant` | What an engine must offer |
//! | `engines` | The engines, a file for each |
//! | `take`, `race` | One timed playing; the rounds, and their medians |
//! | `checks`, `quality`, `spectrum` | Listening to the output |
//! | `decoding` | Decoders beside ffmpeg's |
//! | `sections`, `report`, `chart` | The tables, the verdicts and the picture |

mod chart;
mod checks;
mod contestant;
mod decoding;
mod engines;
mod options;
mod quality;
mod race;
mod report;
mod sample;
mod scene;
mod sections;
mod spectrum;
mod take;
mod workloads;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::contestant::Contestant;
use crate::options::{Options, choose};
use crate::quality::Quality;
use crate::race::Results;
use crate::sections::{Section, banks, capture, off_path, scaling, speed, targets, worst};
use crate::workloads::{Workload, w1, w4};

fn main() -> Result<()> {
    let options = Options::parse();
    let (sections, rounds) = (options.sections(), options.rounds());
    if let Some(files) = &options.decode {
        print!("{}", decoding::compare(files, rounds)?);
        return Ok(());
    }
    let has_chart = options.chart.is_some();
    let (contestants, mut absent) = engines::all(options.portable);
    let works = choose_works(&options, &mut absent)?;
    absent.iter().for_each(|why| eprintln!("warning: {why}"));
    let field = choose(contestants, &options.filters, Contestant::name)?;
    print!("{}", report::heading(&field, &absent, rounds));

    let race = |section: Section, is_wanted: &dyn Fn(&Contestant, Workload) -> bool| {
        let mut own = section.works();
        own.retain(|work| works.contains(work));
        race::run(&field, &own, is_wanted, options.schedule(section))
    };
    let alone = |section: Section| race(section, &|it, work| section.wants(it, work));
    // The speeds, the targets and the chart all draw on one race.
    let shared = race(Section::Speed, &|it, work| {
        let wants = |section: Section| sections.contains(&section) && section.wants(it, work);
        wants(Section::Speed) || wants(Section::Targets) || (has_chart && work == w1::MOVING)
    })?;
    let mut qualities = Vec::new();
    if has_chart || sections.contains(&Section::Quality) {
        qualities = field.iter().map(Quality::of).collect::<Result<_>>()?;
    }
    for &section in &sections {
        let tables = match section {
            Section::Speed => speed::write(&field, &shared),
            Section::Targets => targets::write(&shared),
            Section::Quality => quality::write(&field, &qualities),
            Section::WorstCase => worst::write(&alone(section)?),
            Section::Scaling => scaling::write(&field, &alone(section)?),
            Section::OffPath => off_path::write(&field, &alone(section)?),
            Section::Banks => banks::write(rounds)?,
            Section::Capture => capture::write(rounds)?,
            Section::Decoding if !decoding::has_ffmpeg() => {
                "\nLeft out: `ffmpeg` is not on PATH.\n".into()
            }
            Section::Decoding => format!("\n{}", decoding::compare(&[], rounds)?),
        };
        if tables.is_empty() {
            eprintln!(
                "warning: nothing that was run belongs under \"{}\"",
                section.title()
            );
        } else {
            print!("\n## {}\n{tables}", section.title());
        }
    }
    match &options.chart {
        Some(path) => write_chart(path, &field, &qualities, &shared),
        None => Ok(()),
    }
}

/// The workloads that were asked for. If one cannot be played, that is added to `absent`.
fn choose_works(options: &Options, absent: &mut Vec<String>) -> Result<Vec<Workload>> {
    let mut works: Vec<_> = options.chart.iter().map(|_| w1::MOVING).collect();
    for work in options.sections().into_iter().flat_map(Section::works) {
        if !works.contains(&work) {
            works.push(work);
        }
    }
    let mut works = choose(works, &options.work, |work| work.name.into())?;
    ensure!(
        options.chart.is_none() || works.contains(&w1::MOVING),
        "the chart is of W1 moving: add `--work moving`"
    );
    if works.contains(&w4::WORK) && !w4::sound_font().is_file() {
        works.retain(|&work| work != w4::WORK);
        let variable = w4::SOUND_FONT;
        absent.push(format!(
            "W4 is left out: install Debian's `timgm6mb-soundfont`, or name TimGM6mb.sf2 in `{variable}`"
        ));
    }
    Ok(works)
}

fn write_chart(
    path: &Path,
    field: &[Contestant],
    qualities: &[Quality],
    results: &Results,
) -> Result<()> {
    let bars = field.iter().zip(qualities).filter_map(|(it, quality)| {
        Some(chart::Bar {
            name: it.name(),
            release: format!("{} {}", it.engine, it.version),
            is_ours: it.path().is_some(),
            cost: results.cost(it, w1::MOVING)?,
            quality,
        })
    });
    std::fs::write(path, chart::draw(bars.collect()))
        .with_context(|| format!("cannot write the chart to {}", path.display()))
}
