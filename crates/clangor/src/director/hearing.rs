//! Asks the law how an instance is heard, and makes the answer into steering for a voice.

use clangor_dsp::{BLOCK, Step};
use clangor_script::Sound;

use super::Director;
use super::buses::band;
use super::fixing::Fixed;
use super::instance::Instance;
use super::shaping::Shaping;
use crate::channel::Anchor;
use crate::geometry::Motion;
use crate::instrument::cutoff_at;
use crate::law::{Emission, Heard, Listener, Placement, Reach};
use crate::mixer::{Brightness, OPEN_CUTOFF, Steering, ZERO_CENTS};
use crate::streaming::Supply;

/// A shelf has all but reached its HF gain two octaves above its crossover.
const CROSSOVER_PER_REFERENCE: f32 = 0.25;

/// How an instance is heard in this block.
#[derive(Clone, Copy)]
pub(super) struct Hearing {
    /// Before any fade.
    pub steering: Steering,
    /// Its voice should take until this frame to get there.
    pub arrival: u64,
    /// For a note.
    pub brightness: Brightness,
    /// The frames by which the left ear is later than the right, if the law delays them at all.
    pub lag: Option<f32>,
    pub is_faint: bool,
    pub reach: Reach,
}

/// An instance as it is put to the law.
#[derive(Clone, Copy, Default)]
pub(super) struct Question {
    pub index: u32,
    pub placement: Placement,
    pub motion: Motion,
    pub listener: usize,
    pub shaping: Shaping,
}

/// Hearing has three steps. Each is a long chain of arithmetic, so taking many instances through one step
/// before the next lets the processor work on several at once.
impl Director {
    /// Asks the law about an instance that has audio, and brings its rank and its rate up to date. Returns
    /// `None` if it is out of range.
    pub(super) fn hear(&mut self, index: u32) -> Option<Hearing> {
        self.hear_as(index, &mut Question::default())
    }

    /// The same, which leaves what was asked in `question`.
    #[inline(never)]
    pub(super) fn hear_as(&mut self, index: u32, question: &mut Question) -> Option<Hearing> {
        self.pose(index, question);
        let heard = self.ask(question);
        self.conclude_hearing(question, heard.as_ref())
    }

    #[inline(always)]
    pub(super) fn pose(&self, index: u32, question: &mut Question) {
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let placement = placement(instance, sound);
        let is_3d = placement != Placement::Flat;
        let motion = self.motion(instance.anchor);
        let listener = if is_3d {
            self.listeners.nearest(motion.position)
        } else {
            0
        };
        let distance = || is_3d.then(|| self.listeners[listener].distance_to(motion.position));
        (question.index, question.placement) = (index, placement);
        (question.motion, question.listener) = (motion, listener);
        self.shape(index, sound, distance, &mut question.shaping);
    }

    #[inline(always)]
    pub(super) fn ask(&self, question: &Question) -> Option<Heard> {
        let (instance, shaping) = (&self.instances[question.index], &question.shaping);
        let sound = &self.plan.sounds[instance.sound];
        let (bus, is_3d) = (
            &self.buses.states[sound.bus].mix,
            question.placement != Placement::Flat,
        );
        let emission = Emission {
            sound,
            falloff: &shaping.falloff,
            placement: question.placement,
            motion: is_3d.then_some(&question.motion),
            authored_gain: shaping.gain * instance.entry_gain,
            play_gain: shaping.controls.gain,
            bus_gain: bus.gain,
            slider: bus.send_gain,
            is_music: sound.kind.is_streamed() && self.is_music(instance),
            pan: (shaping.pan + shaping.controls.pan).clamp(-1.0, 1.0),
            pitch: shaping.pitch * shaping.controls.pitch,
        };
        let (law, listener) = (
            self.plan.laws.of(instance.sound),
            &self.listeners[question.listener].listener,
        );
        // Commands that follow a play in the same block still count as its start.
        let is_under_way = || instance.has_started() && instance.onset.frame < self.now;
        match instance
            .fixed()
            .copied()
            .filter(|_| self.plan.laws.fix_anything && is_under_way())
        {
            None => law.hear(&emission, listener),
            Some(Fixed::Answer {
                speakers,
                is_point,
                pitch,
                audibility,
                send,
            }) => Some(Heard {
                speakers,
                is_point,
                pitch,
                audibility,
                send,
                ..Heard::SILENT
            }),
            Some(Fixed::Place(offset, facing)) => {
                let (source, listener) = (
                    Motion::still(offset),
                    Listener {
                        motion: Motion::default(),
                        facing,
                        ..*listener
                    },
                );
                law.hear(
                    &Emission {
                        motion: is_3d.then_some(&source),
                        ..emission
                    },
                    &listener,
                )
            }
        }
    }

    #[inline(always)]
    pub(super) fn conclude_hearing(
        &mut self,
        question: &Question,
        heard: Option<&Heard>,
    ) -> Option<Hearing> {
        let (instance, shaping) = (&self.instances[question.index], &question.shaping);
        let (sound, run) = (&self.plan.sounds[instance.sound], instance.run.as_ref()?);
        let note = instance.note();
        let bus = &self.buses.states[sound.bus].mix;

        // The authored, the game's, the note's, the bus's and the law's pitch multiply.
        let pitch = shaping.pitch
            * shaping.controls.pitch
            * note.map_or(1.0, |note| note.pitch)
            * bus.pitch
            * heard.map_or(1.0, |heard| heard.pitch);
        let tape = (!run.is_resident()).then(|| run.source.channels());
        let step = self.step(f64::from(pitch) * (run.source.rate() / self.rate), tape);
        let Some(heard) = heard else {
            self.note_hearing(question.index, 0.0, step);
            return None;
        };
        let reverb_gain = (shaping.reverb_gain + note.map_or(0.0, |note| note.reverb_gain()))
            .max(heard.least_reverb_gain);
        let (mut low_pass, mut brightness) = (shaping.low_pass, Brightness::UNTOUCHED);
        if shaping.brightness.is_some() || heard.brightness.is_some() || sound.max_cutoff.is_some()
        {
            let cents = self.cutoff(
                sound,
                shaping.brightness.unwrap_or(1.0) * heard.brightness.unwrap_or(1.0),
            );
            match (note, sound.max_cutoff) {
                (None, _) => low_pass = low_pass.min(ZERO_CENTS * libm::exp2f(cents / 1200.0)),
                (Some(_), None) => brightness = Brightness::AtMost(cents),
                (Some(_), Some(_)) => brightness = Brightness::Exactly(cents.min(OPEN_CUTOFF)),
            }
        }
        let mut steering = Steering {
            speakers: heard.speakers,
            send: heard.send * (reverb_gain * bus.send_gain),
            tone: band(low_pass, shaping.high_pass, self.rate),
            bus: sound.bus as u32,
            is_point: heard.is_point,
            is_locked: sound.tempo.is_some(),
            step,
        };
        // A law that is fixed at the start does not see a bus's gain change.
        if bus.is_silenced {
            steering.speakers = Default::default();
        }

        let (lag, is_faint) = (
            heard.lag.map(|seconds| seconds * self.rate as f32),
            heard.is_faint,
        );
        let (mut audibility, mut arrival) =
            (heard.audibility, shaping.controls.arrival.max(bus.arrival));
        audibility *= instance.loudness(self.now);
        let ears = &self.listeners[question.listener];
        if question.placement != Placement::Flat
            && let Some(path) = self.path(question.index, sound, question.motion.position, ears)
        {
            // What is lost at all frequencies is a gain, so only what is left needs a filter.
            let shelf = |[low, high]: [f32; 2]| [1.0, if high < low { high / low } else { 1.0 }];
            steering
                .speakers
                .iter_mut()
                .for_each(|gain| *gain *= path.direct[0]);
            steering.send *= path.send[0];
            steering.tone.crossover =
                ears.acoustics.hf_reference * CROSSOVER_PER_REFERENCE / self.rate as f32;
            steering.tone.direct = shelf(path.direct);
            steering.tone.send = shelf(if reverb_gain > 0.0 {
                path.send
            } else {
                path.direct
            });
            arrival = arrival.max(path.arrival);
            audibility *= (path.direct[0] + path.direct[1]) / 2.0;
            self.instances[question.index].separation = path.separation;
        }
        self.note_hearing(question.index, audibility, step);
        if self.plan.laws.fix_anything {
            self.fix(question, heard);
        }
        Some(Hearing {
            steering,
            arrival,
            brightness,
            lag,
            is_faint,
            reach: heard.reach,
        })
    }

    /// The nearest rate to `ratio` that the profile allows, or that a tape of so many channels does.
    #[inline(always)]
    fn step(&self, mut ratio: f64, tape: Option<usize>) -> Step {
        let profile = &self.plan.profile;
        if let Some(steps) = profile.rate_steps {
            ratio = (ratio * f64::from(steps)) as i64 as f64 / f64::from(steps);
        }
        match tape {
            None => bounded_step(ratio, [profile.min_rate, profile.max_rate]),
            Some(channels) => Step::from_ratio(ratio.min(self.top_ratio_on_tape(channels))),
        }
    }

    /// The cutoff for a brightness, in cents.
    fn cutoff(&self, sound: &Sound, brightness: f32) -> f32 {
        let top = sound.max_cutoff.unwrap_or(127);
        cutoff_at(
            self.plan.profile.cutoff_curve,
            (f32::from(top) * brightness.min(1.0)).round(),
        )
    }

    #[inline(always)]
    fn note_hearing(&mut self, index: u32, audibility: f32, step: Step) {
        let importance = self.importance(&self.instances[index], audibility);
        let instance = self.instances.progress(index);
        (instance.importance, instance.audibility) = (importance, audibility);
        instance.playhead.step = step;
    }

    /// Where an anchor is at the end of this block.
    #[inline(always)]
    pub(super) fn motion(&self, anchor: Anchor) -> Motion {
        match anchor {
            Anchor::Nowhere => self.listeners[0].listener.motion,
            Anchor::Point(position) => Motion::still(position),
            Anchor::Emitter(emitter) => self.bodies.body(emitter).at(self.block_end()),
        }
    }

    /// A tape must hold a block and a fade from anywhere in this block, with some to spare.
    fn top_ratio_on_tape(&self, channels: usize) -> f64 {
        0.85 * Supply::look_ahead(channels) as f64
            / (2.0 * BLOCK as f64 + f64::from(self.declick()))
    }

    #[inline]
    pub(super) fn importance(&self, instance: &Instance, audibility: f32) -> f32 {
        let sound = &self.plan.sounds[instance.sound];
        importance(
            audibility,
            instance.priority.unwrap_or(sound.priority),
            sound.bias,
        )
    }
}

#[inline(always)]
pub(super) fn importance(audibility: f32, priority: f32, bias: f32) -> f32 {
    let importance = (1.0 - bias) * audibility + bias * priority;
    if importance > 0.0 { importance } else { 0.0 }
}

#[inline(always)]
pub(super) fn bounded_step(ratio: f64, [least, most]: [f32; 2]) -> Step {
    let (least, most) = (f64::from(least), f64::from(most));
    let ratio = if ratio > least { ratio } else { least };
    Step::from_ratio(if ratio < most { ratio } else { most })
}

#[inline]
pub(super) fn placement(instance: &Instance, sound: &Sound) -> Placement {
    match (sound.mode_3d, instance.anchor) {
        (Some(false), _) | (None, Anchor::Nowhere) => Placement::Flat,
        (_, Anchor::Emitter(_)) => Placement::Emitter,
        (_, Anchor::Point(_) | Anchor::Nowhere) => Placement::Point,
    }
}
