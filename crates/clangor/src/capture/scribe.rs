//! The thread that writes a capture.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Step;
use super::format::{ASSET, FORMAT, IMAGE, SETUP, STEPS, Setup};
use super::needs::{Ask, Needs};
use crate::bank::{Contents, Image, Packer, PackingFailure, StreamFile};
use crate::plan::Plan;
use crate::wire::{RecordWriter, Wire};
use crate::{Bank, Error};

/// The bytes that may be waiting for the disk. Past that a live capture ends, and an offline one waits.
const BACKLOG: usize = 256 << 20;

pub(super) enum Errand {
    Link {
        bank: Bank,
        linked_as: String,
        plan: Arc<Plan>,
    },
    /// With the names that they play for the first time.
    Steps(Vec<u8>, Vec<Ask>),
    Streams(Vec<StreamFile>),
}

pub(super) struct Scribe {
    path: PathBuf,
    may_wait: bool,
    backlog: Arc<AtomicUsize>,
    errands: Option<Sender<Errand>>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Scribe {
    pub fn start(path: &Path, setup: &Setup) -> Result<Self, Error> {
        let start = || -> io::Result<Self> {
            let mut out = RecordWriter::new(BufWriter::new(File::create(path)?), &FORMAT)?;
            out.write(SETUP, &setup.to_wire())?;
            out.flush()?;
            let ((errands, inbox), backlog) = (channel(), Arc::<AtomicUsize>::default());
            let desk = Desk {
                out,
                backlog: backlog.clone(),
                packer: Packer::default(),
                banks: Vec::new(),
                image_count: 0,
                needs: None,
                asks: HashSet::new(),
            };
            let thread = thread::Builder::new()
                .name("clangor capture".into())
                .spawn(move || desk.work(&inbox))?;
            Ok(Self {
                path: path.to_owned(),
                may_wait: !setup.was_live,
                backlog,
                errands: Some(errands),
                thread: Some(thread),
            })
        };
        start().map_err(|cause| Error::new(format!("cannot write `{}`: {cause}", path.display())))
    }

    pub fn send(&self, errand: Errand) {
        if let Errand::Steps(bytes, _) = &errand {
            self.backlog.fetch_add(bytes.capacity(), Relaxed);
        }
        self.errands.as_ref().map(|errands| errands.send(errand));
    }

    /// Fails if the capture cannot go on, for `cause` or for one of its own.
    pub fn check(&mut self, cause: Option<&str>) -> Result<(), String> {
        let is_working = |thread: &Option<JoinHandle<_>>| {
            thread.as_ref().is_some_and(|thread| !thread.is_finished())
        };
        while self.may_wait && self.backlog.load(Relaxed) > BACKLOG && is_working(&self.thread) {
            thread::sleep(Duration::from_millis(1));
        }
        let cause = match cause {
            _ if !is_working(&self.thread) => self.finish().unwrap_or_default(),
            Some(cause) => cause.to_owned(),
            None if self.backlog.load(Relaxed) > BACKLOG => "the disk is too slow".to_owned(),
            None => return Ok(()),
        };
        Err(format!(
            "the capture `{}` ends here: {cause}",
            self.path.display()
        ))
    }

    /// Waits until all is written, and says why if it is not.
    pub fn finish(&mut self) -> Option<String> {
        self.errands = None;
        self.thread
            .take()?
            .join()
            .map_or(Some("its thread failed".into()), |result| {
                Some(result.err()?.to_string())
            })
    }
}

struct Desk {
    out: RecordWriter<BufWriter<File>>,
    backlog: Arc<AtomicUsize>,
    packer: Packer,
    /// The banks of the plan in force, each with its image and the number of that.
    banks: Vec<(Arc<Contents>, Image, usize)>,
    image_count: usize,
    needs: Option<Needs>,
    asks: HashSet<Ask>,
}

impl Desk {
    fn work(mut self, inbox: &Receiver<Errand>) -> io::Result<()> {
        while let Ok(first) = inbox.recv() {
            for errand in [first].into_iter().chain(inbox.try_iter()) {
                self.run(errand)?;
            }
            // What the system has outlives a crash of the game.
            self.out.flush()?;
        }
        Ok(())
    }

    fn run(&mut self, errand: Errand) -> io::Result<()> {
        match errand {
            Errand::Link {
                bank,
                linked_as,
                plan,
            } => self.link(&bank, linked_as, plan),
            Errand::Steps(bytes, asks) => {
                self.asks.extend(&asks);
                self.provide(asks)?;
                self.out.write(STEPS, &bytes)?;
                self.backlog.fetch_sub(bytes.capacity(), Relaxed);
                Ok(())
            }
            Errand::Streams(files) => self.store(
                files
                    .iter()
                    .filter_map(|file| self.packer.stream(file))
                    .collect(),
            ),
        }
    }

    fn link(&mut self, bank: &Bank, linked_as: String, plan: Arc<Plan>) -> io::Result<()> {
        let mut earlier = std::mem::take(&mut self.banks);
        for part in bank.parts() {
            if let Some(at) = earlier
                .iter()
                .position(|(known, ..)| Arc::ptr_eq(known, part))
            {
                self.banks.push(earlier.swap_remove(at));
                continue;
            }
            let image = self.packer.image(part);
            self.store(self.packer.waiting_texts())?;
            self.out.write(IMAGE, &image.to_wire())?;
            self.banks.push((part.clone(), image, self.image_count));
            self.image_count += 1;
        }
        drop(earlier);
        let profile = plan.profile.name.text().to_owned();
        let needs = Needs::new(plan, self.banks.iter().map(|(_, image, _)| image));
        self.asks
            .extend(self.needs.replace(needs).iter().flat_map(Needs::sounds));
        self.packer.prune();
        self.provide(self.asks.iter().copied().collect())?;
        let banks = self.banks.iter().map(|(.., number)| *number).collect();
        self.out.write(
            STEPS,
            &Step::Link {
                banks,
                linked_as,
                profile,
            }
            .to_wire(),
        )
    }

    fn provide(&mut self, asks: Vec<Ask>) -> io::Result<()> {
        let needs = self.needs.iter_mut();
        let mut assets: Vec<_> = needs
            .flat_map(|needs| asks.iter().flat_map(|ask| needs.assets(*ask)))
            .collect();
        assets.sort_unstable();
        self.store(assets)
    }

    fn store(&mut self, assets: Vec<u32>) -> io::Result<()> {
        for number in assets {
            match self.packer.write(number, &mut self.out) {
                Ok(None) => {}
                Ok(Some(asset)) => self.out.write(ASSET, &(number, asset).to_wire())?,
                Err(PackingFailure::Source(path, cause)) => {
                    let caveat = format!("`{}` could not be captured: {cause}", path.display());
                    self.out.write(STEPS, &Step::Caveat(caveat).to_wire())?;
                }
                Err(PackingFailure::Output(error)) => return Err(error),
            }
        }
        Ok(())
    }
}
