//! The parts of the report. Each says what it needs timed, and writes its tables.
//!
//! | Module | Tables |
//! |---|---|
//! | `speed` | W1 to W5 for every engine, and what was heard of the effects |
//! | `targets` | Clangor's ratios beside its targets |
//! | `worst` | The slowest blocks |
//! | `scaling` | More voices, and more emitters |
//! | `off_path` | Awkward cases against W1 |
//! | `banks` | Opening, adding and reloading |
//! | `capture` | W1 and W5, with a capture and without |

pub mod banks;
pub mod capture;
pub mod off_path;
pub mod scaling;
pub mod speed;
pub mod targets;
pub mod worst;

use clap::ValueEnum;

use crate::contestant::{Contestant, Grade};
use crate::race::Results;
use crate::report::{cost_and_ratio, table};
use crate::workloads::Workload;

/// A part of the report.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    /// W1 to W5, for every engine
    Speed,
    /// Clangor's ratios to its peers, beside its targets
    Targets,
    /// THD+N and aliasing
    Quality,
    /// The median and the 99.9th percentile of block time
    WorstCase,
    /// From 256 to 4,096 voices, and from 1,000 to 100,000 emitters
    Scaling,
    /// Stereo sources, extreme pitches, short loops, 7.1 and 500 MB of samples
    OffPath,
    /// Bink, beside ffmpeg
    Decoding,
    /// Opening a bank, adding one, and reloading a saved file
    Banks,
    /// What a capture costs a game
    Capture,
}

impl Section {
    /// Its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Speed => "Speed",
            Self::Targets => "Targets",
            Self::Quality => "Quality",
            Self::WorstCase => "Worst case",
            Self::Scaling => "Scaling",
            Self::OffPath => "Off the friendly path",
            Self::Decoding => "Decoding",
            Self::Banks => "Banks",
            Self::Capture => "Capture",
        }
    }

    /// The workloads that it times.
    pub fn works(self) -> Vec<Workload> {
        match self {
            Self::Speed | Self::Targets => speed::WORKS.into(),
            Self::WorstCase => worst::WORKS.into(),
            Self::Scaling => scaling::works(),
            Self::OffPath => off_path::works(),
            Self::Quality | Self::Decoding | Self::Banks | Self::Capture => Vec::new(),
        }
    }

    /// Whether it needs a contestant timed on one of those.
    pub fn wants(self, contestant: &Contestant, work: Workload) -> bool {
        match self {
            Self::Speed => speed::wants(contestant, work),
            Self::Targets => targets::wants(contestant, work),
            Self::WorstCase => worst::wants(contestant, work),
            Self::Scaling => contestant.path().is_some() && contestant.grade == Grade::Sinc,
            Self::OffPath => contestant.path().is_some() && contestant.grade != Grade::Linear,
            Self::Quality | Self::Decoding | Self::Banks | Self::Capture => false,
        }
    }
}

/// A table with a column for each contestant that played, and a row for each of the labelled `works`, whose
/// costs are set against those of the first.
fn against_first(
    paragraph: &str,
    head: &str,
    works: &[(String, Workload)],
    contestants: &[Contestant],
    results: &Results,
) -> String {
    let has_played = |it: &&Contestant| results.0.iter().any(|entry| entry.is_of(it));
    let field: Vec<_> = contestants.iter().filter(has_played).collect();
    let row = |(label, work): &(String, Workload)| {
        results.on(*work).next()?;
        let cell = |it: &&Contestant| {
            let first = results.cost(it, works[0].1).filter(|_| *work != works[0].1);
            cost_and_ratio(results.cost(it, *work), |cost| Some(cost / first?))
        };
        Some(
            [label.clone()]
                .into_iter()
                .chain(field.iter().map(cell))
                .collect(),
        )
    };
    let names = field.iter().map(|it| it.name());
    let heads: Vec<String> = [head.into()].into_iter().chain(names).collect();
    table(paragraph, &heads, 1, works.iter().filter_map(row))
}
