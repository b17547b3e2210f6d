//! The files that Star Wars Battlefront's tools munge: `.lvl`, `.bnk`, `.str` and `.config`.
//!
//! All four are one tree of chunks, in which names are only hashes. [`Contents::read`] lists what
//! is sound and steps over the rest. Audio stays in the file, for
//! [`Decoder::munged`](crate::Decoder::munged).
//!
//! | Module | Job |
//! |---|---|
//! | `chunks` | The tree of chunks, and where it is damaged |
//! | `config` | A config's statements |
//! | `bank` | The index of a sample bank or a stream |
//! | `audio` | Decoding one sample or segment |
//! | `weave` | One of several runs of bytes that take turns |

mod audio;
mod bank;
mod chunks;
mod config;
mod weave;

use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use audio::Coding;
pub(crate) use audio::open;
pub use bank::{Bank, BankKind, Entry};
pub use config::{Config, Step};

use crate::Error;
use crate::container::read_at;
use crate::input::Window;
use chunks::{Chunk, Walker, id};

/// The file that holds the audio of the second game's template banks on PC.
pub const COMMON_BANK: &str = "common.bnk";

/// What an empty list munges to: eight zeros, and then an empty chunk.
const EMPTY_FILE_BYTES: usize = 16;
/// Real files have one level within a file.
const DEEPEST_LEVEL: usize = 16;

/// The sound in a munged file.
#[derive(Debug, Default)]
pub struct Contents {
    /// The nested levels, each after the one that holds it.
    pub levels: Vec<Level>,
    /// In the file's order, each with the index of the level that it is directly in.
    pub parts: Vec<(Option<usize>, Part)>,
    /// What is damaged. Each names a chunk and an offset.
    pub damage: Vec<Error>,
}

/// A level within a file, which a game loads as `file.lvl;name`.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// The hash of its name.
    pub name: u32,
    parent: Option<usize>,
}

/// What one source file was munged to.
#[derive(Debug)]
pub enum Part {
    /// A `.snd`, `.mus`, `.ffx` or `.tsr` file.
    Config(Config),
    /// A sample list or a stream list.
    Bank(Bank),
}

/// Whether `source` begins as a munged file does.
///
/// # Errors
///
/// Fails if the source does.
pub fn is_munged(source: &mut (impl Read + Seek)) -> io::Result<bool> {
    let head = read_at(source, 0, EMPTY_FILE_BYTES as u64 + 1)?;
    Ok(head.starts_with(&id::FILE.to_le_bytes()) || is_empty_file(&head))
}

fn is_empty_file(head: &[u8]) -> bool {
    head.len() == EMPTY_FILE_BYTES && head.starts_with(&[0; 8])
}

/// Splits `file.lvl;one;two` into the file and the names of its levels, if it names any.
pub fn split_levels(path: &Path) -> Option<(PathBuf, Vec<&str>)> {
    let (file, levels) = path.file_name()?.to_str()?.split_once(';')?;
    let levels = levels.split(';').filter(|level| !level.is_empty());
    Some((path.with_file_name(file), levels.collect()))
}

impl Contents {
    /// Reads the configs and the indices of the banks, and no audio.
    ///
    /// # Errors
    ///
    /// Fails if the source does, or is not a munged file. Anything else is [`damage`](Self::damage).
    pub fn read(mut source: impl Read + Seek) -> Result<Self, Error> {
        if !is_munged(&mut source)? {
            let what = "this is not a munged file, since it does not begin with `ucfb`";
            return Err(Error::malformed(what, 0));
        }
        let mut contents = Self::default();
        let mut window = Window::new(&mut source)?;
        let mut input = window.on(&mut source);
        if is_empty_file(input.at(0, EMPTY_FILE_BYTES + 1)?) {
            return Ok(contents);
        }
        let mut rest = 0..input.length();
        let mut walker = Walker::new(input);
        if let Some(file) = walker.next(&mut rest)? {
            contents.gather(&mut walker, file.payload, None, 0)?;
        }
        if walker.has_data(rest.clone())? {
            walker.report(id::FILE, "ends before the file does", rest.start);
        }
        contents.damage = walker.finish();
        Ok(contents)
    }

    fn gather(
        &mut self,
        walker: &mut Walker,
        mut rest: Range<u64>,
        level: Option<usize>,
        depth: usize,
    ) -> io::Result<()> {
        while let Some(chunk) = walker.next(&mut rest)? {
            match chunk.id {
                id::LEVEL => self.gather_level(walker, chunk, level, depth)?,
                id::BANK_LIST | id::STREAM_LIST => {
                    let banks = bank::read_list(walker, chunk)?.into_iter();
                    self.parts
                        .extend(banks.map(|bank| (level, Part::Bank(bank))));
                }
                _ => {
                    let config = config::read(walker, chunk)?;
                    self.parts
                        .extend(config.map(|config| (level, Part::Config(config))));
                }
            }
        }
        Ok(())
    }

    /// A level begins with its name and its size again.
    fn gather_level(
        &mut self,
        walker: &mut Walker,
        mut chunk: Chunk,
        parent: Option<usize>,
        depth: usize,
    ) -> io::Result<()> {
        let name = walker.word(&mut chunk.payload)?;
        match name.zip(walker.word(&mut chunk.payload)?) {
            None => walker.report(chunk.id, "is too short to hold its name", chunk.offset),
            Some(_) if depth == DEEPEST_LEVEL => {
                walker.report(chunk.id, "is nested too deeply", chunk.offset);
            }
            Some((name, _)) => {
                self.levels.push(Level { name, parent });
                let level = Some(self.levels.len() - 1);
                self.gather(walker, chunk.payload, level, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Leaves out the parts of every level but those with these names, the levels inside them and
    /// the levels around them. With no names, it leaves out nothing.
    ///
    /// # Errors
    ///
    /// Gives the position of a name that no level has.
    pub fn keep_levels(&mut self, names: &[u32]) -> Result<(), usize> {
        let levels = &self.levels;
        let is_absent = |name: &u32| levels.iter().all(|level| level.name != *name);
        if let Some(position) = names.iter().position(is_absent) {
            return Err(position);
        }
        let outwards = |index| std::iter::successors(Some(index), |&at: &usize| levels[at].parent);
        let mut is_kept = vec![names.is_empty(); levels.len()];
        for index in 0..levels.len() {
            if outwards(index).any(|at| names.contains(&levels[at].name)) {
                outwards(index).for_each(|at| is_kept[at] = true);
            }
        }
        self.parts
            .retain(|(level, _)| level.is_none_or(|level| is_kept[level]));
        Ok(())
    }
}
