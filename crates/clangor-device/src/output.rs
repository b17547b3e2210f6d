//! Starts and stops the two threads.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::source::Source;
use super::status::Status;
use super::{DeviceEvent, Feed, Request, backend};

const SHORTEST_BUFFER: Duration = Duration::from_millis(2);
const LONGEST_BUFFER: Duration = Duration::from_secs(2);

/// How long starting waits for the first attempt to open a device.
const START_WAIT: Duration = Duration::from_secs(2);

/// How long dropping waits for a thread that is stuck inside a system's audio library.
const STOP_WAIT: Duration = Duration::from_secs(2);

/// What the game's side and the threads share.
pub(super) struct Shared {
    pub(super) request: Request,
    pub(super) source: Source,
    pub(super) status: Status,
}

impl Shared {
    pub(super) fn new(feed: impl Feed, mut request: Request) -> Arc<Self> {
        request.buffer = request.buffer.clamp(SHORTEST_BUFFER, LONGEST_BUFFER);
        let source = Source::new(feed, &request);
        Arc::new(Self {
            request,
            source,
            status: Status::default(),
        })
    }
}

/// Plays a feed until it is dropped: on a device when there is one, and to nobody when not.
pub struct Output {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl Output {
    /// Starts playing, and waits a short while to learn whether there is a device.
    ///
    /// Fails only if a thread cannot be started.
    pub fn start(feed: impl Feed, request: Request) -> io::Result<Self> {
        let mut output = Self {
            shared: Shared::new(feed, request),
            threads: Vec::new(),
        };
        output.spawn("clangor-clock", |shared| {
            shared.source.keep_time(&shared.request)
        })?;
        output.spawn("clangor-device", backend::keep_playing)?;
        output.shared.status.await_first_attempt(START_WAIT);
        Ok(output)
    }

    fn spawn(&mut self, name: &str, job: fn(&Arc<Shared>)) -> io::Result<()> {
        let shared = Arc::clone(&self.shared);
        let builder = thread::Builder::new().name(name.to_owned());
        self.threads.push(builder.spawn(move || job(&shared))?);
        Ok(())
    }

    /// The oldest event not yet taken. Never blocks.
    pub fn next_event(&mut self) -> Option<DeviceEvent> {
        self.shared.status.next_event()
    }

    /// The name of the device in use.
    pub fn device(&self) -> Option<String> {
        self.shared.status.device()?.ok()
    }

    /// Why no device is in use, in words for a user.
    pub fn absence(&self) -> Option<String> {
        self.shared.status.device()?.err()
    }

    /// The time from the feed to the speakers, as well as is known. Zero with no device.
    pub fn latency(&self) -> Duration {
        self.shared.status.latency()
    }

    /// How often a device has run out of audio.
    pub fn underruns(&self) -> u64 {
        self.shared.status.underruns()
    }

    /// A reference that stays alive for as long as either thread does.
    #[cfg(all(test, target_os = "linux"))]
    pub(super) fn watch_shared(&self) -> std::sync::Weak<Shared> {
        Arc::downgrade(&self.shared)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.shared.source.close();
        let deadline = Instant::now() + STOP_WAIT;
        for handle in self.threads.drain(..) {
            handle.thread().unpark();
            while !handle.is_finished() && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(1));
            }
            if handle.is_finished() {
                // A panic on the thread has been reported there already.
                let _ = handle.join();
            }
        }
    }
}
