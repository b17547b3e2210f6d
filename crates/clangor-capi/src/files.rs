//! The game's own files

use std::ffi::{OsString, c_void};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use clangor::FileSystem;

use crate::boundary::*;
use crate::results::*;

/// The names in a folder, so far. It is valid only during the callback that is given it.
pub struct clangor_listing(Vec<(OsString, bool)>);

/// Opens a file and writes its length, or returns null. One file may be open several times.
pub type clangor_open_fn =
    Option<unsafe extern "C" fn(user: User, path: Text, length: *mut u64) -> User>;
/// Reads up to `count` bytes from `offset`, all within the file. Returns how many, or -1 for an error.
pub type clangor_read_fn = Option<
    unsafe extern "C" fn(
        user: User,
        file: User,
        offset: u64,
        bytes: *mut c_void,
        count: usize,
    ) -> i64,
>;
/// Closes what was opened.
pub type clangor_close_fn = Option<unsafe extern "C" fn(user: User, file: User)>;
/// Gives `clangor_listing_add` each name that is directly inside a folder, or none if it is not a folder.
pub type clangor_list_fn =
    Option<unsafe extern "C" fn(user: User, folder: Text, listing: *mut clangor_listing)>;
/// When a file last changed, in seconds from any fixed time, or 0 if that is not known.
pub type clangor_modified_fn = Option<unsafe extern "C" fn(user: User, path: Text) -> u64>;
/// Says that the library has finished with a pointer.
pub type clangor_release_fn = Option<unsafe extern "C" fn(user: User)>;

growable! {
    /// Callbacks for audio that is kept in a game's own archives. Paths have `/` between their steps and no `.`, so the
    /// top folder is "".
    ///
    /// They are called while loading and from the streaming thread, perhaps at once, but one at a time for each open
    /// file. No renderer calls them, except an offline one.
    pub struct clangor_file_system {
        /// Must be 0.
        reserved: u32,
        /// Given to each callback.
        user: User,
        /// Required.
        open: clangor_open_fn,
        /// Required.
        read: clangor_read_fn,
        /// May be null.
        close: clangor_close_fn,
        /// May be null, if files are only ever named one by one.
        list: clangor_list_fn,
        /// May be null. A stream whose file keeps its time and length plays straight on when a new bank is loaded.
        modified: clangor_modified_fn,
        /// May be null. It is called once, on any thread, when no loader, bank or engine needs these files any more.
        release: clangor_release_fn,
    }
}

/// Adds a name to a folder's listing.
///
/// Threads: that of the callback which was given the listing.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_listing_add(
    listing: *mut clangor_listing,
    name: Text,
    is_folder: clangor_bool,
) -> clangor_result {
    call(|| {
        // SAFETY: it is null, or the one that `list` has lent to the callback.
        let listing = unsafe { listing.as_mut() }.ok_or(Failure::null("listing"))?;
        listing.0.push((name.get("name")?.into(), is_folder != 0));
        Ok(())
    })
}

pub struct Files(Arc<Callbacks>);

struct Callbacks(clangor_file_system);

impl Files {
    pub fn new(files: clangor_file_system) -> Answer<Self> {
        check_reserved(files.reserved == 0)?;
        files.open.ok_or(Failure::null("open"))?;
        files.read.ok_or(Failure::null("read"))?;
        Ok(Self(Arc::new(Callbacks(files))))
    }
}

impl Drop for Callbacks {
    fn drop(&mut self) {
        if let Some(release) = self.0.release {
            // SAFETY: this is the game's callback, and the last use of its pointer.
            unsafe { release(self.0.user) }
        }
    }
}

impl FileSystem for Files {
    type File = File;

    fn open(&self, path: &Path) -> io::Result<File> {
        let (files, path, mut length) = (&self.0.0, c_string(path.display()), 0);
        let open = files.open.ok_or(ErrorKind::Unsupported)?;
        // SAFETY: this is the game's callback, and both pointers outlive it.
        let file = unsafe { open(files.user, Text::of(&path), &raw mut length) };
        if file.is_null() {
            return Err(io::Error::new(
                ErrorKind::NotFound,
                "the game's file system could not open it",
            ));
        }
        Ok(File {
            files: self.0.clone(),
            file,
            length,
            offset: 0,
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let (files, folder) = (&self.0.0, c_string(folder.display()));
        let mut listing = clangor_listing(Vec::new());
        if let Some(list) = files.list {
            // SAFETY: this is the game's callback, and both pointers outlive it.
            unsafe { list(files.user, Text::of(&folder), &raw mut listing) };
        }
        Ok(listing.0)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        let (files, path) = (&self.0.0, c_string(path.display()));
        // SAFETY: this is the game's callback, and the path outlives it.
        let seconds = unsafe { files.modified?(files.user, Text::of(&path)) };
        SystemTime::UNIX_EPOCH
            .checked_add(Duration::from_secs(seconds))
            .filter(|_| seconds != 0)
    }
}

pub struct File {
    files: Arc<Callbacks>,
    file: User,
    length: u64,
    offset: u64,
}

impl Read for File {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let wanted = self
            .length
            .saturating_sub(self.offset)
            .min(bytes.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let files = &self.files.0;
        let read = files.read.ok_or(ErrorKind::Unsupported)?;
        // SAFETY: this is the game's callback, its file is open, and there is room for so many bytes.
        let count = unsafe {
            read(
                files.user,
                self.file,
                self.offset,
                bytes.as_mut_ptr().cast(),
                wanted,
            )
        };
        let count = (usize::try_from(count).ok().filter(|&count| count <= wanted))
            .ok_or_else(|| io::Error::other("the game's file system could not read it"))?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
        };
        self.offset = offset.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        if let Some(close) = self.files.0.close {
            // SAFETY: this is the game's callback, and the last use of its file.
            unsafe { close(self.files.0.user, self.file) }
        }
    }
}
