//! `clangor render`: a sound or a scene, to a WAV file.

use std::path::Path;

use clangor::tools::Take;
use clangor_formats::{SampleFormat, WavWriter};

use crate::arguments::{Mixing, Render};
use crate::cast::Cast;
use crate::console;
use crate::draft::{Draft, collide};
use crate::failure::{Failure, Result};
use crate::journal::Journal;
use crate::project::Project;

pub fn run(arguments: &Render) -> Result {
    let Render { output, mixing, .. } = arguments;
    let sound = arguments.subject.sound.as_deref();
    let project = Project::read_sparing(
        &arguments.source,
        sound,
        mixing.trace.iter().chain([output]),
    )?;
    let cast = Cast::choose(&project, &arguments.subject, mixing)?;
    to_file(&cast, mixing, arguments.encoding.format, output)
}

/// Writes the audio and any trace, and says where.
pub fn to_file(cast: &Cast, mixing: &Mixing, format: SampleFormat, path: &Path) -> Result {
    let trace = mixing.trace.as_deref();
    if trace.is_some_and(|trace| collide(trace, path)) {
        return Err(Failure::wrong_call("`--trace` and `-o` name the same file"));
    }
    mixing.spare_hrtf(Some(path))?;
    let mut take = Take::new(cast.bank.clone(), cast.settings.clone(), cast.scene.clone())?;
    let channels = take.channels();
    let failed = |cause| Failure::writing(path, &cause);
    let draft = Draft::create(path)?;
    let wav = match channels {
        1 | 2 => WavWriter::new(draft, mixing.rate, channels as u16, format),
        _ => WavWriter::with_channel_mask(draft, mixing.rate, mixing.layout.channel_mask(), format),
    };
    let mut wav = wav.map_err(failed)?;
    let mut journal = Journal::open("Rendering", cast, trace)?;

    let mut frames = 0;
    let seconds = |frames: u64| frames as f64 / f64::from(mixing.rate);
    while let Some(audio) = take.next_audio() {
        wav.write(audio).map_err(failed)?;
        frames += (audio.len() / channels) as u64;
        journal.progress.reach(seconds(frames));
        journal.record(|| take.next_event())?;
    }
    if frames == 0 {
        // Many programs take a WAV file with no audio in it for a damaged one.
        wav.write(&vec![0.0; channels]).map_err(failed)?;
    }
    let audio = wav.finish().map_err(failed)?;
    Draft::publish(journal.close().into_iter().chain([audio]))?;
    console::wrote(seconds(frames), path);
    Ok(())
}
