//! Checks a song's programs against its SoundFonts.

use std::collections::BTreeSet;

use clangor_formats::midi::{Message, Song};
use clangor_formats::soundfont::DRUM_BANK;
use clangor_script::{Diagnostic, Midi};

use super::Instruments;
use crate::bank::names_in_brief;

const BANK_SELECT: u8 = 0;
const DRUM_CHANNEL: usize = 9;

/// One warning for all the programs whose notes will be silent. If a file is missing, that says enough.
pub(super) fn check(instruments: &Instruments, midi: &Midi) -> Option<Diagnostic> {
    let name = midi.song.as_ref().filter(|_| !midi.fonts.is_empty())?;
    let (path, song) = instruments.song(name)?;
    let mut presets = BTreeSet::new();
    for (font, offset) in &*midi.fonts {
        presets.extend(instruments.font(font)?.1.presets().iter().map(
            |preset| match preset.bank {
                DRUM_BANK => (DRUM_BANK, preset.program),
                bank => (bank.saturating_add(*offset), preset.program),
            },
        ));
    }
    let mut missing = programs(song, !midi.is_console);
    missing.retain(|&(bank, program)| {
        let fallback = if bank == DRUM_BANK {
            (bank, 0)
        } else {
            (0, program)
        };
        !presets.contains(&(bank, program)) && !presets.contains(&fallback)
    });
    let numbers = missing
        .iter()
        .map(|(bank, program)| format!("{bank}:{program}"));
    (!missing.is_empty()).then(|| {
        let message = format!(
            "`{}` plays programs that none of its SoundFonts has: {}",
            path.display(),
            names_in_brief(numbers, missing.len())
        );
        Diagnostic::warning(name.span(), message)
            .with_label("their notes are silent")
            .with_help("these are bank:program, from 0, with drums in bank 128; add a General MIDI `SoundFont` before the others")
    })
}

#[derive(Clone, Copy, Default)]
struct Channel {
    /// A bank select waits for the next program change.
    next_bank: u8,
    bank: u8,
    program: u8,
    is_drums: bool,
}

/// The bank and program of every note.
fn programs(song: &Song, has_drums: bool) -> BTreeSet<(u16, u16)> {
    let mut at_rest = [Channel::default(); 16];
    at_rest[DRUM_CHANNEL].is_drums = true;
    let (mut channels, mut used) = (at_rest, BTreeSet::new());
    for &(_, message) in &song.events {
        match message {
            Message::Reset => channels = at_rest,
            Message::Drums { channel, is_on } => channels[usize::from(channel)].is_drums = is_on,
            Message::Controller {
                channel,
                number: BANK_SELECT,
                value,
            } => {
                channels[usize::from(channel)].next_bank = value;
            }
            Message::Program { channel, program } => {
                let channel = &mut channels[usize::from(channel)];
                (channel.bank, channel.program) = (channel.next_bank, program);
            }
            Message::NoteOn { channel, .. } => {
                let Channel {
                    bank,
                    program,
                    is_drums,
                    ..
                } = channels[usize::from(channel)];
                used.insert((
                    if has_drums && is_drums {
                        DRUM_BANK
                    } else {
                        bank.into()
                    },
                    program.into(),
                ));
            }
            _ => {}
        }
    }
    used
}
