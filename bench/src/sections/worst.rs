//! The slowest blocks, which are what make a game's sound break up.

use std::num::NonZeroUsize;

use crate::contestant::{Contestant, Grade, Role};
use crate::race::{Entry, Results, median, quantile};
use crate::report::table;
use crate::take::BlockTime;
use crate::workloads::{Workload, w1, w5};

/// The workloads.
pub const WORKS: [Workload; 2] = [w5::WORK, w1::MOVING];

/// With fewer, the slowest blocks are those that the machine interrupted.
pub const FEWEST_ROUNDS: NonZeroUsize = NonZeroUsize::new(5).unwrap();

/// On W5, the 99.9th percentile should be under this many times the median.
const TARGET: f64 = 3.0;

/// Clangor's default mode; and on W1, its cubic mode and the cheapest baseline too.
pub fn wants(contestant: &Contestant, work: Workload) -> bool {
    match (contestant.role, contestant.grade) {
        (Role::Subject(_), Grade::Sinc) => true,
        (Role::Subject(_), Grade::Cubic) | (Role::Baseline, Grade::Linear) => work == w1::MOVING,
        _ => false,
    }
}

/// A table for the whole of each block's work, and one for the audio thread's share.
pub fn write(results: &Results) -> String {
    let whole = format!(
        "Microseconds for a block of 512 frames with the game's calls before it, taking each block's least time over\n\
         the rounds. Block 0 starts every loop. On W5 the ratio should be under {TARGET}."
    );
    spread(&whole, results, |time| time.whole)
        + &spread(
            "The same for the rendering alone, which is the audio thread's share.",
            results,
            |time| time.render,
        )
}

fn spread(paragraph: &str, results: &Results, part: fn(&BlockTime) -> f64) -> String {
    let row = |entry: &Entry| {
        let times: Vec<f64> = entry.least.iter().map(|time| part(time) * 1e6).collect();
        let (middle, high) = (median(times.clone()), quantile(times.clone(), 0.999));
        let (block, slowest) = times
            .iter()
            .enumerate()
            .max_by(|one, other| one.1.total_cmp(other.1))?;
        let verdict = match high / middle < TARGET {
            _ if entry.work != w5::WORK => "",
            true => ", **met**",
            false => ", missed",
        };
        Some(vec![
            entry.work.name.into(),
            entry.contestant.name(),
            format!("{middle:.0}"),
            format!("{high:.0}"),
            format!("{:.2}{verdict}", high / middle),
            format!("{slowest:.0}, block {block}"),
            entry.costs.len().to_string(),
        ])
    };
    let heads = [
        "Work",
        "Engine and mode",
        "Median",
        "99.9th percentile",
        "Ratio",
        "Slowest",
        "Rounds",
    ];
    table(paragraph, &heads, 2, results.0.iter().filter_map(row))
}
