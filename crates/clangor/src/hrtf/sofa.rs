//! SOFA files (AES69) of the `SimpleFreeFieldHRIR` convention.

use std::panic::catch_unwind;
use std::path::Path;
use std::sync::Arc;

use sofar::reader::{OpenOptions, Sofar};

use super::analysis::Measurement;
use super::{Hrtf, fit};
use crate::Error;
use crate::geometry::Vec3;

const DAMAGED: &str = "it is damaged, or uses a part of HDF5 that is not supported";
const CONVENTION: &str = "SimpleFreeFieldHRIR";
/// The most bytes in a file.
const LARGEST: u64 = 1 << 30;
const HDF5_SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";
/// The cosines of 0.5° and 2°. Of directions that are nearer than the first, only one is kept. A set with more than
/// `MANY` is thinned to the second, which bounds the time that it takes.
const SAME_DIRECTION: [f32; 2] = [0.999_96, 0.999_39];
const MANY: usize = 4000;
/// Of a set that has several distances, those nearer than this part of the farthest are left out.
const FAR: f32 = 0.75;
/// Fewer directions than this cannot tell front from back and left from right.
const FEWEST_DIRECTIONS: usize = 4;

impl Hrtf {
    /// Reads a SOFA file of the `SimpleFreeFieldHRIR` convention. Fitting it can take some seconds, so keep the
    /// result. It serves for any mix rate.
    ///
    /// ```no_run
    /// use clangor::{Hrtf, Layout, Settings};
    ///
    /// let settings = Settings::default().layout(Layout::Binaural).hrtf(Hrtf::load("my_ears.sofa")?);
    /// # Ok::<(), clangor::Error>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        std::fs::File::open(path)
            .and_then(|file| crate::bank::read_whole(file, LARGEST))
            .map_err(|cause| cause.to_string())
            .and_then(|bytes| read(&bytes))
            .map_err(|cause| Error::new(format!("cannot read `{}`: {cause}", path.display())))
    }

    /// The same as [`load`](Self::load), for a file that is in memory.
    pub fn from_sofa(bytes: &[u8]) -> Result<Self, Error> {
        read(bytes).map_err(|cause| Error::new(format!("cannot read the HRTF: {cause}")))
    }
}

fn read(bytes: &[u8]) -> Result<Hrtf, String> {
    if !bytes.starts_with(HDF5_SIGNATURE) {
        return Err("it is not a SOFA file".into());
    }
    if let Some(whole) = stated_length(bytes).filter(|&whole| whole > bytes.len() as u64) {
        return Err(format!(
            "it is cut short, to {} of its {whole} bytes",
            bytes.len()
        ));
    }
    // In a debug build, the parser reports some kinds of damage by panicking.
    let file = catch_unwind(|| OpenOptions::new().normalized(false).open_data(bytes))
        .map_err(|_| DAMAGED)?
        .map_err(explain)?;
    if let Some(other) =
        (file.hrtf().get_attribute("SOFAConventions")).filter(|&it| it != CONVENTION)
    {
        return Err(format!(
            "its convention is `{other}`, and only `{CONVENTION}` is supported"
        ));
    }
    let rate = file.sample_rate();
    if !(8_000.0..=384_000.0).contains(&rate) {
        return Err(format!("its rate must be 8000 to 384000 Hz, not {rate}"));
    }
    Ok(Hrtf(Arc::new(fit::table(
        &measurements(&file)?,
        rate.into(),
    ))))
}

/// The end-of-file address in HDF5's superblock, if addresses have the usual eight bytes.
fn stated_length(bytes: &[u8]) -> Option<u64> {
    let at = match bytes.get(HDF5_SIGNATURE.len()..)? {
        [0, _, _, _, _, 8, ..] => 40,
        [1, _, _, _, _, 8, ..] => 44,
        [2 | 3, 8, ..] => 28,
        _ => return None,
    };
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn explain(error: sofar::reader::Error) -> String {
    let cause = error.to_string();
    let cause = cause.trim_start_matches("Parse error: ");
    // The container's parser has nothing to say but a dump of its own state.
    if cause.starts_with("ContextError") {
        DAMAGED.into()
    } else {
        format!("it is not a usable SOFA file ({cause})")
    }
}

fn measurements(file: &Sofar) -> Result<Vec<Measurement<'_>>, String> {
    let (data, taps) = (file.hrtf(), file.filter_len());
    let (responses, delays) = (&data.data_ir.values, &data.data_delay.values);
    // SOFA's axes are ahead, left and up.
    let places: Vec<Vec3> = (data.source_position.values.as_chunks().0.iter())
        .map(|&[ahead, left, up]| Vec3([-left, up, -ahead]))
        .collect();
    if taps == 0 || responses.len() != places.len() * 2 * taps {
        return Err("it does not have a response for each ear and each position".into());
    }
    let mut numbers = responses
        .iter()
        .chain(delays)
        .chain(&data.source_position.values);
    if !numbers.all(|number| number.is_finite()) {
        return Err("it has numbers that are not finite".into());
    }

    let farthest = places
        .iter()
        .map(|place| place.length())
        .fold(0.0, f32::max);
    let same = SAME_DIRECTION[usize::from(places.len() > MANY)];
    let mut kept: Vec<Measurement> = Vec::new();
    for (index, (place, pair)) in places.iter().zip(responses.chunks(2 * taps)).enumerate() {
        let is_new = |new: &Vec3| kept.iter().all(|old| old.direction.dot(*new) < same);
        let Some(direction) =
            (place.direction()).filter(|it| place.length() >= FAR * farthest && is_new(it))
        else {
            continue;
        };
        let ears: [&[f32]; 2] = pair.split_at(taps).into();
        if ears.iter().any(|ear| ear.iter().all(|&tap| tap == 0.0)) {
            return Err(format!("its measurement {} is silent", index + 1));
        }
        // There is a pair of delays for each measurement, or one for all, or none.
        let delays = delays.as_chunks().0;
        let [left, right] = *delays.get(index).or(delays.first()).unwrap_or(&[0.0; 2]);
        kept.push(Measurement {
            direction,
            ears,
            lag: (left - right).into(),
        });
    }
    if kept.len() < FEWEST_DIRECTIONS {
        let count = kept.len();
        return Err(format!(
            "it needs at least {FEWEST_DIRECTIONS} directions, and has {count}"
        ));
    }
    Ok(kept)
}
