//! What each bus does now, from what is written, the game's faders, graphs, snapshots and ducking.
//!
//! A bus's gain and pitch fold into its voices. Its filters and compressor are set on the mixer's strips.

use clangor_dsp::{self as dsp, BLOCK, Tone};
use clangor_script::{self as script, BusControl, Output};

use super::Director;
use super::glide::Glide;
use crate::mixer::Strips;
use crate::plan::Plan;
use crate::value::Datum;

/// The highest product of gains or of pitches. It keeps any depth of buses finite.
pub(super) const MAX_PRODUCT: f32 = 1e6;
/// The cutoffs, in hertz, at which there is no filter.
pub(super) const OPEN_LOW_PASS: f32 = 20_000.0;
pub(super) const OPEN_HIGH_PASS: f32 = 10.0;
/// The width of the compressor's knee, in decibels.
const KNEE: f32 = 6.0;

/// The tone that passes only what is between two cutoffs, in hertz.
#[inline]
pub(super) fn band(low_pass: f32, high_pass: f32, rate: f64) -> Tone {
    let mut tone = Tone::FLAT;
    if low_pass < OPEN_LOW_PASS {
        tone.low_pass = (low_pass.max(OPEN_HIGH_PASS) / rate as f32).min(tone.low_pass);
    }
    if high_pass > OPEN_HIGH_PASS {
        tone.high_pass = (high_pass / rate as f32).min(0.49);
    }
    tone
}

/// What the game has set on a bus. It outlasts a change of plan.
#[derive(Clone, Copy)]
pub(super) struct Desk {
    fader: Glide,
    pitch: Glide,
    /// In octaves from open, so that a sweep sounds even.
    low_pass: Glide,
    high_pass: Glide,
    mute: Option<bool>,
    solo: Option<bool>,
    is_paused: bool,
    /// The fade into a pause and out of it. The bus is paused when this comes to 0.
    hush: Glide,
    /// The level that this bus leaves the one that it ducks.
    pub duck: Glide,
}

/// What a bus means for the sounds on it, with the buses above it multiplied in.
#[derive(Clone, Copy, Default)]
pub(super) struct Mix {
    pub gain: f32,
    /// The same without `Root`, whose gain is on the reverb's return so that it also governs the tail.
    pub send_gain: f32,
    pub pitch: f32,
    pub is_paused: bool,
    /// Whether mute or solo is why its gain is 0.
    pub is_silenced: bool,
    /// Its voices should take until this frame to follow a jump.
    pub arrival: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Bus {
    pub desk: Desk,
    pub mix: Mix,
    /// Its own gain, pitch and cutoffs.
    pub own: script::Adjustment,
    /// The deepest that any other bus ducks it.
    ducked: f32,
    /// The gains from here up, without `Root` and with it, whatever is solo.
    chain: [f32; 2],
    /// The second of those, as far as its voices have followed it.
    followed: f32,
    is_solo: bool,
    is_muted: bool,
    /// How far what is under it ducks another bus, from 0 to 1.
    pub presence: f32,
}

#[cfg(feature = "studio")]
impl Bus {
    pub fn view(&self, written: &script::Bus) -> crate::studio::BusView {
        crate::studio::BusView {
            fader: self.desk.fader.goal(),
            ducked: self.ducked,
            gain: self.mix.gain,
            is_muted: self.desk.mute.unwrap_or(written.mute),
            is_solo: self.desk.solo.unwrap_or(written.solo),
            is_silenced: self.mix.is_silenced,
            is_paused: self.mix.is_paused,
        }
    }
}

pub(super) struct Buses {
    /// In the order of the plan's buses.
    pub states: Box<[Bus]>,
    /// The weight of each of the plan's snapshots.
    pub snapshots: Box<[Glide]>,
    pub strips: Strips,
    /// Whether a command has changed something since they were last worked out.
    pub is_stale: bool,
}

impl Buses {
    pub fn new(plan: &Plan) -> Self {
        let (one, open) = (Glide::steady(1.0), Glide::steady(0.0));
        let desk = Desk {
            fader: one,
            pitch: one,
            low_pass: open,
            high_pass: open,
            mute: None,
            solo: None,
            is_paused: false,
            hush: one,
            duck: one,
        };
        let bus = |(index, bus)| Bus {
            desk,
            mix: Mix::default(),
            own: written(index, bus),
            ducked: 1.0,
            chain: [1.0; 2],
            followed: 1.0,
            is_solo: false,
            is_muted: false,
            presence: 0.0,
        };
        Self {
            states: plan.buses.iter().enumerate().map(bus).collect(),
            snapshots: vec![Glide::steady(0.0); plan.snapshots.len()].into(),
            strips: Strips::new(
                plan.buses.iter().map(|bus| bus.parent),
                plan.layout,
                plan.head.as_deref(),
            ),
            is_stale: true,
        }
    }

    /// Takes over one bus from the previous plan.
    pub fn inherit(&mut self, bus: usize, old: &Self, old_bus: usize) {
        let (new, was) = (&mut self.states[bus], &old.states[old_bus]);
        (new.desk, new.followed) = (was.desk, was.followed);
        self.strips.inherit(bus, &old.strips, old_bus);
    }
}

fn written(index: usize, bus: &script::Bus) -> script::Adjustment {
    script::Adjustment {
        bus: index,
        gain: bus.gain,
        pitch: bus.pitch,
        low_pass: bus.low_pass,
        high_pass: bus.high_pass,
    }
}

/// The cutoff that is so many octaves from open.
pub(super) fn closed(open: f32, octaves: f32) -> f32 {
    if octaves == 0.0 {
        open
    } else {
        open * libm::exp2f(octaves)
    }
}

pub(super) fn octaves(open: f32, hertz: f32) -> f32 {
    libm::log2f(hertz.clamp(OPEN_HIGH_PASS, OPEN_LOW_PASS) / open)
}

impl Director {
    pub(super) fn set_bus(
        &mut self,
        name: u32,
        control: BusControl,
        value: f32,
        frame: u64,
        over: Option<u32>,
    ) {
        let Some(index) = self.plan.bus_indices.get(name) else {
            return;
        };
        let (arrival, frames) = (self.settling(frame), over.unwrap_or(0));
        let Bus { desk, mix, .. } = &mut self.buses.states[index];
        match control {
            BusControl::Gain => desk.fader.head_for(value, frame, frames),
            BusControl::Pitch => desk.pitch.head_for(value, frame, frames),
            BusControl::LowPass => {
                desk.low_pass
                    .head_for(octaves(OPEN_LOW_PASS, value), frame, frames)
            }
            BusControl::HighPass => {
                desk.high_pass
                    .head_for(octaves(OPEN_HIGH_PASS, value), frame, frames)
            }
            BusControl::Mute => desk.mute = Some(value > 0.0),
            BusControl::Solo => desk.solo = Some(value > 0.0),
            BusControl::Pause if value > 0.0 && frames == 0 => desk.is_paused = true,
            // Asking again, as a game may on every frame, never puts the pause off.
            BusControl::Pause if value > 0.0 => {
                if desk.hush.goal() > 0.0 {
                    desk.hush.head_for(0.0, frame, frames);
                }
            }
            BusControl::Pause => {
                if std::mem::take(&mut desk.is_paused) {
                    desk.hush = Glide::steady(if frames > 0 { 0.0 } else { 1.0 });
                }
                if desk.hush.goal() == 0.0 {
                    desk.hush
                        .head_for(1.0, frame, frames.max((arrival - frame) as u32));
                }
            }
        }
        match (control, over) {
            (BusControl::Pause, _) => {
                self.work_out_buses();
                self.follow_paused_buses(frame);
            }
            (BusControl::Solo, _) => self.buses.states[0].mix.arrival = arrival,
            (BusControl::Mute, _) | (_, None) => mix.arrival = arrival,
            (_, Some(_)) => {}
        }
        self.buses.is_stale = true;
    }

    /// Begins a block: works the buses out, and holds those that have faded into a pause.
    pub(super) fn tend_buses(&mut self) {
        let mut has_paused = false;
        for Bus { desk, .. } in &mut self.buses.states {
            if !desk.is_paused && desk.hush.goal() == 0.0 && desk.hush.end() <= self.now {
                (desk.is_paused, has_paused) = (true, true);
            }
        }
        self.work_out_buses();
        if has_paused {
            self.follow_paused_buses(self.now);
        }
    }

    /// To be called before anything reads a bus's [`Mix`], if commands may have run.
    #[inline]
    pub(super) fn refresh_buses(&mut self) {
        if self.buses.is_stale {
            self.work_out_buses();
        }
    }

    pub(super) fn work_out_buses(&mut self) {
        self.intake.spent += self.plan.buses.len();
        self.buses.is_stale = false;
        self.gather_bus_settings();
        self.blend_snapshots();

        let (frame, states) = (self.block_end(), &mut self.buses.states);
        let has_solo = states.iter().any(|bus| bus.is_solo);
        for (written, index) in self.plan.buses.iter().zip(0..) {
            if let Some(ducking) = &written.ducking {
                states[ducking.bus].ducked = states[ducking.bus]
                    .ducked
                    .min(states[index].desk.duck.at(frame));
            }
        }
        for (index, written) in self.plan.buses.iter().enumerate() {
            let gain = (states[index].own.gain * states[index].ducked).min(MAX_PRODUCT);
            let (chain, above, is_under_solo) = match written.parent.map(|parent| &states[parent]) {
                Some(parent) => (
                    parent.chain.map(|above| (above * gain).min(MAX_PRODUCT)),
                    parent.mix,
                    parent.is_solo,
                ),
                None => (
                    [1.0, gain],
                    Mix {
                        pitch: 1.0,
                        ..Mix::default()
                    },
                    false,
                ),
            };
            let is_under_mute = written.parent.is_some_and(|parent| states[parent].is_muted);
            let bus = &mut states[index];
            bus.is_muted |= is_under_mute;
            (bus.chain, bus.is_solo) = (chain, bus.is_solo || is_under_solo);
            let [send_gain, gain] = if has_solo && !bus.is_solo {
                [0.0; 2]
            } else {
                chain
            };
            bus.mix = Mix {
                gain,
                send_gain,
                pitch: (above.pitch * bus.own.pitch).min(MAX_PRODUCT),
                is_paused: above.is_paused || bus.desk.is_paused,
                is_silenced: bus.is_muted || has_solo && !bus.is_solo,
                arrival: above.arrival.max(bus.mix.arrival),
            };
        }
    }

    fn gather_bus_settings(&mut self) {
        let frame = self.block_end();
        for (index, (bus, authored)) in self
            .buses
            .states
            .iter_mut()
            .zip(&self.plan.buses)
            .enumerate()
        {
            let (mut own, desk) = (written(index, authored), &bus.desk);
            bus.is_muted = desk.mute.unwrap_or(authored.mute);
            own.gain *= if bus.is_muted {
                0.0
            } else {
                desk.fader.at(frame) * desk.hush.at(frame)
            };
            own.pitch *= desk.pitch.at(frame);
            own.low_pass = own
                .low_pass
                .min(closed(OPEN_LOW_PASS, desk.low_pass.at(frame)));
            own.high_pass = own
                .high_pass
                .max(closed(OPEN_HIGH_PASS, desk.high_pass.at(frame)));
            for mapping in authored.mappings.iter() {
                bus.mix.arrival = bus.mix.arrival.max(self.values.arrival);
                let Some(Datum::Number(input)) = self.values.global(mapping.input.hash(), frame)
                else {
                    continue;
                };
                let output = mapping.graph.at(input).max(0.0);
                match mapping.output {
                    Output::Pitch => own.pitch = (own.pitch * output).min(MAX_PRODUCT),
                    Output::LowPass => own.low_pass = own.low_pass.min(output),
                    Output::HighPass => own.high_pass = own.high_pass.max(output),
                    _ => own.gain = (own.gain * output).min(MAX_PRODUCT),
                }
            }
            (bus.own, bus.ducked, bus.is_solo) = (own, 1.0, desk.solo.unwrap_or(authored.solo));
        }
    }

    /// Sets the mixer's strips for this block. Returns the gain of `Root` at its start and its end.
    pub(super) fn set_strips(&mut self) -> [f32; 2] {
        let before = self.buses.states[0].followed;
        for (index, (bus, written)) in self
            .buses
            .states
            .iter_mut()
            .zip(&self.plan.buses)
            .enumerate()
        {
            let left = if self.was_silent {
                0
            } else {
                bus.mix.arrival.saturating_sub(self.now)
            };
            let part = (BLOCK as f32 / left as f32).min(1.0);
            bus.followed = if part < 1.0 {
                bus.followed + (bus.chain[1] - bus.followed) * part
            } else {
                bus.chain[1]
            };
            let frames = |seconds: f32| seconds * self.rate as f32;
            let compression = written
                .compression
                .as_ref()
                .map(|written| dsp::Compression {
                    threshold: written.threshold,
                    ratio: written.ratio,
                    attack: frames(written.attack),
                    release: frames(written.release),
                    knee: KNEE,
                });
            let tone = band(bus.own.low_pass, bus.own.high_pass, self.rate);
            self.buses
                .strips
                .set(index, &tone, part, compression, bus.followed);
        }
        let after = self.buses.states[0].followed;
        if self.was_silent {
            self.buses.strips.settle();
        }
        [if self.was_silent { after } else { before }, after]
    }
}
