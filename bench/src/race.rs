//! Checks each contestant's output, and then times them all in turn.

use std::hint::black_box;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use rustix::time::{ClockId, clock_gettime};

use crate::census;
use crate::contestant::Contestant;
use crate::quality::Quality;
use crate::scene::{BLOCK, Scene};
use crate::workloads::Workload;

/// All that was measured of one contestant.
pub struct Standing {
    pub contestant: Contestant,
    pub quality: Quality,
    /// For each workload, each round's nanoseconds per voice per frame.
    pub costs: Vec<Vec<f64>>,
}

impl Standing {
    /// The median cost of a workload.
    pub fn cost(&self, workload: usize) -> f64 {
        median(self.costs[workload].clone())
    }
}

/// The middle value.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// Measures everything. It fails if any voice is missing from any contestant's output.
pub fn run(
    contestants: Vec<Contestant>,
    workloads: &[Workload],
    rounds: NonZeroUsize,
) -> Result<Vec<Standing>> {
    let mut standings = Vec::new();
    for contestant in contestants {
        let name = format!("{} ({})", contestant.name(), contestant.version);
        eprintln!("Listening to {name}");
        standings.push(admit(contestant, workloads).with_context(|| format!("{name} failed"))?);
    }
    let count = standings.len();
    for round in 0..rounds.get() {
        eprintln!("Round {} of {rounds}", round + 1);
        for (index, workload) in workloads.iter().enumerate() {
            for turn in 0..count {
                let standing = &mut standings[(round + turn) % count];
                standing.costs[index].push(time(&standing.contestant, &workload.scene)?);
            }
        }
    }
    Ok(standings)
}

fn admit(contestant: Contestant, workloads: &[Workload]) -> Result<Standing> {
    for Workload { name, scene } in workloads {
        let missing = census::missing(scene, &contestant.record(scene)?);
        ensure!(
            missing.is_empty(),
            "{} of the {} voices of {name} are not in its output: {missing:?}",
            missing.len(),
            scene.voices.len()
        );
    }
    Ok(Standing {
        quality: Quality::of(&contestant)?,
        costs: vec![Vec::new(); workloads.len()],
        contestant,
    })
}

/// Nanoseconds per voice per frame.
fn time(contestant: &Contestant, scene: &Scene) -> Result<f64> {
    let mut player = (contestant.start)(scene)?;
    let mut out = [0.0; _];
    let start = thread_nanoseconds();
    for moves in &scene.blocks {
        player.advance(moves, &mut out);
        black_box(&out);
    }
    let spent = thread_nanoseconds() - start;
    Ok(spent / (scene.voices.len() * scene.blocks.len() * BLOCK) as f64)
}

/// The processor time that this thread has had.
pub fn thread_nanoseconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}
