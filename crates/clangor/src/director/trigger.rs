use clangor_dsp::Position;

use super::Director;
use super::choice::Roll;
use super::glide::Glide;
use super::instance::Playhead;
use crate::channel::Anchor;
use crate::law::Heard;
use crate::{Outcome, Reason};

impl Director {
    /// Starts a waiting instance on `frame`, or refuses it.
    pub(super) fn trigger(&mut self, index: u32, frame: u64, fade_in: Option<u32>) {
        if let Some(frames) = fade_in {
            let fade = &mut self.instances[index].fade;
            *fade = Glide::steady(0.0);
            fade.head_for(1.0, frame, frames);
        }
        match self.prepare(index, frame) {
            Ok(heard) => {
                self.instances.admit(index);
                self.instances.report(index, frame, Outcome::Started, 0);
                self.offer_voice(index, frame, heard);
            }
            Err(reason) => {
                self.instances[index].source = None;
                self.end(index, frame, Outcome::Refused(reason), 0);
            }
        }
    }

    /// Passes an instance through each test in turn, and gives it its sample and its place in it.
    fn prepare(&mut self, index: u32, frame: u64) -> Result<Option<Heard>, Reason> {
        let instance = &mut self.instances[index];
        instance.sound = self
            .plan
            .sound_index(instance.name)
            .ok_or(Reason::UnknownSound)?;
        let sound = &self.plan.sounds[instance.sound];
        if sound.looping && matches!(instance.anchor, Anchor::Orphan(..)) {
            return Err(Reason::EmitterRemoved);
        }

        let memory = &mut self.choices.0[instance.sound];
        let mut roll = Roll {
            frame,
            rate: self.rate,
            random: &mut self.random,
        };
        memory.admit(sound, &mut roll)?;
        instance.sample = memory.choose(sound, &mut roll)?;
        let source = self
            .plan
            .sources
            .get(&instance.sample)
            .ok_or(Reason::MissingSample)?;

        instance.gain_draw = self.random.deviation();
        instance.pitch_draw = self.random.deviation();
        let first = match instance.skip {
            Some(seconds) => (seconds * source.rate()).round(),
            None if sound.random_play_pos => self.random.unit() * source.frames() as f64,
            None => 0.0,
        };
        instance.playhead = Playhead {
            position: Position::at(first as u64),
            frame,
            ..instance.playhead
        };
        instance.source = Some(source.clone());
        instance.looping = sound.looping;
        instance.started = frame;

        let heard = self.hear(index);
        // A loop may come into range later, unless its law never looks again.
        if heard.is_none() && (!self.instances[index].looping || self.plan.law.is_fixed_at_start())
        {
            return Err(Reason::OutOfRange);
        }
        self.make_room(index, frame)?;
        Ok(heard)
    }

    /// At the limit, a newcomer replaces the least important instance if it is strictly more important.
    fn make_room(&mut self, index: u32, frame: u64) -> Result<(), Reason> {
        if self.instances.count() < self.plan.profile.instances as usize {
            return Ok(());
        }
        let (name, importance) = (self.instances[index].name, self.instances[index].importance);
        let weakest = self.instances.weakest();
        // The weakest may have finished since it was last looked at.
        if weakest.is_some_and(|(victim, _)| !self.catch_up(victim, frame)) {
            return Ok(());
        }
        let (victim, _) = weakest
            .filter(|&(_, least)| importance > least)
            .ok_or(Reason::InstanceLimit)?;
        self.end(victim, frame, Outcome::Stolen(Reason::InstanceLimit), name);
        Ok(())
    }
}
