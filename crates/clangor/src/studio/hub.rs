//! What the game's thread and the connections' threads share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::camera::Camera;
use super::log::Log;
use super::probes::Lenses;
use super::relay::Tap;
use super::reports::Catalogue;
use super::request::Errand;
use crate::plan::Plan;
use crate::{Bank, Diagnostic, EmitterId, Settings};

/// Requests that may wait for an update. Any more are refused.
const ERRANDS: usize = 1024;

pub(crate) struct Hub {
    pages: AtomicUsize,
    pub(super) is_closed: AtomicBool,
    pub(super) errands: SyncSender<Errand>,
    board: Mutex<Board>,
    pub(super) camera: Mutex<Camera>,
    pub(super) tap: Tap,
}

/// What the game's thread has to say. It writes here only while there is a page.
#[derive(Default)]
pub(crate) struct Board {
    pub project: Option<Arc<Project>>,
    pub log: Log,
    pub outlet: Outlet,
    pub underruns: u64,
    pub meters_buses: bool,
    /// Those that a page has placed.
    pub emitters: Vec<EmitterId>,
}

/// Where the mix goes.
#[derive(Clone, Default)]
pub(crate) enum Outlet {
    Device(String),
    /// To the game's own callback.
    Game,
    #[default]
    Nowhere,
}

/// A plan, and what it was made from.
pub(crate) struct Project {
    pub plan: Arc<Plan>,
    pub bank: Bank,
    pub linked_as: String,
    pub diagnostics: Vec<Diagnostic>,
    pub title: Option<Arc<str>>,
    /// Made by the first page to need it.
    pub catalogue: OnceLock<Catalogue>,
}

/// Counts a page for as long as it lives.
pub(super) struct Visit<'a>(&'a Hub);

impl Hub {
    pub(super) fn new(lenses: Lenses, settings: &Settings) -> (Arc<Self>, Receiver<Errand>) {
        let (errands, received) = mpsc::sync_channel(ERRANDS);
        let hub = Self {
            pages: AtomicUsize::new(0),
            is_closed: AtomicBool::new(false),
            errands,
            board: Mutex::default(),
            camera: Mutex::new(Camera::new(lenses.blank, lenses.filled)),
            tap: Tap::new(lenses.mix, lenses.hearer, settings),
        };
        (Arc::new(hub), received)
    }

    /// For the game's thread: the board, if there is a page to read it and none is reading it now.
    pub fn free_board(&self) -> Option<MutexGuard<'_, Board>> {
        let has_pages = || self.pages.load(Relaxed) > 0;
        let board = has_pages().then(|| self.board.try_lock().ok())??;
        has_pages().then_some(board)
    }

    pub(super) fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    pub(super) fn visit(&self) -> Visit<'_> {
        self.pages.fetch_add(1, Relaxed);
        Visit(self)
    }
}

impl Drop for Visit<'_> {
    /// The last page to go lets go of the project, so that the game can free a level's audio.
    fn drop(&mut self) {
        if self.0.pages.fetch_sub(1, Relaxed) == 1 {
            let project = self.0.board().project.take();
            drop(project);
            lock(&self.0.camera).forget_picture();
        }
    }
}

/// A connection that has panicked does not take the others with it.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
