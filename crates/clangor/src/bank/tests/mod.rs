//! Loads small projects from scratch folders and from memory.

mod checksums;
mod file_systems;
mod instruments;
mod languages;
mod levels;
mod memory;
mod projects;
mod streams;

use std::io::Cursor;
use std::path::PathBuf;

use clangor_formats::{SampleFormat, Samples, WavWriter};
use clangor_script::{Diagnostic, hash};

use super::{Bank, Clip, ClipData, FileDecoder, Resolved, SampleKey, StreamFile};

fn wav(rate: u32, channels: u16, format: SampleFormat, samples: &[f32]) -> Vec<u8> {
    let mut writer = WavWriter::new(Cursor::new(Vec::new()), rate, channels, format).unwrap();
    writer.write(samples).unwrap();
    writer.finish().unwrap().into_inner()
}

/// A file that can be told from the others by its rate.
fn wav_at(rate: u32) -> Vec<u8> {
    wav(rate, 1, SampleFormat::S16, &[0.5])
}

/// A sound named `name` that plays these samples.
fn sound(name: &str, samples: &[&str]) -> String {
    let samples: Vec<_> = samples
        .iter()
        .map(|sample| format!("Sample(\"{sample}\");"))
        .collect();
    format!(
        "Sound() {{ Name(\"{name}\"); SampleList() {{ {} }} }}\n",
        samples.concat()
    )
}

/// A stream named `name` that plays these segments of `list`.
fn stream(name: &str, list: &str, segments: &[&str]) -> String {
    let head = format!("SoundStream() {{ Stream(\"{list}\");");
    sound(name, segments)
        .replace("Sample", "Segment")
        .replace("Sound() {", &head)
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn with(self, relative: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    fn bank(&self, paths: &[&str]) -> Bank {
        let loader = paths
            .iter()
            .fold(Bank::loader(), |loader, path| loader.path(self.path(path)));
        loader.load().unwrap()
    }

    fn resolve(&self) -> Resolved {
        self.bank(&[""]).resolve("modern")
    }
}

/// What `name` stands for in the list of the sound called `owner`.
fn clip<'a>(resolved: &'a Resolved, owner: &str, name: &str) -> &'a Clip {
    let mut sounds = resolved.definitions.sounds.iter();
    let sound = sounds.find(|sound| sound.name.text() == owner).unwrap();
    &resolved.clips[&SampleKey::of(sound, hash(name))]
}

/// The rate of what `name` stands for in the last sound.
fn rate(resolved: &Resolved, name: &str) -> u32 {
    let last = resolved.definitions.sounds.last().unwrap();
    clip(resolved, last.name.text(), name).rate
}

fn file(clip: &Clip) -> &StreamFile {
    let ClipData::File(file) = &clip.data else {
        panic!("the clip is resident");
    };
    file
}

/// A streamed clip's samples, opened on one thread and read on another.
fn streamed(clip: &Clip) -> Samples {
    let mut opened: FileDecoder = std::thread::scope(|threads| {
        let file = file(clip);
        threads.spawn(|| file.open().unwrap()).join().unwrap()
    });
    let mut samples = opened.info().empty_samples();
    opened.read(usize::MAX, &mut samples).unwrap();
    samples
}

fn sound_names(resolved: &Resolved) -> Vec<&str> {
    resolved
        .definitions
        .sounds
        .iter()
        .map(|sound| sound.name.text())
        .collect()
}

/// There is one diagnostic for each list of phrases, in order, and it shows them all.
#[track_caller]
fn assert_reports(diagnostics: &[Diagnostic], expected: &[&[&str]]) {
    let shown: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
    assert_eq!(shown.len(), expected.len(), "{}", shown.join("\n"));
    for (shown, phrases) in shown.iter().zip(expected) {
        assert!(
            phrases.iter().all(|phrase| shown.contains(phrase)),
            "{shown}"
        );
    }
}
