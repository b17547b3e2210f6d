//! What an instance keeps for one zone of a note.

use crate::instrument::console::OwnControls;

pub(super) const NEVER: u32 = u32::MAX;

/// One zone of one note. Its ages are in frames, and stop counting after a day.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(crate) struct Note {
    /// It comes first so that its spare values can tell an instance's materials apart, which saves 8 bytes.
    hold: Hold,
    pub channel: u8,
    pub key: u8,
    pub velocity: u8,
    /// On a console's port, what tells it from other notes of its key, and the controls that it alone has.
    pub tag: u8,
    pub own: OwnControls,
    /// What a patch's zone adds to its sound's `ReverbGain`, in 255ths.
    pub(super) reverb: u8,
    pub pitch: f32,
    /// The square root of its level, with 1 as the highest value. It serves only for ranking.
    level: u16,
    pub(super) released: u32,
    pub(super) lifetime: u32,
}

/// What keeps a note from its release.
#[derive(Clone, Copy, Default, PartialEq)]
enum Hold {
    /// It is a patch's, and has no zone that sounds for as long as it is held.
    #[default]
    Passing,
    Key,
    KeyAndSostenuto,
    Sostenuto,
    /// Only the sustain pedal can.
    Lifted,
}

impl Note {
    /// A synthesizer's note. Like music, it may come into range later.
    pub fn on(channel: u8, key: u8, velocity: u8) -> Self {
        Self {
            channel,
            key,
            velocity,
            hold: Hold::Key,
            ..Self::default()
        }
    }

    pub fn is_lasting(&self) -> bool {
        self.hold != Hold::Passing
    }

    /// Whether its key is up.
    pub fn is_lifted(&self) -> bool {
        matches!(self.hold, Hold::Sostenuto | Hold::Lifted)
    }

    /// Whether the sostenuto pedal has caught it.
    pub fn is_caught(&self) -> bool {
        matches!(self.hold, Hold::Sostenuto | Hold::KeyAndSostenuto)
    }

    pub fn set_hold(&mut self, is_lifted: bool, is_caught: bool) {
        self.hold = match (is_lifted, is_caught) {
            (false, false) => Hold::Key,
            (false, true) => Hold::KeyAndSostenuto,
            (true, true) => Hold::Sostenuto,
            (true, false) => Hold::Lifted,
        };
    }

    pub fn is_released(&self) -> bool {
        self.released != NEVER
    }

    /// The age at which it was released, which is infinite while it is held.
    pub fn release_age(&self) -> f64 {
        if self.is_released() {
            self.released.into()
        } else {
            f64::INFINITY
        }
    }

    /// The age at which its envelope has died away, if it ever does.
    pub fn lifetime(&self) -> Option<u64> {
        (self.lifetime != NEVER).then_some(self.lifetime.into())
    }

    pub fn set_level(&mut self, level: f32) {
        self.level = (level.sqrt() * f32::from(u16::MAX)).ceil() as u16;
    }

    pub fn reverb_gain(&self) -> f32 {
        f32::from(self.reverb) / 255.0
    }

    /// Roughly how loud it is at an age, so that a note which is dying away gives up its voice first.
    pub fn loudness(&self, age: u64) -> f32 {
        let start = if self.is_released() { self.released } else { 0 };
        let left = self.lifetime().map_or(1.0, |end| {
            end.saturating_sub(age) as f32 / (end as f32 - start as f32).max(1.0)
        });
        let square = left.min(1.0) * left.min(1.0);
        let root = f32::from(self.level) / f32::from(u16::MAX);
        root * root * square * square * if self.is_released() { 0.5 } else { 1.0 }
    }
}
