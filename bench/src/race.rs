//! Times contestants in turn, and checks what each of them played.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};

use crate::checks::{self, Effects};
use crate::contestant::{Contestant, Role};
use crate::scene::{BLOCK, Scene};
use crate::take::{BlockTime, Take};
use crate::workloads::Workload;

/// A slow entry sits out enough rounds to average under this many seconds in each.
const SECONDS_A_ROUND: f64 = 1.0;
/// But Clangor and the baselines play at least one round in this many.
const LONGEST_STRIDE: usize = 3;

/// How often entries play.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub rounds: NonZeroUsize,
    /// Whether slow entries sit some rounds out.
    pub spares_the_slow: bool,
}

/// All that was measured of one contestant on one workload.
pub struct Entry<'a> {
    pub contestant: &'a Contestant,
    pub work: Workload,
    /// Each round's nanoseconds per voice per frame.
    pub costs: Vec<f64>,
    /// Each block's least time over the rounds.
    pub least: Vec<BlockTime>,
    /// What was heard of the filter and the reverb, if the workload has them.
    pub effects: Option<Effects>,
    /// It plays one round in this many.
    stride: usize,
}

/// The entries of a race, by workload and then by contestant.
pub struct Results<'a>(pub Vec<Entry<'a>>);

impl<'a> Results<'a> {
    /// The entries for one workload.
    pub fn on(&self, work: Workload) -> impl Iterator<Item = &Entry<'a>> {
        self.0.iter().filter(move |entry| entry.work == work)
    }

    /// A contestant's median cost on a workload, if it played that.
    pub fn cost(&self, contestant: &Contestant, work: Workload) -> Option<f64> {
        let entry = self.on(work).find(|entry| entry.is_of(contestant));
        entry.map(Entry::cost)
    }
}

/// The middle value.
pub fn median(values: Vec<f64>) -> f64 {
    quantile(values, 0.5)
}

/// The value that a `share` of the others are under, read from a line between the nearest two.
pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = share * (values.len() - 1) as f64;
    let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

/// Times each contestant on each workload that it can play and `is_wanted` for. It fails if any leaves out
/// any of the work.
pub fn run<'a>(
    contestants: &'a [Contestant],
    works: &[Workload],
    is_wanted: impl Fn(&Contestant, Workload) -> bool,
    Schedule {
        rounds,
        spares_the_slow,
    }: Schedule,
) -> Result<Results<'a>> {
    let mut heats = Vec::new();
    for &work in works {
        let mut field: Vec<_> = contestants
            .iter()
            .filter(|it| is_wanted(it, work))
            .collect();
        if !field.is_empty() {
            let scene = (work.build)();
            field.retain(|it| it.meets.contains(&scene.demand()));
            let entries: Vec<_> = field.into_iter().map(|it| Entry::new(it, work)).collect();
            heats.push((work.name, scene, entries));
        }
    }
    for round in 0..rounds.get() {
        for (name, scene, entries) in &mut heats {
            eprintln!("Round {} of {rounds}: {name}", round + 1);
            let count = entries.len();
            for turn in 0..count {
                let entry = &mut entries[(round + turn) % count];
                if !spares_the_slow || round.is_multiple_of(entry.stride) {
                    let who = entry.contestant.name();
                    entry
                        .play(scene)
                        .with_context(|| format!("{who} failed on {name}"))?;
                }
            }
        }
    }
    Ok(Results(heats.into_iter().flat_map(|heat| heat.2).collect()))
}

impl<'a> Entry<'a> {
    /// One that is yet to play.
    pub fn new(contestant: &'a Contestant, work: Workload) -> Self {
        Self {
            contestant,
            work,
            costs: Vec::new(),
            least: Vec::new(),
            effects: None,
            stride: 1,
        }
    }

    /// Whether it is this contestant's.
    pub fn is_of(&self, contestant: &Contestant) -> bool {
        std::ptr::eq(self.contestant, contestant)
    }

    /// The median of the rounds.
    pub fn cost(&self) -> f64 {
        median(self.costs.clone())
    }

    fn play(&mut self, scene: &Scene) -> Result<()> {
        let mut player = (self.contestant.start)(scene)?;
        let take = Take::of(player.as_mut(), scene);
        let work = scene.audible() * scene.blocks.len() * BLOCK;
        self.costs.push(take.nanoseconds / work as f64);
        for (least, time) in self.least.iter_mut().zip(&take.blocks) {
            least.whole = least.whole.min(time.whole);
            least.render = least.render.min(time.render);
        }
        if self.costs.len() == 1 {
            let stride = (take.nanoseconds / 1e9 / SECONDS_A_ROUND) as usize + 1;
            self.stride = match self.contestant.role {
                Role::Peer => stride,
                Role::Subject(_) | Role::Baseline => stride.min(LONGEST_STRIDE),
            };
            self.least = take.blocks.clone();
            self.effects = checks::verify(self.contestant, scene, player, take)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_lie_between_the_nearest_values() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
        let tenths = (0..=100).rev().map(|step| f64::from(step) * 10.0);
        assert!((quantile(tenths.collect(), 0.999) - 999.0).abs() < 1e-9);
    }
}
