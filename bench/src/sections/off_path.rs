//! Awkward cases, against W1 in the same mode.

use super::against_first;
use crate::contestant::Contestant;
use crate::race::Results;
use crate::workloads::{Workload, off_path, w1};

/// W1, and then the cases.
pub fn works() -> Vec<Workload> {
    [w1::MOVING].into_iter().chain(off_path::ALL).collect()
}

/// A row for each case.
pub fn write(contestants: &[Contestant], results: &Results) -> String {
    let rows: Vec<_> = works()
        .into_iter()
        .map(|work| (work.name.into(), work))
        .collect();
    against_first(
        "W1 with one thing changed: nanoseconds per voice per frame, and in brackets as a multiple of W1's cost in\n\
         the same mode.",
        "Work",
        &rows,
        contestants,
        results,
    )
}
