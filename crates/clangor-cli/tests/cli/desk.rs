//! A scratch folder in which the program is run.

use std::f64::consts::TAU;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use clangor_formats::decode;
use clangor_testkit::{Signal, float_wav};
use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_clangor");
const RATE: u32 = 48_000;

const SOUNDS: &str = r#"Sound() { Name("beep"); Gain(0.5); SampleList() { Sample("tone"); } }
Sound() { Name("hum"); Inherit("beep"); Looping(1); }
Scene() { Name("late"); Duration(1); At(0.25) { Play("beep"); } }
"#;

pub struct Desk(TempDir);

impl Desk {
    /// The project `p` has `beep`, its loop `hum`, and the scene `late`.
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("p/sounds.snd", SOUNDS);
        desk.write("p/tone.wav", float_wav(&[&tone()]));
        desk
    }

    /// The same, with `text` as `p/more.snd`.
    pub fn with(text: &str) -> Self {
        let desk = Self::new();
        desk.write("p/more.snd", text);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The left and right of a stereo file.
    pub fn audio(&self, name: &str) -> [Signal; 2] {
        let audio = decode(&self.read(name)).unwrap();
        let sides = Signal::split(audio.rate, audio.channels.into(), &audio.samples.to_f32());
        sides.try_into().unwrap()
    }

    pub fn trace(&self, name: &str) -> Vec<Value> {
        let text = String::from_utf8(self.read(name)).unwrap();
        text.lines().map(|line| line.parse().unwrap()).collect()
    }

    /// The names of everything beside the project, hidden or not.
    pub fn outputs(&self) -> Vec<String> {
        let mut names = self.names_in(".");
        names.retain(|name| name != "p");
        names
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// Runs another program here, which must succeed.
    #[track_caller]
    pub fn tool(&self, program: &str, words: &str) -> Said {
        Said::by(self.prepare(Command::new(program), words), 0)
    }

    /// What ffprobe says of a file's audio, with commas between the facts.
    pub fn probe(&self, name: &str, facts: &str) -> String {
        let words = format!("-select_streams a:0 -show_entries stream={facts} -of csv=p=0 {name}");
        self.tool("ffprobe", &words).text().trim().to_owned()
    }

    /// The interleaved samples that ffmpeg decodes from a file, whose name options may follow.
    pub fn reference(&self, words: &str) -> Vec<f32> {
        // The limit on size keeps an ffmpeg that runs away from filling the machine's memory.
        let bytes = self
            .tool("ffmpeg", &format!("-i {words} -fs 20M -f f32le -"))
            .out;
        let (words, _) = bytes.as_chunks();
        words.iter().copied().map(f32::from_le_bytes).collect()
    }

    /// Sets a command to work here, with these words as arguments.
    pub fn prepare(&self, mut command: Command, words: &str) -> Command {
        command.args(words.split_whitespace());
        command.current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn command(&self, words: &str) -> Command {
        self.prepare(Command::new(PROGRAM), words)
    }

    /// The program, run after a shell has set something up.
    #[cfg(unix)]
    pub fn after(&self, setup: &str, words: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\""), PROGRAM]);
        self.prepare(shell, words)
    }

    #[track_caller]
    pub fn run(&self, words: &str, status: i32) -> Said {
        Said::by(self.command(words), status)
    }

    /// Renders from the project to `out.wav`, and returns its sides.
    #[track_caller]
    pub fn render(&self, options: &str) -> [Signal; 2] {
        self.run(&format!("render p -o out.wav {options}"), 0);
        self.audio("out.wav")
    }
}

/// What a run printed.
pub struct Said {
    pub out: Vec<u8>,
    pub err: String,
}

impl Said {
    #[track_caller]
    pub fn by(mut command: Command, status: i32) -> Self {
        let output = command.output().unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{err}");
        let out = output.stdout;
        Self { out, err }
    }

    #[track_caller]
    pub fn mentions(&self, phrases: &[&str]) -> &Self {
        for phrase in phrases {
            assert!(self.err.contains(phrase), "no {phrase:?} in:\n{}", self.err);
        }
        self
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.out).unwrap()
    }

    pub fn json(&self) -> Value {
        self.text().parse().unwrap()
    }
}

/// The project's one sample: 0.1 s of a 1 kHz cosine at half scale, so its first frame is a peak.
pub fn tone() -> Signal {
    Signal::from_fn(RATE, 4800, |frame| 0.5 * (TAU * frame as f64 / 48.0).cos())
}

/// The furthest that `samples` strays from `source` times `gain`, over the whole of `source`.
pub fn largest_error(samples: &[f32], source: &[f32], gain: f32) -> f64 {
    let error = |frame: usize| f64::from(samples[frame] - source[frame] * gain);
    Signal::from_fn(RATE, source.len(), error).peak()
}
