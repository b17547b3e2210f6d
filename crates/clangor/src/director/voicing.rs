//! Gives the voices to the most important instances.

use clangor_dsp::Position;

use super::Director;
use super::hearing::{Hearing, Question};
use crate::mixer::Voice;
use crate::{Outcome, Reason};

/// A virtual instance must be about 2 dB louder than it would otherwise need to be to win a voice,
/// so that two close rivals do not pass one back and forth.
pub(super) const HANDICAP: f32 = 0.8;

impl Director {
    /// Looks afresh at an instance that has no voice, and gives it one if it deserves it.
    pub(super) fn review(&mut self, index: u32, frame: u64) {
        self.look_at(index, frame);
    }

    /// The same. Returns what the law was asked.
    pub(super) fn look_at(&mut self, index: u32, frame: u64) -> Option<Question> {
        if self.instances[index].run.is_none()
            || self.instances[index].is_asleep && !self.wakes(index, frame)
        {
            return None;
        }
        self.instances[index].advance(frame);
        let mut question = Question::default();
        let hearing = self.hear_as(index, &mut question);
        let id = self.instances[index].id;
        self.offer_voice(index, self.instances[index].playhead.frame, hearing);
        (self.instances[index].id == id).then_some(question)
    }

    /// The instance's playhead must be on `frame`.
    pub(super) fn offer_voice(&mut self, index: u32, frame: u64, hearing: Option<Hearing>) {
        if !self.instances[index].is_paused {
            match hearing
                .ok_or(Reason::OutOfRange)
                .and_then(|hearing| self.take_voice(index, frame, &hearing))
            {
                Ok(()) if self.instances[index].silence.take().is_some() => {
                    self.instances.report(index, frame, Outcome::Audible, 0);
                }
                Ok(()) => {}
                Err(reason) => self.make_virtual(index, frame, reason, 0),
            }
        } else if hearing.is_some() {
            // A paused stream is kept ready, so that it can resume on an exact frame.
            _ = self.make_ready(index);
        } else {
            self.close_stream(index);
        }
        self.instances.publish(index);
    }

    fn take_voice(&mut self, index: u32, frame: u64, hearing: &Hearing) -> Result<(), Reason> {
        if !self.voices.has_room() {
            return Err(Reason::VoiceLimit);
        }
        if self.slots.are_used() {
            self.claim_slot(index, frame)?;
        }
        let mut rival = None;
        if self.is_ranked()
            && self.instances.voiced().len() >= self.plan.profile.voices as usize
            && !self.instances[index].onset.inherits_voice
        {
            let (weakest, least) = self.instances.weakest_voiced().ok_or(Reason::VoiceLimit)?;
            let instance = &self.instances[index];
            let claim = self.importance(instance, instance.audibility * self.handicap(index));
            if self.catch_up(weakest, frame) && self.instances[weakest].voice.is_some() {
                rival = Some(
                    (claim > least)
                        .then_some(weakest)
                        .ok_or(Reason::VoiceLimit)?,
                );
            }
        }
        self.make_ready(index)?;
        if let Some(rival) = rival.filter(|&rival| self.instances[rival].voice.is_some()) {
            self.make_virtual(
                rival,
                frame,
                Reason::VoiceLimit,
                self.instances[index].name.hash,
            );
        }

        let voice = self
            .new_voice(index, frame, hearing)
            .ok_or(Reason::MissingSample)?;
        let voice = self.voices.add(voice);
        for instance in self.instances.lineage(&self.instances[index]) {
            self.plan.tallies.sound(instance.sound).note_heard();
        }
        self.instances.set_voice(index, voice);
        self.aim_new_voice(index);
        self.instances[index].is_starved = false;
        Ok(())
    }

    fn new_voice(&mut self, index: u32, frame: u64, hearing: &Hearing) -> Option<Voice> {
        let articulation = self.instances[index]
            .note()
            .is_some()
            .then(|| self.articulate(index))
            .flatten();
        let instance = &self.instances[index];
        let position = instance.playhead.position;
        // The start of a sample is played as it is, to keep its attack.
        let is_onset = match articulation {
            Some(_) => instance.age(frame) == 0 && instance.skip.is_none(),
            None => position <= Position::at(0) && self.fade(index, frame) >= 1.0,
        };
        let rise = if is_onset && !instance.has_sounded {
            0
        } else {
            self.declick()
        };
        let mut voice = Voice::new(
            instance.run.clone()?,
            position,
            self.faded(index, hearing.steering),
            frame,
            rise,
        );
        if let Some(articulation) = articulation {
            voice.strike(articulation, instance.onset.frame, self.rate as f32);
        }
        voice.colour(hearing.brightness, hearing.lag);
        Some(voice)
    }

    /// The part of its audibility that counts when an instance tries to take something from another.
    pub(super) fn handicap(&self, index: u32) -> f32 {
        if self.instances[index].silence.is_some() {
            HANDICAP
        } else {
            1.0
        }
    }

    pub(super) fn make_virtual(&mut self, index: u32, frame: u64, reason: Reason, rival: u32) {
        self.release_voice(index, frame);
        if reason == Reason::OutOfRange && self.instances[index].silence != Some(reason) {
            self.slots.give_up(index);
        }
        let is_waiting_for_audio = matches!(
            reason,
            Reason::Buffering | Reason::Underrun | Reason::StreamFailed
        );
        if !is_waiting_for_audio {
            self.close_stream(index);
        }
        let instance = &mut self.instances[index];
        instance.is_starved = is_waiting_for_audio
            && instance
                .run
                .as_ref()
                .is_some_and(|run| run.source.is_pushed());
        // An underrun lasts until the stream is heard again, and a failure is told when it ends the instance.
        let is_news = !(is_waiting_for_audio && instance.silence == Some(Reason::Underrun)
            || reason == Reason::StreamFailed);
        if is_news && instance.silence.replace(reason) != Some(reason) {
            let frame = frame.max(instance.onset.frame + instance.onset.lead.ceil() as u64);
            self.instances
                .report(index, frame, Outcome::Virtual(reason), rival);
            self.instances.publish(index);
        }
    }

    /// Fades out an instance's voice from `frame`, if it has one.
    pub(super) fn release_voice(&mut self, index: u32, frame: u64) {
        self.fade_voice(index, frame, self.declick());
    }

    pub(super) fn fade_voice(&mut self, index: u32, frame: u64, frames: u32) {
        if self.instances[index].voice.is_some()
            && let Some(voice) = self.instances.set_voice(index, None)
        {
            self.instances[index].has_sounded |= self.voices.release(voice, frame, frames);
        }
    }

    /// After the mix, moves each playhead to where its voice has got to.
    pub(super) fn follow_voices(&mut self) {
        let frame = self.block_end();
        for listed_at in (0..self.instances.voiced().len()).rev() {
            // A fade to a pause can take the voices of several layers at once.
            if let Some(&index) = self.instances.voiced().get(listed_at)
                && self.catch_up(index, frame)
            {
                let instance = self.instances.progress(index);
                if let Some(voice) = instance.voice.and_then(|voice| self.voices.get(voice)) {
                    (instance.playhead.position, instance.playhead.frame) =
                        (voice.position(), frame);
                }
                self.instances.publish(index);
            }
        }
    }
}
