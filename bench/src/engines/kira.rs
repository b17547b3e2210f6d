//! Kira, with a back end that only holds its renderer.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use kira::backend::{Backend, Renderer};
use kira::effect::filter::FilterBuilder;
use kira::effect::reverb::ReverbBuilder;
use kira::listener::ListenerHandle;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::track::{
    MainTrackBuilder, SendTrackBuilder, SendTrackHandle, SpatialTrackBuilder, SpatialTrackHandle,
};
use kira::{AudioManager, AudioManagerSettings, Capacities, Decibels, Frame, Tween};

use super::{freeverb_feedback, locked_version};
use crate::contestant::{Contestant, Grade, Player, Role};
use crate::sample::{SAMPLE_RATE, Sample};
use crate::scene::{
    BLOCK, BLOCK_SECONDS, CHANNELS, CUTOFF, Demand, FAR, Motion, NEAR, RATE, Scene,
};

/// Kira's filter has a damping of 2 - 1.9 × resonance, and Butterworth's is √2.
const BUTTERWORTH: f64 = (2.0 - std::f64::consts::SQRT_2) / 1.9;

/// Kira has one resampler.
pub fn contestant() -> Contestant {
    Contestant {
        engine: "Kira",
        version: locked_version("kira"),
        mode: "cubic".into(),
        grade: Grade::Cubic,
        role: Role::Peer,
        note: "the same samples as stereo floats, its only format. It has no limiter and no doppler.",
        meets: &[Demand::Loops, Demand::Effects],
        start: Box::new(start),
    }
}

struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

struct Mix {
    manager: AudioManager<Offline>,
    tracks: Vec<SpatialTrackHandle>,
    playing: Vec<StaticSoundHandle>,
    /// Dropping it would silence the tracks.
    _listener: ListenerHandle,
    /// Dropping it would remove the reverb.
    _reverb: Option<SendTrackHandle>,
}

fn start(scene: &Scene) -> Result<Box<dyn Player>> {
    let mut manager = AudioManager::new(AudioManagerSettings {
        capacities: Capacities {
            sub_track_capacity: scene.voices.len(),
            ..Capacities::default()
        },
        // Any volume but 0 dB costs Kira a power for each frame, so it is set once, not on each voice.
        main_track_builder: MainTrackBuilder::new().volume(decibels(scene.gain)),
        internal_buffer_size: BLOCK,
        backend_settings: (),
    })?;
    let listener = manager.add_listener(
        vector([0.0; 3]),
        mint::Quaternion::from([0.0, 0.0, 0.0, 1.0]),
    )?;
    let sounds: Vec<_> = scene.samples.iter().map(looping).collect();
    let reverb = scene.send.map(|_| manager.add_send_track(reverb()));
    let reverb = reverb.transpose()?;
    let (mut tracks, mut playing) = (Vec::new(), Vec::new());
    for voice in &scene.voices {
        let builder = SpatialTrackBuilder::new().distances((NEAR, FAR));
        let mut builder = builder.sound_capacity(1).sub_track_capacity(1);
        if scene.is_filtered {
            let filter = FilterBuilder::new().cutoff(f64::from(CUTOFF));
            builder = builder.with_effect(filter.resonance(BUTTERWORTH));
        }
        if let Some((reverb, send)) = reverb.as_ref().zip(scene.send) {
            builder = builder.with_send(reverb, decibels(send));
        }
        let mut track =
            manager.add_spatial_sub_track(&listener, vector(voice.position), builder)?;
        playing.push(track.play(sounds[voice.sample].playback_rate(f64::from(voice.pitch)))?);
        tracks.push(track);
    }
    Ok(Box::new(Mix {
        manager,
        tracks,
        playing,
        _listener: listener,
        _reverb: reverb,
    }))
}

fn decibels(gain: f32) -> Decibels {
    Decibels(20.0 * gain.log10())
}

fn reverb() -> SendTrackBuilder {
    let reverb = ReverbBuilder::new()
        .feedback(freeverb_feedback())
        .mix(kira::Mix::WET);
    SendTrackBuilder::new().with_effect(reverb)
}

fn looping(sample: &Sample) -> StaticSoundData {
    StaticSoundData {
        sample_rate: SAMPLE_RATE,
        frames: sample.floats().into_iter().map(Frame::from_mono).collect(),
        settings: StaticSoundSettings::new().loop_region(..),
        slice: None,
    }
}

fn vector(parts: [f32; 3]) -> mint::Vector3<f32> {
    parts.into()
}

impl Player for Mix {
    fn steer(&mut self, moves: &[Motion]) {
        let glide = Tween {
            duration: Duration::from_secs_f64(BLOCK_SECONDS),
            ..Tween::default()
        };
        for (track, motion) in self.tracks.iter_mut().zip(moves) {
            track.set_position(vector(motion.position), glide);
        }
    }

    fn render(&mut self, out: &mut [f32]) {
        let renderer = self.manager.backend_mut().0.as_mut();
        let renderer = renderer.expect("the manager starts its back end");
        renderer.on_start_processing();
        renderer.process(out, CHANNELS as u16);
    }

    fn stop(&mut self) {
        for sound in &mut self.playing {
            sound.stop(Tween::default());
        }
    }
}
