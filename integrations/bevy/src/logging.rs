//! Puts the engine's problems in the log, once each.

use std::collections::HashSet;

use clangor::{Diagnostic, Event, Outcome, Reason, Severity};

/// How many warnings are remembered. A game that makes more different ones may see some again.
const MOST_WARNINGS: usize = 1024;

#[derive(Default)]
pub(crate) struct Log {
    /// Those that the banks had when they were last looked at, or `None` if they never were.
    diagnostics: Option<HashSet<String>>,
    has_new_banks: bool,
    /// Since the banks last changed.
    warnings: HashSet<String>,
}

impl Log {
    pub fn note_new_banks(&mut self) {
        self.has_new_banks = true;
        self.warnings.clear();
    }

    /// Logs those that are new, if the banks have changed.
    pub fn take_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        if std::mem::take(&mut self.has_new_banks) || self.diagnostics.is_none() {
            diagnostics.iter().for_each(|one| self.diagnose(one));
            self.diagnostics = Some(diagnostics.iter().map(Diagnostic::to_string).collect());
        }
    }

    pub fn take_event(&mut self, event: &Event, is_loading: bool) {
        let hint = match is_loading {
            true => " (a bank is still loading: see `banks_are_loaded`)",
            false => "",
        };
        match event {
            Event::Sound(sound) => {
                // The other reasons are the engine at work, or have a diagnostic.
                if let Outcome::Refused(
                    why @ (Reason::UnknownSound | Reason::InvalidArgument | Reason::Overload),
                ) = sound.outcome()
                {
                    self.warn(format!("`{}` was refused: {why}{hint}", sound.sound()));
                }
            }
            Event::Ignored(message) => self.warn(format!("{message}{hint}")),
            Event::StreamProblem(message) | Event::CaptureFailed(message) => {
                self.warn(message.clone());
            }
            Event::Reloaded(reload) => {
                (reload.files()).for_each(|file| log::info!("reloaded {}", file.display()));
                reload.errors().iter().for_each(|one| self.diagnose(one));
                self.note_new_banks();
            }
            #[cfg(feature = "device")]
            Event::Device(event) => log::info!("{event}"),
            _ => {}
        }
    }

    pub fn warn(&mut self, message: String) {
        if !self.warnings.contains(&message) {
            log::warn!("{message}");
            if self.warnings.len() == MOST_WARNINGS {
                self.warnings.clear();
            }
            self.warnings.insert(message);
        }
    }

    fn diagnose(&mut self, diagnostic: &Diagnostic) {
        let known = self.diagnostics.get_or_insert_default();
        if known.insert(diagnostic.to_string()) {
            match diagnostic.severity() {
                Severity::Error => log::error!("{diagnostic}"),
                _ => log::warn!("{diagnostic}"),
            }
        }
    }
}
