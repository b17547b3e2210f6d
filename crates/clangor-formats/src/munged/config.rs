//! A munged config: a `DATA` chunk for each statement, and after it a `SCOP` for any block.

use std::io;
use std::ops::Range;

use super::chunks::{Chunk, Walker, id};

/// The language has blocks three deep.
const DEEPEST_BLOCK: usize = 16;

/// A config's statements, with no names and no types.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Config {
    /// The hash of its source's name, without the extension.
    pub name: u32,
    /// That of its source.
    pub extension: &'static str,
    /// In written order. Each `Open` comes straight after a statement, and has its `Close`.
    pub steps: Vec<Step>,
}

/// One step through a [`Config`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The hash of a keyword, and for each argument a hash or the bits of an `f32`.
    Statement(u32, Vec<u32>),
    /// The start of the last statement's block.
    Open,
    /// The end of a block.
    Close,
}

/// The config that `chunk` is, if it is one of sound.
pub(super) fn read(walker: &mut Walker, chunk: Chunk) -> io::Result<Option<Config>> {
    let extension = match &chunk.id.to_le_bytes() {
        b"snd_" => "snd",
        b"mus_" => "mus",
        b"ffx_" => "ffx",
        b"tsr_" => "tsr",
        _ => return Ok(None),
    };
    let mut config = Config {
        name: 0,
        extension,
        steps: Vec::new(),
    };
    config.read_block(walker, chunk, 0)?;
    Ok(Some(config))
}

impl Config {
    fn read_block(
        &mut self,
        walker: &mut Walker,
        mut block: Chunk,
        depth: usize,
    ) -> io::Result<()> {
        let mut has_owner = false;
        while let Some(mut chunk) = walker.next(&mut block.payload)? {
            let follows_statement = std::mem::take(&mut has_owner);
            match chunk.id {
                id::NAME if depth == 0 => {
                    self.name = walker.word(&mut chunk.payload)?.unwrap_or_default();
                }
                id::STATEMENT => {
                    let step = statement(walker, &mut chunk.payload)?;
                    has_owner = step.is_some();
                    if !has_owner {
                        walker.report(chunk.id, "is too short for its statement", chunk.offset);
                    }
                    self.steps.extend(step);
                }
                id::BLOCK if !follows_statement => {
                    walker.report(
                        chunk.id,
                        "follows no statement, and is ignored",
                        chunk.offset,
                    );
                }
                id::BLOCK if depth == DEEPEST_BLOCK => {
                    walker.report(chunk.id, "is nested too deeply", chunk.offset);
                }
                id::BLOCK => {
                    self.steps.push(Step::Open);
                    self.read_block(walker, chunk, depth + 1)?;
                    self.steps.push(Step::Close);
                }
                _ => walker.report_stray(&chunk, block.id),
            }
        }
        Ok(())
    }
}

fn statement(walker: &mut Walker, payload: &mut Range<u64>) -> io::Result<Option<Step>> {
    let (Some(keyword), Some([count])) = (walker.word(payload)?, walker.bytes(payload)?) else {
        return Ok(None);
    };
    let arguments: io::Result<Option<_>> = (0..count).map(|_| walker.word(payload)).collect();
    Ok(arguments?.map(|arguments| Step::Statement(keyword, arguments)))
}
