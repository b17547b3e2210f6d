//! Projects in a game's own file system.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clangor_formats::{SampleFormat, Samples};

use super::{assert_reports, clip, file, sound, stream, streamed, wav, wav_at};
use crate::bank::{Bank, FileSystem, Loader};

/// Files by their exact paths, as a game's archive has them. It counts the bytes that are read.
#[derive(Clone, Default)]
struct Pack {
    files: BTreeMap<&'static str, Arc<[u8]>>,
    bytes_read: Arc<AtomicUsize>,
}

struct Counted(Cursor<Arc<[u8]>>, Arc<AtomicUsize>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count, Relaxed);
        Ok(count)
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl FileSystem for Pack {
    type File = Counted;

    fn open(&self, path: &Path) -> io::Result<Counted> {
        let bytes = self.files.get(path.to_str().unwrap());
        let bytes = bytes.ok_or_else(|| io::Error::other("not in the pack"))?;
        Ok(Counted(Cursor::new(bytes.clone()), self.bytes_read.clone()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let prefix = format!("{}/", folder.display());
        let prefix = prefix.trim_start_matches('/');
        let inside = self
            .files
            .keys()
            .filter_map(|path| path.strip_prefix(prefix));
        let first_step = |rest: &str| match rest.split_once('/') {
            Some((folder, _)) => (folder.into(), true),
            None => (rest.into(), false),
        };
        Ok(inside.rev().map(first_step).collect())
    }
}

impl Pack {
    fn with(mut self, path: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(path, bytes.as_ref().into());
        self
    }

    fn loader(&self, path: &str) -> Loader {
        Bank::loader().path(path).file_system(self.clone())
    }
}

#[test]
fn configs_lists_samples_archives_and_streams_all_come_from_it() {
    let entry = wav_at(10_000);
    let dat = [1, 0xCC12_115E, 0, entry.len() as u32].map(u32::to_le_bytes);
    let pack = Pack::default()
        .with(
            "audio/a.snd",
            sound("a", &["door"]) + &stream("b", "music", &["theme", "song"]),
        )
        .with("audio/fx/door.wav", wav_at(8000))
        .with("audio/music.stm", r"..\shared\TAKE.wav theme")
        .with("audio/pcm.dat", dat.concat())
        .with("audio/pcm.wad", entry)
        .with("Shared/take.wav", wav_at(9000));
    for path in [".", "audio", "./audio/", "audio/a.snd"] {
        let resolved = pack.loader(path).load().unwrap().resolve("modern");
        assert_reports(&resolved.diagnostics, &[]);
        let clips = [("a", "door"), ("b", "theme"), ("b", "song")];
        let clips = clips.map(|(owner, name)| clip(&resolved, owner, name));
        assert_eq!(clips.map(|clip| clip.rate), [8000, 9000, 10_000]);
        for clip in &clips[1..] {
            assert_eq!(streamed(clip), Samples::I16(vec![16_384]));
        }
    }
}

#[test]
fn the_disk_is_not_consulted() {
    for path in ["Cargo.toml", "src"] {
        assert!(Path::new(path).exists());
        let error = Pack::default().loader(path).load().unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("cannot read `{path}`: not in the pack")
        );
    }
}

#[test]
fn loading_a_long_segment_reads_little_of_it() {
    const FRAMES: usize = 2_000_000;
    let pack = Pack::default()
        .with("a.snd", stream("a", "", &["long"]))
        .with(
            "long.wav",
            wav(48_000, 1, SampleFormat::S16, &vec![0.5; FRAMES]),
        );
    let resolved = pack
        .loader("long.wav")
        .path(".")
        .load()
        .unwrap()
        .resolve("modern");
    let long = clip(&resolved, "a", "long");
    assert_eq!(long.frames, FRAMES as u64);
    assert!(pack.bytes_read.load(Relaxed) < 64 * 1024);
    assert_eq!(streamed(long).len(), FRAMES);
    assert!(pack.bytes_read.load(Relaxed) > 2 * FRAMES);
}

#[test]
fn streams_of_two_file_systems_are_not_taken_for_each_other() {
    let pack = |level| {
        let pack = Pack::default().with("a.snd", stream("a", "", &["s"]));
        pack.with("s.wav", wav(8000, 1, SampleFormat::S16, &[level]))
            .loader(".")
    };
    let load =
        |loader: Loader| file(clip(&loader.load().unwrap().resolve("modern"), "a", "s")).clone();
    let loader = pack(0.5);
    assert!(load(loader.clone()) == load(loader.clone()));
    assert!(load(loader) != load(pack(0.25)));
}
