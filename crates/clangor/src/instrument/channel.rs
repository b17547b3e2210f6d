//! What MIDI messages leave on a channel.

use clangor_formats::midi::Message;
use clangor_formats::soundfont::{Controllers, DRUM_BANK, Generator, Generators, Zone};
use clangor_script::CutoffCurve;

use super::awe32::Overrides;
use super::console::{Controls, OwnControls};

const DRUM_CHANNEL: usize = 9;
/// The bank selects by which General MIDI 2 and XG ask for drums.
const DRUM_SELECTS: [u8; 2] = [120, 127];
const AWE32: u8 = 127;
const NO_PARAMETER: Parameter = Parameter::Registered([127; 2]);

const BANK: u8 = 0;
const MODULATION: usize = 1;
const DATA: u8 = 6;
const VOLUME: usize = 7;
const PAN: usize = 10;
const EXPRESSION: usize = 11;
const DATA_LOW: u8 = 38;
const SUSTAIN: u8 = 64;
const SOSTENUTO: u8 = 66;
const PEDALS: std::ops::RangeInclusive<usize> = 64..=67;
const REVERB: usize = 91;
const SOUND_OFF: u8 = 120;
const RESET: u8 = 121;
const LOCAL_CONTROL: u8 = 122;

/// What data entry sets. Each has a high and a low byte.
#[derive(Clone, Copy)]
enum Parameter {
    Registered([u8; 2]),
    Unregistered([u8; 2]),
}

/// What a message means for the notes on its channel.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Nothing,
    /// They sound different.
    Changed,
    /// The sostenuto pedal has gone down, and catches those whose keys are down.
    Caught,
    /// Every key is up.
    KeysUp,
    /// They end at once.
    Silenced,
}

#[derive(Clone, Copy)]
pub(crate) struct Channel {
    controllers: Controllers,
    key_pressures: [u8; 128],
    /// The bank select as it was at the last program change, and that program.
    bank: u8,
    program: u8,
    is_for_drums: bool,
    parameter: Parameter,
    /// Fine and coarse, in cents.
    tuning: [f32; 2],
    overrides: Overrides,
    /// Until it has, a console's channel is at full volume.
    has_had_volume: bool,
    /// For a console's next note that gets a voice.
    pub next_note: OwnControls,
}

impl Channel {
    /// The channel of this number, from 0, as General MIDI has it after a reset.
    pub fn new(number: usize) -> Self {
        let mut controllers = Controllers::for_note(0, 0);
        (controllers.midi[VOLUME], controllers.midi[REVERB]) = (100, 40);
        Self {
            controllers,
            key_pressures: [0; _],
            bank: 0,
            program: 0,
            is_for_drums: number == DRUM_CHANNEL,
            parameter: NO_PARAMETER,
            tuning: [0.0; 2],
            overrides: Overrides::default(),
            has_had_volume: false,
            next_note: OwnControls::default(),
        }
    }

    /// Its bank and program.
    pub(super) fn preset(&self, has_drums: bool) -> (u16, u16) {
        let is_for_drums = self.is_for_drums || DRUM_SELECTS.contains(&self.bank);
        (
            if has_drums && is_for_drums {
                DRUM_BANK
            } else {
                self.bank.into()
            },
            self.program.into(),
        )
    }

    /// Whether the sustain pedal is down, and the sostenuto.
    pub fn pedals(&self) -> [bool; 2] {
        [SUSTAIN, SOSTENUTO].map(|pedal| self.controller(pedal) >= 64)
    }

    fn controller(&self, number: u8) -> u8 {
        self.controllers.midi[usize::from(number)]
    }

    /// A zone's generators for a note that was struck on frame `born`.
    pub fn generators(
        &self,
        zone: &Zone,
        [key, velocity]: [u8; 2],
        born: u64,
        curve: CutoffCurve,
    ) -> Generators {
        let key_pressure = self.key_pressures[usize::from(key)];
        let mut values = zone.modulated(&Controllers {
            key,
            velocity,
            key_pressure,
            ..self.controllers
        });
        values[Generator::FineTune] += self.tuning[0] + self.tuning[1];
        self.overrides
            .apply(&mut values, &zone.generators, born, curve);
        values
    }

    /// What a console's synthesizer reads of it.
    pub fn console_controls(&self) -> Controls {
        let midi = &self.controllers.midi;
        Controls {
            volume: if self.has_had_volume {
                midi[VOLUME]
            } else {
                127
            },
            expression: midi[EXPRESSION],
            pan: midi[PAN],
            bend: self.controllers.pitch_wheel,
            ..Controls::NEUTRAL
        }
    }

    /// Takes any message but a note's.
    pub fn take(&mut self, message: Message, frame: u64) -> Effect {
        match message {
            Message::Controller { number, value, .. } => return self.control(number, value, frame),
            Message::KeyPressure { key, pressure, .. } => {
                self.key_pressures[usize::from(key)] = pressure
            }
            Message::ChannelPressure { pressure, .. } => {
                self.controllers.channel_pressure = pressure
            }
            Message::Bend { value, .. } => self.controllers.pitch_wheel = value,
            Message::Program { program, .. } => {
                (self.bank, self.program) = (self.controller(BANK), program);
                return Effect::Nothing;
            }
            Message::Drums { is_on, .. } => {
                self.is_for_drums = is_on;
                return Effect::Nothing;
            }
            Message::NoteOn { .. }
            | Message::NoteOff { .. }
            | Message::Sony { .. }
            | Message::Reset
            | Message::MasterVolume(_) => {
                return Effect::Nothing;
            }
        }
        Effect::Changed
    }

    fn control(&mut self, number: u8, value: u8, frame: u64) -> Effect {
        let was_down =
            std::mem::replace(&mut self.controllers.midi[usize::from(number)], value) >= 64;
        self.has_had_volume |= usize::from(number) == VOLUME;
        let pair = |high: u8, low: u8| [self.controller(high), self.controller(low)];
        match number {
            98 | 99 => self.parameter = Parameter::Unregistered(pair(99, 98)),
            100 | 101 => self.parameter = Parameter::Registered(pair(101, 100)),
            DATA | DATA_LOW => return self.enter(number, frame),
            SOSTENUTO if value >= 64 && !was_down => return Effect::Caught,
            SOUND_OFF => return Effect::Silenced,
            RESET => {
                let Controllers {
                    midi,
                    channel_pressure,
                    pitch_wheel,
                    ..
                } = &mut self.controllers;
                (
                    midi[MODULATION],
                    midi[EXPRESSION],
                    *channel_pressure,
                    *pitch_wheel,
                ) = (0, 127, 0, 8192);
                midi[PEDALS].fill(0);
                (self.key_pressures, self.parameter, self.overrides) =
                    ([0; _], NO_PARAMETER, Overrides::default());
                return Effect::Changed;
            }
            BANK | LOCAL_CONTROL => {}
            // All notes off, and the changes of mode, which imply it.
            123.. => return Effect::KeysUp,
            _ => return Effect::Changed,
        }
        Effect::Nothing
    }

    /// Applies a byte of data entry.
    fn enter(&mut self, number: u8, frame: u64) -> Effect {
        let data = [
            self.controller(DATA),
            if number == DATA {
                0
            } else {
                self.controller(DATA_LOW)
            },
        ];
        let [high, low] = data.map(f32::from);
        match self.parameter {
            Parameter::Registered([0, 0]) => self.controllers.bend_range = high + low / 100.0,
            Parameter::Registered([0, 1]) => {
                self.tuning[0] = 100.0 * (128.0 * high + low - 8192.0) / 8192.0
            }
            Parameter::Registered([0, 2]) => self.tuning[1] = 100.0 * (high - 64.0),
            Parameter::Unregistered([AWE32, nrpn])
                if number == DATA_LOW && self.overrides.set(nrpn, data, frame) => {}
            Parameter::Registered(_) | Parameter::Unregistered(_) => return Effect::Nothing,
        }
        Effect::Changed
    }
}
