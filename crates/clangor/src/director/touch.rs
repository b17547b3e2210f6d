//! The controls of a play besides its gain, pitch and pan. They do not glide, and most plays have none.

use clangor_script::{Control, ControlValues};

use super::Director;
use super::instance::Instance;
use crate::channel::Anchor;
use crate::geometry::Vec3;

/// Kept small, since every instance has one.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed)]
pub(crate) struct Touch {
    cents: f32,
    tempo: f32,
    attack_milliseconds: u16,
    brightness: u16,
    /// These two are in MIDI's steps.
    note: u8,
    velocity: u8,
    /// A bit for each that has been given.
    given: u8,
}

impl Touch {
    /// `None` for gain, pitch and pan.
    fn bit(control: Control) -> Option<u8> {
        Some(1 << (control as u8).checked_sub(Control::Cents as u8)?)
    }

    #[inline]
    pub fn is_given(&self) -> bool {
        self.given != 0
    }

    /// Returns false if the control is not one of these.
    pub fn set(&mut self, control: Control, value: f32) -> bool {
        let steps = |top: f32| value * top + 0.5;
        match control {
            Control::Gain | Control::Pitch | Control::Pan => return false,
            Control::Cents => self.cents = value,
            Control::Note => self.note = steps(1.0) as u8,
            Control::Velocity => self.velocity = steps(127.0) as u8,
            Control::AttackTime => self.attack_milliseconds = steps(1000.0) as u16,
            Control::Brightness => self.brightness = steps(u16::MAX.into()) as u16,
            Control::Tempo => self.tempo = value,
        }
        self.given |= Self::bit(control).unwrap_or(0);
        true
    }

    pub fn get(&self, control: Control) -> Option<f32> {
        let value = match control {
            Control::Gain | Control::Pitch | Control::Pan | Control::Cents => self.cents,
            Control::Note => self.note.into(),
            Control::Velocity => f32::from(self.velocity) / 127.0,
            Control::AttackTime => f32::from(self.attack_milliseconds) / 1000.0,
            Control::Brightness => f32::from(self.brightness) / f32::from(u16::MAX),
            Control::Tempo => self.tempo,
        };
        (self.given & Self::bit(control)? != 0).then_some(value)
    }
}

impl Director {
    /// What an instance has been given for a control, and then each that it is a part of.
    pub(super) fn touches<'a>(
        &'a self,
        instance: &'a Instance,
        control: Control,
    ) -> impl Iterator<Item = f32> {
        self.instances
            .lineage(instance)
            .filter_map(move |instance| instance.touch.get(control))
    }

    /// Sets any control of an instance that has started.
    pub(super) fn set_control(
        &mut self,
        index: u32,
        control: Control,
        value: f32,
        frame: u64,
        over: Option<u32>,
    ) {
        let (arrival, instance) = (self.settling(frame), &mut self.instances[index]);
        instance.set(control, value, frame, over.unwrap_or(0));
        if over.is_none() || Touch::bit(control).is_some() {
            instance.arrival = arrival;
        }
        if matches!(control, Control::Note | Control::Velocity | Control::Tempo) {
            return self.retouch(index, frame);
        }
        // Music changes its rate only between blocks, so that its stems stay in step.
        if instance.voice.is_none() && self.plan.sounds[instance.sound].tempo.is_none() {
            self.review(index, frame);
        }
    }

    /// Has the notes and the scores under an instance follow its controls.
    fn retouch(&mut self, index: u32, frame: u64) {
        if self.instances[index].note().is_some() {
            self.articulate(index);
        } else if self.instances[index].has_started() {
            self.set_tempo(index, frame);
            self.with_parts(index, |director, part| director.retouch(part, frame));
        }
    }

    /// Plays one of the sounds that a sequence or a set of watchers names: where that is, or at a place of its own.
    pub(super) fn play_part(
        &mut self,
        index: u32,
        place: usize,
        controls: &ControlValues,
        frame: u64,
        point: Option<Vec3>,
    ) {
        let dice = self.new_dice();
        let Some(part) = self.make_part(index, place, dice) else {
            return;
        };
        let instance = &mut self.instances[part];
        for (control, value) in Control::ALL.into_iter().zip(controls) {
            value.inspect(|&value| instance.set(control, value, 0, 0));
        }
        instance.onset.frame = frame;
        instance.anchor = point.map_or(instance.anchor, Anchor::Point);
        self.trigger(part);
    }

    /// Whether an instance would go on until it is stopped.
    pub(super) fn lasts(&self, index: u32) -> bool {
        let instance = &self.instances[index];
        match instance.note() {
            _ if instance.is_stopping() => false,
            Some(note) => note.is_lasting(),
            None => {
                self.plan.sounds[instance.sound].plays_on()
                    || self.instances.parts(index).any(|part| self.lasts(part))
            }
        }
    }
}
