//! Works out what a play would come to. It can be done ahead of time, so that a stream is opened early.

use std::sync::Arc;

use clangor_dsp::Position;
use clangor_script::SoundKind;

use super::Director;
use super::choice::Roll;
use super::hearing::Hearing;
use super::instance::{Material, Playhead};
use super::random::Draw;
use crate::Reason;
use crate::channel::Anchor;
use crate::law::Fixing;
use crate::mixer::{Run, Source};

/// What a play would come to.
#[derive(Default)]
pub(super) struct Casting {
    /// Whether the plan has its sound, and the entry of that sound's list that it picks.
    pub is_known: bool,
    pub picked: Option<usize>,
}

/// An instance that has passed its tests.
pub(super) struct Prepared {
    pub hearing: Option<Hearing>,
    /// Why its audio cannot be read yet, if it cannot.
    pub delay: Option<Reason>,
}

impl Prepared {
    /// Whether there is nothing to wait for. One that can get no stream starts as virtual.
    pub fn is_ready(&self) -> bool {
        self.delay != Some(Reason::Buffering)
    }
}

impl Director {
    /// Casts an instance, and does what it can to get its audio ready.
    pub(super) fn prepare(
        &mut self,
        index: u32,
        casting: &mut Casting,
    ) -> Result<Prepared, Reason> {
        let hearing = self.cast(index, casting)?;
        let instance = &self.instances[index];
        let delay = if instance.container().is_some() {
            (!self.prepare_parts(index)?).then_some(Reason::Buffering)
        } else if instance.run.is_none() {
            // It has no track yet to be judged by.
            let sound = &self.plan.sounds[instance.sound];
            self.instances[index].audibility =
                sound.gain * self.controls(instance).gain * self.buses.states[sound.bus].mix.gain;
            None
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
        if self.instances[index].note().is_some() {
            return self.cast_zone(index);
        }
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
        if sound.plays_on() && is_orphan {
            return Err(Reason::EmitterRemoved);
        }
        if !(self.has_focus || self.plan.profile.plays_in_background || instance.is_track()) {
            return Err(Reason::Unfocused);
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
        if sound.is_container() && !matches!(instance.material, Material::Pushed(_)) {
            instance.run = None;
            self.close_stream(index);
            return self.furnish(index).map(|()| None);
        }
        let list = &self.choices.0[self.plan.list_keepers[instance.sound]];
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
            _ => {
                let picked = *casting
                    .picked
                    .insert(list.picks(sound, roll, &self.plan.profile)?);
                let source = entry(picked)?.clone();
                roll.lets_through(&sound.samples[picked])?;
                source
            }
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
            instance.onset.frame += instance.onset.lead.ceil() as u64;
            instance.onset.lead = 0.0;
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
        self.let_start(index, heard, is_lasting)
    }

    /// Refuses what the law has no use for, unless it lasts and so may be heard later.
    pub(super) fn let_start(
        &self,
        index: u32,
        heard: Option<Hearing>,
        is_lasting: bool,
    ) -> Result<Option<Hearing>, Reason> {
        match heard {
            None if !is_lasting || self.fixing(&self.instances[index]) != Fixing::Nothing => {
                Err(Reason::OutOfRange)
            }
            Some(hearing) if hearing.is_faint && !is_lasting => Err(Reason::TooFaint),
            _ => Ok(heard),
        }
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
}
