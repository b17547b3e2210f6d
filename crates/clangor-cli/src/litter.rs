//! Temporary files that must not outlive the program, even if it is interrupted.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use tempfile::NamedTempFile;

use crate::console;

/// How often to look for a signal. Only Unix could wait for one.
const POLL: Duration = Duration::from_millis(20);

/// Every temporary file made so far, and the output that it is for. Those that have been renamed or removed are simply
/// not found.
static PATHS: Mutex<Vec<(PathBuf, PathBuf)>> = Mutex::new(Vec::new());

/// While this is held, an interruption waits.
pub fn hold() -> MutexGuard<'static, Vec<(PathBuf, PathBuf)>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file in `folder`, with the permissions of any new file, that goes when it is dropped.
pub fn temporary_file(folder: &Path, output: &Path) -> io::Result<NamedTempFile> {
    let mut paths = hold();
    let file = tempfile::Builder::new()
        .prefix(".clangor-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))?;
    paths.push((file.path().to_owned(), output.to_owned()));
    Ok(file)
}

/// From now on, Ctrl-C removes the temporary files and says what was not written.
pub fn sweep_if_interrupted() {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        // Once it is caught, passing the limit on a file's size is an ordinary error from `write`.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        let caught = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_usize(signal, caught.clone(), signal as usize);
        }
        std::thread::spawn(move || {
            while caught.load(Relaxed) == 0 {
                std::thread::sleep(POLL);
            }
            let paths = hold();
            let removed = paths
                .iter()
                .filter(|(draft, _)| fs::remove_file(draft).is_ok());
            let names: Vec<_> = removed
                .map(|(_, output)| format!("`{}`", output.display()))
                .collect();
            console::clear_line();
            console::error(match names.is_empty() {
                true => "interrupted".to_owned(),
                false => format!("interrupted; nothing was written to {}", names.join(" or ")),
            });
            // The shell must see the signal itself, or a script would go on to its next command.
            let _ = low_level::emulate_default_handler(caught.load(Relaxed) as i32);
        });
    });
}
