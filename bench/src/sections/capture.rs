//! W1 and W5, with a capture and without.

use std::num::NonZeroUsize;

use anyhow::Result;
use clangor::Settings;

use crate::engines::clangor::start;
use crate::race::median;
use crate::report::table;
use crate::scene::{BLOCK, RATE};
use crate::take::Take;
use crate::workloads::{w1, w5};

/// A row for each workload.
pub fn write(rounds: NonZeroUsize) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("run.capture");
    let mut rows = Vec::new();
    for work in [w1::MOVING, w5::WORK] {
        let scene = (work.build)();
        let seconds = (scene.blocks.len() * BLOCK) as f64 / f64::from(RATE);
        let mut costs = [Vec::new(), Vec::new()];
        for _ in 0..rounds.get() {
            for (costs, settings) in costs
                .iter_mut()
                .zip([Settings::default(), Settings::default().capture(&path)])
            {
                costs.push(Take::of(start(&scene, settings)?.as_mut(), &scene).nanoseconds);
            }
        }
        let [plain, captured] = costs.map(|costs| median(costs) / 1e7 / seconds);
        let megabytes = path.metadata()?.len() as f64 / 1e6;
        rows.push(vec![
            work.name.into(),
            format!("{plain:.2}%"),
            format!("{captured:.2}%"),
            format!("{:.2}", captured / plain),
            format!("{megabytes:.1}"),
        ]);
    }
    Ok(table(
        "The share of a core that the game's calls and the mixing take. The file is written by another thread.",
        &[
            "Work",
            "Without",
            "With a capture",
            "Ratio",
            "MB for 10 s, with the samples",
        ],
        1,
        rows,
    ))
}
