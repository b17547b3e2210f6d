//! What a clip is read through: a file's own decoder, or audio that is worked out from others.

use clangor_formats::{Decoder, Error, Info, Samples};

use super::place::Reader;

/// A decoder of a file, an archive's entry or bytes in memory. It can be sent between threads.
pub(crate) type FileDecoder = Box<dyn Decode>;

/// The methods of [`Decoder`], which say what each does.
pub(crate) trait Decode: Send {
    fn info(&self) -> &Info;
    fn warnings(&self) -> &[String];
    fn position(&self) -> u64;
    fn seek(&mut self, frame: u64);
    fn read(&mut self, frames: usize, out: &mut Samples) -> Result<usize, Error>;
}

impl Decode for Decoder<Box<dyn Reader>> {
    fn info(&self) -> &Info {
        self.info()
    }

    fn warnings(&self) -> &[String] {
        self.warnings()
    }

    fn position(&self) -> u64 {
        self.position()
    }

    fn seek(&mut self, frame: u64) {
        self.seek(frame);
    }

    fn read(&mut self, frames: usize, out: &mut Samples) -> Result<usize, Error> {
        self.read(frames, out)
    }
}

/// A way to work out any frames from other audio.
pub(super) trait Recipe: Send {
    /// Fills `out` with interleaved frames from `first` on.
    fn make(&mut self, first: u64, out: &mut [f32]) -> Result<(), Error>;
    /// The audio that it draws on.
    fn sources(&self) -> &[FileDecoder];
}

/// A [`Recipe`], as a decoder.
pub(super) struct Derived<R> {
    recipe: R,
    info: Info,
    warnings: Vec<String>,
    position: u64,
    made: Vec<f32>,
}

impl<R: Recipe + 'static> Derived<R> {
    pub fn open(recipe: R, info: Info, warnings: Vec<String>) -> FileDecoder {
        let mut derived = Self {
            recipe,
            info,
            warnings,
            position: 0,
            made: Vec::new(),
        };
        derived.gather_warnings();
        Box::new(derived)
    }

    fn gather_warnings(&mut self) {
        for warning in self.recipe.sources().iter().flat_map(|one| one.warnings()) {
            if !self.warnings.contains(warning) {
                self.warnings.push(warning.clone());
            }
        }
    }
}

impl<R: Recipe + 'static> Decode for Derived<R> {
    fn info(&self) -> &Info {
        &self.info
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn position(&self) -> u64 {
        self.position
    }

    fn seek(&mut self, frame: u64) {
        self.position = frame.min(self.info.frames);
    }

    fn read(&mut self, frames: usize, out: &mut Samples) -> Result<usize, Error> {
        const FULL_SCALE: f32 = 32_768.0;
        let frames = (self.info.frames - self.position).min(frames as u64) as usize;
        self.made
            .resize(frames * usize::from(self.info.channels), 0.0);
        self.recipe.make(self.position, &mut self.made)?;
        self.gather_warnings();
        // Audio of 16 bits stays so, and is then the same whether it is resident or streamed.
        let narrow = self
            .made
            .iter()
            .map(|sample| (sample * FULL_SCALE).round_ties_even() as i16);
        match out {
            Samples::I16(out) => out.extend(narrow),
            Samples::F32(out) if self.info.fits_16_bits => {
                out.extend(narrow.map(|sample| f32::from(sample) / FULL_SCALE));
            }
            Samples::F32(out) => out.extend(&self.made),
        }
        self.position += frames as u64;
        Ok(frames)
    }
}

/// Up to `frames` interleaved frames of `source`, from `first` on.
pub(super) fn floats(
    source: &mut FileDecoder,
    first: u64,
    frames: usize,
) -> Result<Vec<f32>, Error> {
    let mut samples = Samples::F32(Vec::new());
    source.seek(first);
    source.read(frames, &mut samples)?;
    match samples {
        Samples::F32(samples) => Ok(samples),
        Samples::I16(_) => unreachable!("reading keeps the kind of sample"),
    }
}
