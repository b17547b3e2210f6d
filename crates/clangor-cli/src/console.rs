//! Results to standard output; diagnostics and progress to standard error.
//!
//! Nothing here panics when a stream is closed, and only a terminal gets colour or progress.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;

use clangor::{Diagnostic, Severity};
use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::{Failure, Result};

/// Writes a command's result.
pub fn result(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` closes the pipe once it has all that it wants.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::standard_output(&cause))
        }
        _ => Ok(()),
    }
}

pub fn json(value: &serde_json::Value) -> Result {
    result(|out| writeln!(out, "{value:#}"))
}

/// Writes a line to standard error. If that fails, there is nowhere to say so.
pub fn say(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Wipes out any progress bar, for a last message.
pub fn clear_line() {
    if io::stderr().is_terminal() {
        let _ = anstream::stderr().write_all(b"\r\x1b[2K");
    }
}

pub fn wrote(seconds: f64, path: &Path) {
    let path = path.display();
    say(format_args!("Wrote {seconds:.2} seconds to `{path}`."));
}

/// As [`wrote`], with the audio's peak and loudness.
pub fn rendered(seconds: f64, path: &Path, levels: impl Display) {
    let path = path.display();
    say(format_args!(
        "Wrote {seconds:.2} seconds to `{path}`: {levels}."
    ));
}

pub fn error(message: impl Display) {
    labelled("error", AnsiColor::BrightRed, message);
}

pub fn warning(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub fn file_warning(path: &Path, message: impl Display) {
    warning(format_args!("`{}`: {message}", path.display()));
}

pub fn note(message: impl Display) {
    labelled("note", AnsiColor::BrightGreen, message);
}

pub fn help(message: impl Display) {
    labelled("help", AnsiColor::BrightCyan, message);
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    say(format_args!("{style}{label}{style:#}: {message}"));
}

pub fn diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        say(format_args!("{}\n", diagnostic.coloured()));
    }
}

/// Such as `1 error` or `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `1 error and 2 warnings`, or nothing if there are none.
pub fn tally<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic> + Clone) -> Option<String> {
    let part = |severity: Severity| {
        let matching = diagnostics.clone().filter(|one| one.severity() == severity);
        let count = matching.count();
        (count > 0).then(|| counted(count, &severity.to_string()))
    };
    let parts = [Severity::Error, Severity::Warning].into_iter();
    parts
        .filter_map(part)
        .reduce(|errors, warnings| format!("{errors} and {warnings}"))
}

/// How far through its work a command is. It shows from the first whole unit, and clears itself.
pub struct Progress(ProgressBar);

impl Progress {
    /// Counts seconds of audio.
    pub fn new(verb: &'static str, duration: Option<f64>) -> Self {
        let template = match duration {
            Some(_) => "{msg} {bar:30} {pos} of {len} s",
            None => "{msg} {pos} s",
        };
        Self::styled(verb, template, duration.unwrap_or(0.0).ceil() as u64)
    }

    pub fn in_percent(verb: &'static str) -> Self {
        Self::styled(verb, "{msg} {bar:30} {pos}%", 100)
    }

    fn styled(verb: &'static str, template: &str, length: u64) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = ProgressBar::new(length)
            .with_style(style)
            .with_message(verb)
            .with_finish(ProgressFinish::AndClear);
        Self(bar)
    }

    pub fn reach(&self, units: f64) {
        if units as u64 != self.0.position() {
            self.0.set_position(units as u64);
        }
    }

    /// Takes the bar away while `write` uses standard error.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.0.suspend(write)
    }
}
