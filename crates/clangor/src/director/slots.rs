//! The voice policies of older mixers. A sound takes a slot as it starts or is refused, and one that loses its slot is over.

use clangor_script::VoicePolicy;

use super::Director;
use super::instance::Instance;
use crate::plan::Plan;
use crate::{InstanceId, Outcome, Reason};

/// Seconds over which a sound is cut to make room, where the policy fades it at all.
const CUT: f64 = 0.0007;

/// Each holds the slot and the id of the instance that last took it.
type Row = Box<[Option<(u32, InstanceId)>]>;

pub(super) struct Slots {
    /// By [`Pool`].
    rows: [Row; 2],
    /// Where the ring's next search begins.
    cursor: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Pool {
    Voices,
    Streams,
}

impl Slots {
    pub fn new(plan: &Plan) -> Self {
        let profile = &plan.profile;
        let voices = if profile.voice_policy == VoicePolicy::Importance {
            0
        } else {
            profile.voices
        };
        Self {
            rows: [voices, profile.stream_slots.unwrap_or(0)]
                .map(|count| vec![None; count as usize].into()),
            cursor: 0,
        }
    }

    pub fn are_used(&self) -> bool {
        self.rows.iter().any(|row| !row.is_empty())
    }

    pub fn give_up(&mut self, index: u32) {
        for slot in self.rows.iter_mut().flatten() {
            slot.take_if(|(holder, _)| *holder == index);
        }
    }
}

/// The slot that a ring gives a newcomer: the first free one from the cursor on, or else the first whose priority is
/// strictly lower. `held` gives the priority in a slot, unless it is free.
pub(crate) fn ring_scan(
    count: usize,
    cursor: usize,
    priority: f32,
    held: impl Fn(usize) -> Option<f32>,
) -> Option<usize> {
    let ring = || (0..count).map(|step| (cursor % count + step) % count);
    ring()
        .find(|&slot| held(slot).is_none())
        .or_else(|| ring().find(|&slot| held(slot).is_some_and(|its| its < priority)))
}

/// The slot that a new stream gets: the first free one, or else that of the lowest priority and then the earliest start,
/// if its priority is no higher. `held` gives those two for a slot, unless it is free.
pub(crate) fn stream_scan(
    count: usize,
    priority: f32,
    held: impl Fn(usize) -> Option<(f32, u64)>,
) -> Option<usize> {
    (0..count).find(|&slot| held(slot).is_none()).or_else(|| {
        let taken = (0..count).filter_map(|slot| Some((slot, held(slot)?)));
        let (slot, (lowest, _)) =
            taken.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        (priority >= lowest).then_some(slot)
    })
}

impl Director {
    /// Whether an instance competes for its voice by importance.
    pub(super) fn is_ranked(&self) -> bool {
        self.plan.profile.voice_policy == VoicePolicy::Importance
    }

    /// Whether an instance is a playlist's track, or is played by a `Music`.
    pub(super) fn is_music(&self, instance: &Instance) -> bool {
        self.instances
            .lineage(instance)
            .any(|it| it.is_track() || it.is_request())
    }

    fn pool(&self, instance: &Instance) -> Option<Pool> {
        if self.plan.profile.stream_slots.is_some()
            && self.plan.sounds[instance.sound].kind.is_streamed()
        {
            return (!self.is_music(instance)).then_some(Pool::Streams);
        }
        (!self.is_ranked()).then_some(Pool::Voices)
    }

    /// The instance in a slot. One that has handed over to the next in its queue has left the slot to that.
    fn holder_of(&self, pool: Pool, slot: usize) -> Option<&Instance> {
        let (index, id) = self.slots.rows[pool as usize][slot]?;
        Some(&self.instances[index]).filter(|it| it.id == Some(id) && it.handed_over.is_none())
    }

    fn priority(&self, instance: &Instance) -> f32 {
        let priority = instance
            .priority
            .unwrap_or(self.plan.sounds[instance.sound].priority);
        if self.plan.profile.has_priorities {
            priority
        } else {
            0.0
        }
    }

    /// Sees that an instance has a slot, if it needs one. Only one that is starting can take another's.
    pub(super) fn claim_slot(&mut self, index: u32, frame: u64) -> Result<(), Reason> {
        let instance = &self.instances[index];
        let (Some(pool), Some(id), None) = (self.pool(instance), instance.id, instance.handed_over)
        else {
            return Ok(());
        };
        let (count, is_starting) = (
            self.slots.rows[pool as usize].len(),
            !instance.has_started(),
        );
        self.intake.spent += count;
        if self.slots.rows[pool as usize].contains(&Some((index, id))) {
            return Ok(());
        }
        for slot in 0..count {
            // It may have finished earlier in this block.
            if self.holder_of(pool, slot).is_some_and(|it| {
                it.finish_by(frame).is_some() && it.root != self.instances[index].root
            }) && let Some((holder, _)) = self.slots.rows[pool as usize][slot]
            {
                self.catch_up(holder, frame);
            }
        }

        let (priority, held) = (self.priority(&self.instances[index]), |slot| {
            self.holder_of(pool, slot)
        });
        let (slot, reason) = match (pool, self.plan.profile.voice_policy) {
            (Pool::Streams, _) => {
                let claim = |slot| held(slot).map(|it| (self.priority(it), it.onset.frame));
                (stream_scan(count, priority, claim), Reason::StreamLimit)
            }
            (_, VoicePolicy::Ring) => (
                ring_scan(count, self.slots.cursor, priority, |slot| {
                    held(slot).map(|it| self.priority(it))
                }),
                Reason::VoiceLimit,
            ),
            (_, VoicePolicy::ReleasedFirst) => (
                self.scan_released_first(index, priority),
                Reason::VoiceLimit,
            ),
            (_, VoicePolicy::FirstFree | VoicePolicy::Importance) => (
                (0..count).find(|&slot| held(slot).is_none()),
                Reason::VoiceLimit,
            ),
        };
        let slot = slot
            .filter(|&slot| is_starting || held(slot).is_none())
            .ok_or(reason)?;
        let victim = held(slot).and(self.slots.rows[pool as usize][slot]);
        self.slots.rows[pool as usize][slot] = Some((index, id));
        if pool == Pool::Voices {
            self.slots.cursor = slot + 1;
        }
        if let Some((victim, _)) = victim {
            if self.plan.profile.voice_policy == VoicePolicy::ReleasedFirst {
                self.fade_voice(victim, frame, self.declick().max(self.frames(CUT) as u32));
            }
            self.end(
                victim,
                frame,
                Outcome::Stolen(reason),
                self.instances[index].name.hash,
            );
        }
        Ok(())
    }

    /// Each synthesizer is a port, and the sounds in memory are one more between them. At a port's limit the newcomer takes
    /// from its own port; otherwise it takes a free slot, or else from any.
    fn scan_released_first(&self, index: u32, priority: f32) -> Option<usize> {
        let port = |it: &Instance| {
            let sound = &self.plan.sounds[it.sound];
            (sound.midi.as_ref().and(it.parent), sound.kind.is_streamed())
        };
        let (newcomer, count) = (
            &self.instances[index],
            self.slots.rows[Pool::Voices as usize].len(),
        );
        let own_limit = self.plan.sounds[newcomer.sound]
            .midi
            .as_ref()
            .and_then(|midi| midi.port_voices);
        let held =
            || (0..count).filter_map(|slot| Some((slot, self.holder_of(Pool::Voices, slot)?)));
        let neighbours = || held().filter(|(_, it)| port(it) == port(newcomer));
        let can_give_way = |(_, it): &(usize, &Instance)| self.priority(it) <= priority;
        // None of these numbers is negative, so their bits order as they do.
        let rank = |it: &Instance| self.priority(it).to_bits();
        let victim = if neighbours().count()
            >= own_limit.unwrap_or(self.plan.profile.port_voices) as usize
        {
            neighbours().filter(can_give_way).min_by_key(|&(slot, it)| {
                // Of those that started on one frame, the latest is just behind the cursor.
                let turn = (slot + count - self.slots.cursor % count) % count;
                (!it.is_stopping(), rank(it), it.onset.frame, turn)
            })
        } else if let Some(free) =
            (0..count).find(|&slot| self.holder_of(Pool::Voices, slot).is_none())
        {
            return Some(free);
        } else {
            let is_pedalled = |it: &Instance| it.note().is_some_and(|note| note.is_lifted());
            held().filter(can_give_way).min_by_key(|(_, it)| {
                (
                    !it.is_stopping(),
                    !is_pedalled(it),
                    rank(it),
                    (self.envelope_level(it, newcomer.onset.frame))
                        .unwrap_or(it.audibility)
                        .to_bits(),
                )
            })
        };
        victim.map(|(slot, _)| slot)
    }
}
