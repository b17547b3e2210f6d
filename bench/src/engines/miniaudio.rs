//! miniaudio's engine, with no device. `bench/run` builds `miniaudio.c`, which makes the calls.

use std::ffi::c_char;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::library::{Handle, api, copy_text};
use crate::contestant::{Contestant, Grade, Player, Role};
use crate::sample::{SAMPLE_RATE, Sample};
use crate::scene::{BLOCK, CHANNELS, Demand, FAR, Motion, NEAR, RATE, Scene};

/// The variable in which `bench/run` names the library.
const LIBRARY: &str = "CLANGOR_BENCH_MINIAUDIO";

api! {
    mix_version: extern "C" fn() -> *const c_char,
    mix_open: extern "C" fn(usize, u32, u32) -> Handle,
    mix_play: unsafe extern "C" fn(Handle, *const f32, usize, u32, f32, f32, &[f32; 3], f32, f32) -> i32,
    mix_move: unsafe extern "C" fn(Handle, *const Motion, usize),
    mix_render: unsafe extern "C" fn(Handle, *mut f32, usize),
    mix_stop: unsafe extern "C" fn(Handle),
    mix_close: unsafe extern "C" fn(Handle),
}

/// Its engine has one resampler.
pub fn contestant() -> Result<Contestant> {
    let api = Rc::new(Api::load(LIBRARY).context("building it takes `pip` and a C compiler")?);
    Ok(Contestant {
        engine: "miniaudio",
        // SAFETY: the string is static.
        version: unsafe { copy_text((api.mix_version)()) }?,
        mode: "linear".into(),
        grade: Grade::Linear,
        role: Role::Peer,
        note: "float samples, doppler from given velocities, compiled for this processor. It has no limiter, reverb or HRTF.",
        meets: &[Demand::Loops],
        start: Box::new(move |scene| start(scene, api.clone())),
    })
}

struct Mix {
    api: Rc<Api>,
    handle: Handle,
    /// The engine reads these in place.
    samples: Vec<Vec<f32>>,
}

fn start(scene: &Scene, api: Rc<Api>) -> Result<Box<dyn Player>> {
    let handle = (api.mix_open)(scene.voices.len(), RATE, BLOCK as u32);
    ensure!(!handle.is_null(), "miniaudio could not make an engine");
    let samples = scene.samples.iter().map(Sample::floats).collect();
    let mix = Mix {
        api,
        handle,
        samples,
    };
    for voice in &scene.voices {
        let frames = &mix.samples[voice.sample];
        // SAFETY: the engine was opened with room for every voice, and is closed before its samples go.
        let code = unsafe {
            (mix.api.mix_play)(
                handle,
                frames.as_ptr(),
                frames.len(),
                SAMPLE_RATE,
                voice.pitch,
                scene.gain,
                &voice.position,
                NEAR,
                FAR,
            )
        };
        ensure!(code == 0, "miniaudio reported error {code}");
    }
    Ok(Box::new(mix))
}

impl Player for Mix {
    fn steer(&mut self, moves: &[Motion]) {
        // SAFETY: the engine is open, and `Motion` is laid out as in C.
        unsafe { (self.api.mix_move)(self.handle, moves.as_ptr(), moves.len()) };
    }

    fn render(&mut self, out: &mut [f32]) {
        // SAFETY: the engine is open and in stereo, and `out` holds that many frames.
        unsafe { (self.api.mix_render)(self.handle, out.as_mut_ptr(), out.len() / CHANNELS) };
    }

    fn stop(&mut self) {
        // SAFETY: the engine is open.
        unsafe { (self.api.mix_stop)(self.handle) };
    }
}

impl Drop for Mix {
    fn drop(&mut self) {
        // SAFETY: the engine is this value's own, and is not used again.
        unsafe { (self.api.mix_close)(self.handle) };
    }
}
