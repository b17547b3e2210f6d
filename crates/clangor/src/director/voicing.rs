use clangor_dsp::Position;

use super::Director;
use crate::law::Heard;
use crate::mixer::Voice;
use crate::{Outcome, Reason};

/// Virtual instances that are looked at in each block, at the least.
const REVIEWS: usize = 512;
/// However many there are, each is looked at within this many blocks.
const REVIEW_PERIOD: usize = 16;
/// A virtual instance must be about 2 dB louder than it would otherwise need to be to win a voice,
/// so that two close rivals do not pass one back and forth.
const HANDICAP: f32 = 0.8;

impl Director {
    /// Points each voice at what the law now says, and takes it from a sound that has left its range.
    pub(super) fn steer_voices(&mut self) {
        for listed_at in (0..self.instances.voiced().len()).rev() {
            let index = self.instances.voiced()[listed_at];
            let Some(heard) = self.hear(index) else {
                self.make_virtual(index, self.now, Reason::OutOfRange, 0);
                continue;
            };
            let steering = self.steering(index, &heard);
            let instance = &self.instances[index];
            let bus = &self.buses.0[self.plan.sounds[instance.sound].bus];
            if let Some(voice) = instance.voice.and_then(|voice| self.voices.get(voice)) {
                voice.steer(steering, self.now, instance.arrival.max(bus.arrival));
            }
        }
        self.instances.forget_rankings();
    }

    /// Looks at the next slice of the instances that have no voice.
    pub(super) fn review_virtuals(&mut self) {
        let count = self.instances.unvoiced().len();
        for _ in 0..count.min(REVIEWS.max(count / REVIEW_PERIOD)) {
            let unvoiced = self.instances.unvoiced();
            let cursor = Some(self.instances.review_cursor)
                .filter(|&at| at < unvoiced.len())
                .unwrap_or(0);
            let Some(&index) = unvoiced.get(cursor) else {
                break;
            };
            if self.catch_up(index, self.now) {
                self.review(index, self.now);
            }
            // If it has left the list, another has taken its place.
            let has_stayed = self.instances.unvoiced().get(cursor) == Some(&index);
            self.instances.review_cursor = cursor + usize::from(has_stayed);
        }
    }

    /// Looks afresh at an instance that has no voice, and gives it one if it deserves it.
    pub(super) fn review(&mut self, index: u32, frame: u64) {
        self.instances[index].advance(frame);
        let heard = self.hear(index);
        self.offer_voice(index, self.instances[index].playhead.frame, heard);
    }

    /// The instance's playhead must be on `frame`.
    pub(super) fn offer_voice(&mut self, index: u32, frame: u64, heard: Option<Heard>) {
        if !self.instances[index].is_paused {
            match heard
                .ok_or(Reason::OutOfRange)
                .and_then(|heard| self.take_voice(index, frame, &heard))
            {
                Ok(()) if self.instances[index].silence.take().is_some() => {
                    self.instances.report(index, frame, Outcome::Audible, 0);
                }
                Ok(()) => {}
                Err(reason) => self.make_virtual(index, frame, reason, 0),
            }
        }
        self.instances.publish(index);
    }

    fn take_voice(&mut self, index: u32, frame: u64, heard: &Heard) -> Result<(), Reason> {
        if !self.voices.has_room() {
            return Err(Reason::VoiceLimit);
        }
        if self.instances.voiced().len() >= self.plan.profile.voices as usize {
            let handicap = if self.instances[index].silence.is_some() {
                HANDICAP
            } else {
                1.0
            };
            let claim = self.importance(index, heard.audibility * handicap);
            let (weakest, least) = self.instances.weakest_voiced().ok_or(Reason::VoiceLimit)?;
            if self.catch_up(weakest, frame) && self.instances[weakest].voice.is_some() {
                if claim <= least {
                    return Err(Reason::VoiceLimit);
                }
                self.make_virtual(
                    weakest,
                    frame,
                    Reason::VoiceLimit,
                    self.instances[index].name,
                );
            }
        }

        let instance = &self.instances[index];
        let position = instance.playhead.position;
        // The start of a sample is played as it is, to keep its attack.
        let is_onset = position == Position::at(0)
            && instance.started >= self.now
            && instance.fade.at(frame) >= 1.0;
        let rise = if is_onset { 0 } else { self.declick() };
        let source = instance.source.clone().ok_or(Reason::MissingSample)?;
        let voice = Voice::new(
            source,
            instance.looping,
            position,
            self.steering(index, heard),
            frame,
            rise,
        );
        let voice = self.voices.add(voice);
        self.instances.set_voice(index, voice);
        Ok(())
    }

    pub(super) fn make_virtual(&mut self, index: u32, frame: u64, reason: Reason, rival: u32) {
        self.release_voice(index, frame);
        if self.instances[index].silence.replace(reason) != Some(reason) {
            let frame = frame.max(self.instances[index].started);
            self.instances
                .report(index, frame, Outcome::Virtual(reason), rival);
            self.instances.publish(index);
        }
    }

    /// Fades out an instance's voice from `frame`, if it has one.
    pub(super) fn release_voice(&mut self, index: u32, frame: u64) {
        if self.instances[index].voice.is_some()
            && let Some(voice) = self.instances.set_voice(index, None)
        {
            self.voices.release(voice, frame, self.declick());
        }
    }

    /// After the mix, moves each playhead to where its voice has got to.
    pub(super) fn follow_voices(&mut self) {
        let frame = self.block_end();
        for listed_at in (0..self.instances.voiced().len()).rev() {
            let index = self.instances.voiced()[listed_at];
            if self.catch_up(index, frame) {
                let instance = &mut self.instances[index];
                if let Some(voice) = instance.voice.and_then(|voice| self.voices.get(voice)) {
                    (instance.playhead.position, instance.playhead.frame) =
                        (voice.position(), frame);
                }
                self.instances.publish(index);
            }
        }
    }
}
