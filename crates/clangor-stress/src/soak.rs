//! A random game for hours, watched for leaks and drift.

use std::fs;
use std::time::{Duration, Instant};

use clangor::{Bank, Play, Settings};
use clangor_testkit::{Random, Signal, float_wav, pcm_wav};

use crate::game::Game;
use crate::projects::banks;
use crate::stage::Stage;
use crate::{ALLOCATOR, Dice};

const RATE: u64 = 48_000;
/// The limiter's delay.
const DELAY: u64 = 64;
/// The frames between saves of the watched file.
const SAVE_INTERVAL: u64 = 120 * RATE;

/// How things stand at the end of a stretch, with every sound stopped. Counts are from the start.
#[derive(Debug)]
pub struct Reading {
    /// Of audio.
    pub seconds: f64,
    /// Of every kind.
    pub calls: u64,
    /// Whether or not they were heard.
    pub plays: u64,
    /// Banks added, removed and replaced, and changes of profile.
    pub bank_changes: u64,
    /// Of a file that was saved.
    pub reloads: u64,
    /// What the whole process has allocated and not freed.
    pub bytes: usize,
    /// The frames by which a resampled loop and a sequence, which have played all along, are late.
    pub drift: [f64; 2],
}

/// Plays stretch after stretch, each of about this many seconds.
///
/// It panics at a sample that is not finite, a play without its last event, a voice that is left over, or a clock that
/// differs from the frames rendered. It aborts if the renderer allocates.
pub fn soak(seconds: u64, seed: u64) -> impl Iterator<Item = Reading> {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let config = folder.path().join("level.snd");
    let save = move |version: u64| {
        let text = format!(
            r#"Sound() {{ Name("piece"); Gain(0.{version}); Looping({}); SampleList() {{ Sample("d"); }} }}"#,
            version % 2
        );
        fs::write(&config, text).expect("there is room");
    };
    save(0);
    fs::write(
        folder.path().join("d.wav"),
        pcm_wav(&[&Signal::tone(22_050, 500.0, 0.25, 1.0)]),
    )
    .expect("there is room");
    let watched = Bank::loader()
        .path(folder.path())
        .watch(true)
        .load()
        .expect("it has just been written");
    let mut stage = Stage::open(
        banks()[0][3].clone(),
        Settings::default().profile("tight-modern"),
        false,
    )
    .expect("the settings are valid");
    stage
        .audio
        .add_bank(watched)
        .expect("a thread can be started");
    let mut game = Game::new(stage, 0, false, Dice::Seeded(Random(seed), 0));
    let mut metronome = Metronome::start();

    (1..).map(move |stretch| {
        let _kept = &folder;
        game.project = stretch as usize % 3;
        let end = stretch * seconds * RATE;
        while game.stage.frames < end {
            let reloads = game.stage.reloads;
            save(reloads + 1);
            let next = end.min(game.stage.frames + SAVE_INTERVAL);
            while game.stage.frames < next {
                (0..3).for_each(|_| game.call());
                game.run(800);
            }
            // Audio runs far ahead of the wall clock, by which a save is noticed.
            let began = Instant::now();
            while game.stage.reloads == reloads {
                assert!(
                    began.elapsed() < Duration::from_secs(60),
                    "the save was not reloaded"
                );
                std::thread::sleep(Duration::from_millis(5));
                game.run(0);
            }
        }
        game.wind_down();
        let (frames, time) = (game.stage.frames, game.stage.audio.time());
        assert!(
            (time * RATE as f64 - frames as f64).abs() <= 256.0,
            "{time} s after {frames} frames"
        );
        Reading {
            seconds: frames as f64 / RATE as f64,
            calls: game.calls,
            plays: game.played,
            bank_changes: game.bank_changes,
            reloads: game.stage.reloads,
            drift: metronome.drift_at(frames),
            bytes: ALLOCATOR.allocated(),
        }
    })
}

/// An engine of its own, since the game stops and seeks everything. On the left a loop at 44.1 kHz clicks once a second,
/// and on the right a sequence clicks on each beat.
struct Metronome(Stage);

impl Metronome {
    const TEMPO: f64 = 97.0;

    fn start() -> Self {
        let text = format!(
            r#"Profile() {{ Name("small"); Voices(4); Instances(8); }}
            Sound() {{ Name("loop"); Looping(1); Pan(-1); SampleList() {{ Sample("second"); }} }}
            Sound() {{ Name("click"); Pan(1); SampleList() {{ Sample("click"); }} }}
            Sequence() {{ Name("beat"); Tempo({}); Looping(1); Length(1); At(0) {{ Play("click"); }} }}"#,
            Self::TEMPO
        );
        let click = |rate, frames| {
            float_wav(&[&Signal::from_fn(rate, frames, |frame| {
                0.5 * f64::from(frame == 0)
            })])
        };
        let loader = Bank::loader()
            .file("a.snd", text)
            .file("second.wav", click(44_100, 44_100))
            .file("click.wav", click(48_000, 9));
        let bank = loader.profile("small").load().expect("it is in memory");
        let mut stage =
            Stage::open(bank, Settings::default(), false).expect("the settings are valid");
        for name in ["loop", "beat"] {
            let play = stage.audio.play(Play::new(name));
            stage.follow(play);
        }
        Self(stage)
    }

    /// How late each side's next click is, against a whole number of its periods.
    fn drift_at(&mut self, frame: u64) -> [f64; 2] {
        while self.0.frames < frame {
            self.0.run(4800);
        }
        let start = self.0.frames;
        self.0.run(2 * RATE as usize);
        let sides = Signal::split(RATE as u32, 2, &self.0.output);
        [
            (&sides[0], RATE as f64),
            (&sides[1], RATE as f64 * 60.0 / Self::TEMPO),
        ]
        .map(|(side, period)| {
            let inner = 100..side.len() - 100;
            let peak = inner
                .max_by(|&a, &b| side[a].total_cmp(&side[b]))
                .expect("it is not empty");
            assert!(side[peak] > 0.1, "the metronome has stopped");
            // The centre of a click's energy gives its time to a fraction of a frame.
            let energy = |frame: usize| f64::from(side[frame]).powi(2);
            let around = peak - 20..peak + 21;
            let centre = around
                .clone()
                .map(|frame| frame as f64 * energy(frame))
                .sum::<f64>()
                / around.map(energy).sum::<f64>();
            let time = start as f64 + centre - DELAY as f64;
            time - (time / period).round() * period
        })
    }
}
