//! Loads small projects from scratch folders and from memory.

use std::io::Cursor;
use std::path::PathBuf;

use clangor_formats::{SampleFormat, WavWriter};
use clangor_script::{Diagnostic, Platform, hash};

use super::{Bank, ClipData, Resolved};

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
        self.bank(&[""]).resolve()
    }
}

fn rate(resolved: &Resolved, sample: &str) -> u32 {
    resolved.clips[&hash(sample)].rate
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

#[test]
fn a_folder_loads_in_sorted_order_without_hidden_files() {
    let folder = Folder::new()
        .with("b.SND", sound("second", &["Door"]))
        .with("a/z.mus", sound("first", &[]))
        .with("deep/er/DOOR.WAV", wav_at(8000))
        .with("._b.snd", [0, 5, 22, 7])
        .with(".git/door.wav", wav_at(9000))
        .with("notes.txt", "not a config");
    let bank = folder.bank(&[""]);
    drop(folder);
    let resolved = std::thread::spawn(move || bank.resolve()).join().unwrap();
    assert_reports(&resolved.diagnostics, &[]);
    assert_eq!(sound_names(&resolved), ["first", "second"]);
    assert_eq!(rate(&resolved, "door"), 8000);
}

#[test]
fn a_lone_config_takes_samples_from_its_folder_but_no_other_configs() {
    let folder = Folder::new()
        .with("mine.txt", sound("mine", &["door", "listed"]))
        .with("other.snd", sound("other", &[]))
        .with("names.sfx", r"fx\door.wav listed")
        .with("fx/door.wav", wav_at(8000))
        .with("fx/broken.wav", "");
    let bank = folder.bank(&["mine.txt"]);
    let resolved = bank.resolve();
    assert_reports(&resolved.diagnostics, &[]);
    assert_reports(&bank.check_unused_audio(), &[]);
    assert_eq!(
        (sound_names(&resolved), resolved.clips.len()),
        (vec!["mine"], 2)
    );
}

#[test]
fn a_file_reached_twice_is_no_duplicate_and_is_decoded_once() {
    let folder = Folder::new()
        .with("a.snd", sound("a", &["door", "again"]))
        .with("a.sfx", "fx/door.wav\nfx/../FX/door.wav again")
        .with("a.asfx", "fx/door.wav")
        .with("fx/door.wav", wav_at(8000));
    let resolved = folder.bank(&["a.snd", "", "fx/../a.snd", "fx"]).resolve();
    assert_reports(&resolved.diagnostics, &[]);
    let [ClipData::I16(door), ClipData::I16(again)] =
        ["door", "again"].map(|name| &resolved.clips[&hash(name)].data)
    else {
        panic!("16-bit audio stays 16-bit");
    };
    assert!(std::sync::Arc::ptr_eq(door, again));
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_walked_once() {
    let folder = Folder::new()
        .with("in/a.snd", sound("a", &["door"]))
        .with("door.wav", wav_at(8000));
    std::os::unix::fs::symlink(folder.path(""), folder.path("in/round")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("lost.snd")).unwrap();
    let resolved = folder.resolve();
    assert_reports(
        &resolved.diagnostics,
        &[&["error: cannot read this file", "lost.snd"]],
    );
    assert_eq!(
        (sound_names(&resolved), rate(&resolved, "door")),
        (vec!["a"], 8000)
    );
}

#[test]
fn a_list_comes_before_stems_and_its_paths_are_read_as_on_windows() {
    let folder = Folder::new()
        .with("world/a.snd", sound("a", &["door", "moved", "gone"]))
        .with(
            "world/a.sfx",
            "..\\SHARED\\Big.WAV door\nold\\moved.wav\nold\\gone.wav\nold\\unused.wav",
        )
        .with("world/door.wav", wav_at(8000))
        .with("world/new/moved.wav", wav_at(9000))
        .with("shared/big.wav", wav_at(10_000));
    let resolved = folder.bank(&["world"]).resolve();
    assert_eq!(
        (rate(&resolved, "door"), rate(&resolved, "moved")),
        (10_000, 9000)
    );
    assert_reports(
        &resolved.diagnostics,
        &[&["no audio for sample `gone`", "a.sfx:3:1", r"old\gone.wav"]],
    );
}

#[test]
fn aliases_apply_on_their_platform_through_chains() {
    let list = "fx/a.wav -alias ps2 b -resample pc 4000\nfx/b.wav -alias ps2 c xbox a -resample pc 9000\n\
                fx/c.wav -alias xbox nothing\nfx/c.wav d -alias xbox d";
    let loader = Bank::loader()
        .file("game/a.snd", sound("s", &["a", "b", "c", "d"]))
        .file("game/a.sfx", list)
        .file("game/fx/a.wav", wav_at(8000))
        .file("game/fx/b.wav", wav_at(9000))
        .file("Game/FX/C.wav", wav_at(10_000));
    let on = |platform| loader.clone().platform(platform).load().unwrap().resolve();
    let (pc, ps2, xbox) = (on(Platform::Pc), on(Platform::Ps2), on(Platform::Xbox));
    assert_eq!(
        [&pc, &ps2, &xbox].map(|on| (rate(on, "a"), rate(on, "b"))),
        [(8000, 9000), (10_000, 10_000), (8000, 8000)]
    );
    assert_reports(
        &pc.diagnostics,
        &[&["`-resample` has no effect", "a.sfx:1:"]],
    );
    assert_reports(&ps2.diagnostics, &[]);
    assert_reports(
        &xbox.diagnostics,
        &[&["circle"], &["no audio for sample `c`", "alias"]],
    );
}

#[test]
fn a_missing_sample_is_one_error_that_touches_the_sounds_which_name_it() {
    let text = sound("a", &["exlposion_2", "fx/explosion_2.wav"])
        + &sound("b", &["exlposion_2"])
        + &sound("c", &["explosion_2"]);
    let resolved = Folder::new()
        .with("a.snd", text)
        .with("fx/explosion_2.wav", wav_at(8000))
        .resolve();
    let guess = "did you mean `explosion_2`?";
    assert_reports(
        &resolved.diagnostics,
        &[
            &["no sample named `exlposion_2`", guess, "2 uses"],
            &[guess],
        ],
    );
    let touching =
        ["a", "b", "c"].map(|name| resolved.definitions.errors_touching("sound", name).len());
    assert_eq!(touching, [2, 1, 0]);
}

#[test]
fn audio_that_cannot_be_played_is_named_with_the_cause() {
    let resolved = Folder::new()
        .with("a.snd", sound("a", &["empty", "song", "quad"]))
        .with("empty.wav", "")
        .with("song.ogg", "OggS")
        .with("quad.wav", wav(8000, 4, SampleFormat::S16, &[0.0; 4]))
        .resolve();
    assert!(resolved.clips.is_empty());
    assert_reports(
        &resolved.diagnostics,
        &[
            &["empty.wav", "is empty"],
            &["song.ogg", "only WAV"],
            &["quad.wav", "4 channels"],
        ],
    );
}

#[test]
fn of_two_files_with_one_name_the_first_readable_is_used_with_a_warning() {
    let resolved = Folder::new()
        .with("a.snd", sound("a", &["door", "listed"]))
        .with("a.sfx", "c/door.wav listed\nb/door.wav listed")
        .with("b/door.mp3", "ID3")
        .with("b/door.wav", wav_at(8000))
        .with("c/door.wav", wav_at(9000))
        .resolve();
    assert_eq!(
        (rate(&resolved, "door"), rate(&resolved, "listed")),
        (8000, 9000)
    );
    let clash: &[&str] = &["two audio files are named `door`"];
    assert_reports(
        &resolved.diagnostics,
        &[&["two files are listed as `listed`"], clash, clash],
    );
}

#[test]
fn unused_audio_is_only_tried_on_request() {
    let folder = Folder::new()
        .with("a.snd", "")
        .with("bad.wav", "RIFF")
        .with("x/fine.wav", wav_at(8000))
        .with("y/fine.wav", wav_at(8000));
    let bank = folder.bank(&[""]);
    assert_reports(&bank.resolve().diagnostics, &[]);
    assert_reports(
        &bank.check_unused_audio(),
        &[
            &["warning: no sound uses this file", "bad.wav"],
            &["named `fine`"],
        ],
    );
}

#[test]
fn clips_are_planar_and_safe_to_mix() {
    let file = wav(
        8000,
        2,
        SampleFormat::F32,
        &[0.25, -0.5, 1e-30, 1e30, -1e30, 1.5],
    );
    let bank = Bank::loader()
        .file("a", sound("a", &["s"]))
        .file("s", file)
        .load()
        .unwrap();
    let clip = &bank.resolve().clips[&hash("s")];
    assert_eq!(
        (clip.channels, clip.frames, clip.loop_region.clone()),
        (2, 3, None)
    );
    assert!(clip.data == ClipData::F32([0.25, 0.0, -1024.0, -0.5, 1024.0, 1.5].into()));
}

#[test]
fn only_a_path_that_cannot_be_read_fails_the_load() {
    let folder = Folder::new()
        .with("a.req", "ucft { }")
        .with("a.config", "ucfb\0\0\0\0");
    for (path, cause) in [
        ("absent.snd", "os error"),
        ("a.req", "cannot read `.req`"),
        ("a.config", "cannot read munged"),
    ] {
        let message = Bank::load(folder.path(path)).unwrap_err().to_string();
        assert!(
            message.contains(path) && message.contains(cause),
            "{message}"
        );
    }
    assert_reports(
        &folder.resolve().diagnostics,
        &[&["warning: this folder has no config files"]],
    );
}
