use clangor_formats::midi::Message;
use clangor_script::Control;

use super::{Engine, Timed};
use crate::Target;
use crate::channel::Act;

/// Playing patches, sequences and synthesizers. Each call reaches those that are parts of its target too.
impl Engine {
    /// Changes the [note](crate::Play::note) of patches. One that is sounding keeps its zones, and changes pitch.
    pub fn set_note(&mut self, target: impl Into<Target>, key: u8) {
        self.at_once().set_note(target, key);
    }

    /// Changes the [velocity](crate::Play::note_velocity) of patches.
    pub fn set_note_velocity(&mut self, target: impl Into<Target>, velocity: f32) {
        self.at_once().set_note_velocity(target, velocity);
    }

    /// Changes the [attack time](crate::Play::attack_time) of the notes that have yet to start.
    pub fn set_attack_time(&mut self, target: impl Into<Target>, seconds: f64) {
        self.at_once().set_attack_time(target, seconds);
    }

    /// Changes the [brightness](crate::Play::brightness) of any sounds.
    pub fn set_brightness(&mut self, target: impl Into<Target>, brightness: f32) {
        self.at_once().set_brightness(target, brightness);
    }

    /// Changes the [tempo](crate::Play::tempo) of sequences and songs, and not their pitch.
    pub fn set_tempo(&mut self, target: impl Into<Target>, beats_per_minute: f32) {
        self.at_once().set_tempo(target, beats_per_minute);
    }

    /// Sends one whole MIDI message to each `Midi` that is playing. One with `Synthesizer("ps2")` also takes that
    /// console's `0xF9` and `0xFD` messages.
    ///
    /// ```
    /// # fn example(audio: &mut clangor::Engine) {
    /// let piano = audio.play("piano");
    /// audio.midi(piano, &[0x90, 60, 100]);
    /// let later = audio.time() + 0.5;
    /// audio.at(later).midi(piano, &[0x80, 60, 0]);
    /// # }
    /// ```
    pub fn midi(&mut self, target: impl Into<Target>, message: &[u8]) {
        self.at_once().midi(target, message);
    }
}

/// Notes and tempo fall on their exact frames. None of these takes any time, whatever [`over`](Self::over) says.
impl Timed<'_> {
    /// See [`Engine::set_note`].
    pub fn set_note(self, target: impl Into<Target>, key: u8) {
        self.control("set_note", target.into(), Control::Note, key.into());
    }

    /// See [`Engine::set_note_velocity`].
    pub fn set_note_velocity(self, target: impl Into<Target>, velocity: f32) {
        self.control(
            "set_note_velocity",
            target.into(),
            Control::Velocity,
            velocity,
        );
    }

    /// See [`Engine::set_attack_time`].
    pub fn set_attack_time(self, target: impl Into<Target>, seconds: f64) {
        self.control(
            "set_attack_time",
            target.into(),
            Control::AttackTime,
            seconds as f32,
        );
    }

    /// See [`Engine::set_brightness`].
    pub fn set_brightness(self, target: impl Into<Target>, brightness: f32) {
        self.control(
            "set_brightness",
            target.into(),
            Control::Brightness,
            brightness,
        );
    }

    /// See [`Engine::set_tempo`].
    pub fn set_tempo(self, target: impl Into<Target>, beats_per_minute: f32) {
        self.control("set_tempo", target.into(), Control::Tempo, beats_per_minute);
    }

    /// See [`Engine::midi`].
    pub fn midi(self, target: impl Into<Target>, message: &[u8]) {
        match Message::parse(message) {
            Ok(Some(message)) => self.act("midi", target.into(), Act::Midi(message)),
            Ok(None) => {}
            Err(cause) => self.engine.ignore("midi", cause),
        }
    }
}
