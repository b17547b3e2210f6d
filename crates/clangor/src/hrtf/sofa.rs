//! SOFA files (AES69) of the `SimpleFreeFieldHRIR` convention.

use std::path::Path;
use std::sync::Arc;

use sofar::reader::{OpenOptions, Sofar};

use super::analysis::Measurement;
use super::{Hrtf, fit};
use crate::Error;
use crate::geometry::Vec3;

const HDF5_SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";
/// The cosine of 2°. A denser set is thinned, which bounds the time that it takes.
const SAME_DIRECTION: f32 = 0.999_39;
/// Of a set that has several distances, those nearer than this part of the farthest are left out.
const FAR: f32 = 0.75;
/// Fewer directions than this cannot tell front from back and left from right.
const FEWEST_DIRECTIONS: usize = 4;

impl Hrtf {
    /// Reads a SOFA file of the `SimpleFreeFieldHRIR` convention. Fitting it can take a second or more, so keep the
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
        std::fs::read(path)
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
    let file = (OpenOptions::new().normalized(false).open_data(bytes)).map_err(explain)?;
    let rate = file.sample_rate();
    if !(8_000.0..=384_000.0).contains(&rate) {
        return Err(format!("its rate must be 8000 to 384000 Hz, not {rate}"));
    }
    Ok(Hrtf(Arc::new(fit::table(
        &measurements(&file)?,
        rate.into(),
    ))))
}

fn explain(error: sofar::reader::Error) -> String {
    let cause = error.to_string();
    let cause = cause.trim_start_matches("Parse error: ");
    // The container's parser has nothing to say but a dump of its own state.
    if cause.starts_with("ContextError") {
        "it is damaged or cut short, or uses a part of HDF5 that is not supported".into()
    } else {
        format!("it is not a usable `SimpleFreeFieldHRIR` file ({cause})")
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
    let mut kept: Vec<Measurement> = Vec::new();
    for (index, (place, pair)) in places.iter().zip(responses.chunks(2 * taps)).enumerate() {
        let is_new = |new: &Vec3| {
            kept.iter()
                .all(|old| old.direction.dot(*new) < SAME_DIRECTION)
        };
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_table_is_what_kemars_sofa_file_gives() {
        let Hrtf(table) = Hrtf::load("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
            .expect("Debian's libmysofa1 has this file");
        if std::env::var_os("CLANGOR_UPDATE_HRTF").is_some() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/hrtf/kemar.bin");
            return std::fs::write(path, table.to_bytes()).unwrap();
        }
        assert!(
            table.to_bytes() == Hrtf::default().0.to_bytes(),
            "kemar.bin is stale: run this test with CLANGOR_UPDATE_HRTF=1"
        );
    }
}
