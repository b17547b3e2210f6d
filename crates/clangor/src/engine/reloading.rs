//! Takes in the banks that the watcher has reloaded.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Engine;
use crate::bank::{Revision, Watcher};
use crate::{Diagnostic, Error, Event, ReloadEvent, Severity};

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
    /// Watches the bank that the game has just given, if it asks for that, and no other.
    pub(super) fn watch_bank(&mut self) -> Result<(), Error> {
        self.reloading = None;
        if self.bank.is_watched() {
            let watcher = Watcher::start(self.bank.clone(), self.linked_as.clone());
            self.reloading = Some(Reloading {
                watcher: watcher.map_err(|cause| {
                    Error::new(format!("cannot start the thread that reloads: {cause}"))
                })?,
                old_errors: errors(&self.diagnostics).map(gist).collect(),
            });
        }
        Ok(())
    }

    pub(super) fn take_revisions(&mut self) {
        let Some(mut reloading) = self.reloading.take() else {
            return;
        };
        while let Some(Revision { files, outcome }) = reloading.watcher.next_revision() {
            let (linked_as, profile) = (
                self.linked_as.clone(),
                self.plan.profile.name.text().to_owned(),
            );
            let errors = match outcome
                .and_then(|(bank, resolved)| self.relink(bank, resolved, &linked_as, &profile))
            {
                Ok(()) => errors(&self.diagnostics)
                    .filter(|error| !reloading.old_errors.contains(&gist(error)))
                    .cloned()
                    .collect(),
                Err(error) => {
                    let error = Diagnostic::file_error(
                        files.first().cloned().unwrap_or_default(),
                        error.to_string(),
                    );
                    vec![error.with_help("nothing was reloaded")]
                }
            };
            self.inbox
                .add(Event::Reloaded(ReloadEvent { files, errors }));
        }
        self.reloading = Some(reloading);
    }
}
