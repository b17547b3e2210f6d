//! Runs other programs: ffmpeg, sox and Python.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Runs a command line on `input`, which stands where it says `IN`. Returns the file `OUT` if the
/// line has one, and otherwise standard output. Any complaint is a failure.
pub fn run(line: &[&str], input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("IN"), input).unwrap();
    let output = Command::new(line[0])
        .args(&line[1..])
        .current_dir(&folder)
        .output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {}: {error}", line[0]));
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && complaint.is_empty(),
        "{line:?}: {complaint}"
    );
    if line.contains(&"OUT") {
        fs::read(folder.path().join("OUT")).unwrap()
    } else {
        output.stdout
    }
}

/// [`run`], for a line whose arguments hold no spaces.
pub fn shell(line: &str, input: &[u8]) -> Vec<u8> {
    run(&line.split_whitespace().collect::<Vec<_>>(), input)
}

/// 20,001 frames at 22,050 Hz, with another tone in each channel, as ffmpeg saves them.
pub fn encode(channels: u16, options: &str) -> Vec<u8> {
    let tone = |channel| format!("0.9*sin(t*{})*sin(t*9)", 1500 + 700 * channel);
    let tones = (0..channels).map(tone).collect::<Vec<_>>().join("|");
    let source = format!("aevalsrc={tones}:s=22050,atrim=end_sample=20001");
    shell(
        &format!("ffmpeg -v error -f lavfi -i {source} {options}"),
        &[],
    )
}

/// Stereo tones with bursts of noise, which make an encoder change its block size and bit rate.
pub fn encode_busy(seconds: u32, options: &str) -> Vec<u8> {
    let channel = |n: u32| {
        format!(
            "0.3*sin(t*{})+0.5*(random({n})-0.5)*gt(sin(t*{}),0.8)",
            1500 + 900 * n,
            17 + n
        )
    };
    let source = format!(
        "aevalsrc='{}|{}':s=44100:d={seconds}",
        channel(0),
        channel(1)
    );
    shell(
        &format!("ffmpeg -v error -f lavfi -i {source} -fflags +bitexact {options} OUT"),
        &[],
    )
}

/// A folder of the outside test files.
pub fn test_data(name: &str) -> PathBuf {
    Path::new(&env::var_os("CLANGOR_TEST_DATA").expect("CLANGOR_TEST_DATA is set")).join(name)
}

pub fn ffmpeg(file: &[u8]) -> Vec<f32> {
    floats(&shell("ffmpeg -v error -i IN -f f32le -", file))
}

pub fn sox(file: &[u8]) -> Vec<f32> {
    floats(&shell("sox -V1 -t wav IN -L -t f32 -", file))
}

pub fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes)
        .collect()
}

/// Checks that no sample is further than `tolerance` from the reference, which may run on for up
/// to `padding` samples.
#[track_caller]
pub fn assert_matches(name: &str, ours: &[f32], theirs: &[f32], tolerance: f32, padding: usize) {
    let lengths = ours.len()..=ours.len() + padding;
    assert!(
        lengths.contains(&theirs.len()),
        "{name}: {} against {}",
        ours.len(),
        theirs.len()
    );
    assert!(ours.iter().all(|sample| sample.is_finite()), "{name}");
    let errors = ours
        .iter()
        .zip(theirs)
        .map(|(ours, theirs)| (ours - theirs).abs());
    let worst = errors.fold(0.0, f32::max);
    assert!(worst <= tolerance, "{name}: a sample is out by {worst}");
}

/// ffmpeg 5 rounds IMA ADPCM's steps in a way of its own, and so drifts within each block.
pub const FFMPEG_IMA_TOLERANCE: f32 = 0.01;
