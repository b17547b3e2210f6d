use fearless_simd::{Level, prelude::*};

/// An instruction set for the kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// Only what every processor of the build target has, such as SSE2 or NEON.
    Portable,
    /// AVX2 with FMA.
    Avx2,
    /// AVX-512, as on Ice Lake, Zen 4 and later.
    Avx512,
}

/// Proof that this processor can run a [`Path`], and the way to call kernels on it.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    pub(crate) level: Level,
}

impl Kernels {
    /// The fastest kernels that this processor runs.
    pub fn best() -> Self {
        Self {
            level: Level::new(),
        }
    }

    /// The kernels of one path, if this processor runs it.
    pub fn on(path: Path) -> Option<Self> {
        let level = match path {
            Path::Portable => Level::baseline(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Path::Avx2 => Level::Avx2(Level::new().as_avx2()?),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Path::Avx512 => Level::Avx512(Level::new().as_avx512()?),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Path::Avx2 | Path::Avx512 => return None,
        };
        Some(Self { level })
    }

    /// Runs ordinary code with this path's instructions, as far as it is inlined. Its results do not change.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        fearless_simd::dispatch!(self.level, _ => work())
    }

    /// The path that these kernels take.
    pub fn path(self) -> Path {
        match self.level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => Path::Avx2,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => Path::Avx512,
            _ => Path::Portable,
        }
    }
}

/// Lanes in the widest vector of any path.
pub(crate) const MAX_LANES: usize = 16;

/// The first vector of `values`.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32]) -> S::f32s {
    S::f32s::from_slice(simd, &values[..S::f32s::LEN])
}

/// Overwrites the first vector of `values`.
#[inline(always)]
pub(crate) fn store<S: Simd>(vector: S::f32s, values: &mut [f32]) {
    vector.store_slice(&mut values[..S::f32s::LEN]);
}
