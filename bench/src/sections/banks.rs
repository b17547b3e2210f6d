//! Opening a built bank, adding a level to it, and reloading a saved file, for projects of several sizes.

use std::fmt::Write;
use std::fs::{self, File};
use std::io::BufWriter;
use std::num::NonZeroUsize;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clangor::tools::Build;
use clangor::{Bank, Engine, Event, Settings};
use clangor_testkit::{Signal, pcm_wav};

use crate::race::median;
use crate::report::table;

const SIZES: [usize; 3] = [100, 1_000, 10_000];
const IN_A_FILE: usize = 100;
/// They are a few frames long, so only opening them counts.
const SAMPLES_FOR_A_FILE: usize = 20;

/// A row for each size.
pub fn write(rounds: NonZeroUsize) -> Result<String> {
    let mut rows = Vec::new();
    for size in SIZES {
        let folder = tempfile::tempdir()?;
        let (sources, built) = (folder.path().join("sounds"), folder.path().join("it.bank"));
        let (bare_sources, bare) = (folder.path().join("bare"), folder.path().join("bare.bank"));
        for (sources, built, shares_samples) in
            [(&sources, &built, false), (&bare_sources, &bare, true)]
        {
            write_project(sources, size / IN_A_FILE, shares_samples)?;
            Build::new(&Bank::loader().path(sources))?
                .write(BufWriter::new(File::create(built)?))?;
        }
        let runs = (0..rounds.get()).map(|round| time_all(&sources, [&built, &bare], round));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let column =
            |index: usize| format!("{:.1}", median(runs.iter().map(|run| run[index]).collect()));
        rows.push(
            [size.to_string()]
                .into_iter()
                .chain((0..runs[0].len()).map(column))
                .collect(),
        );
    }
    let heads = [
        "Definitions",
        "Load sources",
        "Load the bank",
        "With only 20 samples",
        "Make an engine",
        "Add a level",
        "Save to reload",
        "Its longest update",
    ];
    Ok(table(
        "Milliseconds. The level has 100 definitions.",
        &heads,
        0,
        rows,
    ))
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

fn time_all(sources: &Path, [built, bare]: [&Path; 2], round: usize) -> Result<[f64; 7]> {
    let (watched, from_sources) = timed(|| Bank::loader().path(sources).watch(true).load());
    let (few, from_bare) = timed(|| Bank::load(bare));
    drop(few?);
    let (bank, from_bank) = timed(|| Bank::load(built));
    let (engine, linking) = timed(|| Engine::offline(bank?, Settings::default()));
    let (mut engine, _renderer) = engine?;
    let level = Bank::loader()
        .file("level.snd", config("level", 0, 0, 0.5))
        .load()?;
    let (added, adding) = timed(|| engine.add_bank(level));
    added?;
    if let Some(problem) = engine.diagnostics().first() {
        bail!("{problem}");
    }
    let [latency, longest] = time_save(watched?, sources, round)?;
    Ok([
        from_sources,
        from_bank,
        from_bare,
        linking,
        adding,
        latency,
        longest,
    ])
}

fn time_save(bank: Bank, sources: &Path, round: usize) -> Result<[f64; 2]> {
    let (mut engine, _renderer) = Engine::offline(bank, Settings::default())?;
    // The watcher has then settled.
    thread::sleep(Duration::from_millis(300));
    fs::write(
        sources.join(".new"),
        config("s", 0, 0, 1.0 / (round + 3) as f32),
    )?;
    fs::rename(sources.join(".new"), sources.join("0.snd"))?;
    let (start, mut longest) = (Instant::now(), 0.0);
    loop {
        longest = timed(|| engine.update()).1.max(longest);
        if let Some(Event::Reloaded(reload)) = engine.next_event() {
            ensure!(reload.errors().is_empty(), "{}", reload.errors()[0]);
            return Ok([start.elapsed().as_secs_f64() * 1e3, longest]);
        }
        ensure!(
            start.elapsed() < Duration::from_secs(30),
            "a saved file was never reloaded"
        );
        thread::sleep(Duration::from_millis(1));
    }
}

fn write_project(folder: &Path, files: usize, shares_samples: bool) -> Result<()> {
    fs::create_dir_all(folder.join("samples"))?;
    let wav = pcm_wav(&[&Signal::from_fn(44_100, 16, |_| 0.5)]);
    for file in 0..files {
        let set = if shares_samples { 0 } else { file };
        fs::write(
            folder.join(format!("{file}.snd")),
            config("s", file, set, 0.5),
        )?;
        for sample in 0..SAMPLES_FOR_A_FILE {
            fs::write(
                folder.join(format!("samples/take_{set}_{sample}.wav")),
                &wav,
            )?;
        }
    }
    Ok(())
}

/// A bus, a template, and heirs with two samples each, of which every tenth is a layered sound.
fn config(prefix: &str, file: usize, set: usize, gain: f32) -> String {
    let own = format!("{prefix}_{file}");
    let mut text = format!(
        "Bus() {{ Name(\"{own}\"); Gain({gain}); }}\n\
         Sound() {{ Name(\"{own}_base\"); Bus(\"{own}\"); MinDistance(4); MaxDistance(120); RollOff(1); ReverbGain(0.3); }}\n"
    );
    for index in 2..IN_A_FILE {
        let [one, other] = [index, index + 1].map(|it| it % SAMPLES_FOR_A_FILE);
        _ = match index % 10 {
            9 => writeln!(
                text,
                "SoundLayered()\n{{\n    Name(\"{own}_{index}\");\n    Layer(\"near\", \"{own}_{}\");\n    Layer(\"far\", \"{own}_{}\", 0.1);\n}}",
                index - 1,
                index - 2
            ),
            _ => writeln!(
                text,
                "Sound()\n{{\n    Name(\"{own}_{index}\");\n    Inherit(\"{own}_base\");\n    Gain(0.8);\n    PitchDev(0.1);\n    \
                 SampleList()\n    {{\n        Sample(\"take_{set}_{one}\", 0.5);\n        Sample(\"take_{set}_{other}\", 0.5);\n    }}\n}}"
            ),
        };
    }
    text
}
