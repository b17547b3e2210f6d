//! A note is a part for each zone that it strikes, under a patch or a synthesizer. Each is ranked and voiced like any
//! other instance.

use std::sync::Arc;

use clangor_dsp::Position;
use clangor_formats::soundfont::{Controllers, Generator, LoopMode, Zone};
use clangor_script::Control;

use super::Director;
use super::hearing::Hearing;
use super::instance::{Instance, Material, Onset, Playhead};
use super::intake::ACT;
use super::note::{NEVER, Note};
use super::random::Draw;
use crate::channel::Anchor;
use crate::instrument::console::{Controls, port_volume};
use crate::instrument::{Part, Tuning, Zones, sustains};
use crate::mixer::{Articulation, Run, Source};
use crate::{Layout, Outcome, Reason};

/// Seconds over which a note ends another of its exclusive class.
const CHOKE: f64 = 0.01;

fn answers(source: &Source, note: &Note) -> bool {
    source.zone().is_some_and(|zone| {
        zone.keys.contains(&note.key) && zone.velocities.contains(&note.velocity)
    })
}

fn zone_of(instance: &Instance) -> Option<&Zone> {
    instance.run.as_ref()?.source.zone()
}

impl Director {
    /// The key and the velocity of a patch, as an instance's controls have them now.
    fn stroke(&self, instance: &Instance) -> Option<[u8; 2]> {
        let patch = self.plan.sounds[instance.sound].patch.as_ref()?;
        let velocity = patch.velocity * self.touches(instance, Control::Velocity).product::<f32>();
        let key = self
            .touches(instance, Control::Note)
            .next()
            .map_or(patch.note, |key| key as u8);
        Some([key, ((velocity * 127.0 + 0.5) as u8).max(1)])
    }

    /// Gives a patch the parts for its note.
    pub(super) fn strike_patch(&mut self, index: u32) -> Result<(), Reason> {
        let instance = &self.instances[index];
        let zones = self
            .plan
            .instruments
            .of(instance.sound)
            .and_then(|it| it.patch.clone());
        let (zones, [key, velocity]) = zones
            .zip(self.stroke(instance))
            .ok_or(Reason::MissingSample)?;
        let is_held = self.plan.sounds[instance.sound]
            .patch
            .as_ref()
            .is_some_and(|patch| patch.note_length.is_none());
        let mut note = Note::default();
        (note.key, note.velocity) = (key, velocity);
        if is_held
            && zones
                .iter()
                .any(|zone| answers(zone, &note) && sustains(zone))
        {
            note.set_hold(false, false);
        }
        self.add_zones(index, &zones, note)
    }

    /// Makes a waiting part for each zone that answers a note.
    pub(super) fn add_zones(
        &mut self,
        index: u32,
        zones: &Zones,
        mut note: Note,
    ) -> Result<(), Reason> {
        (note.released, note.lifetime) = (NEVER, NEVER);
        self.intake.spent += zones.len();
        let mut outcome = Err(Reason::NoZone);
        // The newest part is first in the list, so this leaves them in the preset's order.
        for source in zones.iter().rev().filter(|zone| answers(zone, &note)) {
            self.intake.spent += ACT;
            let (id, container) = (self.new_part_id(), &self.instances[index]);
            let note = Material::Zone(note);
            let priority = self.priority_on(container, source);
            let part = Instance {
                parent: Some(index),
                sound: container.sound,
                sample: source.sample(),
                run: Some(Run::new(source.clone(), None)),
                entry_gain: 1.0,
                onset: Onset {
                    frame: u64::MAX,
                    ..Onset::default()
                },
                // They share the dice, so that all deviate alike.
                ..Instance::new(id, self.plan.key(container.sound), note, container.dice)
            };
            let added = self.instances.add(part, &mut self.bodies);
            let added = added.map(|part| self.instances[part].priority = priority);
            outcome = outcome.or(added.ok_or(Reason::InstanceLimit));
        }
        outcome
    }

    /// Like [`cast`](Self::cast), for a zone.
    pub(super) fn cast_zone(&mut self, index: u32) -> Result<Option<Hearing>, Reason> {
        let instance = &self.instances[index];
        let source = instance
            .run
            .as_ref()
            .ok_or(Reason::MissingSample)?
            .source
            .clone();
        let (start, lap) = self
            .tuning(index, &source)
            .ok_or(Reason::MissingSample)?
            .frames(&source);
        let is_steady = instance
            .parent
            .and_then(|patch| self.entry_of(&self.instances[patch]))
            .is_some_and(|layer| layer.is_steady);
        let skipped = (instance.skip.unwrap_or(0.0) * source.rate()).round() as u64;
        let instance = &mut self.instances[index];
        [instance.gain_draw, instance.pitch_draw] = [Draw::Gain, Draw::Pitch].map(|draw| {
            if is_steady {
                0.0
            } else {
                instance.dice.deviation(draw)
            }
        });
        instance.run = Some(Run::new(source, lap));
        instance.playhead = Playhead {
            position: Position::at(start + skipped),
            frame: instance.onset.frame,
            ..instance.playhead
        };
        let is_lasting = instance.note().is_some_and(Note::is_lasting);
        self.articulate(index);
        let heard = self.hear(index);
        self.let_start(index, heard, is_lasting)
    }

    fn tuning<'a>(&self, index: u32, source: &'a Source) -> Option<Tuning<'a>> {
        let instance = &self.instances[index];
        let (note, zone) = (instance.note()?, source.zone()?);
        if let Some(synth) = self.synths.of(instance.parent?) {
            let (channel, curve) = (
                &synth.channels[usize::from(note.channel)],
                self.plan.profile.cutoff_curve,
            );
            if self.is_port(instance) {
                let controls = Controls {
                    velocity: note.velocity,
                    port_volume: port_volume(synth.volume),
                    is_mono: self.listeners[0].listener.layout == Layout::Mono,
                    ..note.own.over(channel.console_controls())
                };
                return Some(Tuning::on_console(
                    zone,
                    note.key,
                    &controls,
                    source.rate() as u32,
                ));
            }
            return Some(Tuning::new(
                zone,
                note.key,
                channel.generators(zone, [note.key, note.velocity], instance.onset.frame, curve),
            ));
        }
        let [key, velocity] = self.stroke(instance).unwrap_or([note.key, note.velocity]);
        let mut values = zone.modulated(&Controllers::for_note(key, velocity));
        let written = self.plan.sounds[instance.sound]
            .patch
            .as_ref()
            .and_then(|patch| patch.attack_time);
        if let Some(seconds) = self
            .touches(instance, Control::AttackTime)
            .next()
            .or(written)
        {
            values[Generator::VolumeAttack] = 1200.0 * libm::log2f(seconds.max(1e-6));
        }
        Some(Tuning::new(zone, key, values))
    }

    /// Works a zone out afresh from its controls, and tells its voice if it has one.
    pub(super) fn articulate(&mut self, index: u32) -> Option<Articulation> {
        self.intake.spent += ACT;
        let instance = &self.instances[index];
        let source: Arc<Source> = instance.run.as_ref()?.source.clone();
        let (tuning, sound) = (
            self.tuning(index, &source)?,
            &self.plan.sounds[instance.sound],
        );
        let (part, reverb) = match self.synths.of(instance.parent?).zip(sound.midi.as_ref()) {
            Some((synth, midi)) => (
                Part::Synthesizer {
                    level: synth.level(),
                    effects: [midi.chorus_gain, midi.reverb_gain],
                },
                0.0,
            ),
            None => (Part::Patch, tuning.reverb_send()),
        };
        let mut articulation = tuning.articulation(part, self.rate);
        if articulation.placing.effects != [0.0; 2] {
            let room = self
                .plan
                .instruments
                .of(instance.sound)
                .and_then(|it| it.room.as_ref());
            articulation.placing.rack = self.racks.claim(sound.bus, room);
        }
        let instance = &mut self.instances[index];
        let note = instance.note_mut()?;
        articulation.released = note.release_age();
        note.lifetime = (articulation.end() + 1.0) as u32;
        note.set_level(tuning.level());
        (note.pitch, note.reverb) = (tuning.pitch(), (reverb * 255.0 + 0.5) as u8);
        if let Some(voice) = instance.voice.and_then(|voice| self.voices.get(voice)) {
            voice.articulate(&articulation, self.now);
        }
        Some(articulation)
    }

    /// Lets a zone go on to its release.
    pub(super) fn release(&mut self, index: u32, frame: u64) {
        let instance = &mut self.instances[index];
        let age = instance.age(frame).min((NEVER - 1).into()) as u32;
        let Some(note) = instance.note_mut().filter(|note| !note.is_released()) else {
            return;
        };
        note.released = age;
        if zone_of(instance).is_some_and(|zone| zone.addresses.loop_mode == LoopMode::UntilRelease)
        {
            match instance.voice.and_then(|voice| self.voices.get(voice)) {
                Some(voice) => voice.leave_loop(),
                None => instance.advance(frame),
            }
            if let Some(run) = &mut instance.run {
                instance.playhead.position = run.leave_loop(instance.playhead.position);
            }
        }
        self.articulate(index);
    }

    /// Has a zone that is starting end the earlier notes of its exclusive class: those on its channel, or for a patch
    /// those of its preset on its emitter.
    pub(super) fn choke(&mut self, index: u32, frame: u64) {
        let class = |instance: &Instance| zone_of(instance).map_or(0, |zone| zone.exclusive_class);
        if class(&self.instances[index]) == 0 {
            return;
        }
        let circle = |instance: &Instance| match self
            .plan
            .instruments
            .of(instance.sound)
            .and_then(|it| it.patch.as_ref())
        {
            Some(zones) => {
                let emitter = if let Anchor::Emitter(emitter) = instance.anchor {
                    Some(emitter.index)
                } else {
                    None
                };
                (Arc::as_ptr(zones).addr(), emitter)
            }
            None => (
                instance.note().map_or(0, |note| note.channel.into()),
                instance.parent,
            ),
        };
        let key = |instance: &Instance| instance.note().map(|note| note.key);
        let newcomer = &self.instances[index];
        let is_rival = |other: &Instance| {
            let is_of_same_note = (other.parent, other.onset.frame, key(other))
                == (newcomer.parent, newcomer.onset.frame, key(newcomer));
            class(other) == class(newcomer)
                && !is_of_same_note
                && other.after_fade.is_none()
                && circle(other) == circle(newcomer)
        };
        // A zone that is virtual is left to end by itself, which keeps this search short.
        let rival = self
            .instances
            .voiced()
            .iter()
            .copied()
            .find(|&other| is_rival(&self.instances[other]));
        self.intake.spent += self.instances.voiced().len();
        if let Some(rival) = rival {
            let (fade, name) = (self.frames(CHOKE) as u32, newcomer.name.hash);
            self.stop(
                rival,
                frame,
                Some(fade),
                Outcome::Stolen(Reason::ExclusiveClass),
                name,
            );
            self.choke(index, frame);
        }
    }
}
