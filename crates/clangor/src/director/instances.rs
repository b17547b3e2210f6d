//! The table of instances, and the lists that run through it.

use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::{iter, mem};

use super::bodies::BodyTable;
use super::instance::{Instance, Stage};
use super::ranking::Ranking;
use super::reports::Reports;
use super::watch::Watch;
use crate::channel::{Anchor, Gauge, News, Report};
use crate::mixer::{Run, VoiceId};
use crate::pool::Pool;
use crate::{InstanceId, Outcome, Status};

/// Every instance. One that has started is also in one of two lists, according to whether it has a voice.
pub(crate) struct Instances {
    table: Box<[Instance]>,
    /// Slots from here on have never been used.
    used: usize,
    free: Vec<u32>,
    /// For each of the game's handles, the slot that it last had.
    slots: Box<[u32]>,
    voiced: Vec<u32>,
    unvoiced: Vec<u32>,
    voiced_ranking: Ranking,
    overall_ranking: Ranking,
    /// Slots that are looked at in every block, and a mark for each that is listed there.
    tended: Vec<u32>,
    is_tended: Box<[bool]>,
    /// The next review goes back from here in `unvoiced`.
    pub(super) review_cursor: usize,
    /// Those that the current command acts on.
    pub(super) targets: Vec<u32>,
    /// By handle, the memory of the last set of watchers to have it, and the slots of those that await a poll.
    watches: Box<[Option<Box<Watch>>]>,
    pub(super) stirred: Vec<u32>,
    pub(super) reports: Reports,
    gauges: Arc<[Gauge]>,
}

impl Instances {
    /// Room for one instance for each gauge.
    pub fn new(gauges: Arc<[Gauge]>) -> Self {
        let count = gauges.len();
        let list = || Vec::with_capacity(count);
        Self {
            table: (0..count).map(|_| Instance::default()).collect(),
            used: 0,
            free: list(),
            slots: vec![0; count].into(),
            voiced: list(),
            unvoiced: list(),
            voiced_ranking: Ranking::new(count),
            overall_ranking: Ranking::new(count),
            tended: list(),
            is_tended: vec![false; count].into(),
            review_cursor: 0,
            targets: list(),
            watches: (0..count).map(|_| None).collect(),
            stirred: list(),
            reports: Reports::new(count),
            gauges,
        }
    }

    pub(super) fn voiced(&self) -> &[u32] {
        &self.voiced
    }

    pub(super) fn unvoiced(&self) -> &[u32] {
        &self.unvoiced
    }

    pub(super) fn tended(&self) -> &[u32] {
        &self.tended
    }

    /// An instance, for a change that has no bearing on how it is heard. Indexing counts as an edit, and this does not.
    #[inline(always)]
    pub(super) fn progress(&mut self, index: u32) -> &mut Instance {
        &mut self.table[index as usize]
    }

    /// The edits of an instance and of all that it is a part of.
    #[inline(always)]
    pub(super) fn edits(&self, instance: &Instance) -> u32 {
        let (mut edits, mut parent) = (instance.edits, instance.parent);
        while let Some(above) = parent {
            (edits, parent) = (edits.wrapping_add(self[above].edits), self[above].parent);
        }
        edits
    }

    /// Counts an edit to every instance.
    pub(super) fn forget_memos(&mut self) {
        self.slots().for_each(|index| _ = &mut self[index]);
    }

    /// How many have started.
    pub(super) fn count(&self) -> usize {
        self.voiced.len() + self.unvoiced.len()
    }

    /// The instance that holds the handle for this one.
    #[inline]
    pub(super) fn root(&self, index: u32) -> &Instance {
        &self[self[index].root]
    }

    /// An instance, and then each that it is a part of.
    #[inline]
    pub(super) fn lineage<'a>(
        &'a self,
        instance: &'a Instance,
    ) -> impl Iterator<Item = &'a Instance> {
        iter::successors(Some(instance), |instance| Some(&self[instance.parent?]))
    }

    /// Each instance on an emitter or under a parent, given the first.
    pub(super) fn siblings(&self, first: Option<u32>) -> impl Iterator<Item = u32> {
        iter::successors(first, |&index| self[index].siblings[1])
    }

    pub(super) fn parts(&self, index: u32) -> impl Iterator<Item = u32> {
        self.siblings(self[index].newest_part)
    }

    pub(super) fn started(&self) -> impl Iterator<Item = u32> {
        self.voiced.iter().chain(&self.unvoiced).copied()
    }

    /// Every slot that may be in use.
    pub(super) fn slots(&self) -> std::ops::Range<u32> {
        0..self.used as u32
    }

    pub(super) fn find(&self, id: InstanceId) -> Option<u32> {
        self.slots
            .get(id.index as usize)
            .copied()
            .filter(|&index| self[index].id == Some(id))
    }

    /// The place for the memory of an instance that is a set of watchers.
    pub(super) fn watch(&mut self, index: u32) -> Option<&mut Option<Box<Watch>>> {
        let id = self[index].id?;
        let place = self.watches.get_mut(id.index as usize)?;
        place
            .as_ref()
            .is_none_or(|watch| watch.owner() == id)
            .then_some(place)
    }

    /// Exchanges a new memory for the last one that its handle had.
    pub(super) fn swap_watch(&mut self, new: &mut Option<Box<Watch>>) {
        let Some(watch) = new else { return };
        let old = &mut self.watches[watch.owner().index as usize];
        old.as_ref()
            .filter(|old| old.owner() == watch.owner())
            .inspect(|old| watch.inherit(old));
        mem::swap(old, new);
    }

    pub(super) fn add_stirred(&mut self, index: u32) {
        if self.stirred.len() < self.stirred.capacity() {
            self.stirred.push(index);
        }
    }

    /// Makes the targets every instance that has started.
    pub(super) fn target_started(&mut self) {
        self.targets.clear();
        self.targets
            .extend(self.voiced.iter().chain(&self.unvoiced));
    }

    pub(super) fn sort_targets_by_age(&mut self) {
        self.targets
            .sort_unstable_by_key(|&index| (self.table[index as usize].onset.frame, index));
    }

    /// Finds a slot for an instance that has not started, and links it to its parent or its emitter.
    pub(super) fn add(&mut self, mut instance: Instance, bodies: &mut BodyTable) -> Option<u32> {
        let index = self
            .free
            .pop()
            .or((self.used < self.table.len()).then_some(self.used as u32))?;
        self.used = self.used.max(index as usize + 1);
        if let Some(slot) = instance
            .id
            .and_then(|id| self.slots.get_mut(id.index as usize))
        {
            *slot = index;
        }
        instance.root = index;
        if let Some(parent) = instance.parent.map(|parent| &self[parent]) {
            (instance.root, instance.anchor, instance.priority) =
                (parent.root, parent.anchor, parent.priority);
        }
        self[index] = instance;
        if let Some(next) = self
            .head_of_siblings(index, bodies)
            .and_then(|head| head.replace(index))
        {
            self[index].siblings[1] = Some(next);
            self[next].siblings[0] = Some(index);
        }
        Some(index)
    }

    /// Marks an instance as started, and lists it.
    pub(super) fn admit(&mut self, index: u32) {
        self[index].stage = Stage::Started;
        self.list(index);
        self.overall_ranking.add(index, self[index].importance);
    }

    /// Has an instance looked at in every block, for as long as it needs to be.
    pub(super) fn tend(&mut self, index: u32) {
        if !mem::replace(&mut self.is_tended[index as usize], true) {
            self.tended.push(index);
        }
    }

    pub(super) fn keep_tending(&mut self, needs_it: impl Fn(&Instance) -> bool) {
        self.tended.retain(|&index| {
            self.is_tended[index as usize] = needs_it(&self.table[index as usize]);
            self.is_tended[index as usize]
        });
    }

    /// Gives an instance a voice or takes it away, and returns the one that it had.
    pub(super) fn set_voice(&mut self, index: u32, voice: Option<VoiceId>) -> Option<VoiceId> {
        self.unlist(index);
        let old = mem::replace(&mut self[index].voice, voice);
        self.list(index);
        let root = self[index].root;
        if root != index {
            let count = &mut self[root].voiced_parts;
            *count = *count + u16::from(voice.is_some()) - u16::from(old.is_some());
        }
        if voice.is_some() {
            self.voiced_ranking.add(index, self[index].importance);
        }
        old
    }

    /// Frees an instance's slot.
    pub(super) fn remove(&mut self, index: u32, bodies: &mut BodyTable) {
        self.gauge(&self[index])
            .inspect(|gauge| gauge.set(Status::Ended, 0, 1));
        if self[index].has_started() {
            self.unlist(index);
        }
        let [before, after] = self[index].siblings;
        if let Some(head) = self.head_of_siblings(index, bodies) {
            match before {
                Some(before) => self[before].siblings[1] = after,
                None => *head = after,
            }
            after.inspect(|&after| self[after].siblings[0] = before);
        }
        self[index] = Instance::default();
        self.free.push(index);
    }

    pub(super) fn report(&mut self, index: u32, frame: u64, outcome: Outcome, rival: u32) {
        let &Instance {
            id: Some(instance),
            name,
            sample,
            parent,
            ..
        } = &self[index]
        else {
            return;
        };
        let parent = parent.and(self.root(index).id);
        self.reports.add(Report {
            frame,
            instance,
            parent,
            sound: name.hash,
            news: News::Outcome {
                outcome,
                sample,
                rival,
            },
        });
    }

    /// Lets the game see an instance's status and playhead. A playlist shows the playhead of its current
    /// track, and a layered sound that of its first layer.
    #[inline(always)]
    pub(super) fn publish(&self, index: u32) {
        let instance = &self[index];
        match (&instance.run, instance.parent, self.gauge(instance)) {
            (Some(run), None, Some(gauge)) => show(gauge, instance.status(), instance, run),
            _ => self.publish_through_root(index),
        }
    }

    #[inline(never)]
    fn publish_through_root(&self, index: u32) {
        let (instance, root) = (&self[index], self.root(index));
        let (Some(gauge), false) = (self.gauge(root), instance.is_playlist()) else {
            return;
        };
        let leads = instance.parent.is_none()
            || instance.handed_over.is_none()
                && !root.container().is_some_and(|it| it.is_open)
                && (instance.is_track() || instance.siblings[0].is_none());
        match instance.run.as_ref().filter(|_| leads) {
            Some(run) => show(gauge, root.status(), instance, run),
            None => gauge.set_status(root.status()),
        }
    }

    /// The same for a score, which has a clock of its own.
    pub(super) fn publish_clock(&self, index: u32, frame: u64, rate: u32) {
        let root = self.root(index);
        if let Some(gauge) = self
            .gauge(root)
            .filter(|_| self[index].parent.is_none() || root.is_request())
        {
            gauge.set(root.status(), frame, rate);
        }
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

    /// An instance with parts is not ranked. It loses those, and ends if it keeps losing them.
    pub(super) fn weakest(&mut self) -> Option<(u32, f32)> {
        self.overall_ranking
            .weakest(self.voiced.iter().chain(&self.unvoiced).copied(), |index| {
                let instance = &self.table[index as usize];
                (instance.has_started() && instance.run.is_some()).then_some(instance.importance)
            })
    }

    #[inline]
    fn gauge(&self, instance: &Instance) -> Option<&Gauge> {
        self.gauges.get(instance.id?.index as usize)
    }

    fn head_of_siblings<'a>(
        &'a mut self,
        index: u32,
        bodies: &'a mut BodyTable,
    ) -> Option<&'a mut Option<u32>> {
        match (self[index].parent, self[index].anchor) {
            (Some(parent), _) => Some(&mut self[parent].newest_part),
            (None, Anchor::Emitter(emitter)) => {
                bodies.get(emitter).map(|body| &mut body.first_instance)
            }
            (None, _) => None,
        }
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
            self.table[moved as usize].listed_at = listed_at;
        }
    }
}

#[inline(always)]
fn show(gauge: &Gauge, status: Status, instance: &Instance, run: &Run) {
    let frame = run.fold(instance.playhead.position.frames_played());
    gauge.set(status, frame, run.source.hertz());
}

impl Index<u32> for Instances {
    type Output = Instance;

    #[inline(always)]
    fn index(&self, index: u32) -> &Instance {
        &self.table[index as usize]
    }
}

impl IndexMut<u32> for Instances {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Instance {
        let instance = &mut self.table[index as usize];
        instance.edits = instance.edits.wrapping_add(1);
        instance
    }
}

impl Pool for Instances {
    fn move_into(&mut self, larger: &mut Self) {
        self.table.move_into(&mut larger.table);
        self.slots.move_into(&mut larger.slots);
        self.is_tended.move_into(&mut larger.is_tended);
        self.watches.move_into(&mut larger.watches);
        larger.stirred.append(&mut self.stirred);
        larger.free.append(&mut self.free);
        larger.voiced.append(&mut self.voiced);
        larger.unvoiced.append(&mut self.unvoiced);
        larger.tended.append(&mut self.tended);
        (larger.used, larger.review_cursor) = (self.used, self.review_cursor);
        self.reports.move_into(&mut larger.reports);
    }
}
