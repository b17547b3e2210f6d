use super::{Engine, Timed};
use crate::{Boundary, EmitterId, Feeder, InstanceId, Name, Play, Target};

/// Playing sounds and acting on them. Each call acts from the start of the next block, and glides or
/// fades just enough not to click. [`at`](Self::at) and [`over`](Self::over) choose another time or length.
impl Engine {
    /// Plays a sound, given its name or a [`Play`]. An [event](Self::next_event) tells the outcome.
    pub fn play<'a>(&mut self, sound: impl Into<Play<'a>>) -> InstanceId {
        self.at_once().play(sound)
    }

    /// Plays a sound at a fixed place.
    pub fn play_at<'a>(
        &mut self,
        position: impl Into<[f32; 3]>,
        sound: impl Into<Play<'a>>,
    ) -> InstanceId {
        self.play(sound.into().at(position))
    }

    /// Plays a sound that follows an emitter.
    pub fn play_on<'a>(&mut self, emitter: EmitterId, sound: impl Into<Play<'a>>) -> InstanceId {
        self.play(sound.into().on(emitter))
    }

    /// Plays audio that the game supplies as it goes, with the properties of a sound, whose own samples
    /// are not used. It starts when the [`Feeder`] has been given enough.
    ///
    /// There may be 1 to 8 channels, in the order of WAV files.
    pub fn play_pushed<'a>(
        &mut self,
        sound: impl Into<Play<'a>>,
        rate: u32,
        channels: usize,
    ) -> (InstanceId, Feeder) {
        self.at_once().play_pushed(sound, rate, channels)
    }

    /// Ends sounds, after their `FadeOutTime`.
    ///
    /// A `Music` that is stopped by its handle or its name first plays for its `MinPlaybackTime`, unless the
    /// call has a [length](Self::over) of its own.
    pub fn stop(&mut self, target: impl Into<Target>) {
        self.at_once().stop(target);
    }

    /// Holds sounds where they are.
    pub fn pause(&mut self, target: impl Into<Target>) {
        self.at_once().pause(target);
    }

    /// Lets paused sounds go on.
    pub fn resume(&mut self, target: impl Into<Target>) {
        self.at_once().resume(target);
    }

    /// Jumps to a time in the sample. Past its end, a loop wraps round and a one-shot finishes.
    pub fn seek(&mut self, target: impl Into<Target>, seconds: f64) {
        self.at_once().seek(target, seconds);
    }

    /// Goes on to a playlist's next track, or to the sound that is queued [after](Play::after) one.
    pub fn skip(&mut self, target: impl Into<Target>) {
        self.at_once().skip(target);
    }

    /// Switches a track of a playlist on or off. One that is playing plays to its end.
    pub fn switch_track<'a>(
        &mut self,
        playlist: impl Into<Name<'a>>,
        track: impl Into<Name<'a>>,
        is_on: bool,
    ) {
        self.at_once().switch_track(playlist, track, is_on);
    }

    /// Changes the [gain](Play::gain) that sounds were played with.
    pub fn set_gain(&mut self, target: impl Into<Target>, gain: f32) {
        self.at_once().set_gain(target, gain);
    }

    /// Changes the [pitch](Play::pitch) that sounds were played with.
    pub fn set_pitch(&mut self, target: impl Into<Target>, ratio: f32) {
        self.at_once().set_pitch(target, ratio);
    }

    /// Changes the [pan](Play::pan) that sounds were played with.
    pub fn set_pan(&mut self, target: impl Into<Target>, pan: f32) {
        self.at_once().set_pan(target, pan);
    }

    /// Says whether the game's window has the focus. Without it, a profile with `Background(0)` refuses new sounds.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.at_once().set_focus(has_focus);
    }

    /// Makes the next call act at a [time](Self::time), in seconds. Starts, stops, pauses and seeks fall
    /// on the exact frame. If the time has passed, the call acts as soon as it can.
    pub fn at(&mut self, time: f64) -> Timed<'_> {
        self.at_once().at(time)
    }

    /// Makes the next call wait for the music's next beat, bar or marker, and act on that exact frame.
    /// The music is the sound with a `Tempo` that started last. If there is none, the call does not wait.
    ///
    /// A stream that is not ready in time waits for the one after.
    pub fn at_next(&mut self, boundary: Boundary) -> Timed<'_> {
        self.at_once().at_next(boundary)
    }

    /// Makes the next call take this long: a play or resume fades in, a stop or pause fades out, a skip
    /// crossfades, and a value glides in a straight line.
    pub fn over(&mut self, seconds: f64) -> Timed<'_> {
        self.at_once().over(seconds)
    }

    pub(super) fn at_once(&mut self) -> Timed<'_> {
        Timed::new(self)
    }
}
