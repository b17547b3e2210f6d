//! Takes in the banks that the watcher has reloaded.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Engine;
use crate::bank::{Neighbours, Revision, Watcher};
use crate::{Bank, Diagnostic, Error, Event, ReloadEvent, Severity};

pub(super) struct Reloading {
    watcher: Watcher,
    /// The errors that the bank came with, by what stays the same as lines are added.
    old_errors: HashSet<(PathBuf, String)>,
}

fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics
        .iter()
        .filter(|one| one.severity() == Severity::Error)
}

fn gist(error: &Diagnostic) -> (PathBuf, String) {
    (error.path().to_owned(), error.message().to_owned())
}

impl Engine {
    /// Watches the bank that the game has just put at this place, if it asks for that.
    pub(super) fn watch_bank(&mut self, at: usize) -> Result<(), Error> {
        self.banks.list[at].reloading = None;
        self.tell_watchers();
        let bank = self.banks.list[at].bank.clone();
        if bank.is_watched() {
            let watcher = Watcher::start(bank, self.neighbours(at), self.linked_as.clone());
            self.banks.list[at].reloading = Some(Reloading {
                watcher: watcher.map_err(|cause| {
                    Error::new(format!("cannot start the thread that reloads: {cause}"))
                })?,
                old_errors: errors(&self.diagnostics).map(gist).collect(),
            });
        }
        Ok(())
    }

    fn neighbours(&self, at: usize) -> Neighbours {
        let banks = || self.banks.list.iter().map(|held| &held.bank);
        Neighbours {
            before: Bank::joined(banks().take(at)),
            after: Bank::joined(banks().skip(at + 1)),
        }
    }

    /// An edit is judged among the engine's other banks, so each watcher must know them.
    pub(super) fn tell_watchers(&self) {
        for (at, held) in self.banks.list.iter().enumerate() {
            if let Some(reloading) = &held.reloading {
                reloading.watcher.set_neighbours(self.neighbours(at));
            }
        }
    }

    pub(super) fn take_revisions(&mut self) {
        for at in 0..self.banks.list.len() {
            let next = |engine: &mut Self| {
                engine.banks.list[at]
                    .reloading
                    .as_mut()?
                    .watcher
                    .next_revision()
            };
            while let Some(revision) = next(self) {
                let event = self.take_revision(at, revision);
                self.inbox.add(Event::Reloaded(event));
            }
        }
    }

    fn take_revision(
        &mut self,
        at: usize,
        Revision {
            files,
            neighbours,
            outcome,
        }: Revision,
    ) -> ReloadEvent {
        let linked = outcome.and_then(|(bank, resolved)| {
            let (all, profile) = (
                self.banks.with(at, Some(&bank)),
                self.plan.profile.name.clone(),
            );
            let is_current = all.is(&neighbours.around(&bank));
            let resolved = if is_current {
                resolved
            } else {
                all.resolve(&self.linked_as)
            };
            self.relink(all, resolved, profile.text())?;
            self.banks.list[at].bank = bank;
            self.tell_watchers();
            Ok(())
        });
        let errors = match linked {
            Ok(()) => {
                let watched = || {
                    self.banks
                        .list
                        .iter()
                        .filter_map(|held| held.reloading.as_ref())
                };
                let is_new = |error: &&Diagnostic| {
                    watched().all(|one| !one.old_errors.contains(&gist(error)))
                };
                errors(&self.diagnostics).filter(is_new).cloned().collect()
            }
            Err(error) => {
                let error = Diagnostic::file_error(
                    files.first().cloned().unwrap_or_default(),
                    error.to_string(),
                );
                vec![error.with_help("nothing was reloaded")]
            }
        };
        ReloadEvent { files, errors }
    }
}
