//! A real PulseAudio server on a private socket, and a recorder of what it plays.
//!
//! Both need programs from Debian's `pulseaudio` and `pulseaudio-utils`. Nothing here touches the
//! user's own server or settings.

use std::fs::{self, File};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::{NamedTempFile, TempDir};

use crate::{wait_for, wait_until};

/// The name of the stereo sink that a server starts with.
pub const SINK: &str = "speakers";

/// A private server, which may be stopped and started at one address. Dropping it ends it.
#[derive(Debug)]
pub struct Server {
    process: Option<Process>,
    folder: TempDir,
}

impl Server {
    /// A running server whose one sink, [`SINK`], plays at `rate`.
    pub fn running(rate: u32) -> Self {
        let mut server = Self::stopped();
        server.start(rate);
        server
    }

    /// An address at which nothing listens until [`start`](Self::start).
    pub fn stopped() -> Self {
        let folder = TempDir::new().expect("a scratch folder");
        Self {
            process: None,
            folder,
        }
    }

    /// The address, in the form that `PULSE_SERVER` takes.
    pub fn address(&self) -> String {
        format!("unix:{}", self.socket().display())
    }

    /// Starts or restarts the server with [`SINK`] at `rate`, and waits until it listens.
    pub fn start(&mut self, rate: u32) {
        self.stop();
        let (socket, log) = (self.socket(), self.folder.path().join("log"));
        let listener = format!("module-native-protocol-unix socket={}", socket.display());
        let mut process = Process::spawn(
            self.command("pulseaudio")
                .args([
                    "-n",
                    "--daemonize=no",
                    "--use-pid-file=no",
                    "--exit-idle-time=-1",
                ])
                .args(["--disable-shm", "--realtime=no", "--high-priority=no"])
                // The sink comes first, so that whoever can connect finds it there.
                .args([
                    "-L",
                    &format!("module-null-sink {}", sink_settings(SINK, rate, 2)),
                ])
                .args(["-L", &format!("{listener} auth-anonymous=1")])
                .stderr(File::create(&log).expect("a log file")),
        );
        wait_until("the server listens", || {
            let ended = process.0.try_wait().expect("the server's status").is_some();
            assert!(!ended, "pulseaudio ended: {:?}", fs::read_to_string(&log));
            UnixStream::connect(&socket).is_ok()
        });
        self.process = Some(process);
    }

    /// Kills the server, as a crash would.
    pub fn stop(&mut self) {
        self.process = None;
    }

    /// Makes the server hang, with its sockets left open.
    pub fn freeze(&self) {
        self.signal(Signal::STOP);
    }

    /// Lets a frozen server carry on.
    pub fn thaw(&self) {
        self.signal(Signal::CONT);
    }

    /// Plugs in another sink, whose description is `Test-` and then its name.
    pub fn add_sink(&self, name: &str, rate: u32, channels: u16) {
        self.control(&[
            "load-module",
            "module-null-sink",
            &sink_settings(name, rate, channels),
        ]);
    }

    /// Unplugs a sink.
    pub fn remove_sink(&self, name: &str) {
        let modules = self.control(&["list", "short", "modules"]);
        let setting = format!("sink_name={name} ");
        let line = modules.lines().find(|line| line.contains(&setting));
        let index = line.and_then(|line| line.split('\t').next());
        self.control(&["unload-module", index.expect("a sink of that name")]);
    }

    /// Runs `pactl` against this server, and returns what it prints.
    pub fn control(&self, arguments: &[&str]) -> String {
        let output = self.command("pactl").args(arguments).output();
        let output = output.expect("`pactl` should be installed");
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "pactl {arguments:?}: {complaint}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Records a sink until the recorder is dropped. Whatever is played after this returns is
    /// caught, and is caught exactly if `rate` and `channels` are the sink's own.
    pub fn record(&self, sink: &str, rate: u32, channels: u16) -> Recorder {
        let file = NamedTempFile::new().expect("a scratch file");
        let process = Process::spawn(
            self.command("parec")
                .args(["--raw", "--format=float32le", "--latency-msec=50"])
                .arg(format!("--device={sink}.monitor"))
                .arg(format!("--rate={rate}"))
                .arg(format!("--channels={channels}"))
                .args(channel_map(channels).map(|map| format!("--channel-map={map}")))
                .stdout(file.reopen().expect("the scratch file")),
        );
        let recorder = Recorder {
            _process: process,
            file,
            channels: channels.into(),
        };
        wait_until("the recording begins", || !recorder.samples().is_empty());
        recorder
    }

    /// A command whose home is the scratch folder and whose sound server is this one.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for name in [
            "HOME",
            "XDG_CONFIG_HOME",
            "XDG_RUNTIME_DIR",
            "PULSE_RUNTIME_PATH",
        ] {
            command.env(name, self.folder.path());
        }
        let no_bus = format!("unix:path={}", self.folder.path().join("no-bus").display());
        command
            .env("PULSE_SERVER", self.address())
            .env("DBUS_SESSION_BUS_ADDRESS", &no_bus)
            .env("DBUS_SYSTEM_BUS_ADDRESS", &no_bus)
            .env_remove("DISPLAY")
            .stdin(Stdio::null());
        command
    }

    fn socket(&self) -> PathBuf {
        self.folder.path().join("socket")
    }

    fn signal(&self, signal: Signal) {
        let Process(child) = self.process.as_ref().expect("a running server");
        kill_process(Pid::from_child(child), signal).expect("the server takes a signal");
    }
}

fn sink_settings(name: &str, rate: u32, channels: u16) -> String {
    let map = channel_map(channels).map(|map| format!("channel_map={map}"));
    format!(
        "sink_name={name} sink_properties=device.description=Test-{name} norewinds=1 \
         format=float32le rate={rate} channels={channels} {}",
        map.unwrap_or_default()
    )
}

/// WAV's order for the surround layouts, where PulseAudio's default is another.
fn channel_map(channels: u16) -> Option<&'static str> {
    Some(match channels {
        4 => "front-left,front-right,rear-left,rear-right",
        5 => "front-left,front-right,front-center,rear-left,rear-right",
        6 => "front-left,front-right,front-center,lfe,rear-left,rear-right",
        8 => "front-left,front-right,front-center,lfe,rear-left,rear-right,side-left,side-right",
        _ => return None,
    })
}

/// A recording in progress. Samples are interleaved, in WAV's channel order.
#[derive(Debug)]
pub struct Recorder {
    _process: Process,
    file: NamedTempFile,
    channels: usize,
}

impl Recorder {
    /// Every whole frame so far.
    pub fn samples(&self) -> Vec<f32> {
        let bytes = fs::read(self.file.path()).expect("the recording");
        let whole = bytes.len() - bytes.len() % (size_of::<f32>() * self.channels);
        let (words, _) = bytes[..whole].as_chunks();
        words.iter().copied().map(f32::from_le_bytes).collect()
    }

    /// Waits for `frames` frames, counted from the first that is not silent, and returns them.
    pub fn sound(&self, frames: usize) -> Vec<f32> {
        wait_for("enough sound is recorded", || {
            let samples = self.samples();
            let first = samples.iter().position(|sample| *sample != 0.0)? / self.channels;
            let sound = samples.get(first * self.channels..(first + frames) * self.channels)?;
            Some(sound.to_vec())
        })
    }
}

/// A child process that ends when this is dropped.
#[derive(Debug)]
struct Process(Child);

impl Process {
    fn spawn(command: &mut Command) -> Self {
        match command.spawn() {
            Ok(child) => Self(child),
            Err(error) => panic!("cannot run {:?}: {error}", command.get_program()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the process has already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
