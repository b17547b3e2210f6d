//! The calls into OpenAL Soft.
//!
//! Functions that take only numbers are declared safe: OpenAL answers a bad name or value, or the lack
//! of a context, with an error code. The calls for filters and reverb are in `effects`.

mod effects;

use std::ffi::{c_char, c_void};
use std::ptr;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use crate::engines::library::{Handle, api, copy_text};
use crate::sample::{Pcm, SAMPLE_RATE};
use crate::scene::{CHANNELS, FAR, Motion, NEAR, RATE, Voice};

const ALC_FREQUENCY: i32 = 0x1007;
const ALC_MONO_SOURCES: i32 = 0x1010;
const ALC_FLOAT_SOFT: i32 = 0x1406;
const ALC_STEREO_SOFT: i32 = 0x1501;
const ALC_FORMAT_CHANNELS_SOFT: i32 = 0x1990;
const ALC_FORMAT_TYPE_SOFT: i32 = 0x1991;
const ALC_HRTF_SOFT: i32 = 0x1992;
const ALC_OUTPUT_LIMITER_SOFT: i32 = 0x199A;
const ALC_OUTPUT_MODE_SOFT: i32 = 0x19AC;
const ALC_STEREO_BASIC_SOFT: i32 = 0x19AE;
const ALC_STEREO_HRTF_SOFT: i32 = 0x19B2;
const ALC_MAX_AUXILIARY_SENDS: i32 = 0x20003;
const AL_PITCH: i32 = 0x1003;
const AL_POSITION: i32 = 0x1004;
const AL_VELOCITY: i32 = 0x1006;
const AL_LOOPING: i32 = 0x1007;
const AL_BUFFER: i32 = 0x1009;
const AL_GAIN: i32 = 0x100A;
const AL_REFERENCE_DISTANCE: i32 = 0x1020;
const AL_MAX_DISTANCE: i32 = 0x1023;
const AL_FORMAT_MONO16: i32 = 0x1101;
const AL_NUM_RESAMPLERS_SOFT: i32 = 0x1210;
const AL_SOURCE_RESAMPLER_SOFT: i32 = 0x1212;
const AL_RESAMPLER_NAME_SOFT: i32 = 0x1213;
const AL_VERSION: i32 = 0xB002;
const AL_LINEAR_DISTANCE_CLAMPED: i32 = 0xD004;
const AL_FORMAT_MONO_FLOAT32: i32 = 0x10010;

api! {
    alcLoopbackOpenDeviceSOFT: unsafe extern "C" fn(*const c_char) -> Handle,
    alcCloseDevice: unsafe extern "C" fn(Handle) -> c_char,
    alcCreateContext: unsafe extern "C" fn(Handle, *const i32) -> Handle,
    alcDestroyContext: unsafe extern "C" fn(Handle),
    alcSetThreadContext: unsafe extern "C" fn(Handle) -> c_char,
    alcGetIntegerv: unsafe extern "C" fn(Handle, i32, i32, *mut i32),
    alcRenderSamplesSOFT: unsafe extern "C" fn(Handle, *mut c_void, i32),
    alGenBuffers: unsafe extern "C" fn(i32, *mut u32),
    alGenSources: unsafe extern "C" fn(i32, *mut u32),
    alBufferData: unsafe extern "C" fn(u32, i32, *const c_void, i32, i32),
    alGetError: extern "C" fn() -> i32,
    alGetInteger: extern "C" fn(i32) -> i32,
    alGetString: extern "C" fn(i32) -> *const c_char,
    alGetStringiSOFT: extern "C" fn(i32, i32) -> *const c_char,
    alDistanceModel: extern "C" fn(i32),
    alSourcei: extern "C" fn(u32, i32, i32),
    alSourcef: extern "C" fn(u32, i32, f32),
    alSource3f: extern "C" fn(u32, i32, f32, f32, f32),
    alSource3i: extern "C" fn(u32, i32, i32, i32, i32),
    alSourcePlay: extern "C" fn(u32),
    alSourceStop: extern "C" fn(u32),
    alGenFilters: unsafe extern "C" fn(i32, *mut u32),
    alFilteri: extern "C" fn(u32, i32, i32),
    alFilterf: extern "C" fn(u32, i32, f32),
    alGenEffects: unsafe extern "C" fn(i32, *mut u32),
    alEffecti: extern "C" fn(u32, i32, i32),
    alEffectf: extern "C" fn(u32, i32, f32),
    alGenAuxiliaryEffectSlots: unsafe extern "C" fn(i32, *mut u32),
    alAuxiliaryEffectSloti: extern "C" fn(u32, i32, i32),
    alDeferUpdatesSOFT: extern "C" fn(),
    alProcessUpdatesSOFT: extern "C" fn(),
}

/// A sample that a device holds.
#[derive(Clone, Copy)]
pub struct Buffer(u32);

/// A voice that a device plays.
#[derive(Clone, Copy)]
pub struct Source(u32);

/// A loopback device, with a context that is this thread's current one. Use one at a time.
pub struct Device {
    api: Rc<Api>,
    device: Handle,
    context: Handle,
}

impl Device {
    /// Opens a device with room for `sources` of `sends` each, and checks that it has the settings that
    /// bear on speed.
    pub fn open(api: Rc<Api>, sources: usize, sends: i32, has_hrtf: bool) -> Result<Self> {
        let mode = if has_hrtf {
            ALC_STEREO_HRTF_SOFT
        } else {
            ALC_STEREO_BASIC_SOFT
        };
        let checked = [
            [ALC_FREQUENCY, RATE as i32],
            [ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT],
            [ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT],
            [ALC_HRTF_SOFT, has_hrtf.into()],
            [ALC_MAX_AUXILIARY_SENDS, sends],
            // Clangor's default profile has its limiter on.
            [ALC_OUTPUT_LIMITER_SOFT, 1],
        ];
        let others = [
            // There may be more sources than were asked for, and old versions have no output modes.
            [ALC_MONO_SOURCES, sources as i32],
            [ALC_OUTPUT_MODE_SOFT, mode],
            [0, 0],
        ];
        let attributes = [checked.as_flattened(), others.as_flattened()].concat();

        // SAFETY: a null name asks for the default loopback device.
        let device = unsafe { (api.alcLoopbackOpenDeviceSOFT)(ptr::null()) };
        ensure!(!device.is_null(), "OpenAL Soft has no loopback device");
        // SAFETY: the device is open, and the list ends with 0.
        let context = unsafe { (api.alcCreateContext)(device, attributes.as_ptr()) };
        let this = Self {
            api,
            device,
            context,
        };
        ensure!(!context.is_null(), "OpenAL Soft could not make a context");
        // SAFETY: the context is live. A thread's own context spares each call a global lock.
        unsafe { (this.api.alcSetThreadContext)(context) };
        for [key, wanted] in checked {
            let mut value = -1;
            // SAFETY: the device is open, and there is room for the one value asked for.
            unsafe { (this.api.alcGetIntegerv)(device, key, 1, &mut value) };
            ensure!(
                value == wanted,
                "OpenAL Soft's attribute {key:#x} is {value}, not {wanted}: check its configuration files"
            );
        }
        (this.api.alDistanceModel)(AL_LINEAR_DISTANCE_CLAMPED);
        Ok(this)
    }

    /// Fails if any call has failed since the last check.
    pub fn check(&self) -> Result<()> {
        let code = (self.api.alGetError)();
        ensure!(code == 0, "OpenAL Soft reported error {code:#x}");
        Ok(())
    }

    /// The library's version, such as `1.25.2`.
    pub fn version(&self) -> Result<String> {
        // SAFETY: OpenAL's strings are null or static.
        let text = unsafe { copy_text((self.api.alGetString)(AL_VERSION)) }?;
        let (_, version) = text
            .split_once("ALSOFT ")
            .with_context(|| format!("`{text}` is not a version of OpenAL Soft"))?;
        Ok(version.into())
    }

    /// The names of the resamplers, by index.
    pub fn resamplers(&self) -> Result<Vec<String>> {
        let name = |index| {
            // SAFETY: OpenAL's strings are null or static.
            unsafe { copy_text((self.api.alGetStringiSOFT)(AL_RESAMPLER_NAME_SOFT, index)) }
        };
        let count = (self.api.alGetInteger)(AL_NUM_RESAMPLERS_SOFT);
        (0..count).map(name).collect()
    }

    /// Copies a sample into the device.
    pub fn buffer(&self, pcm: &Pcm) -> Buffer {
        let (format, data, bytes) = match pcm {
            Pcm::I16(it) => (AL_FORMAT_MONO16, it.as_ptr().cast(), size_of_val(&it[..])),
            Pcm::F32(it) => (
                AL_FORMAT_MONO_FLOAT32,
                it.as_ptr().cast(),
                size_of_val(&it[..]),
            ),
        };
        let mut name = 0;
        // SAFETY: there is room for one name, and `data` has `bytes` bytes, which OpenAL copies.
        unsafe {
            (self.api.alGenBuffers)(1, &mut name);
            (self.api.alBufferData)(name, format, data, bytes as i32, SAMPLE_RATE as i32);
        }
        Buffer(name)
    }

    /// Makes a looping voice, which is yet to start.
    pub fn source(&self, voice: &Voice, buffer: Buffer, gain: f32, resampler: usize) -> Source {
        let (api, mut name) = (&self.api, 0);
        // SAFETY: there is room for one name.
        unsafe { (api.alGenSources)(1, &mut name) };
        (api.alSourcei)(name, AL_BUFFER, buffer.0 as i32);
        (api.alSourcei)(name, AL_LOOPING, 1);
        (api.alSourcei)(name, AL_SOURCE_RESAMPLER_SOFT, resampler as i32);
        (api.alSourcef)(name, AL_PITCH, voice.pitch);
        (api.alSourcef)(name, AL_GAIN, gain);
        (api.alSourcef)(name, AL_REFERENCE_DISTANCE, NEAR);
        (api.alSourcef)(name, AL_MAX_DISTANCE, FAR);
        self.set_vector(Source(name), AL_POSITION, voice.position);
        Source(name)
    }

    /// Starts a voice.
    pub fn play(&self, source: Source) {
        (self.api.alSourcePlay)(source.0);
    }

    /// Ends a voice.
    pub fn stop(&self, source: Source) {
        (self.api.alSourceStop)(source.0);
    }

    /// Gives each source its position and velocity, in one deferred batch.
    pub fn move_all(&self, sources: &[Source], moves: &[Motion]) {
        (self.api.alDeferUpdatesSOFT)();
        for (&source, motion) in sources.iter().zip(moves) {
            self.set_vector(source, AL_POSITION, motion.position);
            self.set_vector(source, AL_VELOCITY, motion.velocity);
        }
        (self.api.alProcessUpdatesSOFT)();
    }

    fn set_vector(&self, source: Source, property: i32, [x, y, z]: [f32; 3]) {
        (self.api.alSource3f)(source.0, property, x, y, z);
    }

    /// Mixes the next block.
    pub fn render(&self, out: &mut [f32]) {
        let (frames, out) = (out.len() / CHANNELS, out.as_mut_ptr().cast());
        // SAFETY: the device is open and was checked to give stereo floats, of which `out` holds `frames`.
        unsafe { (self.api.alcRenderSamplesSOFT)(self.device, out, frames as i32) };
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: both handles are this value's own, and are not used again. All that they hold goes with them.
        unsafe {
            (self.api.alcSetThreadContext)(ptr::null_mut());
            if !self.context.is_null() {
                (self.api.alcDestroyContext)(self.context);
            }
            (self.api.alcCloseDevice)(self.device);
        }
    }
}
