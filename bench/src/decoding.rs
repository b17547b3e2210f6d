//! Times Clangor's decoders beside ffmpeg's.

use std::fs;
use std::hint::black_box;
use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clangor_formats::{Decoder, Samples};
use clangor_testkit::bink::bik;

use crate::race::median;
use crate::take::thread_nanoseconds;

/// The stereo tracks of a generated file.
const GENERATED: [(&str, usize); 2] = [("Generated Bink, RDFT", 1), ("Generated Bink, DCT", 3)];
/// Video frames of one block each: about 90 seconds.
const FRAMES: usize = 2048;
/// Frames asked for at a time, as the streamer does.
const READ: usize = 4096;

/// A Markdown table for the generated files, and for the first track of each of `files`.
pub fn compare(files: &[PathBuf], rounds: NonZeroUsize) -> Result<String> {
    let generated = tempfile::NamedTempFile::new()?;
    fs::write(&generated, bik(b'i', 44_100, &[1; FRAMES]))?;
    let tracks = GENERATED.map(|(name, track)| (name.to_owned(), generated.path(), track));
    let given = (files.iter()).map(|file| (file.display().to_string(), file.as_path(), 0));

    let mut table = "| Decoding | Seconds | Clangor, ms | ffmpeg, ms | Speed |\n".to_owned();
    table += "|---|---:|---:|---:|---:|\n";
    for (name, path, track) in tracks.into_iter().chain(given) {
        let cells = race(path, track, rounds).with_context(|| format!("cannot time {name}"))?;
        table += &format!("| {name} | {cells} |\n");
    }
    Ok(table)
}

/// Whether there is anything to compare with.
pub fn has_ffmpeg() -> bool {
    Command::new("ffmpeg").arg("-version").output().is_ok()
}

fn race(path: &Path, track: usize, rounds: NonZeroUsize) -> Result<String> {
    let bytes = fs::read(path)?;
    let (mut ours, mut theirs, mut seconds) = (Vec::new(), Vec::new(), 0.0);
    for _ in 0..rounds.get() {
        let start = thread_nanoseconds();
        seconds = decode(&bytes, track)?;
        ours.push((thread_nanoseconds() - start) / 1e6);
        theirs.push(ffmpeg_milliseconds(path, track)?);
    }
    let (ours, theirs) = (median(ours), median(theirs));
    let speed = theirs / ours;
    Ok(format!(
        "{seconds:.0} | {ours:.1} | {theirs:.1} | {speed:.2}x"
    ))
}

/// Returns the seconds of audio.
fn decode(bytes: &[u8], track: usize) -> Result<f64> {
    let mut decoder = Decoder::with_track(Cursor::new(bytes), track)?;
    let mut samples = Samples::F32(Vec::new());
    while decoder.read(READ, &mut samples)? > 0 {
        black_box(&mut samples).clear();
    }
    Ok(decoder.position() as f64 / f64::from(decoder.info().rate))
}

fn ffmpeg_milliseconds(path: &Path, track: usize) -> Result<f64> {
    let output = Command::new("ffmpeg")
        .args(["-nostdin", "-benchmark", "-threads", "1", "-i"])
        .arg(path)
        .args(["-map", &format!("0:a:{track}"), "-c:a", "pcm_f32le"])
        .args(["-f", "null", "-"])
        .output()
        .context("cannot run `ffmpeg`")?;
    let log = String::from_utf8_lossy(&output.stderr);
    let seconds = |key: &str| {
        log.split_once(key)?
            .1
            .split_once('s')?
            .0
            .parse::<f64>()
            .ok()
    };
    let (user, system) = (seconds("utime=").zip(seconds("stime=")))
        .filter(|_| output.status.success())
        .with_context(|| format!("ffmpeg failed:\n{log}"))?;
    Ok((user + system) * 1e3)
}
