//! The command line, and what it selects.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use crate::race::Schedule;
use crate::sections::{Section, worst};

const ROUNDS: NonZeroUsize = NonZeroUsize::new(5).unwrap();
/// For the sections whose scenes are large or many.
const FEWER_ROUNDS: NonZeroUsize = NonZeroUsize::new(3).unwrap();

/// Measures Clangor beside other mixers, and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "bench/run")]
pub struct Options {
    /// Run only the contestants whose names have all the words of one of these, such as "clangor sinc"
    pub filters: Vec<String>,
    /// Run only these sections [default: all; with a filter or --work, the first three]
    #[arg(long, value_delimiter = ',')]
    section: Vec<Section>,
    /// How many times each contestant is timed; slow ones sit some rounds out [default: 5; 3 for scaling and off-path]
    #[arg(long)]
    rounds: Option<NonZeroUsize>,
    /// One round and, unless --section says otherwise, only the targets and the quality
    #[arg(long)]
    quick: bool,
    /// Run only the workloads whose names have these words, such as "moving"
    #[arg(long, value_name = "FILTER")]
    pub work: Vec<String>,
    /// Also draw W1 and the quality of each engine and mode
    #[arg(long, value_name = "FILE.svg")]
    pub chart: Option<PathBuf>,
    /// Include Clangor's portable path, which is slow
    #[arg(long)]
    pub portable: bool,
    /// Time only decoding: of generated Bink files, and of any audio files given here
    #[arg(long, value_name = "FILE", num_args = 0.., conflicts_with_all = ["section", "chart"])]
    pub decode: Option<Vec<PathBuf>>,
}

impl Options {
    /// How many rounds there are.
    pub fn rounds(&self) -> NonZeroUsize {
        (self.rounds).unwrap_or(if self.quick {
            NonZeroUsize::MIN
        } else {
            ROUNDS
        })
    }

    /// How a section's entries take turns.
    pub fn schedule(&self, section: Section) -> Schedule {
        let rounds = match section {
            Section::WorstCase => self.rounds().max(worst::FEWEST_ROUNDS),
            Section::Scaling | Section::OffPath if self.rounds.is_none() => {
                self.rounds().min(FEWER_ROUNDS)
            }
            _ => self.rounds(),
        };
        Schedule {
            rounds,
            spares_the_slow: section != Section::WorstCase,
        }
    }

    /// The sections to write, in the report's order.
    pub fn sections(&self) -> Vec<Section> {
        let chosen: &[Section] = if !self.section.is_empty() {
            &self.section
        } else if self.quick {
            &[Section::Targets, Section::Quality]
        } else if self.filters.is_empty() && self.work.is_empty() {
            Section::value_variants()
        } else {
            &[Section::Speed, Section::Targets, Section::Quality]
        };
        let all = Section::value_variants().iter().copied();
        all.filter(|section| chosen.contains(section)).collect()
    }
}

/// Keeps the items whose names have all the words of any filter. With no filter, it keeps them all.
pub fn choose<T>(
    mut items: Vec<T>,
    filters: &[String],
    name: impl Fn(&T) -> String,
) -> Result<Vec<T>> {
    let plain = |words: &str| words.to_lowercase().replace(['-', ','], "");
    let matches = |item: &T, filter: &str| {
        let (name, filter) = (plain(&name(item)), plain(filter));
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
