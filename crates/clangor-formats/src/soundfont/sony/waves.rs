//! Decodes the waves that `Vagi` lists into one run of audio.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::ops::Range;

use super::tables::{BD_SIZE, Record, Tables};
use crate::codec::ps_adpcm::{BLOCK_BYTES, BLOCK_FRAMES};
use crate::soundfont::sample::MIDDLE_C;
use crate::soundfont::warning::Warnings;
use crate::soundfont::{Sample, Side, Storage};
use crate::{Decoder, Error, RawEncoding, RawFormat, Samples};

const WAVE_BYTES: usize = 8;
/// A sample names its wave in 16 bits.
const MAX_WAVES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Waves {
    pub samples: Vec<Sample>,
    pub places: Vec<Option<(Range<u64>, RawFormat)>>,
    pub audio: Vec<i16>,
}

/// A wave's frames in the audio, and those that repeat, which may be none.
type Frames = [Range<u32>; 2];

pub(super) fn decode(tables: &Tables, bd: &[u8], warnings: &mut Warnings) -> Result<Waves, Error> {
    let samples = (bd.len() / BLOCK_BYTES) as u64 * BLOCK_FRAMES as u64;
    if samples > u32::MAX.into() {
        return Err(Error::TooLarge { samples });
    }
    if bd.len() < tables.bd_size {
        let (has, size) = (bd.len(), tables.bd_size);
        let what = format!("the `.bd` is cut off: it has {has} of its {size} bytes");
        warnings.add("Head", BD_SIZE as u64, what);
    }
    let count = tables.waves.listed(warnings).min(MAX_WAVES);
    let records = (0..count).map(|index| tables.waves.record(index, WAVE_BYTES));
    let starts = records.clone().flatten().flatten().map(|it| it.long(0));
    let starts: BTreeSet<_> = starts.filter(|&at| at < bd.len()).collect();

    let (mut waves, mut decoded) = (Waves::default(), BTreeMap::new());
    for (index, record) in records.enumerate() {
        let read = |record: Record| {
            let (start, rate) = (record.long(0), record.word(4));
            if rate == 0 {
                return Err(record.fault("its rate is zero".to_owned()));
            }
            if start >= bd.len() {
                return Err(
                    record.fault(format!("it starts at {start}, past the end of the `.bd`"))
                );
            }
            let end = starts.range(start + 1..).next().map_or(bd.len(), |at| *at);
            let format = RawFormat {
                encoding: RawEncoding::PsAdpcm { interleave: 0 },
                rate: rate.into(),
                channels: 1,
            };
            // Several entries may give one wave different rates.
            let frames = (decoded.entry(start))
                .or_insert_with(|| append(&bd[start..end], format, &mut waves.audio))
                .clone()
                .map_err(|cause| record.fault(format!("from {start} in the `.bd`, {cause}")))?;
            Ok((frames, (start as u64..end as u64, format)))
        };
        let wave = record.and_then(|record| record.map(read).transpose());
        let wave = wave.unwrap_or_else(|fault| {
            fault.report(&format!("wave {index} is left out"), warnings);
            None
        });
        let (frames, place) = wave.unzip();
        let [frames, loop_points] = frames.unwrap_or_default();
        waves.samples.push(Sample {
            name: format!("wave{index}"),
            storage: place.as_ref().map_or(Storage::Lost, |_| Storage::File),
            frames,
            has_blank_loop: loop_points.is_empty(),
            loop_points,
            rate: place.as_ref().map_or(1, |(_, format)| format.rate),
            key: MIDDLE_C,
            correction: 0,
            side: Side::Mono,
            partner: None,
        });
        waves.places.push(place);
    }
    Ok(waves)
}

/// The hardware goes by the blocks' flags, so the table's own loop flag is not read.
fn append(blocks: &[u8], format: RawFormat, audio: &mut Vec<i16>) -> Result<Frames, String> {
    let read = || {
        let mut decoder = Decoder::raw(Cursor::new(blocks), format)?;
        // What follows the end flag is no fault: an absent entry leaves its wave there.
        let harmless = decoder.warnings().len();
        let mut samples = Samples::I16(Vec::new());
        decoder.read(usize::MAX, &mut samples)?;
        let damage = decoder.warnings().len() > harmless;
        Ok::<_, Error>((samples, decoder.info().loop_region.clone(), damage))
    };
    match read().map_err(|error| error.to_string())? {
        (Samples::I16(samples), lap, false) => {
            let (first, lap) = (audio.len() as u32, lap.unwrap_or_default());
            audio.extend(samples);
            Ok([
                first..audio.len() as u32,
                first + lap.start as u32..first + lap.end as u32,
            ])
        }
        _ => Err("some of its blocks are not ADPCM".to_owned()),
    }
}
