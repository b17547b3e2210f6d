//! The thread that reloads a bank when its files change.
//!
//! The system's notices only say where to look. What counts is whether a file's length or time, or a folder's names,
//! differ from what the load saw. So it makes no difference how an editor saves, and a file system that gives no
//! notices is served by looking now and then.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::place::Files;
use super::witness::Evidence;
use super::{Bank, Resolved};
use crate::Error;

/// A change is believed once the files have stayed as they are for this long.
const QUIET: Duration = Duration::from_millis(20);
/// The longest wait for a file that is gone or empty to come back, and for files that go on changing to stop.
const PATIENCE: Duration = Duration::from_millis(120);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// The least time between looks at every file. They are spaced further if they would take over a twentieth of a core.
const ROUND: Duration = Duration::from_millis(100);
const REST: u32 = 20;

/// What came of a change to some files.
pub(crate) struct Revision {
    pub files: Vec<PathBuf>,
    /// Those among which it was resolved, which may since have changed.
    pub neighbours: Neighbours,
    pub outcome: Result<(Bank, Resolved), Error>,
}

/// An engine's other banks.
#[derive(Clone, Default)]
pub(crate) struct Neighbours {
    pub before: Bank,
    pub after: Bank,
}

impl Neighbours {
    pub fn around(&self, bank: &Bank) -> Bank {
        Bank::joined([&self.before, bank, &self.after])
    }
}

enum Message {
    /// The system says that something has happened to these.
    Touched(Vec<PathBuf>),
    Quit,
}

/// The thread ends soon after this is dropped.
pub(crate) struct Watcher {
    messages: Sender<Message>,
    neighbours: Arc<Mutex<Neighbours>>,
    revisions: Receiver<Revision>,
}

impl Watcher {
    /// `profile` gives the loader rules.
    pub fn start(bank: Bank, neighbours: Neighbours, profile: String) -> io::Result<Self> {
        let ((messages, inbox), (outbox, revisions)) = (channel(), channel());
        let (notices, neighbours) = (messages.clone(), Arc::new(Mutex::new(neighbours)));
        let shared = neighbours.clone();
        let work = move || {
            let alarm = Alarm::new(notices);
            Watch {
                inbox,
                outbox,
                alarm,
                neighbours: shared,
                profile,
            }
            .run(bank)
        };
        thread::Builder::new()
            .name("clangor reload".into())
            .spawn(work)?;
        Ok(Self {
            messages,
            neighbours,
            revisions,
        })
    }

    pub fn set_neighbours(&self, neighbours: Neighbours) {
        *self
            .neighbours
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = neighbours;
    }

    pub fn next_revision(&mut self) -> Option<Revision> {
        self.revisions.try_recv().ok()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Quit);
    }
}

struct Watch {
    inbox: Receiver<Message>,
    outbox: Sender<Revision>,
    alarm: Alarm,
    neighbours: Arc<Mutex<Neighbours>>,
    profile: String,
}

impl Watch {
    fn run(mut self, mut bank: Bank) -> Option<()> {
        let files = bank.origin.as_ref()?.loader.files();
        let mut seen = bank.origin.as_ref()?.evidence.clone();
        loop {
            self.alarm.cover(seen.folders());
            let now = self.await_change(&seen, &files)?;
            let changes = now.changes_since(&seen);
            let neighbours = self.neighbours.lock().ok()?.clone();
            let outcome = bank
                .origin
                .as_ref()?
                .reload(&bank, &neighbours, &self.profile);
            seen = now;
            if let Ok((newer, _)) = &outcome {
                (bank, seen) = (newer.clone(), newer.origin.as_ref()?.evidence.clone());
            }
            self.outbox
                .send(Revision {
                    files: changes,
                    neighbours,
                    outcome,
                })
                .ok()?;
        }
    }

    /// The files as they are when they have changed and come to rest, or `None` if the engine has gone.
    fn await_change(&self, seen: &Evidence, files: &Files) -> Option<Evidence> {
        let mut next_round = Instant::now();
        let mut now = loop {
            let touched =
                self.touched_within(next_round.saturating_duration_since(Instant::now()))?;
            let start = Instant::now();
            let is_round = start >= next_round;
            let now = seen.renewed(files, |path| is_round || touched.contains(path));
            if now != *seen {
                break now;
            }
            if is_round {
                next_round = start + ROUND.max(start.elapsed() * REST);
            }
        };
        let start = Instant::now();
        loop {
            thread::sleep(QUIET);
            let mut touched = self.touched_within(Duration::ZERO)?;
            touched.extend(with_folders(now.changes_since(seen)));
            let later = now.renewed(files, |path| touched.contains(path));
            let is_whole = !later.has_lost_any_since(seen) || start.elapsed() > PATIENCE;
            if later == now && is_whole || start.elapsed() > LONGEST_WAIT {
                return Some(later);
            }
            now = later;
        }
    }

    /// Waits for a notice, and takes all that there are.
    fn touched_within(&self, mut limit: Duration) -> Option<HashSet<PathBuf>> {
        let mut touched = HashSet::new();
        loop {
            match self.inbox.recv_timeout(std::mem::take(&mut limit)) {
                Ok(Message::Touched(paths)) => touched.extend(with_folders(paths)),
                Err(RecvTimeoutError::Timeout) => return Some(touched),
                Ok(Message::Quit) | Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }
}

fn with_folders(paths: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    paths
        .into_iter()
        .flat_map(|path| [path.parent().map(Path::to_owned), Some(path)])
        .flatten()
}

/// The system's notices, where it gives any.
struct Alarm {
    system: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

impl Alarm {
    fn new(messages: Sender<Message>) -> Self {
        let pass_on = move |event: notify::Result<notify::Event>| {
            // Looking at a file is an event too.
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                _ = messages.send(Message::Touched(event.paths));
            }
        };
        Self {
            system: notify::recommended_watcher(pass_on).ok(),
            folders: BTreeSet::new(),
        }
    }

    /// A game's own file system may have folders that the disk lacks, so failures are no matter.
    fn cover(&mut self, folders: BTreeSet<PathBuf>) {
        if let Some(system) = &mut self.system {
            self.folders
                .difference(&folders)
                .for_each(|old| _ = system.unwatch(old));
            folders
                .difference(&self.folders)
                .for_each(|new| _ = system.watch(new, RecursiveMode::NonRecursive));
        }
        self.folders = folders;
    }
}
