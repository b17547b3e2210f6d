//! `MaxInstances`, for sounds, groups and buses, and a profile's `OneShots`, `Loops` and `SegmentsAtOnce`.
//!
//! A play counts once against a limit, however many parts it has. One that is fading to a stop no longer counts.

use std::collections::BTreeMap;

use clangor_script::{Limit, SoundKind, Steal};

use super::Director;
use super::casting::Casting;
use super::instance::{Instance, Stage};
use crate::plan::Plan;
use crate::play::WhenFull;
use crate::{Outcome, Reason};

/// How many plays may wait for one limit.
const MAX_WAITING: usize = 4;

/// Who gives way when a limit is full.
#[derive(Clone, Copy, PartialEq)]
enum Policy {
    Written(Steal),
    /// The least important, to a newcomer that is strictly more so.
    OneShots,
    /// The least important, to a newcomer that is not less so.
    Segments,
}

/// One limit, and the instances that count against it, oldest first. For a group or a bus those are roots,
/// whichever of their parts are in it.
struct Roster {
    members: Vec<u32>,
    capacity: usize,
    policy: Policy,
    reason: Reason,
}

/// For each of the plan's sounds, groups and buses, the index of its roster if it has one.
pub(super) struct Rosters {
    all: Vec<Roster>,
    sounds: Box<[Option<usize>]>,
    /// The profile's roster that a sound counts against.
    pools: Box<[Option<usize>]>,
    groups: Box<[Option<usize>]>,
    buses: Box<[Option<usize>]>,
}

impl Rosters {
    pub fn new(plan: &Plan) -> Self {
        let mut all = Vec::new();
        let mut add = |capacity: u32, policy, reason| {
            let capacity = capacity as usize;
            all.push(Roster {
                members: Vec::with_capacity(capacity),
                capacity,
                policy,
                reason,
            });
            all.len() - 1
        };
        let mut written = |limit: Option<Limit>, reason| {
            limit.map(|limit| add(limit.instances, Policy::Written(limit.steal), reason))
        };
        let sounds = plan
            .sounds
            .iter()
            .map(|sound| written(sound.limit, Reason::SoundLimit))
            .collect();
        let groups = plan
            .groups
            .iter()
            .map(|group| written(group.limit, Reason::GroupLimit))
            .collect();
        let buses = plan
            .buses
            .iter()
            .map(|bus| written(bus.limit, Reason::BusLimit))
            .collect();

        let one_shots = plan
            .profile
            .one_shots
            .map(|most| add(most, Policy::OneShots, Reason::InstanceLimit));
        let loops = plan
            .profile
            .loops
            .map(|most| add(most, Policy::Written(Steal::None), Reason::LoopLimit));
        let mut streams = BTreeMap::new();
        let pools = plan.sounds.iter().map(|sound| match sound.kind {
            SoundKind::Sound if sound.looping => loops,
            SoundKind::Sound => one_shots,
            SoundKind::Stream => {
                let (most, name) = plan.profile.segments_at_once.zip(sound.stream.as_ref())?;
                Some(
                    *streams
                        .entry(name.hash())
                        .or_insert_with(|| add(most, Policy::Segments, Reason::StreamLimit)),
                )
            }
            _ => None,
        });
        Self {
            pools: pools.collect(),
            sounds,
            groups,
            buses,
            all,
        }
    }
}

/// The rosters that an instance has yet to be put to.
#[derive(Clone, Copy)]
struct Rules {
    own: [Option<usize>; 3],
    bus: Option<usize>,
    /// From this bus up, its parent counts for it.
    parents_bus: Option<usize>,
}

impl Rules {
    fn next(&mut self, director: &Director) -> Option<usize> {
        self.own.iter_mut().find_map(Option::take).or_else(|| {
            loop {
                let bus = self.bus.filter(|_| self.bus != self.parents_bus)?;
                self.bus = director.plan.buses[bus].parent;
                if let Some(roster) = director.rosters.buses[bus] {
                    return Some(roster);
                }
            }
        })
    }
}

impl Director {
    fn rules(&self, instance: &Instance) -> Rules {
        let (rosters, bus) = (&self.rosters, |instance: &Instance| {
            self.plan.sounds[instance.sound].bus
        });
        let parent = instance.parent.map(|parent| &self.instances[parent]);
        Rules {
            own: [
                rosters.sounds[instance.sound].filter(|_| !instance.shares_sound()),
                rosters.pools[instance.sound].filter(|_| instance.note().is_none()),
                self.group_of(instance)
                    .and_then(|group| rosters.groups[group]),
            ],
            bus: Some(bus(instance)).filter(|_| !self.is_watching(instance)),
            parents_bus: parent.filter(|parent| !self.is_watching(parent)).map(bus),
        }
    }

    /// Whether a queued play has to go on waiting for a place. It is refused if too many are ahead of it.
    pub(super) fn must_wait(&mut self, index: u32) -> Result<bool, Reason> {
        if self.instances[index].when_full != WhenFull::Wait
            || self.cast(index, &mut Casting::default()).is_err()
        {
            return Ok(false);
        }
        let (mut rules, mut must_wait) = (self.rules(&self.instances[index]), false);
        while let Some(roster) = rules.next(self) {
            self.drop_finished(roster, self.instances[index].onset.frame);
            let ahead = self.count_ahead(index, roster);
            let Roster {
                members,
                capacity,
                reason,
                ..
            } = &self.rosters.all[roster];
            if members.len() + ahead >= capacity + MAX_WAITING {
                return Err(*reason);
            }
            must_wait |= members.len() + ahead >= *capacity;
        }
        self.intake.spent += self.instances.tended().len();
        Ok(must_wait)
    }

    /// How many of the plays that wait for a roster are more important than this one, or as important and older.
    fn count_ahead(&self, index: u32, roster: usize) -> usize {
        let (own, mut is_older) = (self.instances[index].importance, true);
        let is_ahead = |&&other: &&u32| {
            is_older &= other != index;
            let rival = &self.instances[other];
            let is_waiting = rival.when_full == WhenFull::Wait && rival.stage == Stage::Due;
            is_waiting
                && (rival.importance > own || rival.importance == own && is_older)
                && self.counts_against(rival, roster)
        };
        self.instances.tended().iter().filter(is_ahead).count()
    }

    /// Counts a newcomer against its limits, stealing where they allow it. It steals nothing unless all do.
    pub(super) fn enrol(&mut self, index: u32, frame: u64) -> Result<(), Reason> {
        if self.rosters.all.is_empty() {
            return Ok(());
        }
        let rules = self.rules(&self.instances[index]);
        let mut untried = rules;
        while let Some(roster) = untried.next(self) {
            if !self.is_counted(roster, index) {
                self.drop_finished(roster, frame);
                self.victim(roster, index)?;
            }
        }
        untried = rules;
        while let Some(roster) = untried.next(self) {
            self.instances[index].is_enrolled = true;
            if self.is_counted(roster, index) {
                continue;
            }
            if let Ok(Some(victim)) = self.victim(roster, index) {
                let outcome = Outcome::Stolen(self.rosters.all[roster].reason);
                while let Some(holder) = self.holder(roster, victim) {
                    self.stop(
                        holder,
                        frame,
                        None,
                        outcome,
                        self.instances[index].name.hash,
                    );
                }
            }
            if !self.is_full(roster) {
                let member = self.member(roster, index);
                self.rosters.all[roster].members.push(member);
            }
        }
        Ok(())
    }

    pub(super) fn unenrol(&mut self, index: u32) {
        if std::mem::take(&mut self.instances[index].is_enrolled) {
            let mut rules = self.rules(&self.instances[index]);
            while let Some(roster) = rules.next(self) {
                let leaving = self.member(roster, index);
                if self.holder(roster, leaving).is_none() {
                    self.rosters.all[roster]
                        .members
                        .retain(|&member| member != leaving);
                }
            }
        }
    }

    pub(super) fn unenrol_with_parts(&mut self, index: u32) {
        self.unenrol(index);
        self.with_parts(index, Self::unenrol_with_parts);
    }

    /// What stands for an instance in a roster.
    fn member(&self, roster: usize, index: u32) -> u32 {
        match self.rosters.all[roster].reason {
            Reason::GroupLimit | Reason::BusLimit => self.play_of(index),
            _ => index,
        }
    }

    /// The whole play that an instance is a part of. Each sound that watchers start is a play of its own.
    fn play_of(&self, index: u32) -> u32 {
        let parent = self.instances[index]
            .parent
            .filter(|&parent| !self.is_watching(&self.instances[parent]));
        parent.map_or(index, |parent| self.play_of(parent))
    }

    /// Whether another part of the same play already has a place.
    fn is_counted(&self, roster: usize, index: u32) -> bool {
        let member = self.member(roster, index);
        member != index && self.rosters.all[roster].members.contains(&member)
    }

    /// An instance that keeps a member in a roster: itself, or one of its parts.
    fn holder(&self, roster: usize, member: u32) -> Option<u32> {
        let instance = &self.instances[member];
        if instance.is_enrolled && self.counts_against(instance, roster) {
            return Some(member);
        }
        self.instances
            .parts(member)
            .find_map(|part| self.holder(roster, part))
    }

    fn counts_against(&self, instance: &Instance, roster: usize) -> bool {
        let mut rules = self.rules(instance);
        std::iter::from_fn(|| rules.next(self)).any(|its| its == roster)
    }

    fn is_full(&self, roster: usize) -> bool {
        let roster = &self.rosters.all[roster];
        roster.members.len() >= roster.capacity
    }

    /// Members may have finished since they were last looked at.
    fn drop_finished(&mut self, roster: usize, frame: u64) {
        let mut at = 0;
        while self.is_full(roster)
            && let Some(&member) = self.rosters.all[roster].members.get(at)
        {
            self.catch_up_with_parts(member, frame);
            at += 1;
        }
        self.intake.spent += at;
    }

    /// The member that must give way to a newcomer, if any must.
    fn victim(&self, roster: usize, index: u32) -> Result<Option<u32>, Reason> {
        if !self.is_full(roster) {
            return Ok(None);
        }
        let (
            Roster {
                members,
                policy,
                reason,
                ..
            },
            newcomer,
        ) = (&self.rosters.all[roster], &self.instances[index]);
        let claim = |index: u32| match policy {
            Policy::Written(Steal::None | Steal::Oldest) => 0.0,
            Policy::Written(Steal::Quietest) => self.loudness(index),
            Policy::Written(Steal::Farthest) => {
                let position = self.motion(self.instances[index].anchor).position;
                -self.listeners[self.listeners.nearest(position)].distance_to(position)
            }
            Policy::OneShots | Policy::Segments => self.instances[index].importance,
        };
        let prevails = |least: f32| match policy {
            _ if newcomer.when_full == WhenFull::GiveUp => false,
            Policy::Written(Steal::None) => false,
            Policy::OneShots if self.plan.profile.claims_by_bus => {
                self.importance(
                    newcomer,
                    self.buses.states[self.plan.sounds[newcomer.sound].bus]
                        .mix
                        .gain,
                ) > least
            }
            Policy::OneShots => claim(index) > least,
            Policy::Written(_) | Policy::Segments => claim(index) >= least,
        };
        // Of equals, the oldest goes.
        let weakest = members
            .iter()
            .map(|&member| (member, claim(member)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        weakest
            .filter(|&(_, least)| prevails(least))
            .map(|(weakest, _)| Some(weakest))
            .ok_or(*reason)
    }

    /// The audibility of an instance, or of the loudest of its parts.
    fn loudness(&self, index: u32) -> f32 {
        let parts = self.instances.parts(index).map(|part| self.loudness(part));
        parts.fold(self.instances[index].audibility, f32::max)
    }
}
