//! SoundFonts, songs and sequences, in the form that the director plays them.
//!
//! | Module | Job |
//! |---|---|
//! | `presets` | A SoundFont's zones, as sources |
//! | `score` | A song or a sequence, as one list of cues |
//! | `channel` | What MIDI messages leave on a channel |
//! | `awe32` | The AWE32's NRPNs, and its steps of cutoff |
//! | `console` | The PlayStation 2's volume, pan and pitch |
//! | `tuning` | From a zone's generators to what a voice is told |

mod awe32;
mod channel;
pub(crate) mod console;
mod presets;
mod score;
mod tuning;

use std::collections::BTreeMap;
use std::sync::Arc;

use clangor_dsp::AnyRoom;
use clangor_formats::midi::Song;
use clangor_formats::soundfont::DRUM_BANK;
use clangor_script::{Midi, Profile, Sound};

pub(crate) use self::awe32::cutoff_at;
pub(crate) use self::channel::{Channel, Effect};
use self::presets::Presets;
pub(crate) use self::presets::{Zones, sustains};
pub(crate) use self::score::{Cue, Score};
pub(crate) use self::tuning::{Part, Tuning};
use crate::bank::Font;
use crate::mixer::Source;

/// What one sound plays, besides its samples and its parts.
#[derive(Default)]
pub(crate) struct Instrument {
    pub patch: Option<Zones>,
    pub score: Option<Arc<Score>>,
    /// A synthesizer's presets, by bank and program, and its reverb.
    programs: BTreeMap<(u16, u16), Zones>,
    pub room: Option<AnyRoom>,
    /// Whether it has General MIDI's drum channel and drum banks.
    has_drums: bool,
}

impl Instrument {
    /// A bank that lacks the program falls back on bank 0, and a missing drum kit on the standard one.
    pub fn program(&self, channel: &Channel) -> Option<&Zones> {
        let (bank, program) = channel.preset(self.has_drums);
        let stand_in = if bank == DRUM_BANK {
            (DRUM_BANK, 0)
        } else {
            (0, program)
        };
        self.programs
            .get(&(bank, program))
            .or_else(|| self.programs.get(&stand_in))
    }
}

#[derive(Default)]
pub(crate) struct Instruments {
    /// By the index of the sound.
    sounds: BTreeMap<usize, Instrument>,
    /// By the hash of the name.
    fonts: BTreeMap<u32, Arc<Presets>>,
}

impl Instruments {
    /// Also marks the sounds that a sustained patch makes endless.
    pub fn link(
        sounds: &mut [Sound],
        fonts: BTreeMap<u32, Arc<Font>>,
        songs: &BTreeMap<u32, Arc<Song>>,
        profile: &Profile,
        previous: Option<&Self>,
    ) -> Self {
        let link = |(name, font)| {
            let unchanged = previous
                .and_then(|old| old.fonts.get(&name))
                .filter(|old| old.are_of(&font));
            (
                name,
                unchanged
                    .cloned()
                    .unwrap_or_else(|| Arc::new(Presets::of(font))),
            )
        };
        let mut linked = Self {
            fonts: fonts.into_iter().map(link).collect(),
            sounds: BTreeMap::new(),
        };
        for (index, sound) in sounds.iter_mut().enumerate() {
            let mut instrument = Instrument::default();
            if let Some(patch) = &sound.patch {
                let font = linked.fonts.get(&patch.font.hash());
                instrument.patch = font
                    .and_then(|font| font.zones.get(&(patch.bank, patch.program)))
                    .cloned();
                let zones = instrument.patch.iter().flat_map(|zones| zones.iter());
                sound.is_endless |=
                    patch.note_length.is_none() && zones.into_iter().any(|zone| sustains(zone));
            } else if let Some(sequence) = &sound.sequence {
                instrument.score = Some(Arc::new(Score::of_sequence(sequence)));
            } else if let Some(midi) = &sound.midi {
                instrument = linked.synthesizer(midi, songs, profile);
            } else {
                continue;
            }
            linked.sounds.insert(index, instrument);
        }
        if linked
            .sounds
            .values()
            .any(|instrument| instrument.patch.is_some())
        {
            for index in 0..sounds.len() {
                sounds[index].is_endless = is_endless(sounds, index);
            }
        }
        linked
    }

    fn synthesizer(
        &self,
        midi: &Midi,
        songs: &BTreeMap<u32, Arc<Song>>,
        profile: &Profile,
    ) -> Instrument {
        let mut programs = BTreeMap::new();
        for (name, offset) in midi.fonts.iter() {
            for (&(bank, program), zones) in self
                .fonts
                .get(&name.hash())
                .iter()
                .flat_map(|font| &font.zones)
            {
                let bank = if bank == DRUM_BANK {
                    bank
                } else {
                    bank.saturating_add(*offset)
                };
                programs.insert((bank, program), zones.clone());
            }
        }
        let song = midi.song.as_ref().and_then(|name| songs.get(&name.hash()));
        Instrument {
            patch: None,
            score: song.map(|song| Arc::new(Score::of_song(song))),
            programs,
            room: midi
                .reverb
                .and_then(|preset| crate::rooms::of_preset(&preset, profile)),
            has_drums: !midi.is_console,
        }
    }

    pub fn has_fonts(&self) -> bool {
        !self.fonts.is_empty()
    }

    pub fn of(&self, sound: usize) -> Option<&Instrument> {
        self.sounds.get(&sound)
    }

    pub fn score(&self, sound: usize) -> Option<&Arc<Score>> {
        self.of(sound)?.score.as_ref()
    }

    /// Whether everything that a sound names was found.
    pub fn is_whole(&self, index: usize, sound: &Sound) -> bool {
        let Some(instrument) = self.of(index) else {
            return true;
        };
        match &sound.midi {
            Some(midi) => {
                !instrument.programs.is_empty() && midi.song.is_some() == instrument.score.is_some()
            }
            None => sound.patch.is_some() == instrument.patch.is_some(),
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.fonts
            .values()
            .flat_map(|font| font.zones.values())
            .flat_map(|zones| zones.iter())
    }

    /// The names of samples and of songs' markers, which events may have to spell.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let scores = self
            .sounds
            .values()
            .filter_map(|instrument| instrument.score.as_ref());
        let markers = scores.flat_map(|score| score.markers.iter().map(String::as_str));
        self.fonts
            .values()
            .flat_map(|font| font.sample_names())
            .chain(markers)
    }
}

fn is_endless(sounds: &[Sound], index: usize) -> bool {
    let sound = &sounds[index];
    let holds_on =
        |part: &clangor_script::Part| part.time.is_none() && is_endless(sounds, part.sound);
    sound.is_endless || sound.kind.has_parts() && sound.parts.iter().any(holds_on)
}
