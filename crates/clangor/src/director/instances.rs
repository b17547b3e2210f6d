use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::{iter, mem};

use super::bodies::Bodies;
use super::instance::Instance;
use super::ranking::Ranking;
use super::reports::Reports;
use crate::channel::{Anchor, Gauge, Launch, Report};
use crate::mixer::VoiceId;
use crate::pool::Pool;
use crate::{InstanceId, Outcome, Status};

/// Every instance, at the index of its handle. One that has started is also in one of two lists,
/// according to whether it has a voice.
pub(crate) struct Instances {
    table: Box<[Instance]>,
    voiced: Vec<u32>,
    unvoiced: Vec<u32>,
    voiced_ranking: Ranking,
    overall_ranking: Ranking,
    /// Where in `unvoiced` the next review begins.
    pub(super) review_cursor: usize,
    /// Those that the current command acts on.
    pub(super) targets: Vec<u32>,
    pub(super) reports: Reports,
    gauges: Arc<[Gauge]>,
}

impl Instances {
    /// Room for one instance for each gauge.
    pub fn new(gauges: Arc<[Gauge]>) -> Self {
        let handles = gauges.len();
        Self {
            table: (0..handles).map(|_| Instance::default()).collect(),
            voiced: Vec::with_capacity(handles),
            unvoiced: Vec::with_capacity(handles),
            voiced_ranking: Ranking::new(handles),
            overall_ranking: Ranking::new(handles),
            review_cursor: 0,
            targets: Vec::with_capacity(handles),
            reports: Reports::new(handles),
            gauges,
        }
    }

    pub(super) fn voiced(&self) -> &[u32] {
        &self.voiced
    }

    pub(super) fn unvoiced(&self) -> &[u32] {
        &self.unvoiced
    }

    /// How many have started.
    pub(super) fn count(&self) -> usize {
        self.voiced.len() + self.unvoiced.len()
    }

    /// Adds to the targets each instance on an emitter, given the first.
    pub(super) fn target_siblings(&mut self, first: Option<u32>) {
        self.targets.extend(iter::successors(first, |&index| {
            self.table[index as usize].siblings[1]
        }));
    }

    /// Adds to the targets each instance that has started and is `wanted`.
    pub(super) fn target_started(&mut self, wanted: impl Fn(&Instance) -> bool) {
        let started = self.voiced.iter().chain(&self.unvoiced);
        self.targets
            .extend(started.filter(|&&index| wanted(&self.table[index as usize])));
    }

    pub(super) fn find(&self, id: InstanceId) -> Option<u32> {
        (self.table.get(id.index as usize)?.generation == Some(id.generation)).then_some(id.index)
    }

    /// Makes an instance that has not started, and attaches it to its emitter.
    pub(super) fn add(&mut self, launch: &Launch, bodies: &mut Bodies) {
        let index = launch.id.index;
        self[index] = Instance::waiting(launch);
        if let Anchor::Emitter(emitter) = launch.anchor
            && let Some(next) = bodies
                .get(emitter)
                .and_then(|body| body.first_instance.replace(index))
        {
            self[index].siblings[1] = Some(next);
            self[next].siblings[0] = Some(index);
        }
    }

    /// Lists an instance that has just been given its source.
    pub(super) fn admit(&mut self, index: u32) {
        self.list(index);
        self.overall_ranking.add(index, self[index].importance);
    }

    /// Gives an instance a voice or takes it away, and returns the one that it had.
    pub(super) fn set_voice(&mut self, index: u32, voice: Option<VoiceId>) -> Option<VoiceId> {
        self.unlist(index);
        let old = mem::replace(&mut self[index].voice, voice);
        self.list(index);
        if voice.is_some() {
            self.voiced_ranking.add(index, self[index].importance);
        }
        old
    }

    /// Frees an instance's slot, and sends its last event.
    pub(super) fn remove(
        &mut self,
        index: u32,
        frame: u64,
        outcome: Outcome,
        rival: u32,
        bodies: &mut Bodies,
    ) {
        self.report(index, frame, outcome, rival);
        self.gauges[index as usize].set(Status::Ended, 0.0);
        if self[index].has_started() {
            self.unlist(index);
        }
        let Instance {
            anchor,
            siblings: [before, after],
            ..
        } = mem::take(&mut self[index]);
        let Anchor::Emitter(emitter) = anchor else {
            return;
        };
        if let Some(after) = after {
            self[after].siblings[0] = before;
        }
        if let Some(before) = before {
            self[before].siblings[1] = after;
        } else if let Some(body) = bodies.get(emitter) {
            body.first_instance = after;
        }
    }

    pub(super) fn report(&mut self, index: u32, frame: u64, outcome: Outcome, rival: u32) {
        let &Instance {
            generation,
            name: sound,
            sample,
            ..
        } = &self[index];
        let instance = InstanceId {
            index,
            generation: generation.unwrap_or_default(),
        };
        self.reports.add(Report {
            frame,
            instance,
            outcome,
            sound,
            sample,
            rival,
        });
    }

    /// Lets the game see an instance's status and playhead.
    pub(super) fn publish(&self, index: u32) {
        let (status, seconds) = self[index].reading();
        self.gauges[index as usize].set(status, seconds);
    }

    pub(super) fn forget_rankings(&mut self) {
        self.voiced_ranking.forget();
        self.overall_ranking.forget();
    }

    pub(super) fn weakest_voiced(&mut self) -> Option<(u32, f32)> {
        self.voiced_ranking
            .weakest(self.voiced.iter().copied(), |index| {
                let instance = &self.table[index as usize];
                instance.voice.map(|_| instance.importance)
            })
    }

    pub(super) fn weakest(&mut self) -> Option<(u32, f32)> {
        self.overall_ranking
            .weakest(self.voiced.iter().chain(&self.unvoiced).copied(), |index| {
                let instance = &self.table[index as usize];
                instance.has_started().then_some(instance.importance)
            })
    }

    fn list(&mut self, index: u32) {
        let instance = &mut self.table[index as usize];
        let list = if instance.voice.is_some() {
            &mut self.voiced
        } else {
            &mut self.unvoiced
        };
        instance.listed_at = list.len() as u32;
        list.push(index);
    }

    fn unlist(&mut self, index: u32) {
        let &Instance {
            listed_at, voice, ..
        } = &self[index];
        let list = if voice.is_some() {
            &mut self.voiced
        } else {
            &mut self.unvoiced
        };
        list.swap_remove(listed_at as usize);
        if let Some(&moved) = list.get(listed_at as usize) {
            self[moved].listed_at = listed_at;
        }
    }
}

impl Index<u32> for Instances {
    type Output = Instance;

    fn index(&self, index: u32) -> &Instance {
        &self.table[index as usize]
    }
}

impl IndexMut<u32> for Instances {
    fn index_mut(&mut self, index: u32) -> &mut Instance {
        &mut self.table[index as usize]
    }
}

impl Pool for Instances {
    fn move_into(&mut self, larger: &mut Self) {
        self.table.move_into(&mut larger.table);
        larger.voiced.append(&mut self.voiced);
        larger.unvoiced.append(&mut self.unvoiced);
        larger.review_cursor = self.review_cursor;
        self.reports.move_into(&mut larger.reports);
    }
}
