//! An app with a folder of assets, whose audio, events and log a test can read.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy_clangor::clangor::tools::Build;
use bevy_clangor::clangor::{Bank, Event, Outcome, Settings};
use bevy_clangor::{AudioRenderer, prelude::*};
use bevy_ecs::system::RunSystemOnce;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use clangor_testkit::{Signal, float_wav, wait_until};
use tempfile::TempDir;

pub const RATE: u32 = 48_000;
/// Each frame of the game is three of the mixer's blocks.
pub const FRAME: f64 = 0.016;
/// The pitches of `low.wav` and `high.wav`, and their amplitude.
pub const LOW: f64 = 500.0;
pub const HIGH: f64 = 2_000.0;
pub const LEVEL: f64 = 0.25;

/// At full level out to 10 metres, and then falling in a straight line to nothing at 110.
pub const SOUNDS: &str = r#"
    Sound() { Name("hum"); Looping(1); MinDistance(10); MaxDistance(110); SampleList() { Sample("low"); } }
    Sound() { Name("whine"); Inherit("hum"); SampleList() { Sample("high"); } }
    Sound() { Name("beep"); Inherit("whine"); Looping(0); }
"#;

/// Half a second.
pub fn tone(hertz: f64) -> Vec<u8> {
    float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 0.5)])
}

/// A bank file of a config that may name `low` and `high`.
pub fn built(config: &str) -> Vec<u8> {
    let loader = Bank::loader().file("a.snd", config);
    let loader = (loader.file("low.wav", tone(LOW))).file("high.wav", tone(HIGH));
    let mut bytes = Vec::new();
    Build::new(&loader).unwrap().write(&mut bytes).unwrap();
    bytes
}

pub struct Mix {
    pub left: Signal,
    pub right: Signal,
}

pub struct Rig {
    pub app: App,
    pub events: Vec<AudioEvent>,
    pub folder: TempDir,
}

impl Rig {
    /// With no banks. `prepare` runs before any plugin is added.
    pub fn new(plugin: ClangorPlugin, prepare: impl FnOnce(&mut App, &Path)) -> Self {
        _ = log::set_logger(&Logger);
        log::set_max_level(log::LevelFilter::Warn);
        LOG.take();
        let (mut app, folder) = (App::new(), TempDir::new().unwrap());
        prepare(&mut app, folder.path());
        let assets = AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(true),
            ..AssetPlugin::default()
        };
        let frame = TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(FRAME));
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
            .add_plugins((assets, plugin))
            .insert_resource(frame);
        let rig = Self {
            app,
            events: Vec::new(),
            folder,
        };
        rig.write("low.wav", tone(LOW));
        rig.write("high.wav", tone(HIGH));
        rig
    }

    pub fn empty() -> Self {
        Self::new(ClangorPlugin::offline(Settings::default()), |_, _| {})
    }

    /// With [`SOUNDS`] and `more` loaded from `sounds.snd`.
    pub fn with(more: &str) -> Self {
        let mut rig = Self::empty();
        rig.write("sounds.snd", [SOUNDS, more].concat());
        rig.load("sounds.snd");
        assert_eq!(rig.log(), [""; 0]);
        rig
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // By renaming, so that a watcher never sees half of it.
        let draft = path.with_extension("tmp");
        fs::write(&draft, contents).unwrap();
        fs::rename(draft, path).unwrap();
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn server(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    pub fn audio(&mut self) -> Mut<'_, Audio> {
        self.world().resource_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub fn play(&mut self, sound: PlaySound) {
        self.world().trigger(sound);
        self.world().flush();
    }

    pub fn load(&mut self, path: &'static str) -> Entity {
        self.hold(self.server().load(path))
    }

    /// Spawns a bank, and waits until it is in the engine or has failed.
    pub fn hold(&mut self, bank: Handle<BankAsset>) -> Entity {
        let entity = self.spawn(SoundBank(bank));
        self.run_until("banks have loaded", Self::has_loaded);
        entity
    }

    pub fn has_loaded(&mut self) -> bool {
        self.world().run_system_once(banks_are_loaded).unwrap()
    }

    pub fn run_until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        wait_until(what, || {
            self.run(FRAME);
            condition(self)
        });
    }

    pub fn run(&mut self, seconds: f64) -> Mix {
        self.run_with(seconds, |_, _| {})
    }

    /// Calls `act` before each frame, with the time at that frame's end.
    pub fn run_with(&mut self, seconds: f64, mut act: impl FnMut(&mut Self, f32)) -> Mix {
        let mut samples = Vec::new();
        for frame in 1..=(seconds / FRAME).round() as u32 {
            act(self, (f64::from(frame) * FRAME) as f32);
            self.app.update();
            let mut block = [0.0; 2 * (FRAME * RATE as f64) as usize];
            let world = self.app.world_mut();
            (world.resource_mut::<AudioRenderer>().get_mut()).render(&mut block);
            samples.extend(block);
            (self.events).extend(world.resource_mut::<Messages<AudioEvent>>().drain());
        }
        let [left, right] = Signal::split(RATE, 2, &samples).try_into().unwrap();
        Mix { left, right }
    }

    /// A tenth of a second, once glides and fades are over.
    pub fn listen(&mut self) -> Mix {
        self.run(0.096);
        self.run(0.096)
    }

    /// What has become of a sound so far.
    pub fn outcomes(&self, sound: &str) -> Vec<(Outcome, Option<Entity>)> {
        let outcome = |message: &AudioEvent| match &message.event {
            Event::Sound(event) if event.sound() == sound => {
                Some((event.outcome(), message.entity))
            }
            _ => None,
        };
        self.events.iter().filter_map(outcome).collect()
    }

    /// The plugin's warnings and errors so far.
    pub fn log(&self) -> Vec<String> {
        LOG.with_borrow(Vec::clone)
    }

    pub fn times_logged(&self, text: &str) -> usize {
        self.log().iter().filter(|line| line.contains(text)).count()
    }
}

thread_local! {
    /// An app's systems all run on its test's thread.
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("bevy_clangor")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            LOG.with_borrow_mut(|log| log.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}
