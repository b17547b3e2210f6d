//! `clangor convert`: any supported audio file, to a WAV file.

use clangor_formats::Decoder;

use crate::arguments::Convert;
use crate::console::{self, Progress};
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::transcode;

pub fn run(arguments: &Convert) -> Result {
    let Convert { file, output, .. } = arguments;
    let inputs = Inputs::default();
    let source = inputs.read(file)?;
    inputs.spare([output])?;
    let decoder = Decoder::with_track(source, arguments.track.unwrap_or(0))
        .map_err(|cause| Failure::reading(file, cause))?;
    let info = decoder.info().clone();
    if info.tracks > 1 && arguments.track.is_none() {
        console::note(format_args!(
            "this is track 0 of the {} in `{}`; `--track` chooses another, \
             and `clangor extract` writes them all",
            info.tracks,
            file.display()
        ));
    }

    let seconds = info.frames as f64 / f64::from(info.rate);
    let progress = Progress::new("Converting", Some(seconds));
    let reach = |share| progress.reach(share * seconds);
    let format = arguments.decoding.format;
    transcode::to_wav(decoder, file, output, format, &progress, reach)?;
    drop(progress);
    console::wrote(seconds, output);
    Ok(())
}
