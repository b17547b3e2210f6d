//! What a synthesizer acts on. Nothing here allocates or panics.

use super::sony::{self, Extension, NoteControl};

pub(super) const SYSEX: u8 = 0xF0;
pub(super) const END_OF_SYSEX: u8 = 0xF7;
const RESET: u8 = 0xFF;

/// A MIDI message. Channels run from 0 to 15, and other bytes from 0 to 127.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Message {
    /// A key goes down.
    NoteOn {
        /// From 0.
        channel: u8,
        /// Middle C is 60.
        key: u8,
        /// At least 1: a zero makes it a [`NoteOff`](Self::NoteOff).
        velocity: u8,
    },
    /// A key comes up.
    NoteOff {
        /// From 0.
        channel: u8,
        /// Middle C is 60.
        key: u8,
    },
    /// Aftertouch on one key.
    KeyPressure {
        /// From 0.
        channel: u8,
        /// Middle C is 60.
        key: u8,
        /// 0 is none.
        pressure: u8,
    },
    /// A control change, or a channel mode message.
    Controller {
        /// From 0.
        channel: u8,
        /// Which controller.
        number: u8,
        /// Its new value.
        value: u8,
    },
    /// A program change.
    Program {
        /// From 0.
        channel: u8,
        /// From 0.
        program: u8,
    },
    /// Aftertouch on a whole channel.
    ChannelPressure {
        /// From 0.
        channel: u8,
        /// 0 is none.
        pressure: u8,
    },
    /// The pitch wheel.
    Bend {
        /// From 0.
        channel: u8,
        /// From 0 to 16,383, with 8,192 at rest.
        value: u16,
    },
    /// A live `0xFF`, or the reset of GM, GS or XG.
    Reset,
    /// GS's "use for rhythm part".
    Drums {
        /// From 0.
        channel: u8,
        /// Whether it plays drums from now on.
        is_on: bool,
    },
    /// The universal real-time master volume, from 0 to 16,383.
    MasterVolume(u16),
    /// One of the PlayStation 2's own, which only a live message can be.
    Sony {
        /// From 0.
        channel: u8,
        /// What it does there.
        extension: Extension,
    },
}

impl Message {
    /// Whether every number in it is one that MIDI can hold.
    pub fn is_valid(self) -> bool {
        let of_control = |control| match control {
            NoteControl::Expression(value) | NoteControl::Pan(value) => value,
            NoteControl::Bend(value) => high_byte(value),
        };
        let (channel, bits) = match self {
            Self::NoteOn {
                channel,
                key,
                velocity: other,
            }
            | Self::KeyPressure {
                channel,
                key,
                pressure: other,
            }
            | Self::Controller {
                channel,
                number: key,
                value: other,
            } => (channel, key | other),
            Self::NoteOff { channel, key: only }
            | Self::Program {
                channel,
                program: only,
            }
            | Self::ChannelPressure {
                channel,
                pressure: only,
            } => (channel, only),
            Self::Bend { channel, value } => (channel, high_byte(value)),
            Self::MasterVolume(value) => (0, high_byte(value)),
            Self::Drums { channel, .. } => (channel, 0),
            Self::Reset => (0, 0),
            Self::Sony { channel, extension } => (
                channel,
                match extension {
                    Extension::NextNote(control) => of_control(control),
                    Extension::Note { key, tag, velocity } => key | tag | velocity,
                    Extension::Change { key, tag, control } => {
                        key.unwrap_or(0) | tag.unwrap_or(0) | of_control(control)
                    }
                },
            ),
        };
        channel < 16 && bits < 0x80
    }

    /// Reads one whole live message. `Ok(None)` is well formed but means nothing here, as a clock does.
    ///
    /// # Errors
    ///
    /// Says why the bytes are not exactly one message.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>, &'static str> {
        let (&status, data) = bytes.split_first().ok_or("the message is empty")?;
        let wanted = match status {
            sony::NEXT_NOTE | sony::TAGGED if !data.is_empty() => sony::data_len(status),
            _ => data_len(status),
        };
        let data = match status {
            ..0x80 => return Err("the message does not begin with a status byte"),
            END_OF_SYSEX => return Err("0xF7 ends a system exclusive message, but none has begun"),
            SYSEX => (data.strip_suffix(&[END_OF_SYSEX]))
                .ok_or("the system exclusive message does not end with 0xF7")?,
            _ if data.len() < wanted => return Err("the message has too few data bytes"),
            _ if data.len() > wanted => return Err("the message has too many bytes"),
            _ => data,
        };
        if !data.is_ascii() {
            return Err("a data byte is over 127");
        }
        Ok(match status {
            SYSEX => Self::exclusive(data),
            RESET => Some(Self::Reset),
            sony::NEXT_NOTE | sony::TAGGED => sony::parse(status, data)
                .map(|(channel, extension)| Self::Sony { channel, extension }),
            _ => Self::of_channel(status, [0, 1].map(|at| *data.get(at).unwrap_or(&0))),
        })
    }

    /// The message with this status and data, if it is for a channel.
    pub(super) fn of_channel(status: u8, [first, second]: [u8; 2]) -> Option<Self> {
        let (channel, key) = (status & 0x0F, first);
        Some(match (status >> 4, second) {
            (0x8, _) | (0x9, 0) => Self::NoteOff { channel, key },
            (0x9, velocity) => Self::NoteOn {
                channel,
                key,
                velocity,
            },
            (0xA, pressure) => Self::KeyPressure {
                channel,
                key,
                pressure,
            },
            (0xB, value) => Self::Controller {
                channel,
                number: first,
                value,
            },
            (0xC, _) => Self::Program {
                channel,
                program: first,
            },
            (0xD, _) => Self::ChannelPressure {
                channel,
                pressure: first,
            },
            (0xE, _) => Self::Bend {
                channel,
                value: fourteen_bits(first, second),
            },
            _ => return None,
        })
    }

    /// What the bytes between `0xF0` and `0xF7` mean. Any device number and any checksum will do.
    pub(super) fn exclusive(body: &[u8]) -> Option<Self> {
        const ROLAND: u8 = 0x41;
        const YAMAHA: u8 = 0x43;
        const UNIVERSAL: u8 = 0x7E;
        const REAL_TIME: u8 = 0x7F;
        Some(match *body {
            [UNIVERSAL, _, 0x09, 0x01 | 0x03]
            | [ROLAND, _, 0x42, 0x12, 0x40, 0x00, 0x7F, 0x00, ..]
            | [ROLAND, _, 0x42, 0x12, 0x00, 0x00, 0x7F, ..]
            | [YAMAHA, 0x10..=0x1F, 0x4C, 0x00, 0x00, 0x7E | 0x7F, 0x00] => Self::Reset,
            [
                ROLAND,
                _,
                0x42,
                0x12,
                0x40,
                block @ 0x10..=0x1F,
                0x15,
                map,
                ..,
            ] => Self::Drums {
                // GS numbers its parts with the drums first.
                channel: match block & 0x0F {
                    0 => 9,
                    part @ 1..=9 => part - 1,
                    part => part,
                },
                is_on: map != 0,
            },
            [REAL_TIME, _, 0x04, 0x01, low @ ..0x80, high @ ..0x80] => {
                Self::MasterVolume(fourteen_bits(low, high))
            }
            _ => return None,
        })
    }
}

/// The data bytes that follow any status but that of a system exclusive message.
pub(super) fn data_len(status: u8) -> usize {
    match status {
        0xC0..=0xDF | 0xF1 | 0xF3 => 1,
        0x80..=0xEF | 0xF2 => 2,
        _ => 0,
    }
}

pub(super) fn fourteen_bits(low: u8, high: u8) -> u16 {
    u16::from(high) << 7 | u16::from(low)
}

/// The upper seven of fourteen bits, or more than seven bits can hold if there are more.
fn high_byte(value: u16) -> u8 {
    (value >> 7).min(0xFF) as u8
}
