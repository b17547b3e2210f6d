//! Gathers the game's calls into batches, and sees that the renderer has room for what they hold.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clangor_script::SoundKind;

use super::coalesce::coalesce;
use super::emitters::Emitters;
use crate::atlas::Atlas;
use crate::capture::Recorder;
use crate::channel::{BATCHES, Batch, Command, GameEnd, Order};
use crate::director::{Agenda, BodyTable, Succession, ValuePool, Watch};
use crate::mixer::{Source, Voices};
use crate::name::Key;
use crate::plan::Plan;
use crate::{InstanceId, Shape};

/// A batch is coalesced when it has this many commands, and again each time that it doubles.
const COALESCE_FROM: usize = 4096;
/// The first sizes of the pools that grow with use.
pub(super) const FIRST_EMITTERS: usize = 1024;
pub(super) const FIRST_VALUES: usize = 256;
pub(super) const FIRST_AGENDA: usize = 256;

#[expect(
    clippy::vec_box,
    reason = "batches keep their boxes, to go through the queue again"
)]
pub(super) struct Outbox {
    pub open: Box<Batch>,
    /// With the open one and those on their way, these are all the batches there are.
    spare: Vec<Box<Batch>>,
    coalesce_at: usize,
    /// The plan that the renderer will have when it has taken every batch so far.
    sent_plan: Arc<Plan>,
    /// The shapes that the game has given to each space, and whether the renderer has yet to be sent them.
    shapes: BTreeMap<u32, Vec<Shape>>,
    has_new_shapes: bool,
    /// The sets of watchers that have been sent and have not ended.
    watching: HashMap<InstanceId, Key>,
    timed_sent: u64,
    values_sent: u64,
    value_room: usize,
    voice_room: u32,
    emitter_room: usize,
    agenda_room: usize,
    /// How many sources that plan has. Any more that are kept belong to old plans, and so may soon be freed.
    source_count: usize,
}

impl Outbox {
    pub fn new(plan: Arc<Plan>, channel: &GameEnd) -> Self {
        Self {
            source_count: keep_sources(channel, &plan),
            open: Box::default(),
            spare: (0..BATCHES).map(|_| Box::default()).collect(),
            coalesce_at: COALESCE_FROM,
            shapes: BTreeMap::new(),
            has_new_shapes: false,
            watching: HashMap::new(),
            timed_sent: 0,
            values_sent: 0,
            value_room: FIRST_VALUES,
            voice_room: plan.profile.voices,
            emitter_room: FIRST_EMITTERS,
            agenda_room: FIRST_AGENDA,
            sent_plan: plan,
        }
    }

    pub fn push(&mut self, command: Command, emitters: &Emitters) {
        self.open.commands.push(command);
        if self.open.commands.len() >= self.coalesce_at {
            coalesce(&mut self.open.commands, emitters, self.spare.is_empty());
            self.coalesce_at = COALESCE_FROM.max(2 * self.open.commands.len());
        }
    }

    pub fn set_shapes(&mut self, space: u32, shapes: Vec<Shape>) {
        self.shapes.insert(space, shapes);
        self.has_new_shapes = true;
    }

    pub fn can_send(&self) -> bool {
        !self.spare.is_empty()
    }

    /// Takes back spent batches, and frees what the audio thread has finished with.
    pub fn collect(&mut self, channel: &mut GameEnd) {
        while let Ok(mut batch) = channel.spent.pop() {
            let Batch {
                moves,
                mut commands,
                ..
            } = mem::take(&mut *batch);
            // The moves are left, to be written over when the batch is next sealed.
            commands.clear();
            (batch.moves, batch.commands) = (moves, commands);
            self.spare.push(batch);
        }
        if let Ok(mut kept) = channel.shared.sources.lock() {
            kept.pushed.retain(|source| Arc::strong_count(source) > 1);
            if kept.linked.len() > self.source_count {
                kept.linked.retain(|source| Arc::strong_count(source) > 1);
            }
        }
    }

    /// Puts pushed audio in the open batch, and returns its place there.
    pub fn attach(&mut self, source: Arc<Source>, channel: &GameEnd) -> u32 {
        if let Ok(mut kept) = channel.shared.sources.lock() {
            kept.pushed.push(source.clone());
        }
        self.open.pushed.push(source);
        self.open.pushed.len() as u32 - 1
    }

    /// Notes that a play has ended.
    pub fn forget(&mut self, instance: InstanceId) {
        if !self.watching.is_empty() {
            self.watching.remove(&instance);
        }
    }

    /// Makes the memory for each set of watchers that a batch plays, and under a new plan for all that are playing.
    fn provide_watches(&mut self, batch: &mut Batch, plan: &Plan, is_new_plan: bool) {
        let watch = |id: InstanceId, name: Key| {
            let sound = &plan.sounds[plan.sound_index(name)?];
            Some(Watch::new(
                id,
                sound,
                &plan.sounds,
                sound.watchers.as_ref()?,
            ))
        };
        if is_new_plan {
            batch
                .watches
                .extend(self.watching.iter().map(|(&id, &name)| watch(id, name)));
        }
        for command in &batch.commands {
            if let Order::Play(launch) = &command.order
                && let Some(watch) = watch(launch.id, launch.sound)
            {
                // In a later plan, the bare name may stand for a sound of another kind.
                let kind = Some(SoundKind::Watchers);
                self.watching.insert(
                    launch.id,
                    Key {
                        kind,
                        ..launch.sound
                    },
                );
                batch.watches.push(Some(watch));
            }
        }
    }

    /// Sends the open batch, unless it says nothing. `emitters` is how many slots it may refer to.
    pub fn send(
        &mut self,
        channel: &mut GameEnd,
        plan: &Arc<Plan>,
        emitters: usize,
        recorder: Option<&mut Recorder>,
    ) {
        let batch = &self.open;
        let is_new_plan = !Arc::ptr_eq(plan, &self.sent_plan);
        let says_nothing =
            batch.commands.is_empty() && batch.moves.is_empty() && !self.has_new_shapes;
        if says_nothing && !is_new_plan {
            return;
        }
        let Some(spare) = self.spare.pop() else {
            return;
        };
        let mut batch = mem::replace(&mut self.open, spare);
        self.coalesce_at = COALESCE_FROM;

        if mem::take(&mut self.has_new_shapes) || is_new_plan {
            batch.atlas = Some(Atlas::new(plan, &self.shapes));
        }
        if is_new_plan {
            batch.succession = Some(Succession::new(&self.sent_plan, plan.clone()));
            (self.sent_plan, self.source_count) = (plan.clone(), keep_sources(channel, plan));
        }
        if plan.has_watchers {
            self.provide_watches(&mut batch, plan, is_new_plan);
        }
        if plan.profile.voices > self.voice_room {
            self.voice_room = plan.profile.voices;
            batch.growth.voices = Some(Voices::new(self.voice_room as usize, plan.head.as_deref()));
        }
        if emitters > self.emitter_room {
            self.emitter_room = emitters.next_power_of_two();
            batch.growth.bodies = Some(BodyTable::new(self.emitter_room));
        }
        for command in &batch.commands {
            self.timed_sent += u64::from(command.is_timed());
            self.values_sent += u64::from(matches!(command.order, Order::Value(..)));
        }
        let values = (self.values_sent - channel.shared.values_done.load(Relaxed)) as usize;
        if values > self.value_room {
            self.value_room = values.next_power_of_two();
            batch.growth.values = Some(ValuePool::new(self.value_room));
        }
        let waiting = (self.timed_sent - channel.shared.timed_done.load(Relaxed)) as usize;
        if waiting > self.agenda_room {
            self.agenda_room = waiting.next_power_of_two();
            batch.growth.agenda = Some(Agenda::new(self.agenda_room));
        }
        if let Some(recorder) = recorder {
            recorder.batch(&batch);
        }
        let sent = channel.batches.push(batch);
        debug_assert!(sent.is_ok(), "the queue has a place for each spare batch");
    }
}

/// Holds a plan's sources, so that the audio thread is never the last to let go of one. Returns how many it has.
fn keep_sources(channel: &GameEnd, plan: &Plan) -> usize {
    let distinct = |sources: &mut Vec<Arc<Source>>| {
        sources.sort_unstable_by_key(Arc::as_ptr);
        sources.dedup_by_key(|source| Arc::as_ptr(source));
    };
    let mut own = plan.all_sources().cloned().collect();
    distinct(&mut own);
    if let Ok(mut kept) = channel.shared.sources.lock() {
        kept.linked.extend_from_slice(&own);
        distinct(&mut kept.linked);
    }
    own.len()
}
