//! FluidSynth, with no audio driver. It is under the LGPL, so it is loaded at run time and never linked.

use std::ffi::{CStr, CString, c_char};
use std::ptr;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::library::{Handle, api, copy_text};
use crate::contestant::{Contestant, Grade, Player, Role};
use crate::scene::{CHANNELS, Demand, Motion, RATE, Scene};

/// The variable in which `bench/run` names the library.
const LIBRARY: &str = "CLANGOR_BENCH_FLUIDSYNTH";
const FAILED: i32 = -1;
const EVERY_CHANNEL: i32 = -1;
/// The effects, and the lock that one thread has no need of.
const SWITCHED_OFF: [&CStr; 4] = [
    c"synth.reverb.active",
    c"synth.chorus.active",
    c"synth.threadsafe-api",
    c"synth.lock-memory",
];

api! {
    fluid_version_str: extern "C" fn() -> *const c_char,
    fluid_audio_driver_register: unsafe extern "C" fn(*const *const c_char) -> i32,
    new_fluid_settings: extern "C" fn() -> Handle,
    delete_fluid_settings: unsafe extern "C" fn(Handle),
    fluid_settings_setint: unsafe extern "C" fn(Handle, *const c_char, i32) -> i32,
    fluid_settings_setnum: unsafe extern "C" fn(Handle, *const c_char, f64) -> i32,
    new_fluid_synth: unsafe extern "C" fn(Handle) -> Handle,
    delete_fluid_synth: unsafe extern "C" fn(Handle),
    fluid_synth_sfload: unsafe extern "C" fn(Handle, *const c_char, i32) -> i32,
    fluid_synth_program_change: unsafe extern "C" fn(Handle, i32, i32) -> i32,
    fluid_synth_pitch_bend: unsafe extern "C" fn(Handle, i32, i32) -> i32,
    fluid_synth_noteon: unsafe extern "C" fn(Handle, i32, i32, i32) -> i32,
    fluid_synth_all_sounds_off: unsafe extern "C" fn(Handle, i32) -> i32,
    fluid_synth_get_active_voice_count: unsafe extern "C" fn(Handle) -> i32,
    fluid_synth_write_float: unsafe extern "C" fn(Handle, i32, *mut f32, i32, i32, *mut f32, i32, i32) -> i32,
}

/// Its default interpolation goes through four frames.
pub fn contestant() -> Result<Contestant> {
    let advice = "put `micromamba` on PATH, or install Debian's `libfluidsynth3`";
    let api = Rc::new(Api::load(LIBRARY).context(advice)?);
    // SAFETY: the list ends with null. It is empty, so that no audio driver is set up.
    unsafe { (api.fluid_audio_driver_register)([ptr::null()].as_ptr()) };
    Ok(Contestant {
        engine: "FluidSynth",
        // SAFETY: the string is static.
        version: unsafe { copy_text((api.fluid_version_str)()) }?,
        mode: "4th order".into(),
        grade: Grade::Cubic,
        role: Role::Baseline,
        note: "its default interpolation, with no lock and no limiter. Reverb and chorus are off, as in Clangor.",
        meets: &[Demand::Notes],
        start: Box::new(move |scene| start(scene, api.clone())),
    })
}

struct Synthesizer {
    api: Rc<Api>,
    settings: Handle,
    handle: Handle,
}

fn start(scene: &Scene, api: Rc<Api>) -> Result<Box<dyn Player>> {
    let chord = scene.chord.as_ref().context("it plays only notes")?;
    let synthesizer = Synthesizer::open(api, scene.gain)?;
    let path = CString::new(chord.sound_font.as_os_str().as_encoded_bytes())?;
    // SAFETY: the synthesizer is live, and the path is a C string.
    let font =
        unsafe { (synthesizer.api.fluid_synth_sfload)(synthesizer.handle, path.as_ptr(), 1) };
    ensure!(font != FAILED, "FluidSynth cannot load {path:?}");
    for message in &chord.messages {
        synthesizer.send(message)?;
    }
    Ok(Box::new(synthesizer))
}

impl Synthesizer {
    fn open(api: Rc<Api>, gain: f32) -> Result<Self> {
        let settings = (api.new_fluid_settings)();
        ensure!(!settings.is_null(), "FluidSynth could not make settings");
        let mut this = Self {
            api,
            settings,
            handle: ptr::null_mut(),
        };
        for name in SWITCHED_OFF {
            // SAFETY: the settings are live, and the name is a C string.
            let code = unsafe { (this.api.fluid_settings_setint)(settings, name.as_ptr(), 0) };
            ensure!(code != FAILED, "FluidSynth refused {name:?}");
        }
        for (name, value) in [
            (c"synth.sample-rate", RATE.into()),
            (c"synth.gain", gain.into()),
        ] {
            // SAFETY: as above.
            let code = unsafe { (this.api.fluid_settings_setnum)(settings, name.as_ptr(), value) };
            ensure!(code != FAILED, "FluidSynth refused {name:?}");
        }
        // SAFETY: the settings are live, and outlive the synthesizer.
        this.handle = unsafe { (this.api.new_fluid_synth)(settings) };
        ensure!(
            !this.handle.is_null(),
            "FluidSynth could not make a synthesizer"
        );
        Ok(this)
    }

    fn send(&self, message: &[u8]) -> Result<()> {
        let (api, handle) = (&self.api, self.handle);
        let bytes: Vec<i32> = message.iter().copied().map(i32::from).collect();
        let channel = bytes[0] & 0xF;
        // SAFETY: the synthesizer is live, and checks the numbers.
        let code = unsafe {
            match (bytes[0] >> 4, &bytes[1..]) {
                (0x9, &[key, velocity]) => (api.fluid_synth_noteon)(handle, channel, key, velocity),
                (0xC, &[program]) => (api.fluid_synth_program_change)(handle, channel, program),
                (0xE, &[low, high]) => {
                    (api.fluid_synth_pitch_bend)(handle, channel, high << 7 | low)
                }
                _ => bail!("the binding has no call for the message {message:02x?}"),
            }
        };
        ensure!(
            code != FAILED,
            "FluidSynth refused the message {message:02x?}"
        );
        Ok(())
    }
}

impl Player for Synthesizer {
    fn steer(&mut self, _: &[Motion]) {}

    fn render(&mut self, out: &mut [f32]) {
        let (frames, stride) = ((out.len() / CHANNELS) as i32, CHANNELS as i32);
        let out = out.as_mut_ptr();
        // SAFETY: the synthesizer is live, and `out` holds that many frames of both sides.
        unsafe {
            (self.api.fluid_synth_write_float)(self.handle, frames, out, 0, stride, out, 1, stride)
        };
    }

    fn voices(&self) -> Option<usize> {
        // SAFETY: the synthesizer is live.
        Some(unsafe { (self.api.fluid_synth_get_active_voice_count)(self.handle) } as usize)
    }

    fn stop(&mut self) {
        // SAFETY: the synthesizer is live.
        unsafe { (self.api.fluid_synth_all_sounds_off)(self.handle, EVERY_CHANNEL) };
    }
}

impl Drop for Synthesizer {
    fn drop(&mut self) {
        // SAFETY: both are this value's own, and are not used again. FluidSynth ignores a null one.
        unsafe {
            (self.api.delete_fluid_synth)(self.handle);
            (self.api.delete_fluid_settings)(self.settings);
        }
    }
}
