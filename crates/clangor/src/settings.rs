use std::ops::RangeInclusive;
use std::path::PathBuf;

use clangor_dsp::{Kernels, Path};

use crate::law::{Constants, Law, Registry};
use crate::{Axes, Error, Hrtf, Layout};

const RATES: RangeInclusive<u32> = 8_000..=384_000;

/// How samples are read at rates other than their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Band-limited, and clean at any pitch.
    Sinc,
    /// A spline through four frames. Faster, with some aliasing.
    Cubic,
    /// A line between two frames, as in most old games.
    Linear,
    /// The PS2's four taps, which dull the top octave.
    Gaussian,
}

/// The instruction set that mixes. Every choice gives the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The fastest that the processor has.
    #[default]
    Auto,
    /// Only what every processor of the build target has.
    Portable,
    /// AVX2 with FMA.
    Avx2,
    /// AVX-512, as on Ice Lake, Zen 4 and later.
    Avx512,
}

impl Simd {
    /// Whether this processor can use it.
    pub fn is_available(self) -> bool {
        self.kernels().is_some()
    }

    fn kernels(self) -> Option<Kernels> {
        match self {
            Self::Auto => Some(Kernels::best()),
            Self::Portable => Kernels::on(Path::Portable),
            Self::Avx2 => Kernels::on(Path::Avx2),
            Self::Avx512 => Kernels::on(Path::Avx512),
        }
    }
}

/// What an [`Engine`](crate::Engine) is made with. The defaults suit most games.
///
/// ```
/// use clangor::{Axes, Settings};
///
/// // A game that measures in centimetres, with Z up.
/// let settings = Settings::default().axes(Axes::Z_UP_LEFT_HANDED).unit(0.01);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings {
    pub(crate) profile: Option<String>,
    pub(crate) rate: u32,
    pub(crate) layout: Layout,
    pub(crate) hrtf: Option<Hrtf>,
    pub(crate) seed: Option<u64>,
    pub(crate) interpolation: Option<Interpolation>,
    pub(crate) simd: Simd,
    pub(crate) axes: Axes,
    pub(crate) unit: f32,
    #[cfg(feature = "device")]
    pub(crate) device: Option<String>,
    #[cfg(feature = "device")]
    pub(crate) server: Option<String>,
    pub(crate) buffer: f64,
    pub(crate) has_stream_thread: bool,
    pub(crate) laws: Registry,
    pub(crate) capture: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            profile: None,
            rate: 48_000,
            layout: Layout::Stereo,
            hrtf: None,
            seed: None,
            interpolation: None,
            simd: Simd::Auto,
            axes: Axes::Y_UP_RIGHT_HANDED,
            unit: 1.0,
            #[cfg(feature = "device")]
            device: None,
            #[cfg(feature = "device")]
            server: None,
            buffer: 0.02,
            has_stream_thread: true,
            laws: Registry::default(),
            capture: None,
        }
    }
}

impl Settings {
    /// The profile to mix by: a built-in one, or one that the bank defines. The default is
    /// [the bank's own](crate::Bank::profile).
    pub fn profile(self, name: impl Into<String>) -> Self {
        Self {
            profile: Some(name.into()),
            ..self
        }
    }

    /// Records the engine's whole life in a file, which `clangor replay` renders to the same bytes.
    ///
    /// The file is replaced. It holds the banks' text and the audio that is played, so it needs nothing else, and after
    /// a crash it replays up to the crash. Dropping the engine waits until all of it is written.
    #[cfg(feature = "capture")]
    pub fn capture(self, path: impl Into<PathBuf>) -> Self {
        Self {
            capture: Some(path.into()),
            ..self
        }
    }

    /// Adds a [`Law`] that profiles can name, in place of any that has the name. `make` is called off the audio thread,
    /// for each profile that names it and each sound that has constants of its own.
    pub fn law<L: Law + 'static>(
        mut self,
        name: &str,
        make: impl Fn(&mut Constants) -> L + Send + Sync + 'static,
    ) -> Self {
        self.laws.add(name, make);
        self
    }

    /// The mix rate, from 8,000 to 384,000 hertz. The default is 48,000.
    pub fn rate(self, hertz: u32) -> Self {
        Self {
            rate: hertz,
            ..self
        }
    }

    /// The speakers to mix for. The default is stereo.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The head and ears for [`Layout::Binaural`], in place of the built-in ones. Other layouts do not use it.
    pub fn hrtf(self, hrtf: Hrtf) -> Self {
        Self {
            hrtf: Some(hrtf),
            ..self
        }
    }

    /// Fixes the random choices. Without it, an offline engine uses 0 and a live one varies.
    pub fn seed(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }

    /// Overrides the profile's interpolation.
    pub fn interpolation(self, interpolation: Interpolation) -> Self {
        Self {
            interpolation: Some(interpolation),
            ..self
        }
    }

    /// Forces an instruction set, for tests and benchmarks.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// The axes in which the game gives positions and rotations.
    pub fn axes(self, axes: Axes) -> Self {
        Self { axes, ..self }
    }

    /// The length of the game's unit, in the unit that the sounds are written in: metres, unless the
    /// profile has its own `SpeedOfSound`. The default is 1.
    pub fn unit(self, length: f32) -> Self {
        Self {
            unit: length,
            ..self
        }
    }

    /// Plays through one of the [`devices`](crate::devices), in place of the system's default.
    #[cfg(feature = "device")]
    pub fn device(self, name: impl Into<String>) -> Self {
        Self {
            device: Some(name.into()),
            ..self
        }
    }

    /// On Linux, the address of the PulseAudio or PipeWire server, in place of the user's usual one.
    #[cfg(feature = "device")]
    pub fn server(self, address: impl Into<String>) -> Self {
        Self {
            server: Some(address.into()),
            ..self
        }
    }

    /// The seconds of audio that the device should hold, from 0.002 to 2. The default is 0.02.
    #[cfg(feature = "device")]
    pub fn buffer(self, seconds: f64) -> Self {
        Self {
            buffer: seconds,
            ..self
        }
    }

    /// Chooses whether a thread of the engine's own decodes streams, as it does by default. If not, and always without
    /// the `threads` feature, the game's thread [does that](crate::Engine::pump_streams).
    pub fn stream_thread(self, has_stream_thread: bool) -> Self {
        Self {
            has_stream_thread,
            ..self
        }
    }

    /// Checks the settings, and returns the kernels that they ask for.
    pub(crate) fn check(&self) -> Result<Kernels, Error> {
        let problem = if !RATES.contains(&self.rate) {
            format!(
                "the rate must be {} to {} Hz, not {}",
                RATES.start(),
                RATES.end(),
                self.rate
            )
        } else if !(self.unit.is_normal() && self.unit > 0.0) {
            format!("the unit must be a length above 0, not {}", self.unit)
        } else if !(0.002..=2.0).contains(&self.buffer) {
            format!("the buffer must be 0.002 to 2 seconds, not {}", self.buffer)
        } else if !self.axes.are_orthonormal() {
            "the axes must be unit vectors at right angles".into()
        } else if let Some(kernels) = self.simd.kernels() {
            return Ok(kernels);
        } else {
            format!(
                "this processor does not have {}",
                format!("{:?}", self.simd).to_uppercase()
            )
        };
        Err(Error::new(problem))
    }
}
