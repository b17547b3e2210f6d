//! What a game provides to keep its audio in archives of its own.

use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

/// A game's own files, for [`Loader::file_system`](crate::Loader::file_system).
///
/// It is called while loading and, for streams, from the streaming thread; never from the audio
/// thread. Each path that it is asked about has been through [`canonical`](Self::canonical).
///
/// ```
/// use std::{ffi::OsString, io, path::Path};
///
/// /// One flat folder.
/// struct Pack(&'static [(&'static str, &'static [u8])]);
///
/// impl clangor::FileSystem for Pack {
///     type File = io::Cursor<&'static [u8]>;
///
///     fn open(&self, path: &Path) -> io::Result<Self::File> {
///         let file = self.0.iter().find(|(name, _)| path == Path::new(name));
///         Ok(io::Cursor::new(file.ok_or(io::ErrorKind::NotFound)?.1))
///     }
///
///     fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
///         let files = self.0.iter().filter(|_| folder == Path::new(""));
///         Ok(files.map(|(name, _)| (name.into(), false)).collect())
///     }
/// }
///
/// let pack = Pack(&[("buses.snd", br#"Bus() { Name("music"); }"#)]);
/// let bank = clangor::Bank::loader().file_system(pack).path(".").load()?;
/// # Ok::<(), clangor::Error>(())
/// ```
pub trait FileSystem: Send + Sync + 'static {
    /// An open file. It needs no buffering.
    type File: Read + Seek + Send + 'static;

    /// Opens a file at its start. One file may be open several times, each with its own position.
    ///
    /// # Errors
    ///
    /// If there is no such file, or it cannot be read.
    fn open(&self, path: &Path) -> io::Result<Self::File>;

    /// The names directly inside a folder, in any order, each with `true` if it is a folder.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read. For what is not a folder, an error or an empty list will do.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>>;

    /// When a file last changed, if that is known. A stream whose file keeps its time and length
    /// plays straight on when a new bank is loaded.
    fn modified(&self, path: &Path) -> Option<SystemTime> {
        let _ = path;
        None
    }

    /// The one spelling of every path that leads to the same place.
    ///
    /// By default its steps are joined with `/`, with `.` and `..` worked out, so that `.` becomes
    /// the empty path. A file system that has links should follow them.
    fn canonical(&self, path: &Path) -> PathBuf {
        let mut steps = Vec::new();
        for step in path.components() {
            let is_name = |last: &mut Component| matches!(last, Component::Normal(_));
            match step {
                Component::CurDir => {}
                Component::ParentDir if steps.pop_if(is_name).is_some() => {}
                step => steps.push(step),
            }
        }
        let mut joined = OsString::new();
        let mut separator = "";
        for step in steps {
            joined.push(separator);
            joined.push(step);
            separator = match step {
                Component::Prefix(_) | Component::RootDir => "",
                _ => "/",
            };
        }
        joined.into()
    }
}
