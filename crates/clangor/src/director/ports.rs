//! What a synthesizer does differently when it is a port of the PlayStation 2's: its notes have tags, controls of their
//! own and priorities.

use clangor_formats::midi::Extension;

use super::Director;
use super::instance::Instance;
use super::note::Note;
use crate::mixer::{Adsr, Source};

/// A port's priority and a sample's are counted in these parts of a `Priority`.
const PRIORITY_STEPS: f32 = 256.0;

impl Director {
    pub(super) fn is_port(&self, instance: &Instance) -> bool {
        let midi = self.plan.sounds[instance.sound].midi.as_ref();
        midi.is_some_and(|midi| midi.is_console)
    }

    /// Any other synthesizer ignores these.
    pub(super) fn take_extension(&mut self, index: u32, channel: u8, what: Extension, frame: u64) {
        if !self.is_port(&self.instances[index]) {
            return;
        }
        match what {
            Extension::NextNote(control) => {
                if let Some(synth) = self.synths.of_mut(index) {
                    synth.channels[usize::from(channel)].next_note.set(control);
                }
            }
            Extension::Note {
                key,
                tag,
                velocity: 0,
            } => self.lift_keys(index, channel, frame, |it| (it.key, it.tag) == (key, tag)),
            Extension::Note { key, tag, velocity } => {
                let mut note = Note::on(channel, key, velocity);
                note.tag = tag;
                self.note_on(index, note, frame);
            }
            Extension::Change { key, tag, control } => {
                self.with_notes(index, channel, |director, part| {
                    if let Some(note) = director.instances[part].note_mut()
                        && key.is_none_or(|key| key == note.key)
                        && tag.is_none_or(|tag| tag == note.tag)
                    {
                        note.own.set(control);
                        director.articulate(part);
                    }
                })
            }
        }
    }

    /// A zone has the priority of what plays it, to which on a port it adds its own.
    pub(super) fn priority_on(&self, player: &Instance, zone: &Source) -> Option<f32> {
        match zone.zone().and_then(|zone| zone.voicing) {
            Some(voicing) if self.is_port(player) => {
                let ports = (player.priority).unwrap_or(self.plan.sounds[player.sound].priority);
                Some(ports + f32::from(voicing.priority) / PRIORITY_STEPS)
            }
            _ => player.priority,
        }
    }

    /// The level of a zone's envelope, if it has the console's.
    pub(super) fn envelope_level(&self, instance: &Instance, frame: u64) -> Option<f32> {
        let voicing = instance.run.as_ref()?.source.zone()?.voicing?;
        let (age, released) = (instance.age(frame) as f64, instance.note()?.release_age());
        Some(Adsr::new(voicing.adsr, self.rate).amplitude(age, released))
    }
}
