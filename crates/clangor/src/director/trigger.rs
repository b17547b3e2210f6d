//! Starts an instance whose time has come, or refuses it with a reason.

use clangor_dsp::Position;

use super::Director;
use super::casting::Casting;
use super::choice::Roll;
use super::glide::Glide;
use super::hearing::Hearing;
use super::instance::{Material, Onset, Playhead, Stage};
use super::jukebox::Request;
use super::music::keeps_time;
use crate::{Outcome, Reason};

impl Director {
    /// Starts an instance at its onset, or refuses it. One whose audio is not ready is left due.
    pub(super) fn trigger(&mut self, index: u32) {
        if matches!(self.instances[index].material, Material::Pushed(_)) {
            self.look_at_tape(index);
        }
        let instance = &mut self.instances[index];
        (instance.stage, instance.is_cued) = (Stage::Due, false);
        if instance.onset.frame < self.now {
            instance.onset = Onset {
                frame: self.now,
                lead: 0.0,
                ..instance.onset
            };
        }
        let mut casting = Casting::default();
        let prepared = match self.must_wait(index) {
            Ok(true) => return self.instances.tend(index),
            Ok(false) => self.prepare(index, &mut casting),
            Err(reason) => Err(reason),
        };
        let frame = self.instances[index].onset.frame;
        if prepared
            .as_ref()
            .is_ok_and(|prepared| !prepared.is_ready() || frame >= self.block_end())
        {
            return self.instances.tend(index);
        }

        let instance = &self.instances[index];
        if casting.is_known && !instance.shares_sound() {
            let roll = Roll {
                frame,
                rate: self.rate,
                dice: instance.dice,
            };
            let sound = &self.plan.sounds[instance.sound];
            self.choices.0[instance.sound].note_play(sound, roll);
            if let Some(picked) = casting.picked {
                self.choices.0[self.plan.list_keepers[instance.sound]]
                    .note_pick(sound, roll, picked);
                let instance = &mut self.instances[index];
                instance.priority = instance.priority.or(sound.samples[picked].priority);
            }
        }
        let admitted = prepared.and_then(|prepared| {
            if prepared.delay == Some(Reason::StreamFailed) {
                return Err(Reason::StreamFailed);
            }
            if self.instances[index].container().is_some()
                && self.plan.sounds[self.instances[index].sound].midi.is_some()
            {
                self.synths.claim(index)?;
            }
            self.enrol(index, frame)?;
            self.make_room(index, frame)?;
            if prepared.hearing.is_some() {
                self.claim_slot(index, frame)?;
            }
            Ok(prepared.hearing)
        });
        match admitted {
            Ok(hearing) => self.start(index, hearing),
            Err(reason) => self.end(index, frame, Outcome::Refused(reason), 0),
        }
    }

    /// At the limit, a newcomer replaces the least important instance if it is strictly more important.
    fn make_room(&mut self, index: u32, frame: u64) -> Result<(), Reason> {
        let instance = &self.instances[index];
        if self.instances.count() < self.plan.profile.instances as usize
            || instance.onset.inherits_voice
        {
            return Ok(());
        }
        let importance = if instance.run.is_some() || instance.container().is_some() {
            instance.importance
        } else {
            f32::MAX
        };
        let name = instance.name.hash;
        let (victim, least) = self.instances.weakest().ok_or(Reason::InstanceLimit)?;
        // The weakest may have finished since it was last looked at.
        if !self.catch_up(victim, frame) {
            return Ok(());
        }
        if importance <= least {
            return Err(Reason::InstanceLimit);
        }
        self.end(victim, frame, Outcome::Stolen(Reason::InstanceLimit), name);
        Ok(())
    }

    /// Sets a container going.
    fn open(&mut self, index: u32, frame: u64) {
        let instance = &self.instances[index];
        if self.is_watching(instance) {
            return self.stir(index, frame, 0);
        }
        if self.is_song(instance) {
            self.latest_music = self.instances.root(index).id;
        }
        let (skip, was_busy) = (instance.skip, self.set_busy(index, true));
        self.instances[index].told = 0;
        skip.inspect(|&seconds| self.wind(index, seconds, frame));
        self.set_busy(index, was_busy);
        // A score waits to be tended, so that the rest of the game's calls for this frame come before its first note.
        if self.score(&self.instances[index]).is_some() {
            self.set_tempo(index, frame);
            self.has_new_onsets = true;
        } else {
            self.cue_parts(index);
        }
    }

    fn start(&mut self, index: u32, heard: Option<Hearing>) {
        let (is_paused, fade_in) = (self.should_be_paused(index), self.fade_times(index)[0]);
        let instance = &mut self.instances[index];
        let Onset {
            frame,
            lead,
            fade,
            follows,
            ..
        } = instance.onset;
        let first_frame = frame + lead.ceil() as u64;
        instance.is_paused = is_paused;
        if let Some(frames) = fade.or(fade_in.filter(|_| !follows)) {
            let level = if follows {
                &mut instance.cross
            } else {
                &mut instance.fade
            };
            *level = Glide::steady(0.0);
            level.head_for(1.0, frame, frames);
        }
        let (has_audio, next) = (instance.run.is_some(), instance.queue[1]);
        self.instances.admit(index);
        self.instances
            .report(index, first_frame, Outcome::Started, 0);
        self.note_turn(index);
        next.inspect(|&next| self.instances.tend(next));

        let instance = &mut self.instances[index];
        let is_watched = next.is_some()
            || keeps_time(&self.plan.sounds[instance.sound])
            || instance.run.as_ref().is_none_or(|run| !run.is_resident());
        if is_watched {
            self.instances.tend(index);
        }
        let instance = &mut self.instances[index];
        if !has_audio {
            instance.audibility = 0.0;
        }
        if has_audio {
            if self.plan.sounds[instance.sound].tempo.is_some() {
                self.latest_music = self.instances.root(index).id;
            }
            self.choke(index, frame);
            self.offer_voice(index, frame, heard);
            self.instances[index].onset.inherits_voice = false;
        } else if instance.container().is_some() {
            let position = Position::at((instance.skip.unwrap_or(0.0) * self.rate).round() as u64);
            instance.playhead = Playhead {
                position,
                frame: first_frame,
                ..instance.playhead
            };
            self.instances.publish(index);
            self.open(index, first_frame);
        } else if self.plan.sounds[instance.sound].piece.is_some() {
            instance.material = Material::Request(Request::default());
            self.instances.publish(index);
        } else {
            instance.material = Material::Playlist {
                last: None,
                failures: 0,
            };
            self.has_new_onsets = true;
        }
    }
}
