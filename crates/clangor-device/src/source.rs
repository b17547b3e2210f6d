//! The feed, pulled by a device or else by the clock.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::{Feed, Request};

/// How long sound takes to come back after some was thrown away.
const FADE_IN: Duration = Duration::from_millis(5);

/// How often the clock pulls the feed when no device does.
const TICK: Duration = Duration::from_millis(5);

/// How often the clock checks on a device that is pulling.
const WATCH: Duration = Duration::from_millis(25);

/// How long a device may go without pulling, beyond two buffers, before the clock stands in.
const PATIENCE: Duration = Duration::from_millis(250);

/// The clock makes up this much lost time at most. A longer gap means that the whole program was
/// stopped, as by a debugger, and its sounds should carry on from where they were.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(5);

/// The most frames that the clock pulls at once.
const CHUNK: usize = 256;

/// The feed, and who is pulling it.
pub(super) struct Source {
    /// The audio threads only ever try this lock, so neither waits for the other. They meet only
    /// as a device takes over from the clock, when the sound is about to fade in from silence.
    player: Mutex<Option<Player>>,
    epoch: Instant,
    /// When a device last pulled, in nanoseconds from `epoch`.
    pulled_at: AtomicU64,
    /// Whether a device is open, or the first attempt to open one is under way.
    device_expected: AtomicBool,
    closed: AtomicBool,
}

impl Source {
    pub(super) fn new(feed: impl Feed, request: &Request) -> Self {
        let fade_frames = request.frames_in(FADE_IN);
        let player = Player {
            feed: Box::new(feed),
            channels: request.channels.max(1).into(),
            fade_frames,
            faded: fade_frames,
        };
        Self {
            player: Mutex::new(Some(player)),
            epoch: Instant::now(),
            pulled_at: AtomicU64::new(0),
            device_expected: AtomicBool::new(true),
            closed: AtomicBool::new(false),
        }
    }

    /// Fills a device's buffer.
    pub(super) fn play(&self, out: &mut [f32]) {
        self.pulled_at
            .store(self.epoch.elapsed().as_nanos() as u64, Relaxed);
        self.device_expected.store(true, Relaxed);
        if !self.with_player(|player| player.play(out)) {
            out.fill(0.0);
        }
    }

    /// Has the clock take over at once, until a device next pulls.
    pub(super) fn detach(&self) {
        self.device_expected.store(false, Relaxed);
    }

    /// How long it is since a device pulled.
    pub(super) fn unheard_for(&self) -> Duration {
        self.epoch.elapsed().saturating_sub(self.pulled_at())
    }

    /// Drops the feed, on the calling thread, and tells the others to end.
    pub(super) fn close(&self) {
        self.closed.store(true, Relaxed);
        self.player
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// The clock thread: until the source is closed, throws away in real time what no device pulls.
    pub(super) fn keep_time(&self, request: &Request) {
        let channels = usize::from(request.channels);
        let mut scrap = vec![0.0; CHUNK * channels];
        let patience = PATIENCE + 2 * request.buffer;
        let longest_gap = request.frames_in(patience + LONGEST_CATCH_UP);
        // Frames are counted from the device's last pull, so late wake-ups never add up to drift.
        let (mut origin, mut done) = (Duration::ZERO, 0);
        while !self.is_closed() {
            if self.device_expected.load(Relaxed) && self.unheard_for() < patience {
                thread::park_timeout(WATCH);
                continue;
            }
            if origin != self.pulled_at() {
                (origin, done) = (self.pulled_at(), 0);
            }
            let due = request.frames_in(self.epoch.elapsed().saturating_sub(origin));
            if due - done > longest_gap {
                done = due;
            }
            let frames = (due - done).min(CHUNK as u64);
            let chunk = &mut scrap[..frames as usize * channels];
            let pulled = frames > 0 && self.with_player(|player| player.discard(chunk));
            if pulled {
                done += frames;
            }
            if done == due || !pulled {
                thread::park_timeout(TICK);
            }
        }
    }

    fn pulled_at(&self) -> Duration {
        Duration::from_nanos(self.pulled_at.load(Relaxed))
    }

    /// Returns false, without waiting, if the player is in use or gone.
    fn with_player(&self, job: impl FnOnce(&mut Player)) -> bool {
        let attempt = self.player.try_lock();
        attempt.is_ok_and(|mut player| player.as_mut().map(job).is_some())
    }
}

struct Player {
    feed: Box<dyn Feed>,
    channels: usize,
    fade_frames: u64,
    /// How many frames of the fade have been played.
    faded: u64,
}

impl Player {
    fn play(&mut self, out: &mut [f32]) {
        self.feed.fill(out);
        let left = (self.fade_frames - self.faded) as usize;
        for frame in out.chunks_mut(self.channels).take(left) {
            let gain = self.faded as f32 / self.fade_frames as f32;
            frame.iter_mut().for_each(|sample| *sample *= gain);
            self.faded += 1;
        }
    }

    fn discard(&mut self, scrap: &mut [f32]) {
        self.feed.fill(scrap);
        self.faded = 0;
    }
}
