//! `clangor convert`: any supported audio file, to a WAV file.

use std::path::PathBuf;

use clangor_formats::Decoder;

use crate::arguments::Decoding;
use crate::console::{self, Progress};
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::transcode;

#[derive(clap::Args)]
pub struct Convert {
    /// A WAV, Ogg Vorbis, Opus, FLAC, MP3, Bink or VAG file
    pub file: PathBuf,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Which of a Bink file's tracks, counted from 0 [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub track: Option<usize>,
    #[command(flatten)]
    pub decoding: Decoding,
}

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
