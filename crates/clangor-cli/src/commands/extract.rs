//! `clangor extract`: each sound in a container, to a WAV file of its own.

use std::path::PathBuf;

use std::fs;

use clangor_formats::SampleFormat;

use crate::arguments::{Decoding, NameLists};
use crate::console::{self, Progress, counted};
use crate::containers::{self, Digest, Entry};
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::known_names::KnownNames;
use crate::naming::Namer;
use crate::transcode;

#[derive(clap::Args)]
pub struct Extract {
    /// A munged .lvl, .bnk or .str, either half of an archive such as pcm.dat and pcm.wad, an .sf2 or .sbk, a PS2 .hd or .bd, or a Bink file
    pub file: PathBuf,
    /// The folder to write to, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub names: NameLists,
    #[command(flatten)]
    pub decoding: Decoding,
}

pub fn run(arguments: &Extract) -> Result {
    let Extract { file, output, .. } = arguments;
    let inputs = Inputs::default();
    let entries = containers::open(file, &inputs)?;
    let known = KnownNames::read(&arguments.names.paths, &inputs)?;
    fs::create_dir_all(output).map_err(|cause| Failure::writing(output, &cause))?;

    let mut extraction = Extraction {
        namer: Namer::new(output, inputs),
        format: arguments.decoding.format,
        progress: Progress::in_percent("Extracting"),
        entries: entries.len(),
        written: 0,
        failures: 0,
    };
    let has_hashes = entries
        .iter()
        .flatten()
        .any(|entry| matches!(entry.digest, Some(Digest::Hash(_))));
    let mut recognised = 0;
    for (index, entry) in entries.into_iter().enumerate() {
        let outcome = entry.and_then(|entry| {
            let name = entry.digest.and_then(|digest| known.find(digest));
            recognised += usize::from(name.is_some());
            extraction.write_entry(index, &entry, name.unwrap_or(&entry.name))
        });
        extraction.report(outcome);
    }
    drop(extraction.progress);

    let sounds = counted(extraction.entries, "sound");
    match &arguments.names.paths[..] {
        [] if has_hashes => console::note(
            "munged files keep only the hashes of names; `--names` takes their sources, or a list",
        ),
        [] => {}
        [list] => console::note(format_args!(
            "`{}` names {recognised} of {sounds}",
            list.display()
        )),
        _ => console::note(format_args!(
            "`--names` gives the names of {recognised} of {sounds}"
        )),
    }
    let (files, folder) = (counted(extraction.written, "file"), output.display());
    console::say(format_args!("Wrote {files} to `{folder}`."));
    match extraction.failures {
        0 => Ok(()),
        failures => Err(Failure::new(format!(
            "`{}` was not fully extracted, because of {}",
            file.display(),
            counted(failures, "error")
        ))),
    }
}

struct Extraction<'a> {
    namer: Namer<'a>,
    format: Option<SampleFormat>,
    progress: Progress,
    entries: usize,
    written: usize,
    failures: usize,
}

impl Extraction<'_> {
    /// Writes a file for each of an entry's tracks, whatever becomes of the others.
    fn write_entry(&mut self, index: usize, entry: &Entry, name: &str) -> Result {
        let first = entry.decoder(0)?;
        let tracks = first.info().tracks;
        let others = (1..tracks).map(|track| entry.decoder(track));
        for (track, decoder) in [Ok(first)].into_iter().chain(others).enumerate() {
            let path = match tracks {
                1 => self.namer.claim(name, ""),
                _ => self.namer.claim(name, &format!("_track{track}")),
            };
            let reach = |share| {
                let done = index as f64 + (track as f64 + share) / tracks as f64;
                self.progress.reach(100.0 * done / self.entries as f64);
            };
            let outcome = decoder.and_then(|decoder| {
                let source = &entry.source;
                transcode::to_wav(decoder, source, &path, self.format, &self.progress, reach)
            });
            self.namer.protect(&path);
            self.written += usize::from(outcome.is_ok());
            self.report(outcome);
        }
        Ok(())
    }

    fn report(&mut self, outcome: Result) {
        if let Err(failure) = outcome {
            self.failures += 1;
            self.progress.aside(|| failure.report());
        }
    }
}
