//! From a zone's generators to what a voice is told.

use std::f32::consts::SQRT_2;
use std::ops::Range;

use clangor_formats::soundfont::Generator::{self, *};
use clangor_formats::soundfont::{Controllers, Generators, Voicing, Zone};

use super::console::{CENTRE, Controls, PLAIN};
use crate::law::modern::{balance, pan};
use crate::layout::{Gains, Route};
use crate::mixer::{Adsr, Articulation, Envelope, Lfo, Placing, Source, Volume, ZERO_CENTS};

/// The centibels from full level to silence.
pub(super) const FULL_FALL: f32 = 960.0;
/// The timecents that stand for no time.
pub(super) const INSTANT: f32 = -12_000.0;
/// The seconds of the quickest release, which would otherwise click.
const QUICKEST_RELEASE: f64 = 0.016;
/// The level of a synthesizer's notes, which leaves room for a whole band.
const HEADROOM: f32 = 0.5;
const COARSE_FRAMES: f32 = 32_768.0;

/// What a note is a part of.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// A patch is as loud as a sample would be, and sends to the room.
    Patch,
    /// A synthesizer pans with constant power. It has a level, and scales what goes to its chorus and its reverb.
    Synthesizer { level: f32, effects: [f32; 2] },
}

/// A zone as one note has it.
pub(crate) struct Tuning<'a> {
    zone: &'a Zone,
    key: u8,
    values: Generators,
    /// Before its limits, which apply after the envelope and the LFO have moved it.
    cutoff: f32,
    console: Option<Registers>,
}

/// What a console's synthesizer makes of a note, in place of the generators' level, pan and pitch.
struct Registers {
    pitch: f32,
    gains: [f32; 2],
    dry: [bool; 2],
    /// What each side sends to the reverb.
    wet: [f32; 2],
}

impl<'a> Tuning<'a> {
    pub fn new(zone: &'a Zone, key: u8, values: Generators) -> Self {
        Self {
            zone,
            key,
            cutoff: values[Cutoff],
            values: values.clamped(),
            console: None,
        }
    }

    /// As a console's synthesizer plays a zone whose sample has this `rate`. A SoundFont's zone keeps its attenuation,
    /// its envelopes and its filter, but its modulators see a full note on an untouched channel.
    pub fn on_console(zone: &'a Zone, key: u8, controls: &Controls, rate: u32) -> Self {
        let mut tuning = Self::new(zone, key, zone.modulated(&Controllers::for_note(key, 127)));
        let (voicing, semitones, level, send) = match zone.voicing {
            Some(voicing) => (voicing, i32::from(key) - i32::from(zone.root_key), 1.0, 1.0),
            None => {
                let voicing = Voicing {
                    pan: (f32::from(CENTRE) + tuning.values[Pan] * 63.0 / 500.0).round() as u8,
                    detune: (tuning.cents() * 128.0 / 100.0).round() as i32,
                    ..PLAIN
                };
                (voicing, 0, tuning.level(), tuning.reverb_send())
            }
        };
        tuning.console = Some(Registers {
            pitch: controls.pitch(&voicing, semitones, rate),
            gains: controls.gains(&voicing).map(|gain| gain * level),
            dry: voicing.dry,
            wet: voicing.wet.map(|is_on| f32::from(is_on) * send),
        });
        tuning
    }

    fn cents(&self) -> f32 {
        self.zone
            .cents(&self.values, self.key)
            .clamp(-24_000.0, 24_000.0)
    }

    pub fn pitch(&self) -> f32 {
        match &self.console {
            Some(registers) => registers.pitch,
            None => libm::exp2f(self.cents() / 1200.0),
        }
    }

    /// A resonant filter lowers its pass band by half of its peak.
    pub fn level(&self) -> f32 {
        if let Some(Registers { gains, .. }) = &self.console {
            return gains[0].max(gains[1]);
        }
        libm::exp10f(-(self.values[Attenuation] + self.values[Resonance] / 2.0) / 200.0)
    }

    pub fn reverb_send(&self) -> f32 {
        self.values[ReverbSend] / 1000.0
    }

    /// The frame of its source on which it starts, and its loop, as modulators have moved them.
    pub fn frames(&self, source: &Source) -> (u64, Option<Range<u64>>) {
        let length = source.frames().unwrap_or(0);
        let moved = |frame: u64, fine: Generator, coarse: Generator| {
            frame
                .saturating_add_signed(
                    (self.values[fine] + COARSE_FRAMES * self.values[coarse]) as i64,
                )
                .min(length)
        };
        let addresses = &self.zone.addresses;
        let start = moved(
            length - u64::from(addresses.end - addresses.start),
            StartOffset,
            StartCoarseOffset,
        );
        let lap = source
            .loop_region(None, None)
            .filter(|_| addresses.loop_region.is_some())
            .map(|own| {
                let lap = moved(own.start, LoopStartOffset, LoopStartCoarseOffset)
                    ..moved(own.end, LoopEndOffset, LoopEndCoarseOffset);
                if lap.is_empty() { own } else { lap }
            });
        (start, lap)
    }

    /// It has no rack yet, and is not released.
    pub fn articulation(&self, part: Part, rate: f64) -> Articulation {
        let values = &self.values;
        let frames =
            |time: Generator| f64::from(values.seconds(time, self.zone.key(self.key))) * rate;
        let wait = |time: Generator| {
            if values[time] <= INSTANT && frames(time) <= 0.001 * rate {
                0.0
            } else {
                frames(time)
            }
        };
        let lfo = |delay, speed: Generator| {
            Lfo::new(
                wait(delay),
                f64::from(ZERO_CENTS * libm::exp2f(values[speed] / 1200.0)) / rate,
            )
        };
        let fall = |sustain: Generator, full: f32| f64::from(values[sustain] / full).min(1.0);
        Articulation {
            // Its shortest stages take no time, so that a drum keeps its first millisecond.
            volume: match self.zone.voicing {
                Some(voicing) => Volume::Stepped(Adsr::new(voicing.adsr, rate)),
                None => Volume::Smooth(Envelope {
                    delay: wait(VolumeDelay),
                    attack: wait(VolumeAttack),
                    hold: wait(VolumeHold),
                    decay: frames(VolumeDecay).max(1.0),
                    sustain: fall(VolumeSustain, FULL_FALL),
                    release: frames(VolumeRelease).max(QUICKEST_RELEASE * rate),
                }),
            },
            // These keep their millisecond. Banks blip one layer's pitch with them, which sets its phase against another's.
            modulation: Envelope {
                delay: frames(ModDelay),
                attack: frames(ModAttack),
                hold: frames(ModHold),
                decay: frames(ModDecay).max(1.0),
                sustain: fall(ModSustain, 1000.0),
                release: frames(ModRelease),
            },
            lfos: [
                lfo(ModLfoDelay, ModLfoRate),
                lfo(VibratoLfoDelay, VibratoLfoRate),
            ],
            to_pitch: [ModEnvelopeToPitch, ModLfoToPitch, VibratoLfoToPitch]
                .map(|depth| values[depth]),
            to_cutoff: [ModEnvelopeToCutoff, ModLfoToCutoff].map(|depth| values[depth]),
            to_volume: values[ModLfoToVolume] / 10.0,
            cutoff: self.cutoff,
            damping: SQRT_2 * libm::exp10f(-values[Resonance] / 200.0),
            placing: self.placing(part),
            released: f64::INFINITY,
        }
    }

    fn placing(&self, part: Part) -> Placing {
        let (side, chorus) = (self.values[Pan] / 500.0, self.values[ChorusSend] / 1000.0);
        let (sides, level, effects) = match (part, &self.console) {
            (
                Part::Synthesizer { effects, .. },
                Some(Registers {
                    gains, dry, wet, ..
                }),
            ) => (
                [0, 1].map(|side| gains[side] * f32::from(dry[side])),
                1.0,
                [
                    0.0,
                    effects[1] * (gains[0] * wet[0] + gains[1] * wet[1]) / 2.0,
                ],
            ),
            (Part::Patch, _) => (balance(side), self.level(), [chorus, 0.0]),
            (Part::Synthesizer { level, effects }, None) => (
                pan(side),
                HEADROOM * level * self.level(),
                [effects[0] * chorus, effects[1] * self.reverb_send()],
            ),
        };
        let mut direct = Gains::default();
        direct[..2].copy_from_slice(&sides.map(|side| side * level));
        Placing {
            route: Route {
                direct,
                share_of_point: (direct[0] + direct[1]) / 2.0,
            },
            effects: effects.map(|send| send * level),
            rack: None,
        }
    }
}
