//! Settings

use clangor::{Axes, Interpolation, Settings};

use crate::boundary::*;
use crate::own_law::{clangor_law, clangor_layout};
use crate::results::*;

enumeration! {
    /// How samples are read at rates other than their own.
    pub enum clangor_interpolation: Option<Interpolation> {
        /// As the profile says.
        CLANGOR_INTERPOLATION_PROFILE = 0 => None,
        CLANGOR_INTERPOLATION_SINC = 1 => Some(Interpolation::Sinc),
        CLANGOR_INTERPOLATION_CUBIC = 2 => Some(Interpolation::Cubic),
        CLANGOR_INTERPOLATION_LINEAR = 3 => Some(Interpolation::Linear),
        /// The PS2's four taps.
        CLANGOR_INTERPOLATION_GAUSSIAN = 4 => Some(Interpolation::Gaussian),
    }
}

enumeration! {
    /// Which way a game's axes point, for a listener that has not turned.
    pub enum clangor_axes: Option<Axes> {
        /// +X right, +Y up, -Z forward, as in OpenGL and Godot.
        CLANGOR_AXES_Y_UP_RIGHT_HANDED = 0 => Some(Axes::Y_UP_RIGHT_HANDED),
        /// +X right, +Y up, +Z forward, as in Direct3D and Unity.
        CLANGOR_AXES_Y_UP_LEFT_HANDED = 1 => Some(Axes::Y_UP_LEFT_HANDED),
        /// +X right, +Z up, +Y forward, as on a map.
        CLANGOR_AXES_Z_UP_RIGHT_HANDED = 2 => Some(Axes::Z_UP_RIGHT_HANDED),
        /// +Y right, +Z up, +X forward, as in Unreal.
        CLANGOR_AXES_Z_UP_LEFT_HANDED = 3 => Some(Axes::Z_UP_LEFT_HANDED),
        /// As the settings' `right`, `up` and `forward` say.
        CLANGOR_AXES_CUSTOM = 4 => None,
    }
}

growable! {
    /// What an engine is made with. In every field, 0 or null means the default.
    pub struct clangor_settings {
        /// The mix rate, from 8,000 to 384,000 hertz. The default is 48,000.
        rate: u32,
        layout: clangor_layout,
        interpolation: clangor_interpolation,
        axes: clangor_axes,
        /// For custom axes, three unit vectors at right angles.
        right: [f32; 3],
        up: [f32; 3],
        forward: [f32; 3],
        /// The length of the game's unit, in the unit that the sounds are written in. The default is 1.
        unit: f32,
        /// Whether updates and `clangor_pump_streams` decode streams, and no thread. Without the `threads` feature
        /// they always do.
        no_stream_thread: clangor_bool,
        /// Whether `seed` counts even if it is 0. Without a seed, an offline engine uses 0 and a live one varies.
        has_seed: clangor_bool,
        law_count: u32,
        /// Fixes the random choices.
        seed: u64,
        /// The seconds of audio that the device should hold, from 0.002 to 2. The default is 0.02.
        buffer: f64,
        /// The profile to mix by. The default is the bank's.
        profile: Text,
        /// The name of one of `clangor_devices`, in place of the system's default.
        device: Text,
        /// On Linux, the address of the PulseAudio or PipeWire server.
        server: Text,
        /// A file in which to record the engine's whole life, for `clangor replay`. It needs the `capture` feature.
        capture: Text,
        /// A SOFA file for binaural output, in place of the built-in HRTF. It needs the `sofa` feature.
        hrtf: Text,
        /// An array of `law_count` laws of the game's own.
        laws: In<clangor_law>,
    }
}

impl clangor_settings {
    pub fn get(&self) -> Answer<Settings> {
        let axes = (self.axes.get()?).unwrap_or(Axes::new(self.right, self.up, self.forward));
        let mut settings = Settings::default()
            .layout(self.layout.get()?)
            .axes(axes)
            .stream_thread(self.no_stream_thread == 0);
        if self.rate != 0 {
            settings = settings.rate(self.rate);
        }
        if self.unit != 0.0 {
            settings = settings.unit(self.unit);
        }
        if self.has_seed != 0 || self.seed != 0 {
            settings = settings.seed(self.seed);
        }
        if let Some(interpolation) = self.interpolation.get()? {
            settings = settings.interpolation(interpolation);
        }
        if let Some(profile) = self.profile.optional("profile")? {
            settings = settings.profile(profile);
        }
        // SAFETY: the count is the caller's.
        for law in unsafe { self.laws.read_all(self.law_count as usize, "laws") }? {
            settings = law.add_to(settings)?;
        }
        self.add_files(self.add_device(settings)?)
    }

    #[cfg(feature = "device")]
    fn add_device(&self, mut settings: Settings) -> Answer<Settings> {
        if let Some(device) = self.device.optional("device")? {
            settings = settings.device(device);
        }
        if let Some(server) = self.server.optional("server")? {
            settings = settings.server(server);
        }
        if self.buffer != 0.0 {
            settings = settings.buffer(self.buffer);
        }
        Ok(settings)
    }

    /// Only `clangor_open` would use these, and it says what is missing.
    #[cfg(not(feature = "device"))]
    fn add_device(&self, settings: Settings) -> Answer<Settings> {
        Ok(settings)
    }

    fn add_files(&self, settings: Settings) -> Answer<Settings> {
        let settings = match self.capture.optional("capture")? {
            None => settings,
            #[cfg(feature = "capture")]
            Some(path) => settings.capture(path),
            #[cfg(not(feature = "capture"))]
            Some(_) => return Err(Failure::lacks("capture")),
        };
        match self.hrtf.optional("hrtf")? {
            None => Ok(settings),
            #[cfg(feature = "sofa")]
            Some(path) => Ok(settings.hrtf(clangor::Hrtf::load(path)?)),
            #[cfg(not(feature = "sofa"))]
            Some(_) => Err(Failure::lacks("sofa")),
        }
    }
}
