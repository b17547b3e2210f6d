use std::sync::Arc;

use clangor_dsp::Position;
use clangor_script::SoundKind;

use super::Director;
use super::choice::Roll;
use super::glide::Glide;
use super::hearing::Hearing;
use super::instance::{Instance, Material, Onset, Playhead, Stage};
use super::jukebox::Request;
use super::music::keeps_time;
use super::random::{Dice, Draw};
use crate::channel::{Anchor, Launch, Report, Supplied};
use crate::mixer::{Run, Source};
use crate::{Outcome, Reason};

/// What a play would come to.
#[derive(Default)]
pub(super) struct Casting {
    /// Whether the plan has its sound, and the entry of that sound's list that it picks.
    is_known: bool,
    picked: Option<usize>,
}

/// An instance that has passed its tests.
pub(super) struct Prepared {
    hearing: Option<Hearing>,
    /// Why its audio cannot be read yet, if it cannot.
    delay: Option<Reason>,
}

impl Prepared {
    /// Whether there is nothing to wait for. One that can get no stream starts as virtual.
    pub fn is_ready(&self) -> bool {
        self.delay != Some(Reason::Buffering)
    }
}

impl Director {
    /// Makes the instance for one of the game's plays. It waits for its time, or for its turn in a queue.
    pub(super) fn launch(
        &mut self,
        launch: &Launch,
        onset: Onset,
        pushed: &[Arc<Source>],
    ) -> Option<u32> {
        let material = match launch.supplied {
            Supplied::Nothing => Material::List,
            Supplied::Checksum(checksum) => Material::File(checksum),
            Supplied::Pushed(index) => Material::Pushed(pushed[index as usize].clone()),
        };
        let &Launch {
            id,
            sound,
            anchor,
            priority,
            skip,
            is_paused,
            ..
        } = launch;
        let (controls, blank) = (
            launch.controls.map(Glide::steady),
            Instance::new(id, sound, material, self.new_dice()),
        );
        let values = std::mem::take(&mut self.values.staged);
        let instance = Instance {
            anchor,
            priority,
            skip,
            is_paused,
            is_held: is_paused,
            when_full: launch.when_full,
            values,
            controls,
            onset,
            ..blank
        };
        let index = self.instances.add(instance, &mut self.bodies);
        if index.is_none() {
            self.values.free(values);
            let outcome = Outcome::Refused(Reason::InstanceLimit);
            self.instances
                .reports
                .add(Report::of_play(self.now, id, sound.hash, outcome));
        }
        index
    }

    /// Gives an instance that does not start at once its layers, so that the game can act on them meanwhile.
    pub(super) fn await_start(&mut self, index: u32) {
        self.instances.tend(index);
        let instance = &mut self.instances[index];
        if let Some(sound) = self.plan.sound_index(instance.name)
            && self.plan.sounds[sound].kind.has_parts()
            && !matches!(instance.material, Material::Pushed(_))
        {
            instance.sound = sound;
            _ = self.furnish(index);
        }
    }

    pub(super) fn new_dice(&mut self) -> Dice {
        self.instances_made += 1;
        self.dice.derive(self.instances_made)
    }

    /// Starts an instance at its onset, or refuses it. One whose audio is not ready is left due.
    pub(super) fn trigger(&mut self, index: u32) {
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
        if casting.is_known && !instance.is_track() {
            let roll = Roll {
                frame,
                rate: self.rate,
                dice: instance.dice,
            };
            self.choices.0[instance.sound].note(
                &self.plan.sounds[instance.sound],
                roll,
                casting.picked,
            );
        }
        let admitted = prepared.and_then(|prepared| {
            if prepared.delay == Some(Reason::StreamFailed) {
                return Err(Reason::StreamFailed);
            }
            self.enrol(index, frame)?;
            self.make_room(index, frame).map(|()| prepared.hearing)
        });
        match admitted {
            Ok(hearing) => self.start(index, hearing),
            Err(reason) => self.end(index, frame, Outcome::Refused(reason), 0),
        }
    }

    /// Casts an instance, and does what it can to get its audio ready.
    pub(super) fn prepare(
        &mut self,
        index: u32,
        casting: &mut Casting,
    ) -> Result<Prepared, Reason> {
        let hearing = self.cast(index, casting)?;
        let delay = if self.instances[index].container().is_some() {
            (!self.prepare_parts(index)?).then_some(Reason::Buffering)
        } else if hearing.is_some() {
            self.make_ready(index).err()
        } else {
            self.close_stream(index);
            None
        };
        Ok(Prepared { hearing, delay })
    }

    /// Passes an instance through each test in turn, and gives it its sample and its place in it. This
    /// changes nothing but the instance, so it can be done ahead of time, and again.
    pub(super) fn cast(
        &mut self,
        index: u32,
        casting: &mut Casting,
    ) -> Result<Option<Hearing>, Reason> {
        let is_steady = self
            .entry_of(&self.instances[index])
            .is_some_and(|layer| layer.is_steady);
        let instance = &mut self.instances[index];
        let (listed, file) = (
            self.plan.sound_index(instance.name),
            self.plan.file(&instance.material),
        );
        instance.sound = listed
            .or(file.map(|(template, _)| template))
            .ok_or(Reason::UnknownSound)?;
        let (sound, memory) = (
            &self.plan.sounds[instance.sound],
            &self.choices.0[instance.sound],
        );
        let is_orphan = matches!(instance.anchor, Anchor::Emitter(emitter) if self.bodies.body(emitter).is_removed);
        if sound.looping && is_orphan {
            return Err(Reason::EmitterRemoved);
        }
        casting.is_known = true;
        let roll = Roll {
            frame: instance.onset.frame,
            rate: self.rate,
            dice: instance.dice,
        };
        if !instance.is_track() {
            memory.admits(sound, roll)?;
        }
        if sound.kind.has_parts() && !matches!(instance.material, Material::Pushed(_)) {
            instance.run = None;
            return self.furnish(index).map(|()| None);
        }
        let has_tempo = sound.tempo.is_some();

        let mut entry = |place: usize| {
            let entry = sound.samples.get(place).ok_or(Reason::MissingSample)?;
            (instance.sample, instance.entry_gain) = (entry.name.hash(), entry.gain);
            self.plan
                .source(sound, instance.sample)
                .ok_or(Reason::MissingSample)
        };
        let source = match (instance.material.clone(), file) {
            (Material::Pushed(source), _) => source,
            (Material::Track(turn), _) => entry(turn.track as usize)?.clone(),
            (_, Some((_, source))) if listed.is_none() => source.clone(),
            _ if sound.piece.is_some() => {
                instance.run = None;
                return sound
                    .parts
                    .first()
                    .map(|_| None)
                    .ok_or(Reason::MissingSample);
            }
            _ if sound.kind == SoundKind::Playlist => {
                let has_audio = sound
                    .samples
                    .iter()
                    .any(|track| self.plan.source(sound, track.name.hash()).is_some());
                instance.run = None;
                return if has_audio {
                    Ok(None)
                } else {
                    Err(Reason::MissingSample)
                };
            }
            _ => entry(*casting.picked.insert(memory.picks(sound, roll)?))?.clone(),
        };
        if instance.sample == 0 {
            instance.entry_gain = 1.0;
        }
        [instance.gain_draw, instance.pitch_draw] = [Draw::Gain, Draw::Pitch].map(|draw| {
            if is_steady {
                0.0
            } else {
                instance.dice.deviation(draw)
            }
        });
        let first = match (instance.skip, source.frames()) {
            _ if source.is_pushed() => 0,
            (Some(seconds), _) => (seconds * source.rate()).round() as u64,
            (None, Some(frames)) if sound.random_play_pos => {
                (instance.dice.unit(Draw::Position) * frames as f64) as u64
            }
            (None, _) => 0,
        };
        if first > 0 {
            // It fades in, so there is no joint to keep.
            instance.onset.frame += std::mem::take(&mut instance.onset.lead).ceil() as u64;
        }
        let run = self.run_for(index, source);
        let instance = &mut self.instances[index];
        if !instance.run.as_ref().is_some_and(|old| old.is_like(&run)) {
            instance.run = Some(run);
        }
        instance.playhead = Playhead {
            position: Position::at(first),
            frame: instance.onset.frame,
            ..instance.playhead
        };
        instance.told = first;

        let heard = self.hear(index);
        let instance = &mut self.instances[index];
        if instance.onset.lead > 0.0 {
            instance.playhead.position =
                Position::leading(instance.onset.lead, instance.playhead.step);
        }
        // A loop, music or a link in a longer whole may come into range later, unless its law never looks again.
        let is_lasting = instance.run.as_ref().is_some_and(|run| run.end().is_none())
            || instance.is_track()
            || has_tempo
            || instance.onset.follows;
        if heard.is_none() && (!is_lasting || self.plan.is_fixed_at_start) {
            return Err(Reason::OutOfRange);
        }
        Ok(heard)
    }

    /// How an instance reads a source: once through, or round its sound's loop.
    pub(super) fn run_for(&self, index: u32, source: Arc<Source>) -> Run {
        let sound = &self.plan.sounds[self.instances[index].sound];
        let loops = sound.looping && sound.kind != SoundKind::Playlist;
        let lap = source
            .loop_region(sound.loop_start, sound.loop_end)
            .filter(|_| loops);
        Run::new(source, lap)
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
        if has_audio {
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
            self.cue_parts(index);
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
