//! Checks each contestant's output, and then times them all in turn.

use std::collections::HashMap;
use std::hint::black_box;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use rustix::time::{ClockId, clock_gettime};

use crate::contestant::{Contestant, record};
use crate::effects::Effects;
use crate::quality::Quality;
use crate::scene::{BLOCK, Scene};
use crate::workloads::Workload;
use crate::{census, crowd};

/// All that was measured of one contestant.
pub struct Standing {
    pub contestant: Contestant,
    pub quality: Quality,
    /// What was heard of its filter and reverb, if a workload has them.
    pub effects: Option<Effects>,
    /// For each workload that it played, each round's nanoseconds per voice per frame.
    pub costs: HashMap<&'static str, Vec<f64>>,
}

impl Standing {
    /// The median cost of a workload, if it was played.
    pub fn cost(&self, workload: &str) -> Option<f64> {
        self.costs.get(workload).cloned().map(median)
    }
}

/// The middle value.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// Measures everything. It fails if any contestant leaves out any of the work.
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
        for Workload { name, scene } in workloads {
            for turn in 0..count {
                let standing = &mut standings[(round + turn) % count];
                if standing.contestant.can_play(scene) {
                    let cost = time(&standing.contestant, scene)?;
                    standing.costs.entry(name).or_default().push(cost);
                }
            }
        }
    }
    Ok(standings)
}

fn admit(contestant: Contestant, workloads: &[Workload]) -> Result<Standing> {
    let mut effects = None;
    for Workload { name, scene } in workloads {
        if !contestant.can_play(scene) {
            continue;
        }
        let mut player = (contestant.start)(scene)?;
        let audio = record(player.as_mut(), &scene.blocks);
        let missing = census::missing(scene, &audio);
        ensure!(
            missing.is_empty(),
            "{} of the {} voices of {name} are not in its output: {missing:?}",
            missing.len(),
            scene.tones().count()
        );
        if let Some(crowd) = &scene.crowd {
            let tally = player.tally().context("it gives no account of a crowd")?;
            crowd::check(crowd, scene.voices.len(), &tally, &audio).context(*name)?;
        }
        if scene.send.is_some() {
            let heard = Effects::of(&contestant, scene, player, &audio)?;
            heard.check().context(*name)?;
            effects = Some(heard);
        }
    }
    Ok(Standing {
        quality: Quality::of(&contestant)?,
        effects,
        costs: HashMap::new(),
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
    Ok(spent / (scene.audible() * scene.blocks.len() * BLOCK) as f64)
}

/// The processor time that this thread has had.
pub fn thread_nanoseconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}
