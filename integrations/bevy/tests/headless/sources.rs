//! Folders, configs and built banks, from the disk and from other asset sources.

use std::fs;
use std::path::Path;

use async_channel::Sender;
use bevy::prelude::*;
use bevy_asset::LoadState;
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{
    AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceEvent, AssetWatcher, PathStream,
    Reader, VecReader,
};
use bevy_clangor::clangor::{Bank, Event, Settings};
use bevy_clangor::prelude::*;
use clangor_testkit::assert_near;

use crate::rig::{HIGH, LEVEL, LOW, Rig, SOUNDS, built, tone};

const STREAM: &str =
    r#"SoundStream() { Name("wind"); Looping(1); SegmentList() { Segment("high"); } }"#;

/// The source `memory://`.
pub struct Memory {
    files: Dir,
    changes: Sender<AssetSourceEvent>,
}

struct Watcher;

impl AssetWatcher for Watcher {}

impl Memory {
    /// It has the two tones under `audio/samples`.
    pub fn rig() -> (Rig, Self) {
        let (files, (sender, senders)) = (Dir::default(), async_channel::bounded(1));
        files.insert_asset(Path::new("audio/samples/low.wav"), tone(LOW));
        files.insert_asset(Path::new("audio/samples/high.wav"), tone(HIGH));
        let reader = MemoryAssetReader {
            root: files.clone(),
        };
        let source = AssetSourceBuilder::new(move || Box::new(reader.clone()));
        let source = source.with_watcher(move |changes| {
            sender.try_send(changes).unwrap();
            Some(Box::new(Watcher))
        });
        let rig = Rig::new(ClangorPlugin::offline(Settings::default()), |app, _| {
            app.register_asset_source("memory", source);
        });
        let changes = senders.try_recv().unwrap();
        (rig, Self { files, changes })
    }

    pub fn add(&self, path: &str, contents: impl Into<Vec<u8>>) {
        self.files.insert_asset(Path::new(path), contents.into());
    }

    /// Changes a file, and tells Bevy.
    pub fn save(&self, path: &str, contents: impl Into<Vec<u8>>) {
        self.add(path, contents);
        let change = AssetSourceEvent::ModifiedAsset(path.into());
        self.changes.try_send(change).unwrap();
    }
}

#[track_caller]
fn assert_plays_sample_and_stream(rig: &mut Rig, bank: Handle<BankAsset>) {
    let players = ["hum", "wind"].map(|sound| rig.spawn(SoundPlayer::new(sound)));
    let bank = rig.hold(bank);
    let mix = rig.listen();
    assert_eq!(rig.log(), [""; 0]);
    assert_near!(mix.left.level_of(LOW), LEVEL, 0.001);
    assert_near!(mix.left.level_of(HIGH), LEVEL, 0.001);
    for entity in players.into_iter().chain([bank]) {
        rig.entity(entity).despawn();
    }
    assert_eq!(rig.listen().left.peak(), 0.0);
}

fn failure(rig: &mut Rig, bank: Handle<BankAsset>) -> String {
    rig.hold(bank.clone());
    match rig.server().load_state(&bank) {
        LoadState::Failed(error) => error.to_string(),
        state => panic!("{state:?}"),
    }
}

#[test]
fn each_form_loads_from_disk() {
    let (mut rig, config) = (Rig::empty(), [SOUNDS, STREAM].concat());
    rig.write("audio/samples/low.wav", tone(LOW));
    rig.write("audio/samples/high.wav", tone(HIGH));
    rig.write("audio/all.snd", &config);
    rig.write("all.bank", built(&config));
    let server = rig.server();
    assert_plays_sample_and_stream(&mut rig, server.load("audio/all.snd"));
    assert_plays_sample_and_stream(&mut rig, server.load("all.bank"));
    assert_plays_sample_and_stream(&mut rig, server.load_bank("audio"));
}

#[test]
fn each_form_loads_from_another_source() {
    let ((mut rig, memory), config) = (Memory::rig(), [SOUNDS, STREAM].concat());
    memory.add("all.bank", built(&config));
    memory.add("audio/all.snd", config);
    let server = rig.server();
    assert_plays_sample_and_stream(&mut rig, server.load("memory://audio/all.snd"));
    assert_plays_sample_and_stream(&mut rig, server.load("memory://all.bank"));
    assert_plays_sample_and_stream(&mut rig, server.load_bank("memory://audio"));
    assert_plays_sample_and_stream(&mut rig, server.load_bank("memory://"));
}

#[test]
fn a_stream_on_disk_is_read_when_it_plays() {
    let mut rig = Rig::empty();
    rig.write("wind.snd", STREAM);
    rig.write("wind.bank", built(STREAM));
    for (path, audio) in [("wind.snd", "high.wav"), ("wind.bank", "wind.bank")] {
        let bank = rig.hold(rig.server().load_bank_with(path, Bank::loader()));
        fs::write(rig.folder.path().join(audio), "").unwrap();
        rig.events.clear();
        rig.play(PlaySound::new("wind"));
        assert_eq!(rig.listen().left.peak(), 0.0);
        let is_problem = |one: &AudioEvent| matches!(one.event, Event::StreamProblem(_));
        assert!(rig.events.iter().any(is_problem));
        assert_eq!(rig.times_logged(audio), 1);
        rig.entity(bank).despawn();
    }
}

#[test]
fn a_loader_chooses_the_language() {
    let mut rig = Rig::empty();
    rig.write("talk/english/hello.wav", tone(LOW));
    rig.write("talk/french/hello.wav", tone(HIGH));
    let config = r#"Language() { Name("english"); } Language() { Name("french"); }
        Sound() { Name("hello"); SampleList() { Sample("hello"); } }"#;
    rig.write("talk/talk.snd", config);
    let french = Bank::loader().language("french");
    rig.hold(rig.server().load_bank_with("talk", french));
    rig.play(PlaySound::new("hello"));
    assert_near!(rig.listen().left.level_of(HIGH), LEVEL, 0.001);
}

#[test]
fn what_cannot_be_loaded_says_why() {
    let (mut rig, _memory) = Memory::rig();
    rig.write("audio/all.snd", SOUNDS);
    let server = rig.server();
    assert!(failure(&mut rig, server.load_bank("absent")).contains("cannot read"));
    assert!(failure(&mut rig, server.load_bank("memory://absent")).contains("cannot read"));
    assert!(failure(&mut rig, server.load_bank("absent://audio")).contains("absent"));
    assert!(failure(&mut rig, server.load_bank("../audio")).contains("outside"));
    if cfg!(unix) {
        assert!(failure(&mut rig, server.load("audio")).contains("use `load_bank`"));
    }
}

/// Serves a folder whose files are stored backwards.
struct Backwards(FileAssetReader);

impl AssetReader for Backwards {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let mut bytes = Vec::new();
        self.0.read(path).await?.read_to_end(&mut bytes).await?;
        bytes.reverse();
        Ok(VecReader::new(bytes))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read_meta(path).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        self.0.read_directory(path).await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.0.is_directory(path).await
    }
}

#[test]
fn a_source_that_wraps_the_disk_is_not_bypassed() {
    let mut rig = Rig::new(ClangorPlugin::offline(Settings::default()), |app, root| {
        let root = root.join("packed");
        let reader = move || Box::new(Backwards(FileAssetReader::new(&root))) as _;
        app.register_asset_source("packed", AssetSourceBuilder::new(reader));
    });
    let backwards = |bytes: Vec<u8>| bytes.into_iter().rev().collect::<Vec<_>>();
    rig.write(
        "packed/a/all.snd",
        backwards([SOUNDS, STREAM].concat().into()),
    );
    rig.write("packed/a/low.wav", backwards(tone(LOW)));
    rig.write("packed/a/high.wav", backwards(tone(HIGH)));
    let server = rig.server();
    assert_plays_sample_and_stream(&mut rig, server.load("packed://a/all.snd"));
    assert_plays_sample_and_stream(&mut rig, server.load_bank("packed://a"));
}
