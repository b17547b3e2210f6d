//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Result};
use crate::litter;

/// The path that stands for standard output.
pub const STANDARD_OUTPUT: &str = "-";
const MOST_LINKS: usize = 40;

/// An output in the making. Dropping it leaves no trace, and its destination as it was.
pub struct Draft {
    path: PathBuf,
    file: BufWriter<File>,
    destination: Destination,
}

enum Destination {
    /// The draft lies beside it, and is renamed.
    File {
        draft: TempPath,
        target: PathBuf,
    },
    /// A device or a pipe, which must not be replaced. The finished draft is copied into it.
    Stream(File),
    StandardOutput,
}

impl Draft {
    /// Fails at once if `path` cannot be written, so that no work is wasted.
    pub fn create(path: &Path) -> Result<Self> {
        litter::sweep_if_interrupted();
        let (file, destination) = open(path).map_err(|cause| Failure::writing(path, &cause))?;
        Ok(Self {
            path: path.to_owned(),
            file: BufWriter::new(file),
            destination,
        })
    }

    /// The destination, as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts drafts in their places. Whatever can run out of room is done before any file is replaced.
    pub fn publish(drafts: impl IntoIterator<Item = Self>) -> Result {
        let mut drafts: Vec<_> = drafts.into_iter().collect();
        for draft in &mut drafts {
            draft.write_out()?;
        }
        let _uninterrupted = litter::hold();
        for Self {
            path, destination, ..
        } in drafts
        {
            if let Destination::File { draft, target } = destination {
                let renamed = draft.persist(target);
                renamed.map_err(|failure| Failure::writing(&path, &failure.error))?;
            }
        }
        Ok(())
    }

    fn write_out(&mut self) -> Result {
        let failed = |cause| Failure::writing(&self.path, &cause);
        self.file.rewind().map_err(failed)?;
        let file = self.file.get_mut();
        match &mut self.destination {
            Destination::File { .. } => file.sync_all().map_err(failed),
            Destination::Stream(stream) => io::copy(file, stream).map(drop).map_err(failed),
            // Half of a report may be all that is wanted, but half of a file is a loss.
            Destination::StandardOutput => {
                let mut out = io::stdout().lock();
                let sent = io::copy(file, &mut out).and_then(|_| out.flush());
                sent.map_err(|cause| Failure::standard_output(&cause))
            }
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Draft {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Whether writing to one of these paths would spoil the other, which need not exist yet.
pub fn collide(a: &Path, b: &Path) -> bool {
    let place = |path| {
        let target = follow_links(path);
        let folder = folder_of(&target).canonicalize().ok()?;
        Some(folder.join(target.file_name()?))
    };
    let is_device = fs::metadata(a).is_ok_and(|found| !found.is_file());
    !is_device && place(a).is_some() && place(a) == place(b)
}

fn open(path: &Path) -> io::Result<(File, Destination)> {
    if [STANDARD_OUTPUT, "/dev/stdout"]
        .map(Path::new)
        .contains(&path)
    {
        return Ok((tempfile::tempfile()?, Destination::StandardOutput));
    }
    let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    if path.is_dir() || ends_in_separator {
        return Err(io::Error::other("that is a folder; give a file's name"));
    }
    // Opening changes nothing, and fails for a file that the user has protected.
    let permissions = match File::options().append(true).open(path) {
        Ok(existing) if existing.metadata()?.is_file() => Some(existing.metadata()?.permissions()),
        Ok(stream) => return Ok((tempfile::tempfile()?, Destination::Stream(stream))),
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let target = follow_links(path);
    let (file, draft) = litter::temporary_file(folder_of(&target), path)?.into_parts();
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to set.
        let _ = file.set_permissions(permissions);
    }
    Ok((file, Destination::File { draft, target }))
}

/// Where a symbolic link leads, even if nothing is there yet. A rename would replace the link itself.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), next);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}
