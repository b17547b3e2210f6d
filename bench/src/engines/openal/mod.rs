//! OpenAL Soft, on a loopback device. It is under the LGPL, so it is loaded at run time and never linked.
//!
//! This file chooses its modes and plays scenes; `binding` makes the calls.

#[allow(unsafe_code, reason = "OpenAL is a C library")]
mod binding;

use std::rc::Rc;

use anyhow::{Context, Result};

use self::binding::{Api, Device, Source};
use crate::contestant::{Contestant, Grade, Player, Role};
use crate::scene::{Demand, Motion, Output, Scene};

/// The variable in which `bench/run` names the library.
const LIBRARY: &str = "CLANGOR_BENCH_OPENAL";

/// A resampler's name in the library, and in the table.
type Resampler = (&'static str, &'static str);

/// Each mode takes the first of its resamplers that the library has. Their indices differ by version.
#[rustfmt::skip]
const MODES: [(Grade, Role, &[Resampler]); 4] = [
    (Grade::Linear, Role::Baseline, &[("Linear", "linear")]),
    (Grade::Cubic, Role::Baseline, &[("Cubic Spline", "cubic spline"), ("Cubic", "cubic")]),
    (Grade::Sinc, Role::Baseline, &[("11th order Sinc (fast)", "fast bsinc12"), ("11th order Sinc", "bsinc12")]),
    (Grade::Sinc, Role::Peer, &[("23rd order Sinc", "bsinc24")]),
];

/// Loads the library, and finds its resamplers.
pub fn contestants() -> Result<Vec<Contestant>> {
    let api = Rc::new(
        Api::load(LIBRARY).context("put `micromamba` on PATH, or install Debian's `libopenal1`")?,
    );
    let device = Device::open(api.clone(), 1, 0, false)?;
    let (version, offered) = (device.version()?, device.resamplers()?);
    let index_of = |name| offered.iter().position(|each| each == name);
    let contestant = |(grade, role, choices): (Grade, Role, &[Resampler])| {
        let (resampler, mode) = choices
            .iter()
            .find_map(|&(name, mode)| Some((index_of(name)?, mode)))
            .with_context(|| {
                let wanted = choices[0].0;
                format!("OpenAL Soft {version} has no resampler `{wanted}`, only {offered:?}")
            })?;
        let api = api.clone();
        Ok(Contestant {
            engine: "OpenAL Soft",
            version: version.clone(),
            mode: mode.into(),
            grade,
            role,
            note: "16-bit samples, limiter on, doppler from given velocities, deferred updates. Its HRTF is the built-in one, applied to each voice.",
            meets: &[Demand::Loops, Demand::Effects, Demand::Binaural],
            start: Box::new(move |scene| start(scene, api.clone(), resampler)),
        })
    };
    MODES.into_iter().map(contestant).collect()
}

struct Loopback {
    device: Device,
    sources: Vec<Source>,
}

fn start(scene: &Scene, api: Rc<Api>, resampler: usize) -> Result<Box<dyn Player>> {
    let (sends, is_binaural) = (
        scene.send.is_some().into(),
        scene.output == Output::Binaural,
    );
    let device = Device::open(api, scene.voices.len(), sends, is_binaural)?;
    let samples = scene.samples.iter();
    let buffers: Vec<_> = samples.map(|sample| device.buffer(&sample.pcm)).collect();
    let filter = scene.is_filtered.then(|| device.low_pass());
    let reverb = scene.send.map(|send| device.reverb(send));
    let mut sources = Vec::new();
    for voice in &scene.voices {
        let source = device.source(voice, buffers[voice.sample], scene.gain, resampler);
        if let Some(filter) = filter {
            device.filter(source, filter);
        }
        if let Some(reverb) = reverb {
            device.send(source, reverb);
        }
        device.play(source);
        sources.push(source);
    }
    device.check()?;
    Ok(Box::new(Loopback { device, sources }))
}

impl Player for Loopback {
    fn steer(&mut self, moves: &[Motion]) {
        if !moves.is_empty() {
            self.device.move_all(&self.sources, moves);
        }
    }

    fn render(&mut self, out: &mut [f32]) {
        self.device.render(out);
    }

    fn stop(&mut self) {
        for &source in &self.sources {
            self.device.stop(source);
        }
    }
}
