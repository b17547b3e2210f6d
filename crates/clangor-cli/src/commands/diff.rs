//! `clangor diff`: how two recordings differ.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::comparison::{Comparison, Findings, Recording, report};
use crate::console;
use crate::draft::{Draft, STANDARD_OUTPUT};
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::plot::difference;

#[derive(Args)]
pub struct Diff {
    /// The reference, such as a recording of the original game: any file that `convert` reads
    pub a: PathBuf,
    /// The file to compare with it; each difference is B less A
    pub b: PathBuf,
    /// Draws the two together, and where they differ
    #[arg(long, value_name = "FILE.png")]
    pub plot: Option<PathBuf>,
    /// Prints one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
#[command(next_help_heading = "Limits, either way, beyond which the status is 1")]
pub struct Limits {
    /// How much later B may be
    #[arg(long, value_name = "MS", value_parser = size, allow_negative_numbers = true)]
    max_offset: Option<f64>,
    /// How many parts in a million faster B may run
    #[arg(long, value_name = "PPM", value_parser = size, allow_negative_numbers = true)]
    max_speed: Option<f64>,
    /// How much higher B may be
    #[arg(long, value_name = "CENTS", value_parser = size, allow_negative_numbers = true)]
    max_pitch: Option<f64>,
    /// How much louder B may be
    #[arg(long, value_name = "DB", value_parser = size, allow_negative_numbers = true)]
    max_level: Option<f64>,
    /// How much further to one side B may be; swapped channels always fail
    #[arg(long, value_name = "DB", value_parser = size, allow_negative_numbers = true)]
    max_balance: Option<f64>,
    /// How much any octave may differ, once the level is taken out
    #[arg(long, value_name = "DB", value_parser = size, allow_negative_numbers = true)]
    max_spectrum: Option<f64>,
    /// How much may be left when A is taken from B, such as -40; waveforms that do not line up, or a lost channel, always fail
    #[arg(long, value_name = "DB", value_parser = below_zero, allow_negative_numbers = true)]
    max_residual: Option<f64>,
    /// How much of either file's energy may come before or after the other file
    #[arg(long, value_name = "PERCENT", value_parser = size, allow_negative_numbers = true)]
    max_unmatched: Option<f64>,
}

pub fn run(arguments: &Diff) -> Result {
    let Diff { a, b, plot, .. } = arguments;
    let is_standard_output = |path: &Path| {
        [STANDARD_OUTPUT, "/dev/stdout"]
            .map(Path::new)
            .contains(&path)
    };
    if plot.as_deref().is_some_and(is_standard_output) {
        return Err(Failure::wrong_call(
            "`--plot` needs a file, since the report goes to standard output",
        ));
    }
    let inputs = Inputs::default();
    [a, b].into_iter().for_each(|path| inputs.add(path));
    inputs.spare(plot)?;
    let draft = plot.as_deref().map(Draft::create).transpose()?;
    let comparison = Comparison::of(Recording::read(&inputs, a)?, Recording::read(&inputs, b)?);

    let drawn = draft.map(|draft| difference::draw(&comparison, draft));
    Draft::publish(drawn.transpose()?)?;
    match arguments.json {
        true => console::json(&report::json(&comparison))?,
        false => console::result(|out| report::write(&comparison, out))?,
    }
    let breaches = arguments.limits.breaches(comparison.findings());
    breaches.iter().for_each(console::error);
    breaches.is_empty().then_some(()).ok_or(Failure::REPORTED)
}

const UNTIMED: &str = "the sounds do not come at the same times";

/// A figure to hold against a limit, or why there is none.
type Measure = fn(&Findings) -> std::result::Result<f64, &'static str>;

impl Limits {
    /// A message for each limit that is not met.
    fn breaches(&self, findings: Option<&Findings>) -> Vec<String> {
        let limits: [(_, _, _, Measure); 8] = [
            ("offset", self.max_offset, " ms", |it| {
                it.offset_milliseconds().map(f64::abs).ok_or(UNTIMED)
            }),
            ("speed", self.max_speed, " ppm", |it| {
                it.speed_ppm().map(f64::abs).ok_or(UNTIMED)
            }),
            ("pitch", self.max_pitch, " cents", |it| {
                Ok(it.alignment.cents.abs())
            }),
            ("level", self.max_level, " dB", |it| {
                Ok(it.differences.level.abs())
            }),
            ("balance", self.max_balance, " dB", balance),
            ("spectrum", self.max_spectrum, " dB", spectrum),
            ("residual", self.max_residual, " dB", residual),
            ("unmatched", self.max_unmatched, "%", |it| {
                Ok(it.unmatched[0].max(it.unmatched[1]))
            }),
        ];
        let breach = |(name, limit, unit, measure): (&str, Option<f64>, &str, Measure)| {
            let limit = limit?;
            let cause = match findings.map_or(Err("the two could not be compared"), measure) {
                // The limit is held to the figure that is shown.
                Ok(value) if (value * 1e3).round() / 1e3 <= limit => return None,
                Ok(value) => format!("it is {value:.3}{unit}"),
                Err(cause) => cause.to_owned(),
            };
            Some(format!("`--max-{name} {limit}` is not met: {cause}"))
        };
        limits.into_iter().filter_map(breach).collect()
    }
}

fn balance(findings: &Findings) -> std::result::Result<f64, &'static str> {
    let balance = findings.differences.balance.unwrap_or(0.0).abs();
    let is_straight = findings.pairing.is_straight();
    is_straight.then_some(balance).ok_or("channels are swapped")
}

fn spectrum(findings: &Findings) -> std::result::Result<f64, &'static str> {
    let worst = findings.differences.worst_band();
    Ok(worst.map_or(0.0, |band| band.difference.abs()))
}

fn residual(findings: &Findings) -> std::result::Result<f64, &'static str> {
    // Nothing is left of a channel that B lacks, so the figure alone would pass it.
    if !findings.differences.dead[1].is_empty() {
        return Err("a channel is silent in B");
    }
    let residual = findings.differences.residual.as_ref();
    residual
        .map(|it| it.decibels)
        .ok_or("the waveforms do not line up")
}

fn size(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    let number = number.filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("give a number that is 0 or more; it applies either way")
}

fn below_zero(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.parse().ok();
    let number = number.filter(|number| (f64::MIN..=0.0).contains(number));
    number.ok_or("give a number that is 0 or less, such as -40")
}
