//! `clangor render`: a sound or a scene, to a WAV file.

use std::path::{Path, PathBuf};

use clangor::tools::{Performance, Take};
use clangor_formats::WavWriter;

use crate::arguments::{Encoding, Mixing, Source, Subject};
use crate::cast::Cast;
use crate::console;
use crate::draft::{Draft, collide};
use crate::failure::{Failure, Result};
use crate::journal::Journal;
use crate::plot::{Meter, Plot};
use crate::project::Project;

#[derive(clap::Args)]
pub struct Render {
    #[command(flatten)]
    pub subject: Subject,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub encoding: Encoding,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub mixing: Mixing,
}

pub fn run(arguments: &Render) -> Result {
    let Render {
        output,
        mixing,
        encoding,
        ..
    } = arguments;
    let sound = arguments.subject.sound.as_deref();
    let project = Project::read_sparing(
        &arguments.source,
        sound,
        mixing.trace.iter().chain(&encoding.plot).chain([output]),
    )?;
    let cast = Cast::choose(&project, &arguments.subject, mixing)?;
    to_file(&cast, cast.scene.name.text(), mixing, encoding, output)
}

/// Fails if two of the outputs are one file, or if one is the SOFA file.
pub fn check_outputs(mixing: &Mixing, encoding: &Encoding, path: &Path) -> Result {
    let outputs = [
        ("--plot", encoding.plot.as_deref()),
        ("--trace", mixing.trace.as_deref()),
        ("-o", Some(path)),
    ];
    for (index, &(option, path)) in outputs.iter().enumerate() {
        mixing.spare_hrtf(path)?;
        for &(other_option, other) in &outputs[index + 1..] {
            if path.zip(other).is_some_and(|(a, b)| collide(a, b)) {
                let message = format!("`{option}` and `{other_option}` name the same file");
                return Err(Failure::wrong_call(message));
            }
        }
    }
    Ok(())
}

/// Writes the audio and any trace and plot, and says where and how loud. `title` heads the plot.
pub fn to_file(
    cast: &Cast,
    title: &str,
    mixing: &Mixing,
    encoding: &Encoding,
    path: &Path,
) -> Result {
    check_outputs(mixing, encoding, path)?;
    let mut take = Take::new(cast.bank.clone(), cast.settings.clone(), cast.scene.clone())?;
    let draft = Draft::create(path)?;
    let journal = Journal::open("Rendering", cast, mixing.trace.as_deref())?;
    let times = cast.scene.cues.iter().map(|cue| cue.time);
    let least = cast.scene.duration.unwrap_or(times.fold(0.0, f64::max));
    write(&mut take, least, journal, title, encoding, draft)
}

/// Renders all of a performance, and publishes its files together. It is known to last `least` seconds or more.
pub fn write(
    take: &mut impl Performance,
    least: f64,
    mut journal: Journal,
    title: &str,
    encoding: &Encoding,
    draft: Draft,
) -> Result {
    let path = &draft.path().to_owned();
    let (rate, layout, format) = (take.rate(), take.layout(), encoding.format);
    let channels = take.channels();
    let failed = |cause| Failure::writing(path, &cause);
    let wav = match channels {
        1 | 2 => WavWriter::new(draft, rate, channels as u16, format),
        _ => WavWriter::with_channel_mask(draft, rate, layout.channel_mask(), format),
    };
    let mut wav = wav.map_err(failed)?;
    wav.check_room((least * f64::from(rate)) as u64 * channels as u64)
        .map_err(failed)?;
    let mut meter = Meter::new(rate, layout);
    let plot = |path| Plot::create(path, title, rate, layout);
    let mut plot = encoding.plot.as_deref().map(plot).transpose()?;

    let mut frames = 0;
    let seconds = |frames: u64| frames as f64 / f64::from(rate);
    while let Some(audio) = take.next_audio()? {
        wav.write(audio).map_err(failed)?;
        meter.add_audio(audio);
        plot.iter_mut().for_each(|plot| plot.add_audio(audio));
        frames += (audio.len() / channels) as u64;
        journal.progress.reach(seconds(frames));
        journal.record(|| {
            let event = take.next_event()?;
            plot.iter_mut().for_each(|plot| plot.add_event(&event));
            Some(event)
        })?;
    }
    if frames == 0 {
        // Many programs take a WAV file with no audio in it for a damaged one.
        wav.write(&vec![0.0; channels]).map_err(failed)?;
    }
    let audio = wav.finish().map_err(failed)?;
    let levels = meter.finish();
    let plot = plot.map(|plot| plot.finish(&levels)).transpose()?;
    Draft::publish(journal.close().into_iter().chain(plot).chain([audio]))?;
    console::rendered(seconds(frames), path, levels);
    Ok(())
}
