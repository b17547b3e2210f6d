//! Temporary files that must not outlive the program, even if it is interrupted.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::NamedTempFile;

/// Every temporary file made so far. Those that have been renamed or removed are simply not found.
static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// While this is held, an interruption waits.
pub fn hold() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file in `folder`, with the permissions of any new file, that goes when it is dropped.
pub fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    static WATCH: Once = Once::new();
    WATCH.call_once(sweep_on_signals);
    let mut paths = hold();
    let file = tempfile::Builder::new()
        .prefix(".clangor-")
        .suffix(".part")
        .make_in(folder, |path| std::fs::File::create_new(path))?;
    paths.push(file.path().to_owned());
    Ok(file)
}

#[cfg(unix)]
fn sweep_on_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    // Once it is caught, passing the limit on a file's size is an ordinary error from `write`.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
        return;
    };
    std::thread::spawn(move || {
        for signal in signals.forever().filter(|signal| *signal != SIGXFSZ) {
            let paths = hold();
            for path in paths.iter() {
                let _ = std::fs::remove_file(path);
            }
            let _ = emulate_default_handler(signal);
        }
    });
}

#[cfg(not(unix))]
fn sweep_on_signals() {}
