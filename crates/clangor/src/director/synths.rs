//! Synthesizers: MIDI messages in, notes out.

use clangor_formats::midi::{Extension, Message};

use super::Director;
use super::instance::Stage;
use super::note::Note;
use crate::instrument::console::OwnControls;
use crate::instrument::{Channel, Effect};
use crate::{Outcome, Reason};

/// How many `Midi`s can be playing at once.
const SYNTHS: usize = 16;
const FULL_VOLUME: u16 = 16_383;

pub(super) struct Synth {
    pub channels: [Channel; 16],
    /// Its master volume.
    pub volume: u16,
    /// The frames of its song's latest beat, bar and marker.
    pub boundaries: [Option<u64>; 3],
}

impl Synth {
    fn new() -> Self {
        Self {
            channels: std::array::from_fn(Channel::new),
            volume: FULL_VOLUME,
            boundaries: [None; 3],
        }
    }

    /// The factor that General MIDI makes of its master volume.
    pub fn level(&self) -> f32 {
        let share = f32::from(self.volume) / f32::from(FULL_VOLUME);
        share * share
    }
}

#[derive(Default)]
pub(crate) struct Synths {
    /// The instance that has each.
    owners: [Option<u32>; SYNTHS],
    states: Box<[Synth]>,
}

impl Synths {
    pub fn new() -> Self {
        Self {
            owners: [None; _],
            states: (0..SYNTHS).map(|_| Synth::new()).collect(),
        }
    }

    fn place(&self, owner: Option<u32>) -> Option<usize> {
        self.owners[..self.states.len()]
            .iter()
            .position(|&its| its == owner)
    }

    pub(super) fn of(&self, index: u32) -> Option<&Synth> {
        Some(&self.states[self.place(Some(index))?])
    }

    pub(super) fn of_mut(&mut self, index: u32) -> Option<&mut Synth> {
        Some(&mut self.states[self.place(Some(index))?])
    }

    /// Gives an instance one that has been reset.
    pub fn claim(&mut self, index: u32) -> Result<(), Reason> {
        let place = self
            .place(Some(index))
            .or(self.place(None))
            .ok_or(Reason::InstanceLimit)?;
        (self.owners[place], self.states[place]) = (Some(index), Synth::new());
        Ok(())
    }

    pub fn give_up(&mut self, index: u32) {
        self.place(Some(index))
            .inspect(|&place| self.owners[place] = None);
    }
}

impl Director {
    /// Gives a message to every synthesizer at or under an instance.
    pub(super) fn send_midi(&mut self, index: u32, message: Message, frame: u64) {
        if self.synths.of(index).is_none() {
            return self.with_parts(index, |director, part| {
                director.send_midi(part, message, frame)
            });
        }
        self.perform(index, frame);
        let is_silent = self.instances[index].is_paused || !self.is_performing(index);
        match message {
            Message::NoteOn { channel, .. }
            | Message::Sony {
                channel,
                extension: Extension::Note { velocity: 1.., .. },
            } if is_silent => self.spend_own_controls(index, channel),
            _ => self.take_message(index, message, frame),
        }
    }

    pub(super) fn take_message(&mut self, index: u32, message: Message, frame: u64) {
        let Some(synth) = self.synths.of_mut(index) else {
            return;
        };
        match message {
            Message::NoteOn {
                channel,
                key,
                velocity,
            } => self.note_on(index, Note::on(channel, key, velocity), frame),
            Message::NoteOff { channel, key } => self.lift_keys(index, channel, frame, |note| {
                (note.key, note.tag) == (key, 0)
            }),
            Message::Sony { channel, extension } => {
                self.take_extension(index, channel, extension, frame)
            }
            Message::Reset => {
                *synth = Synth {
                    boundaries: synth.boundaries,
                    ..Synth::new()
                };
                self.with_parts(index, |director, part| director.release(part, frame));
            }
            Message::MasterVolume(volume) => {
                synth.volume = volume;
                self.with_parts(index, |director, part| _ = director.articulate(part));
            }
            Message::KeyPressure { channel, .. }
            | Message::Controller { channel, .. }
            | Message::Program { channel, .. }
            | Message::ChannelPressure { channel, .. }
            | Message::Bend { channel, .. }
            | Message::Drums { channel, .. } => {
                match synth.channels[usize::from(channel)].take(message, frame) {
                    Effect::Nothing => {}
                    Effect::Changed => {
                        self.with_notes(index, channel, |director, part| {
                            _ = director.articulate(part)
                        });
                        self.lift_keys(index, channel, frame, |_| false);
                    }
                    Effect::Caught => self.with_notes(index, channel, |director, part| {
                        if let Some(note) = director.instances[part].note_mut() {
                            note.set_hold(note.is_lifted(), !note.is_lifted());
                        }
                    }),
                    Effect::KeysUp => self.lift_keys(index, channel, frame, |_| true),
                    Effect::Silenced => self.with_notes(index, channel, |director, part| {
                        director.end(part, frame, Outcome::Ended(Reason::Stopped), 0)
                    }),
                }
            }
        }
    }

    pub(super) fn note_on(&mut self, index: u32, mut note: Note, frame: u64) {
        // Except on a console, a key that is struck again lets go of what it last played, whatever the pedals say.
        let overlaps = self.is_port(&self.instances[index]);
        self.with_notes(index, note.channel, |director, part| {
            if director.instances[part]
                .note()
                .is_some_and(|old| old.key == note.key && !overlaps)
            {
                director.release(part, frame);
            }
        });
        let channel = self
            .synths
            .of(index)
            .map(|synth| &synth.channels[usize::from(note.channel)]);
        note.own = channel.map_or(note.own, |channel| channel.next_note);
        let instrument = self.plan.instruments.of(self.instances[index].sound);
        let zones = instrument
            .zip(channel)
            .and_then(|(instrument, channel)| instrument.program(channel))
            .cloned();
        if let Err(reason) = zones
            .ok_or(Reason::NoZone)
            .and_then(|zones| self.add_zones(index, &zones, note))
        {
            let (id, name) = (self.new_part_id(), self.instances[index].name);
            self.refuse_part(index, id, name, frame, reason);
        }
        let mut has_voice = false;
        self.with_parts(index, |director, part| {
            if director.instances[part].stage == Stage::Waiting {
                director.instances[part].onset.frame = frame;
                director.trigger(part);
                has_voice |= director.instances[part].id.is_some();
            }
        });
        if has_voice {
            self.spend_own_controls(index, note.channel);
        }
    }

    fn spend_own_controls(&mut self, index: u32, channel: u8) {
        if let Some(synth) = self.synths.of_mut(index) {
            synth.channels[usize::from(channel)].next_note = OwnControls::default();
        }
    }

    /// Takes the keys that `is_lifted` picks to be up, and releases each note that no key or pedal now holds.
    pub(super) fn lift_keys(
        &mut self,
        index: u32,
        channel: u8,
        frame: u64,
        is_lifted: impl Fn(&Note) -> bool,
    ) {
        let Some([sustain, sostenuto]) = self
            .synths
            .of(index)
            .map(|synth| synth.channels[usize::from(channel)].pedals())
        else {
            return;
        };
        self.with_notes(index, channel, |director, part| {
            let Some(note) = director.instances[part].note_mut() else {
                return;
            };
            note.set_hold(
                note.is_lifted() || is_lifted(note),
                note.is_caught() && sostenuto,
            );
            if note.is_lifted() && !sustain && !note.is_caught() {
                director.release(part, frame);
            }
        });
    }

    pub(super) fn with_notes(
        &mut self,
        index: u32,
        channel: u8,
        mut visit: impl FnMut(&mut Self, u32),
    ) {
        self.with_parts(index, |director, part| {
            director.intake.spent += 1;
            if director.instances[part]
                .note()
                .is_some_and(|note| note.channel == channel)
            {
                visit(director, part);
            }
        });
    }
}
