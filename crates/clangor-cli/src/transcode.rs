//! Decodes audio into a WAV file, a piece at a time.

use std::io::{Read, Seek};
use std::path::Path;

use clangor_formats::{Decoder, SampleFormat, Samples, WavWriter};

use crate::console::{self, Progress};
use crate::draft::Draft;
use crate::failure::{Failure, Result};

/// How many samples are held at a time, over all channels.
const BATCH: usize = 1 << 16;

/// Writes all of `decoder`, which messages call `source`, with its rate, speakers and loop.
///
/// With no `format`, nothing is lost. `on_progress` is told the share that is done, from 0 to 1.
pub fn to_wav(
    mut decoder: Decoder<impl Read + Seek>,
    source: &Path,
    output: &Path,
    format: Option<SampleFormat>,
    progress: &Progress,
    on_progress: impl Fn(f64),
) -> Result {
    let info = decoder.info().clone();
    let format = format.unwrap_or(SampleFormat::exact_for(&info));
    let failed = |cause| Failure::writing(output, &cause);
    let mut wav = WavWriter::like(Draft::create(output)?, &info, format).map_err(failed)?;

    let mut batch = Samples::F32(Vec::new());
    let mut warned = 0;
    while decoder.position() < info.frames {
        batch.clear();
        let read = decoder.read(BATCH.div_ceil(info.channels.into()), &mut batch);
        for warning in &decoder.warnings()[warned..] {
            progress.aside(|| console::file_warning(source, warning));
            warned += 1;
        }
        read.map_err(|cause| Failure::reading(source, cause))?;
        wav.write_samples(&batch).map_err(failed)?;
        on_progress(decoder.position() as f64 / info.frames as f64);
    }
    Draft::publish([wav.finish().map_err(failed)?])
}
