//! `MaxInstances`, for sounds, groups and buses.
//!
//! A play counts once against a limit, however many parts it has. One that is fading to a stop no longer counts.

use clangor_script::{Limit, Steal};

use super::Director;
use super::instance::Instance;
use crate::plan::Plan;
use crate::{Outcome, Reason};

/// The instances that count against each limit, oldest first: those of sounds, of groups, and then of buses.
pub(super) struct Rosters {
    members: Box<[Vec<u32>]>,
    has_any: bool,
}

impl Rosters {
    pub fn new(plan: &Plan) -> Self {
        let limits = (plan.sounds.iter().map(|sound| sound.limit))
            .chain(plan.groups.iter().map(|group| group.limit))
            .chain(plan.buses.iter().map(|bus| bus.limit));
        Self {
            has_any: limits.clone().any(|limit| limit.is_some()),
            members: limits
                .map(|limit| Vec::with_capacity(limit.map_or(0, |limit| limit.instances as usize)))
                .collect(),
        }
    }
}

/// One limit on an instance.
#[derive(Clone, Copy)]
struct Rule {
    roster: usize,
    limit: Limit,
    reason: Reason,
}

/// The limits that an instance has yet to be put to.
#[derive(Clone, Copy)]
struct Rules {
    sound: Option<usize>,
    group: Option<usize>,
    bus: Option<usize>,
    /// From this bus up, its parent counts for it.
    parents_bus: Option<usize>,
}

impl Rules {
    fn next(&mut self, plan: &Plan) -> Option<Rule> {
        let (groups, buses) = (plan.sounds.len(), plan.sounds.len() + plan.groups.len());
        loop {
            let (roster, limit, reason) = if let Some(sound) = self.sound.take() {
                (sound, plan.sounds[sound].limit, Reason::SoundLimit)
            } else if let Some(group) = self.group.take() {
                (groups + group, plan.groups[group].limit, Reason::GroupLimit)
            } else {
                let bus = self.bus.filter(|_| self.bus != self.parents_bus)?;
                self.bus = plan.buses[bus].parent;
                (buses + bus, plan.buses[bus].limit, Reason::BusLimit)
            };
            if let Some(limit) = limit {
                return Some(Rule {
                    roster,
                    limit,
                    reason,
                });
            }
        }
    }
}

impl Director {
    fn rules(&self, instance: &Instance) -> Rules {
        let bus = |instance: &Instance| self.plan.sounds[instance.sound].bus;
        Rules {
            sound: Some(instance.sound).filter(|_| !instance.is_track()),
            group: self.group_of(instance),
            bus: Some(bus(instance)),
            parents_bus: instance.parent.map(|parent| bus(&self.instances[parent])),
        }
    }

    /// Counts a newcomer against its limits, stealing where they allow it. It steals nothing unless all do.
    pub(super) fn enrol(&mut self, index: u32, frame: u64) -> Result<(), Reason> {
        if !self.rosters.has_any {
            return Ok(());
        }
        let rules = self.rules(&self.instances[index]);
        let mut untried = rules;
        while let Some(rule) = untried.next(&self.plan) {
            self.drop_finished(rule, frame);
            self.victim(rule, index)?;
        }
        untried = rules;
        while let Some(rule) = untried.next(&self.plan) {
            if let Ok(Some(victim)) = self.victim(rule, index) {
                let rival = self.instances[index].name.hash;
                self.stop(victim, frame, None, Outcome::Stolen(rule.reason), rival);
            }
            let members = &mut self.rosters.members[rule.roster];
            if members.len() < members.capacity() {
                members.push(index);
            }
            self.instances[index].is_enrolled = true;
        }
        Ok(())
    }

    pub(super) fn unenrol(&mut self, index: u32) {
        if std::mem::take(&mut self.instances[index].is_enrolled) {
            let mut rules = self.rules(&self.instances[index]);
            while let Some(rule) = rules.next(&self.plan) {
                self.rosters.members[rule.roster].retain(|&member| member != index);
            }
        }
    }

    fn is_full(&self, rule: Rule) -> bool {
        self.rosters.members[rule.roster].len() >= rule.limit.instances as usize
    }

    /// Members may have finished since they were last looked at.
    fn drop_finished(&mut self, rule: Rule, frame: u64) {
        let mut at = 0;
        while self.is_full(rule)
            && let Some(&member) = self.rosters.members[rule.roster].get(at)
        {
            self.catch_up_with_parts(member, frame);
            at += 1;
        }
        self.intake.spent += at;
    }

    /// The member that must give way to a newcomer, if any must.
    fn victim(&self, rule: Rule, index: u32) -> Result<Option<u32>, Reason> {
        if !self.is_full(rule) {
            return Ok(None);
        }
        let members = self.rosters.members[rule.roster].iter().copied();
        let claim = |index: u32| match rule.limit.steal {
            Steal::None | Steal::Oldest => 0.0,
            Steal::Quietest => self.loudness(index),
            Steal::Farthest => {
                let position = self.motion(self.instances[index].anchor).position;
                -self.listeners[self.listeners.nearest(position)].distance_to(position)
            }
        };
        // Of equals, the oldest goes.
        let weakest = members
            .map(|member| (member, claim(member)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        match weakest {
            Some((weakest, least)) if rule.limit.steal != Steal::None && least <= claim(index) => {
                Ok(Some(weakest))
            }
            _ => Err(rule.reason),
        }
    }

    /// The audibility of an instance, or of the loudest of its parts.
    fn loudness(&self, index: u32) -> f32 {
        let parts = self.instances.parts(index).map(|part| self.loudness(part));
        parts.fold(self.instances[index].audibility, f32::max)
    }
}
