//! Vorbis comments: the encoder's name, a count, and then `NAME=value` strings.

use std::io::{self, Read};

use super::{LONGEST_TAG, Tags};

/// Adds the comments in `block` to `tags`, up to where it ends. Long ones are never held in memory.
pub(crate) fn read(mut block: impl Read, tags: &mut Tags) -> io::Result<()> {
    let mut text = Vec::new();
    let mut read_all = || {
        read_text(&mut block, &mut text)?;
        for _ in 0..read_number(&mut block)? {
            read_text(&mut block, &mut text)?;
            if let Some((name, value)) = String::from_utf8_lossy(&text).split_once('=') {
                tags.add(name, value);
            }
        }
        io::Result::Ok(())
    };
    match read_all() {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
        outcome => outcome,
    }
}

fn read_number(block: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    block.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

/// Replaces `text` with the next string, or with nothing if that is long.
fn read_text(block: &mut impl Read, text: &mut Vec<u8>) -> io::Result<()> {
    let length = read_number(block)?;
    text.clear();
    if length as usize > LONGEST_TAG {
        return io::copy(&mut block.take(length.into()), &mut io::sink()).map(drop);
    }
    text.resize(length as usize, 0);
    block.read_exact(text)
}
