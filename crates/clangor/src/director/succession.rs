use std::mem;
use std::sync::Arc;

use clangor_dsp::Position;

use super::Director;
use super::buses::Buses;
use super::choice::{Choices, Roll};
use crate::channel::Anchor;
use crate::plan::Plan;
use crate::play::Aim;
use crate::{Outcome, Reason};

/// Seconds over which playing sounds glide to a new plan's values.
const CHANGEOVER: f64 = 0.05;

/// A new plan with its state allocated, and the way to it from the one before. After the swap it holds
/// the old plan and state, to be freed on the game's side.
pub(crate) struct Succession {
    plan: Arc<Plan>,
    choices: Choices,
    buses: Buses,
    /// For each sound and each bus of the old plan, its index in the new one.
    new_sounds: Vec<Option<usize>>,
    new_buses: Vec<Option<usize>>,
}

impl Succession {
    pub fn new(old: &Plan, plan: Arc<Plan>) -> Self {
        Self {
            choices: Choices::new(&plan),
            buses: Buses::new(&plan),
            new_sounds: old
                .sounds
                .iter()
                .map(|sound| plan.sound_index(sound.name.hash()))
                .collect(),
            new_buses: old
                .buses
                .iter()
                .map(|bus| plan.bus_index(bus.name.hash()))
                .collect(),
            plan,
        }
    }
}

impl Director {
    pub(super) fn succeed(&mut self, next: &mut Succession) {
        // Sounds that are over, or gone from the new plan, end while the old one is still in force.
        self.for_each(Aim::All, |director, index| {
            if director.catch_up(index, director.now)
                && next.new_sounds[director.instances[index].sound].is_none()
            {
                director.end(index, director.now, Outcome::Ended(Reason::Unloaded), 0);
            }
        });

        for (old, new) in self.choices.0.iter().zip(&next.new_sounds) {
            new.inspect(|&new| next.choices.0[new].inherit(old));
        }
        for (old, new) in self.buses.0.iter().zip(&next.new_buses) {
            new.inspect(|&new| next.buses.0[new].fader = old.fader);
        }
        mem::swap(&mut self.plan, &mut next.plan);
        mem::swap(&mut self.choices, &mut next.choices);
        mem::swap(&mut self.buses, &mut next.buses);
        self.buses.0[0].arrival = self.now + self.smoothing(CHANGEOVER);
        self.buses.multiply_out(&self.plan, self.block_end());

        // Every index is mended before any instance looks for a voice, since that consults the others.
        self.for_each(Aim::All, |director, index| {
            let is_fixed = director.plan.law.is_fixed_at_start();
            let instance = &mut director.instances[index];
            instance.sound = next.new_sounds[instance.sound].unwrap_or_default();
            instance.fixed = instance.fixed.filter(|_| is_fixed);
        });
        self.for_each(Aim::All, Self::adopt_sample);

        self.instances.forget_rankings();
        while self.instances.voiced().len() > self.plan.profile.voices as usize
            && let Some((weakest, _)) = self.instances.weakest_voiced()
        {
            self.make_virtual(weakest, self.now, Reason::VoiceLimit, 0);
        }
    }

    /// Crossfades an instance whose audio or `Looping` has changed, at the same time into the sample.
    /// A loop whose sample has left the list takes another; a one-shot finishes with the one it has.
    fn adopt_sample(&mut self, index: u32) {
        let instance = &mut self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let Some(old) = instance.source.clone() else {
            return;
        };
        if sound.looping && matches!(instance.anchor, Anchor::Orphan(..)) {
            return;
        }
        if sound.looping
            && !sound
                .samples
                .iter()
                .any(|entry| entry.name.hash() == instance.sample)
        {
            let mut roll = Roll {
                frame: self.now,
                rate: self.rate,
                random: &mut self.random,
            };
            instance.sample = self.choices.0[instance.sound]
                .choose(sound, &mut roll)
                .unwrap_or(instance.sample);
        }
        let new = match self.plan.sources.get(&instance.sample) {
            Some(new) => new,
            None if !sound.looping => &old,
            None => return self.end(index, self.now, Outcome::Ended(Reason::MissingSample), 0),
        };
        if Arc::ptr_eq(&old, new) && instance.looping == sound.looping {
            return;
        }

        instance.advance(self.now);
        let position = instance.playhead.position;
        let frame = old.fold(position.frame(), instance.looping);
        instance.playhead.position = if old.rate() == new.rate() {
            position.with_frame(frame)
        } else {
            Position::at((frame as f64 * new.rate() / old.rate()) as u64)
        };
        (instance.source, instance.looping) = (Some(new.clone()), sound.looping);
        self.release_voice(index, self.now);
        if self.catch_up(index, self.now) {
            self.review(index, self.now);
        }
    }
}
